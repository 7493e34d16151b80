package explicit

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"bmc/engine"
	"bmc/internal/wordhash"
)

// insertBatch inserts the states as the batch with the given number. Nil keys are the states themselves.
func insertBatch(t testing.TB, in Inserter, number, width int, keys, states []uint64) {
	if keys == nil {
		keys = states
	}
	transitions := Transitions{Sequence: Sequence(number) * sequencesPerBatch, Keys: keys, States: states, Sources: make([]uint32, len(states)/width)}
	if err := errors.Join(in.Insert(&transitions), in.FinishBatch(transitions.Sequence)); err != nil {
		t.Error(err)
	}
}

func listNewIDs(t testing.TB, set VisitedSet) (ids []StateID) {
	err := set.FinishLevel(func(winners *Transitions) error {
		ids = append(ids, winners.Targets...)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return ids
}

func TestCompactSetOrdersBatches(t *testing.T) {
	set := NewCompactSet(t.Context(), SetConfig{Width: 1, KeyWidth: 1})
	defer set.Release()
	first, second, third := set.NewInserter(), set.NewInserter(), set.NewInserter()
	insertBatch(t, third, 2, 1, []uint64{1, 2, 3, 0}, []uint64{31, 32, 33, 0})
	insertBatch(t, second, 1, 1, []uint64{3, 2, 5}, []uint64{23, 22, 25})
	if err := set.FinishLevel(nil); !errors.Is(err, engine.ErrInternal) {
		t.Errorf("a level without batch 0 ends with %v, expected ErrInternal", err)
	}
	insertBatch(t, first, 0, 1, []uint64{2, 2}, []uint64{12, 112})
	if actual, expected := finishLevel(t, set), []uint64{12, 23, 25, 31, 0}; !slices.Equal(actual, expected) {
		t.Errorf("the level is %v, expected %v", actual, expected)
	}
	reserved := []uint64{reservedState}
	if err := first.Insert(&Transitions{Keys: reserved, States: reserved, Sources: []uint32{0}}); !errors.Is(err, errReservedState) {
		t.Errorf("the reserved state is inserted with %v, expected errReservedState", err)
	}
}

// appendTestState appends state n of a model with two processes whose fields alternate. From state 100,000 on, the fields
// are correlated in another way, so that the first tree that is planned becomes a poor one.
func appendTestState(states []uint64, n uint64) []uint64 {
	a, b := n%509, n/509
	if n >= 100_000 {
		return append(states, a|(a+1)<<32, b|(b+1)<<32, 1<<63)
	}
	return append(states, a|b<<32, (a*7)|(b*7)<<32, 0)
}

func TestCompactSetReplansItsTree(t *testing.T) {
	const width, batchSize, workerCount = 3, 1000, 3
	for _, keyWidth := range []int{0, width} {
		budget := engine.NewMemoryBudget(1 << 30)
		set := NewCompactSet(t.Context(), SetConfig{Width: width, KeyWidth: keyWidth, Task: engine.Task{Workers: workerCount, Memory: budget}})
		inserters := []Inserter{set.NewInserter(), set.NewInserter(), set.NewInserter()}
		var expected []uint64
		var ids []StateID
		firstBatch := 0
		// Each level also repeats all earlier states.
		for _, stateCount := range []int{10_000, 40_000, 100_000, 300_000, 310_000} {
			for n := len(expected) / width; n < stateCount; n++ {
				expected = appendTestState(expected, uint64(n))
			}
			_ = engine.RunParallel(workerCount, workerCount, func(job int) error {
				for i := job; i < stateCount/batchSize; i += workerCount {
					insertBatch(t, inserters[job], firstBatch+i, width, nil, expected[i*batchSize*width:][:batchSize*width])
				}
				return nil
			})
			firstBatch += stateCount / batchSize
			ids = append(ids, listNewIDs(t, set)...)
		}
		actual := make([]uint64, len(ids)*width)
		if err := set.LoadStates(actual, ids); err != nil || !slices.Equal(actual, expected) || set.Len() != int64(len(ids)) {
			t.Errorf("key width %d: %d handles and %d states, %v; expected the %d that were inserted", keyWidth, len(ids), set.Len(), err, len(expected)/width)
		}
		if treeCount := len(set.(*compactSet).keys.trees); treeCount != 3 {
			t.Errorf("key width %d: %d trees, expected 3", keyWidth, treeCount)
		}
		set.Release()
		if budget.Reserved() != 0 {
			t.Errorf("key width %d: %d bytes are reserved after Release", keyWidth, budget.Reserved())
		}
	}
}

func TestPlannerSeparatesIndependentFields(t *testing.T) {
	const width, stateCount = 4, 1 << 20
	random := rand.New(rand.NewPCG(1, 2))
	var sample []uint64
	for range 4096 {
		a, b := random.Uint64N(1024), random.Uint64N(1024)
		sample = append(sample, a|b<<32, b%32|a/32<<32, 7, a%32|b/32<<32)
	}
	planner := newTreePlanner(sample, width, stateCount)
	root := planner.planRoot()
	if fields := slices.Sorted(slices.Values(root.listFields())); !slices.Equal(fields, listAllFields(width)) {
		t.Fatalf("the tree has the fields %v, expected each once", fields)
	}
	for _, node := range root.listInnerNodes() {
		if actual := planner.estimateValueCount(planner.newFieldSet(node.listFields()...)); actual > 1100 {
			t.Errorf("the part %v has about %.0f values, expected 1,024", node.listFields(), actual)
		}
	}
}

func TestHandleTableMatchesMap(t *testing.T) {
	// The handles of the first two distributions have the first and the last line as their home.
	for _, skew := range []func(uint64) uint64{
		func(x uint64) uint64 { return x>>40 | 1 }, func(x uint64) uint64 { return ^(x >> 40) }, func(x uint64) uint64 { return x | 1 },
	} {
		table, known, random := newHandleTable(nil, 3), map[uint64]bool{}, rand.New(rand.NewPCG(1, 2))
		for range 100 {
			var actual, expected []uint64
			for range random.IntN(100) {
				handle := skew(wordhash.Sum([]uint64{random.Uint64N(2000)}))
				actual, expected = append(actual, handle), append(expected, handle)
				if known[handle] {
					expected[len(expected)-1] = 0
				}
				known[handle] = true
			}
			if err := table.insert(actual); err != nil || !slices.Equal(actual, expected) || table.count != len(known) {
				t.Fatalf("actual %x, %v; expected %x", actual, err, expected)
			}
		}
		table.release()
	}
}
