package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"bmc/bmc"
)

const worstCaseCount = 5

type row struct {
	benchCase
	tlc     result
	engines []result
}

// table writes Markdown a row at a time, so that an interrupted benchmark keeps what it has measured.
type table struct {
	out     io.Writer
	err     error
	engines []string
	rows    []row
}

func newTable(out io.Writer, engines []string) *table {
	t := &table{out: out, engines: engines}
	headers := []string{"Case", "k", "Verdict", "TLC s", "TLC MB"}
	for _, engine := range engines {
		headers = append(headers, engine+" s", engine+" MB", engine+" ratio")
	}
	t.writeRow(headers)
	t.writeRow(append([]string{"---", "--:", "---"}, slices.Repeat([]string{"--:"}, len(headers)-3)...))
	return t
}

func (t *table) printf(format string, args ...any) {
	if t.err == nil {
		_, t.err = fmt.Fprintf(t.out, format, args...)
	}
}

func (t *table) writeRow(cells []string) {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	t.printf("| %s |\n", strings.Join(cells, " | "))
}

func (t *table) addRow(r row) {
	t.rows = append(t.rows, r)
	verdicts := r.listVerdicts()
	verdict := strings.Join(verdicts, " or ")
	if len(verdicts) > 1 {
		verdict = "**" + verdict + "**"
	}
	cells := append([]string{r.Name, r.formatBound(), verdict}, r.tlc.formatCells()...)
	for _, actual := range r.engines {
		cells = append(append(cells, actual.formatCells()...), r.formatSpeedup(actual))
	}
	t.writeRow(cells)
}

// listVerdicts returns the distinct verdicts: the expected one, TLC's, and then the engines'.
func (r row) listVerdicts() (verdicts []string) {
	for _, actual := range append([]result{{Verdict: r.Verdict}, r.tlc}, r.engines...) {
		if v := actual.Verdict; v != "" && v != bmc.Unknown && v != timedOut && !slices.Contains(verdicts, string(v)) {
			verdicts = append(verdicts, string(v))
		}
	}
	return verdicts
}

func (r result) formatCells() []string {
	seconds := strconv.FormatFloat(r.Time.Seconds(), 'f', 3, 64)
	switch {
	case r.Verdict == bmc.Unknown:
		return []string{string(r.Verdict), ""}
	case r.Verdict == timedOut:
		seconds = fmt.Sprintf(">%g", r.Time.Seconds())
	case r.Time >= time.Second:
		seconds = strconv.FormatFloat(r.Time.Seconds(), 'f', 2, 64)
	}
	return []string{seconds, strconv.FormatInt(r.Bytes>>20, 10)}
}

// computeSpeedup returns TLC's time divided by actual's, and whether the two runs are comparable.
func (r row) computeSpeedup(actual result) (float64, bool) {
	return r.tlc.Time.Seconds() / actual.Time.Seconds(), actual.Verdict != bmc.Unknown && r.tlc.Verdict != bmc.Unknown && len(r.listVerdicts()) <= 1
}

func (r row) formatSpeedup(actual result) string {
	ratio, ok := r.computeSpeedup(actual)
	switch {
	case !ok:
		return ""
	case actual.Verdict == r.tlc.Verdict || actual.Verdict != timedOut && r.tlc.Verdict != timedOut:
		return fmt.Sprintf("%.1f", ratio)
	case actual.Verdict == timedOut:
		return fmt.Sprintf("<%.1f", ratio)
	}
	return fmt.Sprintf(">%.1f", ratio)
}

// writeSummary writes a summary line for each engine. It returns an error if the verdicts of a case differ.
func (t *table) writeSummary() error {
	t.printf("\n")
	for i := range t.engines {
		t.writeEngineSummary(i)
	}
	for _, r := range t.rows {
		if verdicts := r.listVerdicts(); len(verdicts) > 1 {
			t.err = errors.Join(t.err, fmt.Errorf("%s: the verdicts differ: TLC %s, expected %q, all %v", r.Name, r.tlc.Verdict, r.Verdict, verdicts))
		}
	}
	return t.err
}

func (t *table) writeEngineSummary(engine int) {
	type comparison struct {
		name  string
		ratio float64
	}
	var all []comparison
	logSum := 0.0
	for _, r := range t.rows {
		if ratio, ok := r.computeSpeedup(r.engines[engine]); ok {
			all, logSum = append(all, comparison{r.Name, ratio}), logSum+math.Log(ratio)
		}
	}
	t.printf("- `%s`: compared on %d of %d cases.", t.engines[engine], len(all), len(t.rows))
	if len(all) > 0 {
		slices.SortStableFunc(all, func(a, b comparison) int { return cmp.Compare(a.ratio, b.ratio) })
		var worst []string
		for _, c := range all[:min(len(all), worstCaseCount)] {
			worst = append(worst, fmt.Sprintf("%s %.1fx", c.name, c.ratio))
		}
		t.printf(" Geometric mean %.1fx. Worst: %s.", math.Exp(logSum/float64(len(all))), strings.Join(worst, ", "))
	}
	t.printf("\n")
}
