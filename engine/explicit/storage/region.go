// Package storage holds the large arrays of an explicit search, and charges them to the memory budget.
//
// Where the system allows it, a large array is mapped outside Go's heap. It then grows without a copy, its unused
// capacity takes no physical memory, and it does not raise the garbage collector's heap target. Its element type must
// contain no pointer, and no slice of it may be used after it grows or is released.
package storage

import (
	"unsafe"

	"bmc/engine/disk"
)

// Region is a growable block of zero-initialized items. It is not charged to a budget. The zero value is empty.
type Region[T any] struct {
	Items []T
	// IsRandomAccess requests huge pages even for a small region, to avoid TLB misses.
	IsRandomAccess bool
	// PagingDirectory, if not nil, receives a file from which a large region is mapped, where the system allows it.
	PagingDirectory *disk.Directory
	file            *disk.PagingFile
	mapping         []byte // the memory of Items, if it is outside Go's heap
}

func getByteSize[T any](itemCount int) int {
	var item T
	return itemCount * int(unsafe.Sizeof(item))
}

func (r *Region[T]) growOnHeap(itemCount int) {
	items := make([]T, itemCount)
	copy(items, r.Items)
	r.Items = items
}
