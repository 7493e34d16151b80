package disk

// A large file is a sequence of blocks of words, in the machine's byte order. A block starts with a header word, which
// holds the number of words after it in its low half and their checksum in its high half. Offsets count words.

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"unsafe"
)

const (
	wordBytes = 8
	// bufferWords keeps the data of one system call in the L2 cache.
	bufferWords = 1 << 14
)

// Range is the part of a file between two block boundaries.
type Range struct{ From, To int64 }

func asBytes(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), wordBytes*len(words))
}

func computeHeader(seed uint32, offset int64, words []uint64) uint64 {
	checksum := crc32.Update(seed^uint32(offset)^uint32(offset>>32), getChecksumTable(), asBytes(words))
	return uint64(checksum)<<32 | uint64(len(words))
}

// Writer writes blocks. The zero Writer is closed. It can be opened any number of times, and keeps its buffer.
type Writer struct {
	workspace *Workspace
	file      *os.File
	buffer    *bufio.Writer
	seed      uint32
	offset    int64
	header    [1]uint64
}

// Open creates the named file if necessary, and prepares to overwrite it from offset. It never truncates the file, so a
// job that runs twice cannot remove what a later job has appended.
func (w *Writer) Open(workspace *Workspace, name string, offset int64) error {
	w.Close()
	if workspace.directory.isClosed.Load() {
		return errClosed
	}
	file, err := os.OpenFile(workspace.getPath(name), os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return wrapIOError(err)
	}
	if w.buffer == nil {
		w.buffer = bufio.NewWriterSize(nil, wordBytes*bufferWords)
	}
	w.buffer.Reset(io.NewOffsetWriter(file, wordBytes*offset))
	w.workspace, w.file, w.seed, w.offset = workspace, file, workspace.getSeed(name), offset
	return nil
}

// Offset returns the offset of the next block.
func (w *Writer) Offset() int64 { return w.offset }

// WriteBlock appends a block of at least one word, and returns its range.
func (w *Writer) WriteBlock(words []uint64) (Range, error) {
	written := Range{w.offset, w.offset + 1 + int64(len(words))}
	if err := w.workspace.directory.reserveSpace(wordBytes * (written.To - written.From)); err != nil {
		return Range{}, err
	}
	w.header[0], w.offset = computeHeader(w.seed, w.offset, words), written.To
	_, _ = w.buffer.Write(asBytes(w.header[:])) // the next call returns the same error
	_, err := w.buffer.Write(asBytes(words))
	return written, wrapIOError(err)
}

// Finish writes the buffered blocks and closes the file.
func (w *Writer) Finish() error {
	err := cmp.Or(w.buffer.Flush(), w.file.Close())
	w.file = nil
	return wrapIOError(err)
}

// Close closes the file, if it is open, and discards the buffered blocks.
func (w *Writer) Close() {
	if w.file != nil {
		_ = w.file.Close() // nothing refers to an unfinished file
		w.file = nil
	}
}

// Reader reads and verifies blocks. The zero Reader is closed. It can be opened any number of times, and keeps its
// buffer.
type Reader struct {
	workspace *Workspace
	name      string
	file      *os.File
	seed      uint32
	remaining Range
	// pending is the part of buffer that holds the first words of remaining.
	buffer, pending []uint64
}

// Open opens the named file.
func (r *Reader) Open(workspace *Workspace, name string) error {
	r.Close()
	file, err := os.Open(workspace.getPath(name))
	if errors.Is(err, fs.ErrNotExist) {
		return workspace.NewDamageError(name, "it is missing")
	}
	r.workspace, r.name, r.file, r.seed = workspace, name, file, workspace.getSeed(name)
	return wrapIOError(err)
}

// Close closes the file, if it is open.
func (r *Reader) Close() {
	if r.file != nil {
		_ = r.file.Close() // it was only read
		r.file = nil
	}
}

// SetRange selects the blocks that ReadBlock returns.
func (r *Reader) SetRange(blocks Range) { r.remaining, r.pending = blocks, nil }

// ReadBlock returns the next block, which is valid until the next call, or nil at the end of the range.
func (r *Reader) ReadBlock() ([]uint64, error) {
	if r.remaining.From >= r.remaining.To {
		return nil, nil
	}
	if err := r.fillPending(1); err != nil {
		return nil, err
	}
	header := r.pending[0]
	wordCount := 1 + int64(uint32(header))
	if wordCount == 1 || wordCount > r.remaining.To-r.remaining.From {
		return nil, r.newChecksumError()
	}
	if err := r.fillPending(int(wordCount)); err != nil {
		return nil, err
	}
	block := r.pending[1:wordCount]
	if computeHeader(r.seed, r.remaining.From, block) != header {
		return nil, r.newChecksumError()
	}
	r.pending, r.remaining.From = r.pending[wordCount:], r.remaining.From+wordCount
	return block, nil
}

// ReadRange passes each block of the range to yield.
func (r *Reader) ReadRange(blocks Range, yield func(block []uint64) error) error {
	r.SetRange(blocks)
	for {
		block, err := r.ReadBlock()
		if block == nil {
			return err
		}
		if err := yield(block); err != nil {
			return err
		}
	}
}

func (r *Reader) newChecksumError() error {
	return r.workspace.NewDamageError(r.name, fmt.Sprintf("the checksum of the block at byte %d does not match", wordBytes*r.remaining.From))
}

// fillPending makes r.pending hold at least wordCount words of the range.
func (r *Reader) fillPending(wordCount int) error {
	keptCount := len(r.pending)
	if keptCount >= wordCount {
		return nil
	}
	length := int(min(int64(max(wordCount, bufferWords)), r.remaining.To-r.remaining.From))
	r.buffer = slices.Grow(r.buffer[:0], length)[:length]
	copy(r.buffer, r.pending)
	r.pending = r.buffer
	_, err := r.file.ReadAt(asBytes(r.buffer[keptCount:]), wordBytes*(r.remaining.From+int64(keptCount)))
	if errors.Is(err, io.EOF) {
		return r.workspace.NewDamageError(r.name, "it is truncated")
	}
	return wrapIOError(err)
}
