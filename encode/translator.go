package encode

import (
	"errors"

	"bmc/encode/sample"
	"bmc/encode/symbolic"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// translator translates expressions into symbolic values, for one layout.
type translator struct {
	*symbolic.Algebra
	evaluator     *eval.Evaluator
	workBudget    *sample.WorkBudget
	variableCount int
	// emptyFrame is the frame in which no variable is assigned.
	emptyFrame *frame
	// enabledFrames are the results of getEnabledFrame.
	enabledFrames []*frame
	evalContext

	// currentExpr is the expression being translated, for error positions.
	currentExpr *ir.Expr
	// overflowCause describes the first overflow that the layout did not cause.
	overflowCause *source.Error
	// truncationCount counts the recursive calls that were truncated at the depth limit.
	truncationCount int

	closures  map[closure]uint32
	constants map[closure]constantResult
	values    map[memoKey]memoEntry[*symbolic.Value]
	spaces    map[memoKey]memoEntry[symbolic.SetExpr]
	guards    map[memoKey]memoEntry[symbolic.Lit]
	frames    map[frameKey]*frame
	// hasLargeCircuit holds the definitions whose circuit has exceeded maxUnsplitWork.
	hasLargeCircuit map[*ir.Def]bool
	// canFailInQuantifier holds the bodies of the quantifiers that could not be factored.
	canFailInQuantifier map[*ir.Expr]bool
	// hasExpensiveSum is set if a sum of listed integers has exceeded maxSumPairs.
	hasExpensiveSum bool
}

// evalContext holds the current and next state, the treatment of choices, and the recursion depth.
type evalContext struct {
	now, next *frame
	// initial is set if assignments extend now instead of next.
	initial bool
	choices *choices
	recursion
}

type recursion struct {
	callCount int
	// depth counts the recursive calls that were made under a condition that is not constant.
	depth      int
	guardDepth int
}

// Limits on recursion: the total number of nested calls, and the initial depth at which an overflow is raised.
const (
	maxCalls              = 5000
	initialRecursionDepth = 8
)

func newTranslator(a *symbolic.Algebra, evaluator *eval.Evaluator, workBudget *sample.WorkBudget, variableCount int) *translator {
	t := &translator{
		Algebra: a, evaluator: evaluator, variableCount: variableCount, hasLargeCircuit: map[*ir.Def]bool{}, workBudget: workBudget,
		canFailInQuantifier: map[*ir.Expr]bool{},
		closures:            map[closure]uint32{}, constants: map[closure]constantResult{}, frames: map[frameKey]*frame{},
		values: map[memoKey]memoEntry[*symbolic.Value]{}, spaces: map[memoKey]memoEntry[symbolic.SetExpr]{}, guards: map[memoKey]memoEntry[symbolic.Lit]{},
	}
	t.emptyFrame = t.newEmptyFrame(frameKind{})
	a.OnOverflow = func(reason string) {
		if t.overflowCause == nil || reason == symbolic.NeedsIntegers {
			t.overflowCause = t.newError(reason)
		}
	}
	return t
}

func (t *translator) newError(message string) *source.Error {
	var span source.Span
	if t.currentExpr != nil {
		span = t.currentExpr.Span
	}
	return &source.Error{Span: span, Message: message}
}

// tryWithBudget runs f with at most work units, and reports whether it finished. If not, it raises no faults.
func (t *translator) tryWithBudget(work int, f func()) (finished bool) {
	budget, savedContext, savedExpr, guardDepth := t.Budget, t.evalContext, t.currentExpr, t.SymbolicBranchDepth
	t.Budget = min(budget, t.Work()+work)
	faults := t.Capture(func() {
		defer func() {
			if stop := recover(); stop != nil && stop != (symbolic.Abort{}) {
				panic(stop)
			}
		}()
		f()
		finished = true
	})
	t.Budget, t.evalContext, t.currentExpr, t.SymbolicBranchDepth = budget, savedContext, savedExpr, guardDepth
	if finished {
		t.Raise(faults)
	}
	return finished
}

type memoKey struct {
	closure
	now, next uint32
}

type memoEntry[T any] struct {
	result T
	faults symbolic.Failures
	// truncatedAtDepth is the recursion depth at which a truncated result was computed; it is not reused at smaller
	// depths.
	truncatedAtDepth int
	isTruncated      bool
}

func (t *translator) keyOf(x *ir.Expr, s *scope) memoKey {
	key := memoKey{closure: t.closureOf(x, s)}
	level := s.level(x)
	if level >= ir.StateLevel {
		key.now = t.now.id
	}
	if level >= ir.ActionLevel {
		key.next = t.next.id
	}
	return key
}

// memoize computes x once for each combination of bindings and frames that it reads, unless it makes an unexpanded
// choice.
func memoize[T any](t *translator, memo map[memoKey]memoEntry[T], x *ir.Expr, s *scope, compute func() T) T {
	key := t.keyOf(x, s)
	cached, ok := memo[key]
	if !ok || cached.isTruncated && cached.truncatedAtDepth > t.depth {
		t.ChargeWork(4)
		truncationCount, unexpandedCount := t.truncationCount, t.choices.countUnexpanded()
		cached.faults = t.Capture(func() { cached.result = compute() })
		cached.isTruncated, cached.truncatedAtDepth = t.truncationCount != truncationCount, t.depth
		if t.choices.countUnexpanded() == unexpandedCount {
			memo[key] = cached
		}
	} else if cached.isTruncated {
		t.truncationCount++
	}
	t.Raise(cached.faults)
	return cached.result
}

// runRecursiveBody runs the body of def, or raises an overflow if the recursion exceeds its limits.
func (t *translator) runRecursiveBody(def *ir.Def, body func()) {
	if !def.Recursive {
		body()
		return
	}
	outer := t.recursion
	t.callCount++
	if t.SymbolicBranchDepth > t.guardDepth && t.callCount > 1 {
		t.depth++
	}
	t.guardDepth = t.SymbolicBranchDepth
	if t.depth > initialRecursionDepth*t.WideningLevel || t.callCount > maxCalls {
		t.truncationCount++
		t.RaiseOverflow(symbolic.True, "the recursion of "+def.Name+" exceeds the depth limit of the encoding")
	} else if !t.HasCertainFailure() {
		body()
	}
	t.recursion = outer
}

func (t *translator) evalCall(def *ir.Def, s *scope) *symbolic.Value {
	var result *symbolic.Value
	t.runRecursiveBody(def, func() { result = t.evalBody(def, s) })
	if result == nil {
		return t.Undefined()
	}
	return result
}

// constantResult is a result of the evaluator.
type constantResult struct {
	value value.Value
	err   error
}

// foldConstant evaluates x with the evaluator if it depends on constants only.
func (t *translator) foldConstant(x *ir.Expr, s *scope) (constantResult, bool) {
	if x.Level != ir.ConstantLevel || x.Op == ir.Operator {
		return constantResult{}, false
	}
	for _, local := range x.Free {
		if v := s.find(local).value; v == nil || v.Constant == value.None {
			return constantResult{}, false
		}
	}
	key := t.closureOf(x, s)
	cached, ok := t.constants[key]
	if !ok {
		t.ChargeWork(4)
		env := make([]eval.Binding, len(x.Free))
		for i, local := range x.Free {
			env[i] = eval.Binding{Local: local, Value: s.find(local).value.Constant}
		}
		cached.value, cached.err = t.evaluator.Eval(x, env, nil, nil)
		t.constants[key] = cached
	}
	return cached, true
}

// foldEagerConstant returns x's value if it folds without an error to a value that is not lazy.
func (t *translator) foldEagerConstant(x *ir.Expr, s *scope) (*symbolic.Value, bool) {
	if c, ok := t.foldConstant(x, s); ok && c.err == nil && c.value.Kind() != value.KindLazy {
		return t.Const(c.value), true
	}
	return nil, false
}

// resolveConstant converts the evaluator's result into a symbolic value or a fault.
func (t *translator) resolveConstant(c constantResult) *symbolic.Value {
	if c.err == nil && c.value.Kind() == value.KindLazy {
		if size, finite := t.Store.Size(c.value); finite {
			t.ChargeWork(int(min(size, symbolic.MaxSizeEstimate)) / 4)
		}
		c.value, c.err = t.Store.Force(c.value)
	}
	var failure *eval.Error
	var unsupported *eval.UnsupportedError
	switch {
	case c.err == nil:
		return t.Const(c.value)
	case errors.As(c.err, &failure) && failure.Assertion:
		t.Raise(symbolic.Failures{Any: symbolic.True, Assertion: symbolic.True})
	case failure != nil || errors.As(c.err, new(*value.IncomparableError)) || errors.As(c.err, new(*eval.OrderError)):
		t.Fail(symbolic.True)
	case errors.As(c.err, &unsupported):
		t.RaiseOverflow(symbolic.True, unsupported.Message)
	default:
		t.RaiseOverflow(symbolic.True, c.err.Error())
	}
	return t.Undefined()
}
