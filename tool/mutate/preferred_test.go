package mutate

import (
	"testing"
	"time"

	"bmc/bmc"
	"bmc/bmc/bmctest"
)

func TestPreferredEngineTimeout(t *testing.T) {
	const spec = "VARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 5\nLow == x < 3"
	model := bmctest.Load(t, spec, "INIT Init NEXT Next INVARIANT Low").Model
	for name, test := range map[string]struct {
		elapsed           time.Duration
		requested, engine string
	}{
		"in time":      {time.Hour, "auto", "ic3"},
		"too slow":     {time.Nanosecond, "auto", ""},
		"named engine": {time.Hour, "bfs", "bfs"},
	} {
		var f preferredEngine
		f.recordResult(&bmc.Result{Verdict: bmc.OK, Engine: "ic3", Elapsed: test.elapsed})
		r := f.check(t.Context(), model, bmc.Options{Engine: test.requested, Solver: "embedded"})
		if r.Verdict != bmc.Violation || r.Steps() != 3 || test.engine != "" && r.Engine != test.engine {
			t.Errorf("%s: %s in %d steps from %s: %v", name, r.Verdict, r.Steps(), r.Engine, r.Err)
		}
	}
}
