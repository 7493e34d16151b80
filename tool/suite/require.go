package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/engine"
	"bmc/engine/registry"
	"bmc/report"
	"bmc/tla"
	"bmc/tla/source"
	"bmc/tool/coverage"
	"bmc/tool/find"
	"bmc/tool/mutate"
)

// checkRequirements checks the case's find, coverage and mutants. It returns the result of the search for the last goal,
// and a line for each requirement that is not met.
func (c *Case) checkRequirements(ctx context.Context, opts bmc.Options) (lastSearch bmc.Result, reason string) {
	if len(c.Find) == 0 && !c.Coverage.isRequired && !c.Mutants.isRequired {
		return lastSearch, ""
	}
	spec, err := bmc.Load(ctx, opts)
	if err != nil {
		return bmc.NewErrorResult(err, opts.Bound), err.Error()
	}
	var problems []string
	for _, goal := range c.Find {
		result := findGoal(ctx, spec, goal, opts)
		switch {
		case result.IsError():
			problems = append(problems, fmt.Sprintf("find %s: %v", goal, result.Err))
		case !result.Found:
			problems = append(problems, "find: "+result.Summarize().Message)
		}
		lastSearch = result.Result
	}
	if c.Coverage.isRequired {
		problems = append(problems, c.Coverage.listCoverageGaps(ctx, spec, opts)...)
	}
	if c.Mutants.isRequired {
		problems = append(problems, c.Mutants.listUncaughtMutants(ctx, spec, opts)...)
	}
	return lastSearch, strings.Join(problems, "\n     ")
}

func findGoal(ctx context.Context, spec *tla.Spec, text string, opts bmc.Options) find.Result {
	goal, err := spec.Expr(text)
	if err != nil {
		return find.Result{Result: bmc.NewErrorResult(&tla.SpecError{Err: err}, opts.Bound)}
	}
	return find.FindShortest(ctx, spec.Model, goal, opts)
}

func (r Requirement) listCoverageGaps(ctx context.Context, spec *tla.Spec, opts bmc.Options) (problems []string) {
	model, _ := opts.RemoveDisabledChecks(spec.Model)
	for _, item := range coverage.Search(ctx, model, opts, nil) {
		if item.IsReached() || r.accepts(item.Name, item.Span, "") {
			continue
		}
		problem := fmt.Sprintf("%s not reached: %s: %s (%s)", item.Kind, item.Name, report.FormatSnippet(item.Span), report.FormatPosition(item.Span))
		if item.Interruption != nil {
			problem += "; " + report.FormatUndecided(item.Interruption)
		}
		problems = append(problems, problem)
	}
	return problems
}

func (r Requirement) listUncaughtMutants(ctx context.Context, spec *tla.Spec, opts bmc.Options) (problems []string) {
	isSelected := func(m mutate.Mutation) bool { return !r.accepts(m.Action, m.Span, m.Replacement) }
	mutants, err := mutate.Run(ctx, spec.Model, isSelected, opts, nil)
	switch {
	case err != nil:
		return []string{err.Error()}
	case mutants.Baseline.Verdict != bmc.OK:
		return []string{"no mutant was checked: " + report.DescribeResult(&mutants.Baseline)}
	}
	for _, m := range mutants.Mutants {
		if m.Status == mutate.Survived || m.Status == mutate.Undecided {
			problems = append(problems, fmt.Sprintf("mutant %s: %s: %s -> %s (%s)",
				m.Status, m.Action, report.FormatSnippet(m.Span), m.Replacement, report.FormatPosition(m.Span)))
		}
	}
	return problems
}

// accepts reports whether the expression at span, in the named definition, is an exception. An exception that
// ends in "-> replacement" applies to that mutation alone. White space is ignored.
func (r Requirement) accepts(name string, span source.Span, replacement string) bool {
	removeSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	text := removeSpace(span.AsWritten().Text())
	return slices.ContainsFunc(r.Except, func(exception string) bool {
		exception = strings.TrimSuffix(removeSpace(exception), "->"+replacement)
		return slices.Contains([]string{name, text, name + ":" + text}, exception)
	})
}

// countStates returns the number of distinct states within the bound of the pass r. If its engine did not count them, it
// searches again with one that does.
func countStates(ctx context.Context, r *bmc.Result, opts bmc.Options) (count int64, err error) {
	if len(r.Levels) > 0 {
		return r.States(len(r.Levels)), nil
	}
	for _, e := range registry.Engines.Filter(engine.EnumeratesStates | engine.Exhaustive) {
		opts.Engine, opts.CountStates = e.Name, true
		counted := bmc.CheckModel(ctx, vary.RemoveChecks(r.Model), opts)
		if counted.Verdict == bmc.OK && len(counted.Levels) > 0 {
			return counted.States(len(counted.Levels)), nil
		}
		err = counted.Err
	}
	return 0, fmt.Errorf("cannot count the states: %w", err)
}
