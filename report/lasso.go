package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bmc/bmc"
)

// maxActionsShown limits the action labels on one line.
const maxActionsShown = 6

func summarizeLasso(r *bmc.Result) string {
	switch start, _ := r.Loop(); {
	case r.Steps() == 0:
		return r.Property + " is violated by a behaviour that stays in an initial state"
	case start == r.Steps():
		return fmt.Sprintf("%s is violated by a behaviour that stops after %s", r.Property, FormatCount(r.Steps(), "step"))
	default:
		return fmt.Sprintf("%s is violated by a behaviour that loops back to step %d after %s", r.Property, start, FormatCount(r.Steps(), "step"))
	}
}

// DescribeLoop returns lines that say how a lasso continues after its last state, and whether more fairness would help.
// It returns nil for any other trace.
func DescribeLoop(r *bmc.Result) []string {
	switch start, loops := r.Loop(); {
	case !loops:
		return nil
	case start == r.Steps():
		return append([]string{"The behaviour stutters: it stays in this state for ever."}, describeFairness(r)...)
	default:
		return append([]string{fmt.Sprintf("This is the state of step %d again: the steps since repeat for ever.", start)}, describeFairness(r)...)
	}
}

func describeFairness(r *bmc.Result) []string {
	if len(r.Neglected) == 0 {
		return []string{"Fairness does not help: no action is enabled in the loop and never taken."}
	}
	var names []string
	if r.FairnessAdvice == nil {
		for _, action := range r.Neglected {
			names = append(names, EscapeControlCharacters(Truncate(action.Label, lineWidth)))
		}
		return []string{
			"Enabled in the loop and never taken: " + joinLimited(names) + ".",
			"Whether fairness would help was not decided; --explain-timeout allows more time for that.",
		}
	}
	for _, condition := range r.FairnessAdvice.Conditions {
		names = append(names, formatFairness(condition.IsStrong)+" fairness of "+condition.Action)
	}
	if r.FairnessAdvice.Effect == bmc.FairnessSufficient {
		return []string{fmt.Sprintf("Fairness helps: %s is proved with %s.", r.Property, english.OxfordWordSeries(names, "and"))}
	}
	return []string{fmt.Sprintf("Fairness does not help: %s is still violated with %s.", r.Property, joinLimited(names))}
}

func formatFairness(isStrong bool) string {
	if isStrong {
		return "strong"
	}
	return "weak"
}

// FairnessAdviceJSON is the JSON form of a bmc.FairnessAdvice.
type FairnessAdviceJSON struct {
	Effect     bmc.FairnessEffect `json:"effect"`
	Conditions []NeglectedJSON    `json:"conditions"`
}

func newFairnessAdviceJSON(advice *bmc.FairnessAdvice) *FairnessAdviceJSON {
	if advice == nil {
		return nil
	}
	doc := &FairnessAdviceJSON{Effect: advice.Effect}
	for _, condition := range advice.Conditions {
		doc.Conditions = append(doc.Conditions, NeglectedJSON{condition.Action, formatFairness(condition.IsStrong)})
	}
	return doc
}

// joinLimited joins about maxActionsShown of the names, and counts the others.
func joinLimited(names []string) string {
	if more := len(names) - maxActionsShown; more > 1 {
		names = append(names[:maxActionsShown:maxActionsShown], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
