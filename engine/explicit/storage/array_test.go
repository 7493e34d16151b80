package storage

import (
	"errors"
	"testing"

	"bmc/engine"
)

func TestArrayGrowthPreservesItems(t *testing.T) {
	const length = 1 << 20
	budget := engine.NewMemoryBudget(1 << 30)
	array := NewArray[uint32](budget)
	for i := range uint32(length) {
		if err := array.Append(i); err != nil {
			t.Fatal(err)
		}
	}
	if err := array.Resize(2 * length); err != nil {
		t.Fatal(err)
	}
	for i, actual := range array.Items {
		if i < length && int(actual) != i || i >= length && actual != 0 {
			t.Fatalf("item %d is %d", i, actual)
		}
	}
	if actual, expected := budget.Reserved(), int64(4*2*length); actual < expected || actual > expected*21/20 {
		t.Errorf("%d bytes are reserved, expected about %d", actual, expected)
	}
	array.Release()
	if actual := budget.Reserved(); actual != 0 {
		t.Errorf("%d bytes are reserved after Release", actual)
	}
}

func TestArrayMemoryLimit(t *testing.T) {
	array := NewArray[uint64](engine.NewMemoryBudget(1 << 20))
	defer array.Release()
	if err := array.Resize(1 << 17); !errors.Is(err, engine.ErrMemory) || len(array.Items) != 0 {
		t.Errorf("length %d with error %v, expected 0 with ErrMemory", len(array.Items), err)
	}
}
