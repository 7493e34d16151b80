package temporal

import "slices"

// JoinObligations returns the conjunction of the Step conditions of the obligations, and that of their Loop conditions.
func (s *Spec) JoinObligations(obligations []int) (step, loop *Condition) {
	var steps, loops []*Condition
	for _, i := range obligations {
		steps, loops = append(steps, s.Obligations[i].Step), append(loops, s.Obligations[i].Loop)
	}
	return Join(All, steps...), Join(All, loops...)
}

// IsTransient reports whether the obligations include an eventuality that none of the others can make pending again. A
// run of the tableau that satisfies each eventuality as early as possible has such a set only finitely often.
func (s *Spec) IsTransient(obligations []int) bool {
	return slices.ContainsFunc(obligations, func(i int) bool {
		return s.Obligations[i].isEventuality && !slices.ContainsFunc(obligations, func(other int) bool {
			return other != i && s.Obligations[other].Step.hasLeaf(ObligationPending, i)
		})
	})
}

func (c *Condition) hasLeaf(kind Kind, index int) bool {
	return !c.visitLeaves(func(leaf *Condition) bool { return leaf.Kind != kind || leaf.Index != index })
}

// classifyAtoms sets IsLoopOnly and IsDerived for each atom.
func (s *Spec) classifyAtoms() {
	for i := range s.Atoms {
		s.Atoms[i].IsLoopOnly = s.Atoms[i].IsAction
	}
	for _, obligation := range s.Obligations {
		for leaf := range obligation.Step.Leaves {
			if leaf.Kind != ObligationPending {
				s.Atoms[leaf.Index].IsLoopOnly = false
			}
		}
	}
	for i := range s.Atoms {
		atom := &s.Atoms[i]
		if atom.IsLoopOnly && atom.Filter != nil {
			atom.IsDerived = len(slices.Compact(slices.Sorted(slices.Values(atom.Filter.Vars)))) == len(s.Model.Vars)
		}
	}
}
