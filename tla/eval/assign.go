package eval

import (
	"slices"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// resolveVariable returns the state buffer and the index of the variable that x denotes, or nil if x is not a variable.
func (sc scope) resolveVariable(x *ir.Expr) (*stateBuffer, int) {
	sc, x = sc.resolveName(x)
	switch {
	case x.Op == ir.VarRef:
		return sc.now, x.Var.Index
	case x.Op == ir.Prime && sc.next != nil:
		return sc.prime(x).resolveVariable(x.Args[0])
	case x.Op == ir.MappedVariable && sc.now.findMappedVariable(x) >= 0:
		return sc.now, sc.now.findMappedVariable(x)
	}
	return nil, 0
}

// getAssignedIndex returns the index of the variable that x denotes, and whether it belongs to the target state.
func (sc scope) getAssignedIndex(x *ir.Expr) (int, bool) {
	buffer, i := sc.resolveVariable(x)
	return i, buffer == sc.target
}

// assign sets variable i of target to v, runs then, and undoes the assignment.
func (e *Evaluator) assign(target *stateBuffer, i int, v value.Value, then *step) bool {
	if target.requiredState != nil && target.requiredState[i] != v {
		return true
	}
	target.values[i], target.unchanged[i] = v, false
	target.unassignedCount--
	e.assignmentVersion++
	more := then.run()
	target.values[i] = value.None
	target.unassignedCount++
	e.assignmentVersion++
	return more
}

// compileAssignment compiles x' = e, x' \in S or x' \subseteq S for variable i. If the variable already has a value at
// run time, the expression is a test instead.
func (sc scope) compileAssignment(x *ir.Expr, i int, then *step) func() bool {
	if buffer, j := sc.resolveVariable(x.Args[1]); x.Op == ir.Equal && buffer == sc.now && buffer != sc.target && i == j {
		return sc.compileCopyVariables(x, []int{i}, then)
	}
	e, target, right := sc.Evaluator, sc.target, sc.asOperand().compileLazily(x.Args[1])
	cell, tested := &target.values[i], newTestStep(sc.asOperand().compileLazily(x), then)
	if x.Op == ir.Equal {
		return func() bool {
			if *cell != value.None {
				return tested()
			}
			return e.assign(target, i, right.requireSizeLimit(right.getCanonical()), then)
		}
	}
	if x.Op == ir.In {
		right = sc.asOperand().deferCompilation(x.Args[1], scope.compileSortedSet)
	}
	b := &binder{code: right, cell: sc.newCell(), isChoice: true}
	try := func() bool { return e.assign(target, i, right.requireSizeLimit(right.canonicalize(*b.cell)), then) }
	return func() bool {
		if *cell != value.None {
			return tested()
		}
		set := right.getSet()
		if x.Op == ir.Subseteq {
			set = e.store.Lazy(value.Subsets, set)
		}
		if target.requiredState != nil {
			if in, ok := right.tryMembership(target.requiredState[i], set); ok {
				return !in || e.assign(target, i, target.requiredState[i], then)
			}
		}
		return b.forEach(sc.restrictChoices(x.Args[1], set), try)
	}
}

// compileUnchangedStep compiles UNCHANGED operand as a step.
func (sc scope) compileUnchangedStep(x, operand *ir.Expr, then *step) func() bool {
	sc.prime(x)
	if vars, ok := sc.collectVariables(operand, nil); ok && sc.next == sc.target {
		var indices []int
		for _, v := range vars {
			if !slices.Contains(indices, v.Var.Index) {
				indices = append(indices, v.Var.Index)
			}
		}
		return sc.compileCopyVariables(x, indices, then)
	}
	if inner, ok := sc.expand(operand); ok && (operand.Def == nil || !operand.Def.Recursive) {
		return inner.withActivation(inner.compileUnchangedStep(x, inner.expr, then))
	}
	if operand.Op == ir.MappedVariable {
		return sc.compileStructured(ir.ToEquation(ir.Node(ir.Unchanged, x.Span, operand), false), then)
	}
	if operand.Op != ir.Tuple {
		return newTestStep(sc.compileUnchanged(x, operand), then)
	}
	for _, item := range slices.Backward(operand.Args) {
		rest, s := then, &step{}
		s.run = func() bool {
			s.run = sc.compileUnchangedStep(x, item, rest)
			return s.run()
		}
		then = s
	}
	return then.lateBoundRun()
}

// compileCopyVariables compiles a step that copies the variables at indices that are unassigned and compares the
// others. A copy from the current state to the next is not recorded as a read, so the action's memoized result does not
// depend on these variables.
func (sc scope) compileCopyVariables(x *ir.Expr, indices []int, then *step) func() bool {
	if len(indices) > 64 {
		indices, then = indices[:64], &step{sc.compileCopyVariables(x, indices[64:], then)}
	}
	e, p, now, target := sc.Evaluator, sc.newLocation(x), sc.now, sc.target
	direct := now == e.from && target == e.to
	copyOrCompare := func() bool {
		var copied uint64
		same := true
		for n, i := range indices {
			v := now.values[i]
			if v == value.None {
				p.fail("%v is read before it has a value", now.vars[i].Name)
			}
			if !direct || target.values[i] != value.None {
				e.reads |= now.getReadBit(i) | target.getReadBit(i)
			}
			if target.values[i] != value.None {
				same = p.equal(target.values[i], v)
			} else if target.requiredState != nil && target.requiredState[i] != v {
				same = false
			} else {
				target.values[i], target.unchanged[i] = v, direct
				target.unassignedCount--
				copied |= 1 << n
			}
			if !same {
				break
			}
		}
		e.assignmentVersion++
		more := !same || then.run()
		for n, i := range indices {
			if copied>>n&1 != 0 {
				target.values[i] = value.None
				target.unassignedCount++
			}
		}
		e.assignmentVersion++
		return more
	}
	if !direct {
		return copyOrCompare
	}
	// Fast path: usually all of the variables are unassigned.
	return func() bool {
		from, to, unchanged := now.values, target.values, target.unchanged
		if target.requiredState != nil || slices.ContainsFunc(indices, func(i int) bool { return to[i] != value.None || from[i] == value.None }) {
			return copyOrCompare()
		}
		for _, i := range indices {
			to[i], unchanged[i] = from[i], true
		}
		target.unassignedCount -= len(indices)
		e.assignmentVersion++
		more := then.run()
		for _, i := range indices {
			to[i] = value.None
		}
		target.unassignedCount += len(indices)
		e.assignmentVersion++
		return more
	}
}

// failUnassigned raises the error for a state in which some variables have no value.
func (p *location) failUnassigned(subject, prime string) {
	var names []string
	for i, v := range p.to.values {
		if v == value.None {
			names = append(names, p.vars[i].Name)
		}
	}
	d := p.newDetail("%v leaves %v without a value", subject, strings.Join(names, prime+", ")+prime)
	if prime != "" {
		operand := strings.Join(names, ", ")
		if len(names) > 1 {
			operand = "<<" + operand + ">>"
		}
		d.Hint = "to keep a variable as it is, add `/\\ UNCHANGED " + operand + "`"
	}
	panic(evalPanic{&Error{Detail: d}})
}

// describeAction returns the phrase that identifies an action in an error message.
func describeAction(x *ir.Expr, name string) string {
	if name == "" && x.Op == ir.Call {
		name = x.Def.Name
	}
	if name == "" {
		return "this action"
	}
	return "the action " + name
}
