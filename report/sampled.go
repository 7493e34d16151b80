package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"bmc/bmc"
)

// SimulationJSON counts the work of a simulation.
type SimulationJSON struct {
	Runs    int64             `json:"runs"`
	Steps   int64             `json:"steps"`
	Actions []ActionCountJSON `json:"actions"`
}

// ActionCountJSON is the number of steps that an action made, with all its arguments.
type ActionCountJSON struct {
	Name  string `json:"name"`
	Steps int64  `json:"steps"`
}

func newSimulationJSON(r *bmc.Result) *SimulationJSON {
	if r.Simulation == nil {
		return nil
	}
	doc := &SimulationJSON{r.Simulation.Runs, r.Simulation.Steps, []ActionCountJSON{}}
	for i, name := range r.Simulation.ActionNames {
		doc.Actions = append(doc.Actions, ActionCountJSON{name, r.Simulation.ActionSteps[i]})
	}
	return doc
}

func formatLargeCount(count int64, noun string) string {
	return humanize.Comma(count) + " " + english.PluralWord(int(min(count, 2)), noun, "")
}

// describeSample is DescribeResult for the verdict Sampled.
func describeSample(r *bmc.Result) string {
	switch k, _ := r.Bound.Steps(); {
	case r.Simulation != nil:
		return fmt.Sprintf("nothing fails in %s of at most %s", formatLargeCount(r.Simulation.Runs, "random behaviour"), FormatCount(k, "step"))
	case r.IsStoppedBySpec:
		return "nothing fails in the states that were checked before the spec ended the search"
	}
	return "nothing fails at any depth under one draw of the spec's random choices"
}

// listSamplingNotes returns the sentences that qualify a result which rests on random choices.
func listSamplingNotes(r *bmc.Result) (notes []string) {
	if r.Simulation != nil && r.Failure != nil && r.Steps() > 0 {
		note := "A shorter counterexample may exist."
		if r.Simulation.OriginalSteps > r.Steps() {
			note = fmt.Sprintf("The counterexample was shortened from %d steps, and a shorter one may exist.", r.Simulation.OriginalSteps)
		}
		notes = append(notes, note)
	}
	switch {
	case r.Seed == nil:
	case r.Verdict == bmc.OK:
		notes = append(notes, fmt.Sprintf("This rests on the spec's random choices, and is not a proof. --seed %d repeats them.", *r.Seed))
	default:
		notes = append(notes, fmt.Sprintf("--seed %d repeats the random choices.", *r.Seed))
	}
	return notes
}

// listSamplingGaps describes what the randomness of r, or its early end, leaves unchecked.
func listSamplingGaps(r *bmc.Result) (gaps []string) {
	switch {
	case r.Simulation != nil:
		gaps = append(gaps, "every other behaviour")
	case r.IsStoppedBySpec:
		gaps = append(gaps, `the states that remained at TLCSet("exit", TRUE)`)
	case r.Seed != nil:
		gaps = append(gaps, "other draws of the random choices")
	}
	if len(r.UncheckedConditions) > 0 {
		gaps = append(gaps, strings.Join(r.UncheckedConditions, ", ")+", which only a complete search decides")
	}
	return gaps
}

// printActionCounts prints how often each action of a simulation fired.
func (p *Printer) printActionCounts(r *bmc.Result) {
	var rows [][]string
	for i, name := range r.Simulation.ActionNames {
		steps := r.Simulation.ActionSteps[i]
		share := "never fired"
		if steps > 0 {
			share = fmt.Sprintf("%.3g%%", 100*float64(steps)/float64(r.Simulation.Steps))
		}
		rows = append(rows, []string{EscapeControlCharacters(name), humanize.Comma(steps), share})
	}
	if len(rows) > 0 {
		p.Table([]string{"Action", "Steps", "Share"}, rows)
		p.Linef("")
	}
}
