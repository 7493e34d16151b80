package eval

import (
	"fmt"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// compiler turns an expression into code.
type compiler func(scope, *ir.Expr) *code

// compile is called just before x is first evaluated.
func (sc scope) compile(x *ir.Expr) *code {
	if !sc.exhaustive || !isEnumeratedStructurally(x) {
		sc = sc.asOperand()
	}
	if x.Op == ir.Literal {
		return sc.newConstant(x, x.Value)
	}
	n := sc.getDependencies(x)
	c := sc.addNesting(x, 1).translate(x)
	switch {
	case n.isConstant() && c.constantValue == value.None:
		return sc.foldConstant(c)
	case containsLoop(x):
		return sc.memoize(c, n, false)
	}
	return c
}

// compileOperands compiles the operands of a strict operator.
func (sc scope) compileOperands(args []*ir.Expr) []*code {
	codes := make([]*code, len(args))
	for i, arg := range args {
		codes[i] = sc.compile(arg)
	}
	return codes
}

// foldConstant evaluates constant code at compile time. An error is deferred until the code runs. Code that prints is
// not folded.
func (sc scope) foldConstant(c *code) *code {
	var v value.Value
	outer := sc.reads
	sc.reads = 0
	evalErr := sc.tryEval(func() { v = c.get() })
	seen := sc.reads
	sc.reads = outer
	switch {
	case evalErr != nil:
		return sc.newCode(c.expr).setRun(func() value.Value { panic(evalPanic{evalErr}) })
	case seen&^untracked == 0 && (seen == 0 || sc.Output == nil):
		return sc.newConstant(c.expr, v)
	}
	first := sc.newCode(c.expr)
	return first.setRun(func() value.Value {
		first.reads |= seen
		if v == value.None {
			return c.get()
		}
		defer func() { v = value.None }()
		return v
	})
}

// isEnumeratedStructurally reports whether TLC descends into x while it enumerates states, instead of evaluating x as a
// plain expression.
func isEnumeratedStructurally(x *ir.Expr) bool {
	switch x.Op {
	case ir.And, ir.Or, ir.Forall, ir.Exists, ir.If, ir.Case, ir.Implies, ir.Let, ir.Call, ir.CallLocal, ir.LocalRef:
		return !IsPrecomputed(x)
	}
	return false
}

// IsPrecomputed reports whether x names a constant definition without parameters, which TLC replaces by its value
// before the search.
func IsPrecomputed(x *ir.Expr) bool {
	return x.Op == ir.Call && len(x.Args) == 0 && x.Level == ir.ConstantLevel && len(x.Free) == 0
}

// containsLoop reports whether x iterates over a set or a sequence, so that its result may be worth memoizing.
func containsLoop(x *ir.Expr) bool {
	switch x.Op {
	case ir.SelectSeq, ir.FoldSet, ir.FoldSeq, ir.Enabled:
		return true
	}
	return len(x.Bounds) > 0
}

func (sc scope) translate(x *ir.Expr) *code {
	switch x.Op {
	case ir.VarRef:
		return sc.compileVariable(x, x.Var.Index)
	case ir.MappedVariable:
		return sc.compileMappedVariable(x)
	case ir.LocalRef:
		return sc.compileReference(x, sc.lookupLocal(x.Local))
	case ir.Call, ir.CallLocal:
		return sc.compileCall(x)
	case ir.Let:
		return sc.compileExpanded(x, scope.compile)
	case ir.And, ir.Or:
		return sc.compileJunction(x)
	case ir.Not, ir.Implies, ir.Equiv:
		return sc.compileConnective(x)
	case ir.If, ir.Case:
		return sc.compileConditional(x)
	case ir.Exists, ir.Forall:
		return sc.compileQuantifier(x)
	case ir.Choose:
		return sc.compileChoose(x, value.None)
	case ir.Equal, ir.NotEqual:
		return sc.compileEquality(x, sc.compile(x.Args[0]), sc.compile(x.Args[1]))
	case ir.In, ir.NotIn:
		return sc.compileMembership(x)
	case ir.SetOf, ir.Record, ir.Tuple, ir.Singleton:
		return sc.compileEnumeration(x)
	case ir.SetFilter:
		return sc.compileFilter(x)
	case ir.SetMap:
		return sc.compileSetMap(x)
	case ir.Subseteq, ir.Union, ir.Intersect, ir.Difference, ir.Merge:
		return sc.compileBinarySetOperator(x)
	case ir.BigUnion:
		return sc.compileBigUnion(x)
	case ir.PowerSet, ir.Product, ir.FunctionSet, ir.RecordSet, ir.SeqSet, ir.NatSet, ir.IntSet, ir.StringSet:
		return sc.compileLazySet(x)
	case ir.Cardinality, ir.IsFiniteSet:
		return sc.compileCardinality(x)
	case ir.Function:
		return sc.compileFunction(x)
	case ir.Apply:
		return sc.compileApply(x)
	case ir.Domain:
		return sc.compileDomain(x)
	case ir.Except:
		return sc.compileExcept(x)
	case ir.SelectSeq:
		return sc.compileSelectSeq(x)
	case ir.FoldSet, ir.FoldSeq:
		return sc.compileFold(x)
	case ir.Add, ir.Subtract, ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual:
		return sc.compileIntegerOperator(x)
	case ir.Multiply, ir.Divide, ir.Modulo, ir.Power, ir.Negate, ir.Range,
		ir.Len, ir.Head, ir.Tail, ir.Append, ir.Concat, ir.SubSeq, ir.Native:
		return sc.compileStrict(x)
	case ir.Assert:
		return sc.compileAssert(x)
	case ir.Print:
		return sc.compilePrint(x)
	case ir.SearchLevel:
		return sc.compileSearchLevel(x)
	case ir.Catch:
		return sc.compileCatch(x)
	case ir.Input:
		return sc.compileInput(x)
	case ir.Seeded:
		return sc.compileSeeded(x)
	case ir.Random, ir.Register, ir.SearchValue, ir.AnyKey, ir.CounterExample, ir.External:
		return sc.compileStateful(x)
	case ir.Prime:
		return sc.prime(x).compile(x.Args[0])
	case ir.Unchanged:
		return sc.compileUnchanged(x, x.Args[0])
	case ir.Enabled:
		return sc.compileEnabled(x)
	case ir.Compose:
		return sc.compileComposition(x)
	}
	return sc.compileUnevaluable(x)
}

func (sc scope) compileUnevaluable(x *ir.Expr) *code {
	c := sc.newCode(x)
	return c.setRun(func() value.Value {
		if x.Op == ir.Unsupported {
			c.failUnsupported("%v is not supported", x.Name)
		}
		c.fail("this has no value in a state or a step")
		return value.None
	})
}

func (sc scope) compileAssert(x *ir.Expr) *code {
	c, condition, message := sc.newCode(x), sc.compile(x.Args[0]), sc.compileLazily(x.Args[1])
	return c.setRun(func() value.Value {
		if !condition.getBool() {
			panic(evalPanic{&Error{Detail: c.newDetail("assertion failed: %v", message.getItem()), Assertion: true}})
		}
		return value.True
	})
}

func (sc scope) compilePrint(x *ir.Expr) *code {
	c, output, result := sc.newCode(x), sc.compile(x.Args[0]), sc.compileLazily(x.Args[1])
	return c.setRun(func() value.Value {
		formatted, v := output.getItem(), result.get()
		if c.Output != nil {
			c.reads |= untracked
			text, _ := c.store.FormatUpTo(value.MaxMaterializedSize, formatted)
			if x.Name != ir.PrintTName {
				second, _ := c.store.FormatUpTo(value.MaxMaterializedSize, v)
				text += "  " + second
			}
			c.countItems(len(text))
			_, _ = fmt.Fprintln(c.Output, text) // a check does not depend on its diagnostics
		}
		return v
	})
}
