package eval

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

// readSet is the set of inputs that an evaluation has read. In a spec with many variables, several share a bit.
type readSet uint64

const (
	variableBits = 31

	nowReads  readSet = 1<<variableBits - 1
	levelRead readSet = 1 << variableBits
	nextShift         = variableBits + 1
	// nextReads are the bits of any state other than Evaluator.from; such a state changes while it is enumerated.
	nextReads = nowReads << nextShift
	// untracked marks an evaluation that must not be memoized: it printed, or its reads are not all known.
	untracked readSet = 1 << 63
)

// stateBuffer holds a state for compiled code, which keeps pointers into it. Its storage is never reallocated.
type stateBuffer struct {
	values          State
	bits            readSet // nowReads or nextReads
	unassignedCount int     // the number of variables without a value
	unchanged       []bool  // whether a variable got its value from UNCHANGED
	requiredState   State   // if not nil, the only values that may be assigned

	// vars are the model's variables, followed by the mapped variables of an enclosing ENABLED.
	vars []*ir.Variable
	// isExistential marks the next state of an ENABLED, whose variables may remain unassigned.
	isExistential bool
	exclusions    []exclusion
}

// stateBuffers are the states that unprimed and primed variables refer to. next is nil where priming is not allowed.
type stateBuffers struct{ now, next *stateBuffer }

func newStateBuffer(vars []*ir.Variable, bits readSet) *stateBuffer {
	variables := len(vars)
	return &stateBuffer{vars: vars, values: make(State, variables), bits: bits, unassignedCount: variables, unchanged: make([]bool, variables)}
}

func (v *stateBuffer) load(state State) {
	if state == nil {
		clear(v.values)
		v.unassignedCount = len(v.values)
		return
	}
	copy(v.values, state)
	v.unassignedCount = 0
}

// isComplete reports whether TLC evaluates the remaining conjuncts as plain expressions. It does so once every variable
// is assigned, except within ENABLED.
func (v *stateBuffer) isComplete() bool { return v.unassignedCount == 0 && !v.isExistential }

// getReadBit returns the bit that records a read of variable i.
func (v *stateBuffer) getReadBit(i int) readSet {
	return (1 | 1<<nextShift) << (i % variableBits) & v.bits
}

func (sc scope) compileVariable(x *ir.Expr, index int) *code {
	e, c, buffer := sc.Evaluator, sc.newCode(x), sc.now
	cell, bit := &buffer.values[index], buffer.getReadBit(index)
	c.trivial, c.variable, c.bit = true, cell, bit
	return c.setRun(func() value.Value {
		e.reads |= bit
		if *cell == value.None {
			c.fail("%v is read before it has a value", sc.formatVariable(x.Var))
		}
		return *cell
	})
}

// formatVariable returns the name of v, with a prime if the scope is primed.
func (sc scope) formatVariable(v *ir.Variable) string {
	if sc.primed {
		return v.Name + "'"
	}
	return v.Name
}

// prime returns the scope of the operand of x, an expression that primes its operand.
func (sc scope) prime(x *ir.Expr) scope {
	if sc.next == nil {
		sc.newLocation(x).fail("a primed expression cannot be evaluated here")
	}
	sc.stateBuffers, sc.primed = stateBuffers{now: sc.next}, true
	return sc
}

func (sc scope) compileSearchLevel(x *ir.Expr) *code {
	e, offset := sc.Evaluator, int64(0)
	if sc.primed {
		offset = 1
	}
	return sc.newCode(x).setRun(func() value.Value {
		e.reads |= levelRead
		return value.Int(e.level.Int() + offset)
	})
}
