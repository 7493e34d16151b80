package compat

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bmc/bmc"
	"bmc/engine"
	"bmc/engine/replay"
	"bmc/engine/sequential"
	"bmc/report"
	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/source"
)

// PrintResult prints r with the lines of TLC's output that scripts match. It prints a number of states only if an
// engine has counted them as TLC does.
func (s Style) PrintResult(out *report.Printer, r *bmc.Result) {
	p := printer{out, s}
	conditionErr, isConditionError := errors.AsType[*sequential.ConditionError](r.Err)
	switch k, _ := r.Bound.Steps(); {
	case r.Verdict == bmc.Sampled && r.Simulation != nil:
		p.printText(successMessage, "Simulation ended: "+report.DescribeResult(r)+".")
	case r.Verdict == bmc.Sampled, r.Verdict == bmc.OK && r.Proved:
		p.printText(successMessage, "Model checking completed. No error has been found.")
	case r.Verdict == bmc.OK && r.Depth < 0:
		p.printText(successMessage, "The trace is a behavior of the spec. No error has been found along it.")
	case r.Verdict == bmc.OK:
		p.printText(generalMessage, fmt.Sprintf("Searched to level %d. %s", k+1, report.DescribeCompletedDepth(k)))
	case r.Verdict == bmc.Unknown:
		p.printError("Model checking did not complete:", r.Err)
		p.printText(generalMessage, report.DescribeCompletedDepth(r.Depth))
	case isConditionError:
		p.printConditionError(conditionErr)
	case r.Exit == bmc.ExitAssumption:
		p.printAssumption(r.Err)
	case r.Exit == bmc.ExitSpec:
		p.printSpecErrors(source.ListErrors(r.Err))
	case r.Failure == nil:
		p.printError("", r.Err)
	default:
		p.printFailure(r)
		for i := 0; i < len(r.FurtherFailures) && p.StopCause() == nil; i++ {
			p.printFailure(&r.FurtherFailures[i])
		}
	}
	p.printCounts(r)
	p.printQualifications(r)
	elapsed := fmt.Sprintf("%02.0fs", r.Elapsed.Seconds())
	if p.HasMarkers {
		elapsed = fmt.Sprintf("%dms", r.Elapsed.Milliseconds())
	}
	p.printText(finishMessage, fmt.Sprintf("Finished in %s at (%s)", elapsed, time.Now().Format(time.DateTime)))
}

func (p printer) printCounts(r *bmc.Result) {
	k, isBounded := r.Bound.Steps()
	const depthFormat = "The depth of the complete state graph search is %d."
	switch counts := r.Statistics; {
	case r.Simulation != nil:
		p.printText(generalMessage, fmt.Sprintf("The number of states generated: %d", r.Simulation.Runs+r.Simulation.Steps))
	case r.Model == nil:
	case len(r.Model.Vars) == 0 && r.Exit == bmc.ExitOK:
		p.printText(statisticsMessage, "0 states generated, 0 distinct states found, 0 states left on queue.")
	case counts != nil && !isBounded:
		p.printText(statisticsMessage, fmt.Sprintf("%d states generated, %d distinct states found, %d states left on queue.", counts.Generated, counts.Distinct, counts.Queue))
		p.printText(depthMessage, fmt.Sprintf(depthFormat, counts.Diameter))
	case r.Verdict != bmc.OK && r.Verdict != bmc.Sampled || len(r.Levels) == 0:
	case r.Proved || !isBounded:
		p.printText(statisticsMessage, fmt.Sprintf("%d distinct states found, 0 states left on queue.", r.States(k)))
		p.printText(depthMessage, fmt.Sprintf(depthFormat, r.Diameter()))
	case len(r.Levels) > k:
		p.printText(generalMessage, fmt.Sprintf("%d distinct states found.", r.States(k)))
	}
}

// printQualifications prints what limits the verdict, and that TLC does not mention.
func (p printer) printQualifications(r *bmc.Result) {
	if len(r.Trusted) > 0 {
		p.printText(generalMessage, "Trusted without verification: "+report.EscapeControlCharacters(strings.Join(r.Trusted, ", "))+".")
	}
	if len(r.UncheckedConditions) > 0 {
		p.printText(generalMessage, "Not checked, because the search is incomplete: "+report.EscapeControlCharacters(strings.Join(r.UncheckedConditions, ", "))+".")
	}
	if r.IsStoppedBySpec {
		p.printText(generalMessage, `The spec ended the search with TLCSet("exit", TRUE).`)
	}
	if r.Seed != nil {
		p.printText(generalMessage, fmt.Sprintf("The result rests on random choices, which -seed %d repeats.", *r.Seed))
	}
}

func (p printer) printConditionError(err *sequential.ConditionError) {
	if err.Keyword != "POSTCONDITION" || eval.IsError(err) {
		p.printError("", err.Err)
		return
	}
	span := err.Formula.GetBodySpan()
	p.printText(postconditionError, fmt.Sprintf("Postcondition %s at %s is false.", err.Formula.Name, formatPosition(span, span.GetModuleName())))
}

func (p printer) printAssumption(err error) {
	if eval.IsError(err) {
		p.printError("Evaluating assumption failed.\n", err)
	} else if sourceError, ok := errors.AsType[*source.Error](err); ok {
		p.printText(assumptionError, "Assumption "+formatPosition(sourceError.Span, sourceError.Span.GetModuleName())+" is false.")
	}
}

func formatPosition(span source.Span, module string) string {
	first, last := span.Begin(), span.Last()
	return fmt.Sprintf("line %d, col %d to line %d, col %d of module %s", first.Line, first.Column, last.Line, last.Column, module)
}

// classifyCheck returns TLC's noun for the check of r that failed, and the message for its violation.
func classifyCheck(r *bmc.Result) (noun string, kind messageKind) {
	switch r.Model.Checks[r.Failure.Check].Kind {
	case ir.InitialState:
		return "Property", initialPropertyError
	case ir.EveryStep:
		return "Action property", actionPropertyError
	}
	if r.Steps() == 0 {
		return "Invariant", initialInvariantError
	}
	return "Invariant", invariantError
}

func (p printer) printFailure(r *bmc.Result) {
	headingKind, heading := behaviorHeading, "The behavior up to this point is:"
	property := report.EscapeControlCharacters(r.Property)
	switch r.Failure.Cause {
	case engine.Violation:
		noun, kind := classifyCheck(r)
		if r.Steps() == 0 {
			p.printText(kind, fmt.Sprintf("%s %s is violated by the initial state:\n%s\n", noun, property, strings.Join(formatState(r.Model, r.Trace[0]), "\n")))
			return
		}
		p.printText(kind, fmt.Sprintf("%s %s is violated.", noun, property))
	case engine.Lasso, engine.BadPrefix:
		// Scripts for releases of TLC that do not name the property match the second line.
		p.printText(generalError, "Temporal property "+property+" was violated.")
		p.printText(temporalError, "Temporal properties were violated.\n")
		headingKind, heading = lassoHeading, "The following behavior constitutes a counter-example:\n"
	case engine.Deadlock:
		p.printText(deadlockError, "Deadlock reached.")
	case engine.StepAssertion:
		_, argument, _ := strings.Cut(r.Err.Error(), "assertion failed: ")
		p.printMessage(generalError, func(prefix string) {
			p.Linef("%sThe first argument of Assert evaluated to FALSE; the second argument was:\n%s", prefix, report.EscapeControlCharacters(argument))
			p.Diagnostic("", r.Err)
		})
	case engine.CheckError:
		noun, _ := classifyCheck(r)
		p.printError(fmt.Sprintf("Evaluating %s %s failed.\n", strings.ToLower(noun), property), r.Err)
	default:
		p.printError("", r.Err)
	}
	if len(r.Trace) > 0 {
		p.printText(headingKind, heading)
		p.printTrace(r)
	}
}

func (p printer) printTrace(r *bmc.Result) {
	start, loops := r.Loop()
	var previousLines []string
	for i, step := range r.Trace {
		if cause := p.StopCause(); cause != nil {
			p.printText(generalMessage, fmt.Sprintf("The behavior from state %d on is omitted: %v", i+1, cause))
			return
		}
		if loops && start < i && i == r.Steps() {
			format := "Back to state %d: <%s>\n"
			if p.HasMarkers {
				format = "%d: Back to state: <%s>\n"
			}
			p.printText(loopMessage, fmt.Sprintf(format, start+1, formatHeading(r.Model, step)))
			return
		}
		lines := formatState(r.Model, step)
		shown := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return p.ShowsChangesOnly && slices.Contains(previousLines, line) })
		p.printText(stateMessage, strings.Join(slices.Insert(shown, 0, fmt.Sprintf("%d: <%s>", i+1, formatHeading(r.Model, step))), "\n")+"\n")
		previousLines = lines
	}
	if loops {
		p.printText(stutteringMessage, fmt.Sprintf("%d: Stuttering", len(r.Trace)+1))
	}
}

func formatHeading(model *ir.Model, step replay.Step) string {
	if step.Action == nil {
		return "Initial predicate"
	}
	return report.EscapeControlCharacters(step.Action.JoinedLabel(model.Store, ",")) + " " + formatPosition(step.Action.Span, step.Action.Module)
}

// formatState returns a line for each variable, or for each field of the ALIAS.
func formatState(model *ir.Model, step replay.Step) (lines []string) {
	fields, bullet := report.ListFields(model, step), `/\ `
	if len(fields) == 1 {
		bullet = ""
	}
	for _, field := range fields {
		lines = append(lines, bullet+report.EscapeControlCharacters(field.Name+" = "+report.FormatValue(model.Store, field.Value, report.MaxFullValueLength)))
	}
	return lines
}
