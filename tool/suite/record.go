package suite

import (
	"bytes"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"
)

var errSharedAnchor = errors.New("cannot record without changing what else the suite means: write out what its cases share through YAML anchors")

// Change is an expectation that Record wrote.
type Change struct {
	Name   string      `json:"name"`
	Before Expectation `json:"before"`
	After  Expectation `json:"after"`
}

// Record writes the actual result of each case that expects nothing yet and, if overwrites is set, of each case that
// expects something else. It returns the new text of the file, including its comments, or nil if nothing changes. A case
// that passed keeps its expectation, so that the file does not depend on which trace was found. An inconclusive case
// still fails, and so does a matrix whose cases have no result in common.
func (s *Suite) Record(outcomes []Outcome, overwrites bool) (text []byte, changes []Change, err error) {
	outcomesByEntry := map[int][]*Outcome{}
	for i := range outcomes {
		o := &outcomes[i]
		outcomesByEntry[o.Case.index] = append(outcomesByEntry[o.Case.index], o)
	}
	recorded, expectations := slices.Clone(s.Cases), map[int]Expectation{}
	for index, entryOutcomes := range outcomesByEntry {
		if expectation, ok := s.chooseExpectation(entryOutcomes, overwrites); ok {
			expectations[index] = expectation
		}
	}
	for i, c := range s.Cases {
		if expectation, ok := expectations[c.index]; ok {
			recorded[i].Expected = expectation
			changes = append(changes, Change{c.Name, c.Expected, expectation})
		}
	}
	if changes == nil {
		return nil, nil, nil
	}
	text, err = s.rewrite(expectations)
	if err != nil {
		return nil, nil, err
	}
	if !s.parsesAs(text, recorded) {
		return nil, nil, errSharedAnchor
	}
	for index, expectation := range expectations {
		for _, o := range outcomesByEntry[index] {
			o.Case.Expected, o.FailureReason = expectation, o.unmetRequirements
		}
	}
	return text, changes, nil
}

// chooseExpectation returns what to record for one entry of the file, given the outcomes of its cases.
func (s *Suite) chooseExpectation(outcomes []*Outcome, overwrites bool) (common Expectation, ok bool) {
	common, old := outcomes[0].Actual, outcomes[0].Case.Expected
	caseCount := len(slices.DeleteFunc(slices.Clone(s.Cases), func(c Case) bool { return c.index != outcomes[0].Case.index }))
	if len(outcomes) < caseCount || !slices.ContainsFunc(outcomes, func(o *Outcome) bool { return o.isMismatch }) {
		return common, false
	}
	if len(outcomes) > 1 {
		common.Steps, common.LastAction = nil, ""
	}
	if slices.ContainsFunc(outcomes, func(o *Outcome) bool { return !o.isConclusive() || !common.matches(o.Actual) }) {
		return common, false
	}
	isBlank := old.Verdict == ""
	old.Verdict = common.Verdict
	return common, overwrites || isBlank && old.matches(common)
}

// rewrite returns the text of the file with new expectations in the entries that have the given indices.
func (s *Suite) rewrite(expectations map[int]Expectation) ([]byte, error) {
	return s.editEntries("cases", func(entries []*yaml.Node) error {
		for _, c := range s.Cases {
			if expectation, ok := expectations[c.index]; ok {
				if err := replaceExpectation(entries[c.index], c.Prove, expectation); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// editEntries returns the text of the file after edit has modified the entries of the list with the given field name.
func (s *Suite) editEntries(fieldName string, edit func(entries []*yaml.Node) error) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(s.text, &document); err != nil {
		return nil, err
	}
	var fields map[string]yaml.Node
	if err := document.Decode(&fields); err != nil {
		return nil, err
	}
	// The decoder skips empty entries, so they have no index.
	entries := slices.DeleteFunc(slices.Clone(fields[fieldName].Content), func(n *yaml.Node) bool { return n.ShortTag() == "!!null" })
	if err := edit(entries); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(&document); err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}

// parsesAs reports whether text has the expectations of cases. It does not if a YAML anchor spreads an edit to another
// case, or supplies a field that the edit removed.
func (s *Suite) parsesAs(text []byte, cases []Case) bool {
	reparsed := &Suite{path: s.path, text: text}
	return reparsed.parse() == nil && slices.EqualFunc(reparsed.Cases, cases, func(a, b Case) bool {
		return a.Prove == b.Prove && a.Expected.String() == b.Expected.String()
	})
}

func replaceExpectation(mapping *yaml.Node, isProof bool, expectation Expectation) error {
	var replacement yaml.Node
	if err := replacement.Encode(struct {
		Prove       bool `yaml:"prove,omitempty"`
		Expectation `yaml:",inline"`
	}{isProof && expectation.Verdict != Proved, expectation}); err != nil {
		return err
	}
	var kept []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		if !slices.Contains([]string{"prove", "expect", "property", "steps", "last-action", "states"}, pair[0].Value) {
			kept = append(kept, pair...)
			continue
		}
		for next := range slices.Chunk(replacement.Content, 2) {
			if next[0].Value == pair[0].Value {
				next[0].HeadComment, next[1].LineComment = pair[0].HeadComment, pair[1].LineComment
			}
		}
	}
	mapping.Content = append(kept, replacement.Content...)
	return nil
}
