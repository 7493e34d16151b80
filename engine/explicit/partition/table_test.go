package partition

import (
	"slices"
	"testing"
)

func TestTableKeepsFirstRecordOfEachNewKey(t *testing.T) {
	for _, width := range []int{1, 2, 3, 4, 5, VariableWidth} {
		newKey := func(n uint64) []uint64 {
			if width == VariableWidth {
				return append([]uint64{2 + n%3}, slices.Repeat([]uint64{n}, int(1+n%3))...)
			}
			return append(make([]uint64, width-1), n)
		}
		var records, knownKeys []uint64
		var expected, actual []Link
		for i := range uint64(2000) {
			records = append(append(records, i), newKey(i%1000)...)
			if i%3 == 0 {
				knownKeys = append(knownKeys, newKey(i)...)
			} else if i < 1000 {
				expected = append(expected, Link(i))
			}
		}
		table := NewTable(Format{KeyWidth: width, Count: 1}, 1<<20, nil)
		if err := table.Reset(2000); err != nil {
			t.Fatal(err)
		}
		if unread, err := table.Insert(records); len(unread) > 0 || err != nil {
			t.Fatalf("width %d: %d words are unread, %v", width, len(unread), err)
		}
		table.RemoveKeys(knownKeys)
		err := table.ListRecords(make([]Record, 64), func(records []Record) error {
			for _, record := range records {
				actual = append(actual, record.Link)
			}
			return nil
		})
		if err != nil || !slices.Equal(actual, expected) {
			t.Errorf("width %d: actual %v, %v; expected %v", width, actual, err, expected)
		}
		table.Release()
	}
}

// BenchmarkRemoveKeys measures the loop that reads every earlier state at each level. One key in 16 is in the table.
func BenchmarkRemoveKeys(b *testing.B) {
	const keyCount, period = 1 << 19, 16
	var records, keys []uint64
	for n := range uint64(keyCount) {
		keys = append(keys, n, 7*n)
		if n%period == 0 {
			records = append(records, 0, n, 7*n)
		}
	}
	table := NewTable(Format{KeyWidth: 2, Count: 1}, 1<<24, nil)
	defer table.Release()
	if err := table.Reset(2 * keyCount / period); err != nil {
		b.Fatal(err)
	}
	if _, err := table.Insert(records); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		table.RemoveKeys(keys)
	}
}
