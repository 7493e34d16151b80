package bmc_test

import (
	"errors"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
)

// logSpec has 4^k states at depth k, each with a new sequence and a new string.
const logSpec = `VARIABLE log
Init == log = <<>>
Next == \E i \in 1..4 : log' = Append(log, i)
Inv == ToString(log) # "<<4, 4, 4, 4, 4, 4, 4>>"`

func TestCheckKeepsOnlyTraceValues(t *testing.T) {
	model := bmctest.Load(t, logSpec, "INIT Init NEXT Next INVARIANT Inv").Model
	for bound, expected := range map[int]bmc.Verdict{6: bmc.OK, 7: bmc.Violation} {
		r := bmc.CheckModel(t.Context(), model, bmc.Options{Bound: bmc.Steps(bound), Engine: "interpret"})
		if r.Verdict != expected || model.Store.Bytes() > 256<<10 {
			t.Fatalf("bound %d: %s, and the store has %d bytes: %v", bound, r.Verdict, model.Store.Bytes(), r.Err)
		}
		if expected == bmc.Violation && model.Store.Format(r.Trace[7].State[0]) != "<<4, 4, 4, 4, 4, 4, 4>>" {
			t.Errorf("unexpected last state %s", model.Store.Format(r.Trace[7].State[0]))
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	opts := bmctest.NewOptions(logSpec, "INIT Init NEXT Next")
	opts.Bound, opts.Memory, opts.CountStates = bmc.Unbounded(), 4<<20, true
	opts.Disk.NoSpill = true
	if r := bmc.Check(t.Context(), opts); r.Verdict != bmc.Unknown || !errors.Is(r.Err, bmc.ErrMemory) {
		t.Errorf("expected ErrMemory, actual %s: %v", r.Verdict, r.Err)
	}
}
