package storage

import (
	"fmt"
	"os"

	"bmc/engine"
	"bmc/engine/disk"
)

// maxTailBytes is the size beyond which a Log moves its bytes to its file.
const maxTailBytes = 2 << 20

// Log is an append-only sequence of bytes that is rarely read. A long one is kept in a temporary file that has no name,
// so that it disappears with the process. If no such file can be created or extended, the rest stays in memory.
type Log struct {
	file      *os.File
	fileBytes int64
	hasFailed bool
	// tail holds the bytes that follow those of the file.
	tail *Array[byte]
}

// NewLog returns an empty log, which charges budget for the bytes in memory.
func NewLog(budget *engine.MemoryBudget) *Log { return &Log{tail: NewArray[byte](budget)} }

// Len returns the number of bytes.
func (l *Log) Len() int64 { return l.fileBytes + int64(len(l.tail.Items)) }

// Append adds data at the end. Its error wraps engine.ErrMemory.
func (l *Log) Append(data []byte) error {
	if len(l.tail.Items)+len(data) > maxTailBytes && l.tryWrite(l.tail.Items) {
		l.tail.Reset()
		if l.tryWrite(data) {
			return nil
		}
	}
	return l.tail.Append(data...)
}

// tryWrite appends data to the file, and reports whether that succeeded.
func (l *Log) tryWrite(data []byte) bool {
	if l.file == nil && !l.hasFailed {
		l.file = disk.CreateUnnamedFile()
	}
	if l.file == nil || l.hasFailed {
		l.hasFailed = true
		return false
	}
	if _, err := l.file.WriteAt(data, l.fileBytes); err != nil {
		l.hasFailed = true
		return false
	}
	l.fileBytes += int64(len(data))
	return true
}

// ReadAt fills data from the given offset. The range must be within Len.
func (l *Log) ReadAt(data []byte, offset int64) error {
	fromFile := min(int64(len(data)), max(l.fileBytes-offset, 0))
	if fromFile > 0 {
		if _, err := l.file.ReadAt(data[:fromFile], offset); err != nil {
			return fmt.Errorf("cannot read the trace from a temporary file: %w", err)
		}
	}
	copy(data[fromFile:], l.tail.Items[max(offset-l.fileBytes, 0):])
	return nil
}

// Release frees the log's memory and deletes its file.
func (l *Log) Release() {
	l.tail.Release()
	if l.file != nil {
		_ = l.file.Close() // the content is no longer needed
	}
}
