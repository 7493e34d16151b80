package engine

import "sync/atomic"

// DepthTracker holds the largest depth up to which a model is known to have no failure. Other searches skip their
// checks up to that depth, so only an exhaustive search of the same model may write it. It is safe for concurrent use,
// and the zero value has no safe depth.
type DepthTracker struct {
	// OnDepthSafe, if set before the search starts, is called from any goroutine each time that SafeDepth increases.
	OnDepthSafe func(depth int)

	parent     *DepthTracker
	isReadOnly bool
	// depthCount is SafeDepth + 1. In a view, it is the value to which the view last raised its parent's.
	depthCount atomic.Int64
}

// NewView returns a tracker through which one search reads t. MarkDepthSafe on the view changes t only if the search is
// exhaustive.
func (t *DepthTracker) NewView(isExhaustive bool) *DepthTracker {
	return &DepthTracker{parent: t, isReadOnly: !isExhaustive}
}

// MarkDepthSafe records that nothing fails at any depth up to depth.
func (t *DepthTracker) MarkDepthSafe(depth int) { t.raise(depth) }

// raise reports whether depth was above SafeDepth.
func (t *DepthTracker) raise(depth int) bool {
	if t.isReadOnly || t.parent != nil && !t.parent.raise(depth) {
		return false
	}
	for {
		oldCount := t.depthCount.Load()
		if oldCount > int64(depth) {
			return false
		}
		if t.depthCount.CompareAndSwap(oldCount, int64(depth)+1) {
			break
		}
	}
	if t.OnDepthSafe != nil {
		t.OnDepthSafe(depth)
	}
	return true
}

// SafeDepth returns the largest depth that has been marked safe, or -1.
func (t *DepthTracker) SafeDepth() int {
	if t.parent != nil {
		return t.parent.SafeDepth()
	}
	return int(t.depthCount.Load()) - 1
}

// IsAhead reports whether the view t was the first to mark the current SafeDepth.
func (t *DepthTracker) IsAhead() bool {
	count := int(t.depthCount.Load())
	return count > 0 && count == t.SafeDepth()+1
}
