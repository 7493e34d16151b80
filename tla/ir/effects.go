package ir

import "slices"

// Effects is a set of ways in which an evaluation depends on or changes something other than the variables.
type Effects uint16

// The effects.
const (
	WritesOutput        Effects = 1 << iota // Print and PrintT
	ReadsSearchLevel                        // TLCGet("level")
	ReadsInput                              // a constant from outside the spec, such as IOEnv
	UsesSeed                                // a constant that is chosen at random
	DrawsRandom                             // a new random choice in each evaluation
	UsesRegisters                           // TLCSet, and TLCGet of a register
	ReadsSearch                             // the statistics of the search, or the behavior that it is extending
	ReadsCounterExample                     // in a postcondition
	UsesHost                                // writes a file, runs a command, or reads what those change
	CatchesErrors                           // AssertError, which would also catch the errors that only a reduction raises

	// Stateful effects make the number and the order of evaluations observable. An expression that has one is at least of
	// StateLevel, so that nothing folds it, and only an evaluator with a Session can evaluate it.
	Stateful = DrawsRandom | UsesRegisters | ReadsSearch | ReadsCounterExample | UsesHost
	// Constants are the effects that give the same value throughout a check.
	Constants = ReadsInput | UsesSeed
	// Randomized effects make a result depend on the seed.
	Randomized = UsesSeed | DrawsRandom
)

// Effects returns the effects of the operator itself, without those of its operands.
func (op Op) Effects() Effects {
	switch op {
	case Print:
		return WritesOutput
	case SearchLevel:
		return ReadsSearchLevel
	case Catch:
		return CatchesErrors
	case Input:
		return ReadsInput
	case Seeded:
		return UsesSeed
	case Random:
		return DrawsRandom
	case Register:
		return UsesRegisters
	case SearchValue:
		return ReadsSearch
	case AnyKey:
		return UsesRegisters | ReadsSearch | ReadsSearchLevel
	case CounterExample:
		return ReadsCounterExample
	case External:
		return UsesHost
	}
	return 0
}

func (x *Expr) deriveEffects() Effects {
	effects := x.Op.Effects()
	for child := range x.Children {
		effects |= child.Effects
	}
	switch x.Op {
	case Call, Operator:
		effects |= x.Def.Body.Effects
	case Seeded:
		effects &^= DrawsRandom
	}
	return effects
}

// FindEffect returns the first subexpression of x whose operator has one of the effects, or nil.
func FindEffect(x *Expr, effects Effects) (found *Expr) {
	Walk(x, func(x *Expr) bool {
		if found == nil && x.Op.Effects()&effects != 0 {
			found = x
		}
		return found == nil && x.Effects&effects != 0
	})
	return found
}

// ReadsVariables reports whether x is above ConstantLevel for another reason than its effects.
func ReadsVariables(x *Expr) bool {
	if x.Level != StateLevel {
		return x.Level > StateLevel
	}
	return Find(x, func(x *Expr) bool { return x.Op == VarRef || x.Op == MappedVariable || x.Op == Enabled }) != nil
}

// SeedIfConstant returns x as a Seeded constant with the given name if only its random choices keep it from being
// constant, and otherwise x.
func SeedIfConstant(x *Expr, name string) *Expr {
	if x.Effects&(Stateful|ReadsSearchLevel) != DrawsRandom || len(x.Free) > 0 || ReadsVariables(x) {
		return x
	}
	return New(Expr{Op: Seeded, Span: x.Span, Name: name, Args: []*Expr{x}})
}

// JoinFormulas joins formulas into one tree for Walk and for its Effects. The result cannot be evaluated.
func JoinFormulas(formulas ...[]Formula) *Expr {
	all := &Expr{Op: Tuple}
	for _, formula := range slices.Concat(formulas...) {
		if formula.Expr != nil {
			all.Args = append(all.Args, formula.Expr)
		}
	}
	all.Derive()
	return all
}

// JoinSearchedFormulas is JoinFormulas for everything that a search evaluates.
func (m *Model) JoinSearchedFormulas() *Expr {
	formulas := []Formula{m.Init, {Expr: m.JoinActionsAndChecks()}, m.Periodic, {Expr: m.View}}
	return JoinFormulas(formulas, m.Liveness, m.Possible, m.FoldedInputs)
}

// JoinAllFormulas is JoinFormulas for everything that a check evaluates.
func (m *Model) JoinAllFormulas() *Expr {
	return JoinFormulas([]Formula{{Expr: m.JoinSearchedFormulas()}}, m.Assumptions, m.Postconditions, m.Fairness)
}
