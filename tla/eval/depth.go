package eval

import (
	"bmc/tla/ir"
	"bmc/tla/value"
)

// noDepth is the depth of an evaluation outside any behavior: Init, an assumption or a constant.
const noDepth = -1

// DepthEvaluator evaluates expressions whose unprimed state is at a given depth. The depth determines TLCGet("level").
type DepthEvaluator struct {
	evaluator *Evaluator
	depth     int
}

// AtDepth returns the evaluator for a state that is depth steps after an initial state.
func (e *Evaluator) AtDepth(depth int) DepthEvaluator { return DepthEvaluator{e, depth} }

// Eval returns the value of x, whose free locals env binds. The states may be nil. The result may be a lazy set.
func (d DepthEvaluator) Eval(x *ir.Expr, env []Binding, now, next State) (v value.Value, err error) {
	e := d.evaluator.getIdleEvaluator()
	p := e.getProgram(programKey{expr: x})
	clear(p.cells)
	for i, local := range x.Free {
		for _, b := range env {
			if b.Local == local {
				p.cells[i] = b.Value
			}
		}
	}
	err = e.run(now, next, d.depth, func() {
		v = p.code.get()
		if v.Kind() == value.KindFunc {
			v = p.code.canonicalize(v)
		}
	})
	return v, err
}

// Holds returns the value of a closed Boolean expression.
func (d DepthEvaluator) Holds(x *ir.Expr, now, next State) (holds bool, err error) {
	e := d.evaluator.getIdleEvaluator()
	c := e.getProgram(programKey{expr: x}).code
	err = e.run(now, next, d.depth, func() { holds = c.getBool() })
	return holds, err
}

// Successors is like Evaluator.Initial for the states that action leads to from now. It ignores the constraints.
func (d DepthEvaluator) Successors(action *ir.Expr, now State, choose Chooser, yield func(State) bool) error {
	return d.ActionSuccessors(ir.Action{Expr: action}, now, choose, yield)
}

// ActionSuccessors is Successors for an action of the model. Its errors include the action's name.
func (d DepthEvaluator) ActionSuccessors(action ir.Action, now State, choose Chooser, yield func(State) bool) error {
	return d.enumerate(programKey{action.Expr, asAction, action.Name}, now, nil, choose, yield)
}

// IsStep is like Evaluator.IsInitial for Successors.
func (d DepthEvaluator) IsStep(action *ir.Expr, now, next State, choose Chooser) (bool, error) {
	return d.yieldsState(programKey{expr: action, role: asAction}, now, next, choose)
}

func (d DepthEvaluator) yieldsState(key programKey, now, requiredState State, choose Chooser) (found bool, err error) {
	err = d.enumerate(key, now, requiredState, choose, func(State) bool {
		found = true
		return false
	})
	return found, err
}

func (d DepthEvaluator) enumerate(key programKey, now, requiredState State, choose Chooser, yield func(State) bool) error {
	e := d.evaluator.getIdleEvaluator()
	s := e.getProgram(key).step
	e.choose, e.yield, e.to.requiredState = choose, yield, requiredState
	return e.run(now, nil, d.depth, func() { s.run() })
}
