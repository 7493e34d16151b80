package eval

import (
	"slices"

	"bmc/tla/ir"
)

// Specs choose a subset of the elements that satisfy a test as `\E part \in SUBSET S : (\A x \in part : Test(x)) /\
// ...`, or filter SUBSET S in the same way. Every subset with an element that fails the test is discarded, so only the
// subsets of the remaining elements need to be enumerated.

// comparisons are the tests that cannot branch, and so fail in the same cases inside and outside an action.
var comparisons = []ir.Op{ir.Equal, ir.NotEqual, ir.In, ir.NotIn, ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual}

// compileFilteredSubsets compiles the set of subsets that satisfy the first conjunct of such a choice or filter. It
// returns nil for any other x.
func (sc scope) compileFilteredSubsets(x *ir.Expr) *code {
	part, body := x.Bounds[0], x.Args[0]
	if len(x.Bounds) > 1 || part.Parts != nil || part.Set == nil || part.Set.Op != ir.PowerSet {
		return nil
	}
	if (part.Set.Effects|body.Effects)&ir.Stateful != 0 { // the filter changes the number of evaluations
		return nil
	}
	all := body
	if body.Op == ir.And && len(body.Args) > 0 {
		all = body.Args[0]
	}
	if all.Op != ir.Forall || len(all.Bounds) > 1 {
		return nil
	}
	element, test := all.Bounds[0], all.Args[0]
	if element.Set == nil || element.Set.Op != ir.LocalRef || element.Set.Local != part.Local ||
		x.Op != ir.SetFilter && !slices.Contains(comparisons, test.Op) || slices.Contains(test.Free, part.Local) {
		return nil
	}
	element.Set = part.Set.Args[0]
	passing := ir.New(ir.Expr{Op: ir.SetFilter, Span: all.Span, Bounds: []ir.Bound{element}, Args: all.Args})
	if sc.getDependencies(passing).level > ir.StateLevel {
		return nil
	}
	return sc.asOperand().compileLazily(ir.Node(ir.PowerSet, part.Set.Span, passing))
}
