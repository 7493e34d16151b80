package explain

import (
	"context"
	"slices"

	"bmc/engine"
	"bmc/engine/diagram"
	"bmc/engine/replay"
	"bmc/tla/eval"
	"bmc/tla/ir"
)

// maxRaceCount limits the races that are reported.
const maxRaceCount = 3

// Causes says which steps a safety failure depends on. Each claim has been checked by replay.
type Causes struct {
	// Decisive lists the steps that last changed the values in the explanation, and without each of which the other
	// steps do not lead to the failure.
	Decisive []int
	// Unneeded lists steps that can all be left out, and the failure still occurs.
	Unneeded []int
	Races    []Race
}

// Race is a pair of steps in whose other order the trace's actions do not lead to the failure.
type Race struct {
	First, Second int
	// Disabled lists the steps that can no longer be taken in that order.
	Disabled []int
}

// FindCauses replays variations of trace until ctx is done. It returns nil if that confirms nothing.
func FindCauses(ctx context.Context, model *ir.Model, failure *engine.Failure, trace []replay.Step, why *Explanation, d *diagram.Diagram) *Causes {
	if failure.Cause.IsTemporal() || len(trace) < 3 || len(trace) > maxTracedSteps {
		return nil
	}
	f := causeFinder{ctx: ctx, Reorderer: replay.NewReorderer(ctx, model, failure, trace), trace: trace, processes: d.StepProcesses}
	causes := &Causes{}
	if why != nil {
		causes.Decisive = slices.DeleteFunc(listChangeSteps(why.Reasons), func(step int) bool {
			outcome, err := f.Run(trace[step-1].State, step-1, f.listSteps(step+1))
			return err != nil || outcome.Fails
		})
	}
	if slices.Equal(causes.Decisive, []int{len(trace) - 1}) { // that says nothing new
		causes.Decisive = nil
	}
	causes.Races = f.findRaces(causes.Decisive)
	causes.Unneeded = f.findUnneededSteps(causes.Decisive)
	if len(causes.Decisive)+len(causes.Unneeded)+len(causes.Races) == 0 {
		return nil
	}
	return causes
}

// listChangeSteps returns the distinct steps that last changed a value in reasons, in ascending order.
func listChangeSteps(reasons []Reason) (steps []int) {
	for _, r := range reasons {
		if r.isSecondary {
			continue
		}
		steps = append(append(steps, listChangeSteps(r.Causes)...), r.insertionStep)
		for _, v := range r.Values {
			steps = append(steps, v.LastChangeStep)
		}
	}
	slices.Sort(steps)
	return slices.DeleteFunc(slices.Compact(steps), func(step int) bool { return step == 0 })
}

type causeFinder struct {
	*replay.Reorderer
	ctx       context.Context
	trace     []replay.Step
	processes []int
}

// listSteps returns the steps from first to the end of the trace.
func (f causeFinder) listSteps(first int) (steps []int) {
	for step := first; step < len(f.trace); step++ {
		steps = append(steps, step)
	}
	return steps
}

// findUnneededSteps removes each step, from the last, if the failure remains. A shortest trace has none, but one that
// was saved by a simulation may.
func (f causeFinder) findUnneededSteps(decisive []int) (unneeded []int) {
	kept := []int{len(f.trace) - 1}
	for step := len(f.trace) - 2; step > 0 && f.ctx.Err() == nil; step-- {
		outcome, _ := f.Run(f.trace[step-1].State, step-1, kept) // an error leaves Fails unset
		if outcome.Fails && !slices.Contains(decisive, step) {
			unneeded = slices.Insert(unneeded, 0, step)
		} else {
			kept = slices.Insert(kept, 0, step)
		}
	}
	return unneeded
}

// findRaces prefers the races that involve a decisive step, and then the later ones.
func (f causeFinder) findRaces(decisive []int) (races []Race) {
	for first := len(f.trace) - 2; first > 0 && f.ctx.Err() == nil; first-- {
		if race, ok := f.findRace(first); ok {
			races = append(races, race)
		}
	}
	countDecisive := func(r Race) int {
		return len(slices.DeleteFunc([]int{r.First, r.Second}, func(step int) bool { return !slices.Contains(decisive, step) }))
	}
	slices.SortStableFunc(races, func(a, b Race) int { return countDecisive(b) - countDecisive(a) })
	limit := maxRaceCount
	if !slices.ContainsFunc(f.processes, func(process int) bool { return process != diagram.NoProcess }) {
		limit = 1 // in a sequential spec most pairs of steps would qualify
	}
	return races[:min(len(races), limit)]
}

// findRace returns the first later step that races with first. It moves each step that commutes with first, and with the
// steps that depend on first, to before it. So the two steps of a race are adjacent in an order that is equivalent to the
// trace.
func (f causeFinder) findRace(first int) (Race, bool) {
	before, depth, dependent := f.trace[first-1].State, first-1, []int{first}
	for second := first + 1; second < len(f.trace); second++ {
		moved, err := f.FindIntermediateState(before, depth, second, dependent, f.trace[second].State)
		if err != nil {
			break
		}
		if moved != nil {
			before, depth = moved, depth+1
			continue
		}
		if race, ok := f.testRace(before, depth, dependent, second); ok {
			return race, true
		}
		dependent = append(dependent, second)
	}
	return Race{}, false
}

// testRace takes second from the state before, ahead of the steps in dependent, of which it may conflict with only the first.
func (f causeFinder) testRace(before eval.State, depth int, dependent []int, second int) (Race, bool) {
	first := dependent[0]
	isSameProcess := f.processes[first] == f.processes[second]
	if isSameProcess && (f.processes[first] != diagram.NoProcess || f.trace[first].Label == f.trace[second].Label) {
		return Race{}, false
	}
	if !f.CanRepeatReads(before, depth, second) { // a receipt does not race with the step that sent its message
		return Race{}, false
	}
	adjacent := slices.Concat([]int{second}, dependent[1:])
	if state, _ := f.FindIntermediateState(before, depth, first, adjacent, f.trace[second].State); state == nil {
		return Race{}, false
	}
	outcome, err := f.Run(before, depth, slices.Concat([]int{second}, dependent, f.listSteps(second+1)))
	return Race{first, second, outcome.Disabled}, err == nil && !outcome.Fails && !slices.Contains(outcome.Disabled, second)
}
