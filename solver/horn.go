package solver

import (
	"context"
	"errors"
	"strings"

	"bmc/circuit"
	"bmc/circuit/smtlib"
)

// hornSetup disables the transformations that eliminate the unknown set, after which Z3 would define it with
// quantifiers.
const hornSetup = `(set-logic HORN)
(set-option :fp.engine spacer)
(set-option :fp.xform.inline_eager false)
(set-option :fp.xform.inline_linear false)
(set-option :fp.xform.slice false)
`

// SolveHorn reports whether some set of states satisfies the rules. rules[0] must have a To. One Z3 process searches
// for the set with Spacer, its IC3 over integers, and a second process verifies it. The search may not terminate.
func (b Backend) SolveHorn(ctx context.Context, c *circuit.Circuit, rules ...smtlib.Rule) (bool, error) {
	if !b.SupportsIntegers() {
		return false, ErrNeedsZ3
	}
	formulas := make([]string, len(rules))
	for i, rule := range rules {
		formulas[i] = rule.Formula(c)
	}
	spacer, err := b.startZ3(ctx)
	if err != nil {
		return false, err
	}
	defer spacer.Close()
	problem := hornSetup + smtlib.DeclareRelation(c, rules[0].To) + "(assert " + strings.Join(formulas, ")\n(assert ") + ")\n(check-sat)\n"
	if found, err := spacer.Check([]byte(problem)); !found {
		return false, err
	}
	definitions, err := spacer.Definitions()
	if err != nil {
		return false, err
	}
	checker, err := b.startZ3(ctx)
	if err != nil {
		return false, err
	}
	defer checker.Close()
	isViolated, err := checker.Check([]byte(definitions + "(assert (not (and " + strings.Join(formulas, "\n") + ")))\n(check-sat)\n"))
	if isViolated {
		err = errors.New("the invariant that z3's Horn solver returned does not satisfy the rules")
	}
	return err == nil, err
}
