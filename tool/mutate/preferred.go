package mutate

import (
	"context"
	"sync"
	"time"

	"bmc/bmc"
	"bmc/engine"
	"bmc/engine/registry"
	"bmc/tla/ir"
)

// timeoutFactor is the timeout of the preferred engine, as a multiple of the time that its first result took.
const timeoutFactor = 3

// preferredEngine is the first solver-based engine to pass a check. Mutants are nearly identical, so each is first
// checked with that engine alone, which leaves the other cores to other mutants. No verdict depends on the engine.
type preferredEngine struct {
	mu      sync.Mutex
	name    string
	elapsed time.Duration
}

func (f *preferredEngine) recordResult(r *bmc.Result) {
	f.mu.Lock()
	defer f.mu.Unlock()
	usedSolver := len(registry.Engines.Select(r.Engine).Filter(engine.UsesSolver)) > 0
	if f.name == "" && r.Verdict == bmc.OK && usedSolver {
		f.name, f.elapsed = r.Engine, r.Elapsed
	}
}

func (f *preferredEngine) check(ctx context.Context, model *ir.Model, opts bmc.Options) bmc.Result {
	ctx, cancel := opts.WithTimeout(ctx)
	defer cancel()
	preferredOpts := opts
	f.mu.Lock()
	preferredOpts.Engine, preferredOpts.Timeout = f.name, timeoutFactor*f.elapsed
	f.mu.Unlock()
	if preferredOpts.Engine != "" && (opts.Engine == "" || opts.Engine == engine.Auto) {
		if result := bmc.CheckModel(ctx, model, preferredOpts); result.Verdict != bmc.Unknown || ctx.Err() != nil {
			return result
		}
	}
	result := bmc.CheckModel(ctx, model, opts)
	f.recordResult(&result)
	return result
}
