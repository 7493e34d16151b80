package eval

import (
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// maxTransitionWords limits the words that encode the successors of one state, and maxCachedWords the words of all
// cached transition lists.
const maxTransitionWords, maxCachedWords = 1 << 24, 1 << 21

// Transition is a step from a state.
type Transition struct {
	Action int
	// Writes holds pairs of a variable index and its new value, one for each variable that is not UNCHANGED.
	Writes []value.Value
}

// Apply sets next to the state that the transition leads to from now.
func (m Transition) Apply(next, now State) {
	copy(next, now)
	for writes := m.Writes; len(writes) >= 2; writes = writes[2:] {
		next[writes[0]] = writes[1]
	}
}

// Stutters reports whether the transition leads from now to now.
func (m Transition) Stutters(now State) bool {
	for writes := m.Writes; len(writes) >= 2; writes = writes[2:] {
		if now[writes[0]] != writes[1] {
			return false
		}
	}
	return true
}

// stepper computes the successors of many states. The transitions of each action group are memoized on the variables
// that the group reads. A stepper must not be used from a callback of its evaluator.
type stepper struct {
	e                *Evaluator
	groups           []*actionGroup
	lastEnabledGroup int // the group that IsDeadlocked last found enabled, and tries first

	// Encoded transition lists. Each transition is its action, the length of its writes, and its writes. A list in
	// cached is preceded by its length.
	cached, computed []value.Value
	action           int  // the index of the running action
	firstOnly        bool // stop at the first transition
	aborted          bool // a limit was exceeded; the other actions are skipped, since each might take as long to exceed it

	transitions  []Transition
	errs         []error
	prefetchSink value.Value // keeps the compiler from eliminating the loads in prefetchRows
}

// actionGroup is the actions that have the same source span, and so tend to read the same variables.
type actionGroup struct {
	*memo   // its results are indices into stepper.cached
	actions []int
	steps   []*step
	// currentRow is the memo's row for the loaded state, or nil if it has not been located.
	currentRow []value.Value
}

// emptyListIndex is the index of the empty list in stepper.cached.
const emptyListIndex = 1

func (e *Evaluator) newStepper(actions []ir.Action) *stepper {
	s := &stepper{e: e, cached: make([]value.Value, emptyListIndex+1)}
	groups, sc := map[source.Span]*actionGroup{}, e.rootScope()
	for i, action := range actions {
		f := groups[action.Span]
		if f == nil {
			f = &actionGroup{memo: sc.newMemo(nil)}
			groups[action.Span] = f
			s.groups = append(s.groups, f)
		}
		p := sc.newLocation(action.Expr)
		f.actions = append(f.actions, i)
		f.steps = append(f.steps, sc.compileStateEnumeration(action.Expr, describeAction(action.Expr, action.Name), "'", func() bool { return s.recordTransition(p) }))
	}
	return s
}

// recordTransition appends the transition to the state that has just been assigned to s.computed.
func (s *stepper) recordTransition(p *location) bool {
	start, to := len(s.computed), s.e.to
	if start > maxTransitionWords {
		p.failUnsupported("a state has too many successors")
	}
	s.computed = append(s.computed, value.Value(s.action), 0)
	for i, v := range to.values {
		if !to.unchanged[i] {
			s.computed = append(s.computed, value.Value(i), v)
		}
	}
	s.computed[start+1] = value.Value(len(s.computed) - start - 2)
	return !s.firstOnly
}

func (s *stepper) beginState(now State, depth int, firstOnly bool) {
	s.e.load(now, nil, depth)
	s.aborted = false
	s.firstOnly, s.computed, s.transitions, s.errs = firstOnly, s.computed[:0], s.transitions[:0], s.errs[:0]
	if len(s.cached) > maxCachedWords {
		s.cached = s.cached[:emptyListIndex+1]
		for _, f := range s.groups {
			clear(f.rows)
		}
	}
}

// ListTransitions returns the transitions from now, in the order of the actions, and the first error of each action
// that fails. Both are valid until the next call. They are incomplete after an error that is not an *Error.
func (s *stepper) ListTransitions(now State, depth int) ([]Transition, []error) {
	s.beginState(now, depth, false)
	s.prefetchRows()
	for _, f := range s.groups {
		if s.aborted {
			break
		}
		for list := s.getTransitionList(f); len(list) > 0; {
			transition := Transition{int(list[0]), list[2 : 2+list[1]]}
			list = list[2+list[1]:]
			s.transitions = append(s.transitions, transition)
			if len(s.transitions) > 1 && s.transitions[len(s.transitions)-2].Action > transition.Action {
				s.sortLastTransition(transition)
			}
		}
	}
	return s.transitions, s.errs
}

// prefetchRows loads the memo row of every group in advance, so that the CPU cache misses overlap.
func (s *stepper) prefetchRows() {
	for _, f := range s.groups {
		s.locateRow(f)
	}
	for _, f := range s.groups {
		if f.currentRow != nil {
			s.prefetchSink |= f.currentRow[0] | f.currentRow[len(f.currentRow)-1]
		}
	}
}

func (s *stepper) locateRow(f *actionGroup) {
	f.currentRow = nil
	if f.bypassCount == 0 && f.rows != nil {
		f.currentRow = f.getRow()
	}
}

// sortLastTransition moves the last transition to its sorted position by action.
func (s *stepper) sortLastTransition(transition Transition) {
	i := len(s.transitions) - 1
	for ; i > 0 && s.transitions[i-1].Action > transition.Action; i-- {
		s.transitions[i] = s.transitions[i-1]
	}
	s.transitions[i] = transition
}

// IsDeadlocked reports whether no action has a transition from now and no action fails there.
func (s *stepper) IsDeadlocked(now State, depth int) (bool, error) {
	s.beginState(now, depth, true)
	for i := range s.groups {
		n := (s.lastEnabledGroup + i) % len(s.groups)
		s.locateRow(s.groups[n])
		if len(s.getTransitionList(s.groups[n])) > 0 {
			s.lastEnabledGroup = n
			return false, nil
		}
	}
	for _, evalErr := range s.errs {
		if IsError(evalErr) && s.e.IsPermuted == nil {
			return false, nil
		}
	}
	if len(s.errs) > 0 {
		return false, s.errs[0]
	}
	return true, nil
}

// getTransitionList returns the encoded transitions of the group f, whose row must have been located.
func (s *stepper) getTransitionList(f *actionGroup) []value.Value {
	if f.bypassCount > 0 {
		f.bypassCount--
		return s.runGroup(f)
	}
	if f.currentRow != nil {
		if at := f.matchRow(f.currentRow); at != value.None {
			f.hits++
			return s.cached[at+1:][:s.cached[at]]
		}
	}
	e, start := s.e, s.e.ticks
	e.reads = 0
	list := s.runGroup(f)
	// A primed variable that was read may have been a copy of the unprimed one.
	seen, at := e.reads&^nextReads|e.reads&nextReads>>nextShift, emptyListIndex
	if len(list) > 0 {
		if s.firstOnly || len(list) > maxCachedWords {
			return list
		}
		at = len(s.cached)
		s.cached = append(append(s.cached, value.Value(len(list))), list...)
	}
	f.record(value.Value(at), seen, e.ticks-start+uint64(len(f.steps)+2*len(list)))
	return list
}

func (s *stepper) runGroup(f *actionGroup) []value.Value {
	start, next := len(s.computed), 0
	for {
		err := s.e.try(func() {
			for more := true; more && next < len(f.steps); {
				s.action = f.actions[next]
				next++
				more = f.steps[next-1].run()
			}
		})
		if err == nil {
			return s.computed[start:]
		}
		s.errs = append(s.errs, err)
		s.e.to.load(nil)
		s.e.assignmentVersion++
		if !IsError(err) && !s.firstOnly {
			s.aborted = true
			return s.computed[start:]
		}
	}
}
