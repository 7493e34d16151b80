package report

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/report/itf"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// ResultJSON is the JSON form of a bmc.Result.
type ResultJSON struct {
	Verdict   bmc.Verdict `json:"verdict"`
	Bound     *int        `json:"bound"`
	Depth     *int        `json:"depth"`
	Proved    bool        `json:"proved"`
	Property  string      `json:"property,omitempty"`
	Steps     *int        `json:"steps,omitempty"`
	Trace     []StepJSON  `json:"trace,omitempty"`
	Loop      *int        `json:"loop,omitempty"`
	Why       *WhyJSON    `json:"why,omitempty"`
	Levels    []int64     `json:"levels,omitempty"`
	Skipped   []string    `json:"skipped,omitempty"`
	Warnings  []string    `json:"warnings,omitempty"`
	Invariant string      `json:"invariant,omitempty"`
	Stats     *StatsJSON  `json:"stats,omitempty"`
	Engine    string      `json:"engine,omitempty"`
	Solver    string      `json:"solver,omitempty"`
	Seconds   float64     `json:"seconds"`
	Message   string      `json:"message,omitempty"`
	Claims
	ExitCode         bmc.ExitCode        `json:"exitCode"`
	Summary          string              `json:"summary"`
	States           *int64              `json:"states,omitempty"`
	Diameter         *int                `json:"diameter,omitempty"`
	Uncounted        string              `json:"uncounted,omitempty"`
	Neglected        []NeglectedJSON     `json:"neglected,omitempty"`
	FairnessAdvice   *FairnessAdviceJSON `json:"fairnessAdvice,omitempty"`
	Causes           *CausesJSON         `json:"causes,omitempty"`
	Messages         []MessageJSON       `json:"messages,omitempty"`
	Limit            *LimitJSON          `json:"limit,omitempty"`
	Diagnostics      []DiagnosticJSON    `json:"diagnostics,omitempty"`
	MayNotBeShortest bool                `json:"mayNotBeShortest,omitzero"`
	Seed             *int64              `json:"seed,omitzero"`
	Simulation       *SimulationJSON     `json:"simulation,omitempty"`
}

// NeglectedJSON is an action that the loop of a lasso could take and never does, and the fairness that would force it.
type NeglectedJSON struct {
	Action   string `json:"action"`
	Fairness string `json:"fairness"`
}

// StepJSON is one state of a trace, with values in ITF's encoding.
type StepJSON struct {
	Step   int       `json:"step"`
	Action string    `json:"action"`
	State  itf.State `json:"state"`
	Alias  itf.Value `json:"alias,omitzero"`
	// Position and Comment are those of the action. Changes are those of the alias, if there is one.
	Position string       `json:"position,omitempty"`
	Comment  string       `json:"comment,omitempty"`
	Changes  *ChangesJSON `json:"changes,omitzero"`
	// Process is the name of the process that takes the step, if that is known.
	Process string `json:"process,omitempty"`
	// Line is the line of a log that the step matches.
	Line int `json:"line,omitzero"`
	// Statements lists the PlusCal statements that the step executes.
	Statements []StatementJSON `json:"statements,omitempty"`
}

// StatementJSON is a PlusCal statement, or the header of a compound one.
type StatementJSON struct {
	Position string `json:"position"`
	Text     string `json:"text"`
}

// NewResultJSON converts a result.
func NewResultJSON(r *bmc.Result) ResultJSON { return NewSummary(r).ToJSON() }

// ToJSON converts the result of s, with the claims of s.
func (s Summary) ToJSON() ResultJSON {
	r := s.Result
	k, bounded := r.Bound.Steps()
	doc := ResultJSON{
		Verdict:          r.Verdict,
		Bound:            PointerIf(k, bounded),
		Depth:            PointerIf(r.Depth, r.Depth >= 0 && (bounded || !r.Proved)),
		Proved:           r.Proved,
		Property:         r.Property,
		Steps:            PointerIf(r.Steps(), r.Steps() >= 0),
		Trace:            NewTraceJSON(r.Model, r.Trace),
		Loop:             PointerIf(r.Loop()),
		Levels:           r.Levels,
		Skipped:          r.Skipped,
		MayNotBeShortest: r.MayNotBeShortest,
		Claims:           s.Claims,
		Warnings:         formatWarnings(r),
		Stats:            newStatsJSON(r.Stats),
		Engine:           r.Engine,
		Solver:           r.Solver,
		Seconds:          r.Elapsed.Seconds(),
		Message:          FormatError(r.Err),

		ExitCode: r.Exit, Summary: s.Verdict + ": " + s.Message, Limit: newLimitJSON(r), Diagnostics: newDiagnosticsJSON(r),
		Seed: r.Seed, Simulation: newSimulationJSON(r),
	}
	if r.Verdict == bmc.OK && r.Engine != "" {
		doc.Uncounted = explainMissingCount(r)
	}
	if r.Verdict == bmc.OK && len(r.Levels) > 0 {
		doc.States, doc.Diameter = new(r.States(len(r.Levels))), PointerIf(r.Diameter(), r.Proved)
	}
	for _, action := range r.Neglected {
		doc.Neglected = append(doc.Neglected, NeglectedJSON{action.Label, formatFairness(!action.AlwaysEnabled)})
	}
	doc.FairnessAdvice, doc.Causes = newFairnessAdviceJSON(r.FairnessAdvice), newCausesJSON(r.Causes)
	doc.addDiagram(r)
	if r.Why != nil {
		doc.Why = newWhyJSON(r.Model.Store, r.Why)
	}
	if r.Invariant != nil {
		doc.Invariant, doc.Message = formatConjunction(r.Invariant.Conjuncts), FormatError(r.Invariant.Err)
	}
	return doc
}

// NewTraceJSON converts a trace.
func NewTraceJSON(model *ir.Model, trace []replay.Step) []StepJSON {
	steps := make([]StepJSON, len(trace))
	for i, step := range trace {
		steps[i] = StepJSON{Step: i, Line: step.LogLine, Action: step.Label, State: itf.State{Model: model, State: step.State}}
		for _, statement := range step.Statements {
			steps[i].Statements = append(steps[i].Statements, StatementJSON{statement.String(), statement.Text()})
		}
		if step.Alias != value.None {
			steps[i].Alias = itf.Value{Store: model.Store, Value: step.Alias}
		}
		if i > 0 && step.Action != nil {
			steps[i].Position, steps[i].Comment = step.Call.Span.String(), SummarizeComment(step.Def())
			steps[i].Changes = &ChangesJSON{model, trace[i-1], step}
		}
	}
	return steps
}

// WriteJSON streams doc as one line. Once ctx is done, compound TLA+ values are omitted, as itf.WithContext describes.
func WriteJSON[Document any](ctx context.Context, w io.Writer, doc Document) error {
	buffered := bufio.NewWriterSize(w, bufferSize)
	err := json.MarshalWrite(buffered, &doc, NewJSONOptions(ctx))
	return cmp.Or(err, buffered.WriteByte('\n'), buffered.Flush())
}

// NewJSONOptions returns the options with which every document is marshaled.
func NewJSONOptions(ctx context.Context) json.Options {
	return json.JoinOptions(itf.WithContext(ctx), json.Deterministic(true), json.FormatNilSliceAsNull(true),
		jsontext.EscapeForJS(true),
		// A spec's text may be in any encoding. Two invalid field names can then become equal.
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// PointerIf returns a pointer to n if present is true, and otherwise nil, for an optional JSON number.
func PointerIf(n int, present bool) *int {
	if !present {
		return nil
	}
	return &n
}

// FormatError returns the message of err, or "" if err is nil.
func FormatError(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
