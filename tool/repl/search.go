package repl

import (
	"context"
	"slices"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tool/find"
)

// startAtCurrentState returns the model whose only initial state is the current one, with the safety checks that apply
// to every state or step.
func (s *Session) startAtCurrentState() *ir.Model {
	m, current := *s.model, s.walk[len(s.walk)-1].State
	var equations []*ir.Expr
	for i, variable := range m.Vars {
		equations = append(equations, vary.ApplyOperator(ir.Equal, variable.Ref(), ir.Constant(variable.Span, current[i])))
	}
	m.Init.Expr = vary.ApplyOperator(ir.And, equations...)
	m.Checks = slices.DeleteFunc(slices.Clone(m.Checks), func(c ir.Check) bool { return c.Kind == ir.InitialState })
	m.Symmetry, m.View = nil, nil
	return &m
}

func (s *Session) findGoal(ctx context.Context, p *report.Printer, text string) error {
	goal, err := s.resolveExpr(text)
	if err != nil {
		return err
	}
	result := find.FindShortest(ctx, s.startAtCurrentState(), goal, s.opts)
	if result.IsError() {
		return s.appendResultTrace(ctx, p, report.NewSummary(&result.Result))
	}
	return s.appendResultTrace(ctx, p, result.Summarize())
}

func (s *Session) checkFromCurrentState(ctx context.Context, p *report.Printer, _ string) error {
	opts := s.opts
	opts.SafetyOnly = true
	return s.appendResultTrace(ctx, p, report.NewSummary(new(bmc.CheckModel(ctx, s.startAtCurrentState(), opts))))
}

// appendResultTrace appends the trace of a search from the current state to the walk, and prints the new steps and the verdict.
func (s *Session) appendResultTrace(ctx context.Context, p *report.Printer, summary report.Summary) error {
	start := len(s.walk) - 1
	for _, step := range summary.Trace[min(len(summary.Trace), 1):] {
		s.walk = append(s.walk, step)
		s.printStep(ctx, p, len(s.walk)-1, false)
	}
	p.Linef("From step %d:", start)
	summary.Trace, summary.Why, summary.Engine = nil, nil, ""
	p.Summary(summary)
	return nil
}
