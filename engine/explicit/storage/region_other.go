//go:build !linux

package storage

// Grow extends the region to itemCount items.
func (r *Region[T]) Grow(itemCount int) error {
	r.growOnHeap(itemCount)
	return nil
}

// PrefaultAfter does nothing on this system.
func (r *Region[T]) PrefaultAfter(_, _ int) {}

// Discard does nothing on this system.
func (r *Region[T]) Discard(_, _ int) {}

// Release leaves the region empty.
func (r *Region[T]) Release() { r.Items = nil }
