package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"bmc/bmc"
	"bmc/engine/explain"
	"bmc/engine/replay"
)

// DescribeCauses returns sentences about the steps that the failure of r depends on, and about its races.
func DescribeCauses(r *bmc.Result) (lines []string) {
	if r.Causes == nil {
		return nil
	}
	if steps := r.Causes.Decisive; len(steps) > 0 {
		lines = append(lines, "The failure depends on the values that were set at "+formatStepNumbers(steps)+".")
	}
	if steps := r.Causes.Unneeded; len(steps) > 0 {
		lines = append(lines, "It also occurs without "+formatStepNumbers(steps)+".")
	}
	for _, race := range r.Causes.Races {
		formatStep := func(step int) string {
			return fmt.Sprintf("step %d, %s,", step, shortenLabel(r.Trace[step]))
		}
		outcome := "the same steps do not fail"
		if len(race.Disabled) > 0 {
			outcome = fmt.Sprintf("step %d is not possible, and the failure is avoided", race.Disabled[0])
		}
		lines = append(lines, fmt.Sprintf("A race: if %s comes before %s %s.", formatStep(race.Second), formatStep(race.First), outcome))
	}
	return lines
}

func shortenLabel(step replay.Step) string {
	if len(step.Label) > lineWidth/2 && len(step.Call.Args) > 0 {
		return step.Call.Name + "(...)"
	}
	return step.Label
}

func formatStepNumbers(steps []int) string {
	const maxStepsShown = 20
	var numbers []string
	for _, step := range steps[:min(len(steps), maxStepsShown)] {
		numbers = append(numbers, strconv.Itoa(step))
	}
	if more := len(steps) - len(numbers); more > 0 {
		numbers = append(numbers, fmt.Sprintf("%d more", more))
	}
	return english.PluralWord(len(steps), "step", "") + " " + english.WordSeries(numbers, "and")
}

// ListStepMarks returns short notes on the role of a step in the failure of r.
func ListStepMarks(r *bmc.Result, step int) (marks []string) {
	if r.Causes == nil {
		return nil
	}
	if slices.Contains(r.Causes.Decisive, step) {
		marks = append(marks, "cause")
	}
	if _, isUnneeded := slices.BinarySearch(r.Causes.Unneeded, step); isUnneeded {
		marks = append(marks, "not needed")
	}
	for _, race := range r.Causes.Races {
		if step == race.First || step == race.Second {
			marks = append(marks, fmt.Sprintf("races with %d", race.First+race.Second-step))
		}
	}
	return marks
}

// CausesJSON is the JSON form of an explain.Causes.
type CausesJSON struct {
	Decisive []int      `json:"decisive,omitempty"`
	Unneeded []int      `json:"unneeded,omitempty"`
	Races    []RaceJSON `json:"races,omitempty"`
}

// RaceJSON is the JSON form of an explain.Race.
type RaceJSON struct {
	First    int   `json:"first"`
	Second   int   `json:"second"`
	Disabled []int `json:"disabled,omitempty"`
}

func newCausesJSON(causes *explain.Causes) *CausesJSON {
	if causes == nil {
		return nil
	}
	doc := &CausesJSON{Decisive: causes.Decisive, Unneeded: causes.Unneeded}
	for _, race := range causes.Races {
		doc.Races = append(doc.Races, RaceJSON(race))
	}
	return doc
}
