package symbolic

import (
	"cmp"
	"slices"

	"bmc/circuit"
	"bmc/tla/value"
)

// sortedIntegerAlts lists the concrete integer alternatives of v in ascending order.
func (a *Algebra) sortedIntegerAlts(v *Value) []Alt {
	alts := slices.DeleteFunc(slices.Clone(v.Alts), func(alt Alt) bool { return alt.Value.Kind() != value.KindInt })
	slices.SortFunc(alts, func(x, y Alt) int { return a.Store.CompareInts(x.Value, y.Value) })
	return alts
}

// getBounds returns the least and the greatest integer among v's Alts, or None twice if there is none.
func (a *Algebra) getBounds(v *Value) (low, high value.Value) {
	for _, alt := range v.Alts {
		switch n := alt.Value; {
		case n.Kind() != value.KindInt:
		case low == value.None:
			low, high = n, n
		case a.Store.CompareInts(n, high) > 0:
			high = n
		case a.Store.CompareInts(n, low) < 0:
			low = n
		}
	}
	return low, high
}

// toTerm returns the term that v equals when it is an integer.
func (a *Algebra) toTerm(v *Value) circuit.Term {
	if v.IsTerm() {
		return cmp.Or(v.Num, v.listedTerm)
	}
	return a.toCases(v)
}

// IsTerm reports whether arithmetic on v should use a term.
func (v *Value) IsTerm() bool { return v.Num != 0 || v.listedTerm != 0 }

// toCases returns a term with one case for each integer among v's Alts.
func (a *Algebra) toCases(v *Value) circuit.Term {
	term := a.IntConst(0)
	for i, alt := range a.sortedIntegerAlts(v) {
		if i == 0 {
			alt.Guard = True
		}
		term = a.IteInt(alt.Guard, a.BigIntConst(a.Store.BigInt(alt.Value)), term)
	}
	return term
}

// Term is the term that v equals when it is an integer, and the condition that it is one.
func (a *Algebra) Term(v *Value) (circuit.Term, Lit) { return a.toTerm(v), a.IsKind(v, value.KindInt) }

// AtMost is x <= y, for the case that both are integers.
func (a *Algebra) AtMost(x, y *Value) Lit {
	if x.IsTerm() || y.IsTerm() {
		return a.Le(a.toTerm(x), a.toTerm(y))
	}
	lowX, highX := a.getBounds(x)
	lowY, highY := a.getBounds(y)
	switch {
	case lowX == value.None || lowY == value.None || a.Store.CompareInts(highX, lowY) <= 0:
		return True
	case a.Store.CompareInts(lowX, highY) > 0:
		return False
	}
	left := a.sortedIntegerAlts(x)
	a.ChargeWork(len(x.Alts) + len(y.Alts))
	holds, below := False, False
	for _, right := range a.sortedIntegerAlts(y) {
		for ; len(left) > 0 && a.Store.CompareInts(left[0].Value, right.Value) <= 0; left = left[1:] {
			below = a.Or(below, left[0].Guard)
		}
		if len(left) == 0 {
			below = True
		}
		holds = a.Or(holds, a.And(right.Guard, below))
	}
	return holds
}

// Arithmetic applies OpAdd, OpMul, OpDiv or OpMod as TLA+ defines them, giving a term.
func (a *Algebra) Arithmetic(op circuit.Op, x, y *Value) *Value {
	a.RequireKind(x, value.KindInt)
	a.RequireKind(y, value.KindInt)
	if op == circuit.OpMul && (y.Num != 0 || x.Constant != value.None) {
		x, y = y, x
	}
	left, right := a.toTerm(x), a.toTerm(y)
	if op != circuit.OpAdd && y.Num == 0 {
		right = a.toCases(y)
	}
	notPositive := False
	if op == circuit.OpDiv || op == circuit.OpMod {
		notPositive = a.AtMost(y, a.Int(0))
	}
	switch {
	case op == circuit.OpMod:
		a.Fail(notPositive)
	case op == circuit.OpDiv && notPositive != False:
		// TLA+ rounds down where SMT-LIB keeps the remainder positive; they agree on positive divisors.
		a.Fail(a.Equal(y, a.Int(0)))
		sign := a.IteInt(notPositive, a.IntConst(-1), a.IntConst(1))
		left, right = a.distribute(circuit.OpMul, left, sign), a.distribute(circuit.OpMul, right, sign)
	}
	if op == circuit.OpAdd {
		return a.Number(a.Arith(op, left, right))
	}
	return a.Number(a.distribute(op, left, right))
}

// distribute applies op to each constant that right may be, which keeps the result linear.
func (a *Algebra) distribute(op circuit.Op, left, right circuit.Term) circuit.Term {
	a.ChargeWork(1)
	if n := a.At(right.Node()); n.Op == circuit.OpIte && a.At(n.B.Node()).Op == circuit.OpIntConst {
		return a.IteInt(n.A, a.Arith(op, left, circuit.Term(n.B)), a.distribute(op, left, circuit.Term(n.C)))
	}
	return a.Arith(op, left, right)
}

// countLimit is the maximum that Cardinality counts at WideningLevel 1, in addition to the elements that are always
// present.
const countLimit = 24

// Cardinality counts the elements of t in unary.
func (a *Algebra) Cardinality(t *Table) *Value {
	certainCount := 0
	atLeast := []Lit{True}
	limit := countLimit * a.WideningLevel
	for _, entry := range a.Distinct(t).Entries {
		if entry.Present == True {
			certainCount++
			continue
		}
		if len(atLeast) <= limit+1 {
			atLeast = append(atLeast, False)
		}
		a.ChargeWork(len(atLeast))
		for n := len(atLeast) - 1; n > 0; n-- {
			if t.Sequence {
				atLeast[n] = entry.Present
				break
			}
			atLeast[n] = a.Or(atLeast[n], a.And(atLeast[n-1], entry.Present))
		}
	}
	if len(atLeast) > limit+1 {
		a.RaiseOverflow(atLeast[limit+1], "this set is larger than the encoding counts")
		atLeast = atLeast[:limit+1]
	}
	return a.fromUnary(certainCount, atLeast[1:])
}

// fromUnary is base plus the number of true conditions, each of which implies the one before.
func (a *Algebra) fromUnary(base int, atLeast []Lit) *Value {
	alts := make([]Alt, len(atLeast)+1)
	reached := True
	for n := range alts {
		further := False
		if n < len(atLeast) {
			further = atLeast[n]
		}
		alts[n] = Alt{value.Int(int64(base + n)), a.And(reached, further.Not())}
		reached = further
	}
	return a.OneOf(alts)
}
