package eval

import (
	"github.com/dustin/go-humanize"

	"bmc/tla/ir"
	"bmc/tla/value"
)

const (
	// maxDepth limits nested calls. A call counts once more for every levelsPerCall operators around it, which keeps
	// the evaluation within Go's stack limit.
	maxDepth, levelsPerCall = 20_000, 8
	// maxCaptured limits a recursion that wraps its operator argument at each level, whose cost is cubic.
	maxCaptured = 256
	// maxGrowth limits the bytes of new values in the evaluation of one state. The store never frees values.
	maxGrowth = 2 << 30
	// pollInterval is the number of ticks between checks of the context and of the store's size.
	pollInterval = 1 << 10
	// itemsPerTick is how many items of a value are copied or compared in a tick.
	itemsPerTick = 8
)

// workCounter counts units of work (ticks).
type workCounter struct {
	ticks, nextPoll uint64
	// baselineBytes is the size of the store at the first poll for the loaded state, or zero before that poll.
	baselineBytes, growthLimit int64
}

// tick counts a unit of work.
func (p *location) tick() {
	p.ticks++
	if p.ticks >= p.nextPoll {
		p.poll()
	}
}

// countItems counts the work of processing the given number of items.
func (p *location) countItems(items int) {
	p.ticks += uint64(items) / itemsPerTick
	p.tick()
}

func (p *location) poll() {
	p.nextPoll = p.ticks + pollInterval
	if err := p.Poll(); err != nil {
		panic(evalPanic{err})
	}
	switch bytes := p.store.Bytes(); {
	case bytes > value.MaxBytes:
		p.failUnsupported("the values of this check take more than %v", humanize.IBytes(value.MaxBytes))
	case p.baselineBytes == 0:
		p.baselineBytes = bytes
	case bytes-p.baselineBytes > p.growthLimit:
		p.failUnsupported("this makes more than %v of values in one state", humanize.IBytes(uint64(p.growthLimit)))
	}
}

// enterCalls adds calls to the call depth. The caller subtracts them when it returns.
func (p *location) enterCalls(calls int) {
	p.depth += calls
	if p.depth > maxDepth {
		p.failTooDeep()
	}
	p.tick()
}

// addNesting returns the scope of an operand that is nested the given number of levels inside x.
func (sc scope) addNesting(x *ir.Expr, levels int) scope {
	sc.nesting += levels
	if sc.nesting > maxDepth*levelsPerCall {
		sc.newLocation(x).failTooDeep()
	}
	return sc
}

func (p *location) failTooDeep() {
	p.failUnsupported("evaluation is nested more than %d deep; a recursion may have no end", maxDepth)
}

// requireSizeLimit fails if v exceeds the store's size limits. It is called wherever values can grow without bound: in
// recursions, in folds and from state to state.
func (p *location) requireSizeLimit(v value.Value) value.Value {
	if err := p.store.CheckSizeLimits(v); err != nil {
		p.failUnsupported("this value is too large: %v", err)
	}
	return v
}
