package inductive

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bmc/internal/lazyregexp"
	"bmc/tla"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

var (
	identifierPattern = lazyregexp.New(`^[A-Za-z]\w*$`)
	// tokenPattern matches a string, a field name together with its punctuation, or any other word.
	tokenPattern = lazyregexp.New(`"(?:[^"\\]|\\.)*"|\.\w+|\w+ \|->|[\[,] ?\w+ : |\w+`)
)

// atomSet is a constant of the spec whose value is a set of model values.
type atomSet struct {
	name, text string
	atoms      []string // in the order of CHOOSE
}

// atomNames says how a spec can refer to the model values that only its config names.
type atomNames struct {
	// aliases maps a model value to the constant that equals it, and sets maps it to the smallest one that contains it.
	aliases map[string]string
	sets    map[string]*atomSet
	// variables maps each model value of sets to a name that is free in the root module.
	variables map[string]string
}

func findAtomNames(ctx context.Context, spec *tla.Spec) atomNames {
	model, identifiers := spec.Model, map[string]bool{}
	ir.Walk(ir.Node(ir.And, model.Init.Expr.Span, model.Init.Expr, model.JoinActionsAndChecks()), func(x *ir.Expr) bool {
		if x.Level == ir.ConstantLevel && len(x.Args) == 0 && x.Span.File != nil && identifierPattern().MatchString(x.Span.Text()) {
			identifiers[x.Span.Text()] = true
		}
		return true
	})
	names := atomNames{map[string]string{}, map[string]*atomSet{}, map[string]string{}}
	evaluator, store := eval.New(ctx, model, eval.Environment{}), model.Store
	for _, name := range slices.Sorted(maps.Keys(identifiers)) {
		x, err := spec.Expr(name)
		if err != nil || x.Level != ir.ConstantLevel {
			continue
		}
		switch v, err := evaluator.Eval(x, nil, nil, nil); {
		case err != nil:
		case v.Kind() == value.KindModel:
			names.aliases[store.Text(v)] = name
		case v.Kind() == value.KindSet && !slices.ContainsFunc(store.Elems(v), func(e value.Value) bool { return e.Kind() != value.KindModel }):
			names.addSet(name, v, store)
		}
	}
	isUsed := map[string]bool{}
	for _, atom := range slices.Sorted(maps.Keys(names.sets)) {
		// The variables of Nodes are n, nn, nnn and so on.
		set := names.sets[atom]
		variable := strings.Repeat(strings.ToLower(set.name[:1]), 1+slices.Index(set.atoms, atom))
		for suffix := 1; isUsed[variable] || isDefined(spec, variable); suffix++ {
			variable = strings.TrimRight(variable, "_0123456789") + "_" + strconv.Itoa(suffix)
		}
		names.variables[atom], isUsed[variable] = variable, true
	}
	return names
}

func isDefined(spec *tla.Spec, name string) bool {
	_, err := spec.Expr(name)
	return err == nil
}

// addSet records the constant name for those of its elements that are in no smaller set yet. The smallest set is the
// likeliest to be symmetric.
func (n atomNames) addSet(name string, v value.Value, store *value.Store) {
	set := &atomSet{name: name, text: store.Format(v)}
	for _, element := range store.Elems(v) {
		set.atoms = append(set.atoms, store.Text(element))
	}
	for _, atom := range set.atoms {
		if other := n.sets[atom]; other == nil || len(set.atoms) < len(other.atoms) {
			n.sets[atom] = set
		}
	}
}

// listAtoms returns the model values in text that have a set and no alias, in order of first occurrence.
func (n atomNames) listAtoms(text string) (atoms []string) {
	for _, token := range tokenPattern().FindAllString(text, -1) {
		if n.sets[token] != nil && n.aliases[token] == "" && !slices.Contains(atoms, token) {
			atoms = append(atoms, token)
		}
	}
	return atoms
}

// replaceAtoms replaces each model value in text that is a key of replacements.
func replaceAtoms(text string, replacements map[string]string) string {
	return tokenPattern().ReplaceAllStringFunc(text, func(token string) string {
		if replacement, ok := replacements[token]; ok {
			return replacement
		}
		return token
	})
}

// nameSets replaces the values of the sets in text with their names.
func (n atomNames) nameSets(text string) string {
	for _, atom := range n.listAtoms(text) {
		text = strings.ReplaceAll(text, n.sets[atom].text, n.sets[atom].name)
	}
	return text
}

// nameAtoms replaces the model values in text with their aliases and variables.
func (n atomNames) nameAtoms(text string) string {
	replacements := maps.Clone(n.variables)
	maps.Copy(replacements, n.aliases)
	return replaceAtoms(text, replacements)
}

// formatDomain returns the set of atom without the elements of excluded.
func (n atomNames) formatDomain(atom string, excluded []string) string {
	set := n.sets[atom]
	excluded = slices.DeleteFunc(slices.Clone(excluded), func(other string) bool { return !slices.Contains(set.atoms, other) })
	if len(excluded) == 0 {
		return set.name
	}
	return set.name + ` \ {` + strings.Join(excluded, ", ") + "}"
}

// defineAtoms returns an equivalent of text that defines its model values by their positions in their sets.
func (n atomNames) defineAtoms(text string) string {
	text = n.nameSets(text)
	var defined, definitions []string
	var define func(atom string)
	define = func(atom string) {
		if slices.Contains(defined, atom) || n.aliases[atom] != "" {
			return
		}
		earlier := n.sets[atom].atoms[:slices.Index(n.sets[atom].atoms, atom)]
		defined = append(defined, atom)
		for _, other := range earlier {
			define(other)
		}
		definitions = append(definitions, atom+` == CHOOSE element_ \in `+n.formatDomain(atom, earlier)+" : TRUE")
	}
	for _, atom := range n.listAtoms(text) {
		define(atom)
	}
	if len(definitions) > 0 {
		text = "LET " + strings.Join(definitions, "  ") + " IN " + text
	}
	return n.nameAtoms(text)
}
