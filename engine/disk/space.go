package disk

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/dustin/go-humanize"
)

const (
	// A search leaves free one part in freeSpaceDivisor of its file system, but no more than maxFreeBytes.
	freeSpaceDivisor, maxFreeBytes = 20, 4 << 30
	// measurementBytes is the number of bytes written between two measurements of the free space.
	measurementBytes = 1 << 20
)

// fileSystemSpace describes the file system of a directory.
type fileSystemSpace struct {
	totalBytes, availableBytes uint64
	isInMemory                 bool
}

// reserveSpace accounts for byteCount more bytes, or returns an error that wraps ErrFull.
func (d *Directory) reserveSpace(byteCount int64) error {
	if usedBytes := d.usedBytes.Add(byteCount); d.MaxBytes > 0 && usedBytes > d.MaxBytes {
		return fmt.Errorf("%w: the limit is %s", ErrFull, humanize.IBytes(uint64(d.MaxBytes)))
	}
	after := d.writtenBytes.Add(byteCount)
	if before := after - byteCount; before > 0 && before/measurementBytes == after/measurementBytes {
		return nil
	}
	space, err := measureSpace(d.Root.path)
	if err != nil {
		return wrapIOError(err)
	}
	if minFreeBytes := min(space.totalBytes/freeSpaceDivisor, maxFreeBytes); space.availableBytes < minFreeBytes+uint64(byteCount) {
		return fmt.Errorf("%w: the file system of %s has only %s free", ErrFull, d.Root.path, humanize.IBytes(space.availableBytes))
	}
	return nil
}

// wrapIOError makes an error of the file system, which may be nil, wrap ErrStorage.
func wrapIOError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return fmt.Errorf("%w: %w", ErrFull, err)
	}
	return fmt.Errorf("%w: %w", errIO, err)
}
