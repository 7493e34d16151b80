package graph

import (
	"bmc/engine"
	"bmc/engine/explicit"
)

// Source generates the states and the labeled steps of a graph.
type Source struct {
	// Width, KeyWidth and MinBatchSize are those of an explicit.Space.
	Width, KeyWidth, MinBatchSize int
	// NewWorker returns the functions for one goroutine. Check must drop the states outside the constraints. Expand must
	// set Labeler.GetStutterLabels, and then, unless Batch.IsLastLevel is set, emit each allowed step that changes the
	// state, with its label.
	NewWorker func(*Labeler) (explicit.Worker, error)
	// HasParallelSteps is true if Expand emits a step once for each action that takes it. The step's label is then the
	// union of those that were emitted.
	HasParallelSteps bool
	// IsFast is true if an expansion costs no more than storing its steps, and no atom has an evaluation error. States
	// are then expanded several times, so that few steps are stored.
	IsFast bool
	// IsQuotient is true if each state of a fast source stands for several that agree on all atoms. Every lasso then has
	// an image that is no longer, but an image need not be a lasso.
	IsQuotient bool
	// MinFlushSize is that of explicit.Space.
	MinFlushSize int
}

// Failure is an engine.Failure whose states are those of a Source.
type Failure struct {
	Cause       engine.Cause
	Check, Loop int
	States      [][]uint64
}

// Outcome has the meaning of an engine.Outcome.
type Outcome struct {
	Failure      *Failure
	Proved       bool
	FairBehavior engine.FairBehavior
}

// WorkerFailure is the error of a search in which a worker reported a failure to its explicit.Batch.
type WorkerFailure struct{ explicit.Failure }

func (*WorkerFailure) Error() string { return "a worker ended the search for a lasso" }
