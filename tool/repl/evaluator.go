// Package repl evaluates expressions about a spec, and steps through its behaviors interactively.
package repl

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/report"
	"bmc/report/itf"
	"bmc/tla"
	"bmc/tla/eval"
	"bmc/tla/host"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

// defaultModule is the scope of a session without a spec.
const defaultModule = `---- MODULE Repl ----
EXTENDS Integers, Sequences, FiniteSets, Bags, TLC, SequencesExt, FiniteSetsExt, Functions, Folds
====`

// Session is a spec, and a walk through its states.
type Session struct {
	opts  bmc.Options
	scope *tla.Scope
	// model has no Init if there is no config.
	model *ir.Model
	// walk starts in an initial state and ends in the current one. It is empty before an initial state is chosen.
	walk  []replay.Step
	guard report.OutputGuard
	// effects holds the registers and the random generator, from one command to the next.
	effects *eval.Session
}

// NewSession loads the spec of opts, with its config if it has one. Without a spec, it loads the common modules.
func NewSession(ctx context.Context, opts bmc.Options) (*Session, error) {
	s := &Session{opts: opts}
	var spec *tla.Spec
	var err error
	switch {
	case opts.Spec == "":
		overlay := map[string]string{"Repl.tla": defaultModule, "Repl.cfg": ""}
		spec, err = tla.Load(ctx, "Repl.tla", tla.Options{FS: emptyFS{}, Overlay: overlay, Host: opts.GetHostOptions()})
	case lacksConfig(opts):
		return s, s.bindWithoutConfig(ctx)
	default:
		spec, err = bmc.Load(ctx, opts)
	}
	if err != nil {
		return nil, err
	}
	s.scope, s.model = &spec.Scope, spec.Model
	s.guard.AddInputs(spec.Files...)
	return s, nil
}

// emptyFS keeps the modules in the working directory from replacing the built-in ones.
type emptyFS struct{}

func (emptyFS) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

func lacksConfig(opts bmc.Options) bool {
	resolved := bmc.ResolvePaths(opts)
	_, err := os.Stat(resolved.Config)
	return opts.Config == "" && len(opts.Set) == 0 && resolved.FS == nil && errors.Is(err, fs.ErrNotExist)
}

func (s *Session) bindWithoutConfig(ctx context.Context) (err error) {
	s.scope, err = bmc.Bind(ctx, s.opts)
	if err == nil {
		s.model = &ir.Model{Store: s.scope.Store(), Host: host.New(s.opts.GetHostOptions())}
	}
	return err
}

// Result is the value of an expression.
type Result struct {
	store *value.Store
	value value.Value
}

// ResultJSON has the value in ITF's encoding, and as TLA+.
type ResultJSON struct {
	Value itf.Value `json:"value"`
	Text  string    `json:"text"`
}

// ToJSON converts the result.
func (r Result) ToJSON() ResultJSON {
	return ResultJSON{itf.Value{Store: r.store, Value: r.value}, report.FormatValue(r.store, r.value, report.MaxFullValueLength)}
}

// PrintText prints the value as TLA+.
func (r Result) PrintText(p *report.Printer) {
	p.Linef("%s", report.EscapeControlCharacters(r.ToJSON().Text))
}

// Evaluate returns the value of a constant expression, of a state function in the current state, or of an action on the
// last step. The error for an invalid expression is a *tla.SpecError.
func (s *Session) Evaluate(ctx context.Context, text string) (Result, error) {
	x, err := s.resolveExpr(text)
	if err != nil {
		return Result{}, err
	}
	v, err := s.evaluateExpr(ctx, x)
	if err == nil && v.IsNonCanonical() {
		if listed, err := s.model.Store.Force(v); err == nil { // an infinite or huge set is shown as its formula
			v = listed
		}
	}
	return Result{s.model.Store, v}, err
}

func (s *Session) resolveExpr(text string) (*ir.Expr, error) {
	x, err := s.scope.Expr(text)
	if err != nil {
		return nil, &tla.SpecError{Err: err}
	}
	return x, nil
}

func (s *Session) evaluateExpr(ctx context.Context, x *ir.Expr) (value.Value, error) {
	e, last := s.newEvaluator(ctx), len(s.walk)-1
	var hint string
	switch {
	case x.Level == ir.TemporalLevel:
		hint = "name it as a PROPERTY in the config, and check the spec"
	case x.Level == ir.ActionLevel && last >= 1:
		return e.AtDepth(last-1).Eval(x, nil, s.walk[last-1].State, s.walk[last].State)
	case x.Level == ir.ActionLevel:
		hint = "bmc repl evaluates an action on the last step of its walk"
	case last >= 0:
		return e.AtDepth(last).Eval(x, nil, s.walk[last].State, nil)
	case !ir.ReadsVariables(x):
		return e.Eval(x, nil, nil, nil)
	default:
		hint = "bmc repl evaluates it in the current state, if the spec has a config"
	}
	err := source.Errorf(x.Span, "this is %s, which has no value here", x.Level).WithHint(hint).WithCode(source.WrongLevel)
	return value.None, &tla.SpecError{Err: err}
}

func (s *Session) newEvaluator(ctx context.Context) *eval.Evaluator {
	if s.effects == nil {
		s.effects = eval.NewSession(s.model)
	}
	return eval.New(ctx, s.model, eval.Environment{Output: s.opts.Output, Session: s.effects})
}
