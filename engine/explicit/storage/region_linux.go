package storage

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"bmc/engine"
)

const (
	hugePageBytes  = 2 << 20
	minMappedBytes = 128 << 10
	// A huge page is resident as a whole, so a sequential region uses them only when that wastes a small fraction.
	minSequentialHugeBytes = 4 * hugePageBytes
)

// Grow extends the region to itemCount items. Its error wraps engine.ErrMemory or disk.ErrStorage.
func (r *Region[T]) Grow(itemCount int) error {
	byteCount := getByteSize[T](itemCount)
	if byteCount < minMappedBytes {
		r.growOnHeap(itemCount)
		return nil
	}
	size := (byteCount + hugePageBytes - 1) &^ (hugePageBytes - 1)
	err := r.growFile(size)
	if err != nil {
		return err
	}
	var mapping []byte
	switch {
	case r.mapping != nil:
		mapping, err = unix.Mremap(r.mapping, size, unix.MREMAP_MAYMOVE)
	case r.file != nil:
		mapping, err = unix.Mmap(r.file.Descriptor(), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	default:
		mapping, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	}
	if err != nil {
		return fmt.Errorf("%w: cannot map %d MiB: %w", engine.ErrMemory, size>>20, err)
	}
	advice := unix.MADV_NOHUGEPAGE
	if byteCount >= minSequentialHugeBytes || r.IsRandomAccess && byteCount >= hugePageBytes/2 {
		advice = unix.MADV_HUGEPAGE
	}
	_ = unix.Madvise(mapping, advice) // only a hint
	items := unsafe.Slice((*T)(unsafe.Pointer(&mapping[0])), itemCount)
	if r.mapping == nil {
		copy(items, r.Items)
	}
	r.Items, r.mapping = items, mapping
	return nil
}

// growFile extends the region's file to size bytes, if the region has a PagingDirectory.
func (r *Region[T]) growFile(size int) (err error) {
	if r.PagingDirectory == nil {
		return nil
	}
	if r.file == nil {
		r.file, err = r.PagingDirectory.CreatePagingFile()
	}
	if err != nil {
		return err
	}
	return r.file.Grow(int64(size))
}

// PrefaultAfter faults in the successor of each huge page that starts between the items from and to. Without it, all
// the workers that fill a region would fault on its next page at once, and each would clear a page.
func (r *Region[T]) PrefaultAfter(from, to int) {
	getOffset := func(item int) int { return min((getByteSize[T](item)/hugePageBytes+2)*hugePageBytes, len(r.mapping)) }
	if pages := r.mapping[getOffset(from):getOffset(to)]; len(pages) > 0 {
		_ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE) // only a hint
	}
}

// Discard frees each huge page that ends between the items from and to. A small region keeps its pages, which would be
// slow to fault in again.
func (r *Region[T]) Discard(from, to int) {
	getOffset := func(item int) int { return min(getByteSize[T](item)&^(hugePageBytes-1), len(r.mapping)) }
	if pages := r.mapping[getOffset(from):getOffset(to)]; len(pages) > 0 && len(r.mapping) > minSequentialHugeBytes {
		_ = unix.Madvise(pages, unix.MADV_DONTNEED) // only a hint
	}
}

// Release frees the region's memory, and leaves it empty.
func (r *Region[T]) Release() {
	if r.mapping != nil {
		_ = unix.Munmap(r.mapping) // fails only for a range that is not mapped
	}
	if r.file != nil {
		r.file.Close()
	}
	r.Items, r.mapping, r.file = nil, nil, nil
}
