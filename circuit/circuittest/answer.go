package circuittest

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"bmc/circuit"
)

// Answer is the result of an exhaustive search of a system.
type Answer struct {
	// Check is the failure of highest precedence at the smallest Depth, or -1.
	Check, Depth int
	// Levels holds the states first generated at each depth, up to the failure, including those that are not expanded.
	Levels [][]circuit.State
}

// Solve searches a system without integers exhaustively.
func Solve(sys *circuit.System) Answer {
	answer := Answer{Check: -1}
	generated, expanded := map[string]bool{}, map[string]bool{}
	frontier, updates := []circuit.State{{Bits: make([]bool, len(sys.Bits))}}, sys.Init
	for ; len(frontier) > 0 && answer.Check < 0; updates = sys.Updates {
		var level, next []circuit.State
		answer.Depth = len(answer.Levels)
		for _, state := range frontier {
			for _, move := range listMoves(updates) {
				s := applyMove(sys, state, move, answer.Depth == 0)
				if first := slices.Index(s.fails, true); first >= 0 && (answer.Check < 0 || first < answer.Check) {
					answer.Check = first
				}
				key := fmt.Sprint(s.state.Bits)
				if s.enabled && !generated[key] {
					generated[key], level = true, append(level, s.state)
				}
				if s.isExpandable && !expanded[key] {
					expanded[key], next = true, append(next, s.state)
				}
			}
		}
		frontier, answer.Levels = next, append(answer.Levels, level)
	}
	return answer
}

func listMoves(updates []circuit.Update) []circuit.Move {
	var all []circuit.Move
	for i, u := range updates {
		for values := range 1 << len(u.Inputs) {
			inputs := circuit.Assignment{}
			for j, input := range u.Inputs {
				inputs.SetBool(input.Node(), values>>j&1 == 1)
			}
			all = append(all, circuit.Move{Update: i, Inputs: inputs})
		}
	}
	return all
}

type step struct {
	state                 circuit.State
	enabled, isExpandable bool
	fails                 []bool // by check
}

func applyMove(sys *circuit.System, from circuit.State, move circuit.Move, initial bool) step {
	updates := sys.Updates
	if initial {
		updates = sys.Init
	}
	update, c := &updates[move.Update], sys.Circuit
	before := c.Evaluate(sys.AssignState(from), move.Inputs)
	s := step{state: update.Apply(from, before), enabled: before.Lit(update.Guard)}
	next := circuit.Assignment{}
	for i, bit := range sys.Bits {
		next.SetBool(bit.Next.Node(), s.state.Bits[i])
	}
	across, after := c.Evaluate(sys.AssignState(from), next), c.Evaluate(sys.AssignState(s.state))
	s.isExpandable = s.enabled && after.Lit(sys.Expandable) && (initial || across.Lit(sys.Allowed))
	for _, check := range sys.Checks {
		s.fails = append(s.fails, [...]bool{
			circuit.OnFault:   before.Lit(update.Faults[check.Fault]),
			circuit.OnState:   s.enabled && after.Lit(check.Bad),
			circuit.OnInitial: s.enabled && initial && after.Lit(check.Bad),
			circuit.OnStep:    s.enabled && !initial && across.Lit(check.Bad),
			circuit.OnExpand:  s.isExpandable && after.Lit(check.Bad),
		}[check.CheckPoint])
	}
	return s
}

func areEqual(a, b *big.Int) bool { return a.Cmp(b) == 0 }

// Replay returns an error unless trace is a behavior of sys whose last move fails check.
func Replay(sys *circuit.System, check int, trace circuit.Trace) error {
	state, last := sys.NewState(), len(trace.Moves)-1
	if fault := sys.Checks[check].CheckPoint == circuit.OnFault; fault != (len(trace.States) == last) {
		return errors.New("the trace has the wrong number of states")
	}
	for i, move := range trace.Moves {
		s := applyMove(sys, state, move, i == 0)
		state = s.state
		switch {
		case i < len(trace.States) && (!slices.Equal(state.Bits, trace.States[i].Bits) || !slices.EqualFunc(state.Ints, trace.States[i].Ints, areEqual)):
			return fmt.Errorf("move %d generates a state that differs from the trace", i)
		case i < last && !s.isExpandable:
			return fmt.Errorf("move %d generates no expandable state", i)
		case i == last && !s.fails[check]:
			return errors.New("the last move does not fail the check")
		}
	}
	return nil
}
