package explicit

import (
	"bmc/engine"
)

// StateID is the handle of a state in a VisitedSet. It may depend on timing, so it must never determine an order.
type StateID uint64

// NoState is not the handle of any state.
const NoState StateID = 0

// Sequence is the position of some transitions in search order. It increases from batch to batch and from level to
// level. One goroutine inserts all transitions with the same sequence number, in search order.
type Sequence uint64

// maxBatchSize bounds the elements of Transitions.Sources.
const maxBatchSize = 1 << 15

// Transitions is a list of transitions from one batch, as parallel slices. The receiver must not retain them.
type Transitions struct {
	Sequence Sequence
	// The source of transition i has the index FirstSource+Sources[i] in its level. That of an initial state is 0.
	FirstSource int
	Sources     []uint32
	// Labels is empty unless SetConfig.HasLabels is set.
	Labels []uint32
	// States holds the words of the targets, and Keys their keys. They are the same slice if SetConfig.KeyWidth is 0.
	States, Keys []uint64
	// Targets holds the handles of the targets. The VisitedSet assigns it.
	Targets []StateID
}

// VisitedSet stores the states of a search, and removes duplicates. Two states are duplicates if their keys are equal.
//
// Insert returns no result, so an implementation may detect duplicates immediately, as the hash set does, or buffer
// the transitions until FinishLevel at the latest, as the compact set does. The search keeps only handles, so an
// implementation may also store states in any lossless encoding.
type VisitedSet interface {
	// NewInserter returns an Inserter for one goroutine. It may be called while other inserters are in use.
	NewInserter() Inserter
	// FinishLevel yields, in search order, the first transition to each state that is new since the previous call.
	// The yielded transitions have no States or Keys. No insertion runs concurrently.
	FinishLevel(yield func(*Transitions) error) error
	// LoadStates writes the words of states that FinishLevel has yielded. It is safe for concurrent use.
	LoadStates(words []uint64, ids []StateID) error
	// Len returns the number of distinct states that are known. It is safe for concurrent use.
	Len() int64
	// Release frees all memory of the set and its inserters.
	Release()
}

// Inserter adds states to a VisitedSet.
type Inserter interface {
	// Insert adds the targets of the transitions. The sequence numbers of successive calls must not decrease.
	Insert(*Transitions) error
	// FinishBatch follows the last Insert of each batch, even if there was none, with a sequence number of that batch.
	FinishBatch(Sequence) error
}

// SetConfig holds the parameters of a VisitedSet.
type SetConfig struct {
	// These fields are those of the Space.
	Width, KeyWidth int
	HasLabels       bool
	// Sink, if not nil, must receive each inserted transition before FinishLevel returns.
	Sink TransitionSink
	// Task provides the memory budget, and the number of workers for parallel maintenance.
	Task engine.Task
}
