package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"bmc/bmc"
	"bmc/engine/diagram"
	"bmc/report/itf"
)

// The limits beyond which Mermaid refuses a diagram. The diagram itself cannot raise them.
const MaxMermaidEdges, MaxMermaidLength = 500, 50_000

// maxLanes limits the processes of a sequence diagram.
const maxLanes = 12

// otherLane is the name of the lane for the steps whose process is not known.
const otherLane = "other"

// EscapeMermaid replaces with entities every character that Mermaid could interpret as syntax, Markdown or HTML.
func EscapeMermaid(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == ' ' && strings.HasSuffix(escaped.String(), "direction"): // a statement, even within quotes
			escaped.WriteString("#32;")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,.=-|{}()", r):
			escaped.WriteRune(r)
		case r == '"':
			escaped.WriteString("#quot;")
		default:
			fmt.Fprintf(&escaped, "#%d;", r)
		}
	}
	return escaped.String()
}

// Sequence is the layout of a sequence diagram.
type Sequence struct {
	Lanes []string
	// StepLanes has the lane of each step. The initial state has the lane -1.
	StepLanes []int
	// Arrows are in the order of their messages.
	Arrows []Arrow
}

// ArrowKind says what happened to a message.
type ArrowKind string

// The kinds of arrow.
const (
	Received ArrowKind = "received"
	Dropped  ArrowKind = "dropped"
	Pending  ArrowKind = "pending"
)

// Arrow is a message on its way from one step to another. A message that several steps read has an arrow to each.
type Arrow struct {
	Kind ArrowKind `json:"kind"`
	Text string    `json:"text"`
	// Message is an index into Diagram.Messages.
	Message  int `json:"message"`
	FromStep int `json:"fromStep"`
	// ToStep is zero if the message is Pending. ToLane is then its recipient, or -1.
	ToStep int `json:"toStep"`
	ToLane int `json:"toLane"`
}

// NewSequence lays out the diagram of r. It has no lanes if there is no process, or if there are more than maxLanes.
func NewSequence(r *bmc.Result) (s Sequence) {
	d := r.Diagram
	if d == nil || len(d.Processes) == 0 || len(d.Processes) > maxLanes {
		return s
	}
	for _, process := range d.Processes {
		s.Lanes = append(s.Lanes, process.Name)
	}
	s.StepLanes = slices.Clone(d.StepProcesses)
	for step := 1; step < len(s.StepLanes); step++ {
		if s.StepLanes[step] == diagram.NoProcess {
			s.StepLanes[step] = len(d.Processes)
			s.Lanes = append(s.Lanes[:len(d.Processes)], otherLane)
		}
	}
	for i, m := range d.Messages {
		for _, step := range m.ReceiveSteps {
			s.Arrows = append(s.Arrows, Arrow{Received, m.Text, i, m.SendStep, step, s.StepLanes[step]})
		}
		switch {
		case len(m.ReceiveSteps) > 0:
		case m.DropStep > 0:
			s.Arrows = append(s.Arrows, Arrow{Dropped, m.Text, i, m.SendStep, m.DropStep, s.StepLanes[m.DropStep]})
		case m.SendStep > 0:
			s.Arrows = append(s.Arrows, Arrow{Pending, m.Text, i, m.SendStep, 0, m.Recipient})
		}
	}
	return s
}

// RenderSequenceDiagram returns the trace of r as a Mermaid sequence diagram, or "" if it has fewer than two lanes. It omits
// the steps that exceed Mermaid's limits.
func RenderSequenceDiagram(r *bmc.Result) string {
	const reservedLength = 100
	s := NewSequence(r)
	if len(s.Lanes) < 2 {
		return ""
	}
	var text strings.Builder
	text.WriteString("sequenceDiagram\n")
	for i, lane := range s.Lanes {
		fmt.Fprintf(&text, "    participant p%d as %s\n", i, formatMermaidLabel(lane))
	}
	for step := 1; step < len(r.Trace); step++ {
		lines := s.renderStep(r, step)
		if step > MaxMermaidEdges || text.Len()+len(lines)+reservedLength > MaxMermaidLength {
			fmt.Fprintf(&text, "    Note over p0,p%d: The steps from %d on are omitted\n", len(s.Lanes)-1, step)
			break
		}
		text.WriteString(lines)
	}
	return text.String()
}

func formatMermaidLabel(text string) string { return EscapeMermaid(Truncate(text, lineWidth*3/5)) }

// renderStep returns the messages that end at step, the step itself, and its messages that are never received.
func (s Sequence) renderStep(r *bmc.Result, step int) string {
	var before, after string
	lane := s.StepLanes[step]
	if loop, loops := r.Loop(); loops && step == loop+1 {
		before = fmt.Sprintf("    Note over p0,p%d: The steps from here repeat for ever\n", len(s.Lanes)-1)
	}
	for _, a := range s.Arrows {
		switch label := formatMermaidLabel(a.Text); {
		case a.ToStep == step && a.FromStep == 0:
			before += fmt.Sprintf("    p%d->>p%d: %s (there from the start)\n", lane, lane, label)
		case a.ToStep == step && a.Kind == Dropped:
			before += fmt.Sprintf("    p%d--xp%d: %s (sent at %d, dropped)\n", s.StepLanes[a.FromStep], lane, label, a.FromStep)
		case a.ToStep == step:
			before += fmt.Sprintf("    p%d->>p%d: %s (sent at %d)\n", s.StepLanes[a.FromStep], lane, label, a.FromStep)
		case a.Kind != Pending || a.FromStep != step:
		case a.ToLane >= 0:
			after += fmt.Sprintf("    p%d--)p%d: %s (in transit)\n", lane, a.ToLane, label)
		default:
			after += fmt.Sprintf("    Note right of p%d: sends %s\n", lane, label)
		}
	}
	note := fmt.Sprintf("%d. %s", step, formatMermaidLabel(r.Diagram.FormatAction(r.Trace, step)))
	if marks := ListStepMarks(r, step); len(marks) > 0 {
		note += " (" + strings.Join(marks, ", ") + ")"
	}
	return fmt.Sprintf("%s    Note over p%d: %s\n%s", before, lane, note, after)
}

// MessageJSON is the JSON form of a diagram.Message.
type MessageJSON struct {
	Value    itf.Value `json:"value"`
	Sent     int       `json:"sent"`
	Received []int     `json:"received,omitempty"`
	Dropped  int       `json:"dropped,omitzero"`
}

// addDiagram adds the messages of r, and the process of each step.
func (doc *ResultJSON) addDiagram(r *bmc.Result) {
	if r.Diagram == nil {
		return
	}
	for step, process := range r.Diagram.StepProcesses {
		if process != diagram.NoProcess {
			doc.Trace[step].Process = r.Diagram.Processes[process].Name
		}
	}
	for _, m := range r.Diagram.Messages {
		doc.Messages = append(doc.Messages, MessageJSON{itf.Value{Store: r.Model.Store, Value: m.Value}, m.SendStep, m.ReceiveSteps, m.DropStep})
	}
}
