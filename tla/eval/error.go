package eval

import (
	"errors"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// maxCallChain limits the calls listed in an error, and maxValueLength the characters of each value in its message.
const maxCallChain, maxValueLength = 24, 300

// Detail is the position, message and call chain of an error.
type Detail = source.Error

// Error is an evaluation error or a failed Assert.
type Error struct {
	*Detail
	Assertion bool
}

// Unwrap returns the Detail, which has the position.
func (e *Error) Unwrap() error { return e.Detail }

// IsError reports whether err is an error in the spec, as opposed to an *UnsupportedError or a cancellation.
func IsError(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}

// UnsupportedError means that the evaluator cannot evaluate an expression: the operator is unsupported, or a limit was
// exceeded. It does not imply an error in the spec.
type UnsupportedError struct{ *Detail }

// Unwrap returns the Detail, which has the position.
func (r *UnsupportedError) Unwrap() error { return r.Detail }

// evalPanic is the panic value that unwinds an evaluation.
type evalPanic struct{ err error }

// try runs f and returns the error of its evalPanic, if any.
func (e *Evaluator) try(f func()) (err error) {
	depth, sharedCalls, stack, finished := e.depth, len(e.sharedCalls), len(e.stack), false
	defer func() {
		if finished {
			return
		}
		caught := recover()
		failed, ours := caught.(evalPanic)
		if !ours && caught != nil {
			panic(caught)
		}
		err, e.depth, e.sharedCalls, e.stack = failed.err, depth, e.sharedCalls[:sharedCalls], e.stack[:stack]
		e.reads |= untracked
	}()
	f()
	finished = true
	return nil
}

// tryEval is like try, but recovers only from evaluation errors (*Error).
func (e *Evaluator) tryEval(f func()) *Error {
	err := e.try(f)
	if err == nil {
		return nil
	}
	evalErr, ok := errors.AsType[*Error](err)
	if !ok {
		panic(evalPanic{err})
	}
	return evalErr
}

// callSite is the position of a call and its chain of inlined callers.
type callSite struct {
	span   source.Span
	caller *callSite
	depth  int // the number of inlined callers
	weight int // what a call of shared code from here adds to Evaluator.depth
}

// location is an expression with its call site, which is the context that an error message needs.
type location struct {
	*Evaluator
	expr   *ir.Expr
	caller *callSite
}

func (p *location) newDetail(format string, args ...any) *Detail {
	for i, arg := range args {
		if v, ok := arg.(value.Value); ok {
			args[i], _ = p.store.FormatUpTo(maxValueLength, v)
		}
	}
	d := source.Errorf(p.expr.Span, format, args...)
	for call, sharedCalls := p.caller, p.sharedCalls; len(d.Chain) < maxCallChain; {
		switch {
		case call != nil:
			d.Chain, call = append(d.Chain, call.span), call.caller
		case len(sharedCalls) > 0:
			call, sharedCalls = sharedCalls[len(sharedCalls)-1], sharedCalls[:len(sharedCalls)-1]
		default:
			return d
		}
	}
	return d
}

// fail raises an evaluation error. Values among args are formatted as TLA+.
func (p *location) fail(format string, args ...any) {
	panic(evalPanic{&Error{Detail: p.newDetail(format, args...)}})
}

func (p *location) failUnsupported(format string, args ...any) {
	panic(evalPanic{&UnsupportedError{p.newDetail(format, args...)}})
}

func (p *location) failExpected(what string, v value.Value) {
	p.fail("expected %v, but this is %v: %v", what, v.Kind(), v)
}

// check raises err, which the store returned for an operation on v, unless err is nil. v may be None.
func (p *location) check(err error, v value.Value) {
	if err != nil {
		p.raise(err, v)
	}
}

func (p *location) raise(err error, v value.Value) {
	if evalErr, ok := errors.AsType[*Error](err); ok {
		panic(evalPanic{evalErr})
	}
	if unsupported, ok := errors.AsType[*UnsupportedError](err); ok {
		panic(evalPanic{unsupported})
	}
	if order, ok := errors.AsType[*OrderError](err); ok {
		panic(evalPanic{order})
	}
	if incomparable, ok := errors.AsType[*value.IncomparableError](err); ok {
		p.fail("%v", incomparable)
	}
	p.poll()
	if v == value.None {
		p.failUnsupported("%v", err)
	}
	p.failUnsupported("cannot enumerate %v: %v", v, err)
}
