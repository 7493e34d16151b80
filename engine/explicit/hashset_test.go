package explicit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"bmc/engine"
	"bmc/internal/wordhash"
)

func newTestSet(t testing.TB, config SetConfig) VisitedSet {
	config.Task.Workers = 4
	set := NewHashSet(t.Context(), config)
	t.Cleanup(set.Release)
	return set
}

// insertWords inserts states of one word, with their indices as sources, and returns their handles.
func insertWords(t testing.TB, in Inserter, sequence Sequence, keys, states []uint64) []StateID {
	transitions := Transitions{Sequence: sequence, Keys: keys, States: states}
	for i := range keys {
		transitions.Sources = append(transitions.Sources, uint32(i))
	}
	if err := in.Insert(&transitions); err != nil {
		t.Error(err)
	}
	return slices.Clone(transitions.Targets)
}

// finishLevel returns the new states, which have one word.
func finishLevel(t testing.TB, set VisitedSet) (states []uint64) {
	err := set.FinishLevel(func(winners *Transitions) error {
		states = resize(states, len(states)+len(winners.Targets))
		return set.LoadStates(states[len(states)-len(winners.Targets):], winners.Targets)
	})
	if err != nil {
		t.Fatal(err)
	}
	return states
}

func TestEqualHashesAreNotMerged(t *testing.T) {
	// The hash of {a, b} depends only on Mix(0, a) ^ b.
	var states []uint64
	for a := range uint64(3000) {
		states = append(states, a, wordhash.Mix(0, a))
	}
	if wordhash.Sum(states[:2]) != wordhash.Sum(states[2:4]) {
		t.Fatal("the states of this test no longer collide")
	}
	set := newTestSet(t, SetConfig{Width: 2})
	in, transitions := set.NewInserter(), Transitions{Keys: states, States: states, Sources: make([]uint32, len(states)/2)}
	for range 2 {
		actual := make([]uint64, len(states))
		if err := in.Insert(&transitions); err != nil {
			t.Fatal(err)
		}
		if err := set.LoadStates(actual, transitions.Targets); err != nil || !slices.Equal(actual, states) || set.Len() != 3000 {
			t.Fatalf("%d states, %v; expected the 3000 that were inserted", set.Len(), err)
		}
	}
}

func TestFirstTransitionInSearchOrderWins(t *testing.T) {
	set := newTestSet(t, SetConfig{Width: 1, KeyWidth: 1})
	first, second, third := set.NewInserter(), set.NewInserter(), set.NewInserter()
	insertWords(t, third, 3, []uint64{1, 2, 3, 4}, []uint64{31, 32, 33, 34})
	insertWords(t, second, 2, []uint64{3, 2, 5}, []uint64{23, 22, 25})
	insertWords(t, first, 1, []uint64{2, 2}, []uint64{12, 112})
	if actual, expected := finishLevel(t, set), []uint64{12, 23, 25, 31, 34}; !slices.Equal(actual, expected) {
		t.Errorf("level 1 is %v, expected %v", actual, expected)
	}
	// The states of the previous level share a block with one that a later sequence number inserts.
	insertWords(t, third, 5, []uint64{6}, []uint64{56})
	ids := insertWords(t, first, 4, []uint64{1, 6}, []uint64{41, 46})
	if actual, expected := finishLevel(t, set), []uint64{46}; !slices.Equal(actual, expected) {
		t.Errorf("level 2 is %v, expected %v", actual, expected)
	}
	actual := make([]uint64, 2)
	if err := set.LoadStates(actual, ids); err != nil || !slices.Equal(actual, []uint64{31, 46}) {
		t.Errorf("the stored states are %v, %v; expected 31 and 46", actual, err)
	}
}

func TestConcurrentInsertionAndGrowth(t *testing.T) {
	const inserterCount, stateCount, chunkSize = 4, 700_000, 1000
	expected := make([]uint64, stateCount)
	for i := range expected {
		expected[i] = uint64(i)
	}
	set := newTestSet(t, SetConfig{Width: 1})
	var inserters []Inserter
	for range inserterCount {
		inserters = append(inserters, set.NewInserter())
	}
	// Every inserter inserts all chunks. Only the first in search order has them ascending.
	ids := make([][]StateID, inserterCount)
	err := engine.RunParallel(inserterCount, inserterCount, func(job int) error {
		ids[job] = make([]StateID, stateCount)
		for i := range stateCount / chunkSize {
			start := (i + job*7) * chunkSize % stateCount
			chunk := expected[start:][:chunkSize]
			copy(ids[job][start:], insertWords(t, inserters[job], Sequence(job), chunk, chunk))
		}
		return nil
	})
	if actual := finishLevel(t, set); err != nil || set.Len() != stateCount || !slices.Equal(actual, expected) {
		t.Fatalf("%d states and a level of %d, %v; expected %d in ascending order", set.Len(), len(actual), err, stateCount)
	}
	for job := range ids {
		if !slices.Equal(ids[job], ids[0]) {
			t.Errorf("inserters 0 and %d have different handles", job)
		}
	}
}

// Tables of more than 2^32 slots are too large to allocate in a test, but their slot format can be tested.
func TestSlotFormatPreservesHashAndHandle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for indexBits := 10; indexBits <= 44; indexBits++ {
		slotCount := 1 << indexBits
		format := newSlotFormat(slotCount)
		for range 1000 {
			hash, id := random.Uint64(), uint64(getCapacity(slotCount)-1)
			slot := format.getTag(hash) | id
			index := (format.getBucketIndex(hash) + random.Uint64N(60_000)) % uint64(slotCount)
			if actual := format.recoverHash(slot, index+uint64(len(bucket{}))); actual != hash&^overlapMask || slot&format.getIDMask() != id {
				t.Fatalf("2^%d slots: slot %x at %x has the hash %x, expected %x and the handle %x", indexBits, slot, index, actual, hash, id)
			}
		}
	}
}

// BenchmarkInsert inserts states of three words, each four times, in chunks of the size that a Batch flushes.
func BenchmarkInsert(b *testing.B) {
	const width, stateCount, chunkSize = 3, 1 << 21, flushWordCount / 4
	states := make([]uint64, width*chunkSize)
	transitions := Transitions{Keys: states, States: states, Sources: make([]uint32, chunkSize)}
	for b.Loop() {
		set, random := NewHashSet(b.Context(), SetConfig{Width: width}), rand.New(rand.NewPCG(1, 2))
		in := set.NewInserter()
		for range 4 * stateCount / chunkSize {
			for i := range chunkSize {
				states[width*i] = random.Uint64N(stateCount)
			}
			if err := in.Insert(&transitions); err != nil {
				b.Fatal(err)
			}
		}
		set.Release()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*4*stateCount), "ns/transition")
}
