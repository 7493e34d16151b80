// Package model combines a resolved spec and its config into an ir.Model. It splits SPECIFICATION and PROPERTY formulas
// into conjuncts, and Next into named actions, as TLC does. An Expander normalizes the liveness conjuncts.
package model

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"bmc/internal/lazyregexp"
	"bmc/tla/config"
	"bmc/tla/eval"
	"bmc/tla/host"
	"bmc/tla/ir"
	"bmc/tla/resolve"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

type builder struct {
	ctx       context.Context
	resolver  *resolve.Resolver
	model     *ir.Model
	evaluator *eval.Evaluator
	// root is the origin of all cursors, so that they share the definitions that Close makes.
	root          ir.Cursor
	conjunctCount int
	foldedInputs  []ir.Formula
	// currentSpan is the config name being processed, for the position of an internal error.
	currentSpan source.Span
}

func newBuilder(ctx context.Context, m *ir.Model) *builder {
	return &builder{ctx: ctx, model: m, evaluator: eval.New(ctx, m, eval.Environment{}), root: ir.NewCursor(nil)}
}

// Build returns the model that c describes. Every error that it returns is a config error.
func Build(ctx context.Context, resolver *resolve.Resolver, c *config.Config, hostOptions host.Options) (model *ir.Model, err error) {
	model, err = resolver.NewModel()
	if err != nil {
		return nil, err
	}
	hostOptions.NoDeadlock = hostOptions.NoDeadlock || !c.CheckDeadlock
	model.Deadlock, model.Host = c.CheckDeadlock, host.New(hostOptions)
	b := newBuilder(ctx, model)
	b.resolver = resolver
	defer source.Catch(&err, &b.currentSpan)
	b.buildBehavior(c)
	model.Init.Expr = seedInitialSets(model.Init.Expr)
	for _, invariant := range b.resolveFormulas("INVARIANT", c.Invariants, ir.StateLevel) {
		model.Checks = append(model.Checks, ir.Check{Formula: invariant, Kind: ir.EveryState})
	}
	for _, property := range b.resolveFormulas("PROPERTY", c.Properties, ir.TemporalLevel) {
		model.Properties = append(model.Properties, property.Name)
		b.splitProperty(property.Name, b.root.At(property.Expr))
	}
	model.Constraints = b.resolveFormulas("CONSTRAINT", c.Constraints, ir.StateLevel)
	model.ActionConstraints = b.resolveFormulas("ACTION_CONSTRAINT", c.ActionConstraints, ir.ActionLevel)
	model.Alias = b.resolveFormula("ALIAS", c.Alias, ir.ActionLevel).Expr
	model.Symmetry = b.resolveFormula("SYMMETRY", c.Symmetry, ir.ConstantLevel).Expr
	model.View = b.resolveFormula("VIEW", c.View, ir.StateLevel).Expr
	model.Possible = b.resolveFormulas("_POSSIBLE", c.Possible, ir.ActionLevel)
	model.Periodic = b.resolveStatelessFormula("_PERIODIC", c.Periodic)
	for _, name := range c.Postconditions {
		model.Postconditions = append(model.Postconditions, b.resolveStatelessFormula("POSTCONDITION", name))
	}
	model.FoldedInputs = b.foldedInputs
	return model, nil
}

// seedInitialSets draws the random set S of each `variable \in S` in init only once, so that every engine can search
// from it.
func seedInitialSets(init *ir.Expr) *ir.Expr {
	if init.Effects&ir.DrawsRandom == 0 {
		return init
	}
	setCount := 0
	isChoice := func(x *ir.Expr) bool { return x.Op == ir.In && x.Args[0].Op == ir.VarRef }
	return ir.NewRewriter(isChoice, func(x *ir.Expr) *ir.Expr {
		setCount++
		return ir.Node(ir.In, x.Span, x.Args[0], ir.SeedIfConstant(x.Args[1], "Init "+strconv.Itoa(setCount)))
	}).Rewrite(init)
}

// resolveStatelessFormula is resolveFormula for a formula that is evaluated outside any state.
func (b *builder) resolveStatelessFormula(keyword string, name config.Name) ir.Formula {
	formula := b.resolveFormula(keyword, name, ir.TemporalLevel)
	if formula.Expr != nil && ir.ReadsVariables(formula.Expr) {
		source.Errorf(name.Span, "%s %s reads a variable, but is evaluated outside any state", keyword, name.Text).Throw()
	}
	return formula
}

// buildBehavior sets Init, the actions and the fairness.
func (b *builder) buildBehavior(c *config.Config) {
	hasInit, hasNext := c.Init.Text != "", c.Next.Text != ""
	switch {
	case c.Specification.Text != "" && (hasInit || hasNext):
		source.Errorf(c.Specification.Span, "a config has either SPECIFICATION or INIT and NEXT, not both").Throw()
	case c.Specification.Text != "":
		b.splitSpecification(b.resolveFormula("SPECIFICATION", c.Specification, ir.TemporalLevel))
	case hasInit && hasNext:
		b.model.Init = b.resolveFormula("INIT", c.Init, ir.StateLevel)
		next := b.resolveFormula("NEXT", c.Next, ir.ActionLevel).Expr
		b.splitNext(b.root.At(next), next.Def)
	case hasInit:
		source.Errorf(c.Init.Span, "the config has INIT but no NEXT").Throw()
	case hasNext:
		source.Errorf(c.Next.Span, "the config has NEXT but no INIT").Throw()
	case len(b.model.Vars) > 0:
		source.Errorf(c.Start, "the config names no behavior to check").WithHint("add SPECIFICATION, or INIT and NEXT").Throw()
	default: // only assumptions are checked: there is one state, with no variables
		b.model.Init = ir.Formula{Name: "Init", Expr: ir.Constant(c.Start, value.True)}
		b.model.Deadlock = false
	}
}

func (b *builder) resolveFormulas(keyword string, names []config.Name, limit ir.Level) (formulas []ir.Formula) {
	for _, name := range names {
		formulas = append(formulas, b.resolveFormula(keyword, name, limit))
	}
	return formulas
}

// resolveFormula resolves a name that follows keyword in the config. An absent name gives no expression.
func (b *builder) resolveFormula(keyword string, name config.Name, limit ir.Level) ir.Formula {
	if name.Text == "" {
		return ir.Formula{}
	}
	b.currentSpan = name.Span
	x, err := b.resolveNameOrExpression(name)
	if sourceErr, ok := errors.AsType[*source.Error](err); ok && sourceErr.Hint == "" {
		sourceErr.Hint = config.SuggestKeyword(name.Text)
	}
	if err != nil {
		source.Throw(err)
	}
	if x.Level > limit {
		err := source.Errorf(name.Span, "%s %s is %s, but must be %s", keyword, name.Text, x.Level, limit)
		switch {
		case x.Level == ir.TemporalLevel && keyword == "INVARIANT":
			err.Hint = "list it under PROPERTY"
		case keyword == "INVARIANT":
			err.Hint = "to check an action on every step, list [][A]_vars under PROPERTY"
		case x.Level == ir.ActionLevel && keyword == "CONSTRAINT":
			err.Hint = "list it under ACTION_CONSTRAINT"
		}
		err.Throw()
	}
	return ir.Formula{Name: strings.Join(strings.Fields(name.Text), " "), Expr: x}
}

var namePattern = lazyregexp.New(`^[\w!]+$`)

// resolveNameOrExpression also accepts an expression, if name is a whole file, as the value of a flag is.
func (b *builder) resolveNameOrExpression(name config.Name) (*ir.Expr, error) {
	isName := namePattern().MatchString(name.Text) && name.Text != "TRUE" && name.Text != "FALSE"
	if isName || name.Span.File == nil || name.Span.File.Text != name.Text {
		return b.resolver.ResolveName(name)
	}
	x, err := syntax.ParseExpr(name.Span.File, 0)
	if err != nil {
		return nil, err
	}
	return b.resolver.ResolveExpr(x)
}
