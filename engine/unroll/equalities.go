package unroll

import (
	"math/big"
	"slices"

	"bmc/circuit"
	"bmc/circuit/transition"
)

// equalities is the smallest affine space that contains the values of the integer latches in some states (Karr, 1976).
// It finds conservation laws, such as a constant sum of balances.
type equalities struct {
	machine *transition.Machine
	// Each row holds a coefficient for each integer latch and then a constant, whose weighted sum is zero.
	rows [][]*big.Int
}

// newEqualities returns the empty space: each latch is zero, and so is the constant one.
func newEqualities(m *transition.Machine) *equalities {
	e, width := &equalities{machine: m}, len(m.Latches)-m.BooleanCount+1
	for i := range width {
		row := slices.Repeat([]*big.Int{new(big.Int)}, width)
		row[i] = big.NewInt(1)
		e.rows = append(e.rows, row)
	}
	return e
}

// listBounds returns two bounds for each equality whose numbers fit 63 bits.
func (e *equalities) listBounds() (bounds []bound) {
	for _, row := range e.rows {
		if slices.ContainsFunc(row, func(n *big.Int) bool { return n.BitLen() > 62 }) {
			continue
		}
		var form linearForm
		for i, coefficient := range row[:len(row)-1] {
			if coefficient.Sign() != 0 {
				form = append(form, summand{coefficient.Int64(), transition.Latch(e.machine.BooleanCount + i)})
			}
		}
		constant := row[len(row)-1].Int64()
		bounds = append(bounds, bound{circuit.True, form, []int64{-constant}}, bound{circuit.True, form.negate(), []int64{constant}})
	}
	return bounds
}

// weaken extends the space to a state. It eliminates one violated equality from the others.
func (e *equalities) weaken(getValue func(circuit.Lit) *big.Int) {
	var pivot []*big.Int
	var pivotResidual *big.Int
	kept := e.rows[:0]
	for _, row := range e.rows {
		residual := new(big.Int).Set(row[len(row)-1])
		for i, coefficient := range row[:len(row)-1] {
			residual.Add(residual, new(big.Int).Mul(coefficient, getValue(transition.Latch(e.machine.BooleanCount+i))))
		}
		switch {
		case residual.Sign() == 0:
			kept = append(kept, row)
		case pivot == nil:
			pivot, pivotResidual = row, residual
		default:
			kept = append(kept, combineRows(row, pivotResidual, pivot, residual.Neg(residual)))
		}
	}
	e.rows = kept
}

// combineRows returns the sum of the scaled rows a and b, which are linearly independent, in lowest terms.
func combineRows(a []*big.Int, aScale *big.Int, b []*big.Int, bScale *big.Int) []*big.Int {
	sum, divisor := make([]*big.Int, len(a)), new(big.Int)
	for i := range sum {
		sum[i] = new(big.Int).Mul(a[i], aScale)
		sum[i].Add(sum[i], new(big.Int).Mul(b[i], bScale))
		divisor.GCD(nil, nil, divisor, sum[i])
	}
	for _, n := range sum {
		n.Quo(n, divisor)
	}
	return sum
}
