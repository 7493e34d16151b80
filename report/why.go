package report

import (
	"fmt"
	"slices"
	"strings"

	"bmc/engine/explain"
	"bmc/report/itf"
	"bmc/tla/value"
)

// WhyLine is one line of an explanation, independent of the output format.
type WhyLine struct {
	// Depth is the number of ancestors of the line in the tree of reasons.
	Depth int
	// Case is the action or the bindings that the line applies to. Truth is empty on a line of values or a note.
	Case, Truth, Text string
	// Position is the source position of Text. It is empty if it equals that of the parent line.
	Position string
	// IsHeading says that Text is a sentence about the lines after it.
	IsHeading bool
}

// WhyLines flattens an explanation into lines, in preorder.
func WhyLines(store *value.Store, why *explain.Explanation) []WhyLine {
	var lines []WhyLine
	for _, sentence := range why.Summary {
		lines = append(lines, WhyLine{Text: sentence, IsHeading: true})
	}
	lines = appendReasons(lines, store, explain.Reason{Causes: why.Reasons, Omitted: why.Omitted}, 0)
	if len(why.FairActions) > 0 {
		lines = append(lines, WhyLine{Text: "The fair actions that the loop never takes:", IsHeading: true})
	}
	return appendReasons(lines, store, explain.Reason{Causes: why.FairActions}, 1)
}

func appendReasons(lines []WhyLine, store *value.Store, outer explain.Reason, depth int) []WhyLine {
	for _, r := range outer.Causes {
		line := WhyLine{Depth: depth, Case: Truncate(r.Action, 2*lineWidth), Truth: store.Format(value.Bool(r.Holds)), Text: Truncate(r.Text, 3*lineWidth/2)}
		if len(r.Bindings) > 0 {
			line.Case = strings.TrimSpace(line.Case + " for " + strings.Join(formatEquations(store, r.Bindings), ", "))
		}
		if r.IsError {
			line.Truth = "ERROR"
		}
		if position := FormatPosition(r.Span); position != FormatPosition(outer.Span) || r.Within != "" {
			line.Position = position
		}
		if r.Within != "" && r.Within != r.Action {
			line.Position += ", in " + r.Within
		}
		lines = append(lines, line)
		for _, text := range formatDetails(store, r) {
			lines = append(lines, WhyLine{Depth: depth + 1, Text: text})
		}
		lines = appendReasons(lines, store, r, depth+1)
	}
	if outer.Omitted > 0 {
		lines = append(lines, WhyLine{Depth: depth, Text: fmt.Sprintf("and %d more", outer.Omitted)})
	}
	return lines
}

// formatDetails returns the values of r, on one line if they fit, followed by its note.
func formatDetails(store *value.Store, r explain.Reason) []string {
	lines := formatEquations(store, r.Values)
	if joined := strings.Join(lines, ",  "); len(lines) > 1 && len(joined) <= lineWidth {
		lines = []string{joined}
	}
	if r.Note != "" {
		lines = append(lines, Truncate(r.Note, 3*lineWidth))
	}
	return lines
}

func formatEquations(store *value.Store, values []explain.NamedValue) []string {
	lines := make([]string, len(values))
	for i, n := range values {
		lines[i] = Truncate(n.Name, lineWidth/2) + " = " + Truncate(FormatValue(store, n.Value, MaxValueLength), 2*lineWidth)
		if n.LastChangeStep > 0 {
			lines[i] += fmt.Sprintf(" (since step %d)", n.LastChangeStep)
		}
	}
	return lines
}

// Why prints an explanation as a tree.
func (p *Printer) Why(store *value.Store, why *explain.Explanation) {
	p.Linef("%s", p.StyleBold(EscapeControlCharacters(why.Question)+":"))
	if comment := SummarizeComment(why.Subject); comment != "" {
		p.Linef("%s", p.StyleFaint(`  \* `+EscapeControlCharacters(comment)))
	}
	for _, line := range WhyLines(store, why) {
		parts := []string{EscapeControlCharacters(line.Text)}
		if line.IsHeading {
			parts[0] = p.StyleBold(parts[0])
		}
		if line.Truth != "" {
			parts = []string{p.StyleBold(line.Truth), EscapeControlCharacters(line.Text)}
		}
		if line.Case != "" {
			parts = slices.Insert(parts, 0, EscapeControlCharacters(line.Case)+":")
		}
		if line.Position != "" {
			parts = append(parts, p.StyleFaint(" ("+EscapeControlCharacters(line.Position)+")"))
		}
		p.Linef("%s%s", strings.Repeat("  ", line.Depth+1), strings.Join(parts, " "))
	}
}

// WhyJSON is the JSON form of an explain.Explanation.
type WhyJSON struct {
	Question    string       `json:"question"`
	Reasons     []ReasonJSON `json:"reasons"`
	Omitted     int          `json:"omitted,omitzero"`
	Summary     []string     `json:"summary,omitempty"`
	FairActions []ReasonJSON `json:"fairActions,omitempty"`
	FailedCall  string       `json:"failedCall,omitempty"`
}

// ReasonJSON is the JSON form of an explain.Reason.
type ReasonJSON struct {
	Action   string       `json:"action,omitempty"`
	Process  string       `json:"process,omitempty"`
	For      []NamedJSON  `json:"for,omitempty"`
	Text     string       `json:"text"`
	Holds    bool         `json:"holds"`
	Position string       `json:"position,omitempty"`
	Within   string       `json:"within,omitempty"`
	Values   []NamedJSON  `json:"values,omitempty"`
	Note     string       `json:"note,omitempty"`
	Because  []ReasonJSON `json:"because,omitempty"`
	Omitted  int          `json:"omitted,omitzero"`
}

// NamedJSON is an expression with its value, in ITF's encoding.
type NamedJSON struct {
	Name  string    `json:"name"`
	Value itf.Value `json:"value"`
	Since int       `json:"since,omitzero"`
}

func newWhyJSON(store *value.Store, why *explain.Explanation) *WhyJSON {
	return &WhyJSON{why.Question, newReasonsJSON(store, why.Reasons), why.Omitted, why.Summary, newReasonsJSON(store, why.FairActions), why.FailedCall}
}

func newReasonsJSON(store *value.Store, reasons []explain.Reason) []ReasonJSON {
	docs := make([]ReasonJSON, len(reasons))
	for i, r := range reasons {
		docs[i] = ReasonJSON{
			Action: r.Action, Process: r.Process, For: newNamedJSON(store, r.Bindings), Text: r.Text, Holds: r.Holds, Position: r.Span.String(),
			Within: r.Within, Values: newNamedJSON(store, r.Values), Note: r.Note, Because: newReasonsJSON(store, r.Causes), Omitted: r.Omitted,
		}
	}
	return docs
}

func newNamedJSON(store *value.Store, values []explain.NamedValue) []NamedJSON {
	docs := make([]NamedJSON, len(values))
	for i, n := range values {
		docs[i] = NamedJSON{n.Name, itf.Value{Store: store, Value: n.Value}, n.LastChangeStep}
	}
	return docs
}
