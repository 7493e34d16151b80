package eval

import (
	"slices"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// scope is the compile-time context of an expression.
type scope struct {
	*Evaluator
	lexicalScope
	stateBuffers
	primed bool
	// target is the state that is being assigned, in Init, an action or ENABLED.
	target *stateBuffer
	// exhaustive makes \/ and \E try every branch, and \A use the order of an action, as TLC does while it enumerates.
	exhaustive bool
	// nesting is the number of enclosing operators since the last call of shared code.
	nesting int
}

// lexicalScope is the part of a scope that an argument captures where it is written.
type lexicalScope struct {
	names  *nameList
	frame  *frame
	caller *callSite
}

// nameList is a linked list of the locals and LET definitions in scope.
type nameList struct {
	local   *ir.Local
	def     *ir.Def
	binding *binding
	outer   *nameList
}

// binding is what a name denotes: a cell, an expression that is evaluated on demand, or an operator.
type binding struct {
	cell *value.Value
	// errorIndex, for a parameter of a recursive call whose cell is empty, is the index of its argument's error in
	// evalErrors.
	errorIndex *value.Value
	evalErrors *[]*Error

	expr *ir.Expr // the argument, or the body of def
	def  *ir.Def
	lexicalScope
	activationStamp *value.Value // identifies the activation in which a cached value is valid
	thunks          []*thunk
	instances       []*recursiveInstance
	primes          *bool // the cached result of scope.usesPrime

	dependencies
}

// dependencies is the level of an expression and the cells that it reads, given the bindings of its free locals.
type dependencies struct {
	level ir.Level
	cells []*value.Value
}

func (n dependencies) isConstant() bool { return n.level == ir.ConstantLevel && len(n.cells) == 0 }

// frame lists the cells of reentrant code, which must be saved when the code is entered again before it returns.
type frame struct {
	cells []*value.Value
	outer *frame
}

func (f *frame) add(cells ...*value.Value) {
	for ; f != nil; f = f.outer {
		f.cells = append(f.cells, cells...)
	}
}

// save pushes the values of the frame's cells, and returns the stack index of the first.
func (e *Evaluator) save(f *frame) int {
	base := len(e.stack)
	for _, cell := range f.cells {
		e.stack = append(e.stack, *cell)
	}
	return base
}

func (e *Evaluator) restore(f *frame, base int) {
	for i, v := range e.stack[base:] {
		*f.cells[i] = v
	}
	e.stack = e.stack[:base]
}

func (sc scope) newCell() *value.Value {
	cell := new(value.Value)
	sc.frame.add(cell)
	return cell
}

func newCellBinding(cell *value.Value) *binding {
	return &binding{cell: cell, cells: []*value.Value{cell}}
}

func (sc scope) withCell(local *ir.Local, cell *value.Value) scope {
	return sc.with(local, newCellBinding(cell))
}

func (sc scope) with(local *ir.Local, b *binding) scope {
	sc.names = &nameList{local: local, binding: b, outer: sc.names}
	return sc
}

func (sc scope) lookupLocal(local *ir.Local) *binding {
	for n := sc.names; n != nil; n = n.outer {
		if n.local == local {
			return n.binding
		}
	}
	return newCellBinding(new(value.Value)) // reading it is an error
}

// lookupDefinition returns the binding of def. A definition that captures no local has one binding for all scopes, so
// its code and its value are shared, unless it has a stateful effect.
func (sc scope) lookupDefinition(def *ir.Def) *binding {
	if len(def.Captures) == 0 && def.Body.Effects&ir.Stateful == 0 {
		if sc.globals[def] == nil {
			sc.globals[def] = &binding{expr: def.Body, def: def, activationStamp: &sc.stateStamp, level: def.Body.Level}
		}
		return sc.globals[def]
	}
	for n := sc.names; n != nil; n = n.outer {
		if n.def == def {
			return n.binding
		}
	}
	return sc.define([]*ir.Def{def}, nil).names.binding // a lambda, or the LET lies outside what is evaluated
}

// define returns the scope with the LET definitions defs, which may refer to each other.
func (sc scope) define(defs []*ir.Def, activationStamp *value.Value) scope {
	outer := sc.names
	for _, def := range defs {
		b := &binding{expr: def.Body, def: def, activationStamp: activationStamp, dependencies: sc.combineDependencies(def.Body.Level, def.Captures)}
		sc.names = &nameList{def: def, binding: b, outer: sc.names}
	}
	for n := sc.names; n != outer; n = n.outer {
		n.binding.lexicalScope = sc.lexicalScope
	}
	return sc
}

func (sc scope) getDependencies(x *ir.Expr) dependencies {
	return sc.combineDependencies(x.Level, x.Free)
}

func (sc scope) combineDependencies(level ir.Level, free []*ir.Local) dependencies {
	n := dependencies{level: level}
	for _, local := range free {
		b := sc.lookupLocal(local)
		n.level = max(n.level, b.level)
		for _, cell := range b.cells {
			if !slices.Contains(n.cells, cell) {
				n.cells = append(n.cells, cell)
			}
		}
	}
	return n
}

// enterBinding returns the scope in which b's expression is evaluated when it is referenced from sc.
func (sc scope) enterBinding(b *binding) scope {
	sc.lexicalScope = b.lexicalScope
	return sc
}

// asOperand returns the scope of an operand that is evaluated as a plain expression, which assigns no variable.
func (sc scope) asOperand() scope {
	sc.exhaustive, sc.target = false, nil
	return sc
}

func (sc scope) newLocation(x *ir.Expr) *location { return &location{sc.Evaluator, x, sc.caller} }

// newCallSite returns the call site of x.
func (sc scope) newCallSite(x *ir.Expr) *callSite {
	s := &callSite{span: x.Span, caller: sc.caller, weight: 1 + sc.nesting/levelsPerCall}
	if sc.caller != nil {
		s.depth = sc.caller.depth + 1
	}
	if s.depth > maxDepth {
		sc.newLocation(x).failTooDeep()
	}
	return s
}
