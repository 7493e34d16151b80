package main

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"bmc/bmc"
)

func TestReadCases(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "cases.jsonl")
	lines := `{"name": "a", "spec": "A.tla", "config": "A.cfg", "k": 3, "verdict": "deadlock", "liveness": true, "levels": [1]}

{"name": "b", "spec": "B.tla", "config": "B.cfg", "k": 3}
`
	if err := os.WriteFile(file, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	expected := []benchCase{
		benchCase{Name: "a", Spec: "A.tla", Config: "A.cfg", K: 4, Verdict: bmc.Deadlock, Liveness: true}.resolvePaths(dir),
		benchCase{Name: "b", Spec: "B.tla", Config: "B.cfg", K: 3}.resolvePaths(dir),
	}
	if actual, err := readCases(file); err != nil || !reflect.DeepEqual(actual, expected) {
		t.Fatalf("unexpected cases %+v, %v", actual, err)
	}
}

func TestRaiseBound(t *testing.T) {
	for name, test := range map[string]struct {
		states  func(k float64) float64
		verdict bmc.Verdict // empty if no bound makes the case slow enough
	}{
		"doubling":   {func(k float64) float64 { return math.Pow(2, k) }, bmc.OK},
		"polynomial": {func(k float64) float64 { return k * k * k }, bmc.OK},
		"sudden":     {func(k float64) float64 { return k + 1e9*max(0, k-20) }, timedOut},
		"finite":     {func(k float64) float64 { return min(k, 12) }, ""},
	} {
		c, r, ok, err := raiseBound(benchCase{K: 5}, 10*time.Second, func(c benchCase) (result, error) {
			states := test.states(float64(c.K))
			if states > 59e5 {
				return result{Verdict: timedOut, Time: time.Minute}, nil
			}
			return result{Verdict: bmc.OK, Time: time.Second + time.Duration(states)*10*time.Microsecond, States: int64(states)}, nil
		})
		if err != nil || ok != (test.verdict != "") || ok && (r.Verdict != test.verdict || r.Time < 10*time.Second) || name == "sudden" && c.K != 21 {
			t.Errorf("%s: k = %d, %+v, %v, %v", name, c.K, r, ok, err)
		}
	}
}

func TestTable(t *testing.T) {
	var out strings.Builder
	table := newTable(&out, []string{"auto"})
	add := func(name string, tlc bmc.Verdict, tlcTime time.Duration, bmcVerdict bmc.Verdict) {
		table.addRow(row{benchCase{Name: name, K: 7}, result{Verdict: tlc, Time: tlcTime, Bytes: 300 << 20}, []result{{Verdict: bmcVerdict, Time: time.Second / 2}}})
	}
	add("quick", bmc.OK, 2*time.Second, bmc.OK)
	add("slow", timedOut, 50*time.Second, bmc.OK)
	add("beyond", bmc.OK, time.Second, bmc.Unknown)
	add("odd", bmc.OK, time.Second, bmc.Deadlock)
	if err := table.writeSummary(); err == nil || !strings.HasPrefix(err.Error(), "odd: the verdicts differ") {
		t.Errorf("expected an error about differing verdicts, actual %v", err)
	}
	expected := `| Case | k | Verdict | TLC s | TLC MB | auto s | auto MB | auto ratio |
| --- | --: | --- | --: | --: | --: | --: | --: |
| quick | 7 | ok | 2.00 | 300 | 0.500 | 0 | 4.0 |
| slow | 7 | ok | >50 | 300 | 0.500 | 0 | >100.0 |
| beyond | 7 | ok | 1.00 | 300 | unknown |  |  |
| odd | 7 | **ok or deadlock** | 1.00 | 300 | 0.500 | 0 |  |

- ` + "`auto`" + `: compared on 2 of 4 cases. Geometric mean 20.0x. Worst: quick 4.0x, slow 100.0x.
`
	if out.String() != expected {
		t.Errorf("unexpected table:\n%s", out.String())
	}
}
