// Package explicit is the breadth-first search behind every engine that enumerates states. A state is a fixed number of
// words, which only the engine interprets.
//
// Each level is first checked and then expanded, in batches that run in parallel. A successor passes through
//
//	Worker.Expand -> Worker.Canonicalize -> Worker.ComputeKeys -> VisitedSet -> TransitionSink
//
// and the new ones become the next frontier and an entry in the parent log, from which traces are read. Every stage
// takes many states at a time, because a call for each state would cost more than a bit-parallel expansion.
//
// The result does not depend on timing or on the number of workers. A level lists its states in the order in which a
// single worker would generate them, and the parent of a state is the first state that generated it. If an engine
// emits successors parent by parent, that is TLC's order.
package explicit

import (
	"context"

	"bmc/engine"
)

// Space describes a state space.
type Space struct {
	// Width is the number of words in a state.
	Width int
	// KeyWidth is the number of words in a key from Worker.ComputeKeys, or zero if each state is its own key.
	KeyWidth int
	// MinBatchSize is the smallest efficient batch. A batch has at most max(MinBatchSize, 256) states.
	MinBatchSize int
	// MinFlushSize is the smallest number of emitted states that Worker.Canonicalize processes efficiently.
	MinFlushSize int
	// MinOmittingSize is the size of the level before the bound from which Worker.CheckTargets is used. Below it, the
	// count of states is worth more than the time saved.
	MinOmittingSize int
	// HasLabels must be set if a worker calls Batch.ReserveLabeled.
	HasLabels bool
	// ExpandsLastLevel must be set if Worker.Expand calls Batch.Fail. A depth is then safe only after its expansion, and
	// the level at the bound is expanded too, with Batch.IsLastLevel set.
	ExpandsLastLevel bool
	// NewWorker is called for each goroutine that the search needs and for each exhausted Codec, never concurrently.
	NewWorker func() (Worker, error)
	// IsRestartable lets Run start with uncompressed states, and start again if there are too many. The workers must be
	// fast, and have no effect that a repetition changes.
	IsRestartable bool
	// NewVisitedSet, if not nil, replaces the default: NewHashSet if there is a Sink, and otherwise NewCompactSet.
	NewVisitedSet func(context.Context, SetConfig) VisitedSet
	// Sink, if not nil, receives the state graph.
	Sink TransitionSink

	// The fields below are for a task whose DiskMode is engine.OnDisk.

	// Name is a lowercase word that distinguishes the files of this search from those of others in the same check.
	Name string
	// ComputeFingerprint returns data that is equal for two searches of one model only if their states mean the same.
	ComputeFingerprint func() []byte
	// HasCodec must be set if the workers have a Codec. The states of a Failure are then encodings.
	HasCodec bool
}

// Worker holds an engine's functions for one goroutine. An error from any of them ends the search.
type Worker struct {
	// Initialize emits the initial states, with source 0, into an empty batch. Only the first worker's is called.
	Initialize func(*Batch) error
	// Check, if not nil, receives each distinct state once. It may call Fail and Drop.
	Check func(*Batch) error
	// Expand receives each state that was not dropped. It may call Reserve, Emit, FailStep and Abort.
	Expand func(*Batch) error
	// Codec is set if Space.HasCodec is. Otherwise a search on disk stores the words of the states unchanged.
	Codec StateCodec

	// The hooks below may be nil. They run inside the Batch methods that Initialize and Expand call, so they must not
	// share buffers with those two.

	// Canonicalize replaces each of the emitted states with an equivalent one. Traces consist of the replacements.
	Canonicalize func(states []uint64) error
	// ComputeKeys writes the key of each of the states, which were emitted for the level at depth. Of the states with
	// equal keys, only the first in search order is checked and expanded.
	ComputeKeys func(keys, states []uint64, depth int) error
	// CheckTargets returns the first of the emitted states that has a failure of the lowest rank, or -1. It lets the
	// search check a large level at its bound without storing it, and replaces Check and Expand for that level. The Levels
	// of the Result then end one before the bound.
	CheckTargets func(states []uint64) (index int, reason Reason, err error)
}

// TransitionSink receives the state graph.
type TransitionSink interface {
	// AddTransitions receives emitted transitions with their Targets, including duplicates and the transitions to
	// states that are dropped later. Calls with different sequence numbers may be concurrent and in any order.
	AddTransitions(*Transitions) error
	// AddLevel receives the states of a level that were not dropped, in search order. It is called after all
	// transitions from the previous level were added.
	AddLevel(ids []StateID) error
}

// Reason identifies what failed. Of the failures at the smallest depth, the first one with the lowest Rank is
// reported. The search does not interpret the other fields.
type Reason struct {
	Rank  int
	Cause engine.Cause
	Check int
}

// Failure is a shortest behavior that fails.
type Failure struct {
	Reason
	// States is empty if the generation of the initial states failed.
	States [][]uint64
}

// Result corresponds to engine.Outcome. Levels omits a level that was not completely checked. If there is no initial
// state, or all are dropped, Levels is {0} and Proved is set.
type Result struct {
	Failure *Failure
	Proved  bool
	Levels  []int64
}
