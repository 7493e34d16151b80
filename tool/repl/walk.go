package repl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bmc/engine/explain"
	"bmc/engine/replay"
	"bmc/report"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
	"bmc/tla/value"
)

const (
	// maxChoices limits the steps that are enumerated from one state, and maxChoicesShown those that are listed.
	maxChoices      = 10_000
	maxChoicesShown = 50
	maxLineLength   = 200
)

var (
	errNoBehavior = errors.New("this command needs a spec with a config that names its behavior")
	errNoState    = errors.New("there is no current state: :actions lists the initial states, and :take chooses one")
)

func (s *Session) hasBehavior() bool { return s.model.Init.Expr != nil && len(s.model.Vars) > 0 }

// listChoices returns up to limit distinct steps that can extend the walk, and whose label satisfies isSelected. It
// returns them with the errors of the actions that cannot be evaluated.
func (s *Session) listChoices(ctx context.Context, limit int, isSelected func(label string) bool) (choices []replay.Step, errs []error) {
	// A new eval.Session makes the same random choices each time, so that the numbers of the choices are stable.
	e := eval.New(ctx, s.model, eval.Environment{Session: eval.NewSession(s.model)})
	seen := map[string]bool{}
	add := func(action *ir.Action, label string, state eval.State) bool {
		if key := fmt.Sprint(label, state); !seen[key] && isSelected(label) {
			seen[key] = true
			choices = append(choices, replay.Step{Action: action, Label: label, State: slices.Clone(state), Alias: value.None})
		}
		return len(choices) < limit
	}
	if len(s.walk) == 0 {
		if err := e.Initial(s.model.Init.Expr, nil, func(state eval.State) bool { return add(nil, "Init", state) }); err != nil {
			errs = append(errs, err)
		}
		return choices, errs
	}
	last := len(s.walk) - 1
	for i := 0; i < len(s.model.Actions) && len(choices) < limit && ctx.Err() == nil; i++ {
		action := &s.model.Actions[i]
		label := action.Label(s.model.Store)
		if err := e.AtDepth(last).ActionSuccessors(*action, s.walk[last].State, nil, func(state eval.State) bool { return add(action, label, state) }); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", label, err))
		}
	}
	if ctx.Err() != nil {
		return nil, []error{context.Cause(ctx)}
	}
	return choices, errs
}

func selectAll(string) bool { return true }

func (s *Session) printChoices(ctx context.Context, p *report.Printer, filter string) error {
	choices, errs := s.listChoices(ctx, maxChoices, selectAll)
	matchCount := 0
	for i, choice := range choices {
		if !strings.Contains(choice.Label, filter) {
			continue
		}
		matchCount++
		if matchCount <= maxChoicesShown {
			changes := strings.Join(s.formatStep(ctx, append(slices.Clip(s.walk), choice), len(s.walk), false), "; ")
			p.Linef("%3d  %s  %s", i+1, p.StyleBold(formatLine(choice.Label)), formatLine(changes))
		}
	}
	switch {
	case len(choices) == maxChoices:
		p.Linef("and more; only the first %d have numbers", maxChoices)
	case matchCount > maxChoicesShown:
		p.Linef("and %d more; :actions NAME lists those of one action", matchCount-maxChoicesShown)
	case len(choices) == 0 && len(errs) == 0:
		p.Linef("no action is enabled; :why %s says why", s.getNextName())
	case matchCount == 0 && len(errs) == 0:
		p.Linef("no enabled action is named like %s", formatLine(filter))
	}
	return errors.Join(errs[:min(len(errs), 1)]...)
}

func (s *Session) getNextName() string {
	if s.model.Next != nil && s.model.Next.Def != nil {
		return s.model.Next.Def.Name
	}
	return "ACTION"
}

func formatLine(text string) string {
	return report.EscapeControlCharacters(report.Truncate(text, maxLineLength))
}

// formatStep returns the lines for the step at index of trace.
func (s *Session) formatStep(ctx context.Context, trace []replay.Step, index int, showsAll bool) []string {
	start := max(index-1, 0)
	return maps.Collect(report.FormatSteps(ctx, s.model, trace[start:index+1], showsAll))[index-start]
}

func (s *Session) printStep(ctx context.Context, p *report.Printer, index int, showsAll bool) {
	p.Linef("%s", p.StyleBold(fmt.Sprintf("%d. %s", index, formatLine(s.walk[index].Label))))
	for _, line := range s.formatStep(ctx, s.walk, index, showsAll) {
		p.Linef("     %s", report.EscapeControlCharacters(line))
	}
}

// takeStep takes the choice with the given number or label, or the only one of the action with the given name.
func (s *Session) takeStep(ctx context.Context, p *report.Printer, argument string) error {
	choice, err := s.findChoice(ctx, argument)
	if err != nil {
		return err
	}
	s.walk = append(s.walk, choice)
	explain.AnnotateSteps(ctx, s.model, s.walk[max(len(s.walk)-2, 0):])
	s.printStep(ctx, p, len(s.walk)-1, false)
	return s.printFailedChecks(ctx, p)
}

func (s *Session) findChoice(ctx context.Context, argument string) (replay.Step, error) {
	if number, err := strconv.Atoi(argument); err == nil {
		choices, errs := s.listChoices(ctx, min(max(number, 1), maxChoices), selectAll)
		if number < 1 || number > len(choices) {
			return replay.Step{}, errors.Join(append(errs, fmt.Errorf("there is no choice %d; :actions lists them", number))...)
		}
		return choices[number-1], nil
	}
	removeSpaces := strings.NewReplacer(" ", "").Replace
	choices, errs := s.listChoices(ctx, 2, func(label string) bool {
		return removeSpaces(label) == removeSpaces(argument) || strings.HasPrefix(label, argument+"(")
	})
	switch {
	case len(choices) == 1:
		return choices[0], nil
	case len(choices) > 1:
		return replay.Step{}, fmt.Errorf("%s has several successors; take one by its number in :actions", argument)
	}
	return replay.Step{}, errors.Join(append(errs, fmt.Errorf("no enabled action is called %s; :why %[1]s says why it is disabled", argument))...)
}

// printFailedChecks names the invariants, action properties and constraints that the end of the walk violates.
func (s *Session) printFailedChecks(ctx context.Context, p *report.Printer) error {
	var errs []error
	check := func(formula ir.Formula, consequence string) {
		if formula.Expr.Level == ir.ActionLevel && len(s.walk) < 2 {
			return
		}
		v, err := s.evaluateExpr(ctx, formula.Expr)
		if err == nil && v == value.False {
			p.Linef("%s %s is false%s", p.StyleWarning("note:"), formatLine(formula.Name), consequence)
		}
		errs = append(errs, err)
	}
	for _, c := range s.model.Checks {
		if c.Kind != ir.InitialState || len(s.walk) == 1 {
			check(c.Formula, "")
		}
	}
	for _, constraint := range slices.Concat(s.model.Constraints, s.model.ActionConstraints) {
		check(constraint, ", so a check does not go beyond this state")
	}
	return errors.Join(errs...)
}

func (s *Session) undoSteps(ctx context.Context, p *report.Printer, argument string) error {
	count := 1
	if argument != "" {
		count, _ = strconv.Atoi(argument) // zero is rejected below
	}
	if count < 1 || count > len(s.walk) {
		return fmt.Errorf("the number of states to remove must be from 1 to %d", len(s.walk))
	}
	s.walk = s.walk[:len(s.walk)-count]
	if len(s.walk) == 0 {
		p.Linef("the walk is empty; :actions lists the initial states")
		return nil
	}
	return s.printState(ctx, p, "")
}

func (s *Session) printState(ctx context.Context, p *report.Printer, _ string) error {
	s.printStep(ctx, p, len(s.walk)-1, true)
	return nil
}

func (s *Session) printWalk(_ context.Context, p *report.Printer, _ string) error {
	p.Trace(s.model, s.walk)
	return nil
}

// explainFormula explains the value of a state predicate, or why an action is disabled.
func (s *Session) explainFormula(ctx context.Context, p *report.Printer, text string) error {
	x, err := s.resolveExpr(text)
	if err != nil {
		return err
	}
	isAction, formula := x.Level == ir.ActionLevel, x
	if isAction {
		formula = ir.Node(ir.Enabled, x.Span, x)
	}
	v, err := s.evaluateExpr(ctx, formula)
	if err != nil {
		return err
	}
	var why *explain.Explanation
	switch {
	case v.Kind() != value.KindBool:
		return source.Errorf(x.Span, "expected a formula, but this has the value %s", report.FormatValue(s.model.Store, v, maxLineLength))
	case !isAction:
		why = explain.Check(ctx, s.model, ir.Check{Name: text, Expr: x}, v == value.True, explain.ListStates(s.walk))
	case v == value.False:
		blocked := &replay.Blocked{Step: len(s.walk), Disabled: []ir.Action{{Name: text, Span: x.Span, Expr: x}}}
		why = explain.Blocked(ctx, s.model, blocked, explain.ListStates(s.walk))
	}
	switch {
	case why != nil:
		p.Why(s.model.Store, why)
	case isAction && v == value.True:
		p.Linef("%s is enabled", formatLine(text))
	default:
		return fmt.Errorf("no explanation was found for %s", text)
	}
	return nil
}
