package ir

import (
	"slices"
	"strings"

	"bmc/tla/host"
	"bmc/tla/source"
	"bmc/tla/value"
)

// Model is a spec with its config: everything that an engine checks. Its expressions have no free locals.
// To check a variation, copy the struct and replace fields.
type Model struct {
	Name  string
	Store *value.Store
	Vars  []*Variable
	// Host is read by the operators that have effects.
	Host *host.Host

	Assumptions []Formula
	Init        Formula
	// Next is the next-state relation as it was loaded, and Actions are its disjuncts. Engines read only Actions.
	Next              *Expr
	Actions           []Action
	Constraints       []Formula
	ActionConstraints []Formula
	// Checks are the invariants, then the safety parts of the properties, each in config order.
	Checks   []Check
	Deadlock bool

	// Liveness holds the remaining parts of the properties, and Fairness the other temporal conjuncts of the spec.
	Liveness []Formula
	Fairness []Formula
	// LivenessQuery selects the violations of Liveness.
	LivenessQuery LivenessQuery
	// Properties names the config's properties, in order.
	Properties []string

	// Postconditions must hold after the search, and each of Possible in some state or step of it. Periodic, whose Expr may
	// be nil, must hold whenever the search evaluates it.
	Postconditions, Possible []Formula
	Periodic                 Formula

	// FoldedInputs lists the constants with effects whose values loading has substituted into the other formulas.
	FoldedInputs []Formula

	// Alias, Symmetry and View are nil unless the config names them.
	Alias, Symmetry, View *Expr

	// Warnings lists the likely mistakes that were found while loading.
	Warnings []*source.Error
}

// JoinActionsAndChecks joins the actions, the checks and the constraints into one tree for Walk. The result cannot be
// evaluated.
func (m *Model) JoinActionsAndChecks() *Expr {
	all := &Expr{Op: Tuple}
	for _, action := range m.Actions {
		all.Args = append(all.Args, action.Expr)
	}
	for _, check := range m.Checks {
		all.Args = append(all.Args, check.Expr)
	}
	for _, constraint := range slices.Concat(m.Constraints, m.ActionConstraints) {
		all.Args = append(all.Args, constraint.Expr)
	}
	all.Derive()
	return all
}

// Formula is an expression with the name under which it is reported.
type Formula struct {
	Name string
	Expr *Expr
}

// GetBodySpan returns the position of the body of the definition that f names, or else that of f.
func (f Formula) GetBodySpan() source.Span {
	if f.Expr.Op == Call {
		return f.Expr.Def.Body.Span
	}
	return f.Expr.Span
}

// Action is one disjunct of Next, split and named as TLC does it.
type Action struct {
	Name   string
	Params []string
	Args   []value.Value
	Module string
	Span   source.Span // of the disjunct
	Def    *Def        // the definition that Name comes from
	Expr   *Expr
	// Innermost is set inside an instance, where TLC stops splitting. It is the same action with the name, arguments and
	// span that it has in the instantiated module.
	Innermost *Action
	// Family is set in the first of many consecutive actions that one quantifier was split into.
	Family *ActionFamily
}

// ActionFamily is a quantifier of Next, which equals the disjunction of Members. It describes the model's actions only
// as long as their expressions are still those members.
type ActionFamily struct {
	Expr    *Expr
	Members []*Expr
}

// Label is the name of the action in a trace: Write("d1").
func (a Action) Label(store *value.Store) string { return a.JoinedLabel(store, ", ") }

// JoinedLabel is Label with another separator between the arguments.
func (a Action) JoinedLabel(store *value.Store, separator string) string {
	if len(a.Args) == 0 {
		return a.Name
	}
	args := make([]string, len(a.Args))
	for i, arg := range a.Args {
		args[i] = store.Format(arg)
	}
	return a.Name + "(" + strings.Join(args, separator) + ")"
}

// CheckKind determines which states or steps a Check applies to.
type CheckKind uint8

// The kinds of safety check.
const (
	EveryState   CheckKind = iota // an invariant, or []P
	InitialState                  // a state predicate in a PROPERTY
	EveryStep                     // [][A]_v; the expression is [A]_v
)

// Check is a safety condition.
type Check struct {
	Formula
	Kind CheckKind
}
