package report_test

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"io"
	"strings"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
	"bmc/report"
	"bmc/report/html"
	"bmc/report/tracefile"
)

// The text of x doubles at each step, to about 50 MB, while its storage grows linearly.
const doublingSpec = `VARIABLES n, x
Init == n = 0 /\ x = <<0, 1>>
Next == n' = n + 1 /\ x' = <<x, x>>
Short == n < 22 \/ Len(x) > 2`

type writeFunc func(context.Context, io.Writer, report.Summary) error

var formatsForPeople = map[string]writeFunc{
	"text": func(ctx context.Context, w io.Writer, s report.Summary) error {
		p := report.NewPrinter(ctx, w)
		p.Summary(s)
		return p.Flush()
	},
	"markdown": report.WriteMarkdown,
	"html":     html.Write,
}

func checkDoublingSpec(t *testing.T) report.Summary {
	opts := bmctest.NewOptions(doublingSpec, "INIT Init NEXT Next INVARIANT Short")
	opts.Bound, opts.Engine = bmc.Steps(22), "interpret"
	result := bmc.Check(t.Context(), opts)
	if result.Verdict != bmc.Violation || result.Why == nil {
		t.Fatalf("got %s with the explanation %v: %v", result.Verdict, result.Why, result.Err)
	}
	return report.NewSummary(&result)
}

// cancelingWriter cancels a context once it has received limit bytes.
type cancelingWriter struct {
	text   strings.Builder
	limit  int
	cancel context.CancelCauseFunc
}

var errTestLimit = errors.New("limit of the test")

func newCancelingWriter(t *testing.T, limit int) (context.Context, *cancelingWriter) {
	ctx, cancel := context.WithCancelCause(t.Context())
	if limit == 0 {
		cancel(errTestLimit)
	}
	return ctx, &cancelingWriter{limit: limit, cancel: cancel}
}

func (w *cancelingWriter) Write(text []byte) (int, error) {
	if w.text.Len() >= w.limit {
		w.cancel(errTestLimit)
	}
	return w.text.Write(text)
}

func TestHugeValuesAreTruncated(t *testing.T) {
	summary := checkDoublingSpec(t)
	for name, write := range formatsForPeople {
		var text strings.Builder
		err := write(t.Context(), &text, summary)
		if err != nil || text.Len() > 32<<20 || !strings.Contains(text.String(), "(the rest of x is omitted)") {
			t.Errorf("%s: %d bytes, with the error %v", name, text.Len(), err)
		}
	}
}

func TestCanceledOutputKeepsVerdict(t *testing.T) {
	summary := checkDoublingSpec(t)
	for name, write := range formatsForPeople {
		ctx, w := newCancelingWriter(t, 0)
		if err := write(ctx, w, summary); err != nil {
			t.Fatal(err)
		}
		for _, expected := range []string{"Short is violated after 22 steps", "omitted: limit of the test"} {
			if !strings.Contains(w.text.String(), expected) {
				t.Errorf("%s lacks %q", name, expected)
			}
		}
	}
}

func TestCanceledJSONIsValid(t *testing.T) {
	ctx, w := newCancelingWriter(t, 1<<18)
	if err := report.WriteJSON(ctx, w, checkDoublingSpec(t).ToJSON()); err != nil {
		t.Fatal(err)
	}
	text := w.text.String()
	if !jsontext.Value(text).IsValid() {
		t.Error("the output is not valid JSON")
	}
	for _, expected := range []string{
		`{"verdict":"violation",`,
		`{"step":22,"action":"Next","state":{"n":{"#bigint":"22"},"x":{"#unserializable":"omitted: limit of the test"}},`,
	} {
		if !strings.Contains(text, expected) {
			t.Errorf("the output lacks %s", expected)
		}
	}
}

func TestCanceledTraceFileFails(t *testing.T) {
	summary := checkDoublingSpec(t)
	for name, write := range map[string]writeFunc{"itf": tracefile.WriteITF, "tlc": tracefile.WriteTLC} {
		ctx, w := newCancelingWriter(t, 1<<18)
		if err := write(ctx, w, summary); !errors.Is(err, errTestLimit) {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}
