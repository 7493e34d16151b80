package circuit

import "slices"

// Apply returns the successor of state under u, where values holds the value of each node in state.
func (u *Update) Apply(state State, values Valuation) State {
	next := State{Bits: slices.Clone(state.Bits), Ints: slices.Clone(state.Ints)}
	for _, w := range u.Writes {
		next.Bits[w.Bit] = values.Lit(w.Value)
	}
	for _, w := range u.IntWrites {
		next.Ints[w.Int] = values.Term(w.Value)
	}
	return next
}
