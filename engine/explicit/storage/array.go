package storage

import (
	"sync/atomic"

	"bmc/engine"
)

// Reservation is the part of a memory budget that one owner holds. It is safe for concurrent use.
type Reservation struct {
	Budget *engine.MemoryBudget
	bytes  atomic.Int64
}

// Add reserves more bytes. Its error wraps engine.ErrMemory.
func (r *Reservation) Add(bytes int64) error {
	if err := r.Budget.Reserve(bytes); err != nil {
		return err
	}
	r.bytes.Add(bytes)
	return nil
}

// Release returns all reserved bytes to the budget.
func (r *Reservation) Release() { r.Budget.Release(r.bytes.Swap(0)) }

// Array is a slice in a Region. The budget is charged for the greatest length that it has had.
type Array[T any] struct {
	// Items may be modified, and resliced from index 0 within its capacity.
	Items          []T
	region         Region[T]
	reservation    Reservation
	discardedCount int
}

// NewArray returns an empty array.
func NewArray[T any](budget *engine.MemoryBudget) *Array[T] {
	return &Array[T]{region: Region[T]{PagingDirectory: budget.GetPagingDirectory()}, reservation: Reservation{Budget: budget}}
}

// Grow makes the capacity of Items sufficient for count more items. Its error wraps engine.ErrMemory.
func (a *Array[T]) Grow(count int) error {
	if len(a.Items)+count <= cap(a.Items) {
		return nil
	}
	// The capacity is what the budget is charged for, so it grows in much smaller steps than the region.
	capacity := len(a.Items) + count + cap(a.Items)/64 + 64
	if err := a.reservation.Add(int64(getByteSize[T](capacity - cap(a.Items)))); err != nil {
		return err
	}
	if capacity > len(a.region.Items) {
		if err := a.region.Grow(max(capacity, 2*len(a.region.Items))); err != nil {
			return err
		}
	}
	a.Items = a.region.Items[:len(a.Items):capacity]
	return nil
}

// Resize sets the length of Items. An item that was never written is zero.
func (a *Array[T]) Resize(length int) error {
	if err := a.Grow(length - len(a.Items)); err != nil {
		return err
	}
	a.Items = a.Items[:length]
	return nil
}

// Append adds items at the end.
func (a *Array[T]) Append(items ...T) error {
	if err := a.Grow(len(items)); err != nil {
		return err
	}
	a.Items = append(a.Items, items...)
	return nil
}

// DiscardBefore may return the memory of the items before index to the system, which leaves them unspecified. The
// budget remains charged for them. index must not decrease until Reset.
func (a *Array[T]) DiscardBefore(index int) {
	a.region.Discard(a.discardedCount, index)
	a.discardedCount = index
}

// Reset sets the length to zero, and keeps the memory.
func (a *Array[T]) Reset() { a.Items, a.discardedCount = a.Items[:0], 0 }

// Release frees the array's memory, and leaves it empty.
func (a *Array[T]) Release() {
	a.Items = nil
	a.region.Release()
	a.reservation.Release()
}
