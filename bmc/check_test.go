package bmc_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"bmc/bmc"
	"bmc/bmc/bmctest"
)

const counterSpec = `CONSTANT Limit
VARIABLE x
Init == x = 0
Next == x' = x + 1
Low == x < Limit`

func ExampleCheck() {
	result := bmc.Check(context.Background(), bmc.Options{Spec: "session-memory", Bound: bmc.Steps(5)})
	fmt.Println(result.Verdict, result.Property, result.Steps(), result.Trace[result.Steps()].Label)
	// Output: violation ReconnectConverges 3 Reconnect
}

func TestConcurrentChecks(t *testing.T) {
	shared := bmctest.Load(t, counterSpec, "INIT Init NEXT Next CONSTANT Limit = 4 INVARIANT Low")
	var group sync.WaitGroup
	for n := 1; n <= 8; n++ {
		group.Go(func() {
			opts := bmctest.NewOptions(counterSpec, "INIT Init NEXT Next INVARIANT Low")
			opts.Set = []string{fmt.Sprint("Limit=", n)}
			if r := bmc.Check(t.Context(), opts); r.Verdict != bmc.Violation || r.Steps() != n || r.Depth != n-1 {
				t.Errorf("limit %d: %s in %d steps, depth %d: %v", n, r.Verdict, r.Steps(), r.Depth, r.Err)
			}
			if r := bmc.CheckModel(t.Context(), shared.Model, bmc.Options{Bound: bmc.Steps(n)}); (r.Verdict == bmc.OK) != (n < 4) {
				t.Errorf("bound %d: %s: %v", n, r.Verdict, r.Err)
			}
		})
	}
	group.Wait()
}

func TestZeroBoundDefault(t *testing.T) {
	r := bmc.Check(t.Context(), bmctest.NewOptions(counterSpec, "INIT Init NEXT Next CONSTANT Limit = 11 INVARIANT Low"))
	if r.Verdict != bmc.OK || r.Depth != bmc.DefaultSteps {
		t.Errorf("unexpected %s at depth %d: %v", r.Verdict, r.Depth, r.Err)
	}
}

func TestCancellationKeepsCompletedDepth(t *testing.T) {
	errCanceled := errors.New("canceled by the test")
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	opts := bmctest.NewOptions(counterSpec, "INIT Init NEXT Next CONSTANT Limit = 1")
	opts.Bound, opts.Engine = bmc.Unbounded(), "interpret"
	opts.Progress = func(p bmc.Progress) {
		if p.Depth >= 3 {
			cancel(errCanceled)
		}
	}
	r := bmc.Check(ctx, opts)
	if r.Verdict != bmc.Unknown || r.Exit != bmc.ExitUnknown || r.Proved || r.Depth < 3 || !errors.Is(r.Err, errCanceled) {
		t.Errorf("unexpected %s at depth %d: %v", r.Verdict, r.Depth, r.Err)
	}
}

func TestEvaluatorLimitVerdict(t *testing.T) {
	const spec = `VARIABLE x
RECURSIVE Loop(_)
Loop(n) == Loop(n + 1) + 1
ASSUME Loop(0) > 0
Init == x = 0
Next == x' = x`
	if r := bmc.Check(t.Context(), bmctest.NewOptions(spec, "INIT Init NEXT Next")); r.Verdict != bmc.Unknown || r.Depth != -1 {
		t.Errorf("unexpected %s at depth %d: %v", r.Verdict, r.Depth, r.Err)
	}
}

// blockingWriter cancels the check, and blocks its engine until the test ends.
type blockingWriter struct {
	cancel  context.CancelFunc
	release <-chan struct{}
}

func (w blockingWriter) Write(text []byte) (int, error) {
	w.cancel()
	<-w.release
	return len(text), nil
}

// The output formats derive what was checked from Result.Model.
func TestAbandonedCheckKeepsModel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	opts := bmctest.NewOptions("VARIABLE x\nInit == x = 0\nNext == x' = x + 1 /\\ (x < 3 \\/ PrintT(x))", "INIT Init NEXT Next")
	opts.Engine, opts.NoDeadlock, opts.Output = "interpret", true, blockingWriter{cancel, t.Context().Done()}
	if r := bmc.Check(ctx, opts); r.Verdict != bmc.Unknown || r.Model == nil || r.Model.Deadlock {
		t.Errorf("unexpected %s with the model %v: %v", r.Verdict, r.Model, r.Err)
	}
}

type panickingWriter struct{}

func (panickingWriter) Write([]byte) (int, error) { panic("broken") }

// TestWorkerPanic panics in Options.Output, which a worker goroutine first calls at depth 12.
func TestWorkerPanic(t *testing.T) {
	const spec = `VARIABLE s
Init == s = <<>>
Next == \E b \in {0, 1} : s' = Append(s, b) /\ (Len(s) < 12 \/ PrintT(s))`
	opts := bmctest.NewOptions(spec, "INIT Init NEXT Next")
	opts.Bound, opts.Engine, opts.Workers, opts.Output = bmc.Steps(14), "interpret", 4, panickingWriter{}
	r := bmc.Check(t.Context(), opts)
	if r.Verdict != bmc.Error || r.Exit != bmc.ExitInternal || r.Err.Error() != "internal error: broken" {
		t.Errorf("unexpected %s, exit %d: %v", r.Verdict, r.Exit, r.Err)
	}
}

func TestEnginePanic(t *testing.T) {
	for _, engine := range bmc.Engines() {
		model := bmctest.Load(t, counterSpec, "INIT Init NEXT Next CONSTANT Limit = 4 INVARIANT Low").Model
		model.Checks[0].Expr.Args, model.Checks[0].Expr.Def = nil, nil
		if r := bmc.CheckModel(t.Context(), model, bmc.Options{Engine: engine}); r.Exit != bmc.ExitInternal {
			t.Errorf("%s: unexpected %s, exit %d: %v", engine, r.Verdict, r.Exit, r.Err)
		}
	}
}
