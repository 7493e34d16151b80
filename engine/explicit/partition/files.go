package partition

import (
	"cmp"
	"errors"
	"fmt"

	"bmc/engine/disk"
)

// Position is a point in the files of one partition. The zero Position is their start.
type Position struct {
	KeysOffset, DataOffset int64
	// StateCount is the number of states before the position, including dropped ones.
	StateCount int64
}

func getKeysName(partition int) string { return fmt.Sprintf("keys-%d", partition) }
func getDataName(partition int) string { return fmt.Sprintf("data-%d", partition) }

// Sync makes the files of a partition that has states durable.
func Sync(workspace *disk.Workspace, partition int) error {
	return cmp.Or(workspace.SyncFile(getKeysName(partition)), workspace.SyncFile(getDataName(partition)))
}

// Files reads and extends the partitions for one goroutine. Block i of a partition's keys and block i of its data
// belong to the same records.
type Files struct {
	Format
	Workspace *disk.Workspace

	keysReader, dataReader disk.Reader
	keysWriter, dataWriter disk.Writer
	records                []Record
	keys, data             []uint64
	stateCount             int64
}

// Close closes any open file.
func (f *Files) Close() {
	f.keysReader.Close()
	f.dataReader.Close()
	f.keysWriter.Close()
	f.dataWriter.Close()
}

// ReadKeys passes the concatenated keys of a partition, up to the position end, to yield.
func (f *Files) ReadKeys(partition int, end Position, yield func(keys []uint64) error) error {
	if end.StateCount == 0 {
		return nil
	}
	if err := f.keysReader.Open(f.Workspace, getKeysName(partition)); err != nil {
		return err
	}
	return f.keysReader.ReadRange(disk.Range{To: end.KeysOffset}, yield)
}

// ReadRecords passes the records of a partition between two positions to yield, as they were given to Append, with the
// ordinal of the first. They are valid until yield returns.
func (f *Files) ReadRecords(partition int, from, to Position, yield func(firstOrdinal int64, records []Record) error) error {
	if from == to {
		return nil
	}
	if err := cmp.Or(f.keysReader.Open(f.Workspace, getKeysName(partition)), f.dataReader.Open(f.Workspace, getDataName(partition))); err != nil {
		return err
	}
	ordinal := from.StateCount
	f.dataReader.SetRange(disk.Range{From: from.DataOffset, To: to.DataOffset})
	err := f.keysReader.ReadRange(disk.Range{From: from.KeysOffset, To: to.KeysOffset}, func(keys []uint64) error {
		data, err := f.dataReader.ReadBlock()
		if err != nil {
			return err
		}
		if !f.splitRecords(keys, data) {
			return f.Workspace.NewDamageError(getDataName(partition), "it does not match its keys")
		}
		ordinal += int64(len(f.records))
		return yield(ordinal-int64(len(f.records)), f.records)
	})
	if err == nil && ordinal != to.StateCount {
		return f.Workspace.NewDamageError(getKeysName(partition), fmt.Sprintf("it has %d states, expected %d", ordinal, to.StateCount))
	}
	return err
}

// splitRecords sets f.records, and reports whether the two blocks have equally many.
func (f *Files) splitRecords(keys, data []uint64) bool {
	f.records = f.records[:0]
	for len(keys) > 0 && len(data) > 0 {
		key, state := keys[:getLength(f.KeyWidth, keys)], data[1:][:getLength(f.StateWidth, data[1:])]
		record := Record{Link(data[0]), key, state}
		if f.StateWidth == 0 {
			record.State = key
		}
		f.records, keys, data = append(f.records, record), keys[len(key):], data[1+len(state):]
	}
	return len(keys)+len(data) == 0
}

var errRecordFound = errors.New("the record was found")

// FindRecord returns the record at a location before the position end. It is valid until the next read.
func (f *Files) FindRecord(location Location, end Position) (found Record, err error) {
	err = f.ReadRecords(location.Partition, Position{}, end, func(firstOrdinal int64, records []Record) error {
		if index := location.Ordinal - firstOrdinal; index < int64(len(records)) {
			found = records[index]
			return errRecordFound
		}
		return nil
	})
	if errors.Is(err, errRecordFound) {
		return found, nil
	}
	return found, cmp.Or(err, f.Workspace.NewDamageError(getKeysName(location.Partition), fmt.Sprintf("it has no state %d", location.Ordinal)))
}

// StartAppending prepares to write to a partition from the position end.
func (f *Files) StartAppending(partition int, end Position) error {
	f.stateCount = end.StateCount
	return cmp.Or(
		f.keysWriter.Open(f.Workspace, getKeysName(partition), end.KeysOffset),
		f.dataWriter.Open(f.Workspace, getDataName(partition), end.DataOffset))
}

// Append writes at least one record.
func (f *Files) Append(records []Record) error {
	keys, data := f.keys[:0], f.data[:0]
	for i := range records {
		record := &records[i]
		keys, data = appendWords(keys, record.Key), append(data, uint64(record.Link))
		if f.StateWidth != 0 {
			data = appendWords(data, record.State)
		}
	}
	f.keys, f.data, f.stateCount = keys, data, f.stateCount+int64(len(records))
	if f.stateCount > MaxOrdinal {
		return fmt.Errorf("%w: a partition has more than %d states", disk.ErrFull, MaxOrdinal)
	}
	_, keysErr := f.keysWriter.WriteBlock(keys)
	_, dataErr := f.dataWriter.WriteBlock(data)
	return cmp.Or(keysErr, dataErr)
}

// FinishAppending makes the appended records readable, and returns the new end of the partition.
func (f *Files) FinishAppending() (Position, error) {
	return Position{f.keysWriter.Offset(), f.dataWriter.Offset(), f.stateCount}, cmp.Or(f.keysWriter.Finish(), f.dataWriter.Finish())
}
