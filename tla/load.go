// Package tla loads a TLA+ spec, in three steps that can be run separately:
//
//   - Parse finds and parses the modules, and translates their PlusCal algorithms in memory.
//   - Parsed.Bind resolves their names and checks their levels. It needs no config.
//   - Parsed.Configure applies a TLC config and builds the model that the engines check.
//
// The sub-packages implement the language: syntax, configs, name resolution, the intermediate representation, values,
// the evaluator and the built-in modules.
package tla

import (
	"context"

	"bmc/tla/ir"
	"bmc/tla/modules"
	"bmc/tla/resolve"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// Options holds the arguments of Parse and of Configure.
type Options struct {
	modules.Sources
	Configuration
}

// Load parses and configures the spec at specPath. It does not evaluate the assumptions. Its error is a *SpecError, a
// *ConfigError, or the cause of ctx.
func Load(ctx context.Context, specPath string, opts Options) (*Spec, error) {
	parsed, err := Parse(ctx, specPath, opts.Sources)
	if err != nil {
		return nil, err
	}
	return parsed.Configure(ctx, opts.Configuration)
}

// Parsed is the syntax of a root module and of its dependencies. It can be bound and configured any number of times,
// also concurrently.
type Parsed struct {
	Modules *modules.Set
	search  *modules.Search
}

// Parse reads the root module at specPath and the modules that it imports. Its error is a *SpecError or the cause of
// ctx. With syntax errors it reports those of Bind too.
func Parse(ctx context.Context, specPath string, sources modules.Sources) (*Parsed, error) {
	parsed, err := parseWithRecovery(ctx, specPath, sources)
	if err != nil {
		return nil, err
	}
	if len(parsed.Modules.ListErrors()) > 0 {
		_, err := parsed.Bind(ctx)
		return nil, err
	}
	return parsed, nil
}

// Analyze is Parse followed by Bind, for an editor. The analysis has the errors, and an index of what could be resolved.
// The error is set instead if a module cannot be read at all.
func Analyze(ctx context.Context, specPath string, sources modules.Sources) (*modules.Set, *resolve.Analysis, error) {
	parsed, err := parseWithRecovery(ctx, specPath, sources)
	if err != nil {
		return nil, nil, err
	}
	return parsed.Modules, parsed.analyze(ctx), nil
}

// parseWithRecovery leaves the syntax errors in the modules.
func parseWithRecovery(ctx context.Context, specPath string, sources modules.Sources) (_ *Parsed, err error) {
	defer preferContextError(ctx, &err)
	defer source.Catch(&err, &source.Span{})
	search, err := modules.NewSearch(sources)
	if err != nil {
		return nil, &SpecError{Err: err}
	}
	set, err := modules.Load(ctx, specPath, search)
	if err != nil {
		return nil, &SpecError{markPlusCalConflict(err), search.Inputs}
	}
	return &Parsed{set, search}, nil
}

// Scope is the scope at the end of a root module whose names are resolved.
type Scope struct {
	modules.Inputs
	// Warnings is set by Bind. A configured spec has them in its model.
	Warnings []*source.Error
	resolver *resolve.Resolver
}

// Bind resolves every definition of the user's modules. A constant has no value, so evaluating it is an
// unsupported-feature error. The error of Bind is a *SpecError with every error of the spec, or the cause of ctx.
func (p *Parsed) Bind(ctx context.Context) (_ *Scope, err error) {
	defer preferContextError(ctx, &err)
	analysis := p.analyze(ctx)
	if analysis.Err != nil {
		return nil, &SpecError{markPlusCalConflict(analysis.Err), p.search.Inputs}
	}
	return &Scope{p.search.Inputs, analysis.Warnings, analysis.Resolver}, nil
}

func (p *Parsed) analyze(ctx context.Context) *resolve.Analysis {
	store := value.NewStore()
	p.Modules.VisitInternOrder(store.Intern)
	analysis := resolve.Analyze(ctx, p.Modules, store)
	store.Seal()
	analysis.Err = addPlusCalHint(p.Modules, analysis.Err)
	for _, module := range p.Modules.ReadOrder {
		if warning := module.PlusCal.Warning; warning != nil {
			analysis.Warnings = append(analysis.Warnings, warning)
		}
	}
	return analysis
}

// resolveNames declares the names, calls override, and then resolves the definitions. An override changes the levels
// of the definitions that use it, so each config needs a resolution of its own.
func (p *Parsed) resolveNames(ctx context.Context, store *value.Store, override func(*resolve.Resolver) error) (*resolve.Resolver, error) {
	p.Modules.VisitInternOrder(store.Intern)
	resolver, err := resolve.New(ctx, p.Modules, store)
	if err != nil {
		return nil, err
	}
	if err := override(resolver); err != nil {
		return nil, err
	}
	if err := resolver.Check(); err != nil {
		return nil, err
	}
	store.Seal()
	return resolver, nil
}

// Store holds the values of the literals in the scope's expressions.
func (s *Scope) Store() *value.Store { return s.resolver.Store() }

// ListNames returns the names that the root module defines or imports.
func (s *Scope) ListNames() []string { return s.resolver.ListNames() }

// Expr resolves a closed expression in the scope. It may also use the config's model values and the operators of the
// standard modules. An error is a *source.Error.
func (s *Scope) Expr(text string) (*ir.Expr, error) {
	x, err := syntax.ParseExpr(&source.File{Name: "expression", Text: text}, 0)
	if err != nil {
		return nil, err
	}
	return s.resolver.ResolveExpr(x)
}

// preferContextError, when deferred, replaces *err by the cause of ctx, if ctx is done.
func preferContextError(ctx context.Context, err *error) {
	if cause := context.Cause(ctx); cause != nil {
		*err = cause
	}
}
