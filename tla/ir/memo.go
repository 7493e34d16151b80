package ir

import "iter"

// maxBoundCursors limits the cursors with bindings that one Memo analyzes. Definitions that each call the next one
// twice, with different arguments, have exponentially many.
const maxBoundCursors = 1 << 16

// Memo memoizes a best-effort analysis of cursors. The zero Memo is empty.
type Memo[T any] struct {
	results    map[Cursor]T
	boundCount int
}

// Get returns analyze(c), which it calls at most once for c. Beyond maxBoundCursors it returns the zero T.
func (m *Memo[T]) Get(c Cursor, analyze func(Cursor) T) T {
	if len(c.Free) == 0 {
		c.bindings = nil
	}
	result, isKnown := m.results[c]
	if isKnown || c.bindings != nil && m.boundCount >= maxBoundCursors {
		return result
	}
	if c.bindings != nil {
		m.boundCount++
	}
	if m.results == nil {
		m.results = map[Cursor]T{}
	}
	m.results[c] = result // a recursive definition reads the zero T
	result = analyze(c)
	m.results[c] = result
	return result
}

// Visit is Get for an analysis that has no result.
func (m *Memo[T]) Visit(c Cursor, visit func(Cursor)) {
	m.Get(c, func(c Cursor) (zero T) {
		visit(c)
		return zero
	})
}

// Flatten yields the distinct unfolded operands of nested applications of op, such as the conjuncts of a formula or
// the items of nested tuples. It yields c itself if that is no such application, and has the limit of a Memo.
func (c Cursor) Flatten(op Op) iter.Seq[Cursor] {
	return func(yield func(Cursor) bool) {
		var visited Memo[struct{}]
		var visit func(Cursor)
		isStopped := false
		visit = func(c Cursor) {
			if c.Op != op {
				isStopped = !yield(c)
				return
			}
			for i := 0; i < len(c.Args) && !isStopped; i++ {
				visited.Visit(c.Arg(i).Unfold(), visit)
			}
		}
		visit(c.Unfold())
	}
}
