package resolve

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"bmc/tla/ir"
	"bmc/tla/modules"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// Analysis is the result of resolving modules that may have errors.
type Analysis struct {
	// Resolver may be used only if Err is nil.
	Resolver *Resolver
	// Err has the syntax errors of the modules and every error of resolution, as source.JoinErrors returns them.
	Err error
	// Warnings lists likely mistakes.
	Warnings []*source.Error

	log *analysisLog
}

// Analyze is New followed by Check, except that it continues after an error. An expression with an error becomes a
// constant placeholder, and the uses of a definition with a syntax error are not checked, so one mistake gives one error.
func Analyze(ctx context.Context, set *modules.Set, store *value.Store) *Analysis {
	r := newResolver(ctx, set, store)
	log := &analysisLog{errors: set.ListErrors()}
	r.log = log
	err := r.analyze()
	r.log, log.isClosed = nil, true
	if errors.Is(err, source.ErrInternal) && len(log.errors) == 0 {
		return &Analysis{Resolver: r, Err: err, log: log}
	}
	if err != nil && !errors.Is(err, source.ErrInternal) { // after an error, a panic may be its consequence
		log.errors = append(log.errors, source.ListErrors(err)...)
	}
	return &Analysis{r, source.JoinErrors(log.errors), r.warnings, log}
}

func (r *Resolver) analyze() (err error) {
	defer source.Catch(&err, &r.currentSpan)
	r.declareRoot()
	r.checkModule(r.root)
	for _, n := range r.pending {
		if n.def.Body == nil {
			n.def.Body = newPlaceholder(n.def.Span)
		}
	}
	r.computeLevels()
	return nil
}

// analysisLog collects the errors and references of Analyze. A nil log throws errors and ignores references.
type analysisLog struct {
	errors     []*source.Error
	references []reference
	namespaces []*namespace
	// isClosed is set once no error may be recovered from.
	isClosed bool
}

// report records err, unless another instance of its module has already caused it.
func (l *analysisLog) report(err *source.Error) {
	if l == nil || l.isClosed {
		err.Throw()
	}
	if err.Code == source.UnknownName && err.Hint == "" {
		err.Hint = "correct the name, or define it"
	}
	isDuplicate := func(old *source.Error) bool {
		return old.Message == err.Message && old.Span.Origin() == err.Span.Origin()
	}
	switch {
	case slices.ContainsFunc(l.errors, isDuplicate):
	case len(l.errors) >= source.MaxErrors:
		l.abort(source.Errorf(err.Span, "too many errors: the rest of the spec is not checked").WithHint("correct the others first"))
	default:
		l.errors = append(l.errors, err)
	}
}

// abort throws err past every recovery point.
func (l *analysisLog) abort(err error) {
	if l != nil {
		l.isClosed = true
	}
	source.Throw(err)
}

// catchError returns the error that step throws, unless the analysis is aborted.
func (r *Resolver) catchError(step func()) (err *source.Error) {
	depth := r.depth
	defer func() {
		if r.log.isClosed {
			return
		}
		if caught := recover(); caught != nil {
			thrown := source.ConvertPanic(caught, r.currentSpan)
			if errors.Is(thrown, source.ErrInternal) {
				r.log.abort(thrown)
			}
			r.depth, err = depth, source.ListErrors(thrown)[0]
		}
	}()
	step()
	return nil
}

// runWithRecovery calls step, and reports whether it succeeded. Outside Analyze its error is thrown.
func (r *Resolver) runWithRecovery(step func()) bool {
	if r.log == nil {
		step()
		return true
	}
	err := r.catchError(step)
	if err != nil {
		r.log.report(err)
	}
	return err == nil
}

// resolveWithRecovery is resolveByKind, with a placeholder for an x that has an error.
func (r *Resolver) resolveWithRecovery(s scope, x *syntax.Expr) (resolved *ir.Expr) {
	err := r.catchError(func() { resolved = r.resolveByKind(s, x) })
	if err == nil {
		return resolved
	}
	if !isConsequence(s, x, err) {
		r.log.report(err)
	}
	switch x.Kind {
	case syntax.Ref, syntax.Infix:
		r.checkArguments(s, x.Args)
	case syntax.Path:
		for _, step := range x.Args {
			r.checkArguments(s, step.Args)
		}
	}
	return newPlaceholder(x.Span)
}

// isConsequence reports whether the error err in x may be caused by one that is already reported.
func isConsequence(s scope, x *syntax.Expr, err *source.Error) bool {
	if x.Kind == syntax.Path {
		x = x.Args[0]
	}
	head, isDefined := s.lookup(x.Name.Text)
	return isDefined && head.isInvalid() || s.ns.lacksNames && err.Code == source.UnknownName
}

// checkArguments reports the errors in the arguments of an unknown operator, which may take operators as arguments.
func (r *Resolver) checkArguments(s scope, args []*syntax.Expr) {
	for _, arg := range args {
		if found, isDefined := r.lookupName(s, arg.Name); arg.IsName() && isDefined {
			r.log.addReference(arg.Name.Span, found.symbol)
		} else if arg.Kind == syntax.Lambda {
			r.resolveOperatorArgument(s, arg, len(arg.Names))
		} else {
			r.resolveExpr(s, arg)
		}
	}
}

func newPlaceholder(span source.Span) *ir.Expr {
	return &ir.Expr{Op: ir.Unsupported, Span: span, Name: "an expression that has an error"}
}

// isInvalid reports whether an error has prevented the definition of sym.
func (sym *symbol) isInvalid() bool {
	return sym.source != nil && sym.source.Body.Kind == syntax.Invalid
}

// invalidate reports err, which prevents the definition of sym.
func (sym *symbol) invalidate(err *source.Error) {
	sym.scope.ns.log.report(err)
	sym.kind, sym.source = definition, &syntax.Definition{Span: sym.span, Body: &syntax.Expr{Kind: syntax.Invalid, Span: sym.span}}
	for i := range sym.arities {
		sym.source.Params = append(sym.source.Params, syntax.Param{Text: implicitParameterPrefix + strconv.Itoa(i)})
	}
}
