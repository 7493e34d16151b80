package partition

// A successor file has three parts. First come blocks of records, each for one partition. Then each partition that has
// records has an index: one block with the ranges of its blocks. Last is the directory: one block for each partition,
// with its number of records and the range of its index.

import (
	"bmc/engine/disk"
	"bmc/engine/explicit/storage"
)

const (
	// directoryEntryWords is the size of a block of the directory, with its header.
	directoryEntryWords = 4
	// Blocks larger than maxBlockWords save no measurable time in system calls.
	minBlockWords, maxBlockWords = 1 << 6, 1 << 12
)

// SuccessorFile identifies a finished successor file.
type SuccessorFile struct {
	Name            string
	DirectoryOffset int64
}

// SuccessorWriter writes successor files, one at a time.
type SuccessorWriter struct {
	format     Format
	indexShift uint
	blockWords int
	writer     disk.Writer
	name       string
	buckets    []bucket
}

// bucket is the part of a SuccessorWriter for one partition.
type bucket struct {
	pending     []uint64
	recordCount uint64
	index       []uint64
}

// NewSuccessorWriter returns a writer whose buffers take about maxBytes, which it adds to memory.
func NewSuccessorWriter(format Format, maxBytes int64, memory *storage.Reservation) (*SuccessorWriter, error) {
	blockWords := int(min(max(maxBytes/wordBytes/int64(format.Count), minBlockWords), maxBlockWords))
	w := &SuccessorWriter{format: format, indexShift: 64 - format.getIndexBits(), blockWords: blockWords, buckets: make([]bucket, format.Count)}
	return w, memory.Add(int64(wordBytes * blockWords * format.Count))
}

// Open starts the named file.
func (w *SuccessorWriter) Open(workspace *disk.Workspace, name string) error {
	for i, b := range w.buckets {
		w.buckets[i] = bucket{pending: b.pending[:0], index: b.index[:0]}
	}
	w.name = name
	return w.writer.Open(workspace, name, 0)
}

// Close closes an unfinished file.
func (w *SuccessorWriter) Close() { w.writer.Close() }

// Add writes a record. state is empty if Format.StateWidth is zero.
func (w *SuccessorWriter) Add(link Link, key, state []uint64) error {
	b := &w.buckets[hashKey(key)>>w.indexShift]
	if len(b.pending)+1+len(key)+len(state) > cap(b.pending) {
		if err := w.flushBucket(b); err != nil {
			return err
		}
		if b.pending == nil {
			b.pending = make([]uint64, 0, w.blockWords)
		}
	}
	b.pending = appendWords(appendWords(append(b.pending, uint64(link)), key), state)
	b.recordCount++
	return nil
}

func (w *SuccessorWriter) flushBucket(b *bucket) error {
	if len(b.pending) == 0 {
		return nil
	}
	written, err := w.writer.WriteBlock(b.pending)
	b.pending, b.index = b.pending[:0], append(b.index, uint64(written.From), uint64(written.To))
	return err
}

// Finish completes and closes the file.
func (w *SuccessorWriter) Finish() (file SuccessorFile, err error) {
	indexRanges := make([]disk.Range, len(w.buckets))
	for i := range w.buckets {
		b := &w.buckets[i]
		if b.recordCount == 0 {
			continue
		}
		if err := w.flushBucket(b); err != nil {
			return file, err
		}
		indexRanges[i], err = w.writer.WriteBlock(b.index)
		if err != nil {
			return file, err
		}
	}
	file = SuccessorFile{w.name, w.writer.Offset()}
	entry := make([]uint64, directoryEntryWords-1)
	for i, index := range indexRanges {
		entry[0], entry[1], entry[2] = w.buckets[i].recordCount, uint64(index.From), uint64(index.To)
		if _, err := w.writer.WriteBlock(entry); err != nil {
			return file, err
		}
	}
	return file, w.writer.Finish()
}

// Successors lists the records of one partition in several successor files.
type Successors struct {
	RecordCount int64
	indexes     []successorIndex
}

type successorIndex struct {
	fileName string
	blocks   disk.Range
}

// SuccessorReader reads successor files for one goroutine.
type SuccessorReader struct {
	Workspace *disk.Workspace
	reader    disk.Reader
	index     []uint64
}

// Close closes any open file.
func (r *SuccessorReader) Close() { r.reader.Close() }

// ListSuccessors returns the records that the files hold for each partition from first up to end.
func (r *SuccessorReader) ListSuccessors(files []SuccessorFile, first, end int) ([]Successors, error) {
	lists := make([]Successors, end-first)
	for _, file := range files {
		if err := r.reader.Open(r.Workspace, file.Name); err != nil {
			return nil, err
		}
		entries := disk.Range{From: file.DirectoryOffset + int64(first)*directoryEntryWords, To: file.DirectoryOffset + int64(end)*directoryEntryWords}
		remaining := lists
		err := r.reader.ReadRange(entries, func(entry []uint64) error {
			if list := &remaining[0]; entry[0] > 0 {
				list.RecordCount += int64(entry[0])
				list.indexes = append(list.indexes, successorIndex{file.Name, disk.Range{From: int64(entry[1]), To: int64(entry[2])}})
			}
			remaining = remaining[1:]
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// ReadRecords passes the concatenated records to yield, in the order of the files and then of their generation.
func (r *SuccessorReader) ReadRecords(successors Successors, yield func(records []uint64) error) error {
	for _, index := range successors.indexes {
		if err := r.reader.Open(r.Workspace, index.fileName); err != nil {
			return err
		}
		r.reader.SetRange(index.blocks)
		ranges, err := r.reader.ReadBlock()
		if err != nil {
			return err
		}
		r.index = append(r.index[:0], ranges...)
		for i := 0; i < len(r.index); i += 2 {
			if err := r.reader.ReadRange(disk.Range{From: int64(r.index[i]), To: int64(r.index[i+1])}, yield); err != nil {
				return err
			}
		}
	}
	return nil
}
