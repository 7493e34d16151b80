package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bmc/engine/diagram"
	"bmc/engine/replay"
	"bmc/tla/ir"
)

// maxActionsPerProcess limits the disabled actions that are explained for one process.
const maxActionsPerProcess = 3

// blockedProcess is a process with its disabled actions, nearest first. The actions of no process have the index
// diagram.NoProcess.
type blockedProcess struct {
	index    int
	disabled []disabledAction
	// awaited is the expression on which the nearest action waits, and changeStep the step that last changed it, or zero.
	awaited    string
	changeStep int
}

// explainDeadlock explains each process by its nearest actions, and says which step each one waits on.
func explainDeadlock(ctx context.Context, model *ir.Model, trace []replay.Step, options diagram.Options) *Explanation {
	step := len(trace) - 1
	return runExplainer(ctx, model, ListStates(trace), step, func(e *explainer) *Explanation {
		e.checksEnabledness = true
		disabled := slices.DeleteFunc(e.listDisabledActions(model.Actions), func(d disabledAction) bool {
			return d.control.Expr == nil && d.Span.IsSynthetic() // the stuttering step of a PlusCal algorithm that has terminated
		})
		calls := make([]replay.Call, len(disabled))
		for i, d := range disabled {
			calls[i] = e.describeCall(d)
		}
		processes := diagram.Build(model, trace, calls, options)
		explanation := &Explanation{Question: fmt.Sprintf("Why no action is enabled at step %d", step)}
		var waiting, idle []blockedProcess
		for _, p := range groupByProcess(disabled, processes.CallProcesses) {
			switch {
			case p.index != diagram.NoProcess && p.disabled[0].isAtOtherLabel:
				idle = append(idle, p)
			case len(waiting) == maxParts:
				explanation.Omitted += len(p.disabled)
			default:
				e.explainProcess(explanation, &p, processes)
				waiting = append(waiting, p)
			}
		}
		explanation.Summary = describeWaits(waiting, trace, processes)
		e.explainIdleProcesses(explanation, idle, processes)
		if explanation.Reasons == nil {
			return nil
		}
		return explanation
	})
}

func groupByProcess(disabled []disabledAction, processIndices []int) (groups []blockedProcess) {
	groupIndices := map[int]int{}
	for i, d := range disabled {
		index := processIndices[i]
		if _, isKnown := groupIndices[index]; !isKnown {
			groupIndices[index] = len(groups)
			groups = append(groups, blockedProcess{index: index})
		}
		group := &groups[groupIndices[index]]
		group.disabled = append(group.disabled, d)
	}
	return groups
}

func (e *explainer) explainProcess(explanation *Explanation, p *blockedProcess, processes *diagram.Diagram) {
	limit := maxActionsPerProcess
	if p.index == diagram.NoProcess {
		limit = maxParts
	}
	reasons, omittedCount := e.explainNearest(p.disabled, limit)
	if p.index != diagram.NoProcess && len(reasons) > 0 {
		for i := range reasons {
			reasons[i].Process = processes.Processes[p.index].Name
		}
		if p.disabled[0].isWaiting() {
			p.awaited, p.changeStep = findAwaitedValue(reasons[0])
		}
	}
	for i := range reasons {
		reasons[i].isSecondary = i > 0 || p.changeStep == 0
	}
	explanation.Reasons = append(explanation.Reasons, reasons...)
	explanation.Omitted += omittedCount
}

// findAwaitedValue returns the most recently changed value that the last leaf of r reads, and the step of that change.
func findAwaitedValue(r Reason) (name string, step int) {
	for len(r.Causes) > 0 {
		r = r.Causes[len(r.Causes)-1]
	}
	for _, v := range r.Values {
		if v.LastChangeStep > step {
			name, step = v.Name, v.LastChangeStep
		}
	}
	return name, step
}

// describeWaits returns a sentence for each cycle of waiting processes, and then for each other one that waits.
func describeWaits(waiting []blockedProcess, trace []replay.Step, processes *diagram.Diagram) []string {
	byIndex := map[int]blockedProcess{}
	for _, p := range waiting {
		if p.changeStep > 0 {
			byIndex[p.index] = p
		}
	}
	getWriter := func(p blockedProcess) int { return processes.StepProcesses[p.changeStep] }
	describeWait := func(p blockedProcess) string {
		writer := trace[p.changeStep].Label
		if getWriter(p) == p.index {
			writer = "the same process"
		}
		return fmt.Sprintf("%s waits for %s, which %s changed at step %d", p.disabled[0].call.FormatLabel(), p.awaited, writer, p.changeStep)
	}
	var cycles, others []string
	isDescribed := map[int]bool{}
	for _, first := range waiting {
		if first.changeStep == 0 || isDescribed[first.index] {
			continue
		}
		cycle := []blockedProcess{first}
		for next, ok := byIndex[getWriter(first)]; ok && next.index != first.index && len(cycle) <= len(waiting); next, ok = byIndex[getWriter(next)] {
			cycle = append(cycle, next)
		}
		if len(cycle) == 1 || getWriter(cycle[len(cycle)-1]) != first.index {
			others = append(others, describeWait(first)+".")
			continue
		}
		var waits []string
		for _, p := range cycle {
			isDescribed[p.index] = true
			waits = append(waits, describeWait(p))
		}
		cycles = append(cycles, "A cycle of waits: "+strings.Join(waits, "; ")+".")
	}
	return append(cycles, others...)
}

// explainIdleProcesses adds one reason for all the processes that have the same control state, from which no action starts.
func (e *explainer) explainIdleProcesses(explanation *Explanation, idle []blockedProcess, processes *diagram.Diagram) {
	var groups [][]blockedProcess
	groupIndices := map[string]int{}
	for _, p := range idle {
		state := p.disabled[0].control.arg(0)
		key := state.formatSource() + " = " + e.formatValue(e.evaluate(state))
		if _, isKnown := groupIndices[key]; !isKnown {
			groupIndices[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[groupIndices[key]] = append(groups[groupIndices[key]], p)
	}
	for _, group := range groups[:min(len(groups), maxParts)] {
		var names []string
		for _, p := range group[:min(len(group), maxParts)] {
			names = append(names, processes.Processes[p.index].Name)
		}
		if more := len(group) - len(names); more > 0 {
			names = append(names, fmt.Sprintf("%d more", more))
		}
		nearest := group[0].disabled[0]
		if nearest.control.Span.IsSynthetic() { // every label of a PlusCal algorithm except Done has an action
			explanation.Summary = append(explanation.Summary, "Terminated: "+strings.Join(names, ", ")+".")
			continue
		}
		for _, r := range e.explainGuard(nearest) {
			r.Process, r.isSecondary = processes.Processes[group[0].index].Name, true
			r.Note = "no action starts from this value, for " + strings.Join(names, ", ")
			explanation.Reasons = append(explanation.Reasons, r)
		}
	}
	explanation.Omitted += max(0, len(groups)-maxParts)
}
