package inductive

import (
	"context"
	"slices"
	"strings"
	"time"

	"bmc/bmc"
	"bmc/encode"
)

// verificationTimeout limits the proof of a quantified invariant. The unquantified one is printed without that proof.
const verificationTimeout = 10 * time.Second

// RewriteInvariant rewrites the Conjuncts of invariant, which bmc.Check found with opts, so that they can be pasted into
// the spec. The spec has no names for most model values, so the conjuncts are quantified over the constants that contain
// them, if Check proves that form. Otherwise, as for a spec that is not symmetric, each conjunct defines them by CHOOSE.
func RewriteInvariant(ctx context.Context, invariant *bmc.Invariant, opts bmc.Options) {
	if invariant == nil || invariant.Err != nil {
		return
	}
	spec, err := bmc.Load(ctx, opts)
	if err != nil {
		invariant.Err = err
		return
	}
	names := findAtomNames(ctx, spec)
	if len(names.listAtoms(strings.Join(invariant.Conjuncts, " "))) > 0 {
		quantified := names.quantify(invariant)
		opts.ShowInvariant, opts.SafetyOnly, opts.Engine, opts.Timeout = false, true, "", verificationTimeout
		if Check(ctx, `/\ `+strings.Join(quantified, "\n/\\ "), opts).Proved {
			invariant.Conjuncts = quantified
			return
		}
	}
	for i, conjunct := range invariant.Conjuncts {
		invariant.Conjuncts[i] = names.defineAtoms(conjunct)
	}
}

// quantify returns the conjuncts of the closure of invariant under the permutations of each set.
func (n atomNames) quantify(invariant *bmc.Invariant) (conjuncts []string) {
	for _, text := range invariant.Ranges {
		conjuncts = append(conjuncts, n.nameAtoms(n.generalizeSets(n.nameSets(text))))
	}
	var representatives []encode.Clause
	isListed := map[string]bool{}
	for _, clause := range invariant.Clauses {
		representative, key := n.findRepresentative(clause)
		if !isListed[key] {
			isListed[key] = true
			representatives = append(representatives, representative)
		}
	}
	// Clauses are grouped only under equal quantifiers: one over an empty set would drop the others.
	var prefixes []string
	clausesByPrefix := map[string][]encode.Clause{}
	for _, clause := range representatives {
		prefix := n.formatQuantifiers(n.listAtoms(formatClauseKey(clause)))
		if clausesByPrefix[prefix] == nil {
			prefixes = append(prefixes, prefix)
		}
		clausesByPrefix[prefix] = append(clausesByPrefix[prefix], clause)
	}
	slices.Sort(prefixes)
	for _, prefix := range prefixes {
		for _, conjunct := range encode.FormatClauses(clausesByPrefix[prefix]) {
			conjuncts = append(conjuncts, n.nameAtoms(prefix+conjunct))
		}
	}
	return conjuncts
}

func formatClauseKey(clause encode.Clause) string {
	return strings.Join(clause.Antecedents, " , ") + " => " + strings.Join(clause.Consequents, " , ")
}

// formatQuantifiers returns a prefix that binds the atoms to distinct elements of their sets.
func (n atomNames) formatQuantifiers(atoms []string) (prefix string) {
	slices.Sort(atoms)
	for i, atom := range atoms {
		prefix += `\A ` + atom + ` \in ` + n.formatDomain(atom, atoms[:i]) + " : "
	}
	return prefix
}

// findRepresentative returns a permutation of clause that is the same for most clauses of its orbit, and its text.
func (n atomNames) findRepresentative(clause encode.Clause) (encode.Clause, string) {
	// The predicates are sorted by their text without model values, so that the order does not depend on the permutation.
	setNames := map[string]string{}
	for atom, set := range n.sets {
		setNames[atom] = set.name
	}
	sortPredicates := func(predicates []string) []string {
		return slices.SortedStableFunc(slices.Values(predicates), func(a, b string) int {
			return strings.Compare(replaceAtoms(a, setNames), replaceAtoms(b, setNames))
		})
	}
	clause = encode.Clause{Antecedents: sortPredicates(clause.Antecedents), Consequents: sortPredicates(clause.Consequents)}
	permutation := n.renumberAtoms(formatClauseKey(clause))
	for _, predicates := range [][]string{clause.Antecedents, clause.Consequents} {
		for i, predicate := range predicates {
			predicates[i] = replaceAtoms(predicate, permutation)
		}
	}
	return clause, formatClauseKey(clause)
}

// renumberAtoms maps the model values in text to the first ones of their sets, in order of occurrence.
func (n atomNames) renumberAtoms(text string) map[string]string {
	permutation, isUsed := map[string]string{}, map[string]bool{}
	for _, atom := range n.listAtoms(text) {
		set := n.sets[atom]
		index := slices.IndexFunc(set.atoms, func(other string) bool { return !isUsed[other] && n.sets[other] == set && n.aliases[other] == "" })
		permutation[atom], isUsed[set.atoms[index]] = set.atoms[index], true
	}
	return permutation
}

// generalizeSets replaces each outermost set literal in text that has model values with its closure under permutation.
func (n atomNames) generalizeSets(text string) string {
	var result strings.Builder
	var elements []string
	braceDepth, bracketDepth, start, isInString := 0, 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case isInString && c == '\\':
			i++
		case c == '"':
			isInString = !isInString
		case isInString:
		case c == '{' && braceDepth == 0:
			result.WriteString(text[start:i])
			braceDepth, start = 1, i+1
		case c == '}' && braceDepth == 1:
			result.WriteString(n.formatClosure(append(elements, text[start:i])))
			braceDepth, start, elements = 0, i+1, nil
		case braceDepth == 0:
		case c == '{':
			braceDepth++
		case c == '}':
			braceDepth--
		case c == '[' || c == '(' || c == '<':
			bracketDepth++
		case c == ']' || c == ')' || c == '>' && text[i-1] != '-' && text[i-1] != ':':
			bracketDepth--
		case c == ',' && braceDepth == 1 && bracketDepth == 0:
			elements, start = append(elements, text[start:i]), i+len(", ")
		}
	}
	return result.String() + text[start:]
}

// formatClosure returns the set of all permutations of the elements.
func (n atomNames) formatClosure(elements []string) string {
	var fixed, parts []string
	for _, element := range elements {
		element = replaceAtoms(element, n.renumberAtoms(element))
		atoms := n.listAtoms(element)
		if len(atoms) == 0 {
			fixed = append(fixed, element)
			continue
		}
		part := element
		for i, atom := range slices.Backward(atoms) {
			part = "{" + part + " : " + atom + ` \in ` + n.formatDomain(atom, atoms[:i]) + "}"
			if i < len(atoms)-1 {
				part = "UNION " + part
			}
		}
		if element == atoms[0] {
			part = n.sets[element].name
		} else if len(atoms) > 1 {
			part = "(" + part + ")"
		}
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	literal := "{" + strings.Join(fixed, ", ") + "}"
	if len(parts) == 0 {
		return literal
	}
	if len(fixed) > 0 {
		parts = append(parts, literal)
	}
	return "(" + strings.Join(parts, ` \cup `) + ")"
}
