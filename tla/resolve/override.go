package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"bmc/tla/config"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/stdlib"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// overrideKey identifies a definition as TLC does: by its syntax node, and not by the instance that reads it.
type overrideKey struct {
	unit  syntax.Unit
	via   *syntax.Instance // for directUses
	scope overrideScope
}

// overrideScope determines which uses of a definition an override applies to.
type overrideScope uint8

const (
	// directUses are those that reach the definition through the same INSTANCE as the config does, or through none.
	directUses overrideScope = iota
	// unqualifiedUses are those in the root module and in the modules that it imports by EXTENDS or by an unnamed
	// INSTANCE. TLC ignores the uses inside such an instance, so that the override silently has no effect.
	unqualifiedUses
	// allUses is the scope of an override with [Module].
	allUses
)

// findOverride returns the symbol that the config substitutes for e, or nil.
func (r *Resolver) findOverride(e entry) *symbol {
	if e.isParameter || e.unit == nil || len(r.overrides) == 0 {
		return e.replacement
	}
	replacement := r.overrides[overrideKey{e.unit, e.via, directUses}]
	isUnqualified := e.scope.ns.in.prefix == "" && (e.via == nil || e.via.Name.Text == "" && (!e.via.Local || e.scope.ns.in != r.shared))
	if replacement == nil && isUnqualified {
		replacement = r.overrides[overrideKey{e.unit, nil, unqualifiedUses}]
	}
	return cmp.Or(replacement, r.overrides[overrideKey{e.unit, nil, allUses}])
}

// extendsReplacedDefinition reports whether a use of e, at span, is inside its own replacement and passes on the
// parameters unchanged. As a recursive call it could never end, so it refers to the definition that was replaced.
func extendsReplacedDefinition(replacement *symbol, e entry, span source.Span, args []*syntax.Expr) bool {
	def := replacement.source
	if replacement == e.symbol || e.isParameter || e.alias != nil || def == nil || def.Body.Kind == syntax.Function {
		return false
	}
	isInside := def.Span.File == span.File && def.Span.Start <= span.Start && span.End <= def.Span.End
	return isInside && slices.EqualFunc(args, def.Params, func(arg *syntax.Expr, param syntax.Param) bool {
		return arg.IsName() && arg.Name.Text == param.Text
	})
}

// Setting is an override of the form NAME=EXPR, which takes precedence over the config.
type Setting struct {
	Name  syntax.Name
	Value *syntax.Expr
}

// Configure applies the overrides of a config and then the settings. Every constant must get a value.
func (r *Resolver) Configure(c *config.Config, settings []Setting) (err error) {
	defer source.Catch(&err, &r.currentSpan)
	r.modelValues = c.ModelValues
	tables := map[*symbol]*ir.Def{}
	replaced := map[qualifiedName]bool{}
	for _, o := range c.Overrides {
		if o.Value != value.None {
			r.applyValueOverride(o, tables)
		} else {
			replaced[qualifiedName{o.Module.Text, o.Name.Text}] = true
		}
	}
	for _, setting := range settings {
		r.applySetting(setting)
	}
	for _, o := range c.Overrides {
		isSet := slices.ContainsFunc(settings, func(s Setting) bool { return s.Name.Text == o.Name.Text })
		if o.Value == value.None && !isSet {
			r.applyReplacement(o, replaced)
		}
	}
	for _, sym := range r.constants {
		if sym.replacement != nil {
			continue
		}
		err := source.Errorf(sym.span, "the constant %s has no value", sym.name)
		if len(sym.arities) > 0 {
			return err.WithHint(fmt.Sprintf("add CONSTANT %s <- Definition to the config", sym.name))
		}
		return err.WithHint(fmt.Sprintf("add CONSTANT %s = ... to the config", sym.name)).WithCode(source.ConstantWithoutValue)
	}
	return nil
}

// checkConstants returns an error if the replacement of a constant reads variables.
func (r *Resolver) checkConstants() error {
	for _, sym := range r.constants {
		if len(sym.arities) > 0 || sym.replacement.kind == literal {
			continue
		}
		x, err := r.ResolveName(syntax.Name{Text: sym.name, Span: sym.span})
		if err != nil {
			return err
		}
		if x.Level > ir.ConstantLevel {
			return source.Errorf(sym.replacement.span, "this is %s, which cannot replace the constant %s", x.Level, sym.name)
		}
	}
	return nil
}

// findTarget resolves the left side of an override, in module or, if that is empty, in the root module.
func (r *Resolver) findTarget(name, module syntax.Name) (e entry, err error) {
	defer source.Catch(&err, &r.currentSpan)
	s := r.root.endScope()
	if module.Text != "" {
		s = r.getNamespace(r.findModule(s, module), newInstantiation()).endScope()
	}
	steps := parsePath(name).Args
	if _, ok := s.lookup(steps[0].Name.Text); !ok {
		return e, source.Errorf(name.Span, "module %s has no constant or definition %s", s.ns.module.Name.Text, name.Text).
			WithHint(source.Suggest(name.Text, s.listNames()))
	}
	e, steps = r.resolveInstancePrefix(s, steps, &implicitArguments{})
	if len(steps) > 1 || e.kind == variable || e.kind == instance || e.isParameter && module.Text != "" {
		return e, source.Errorf(name.Span, "%s is not a constant or a definition that a config can use here", name.Text)
	}
	return e, nil
}

func (r *Resolver) requireTarget(name, module syntax.Name) entry {
	e, err := r.findTarget(name, module)
	if err != nil {
		source.Throw(err)
	}
	return e
}

// findReplacement resolves the right side of `c <- Def`, which may also be a constant of TLA+ itself, such as FALSE.
func (r *Resolver) findReplacement(name syntax.Name) *symbol {
	if _, ok := stdlib.LookupLanguage(name.Text); ok {
		return r.find(r.root.endScope(), name).symbol
	}
	return r.resolveAlias(r.requireTarget(name, syntax.Name{}))
}

// setOverride substitutes replacement for e, which the config refers to by name and module.
func (r *Resolver) setOverride(e entry, name, module syntax.Name, replacement *symbol) {
	switch {
	case e.isParameter:
		e.replacement = replacement
	case module.Text != "":
		r.overrides[overrideKey{e.unit, nil, allUses}] = replacement
	default:
		r.overrides[overrideKey{e.unit, e.via, directUses}] = replacement
		if len(parsePath(name).Args) == 1 {
			r.overrides[overrideKey{e.unit, nil, unqualifiedUses}] = replacement
		}
	}
}

// warnUnmatched warns of an entry `c = v` that has no target, which TLC accepts. `m = m` needs no target: it is the
// usual way to declare a model value.
func (r *Resolver) warnUnmatched(o config.Override, cause *source.Error) {
	if o.Value.Kind() == value.KindModel && r.store.Format(o.Value) == o.Name.Text {
		return
	}
	r.addWarning(source.Errorf(cause.Span, "%s, so this entry has no effect", cause.Message).WithHint(cause.Hint))
}

// applyValueOverride applies `c = v` or `Op(a, b) = v`. All entries for one operator form a CASE, which tables holds.
func (r *Resolver) applyValueOverride(o config.Override, tables map[*symbol]*ir.Def) {
	e, err := r.findTarget(o.Name, o.Module)
	if cause, ok := errors.AsType[*source.Error](err); ok && !errors.Is(err, source.ErrInternal) {
		r.warnUnmatched(o, cause)
		return
	}
	if err != nil {
		source.Throw(err)
	}
	requireArity(e.symbol, len(o.Args), o.Name.Span)
	span := o.Name.Span
	if len(o.Args) == 0 {
		r.setOverride(e, o.Name, o.Module, &symbol{kind: literal, name: e.name, span: span, value: o.Value})
		return
	}
	table := tables[e.symbol]
	if table == nil {
		table = &ir.Def{Name: e.name, Module: r.root.module.Name.Text, Span: span, Body: &ir.Expr{Op: ir.Case, Span: span}}
		for range o.Args {
			table.Params = append(table.Params, &ir.Local{Name: "argument"})
		}
		tables[e.symbol] = table
		r.setOverride(e, o.Name, o.Module, &symbol{name: e.name, span: span, arities: make([]int, len(o.Args)), node: r.newNode(table, 0)})
	}
	given := &ir.Expr{Op: ir.Tuple, Span: span}
	for _, param := range table.Params {
		given.Args = append(given.Args, &ir.Expr{Op: ir.LocalRef, Span: span, Local: param})
	}
	matches := ir.Node(ir.Equal, span, given, ir.Constant(span, r.store.Tuple(o.Args)))
	table.Body.Args = append(table.Body.Args, matches, ir.Constant(span, o.Value))
}

type qualifiedName struct{ module, name string }

// applyReplacement applies `c <- Def`.
func (r *Resolver) applyReplacement(o config.Override, replaced map[qualifiedName]bool) {
	e := r.requireTarget(o.Name, o.Module)
	if replaced[qualifiedName{o.Module.Text, o.Replacement.Text}] {
		source.Errorf(o.Replacement.Span, "%s is itself replaced with <-, so it cannot replace %s", o.Replacement.Text, o.Name.Text).Throw()
	}
	replacement := r.findReplacement(o.Replacement)
	if len(replacement.arities) != len(e.arities) {
		source.Errorf(o.Replacement.Span, "%s takes %s, but %s takes %s",
			o.Replacement.Text, formatArgumentCount(len(replacement.arities)), o.Name.Text, formatArgumentCount(len(e.arities))).Throw()
	}
	r.setOverride(e, o.Name, o.Module, replacement)
}

// applySetting applies a setting. An undefined name is a model value if it is an element of a set, or the setting's own name.
func (r *Resolver) applySetting(setting Setting) {
	e := r.requireTarget(setting.Name, syntax.Name{})
	x := setting.Value
	if x.IsName() && x.Name.Text == e.name && len(e.arities) == 0 {
		r.setOverride(e, setting.Name, syntax.Name{}, &symbol{kind: literal, name: e.name, span: x.Span, value: r.store.Model(e.name)})
		return
	}
	r.declareModelValues(x)
	s := r.root.endScope()
	s.isOutsideModule = true
	r.setOverride(e, setting.Name, syntax.Name{}, &symbol{
		name: e.name, span: x.Span, arities: make([]int, len(e.arities)), scope: s, source: asDefinition(x, len(e.arities)),
	})
}

func (r *Resolver) declareModelValues(x *syntax.Expr) {
	if x.Kind != syntax.SetOf {
		return
	}
	for _, element := range x.Args {
		if element.IsName() {
			r.modelValues[element.Name.Text] = r.store.Model(element.Name.Text)
		}
		r.declareModelValues(element)
	}
}
