package eval

import (
	"math/rand/v2"
	"strings"

	"bmc/tla/ir"
	"bmc/tla/value"
)

// namedRegisterPrefix starts the key of a register that is not numbered.
const namedRegisterPrefix = "s:"

// Session is the state that the stateful operators of one search read and change. Its evaluators must share one store
// and one goroutine.
type Session struct {
	Random     *rand.Rand
	Statistics Statistics
	// GetBehavior, if not nil, returns the steps up to the state at a depth, which is being checked or expanded.
	GetBehavior func(depth int) []BehaviorStep
	// CounterExample is what a postcondition sees. If Loop is not negative, the last step leads back to that index.
	CounterExample []BehaviorStep
	Loop           int
	// IsExitRequested is set by TLCSet("exit", TRUE).
	IsExitRequested bool
	Registers       map[value.Value]value.Value
}

// Statistics holds the counters of a search, with TLC's meanings.
type Statistics struct {
	// Generated counts states with their repetitions, and Diameter the states of the longest behavior.
	Generated, Distinct, Initial, Queue, Diameter int64
	// Traces counts the behaviors of a simulation.
	Traces int64
}

// BehaviorStep is a state with the action that produced it, which is nil in an initial state.
type BehaviorStep struct {
	Action *ir.Action
	State  State
}

// NewSession returns the session of a search of model that has not started.
func NewSession(model *ir.Model) *Session {
	s := &Session{Statistics: Statistics{Diameter: 1}, Loop: -1, Registers: map[value.Value]value.Value{}}
	if model.Host != nil {
		s.Random = model.Host.NewRandom("search")
	}
	return s
}

// compileStateful compiles an operator that has a stateful effect. Its result is never memoized.
func (sc scope) compileStateful(x *ir.Expr) *code {
	c, args := sc.newCode(x), sc.compileOperands(x.Args)
	return c.setRun(func() value.Value {
		operands := make([]value.Value, len(args)) // not on the stack, which the operator may use
		for i, arg := range args {
			operands[i] = arg.getItem()
		}
		c.reads |= untracked
		if x.Op == ir.Random {
			return c.drawRandom(operands)
		}
		c.requireSession()
		depth := int(c.level.Int()) - 1
		if sc.primed {
			depth++
		}
		switch {
		case x.Op == ir.External:
			return c.applyExternal(operands)
		case x.Op == ir.CounterExample:
			return c.describeCounterExample()
		case x.Name == "Trace":
			return c.describeTrace(depth)
		case x.Name == "TLCSet":
			return c.setRegister(c.canonicalize(operands[0]), operands[1])
		case x.Name == "TLCGetOrDefault":
			if v, isSet := c.Session.Registers[operands[0]]; isSet {
				return v
			}
			return operands[1]
		}
		return c.lookupKey(operands[0], depth)
	})
}

func (p *location) requireSession() {
	if p.Session == nil {
		p.failUnsupported("%v depends on the order of a search, and has no value in this analysis", p.expr.Name)
	}
}

func (p *location) isRegisterKey(key value.Value) bool {
	return key.IsSmallInt() && key.Int() >= 0 || key.Kind() == value.KindString && strings.HasPrefix(p.store.Text(key), namedRegisterPrefix)
}

func (p *location) setRegister(key, v value.Value) value.Value {
	switch {
	case p.isRegisterKey(key):
		p.Session.Registers[key] = v
	case key == p.store.String("exit"):
		p.Session.IsExitRequested = p.Session.IsExitRequested || v == value.True
	case key == p.store.String("pause"): // a check reads no terminal
	case key.Kind() == value.KindString && strings.HasPrefix(p.store.Text(key), "-D"): // a setting of TLC's implementation
	default:
		p.fail(`the key of TLCSet must be a natural number, "exit" or a string that starts with "s:", but is %v`, key)
	}
	return value.True
}

// lookupKey implements TLCGet in a state at depth.
func (p *location) lookupKey(key value.Value, depth int) value.Value {
	if p.isRegisterKey(key) {
		v, isSet := p.Session.Registers[key]
		if !isSet {
			p.fail("register %v is read before TLCSet gives it a value", key)
		}
		return v
	}
	if key.Kind() != value.KindString {
		p.failExpected("a natural number or a string", key)
	}
	switch name := p.store.Text(key); name {
	case "level":
		return value.Int(int64(depth + 1))
	case "all", "all:named":
		return p.listRegisters(name == "all")
	case "action":
		if behavior := p.getBehavior(depth); len(behavior) > 0 {
			return p.describeAction(behavior[len(behavior)-1].Action)
		}
		return p.describeAction(&ir.Action{Name: "Unknown"})
	case "stats":
		return p.makeRecord(p.describeStatistics())
	case "generated", "distinct", "queue", "diameter", "duration":
		if v, isDefined := p.describeStatistics()[name]; isDefined {
			return v
		}
	}
	return p.lookupParameter(key)
}

// listRegisters maps each numbered or named register to its values in all workers, of which there is one.
func (p *location) listRegisters(isNumbered bool) value.Value {
	var keys, values []value.Value
	for key, v := range p.Session.Registers {
		if key.IsSmallInt() == isNumbered {
			keys, values = append(keys, key), append(values, p.store.Tuple([]value.Value{v}))
		}
	}
	return p.store.FuncOf(keys, values)
}

func (p *location) getBehavior(depth int) []BehaviorStep {
	if p.Session.GetBehavior == nil || depth < 0 {
		return nil
	}
	return p.Session.GetBehavior(depth)
}

// compileCatch compiles a test for an evaluation error in the last operand.
func (sc scope) compileCatch(x *ir.Expr) *code {
	c, operand := sc.newCode(x), sc.compileLazily(x.Args[len(x.Args)-1])
	return c.setRun(func() value.Value { return value.Bool(c.tryEval(func() { operand.getItem() }) != nil) })
}
