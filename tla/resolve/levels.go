package resolve

import (
	"bmc/tla/ir"
	"bmc/tla/source"
)

// checkLevels rejects level-incorrect expressions, such as a double prime or []A for an action A.
func (r *Resolver) checkLevels(n *node) {
	body := n.def.Body
	if n.isAssumption && ir.ReadsVariables(body) {
		r.log.report(newLevelError(body, "to check it in every state, make it an invariant", "an ASSUME must be constant, but this is %s", body.Level))
	}
	r.checkTree(body)
}

func (r *Resolver) checkTree(x *ir.Expr) {
	for child := range x.Children {
		r.checkTree(child)
	}
	r.runWithRecovery(func() { checkOperands(x) })
}

func newLevelError(x *ir.Expr, hint, format string, args ...any) *source.Error {
	return source.Errorf(x.Span, format, args...).WithHint(hint).WithCode(source.WrongLevel)
}

func checkOperands(x *ir.Expr) {
	switch x.Op {
	case ir.Prime:
		requireLevel(x.Args[0], ir.StateLevel, "be primed")
	case ir.Unchanged:
		requireLevel(x.Args[0], ir.StateLevel, "be UNCHANGED or a subscript")
	case ir.Always:
		requireSubscript(x.Args[0], ir.Or, "[] takes an action only in the form [][A]_v")
	case ir.Eventually:
		requireSubscript(x.Args[0], ir.And, "<> takes an action only in the form <><<A>>_v")
	case ir.LeadsTo:
		for _, arg := range x.Args {
			if arg.Level == ir.ActionLevel {
				newLevelError(arg, "use a state predicate, such as ENABLED A", "an action cannot be an operand of ~>").Throw()
			}
		}
	case ir.WeakFair, ir.StrongFair:
		requireLevel(x.Args[0], ir.StateLevel, "be a subscript")
		requireLevel(x.Args[1], ir.ActionLevel, "be used as an action")
	case ir.Call:
		for i, arg := range x.Args {
			if arg.Level >= ir.ActionLevel && isParameterPrimed(x.Def, x.Def.Params[i]) {
				requireLevel(arg, ir.StateLevel, "be passed to "+x.Def.Name+", which primes it")
			}
		}
	case ir.And, ir.Or:
		if x.Name == ir.Subscripted {
			requireLevel(x.Args[0], ir.ActionLevel, "be used as an action")
		}
	case ir.Not, ir.Implies, ir.Equiv, ir.If, ir.Case, ir.Let, ir.Exists, ir.Forall, ir.CallLocal, ir.Unsupported:
	default:
		for child := range x.Children {
			requireLevel(child, ir.ActionLevel, "be used as a value")
		}
	}
}

func requireLevel(x *ir.Expr, limit ir.Level, use string) {
	if x.Level > limit {
		hint := "it contains a prime or UNCHANGED, perhaps through a definition"
		if x.Level == ir.TemporalLevel {
			hint = "it contains [], <>, ~>, WF or SF, perhaps through a definition"
		}
		newLevelError(x, hint, "this is %s, which cannot %s", x.Level, use).Throw()
	}
}

func requireSubscript(x *ir.Expr, op ir.Op, message string) {
	inner := x
	for inner.Op == ir.Call && !inner.Def.Recursive {
		inner = inner.Def.Body
	}
	if x.Level == ir.ActionLevel && (inner.Op != op || inner.Name != ir.Subscripted) {
		newLevelError(x, "add the subscript v, which is usually the tuple of all variables", "%s", message).Throw()
	}
}

// isParameterPrimed reports whether the body of def primes param.
func isParameterPrimed(def *ir.Def, param *ir.Local) bool {
	return containsMatch(def.Body, param, func(x *ir.Expr) bool {
		return (x.Op == ir.Prime || x.Op == ir.Unchanged) && containsMatch(x, param, func(x *ir.Expr) bool { return x.Local == param })
	})
}

// containsMatch reports whether a subexpression of x that reads param matches. It skips ENABLED, which binds the primes
// in its operand.
func containsMatch(x *ir.Expr, param *ir.Local, matches func(*ir.Expr) bool) (found bool) {
	ir.Walk(x, func(x *ir.Expr) bool {
		if found || x.Op == ir.Enabled || !x.Reads(param) {
			return false
		}
		found = matches(x)
		return true
	})
	return found
}
