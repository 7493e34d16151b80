package watch

import (
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
)

func TestRetryCounterexample(t *testing.T) {
	const invariant, deadlock = "INIT Init NEXT Next INVARIANT Low CHECK_DEADLOCK FALSE", "INIT Init NEXT Next"
	spec := func(up, more string) string {
		return "VARIABLE x\nInit == x = 0\nUp == x < 3 /\\ " + up + "\nLow == x < 3\nNext == Up " + more
	}
	for name, test := range map[string]struct {
		config, edited string
		expected       bmc.Verdict
	}{
		"a shortcut is not taken": {invariant, spec("x' = x + 1", `\/ x' = 9`), bmc.Violation},
		"fixed":                   {invariant, spec(`x < 2 /\ x' = x + 1`, ""), ""},
		"still stuck":             {deadlock, spec("x' = 1 + x", ""), bmc.Deadlock},
		"no longer stuck":         {deadlock, spec("x' = x + 1", `\/ x' = 0`), ""},
		"the path is cut short":   {deadlock, spec(`x < 1 /\ x' = x + 1`, `\/ x' = 0`), ""},
	} {
		old := bmc.Check(t.Context(), bmctest.NewOptions(spec("x' = x + 1", ""), test.config))
		actual, fails := retryCounterexample(t.Context(), bmctest.Load(t, test.edited, test.config).Model, &old, bmc.Options{})
		if fails != (test.expected != "") || fails && (actual.Verdict != test.expected || actual.Steps() != 3 || len(actual.Trace[0].State) != 1) {
			t.Errorf("%s: fails is %t with %s in %d steps: %v", name, fails, actual.Verdict, actual.Steps(), actual.Err)
		}
	}
}
