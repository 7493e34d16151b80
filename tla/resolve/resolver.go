// Package resolve translates parsed modules into the intermediate representation of package ir.
//
// It works in three steps. New declares the names of the root module and of its imports. Configure gives constants
// their values and replaces definitions. Check then resolves the user's definitions. Library definitions and those of
// instances are resolved on first use, once for each instance.
//
// Those steps stop at the first error. Analyze needs no config, continues after errors, and indexes the names.
package resolve

import (
	"context"
	"strings"
	"sync"

	"bmc/tla/ir"
	"bmc/tla/modules"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

const (
	// maxDepth limits the depth of an expression, including the definitions that are resolved on first use in it.
	maxDepth = 50_000
	// maxNodes limits the number of expressions in a spec after its instances are expanded.
	maxNodes = 2_000_000
	// maxInstances limits the instances, nested ones included. One with parameters counts at each use.
	maxInstances = 20_000
	// maxLocals limits the bound names, parameters and LET definitions in one scope.
	maxLocals = 5000
)

// Resolver holds the names of one spec. After Check it is safe for concurrent use.
type Resolver struct {
	mu      sync.Mutex
	ctx     context.Context
	store   *value.Store
	modules *modules.Set

	root *namespace
	// shared holds the modules that have no constants or variables, which every instance can share.
	shared        *instantiation
	parameterized map[*syntax.Module]bool
	checked       map[*syntax.Module]bool
	vars          []*ir.Variable
	constants     []*symbol

	overrides   map[overrideKey]*symbol
	modelValues map[string]value.Value
	warnings    []*source.Error

	// log is set while Analyze runs.
	log *analysisLog

	// pending lists the definitions whose levels are not yet known.
	pending                         []*node
	depth, nodeCount, instanceCount int
	// currentSpan is the source text being processed, for the position of an internal error.
	currentSpan source.Span
}

// New declares the names of the root module of set.
func New(ctx context.Context, set *modules.Set, store *value.Store) (r *Resolver, err error) {
	r = newResolver(ctx, set, store)
	defer source.Catch(&err, &r.currentSpan)
	r.declareRoot()
	return r, nil
}

func newResolver(ctx context.Context, set *modules.Set, store *value.Store) *Resolver {
	return &Resolver{
		ctx: ctx, store: store, modules: set, shared: newInstantiation(),
		parameterized: map[*syntax.Module]bool{}, checked: map[*syntax.Module]bool{},
		overrides: map[overrideKey]*symbol{},
	}
}

func (r *Resolver) declareRoot() {
	top := newInstantiation()
	top.isRoot = true
	r.root = r.getNamespace(moduleRef{Module: r.modules.Root.Module}, top)
}

// Store holds the values of the resolved literals.
func (r *Resolver) Store() *value.Store { return r.store }

// Check resolves every definition in the user's modules, used or not, and checks its levels.
func (r *Resolver) Check() (err error) {
	defer source.Catch(&err, &r.currentSpan)
	r.checkModule(r.root)
	r.computeLevels()
	return nil
}

// NewModel returns a model with only the spec's name, variables and assumptions. Call it after Configure and Check.
func (r *Resolver) NewModel() (*ir.Model, error) {
	model := &ir.Model{Name: r.root.module.Name.Text, Store: r.store, Vars: r.vars, Assumptions: r.collectAssumptions(), Warnings: r.warnings}
	return model, r.checkConstants()
}

// collectAssumptions lists the ASSUMEs of the root module and of those that it extends, the extended ones first.
func (r *Resolver) collectAssumptions() (formulas []ir.Formula) {
	seen := map[*namespace]bool{}
	var collect func(*namespace)
	collect = func(ns *namespace) {
		if seen[ns] || ns.builtin {
			return
		}
		seen[ns] = true
		for _, extended := range ns.extended {
			collect(extended)
		}
		for _, assumption := range ns.assumptions {
			formulas = append(formulas, ir.Formula{Name: assumption.name, Expr: assumption.node.def.Body})
		}
	}
	collect(r.root)
	return formulas
}

// ResolveExpr resolves a closed expression that may use the root module's names, the config's model values and the
// operators of the standard modules.
func (r *Resolver) ResolveExpr(x *syntax.Expr) (*ir.Expr, error) {
	s := r.root.endScope()
	s.isOutsideModule = true
	return r.resolveClosed(s, x)
}

// ResolveName resolves a name from a config, such as Inv or I!Inv.
func (r *Resolver) ResolveName(name syntax.Name) (*ir.Expr, error) {
	return r.resolveClosed(r.root.endScope(), parsePath(name))
}

func (r *Resolver) resolveClosed(s scope, x *syntax.Expr) (resolved *ir.Expr, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer source.Catch(&err, &r.currentSpan)
	r.pending, r.depth, r.nodeCount, r.instanceCount = nil, 0, 0, 0
	r.ctx = context.WithoutCancel(r.ctx) // a spec outlives the context that loaded it
	def := r.resolveDefinition(&symbol{kind: definition, scope: s, source: &syntax.Definition{Span: x.Span, Body: x}})
	r.computeLevels()
	return ir.MarkMappedVariables(def.Body), nil
}

func parsePath(name syntax.Name) *syntax.Expr {
	parts := []string{name.Text}
	if name.Text != "!!" {
		parts = strings.Split(name.Text, "!")
	}
	path := &syntax.Expr{Kind: syntax.Path, Span: name.Span}
	for _, part := range parts {
		path.Args = append(path.Args, &syntax.Expr{Span: name.Span, Name: syntax.Name{Text: part, Span: name.Span}})
	}
	return path
}

// countNode counts one node at span, and throws if a size limit is exceeded or the context is canceled.
func (r *Resolver) countNode(span source.Span) {
	r.nodeCount++
	r.currentSpan = span
	switch {
	case r.depth > maxDepth:
		r.log.abort(source.Errorf(span, "this expression is more than %d operators deep", maxDepth))
	case r.nodeCount > maxNodes:
		r.log.abort(source.Errorf(span, "the spec and its instances contain more than %d expressions", maxNodes))
	case r.nodeCount%4096 == 0 && r.ctx.Err() != nil:
		r.log.abort(context.Cause(r.ctx))
	}
}
