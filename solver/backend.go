package solver

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"bmc/circuit"
	"bmc/internal/throttle"
	"bmc/solver/z3"
)

// probeTimeout is how long Z3 may take to start and answer a trivial query.
const probeTimeout = 10 * time.Second

// Backend is a choice of solver. The zero Backend is the embedded one.
type Backend struct {
	// Limiter pauses the solvers that the backend opens. It may be nil.
	Limiter *throttle.WorkerLimiter
	z3      *installation
}

// installation is the Z3 on PATH.
type installation struct {
	path string
	// isExplicit is set if the user selected Z3. A failure of Z3 is then an error, and there is no fallback.
	isExplicit bool
	probeOnce  sync.Once
	probeError atomic.Pointer[error]
}

// Find resolves "auto", "z3" or "embedded". It searches PATH, and starts no process. Under "auto", Z3 is probed when it
// is first needed, and the embedded solver replaces one that is too old or broken.
func Find(choice string) (Backend, error) {
	if choice == "embedded" {
		return Backend{}, nil
	}
	if choice != "auto" && choice != "z3" {
		return Backend{}, fmt.Errorf("unknown solver %q: choose auto, z3 or embedded", choice)
	}
	path, err := exec.LookPath("z3")
	switch {
	case err == nil:
		return Backend{z3: &installation{path: path, isExplicit: choice == "z3"}}, nil
	case choice == "z3":
		return Backend{}, errors.New("z3 is not on PATH: install it, or use --solver embedded")
	}
	return Backend{}, nil
}

func (b Backend) usesZ3() bool {
	if b.z3 == nil || b.z3.isExplicit {
		return b.z3 != nil
	}
	b.z3.probeOnce.Do(func() {
		if err := probeZ3(b.z3.path); err != nil {
			b.z3.probeError.Store(&err)
		}
	})
	return b.z3.probeError.Load() == nil
}

// probeZ3 returns an error unless the Z3 at path has a supported version and refutes a trivial formula.
func probeZ3(path string) error {
	ctx, cancel := context.WithTimeoutCause(context.Background(), probeTimeout, fmt.Errorf("z3 did not respond within %v", probeTimeout))
	defer cancel()
	process, err := z3.Start(ctx, path, nil)
	if err != nil {
		return err
	}
	defer process.Close()
	sat, err := process.Check([]byte("(set-logic QF_FD)\n(assert false)\n(check-sat)\n"))
	if sat {
		return errors.New("z3 answered sat for the formula false")
	}
	return err
}

// FallbackReason says why the embedded solver replaced the Z3 on PATH. It is nil if Z3 works or was never needed.
func (b Backend) FallbackReason() error {
	if b.z3 == nil || b.z3.probeError.Load() == nil {
		return nil
	}
	return fmt.Errorf("used the embedded solver in place of %s: %w", b.z3.path, *b.z3.probeError.Load())
}

// ForFiniteFormulas returns the fastest backend for formulas without integers: the embedded solver, unless the user
// selected Z3 explicitly.
func (b Backend) ForFiniteFormulas() Backend {
	if b.z3 != nil && b.z3.isExplicit {
		return b
	}
	return Backend{Limiter: b.Limiter}
}

// Name is "z3" or "embedded".
func (b Backend) Name() string {
	if b.usesZ3() {
		return "z3"
	}
	return "embedded"
}

// SupportsIntegers reports whether the backend accepts integer terms.
func (b Backend) SupportsIntegers() bool { return b.usesZ3() }

func (b Backend) startZ3(ctx context.Context) (*z3.Process, error) {
	return z3.Start(ctx, b.z3.path, b.Limiter)
}

// Open returns a solver for c that runs until ctx is canceled. Z3 is started by the first query that needs it.
func (b Backend) Open(ctx context.Context, c *circuit.Circuit, integers bool) (Solver, error) {
	switch {
	case b.usesZ3():
		return newExternal(ctx, b, c, integers), nil
	case integers:
		return nil, ErrNeedsZ3
	}
	return newEmbedded(ctx, c, b.Limiter), nil
}
