package resolve

import (
	"fmt"
	"slices"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/stdlib"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

type symbolKind uint8

const (
	definition symbolKind = iota
	variable
	constant // one without a value yet
	literal
	local
	primitive
	instance
	module
)

// symbol is the declaration or definition that a name refers to. Its kind determines which fields are used.
type symbol struct {
	kind symbolKind
	name string
	span source.Span
	// unit is the syntax node of the symbol, shared by its copies in other instances.
	unit syntax.Unit
	// arities has the number of arguments of each parameter.
	arities []int
	// scope is where a definition's body, an instance's substitutions or a nested module's names are looked up.
	scope scope

	// isParameter marks a module's constants and variables, which INSTANCE does not import.
	isParameter bool
	// replacement is the config's value or definition for a constant.
	replacement *symbol
	// alias is set when the symbol is only an alias of another name in its scope.
	alias *syntax.Name

	source    *syntax.Definition
	node      *node // of a definition, once resolving has begun
	variable  *ir.Variable
	value     value.Value
	local     *ir.Local
	primitive stdlib.Primitive
	instance  *namespace // of an instance without parameters, once it is used
}

// entry is a symbol with its attributes in one module or scope.
type entry struct {
	*symbol
	// via is the INSTANCE that imported the symbol. A config overrides the copy of each INSTANCE separately.
	via     *syntax.Instance
	isLocal bool
	// isRedefinable lets a user define the name again. The spec may have been written for a version of the library that
	// lacks it.
	isRedefinable bool
}

// scope is the set of names that are visible at one position in a module.
type scope struct {
	ns *namespace
	// visibleCount is the number of the namespace's entries that precede the position.
	visibleCount int
	locals       *binding
	// owner is the definition whose body contains the position, and depth the number of enclosing definitions.
	owner *node
	depth int
	// enclosingLet is the LET that receives the definitions declared here; nil at module level.
	enclosingLet *ir.Expr
	// isOutsideModule marks an expression that the caller supplies, which can use library operators and model values without
	// declaring them.
	isOutsideModule bool
}

type binding struct {
	*symbol
	outer *binding
	count int // of this and the outer ones
}

func (s scope) lookup(name string) (entry, bool) {
	for b := s.locals; b != nil; b = b.outer {
		if b.name == name {
			return entry{symbol: b.symbol}, true
		}
	}
	if i, ok := s.ns.index[name]; ok && i < s.visibleCount {
		return s.ns.entries[i], true
	}
	if s.ns.outer != nil {
		return s.ns.outer.lookup(name)
	}
	return entry{}, false
}

// with returns s extended by sym, which may shadow another name.
func (s scope) with(sym *symbol) scope {
	s.locals = &binding{sym, s.locals, 1}
	if outer := s.locals.outer; outer != nil {
		s.locals.count += outer.count
	}
	if s.locals.count > maxLocals {
		source.Errorf(sym.span, "more than %d local names are in scope here", maxLocals).Throw()
	}
	return s
}

// declare returns s extended by sym, whose name must be new.
func (s scope) declare(sym *symbol) scope {
	s.checkNew(sym)
	return s.with(sym)
}

// bind declares a bound identifier or a parameter.
func (s scope) bind(name syntax.Name, arity int) (scope, *ir.Local) {
	bound := &ir.Local{Name: name.Text, Arity: arity}
	return s.declare(&symbol{kind: local, name: name.Text, span: name.Span, arities: make([]int, arity), local: bound}), bound
}

// checkNew reports an error, and returns false, if the name of sym is already defined in s.
func (s scope) checkNew(sym *symbol) bool {
	if s.ns.builtin || s.isOutsideModule {
		return true
	}
	s.ns.log.addReference(sym.span, sym)
	var err *source.Error
	if _, ok := stdlib.LookupLanguage(sym.name); ok {
		err = source.Errorf(sym.span, "%s is part of TLA+ and cannot be defined again", sym.name).WithHint("choose another name")
	} else if old, ok := s.lookup(sym.name); ok && !old.isRedefinable && !old.isInvalid() {
		err = source.Errorf(sym.span, "%s is already defined, %s", sym.name, old.describeOrigin()).
			WithHint("TLA+ does not let one name shadow another: rename one of them")
	}
	if err != nil && !sym.isInvalid() {
		s.ns.log.report(err.WithCode(source.DuplicateName))
	}
	return err == nil
}

func (sym *symbol) describeOrigin() string {
	if ns := sym.scope.ns; ns != nil && ns.builtin {
		return "in module " + ns.module.Name.Text
	}
	return "at " + sym.span.String()
}

// find looks up name, and throws if it is undefined.
func (r *Resolver) find(s scope, name syntax.Name) entry {
	found, ok := r.lookupName(s, name)
	if !ok {
		r.newUnknownNameError(s, name).Throw()
	}
	r.log.addReference(name.Span, found.symbol)
	return found
}

// lookupName extends s.lookup with the names that need no declaration.
func (r *Resolver) lookupName(s scope, name syntax.Name) (entry, bool) {
	if found, ok := s.lookup(name.Text); ok {
		return found, true
	}
	op, ok := stdlib.LookupLanguage(name.Text)
	if v, isModelValue := r.modelValues[name.Text]; !ok && isModelValue && s.isOutsideModule {
		return entry{symbol: &symbol{kind: literal, name: name.Text, value: v}}, true
	}
	if !ok && (s.ns.builtin || s.isOutsideModule) {
		op, ok = stdlib.LookupLibrary(name.Text)
	}
	return entry{symbol: &symbol{kind: primitive, name: name.Text, arities: op.Arities, primitive: op}}, ok
}

func (r *Resolver) newUnknownNameError(s scope, name syntax.Name) *source.Error {
	if name.Text == "@" {
		return source.Errorf(name.Span, "@ has a meaning only in the new value of an EXCEPT").
			WithHint("write the old value in full").WithCode(source.UnknownName)
	}
	err := source.Errorf(name.Span, "unknown name %s", strings.Replace(name.Text, "-.", "unary -", 1)).WithCode(source.UnknownName)
	if s.ns.lacksNames { // the error is not reported, and a hint is expensive
		return err
	}
	if s.owner != nil && s.owner.def.Name == name.Text {
		return err.WithHint(fmt.Sprintf("to use %s in its own definition, first declare it with RECURSIVE", name.Text))
	}
	if i, ok := s.ns.index[name.Text]; ok {
		return err.WithHint(fmt.Sprintf("%s is defined later, %s: move it above its first use", name.Text, s.ns.entries[i].describeOrigin()))
	}
	library := stdlib.FindExporter(name.Text)
	if suggestion := source.Suggest(name.Text, s.listNames()); suggestion != "" && !stdlib.IsStandard(library) {
		return err.WithHint(suggestion)
	}
	if library != "" {
		return err.WithHint(fmt.Sprintf("add %s to EXTENDS", library))
	}
	return err
}

// listNames returns the names visible in s, innermost first.
func (s scope) listNames() []string {
	var names []string
	for b := s.locals; b != nil; b = b.outer {
		names = append(names, b.name)
	}
	for _, e := range slices.Backward(s.ns.entries[:s.visibleCount]) {
		names = append(names, e.name)
	}
	if s.ns.outer != nil {
		return append(names, s.ns.outer.listNames()...)
	}
	return append(names, "TRUE", "FALSE", "BOOLEAN", "STRING")
}
