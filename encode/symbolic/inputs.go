package symbolic

import "bmc/circuit"

// Inputs collects the input variables that encode the nondeterministic choices of an action.
type Inputs struct {
	Bits []Lit
	Ints []circuit.Term
}

// Len is the number of inputs.
func (in *Inputs) Len() int { return len(in.Bits) + len(in.Ints) }

// NewSelectors returns n conditions over new input variables, of which exactly one holds.
func (a *Algebra) NewSelectors(in *Inputs, n int) []Lit {
	a.ChargeWork(n)
	selectors, vars := a.Select(n)
	in.Bits = append(in.Bits, vars...)
	return selectors
}
