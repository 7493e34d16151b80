package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"bmc/bmc"
)

const (
	// recentLevelCount is the number of levels from which the growth of a search is estimated.
	recentLevelCount = 4
	// minSampledStates is the smallest sample from which a variable is named as the largest.
	minSampledStates = 16
)

// LimitJSON is the JSON form of a bmc.Diagnosis.
type LimitJSON struct {
	Kind           bmc.Limit   `json:"kind"`
	Growth         float64     `json:"growth,omitzero"`
	SampledStates  int         `json:"sampledStates,omitzero"`
	VariableValues []bmc.Count `json:"variableValues,omitempty"`
	VariableBits   []bmc.Count `json:"variableBits,omitempty"`
	ActionGates    []bmc.Count `json:"actionGates,omitempty"`
	Advice         []string    `json:"advice"`
}

func newLimitJSON(r *bmc.Result) *LimitJSON {
	d := r.Diagnosis
	if d == nil {
		return nil
	}
	return &LimitJSON{d.Limit, estimateGrowth(r.Levels), d.SampledStates, d.VariableValues, d.VariableBits, d.ActionGates, listAdvice(r)}
}

// estimateGrowth returns the mean ratio of each recent level to the one before it, or 0 if there are too few levels.
func estimateGrowth(levels []int64) float64 {
	if len(levels) < recentLevelCount {
		return 0
	}
	recent := levels[len(levels)-recentLevelCount:]
	if recent[0] == 0 {
		return 0
	}
	return math.Pow(float64(recent[len(recent)-1])/float64(recent[0]), 1.0/(recentLevelCount-1))
}

// describeLimit returns the sentences that say where a stopped search spent its resources, and what to try.
func describeLimit(r *bmc.Result) (notes []string) {
	d := r.Diagnosis
	if d == nil {
		return nil
	}
	if growth := estimateGrowth(r.Levels); growth > 0 {
		var sizes []string
		for _, size := range r.Levels[len(r.Levels)-recentLevelCount:] {
			sizes = append(sizes, humanize.Comma(size))
		}
		notes = append(notes, fmt.Sprintf("New states at steps %d to %d: %s (a factor of %.2f per step).",
			len(r.Levels)-recentLevelCount, len(r.Levels)-1, strings.Join(sizes, "; "), growth))
	}
	if d.SampledStates >= minSampledStates && len(d.VariableValues) > 0 {
		notes = append(notes, fmt.Sprintf("Most distinct values in a sample of %s states: %s.", humanize.Comma(int64(d.SampledStates)), formatLargest(d.VariableValues)))
	}
	if len(d.VariableBits) > 0 && len(d.ActionGates) > 0 {
		notes = append(notes, fmt.Sprintf("Most state bits: %s. Most gates: %s.", formatLargest(d.VariableBits), formatLargest(d.ActionGates)))
	}
	return append(notes, "Try "+strings.Join(listAdvice(r), "; or ")+".")
}

func sortCountsDescending(counts []bmc.Count) []bmc.Count {
	return slices.SortedStableFunc(slices.Values(counts), func(a, b bmc.Count) int { return cmp.Compare(b.Count, a.Count) })
}

func formatLargest(counts []bmc.Count) string {
	const maxCountsShown = 3
	var parts []string
	for _, c := range sortCountsDescending(counts)[:min(len(counts), maxCountsShown)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", c.Name, humanize.Comma(int64(c.Count))))
	}
	return strings.Join(parts, ", ")
}

// listAdvice returns what may let the check finish, the most promising first.
func listAdvice(r *bmc.Result) (advice []string) {
	d, growth := r.Diagnosis, estimateGrowth(r.Levels)
	moreResources := "a longer --timeout"
	switch d.Limit {
	case bmc.MemoryLimit:
		moreResources = "a larger --memory"
	case bmc.Interrupt:
		moreResources = "a longer run"
	}
	isShrinking := growth > 0 && growth < 1
	if isShrinking {
		advice = append(advice, moreResources+", since the levels are shrinking")
	}
	if len(r.Model.Liveness) > 0 {
		advice = append(advice, "--safety-only")
	}
	if d.SampledStates >= minSampledStates && len(d.VariableValues) > 0 {
		advice = append(advice, "smaller constants or a CONSTRAINT that limits "+sortCountsDescending(d.VariableValues)[0].Name)
	} else {
		advice = append(advice, "smaller constants")
	}
	if k, _ := r.Bound.Steps(); r.Depth > 0 && r.Depth < k {
		advice = append(advice, fmt.Sprintf("a bounded check with -k %d", min(r.Depth, bmc.MaxSteps)))
	}
	if !isShrinking {
		advice = append(advice, moreResources)
	}
	return advice
}
