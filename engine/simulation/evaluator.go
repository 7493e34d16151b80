package simulation

import (
	"context"
	"math/rand/v2"
	"slices"

	"bmc/engine/replay"
	"bmc/engine/sequential"
	"bmc/tla/eval"
	"bmc/tla/value"
)

// maxStoreGrowth is the number of bytes of new values after which a worker drops its store, which never frees any.
const maxStoreGrowth = 64 << 20

// evaluatorRunner runs batches with the evaluator, in a fork of the model's store.
type evaluatorRunner struct {
	*simulator
	walker      *walker
	tester      *replay.LassoTester // nil without liveness properties
	storeLimit  int64
	actionOrder []int
}

// renewWalker replaces the walker if there is none, or if its store has grown too large.
func (r *evaluatorRunner) renewWalker() (err error) {
	if r.walker != nil && r.walker.Model.Store.Bytes() < r.storeLimit {
		return nil
	}
	model := *r.model
	model.Store = r.model.Store.Fork()
	r.storeLimit = model.Store.Bytes() + maxStoreGrowth
	r.walker = newWalker(sequential.NewChecker(r.ctx, &model, eval.NewSession(&model), r.task.Output, r.isStateful()))
	if len(model.Liveness) > 0 {
		r.tester, err = replay.NewLassoTester(r.ctx, &model)
	}
	return err
}

// runBatch implements batchRunner.
func (r *evaluatorRunner) runBatch(first int64, count int) (result batchResult) {
	if err := r.renewWalker(); err != nil {
		return batchResult{err: err}
	}
	w := r.walker
	if r.isStateful() { // there is only one worker
		copySession(w.Session, r.session, w.Model.Store.NewImporter(r.model.Store))
		defer func() { copySession(r.session, w.Session, r.model.Store.NewImporter(w.Model.Store)) }()
	}
	w.Session.Random = rand.New(r.model.Host.NewRandomSource(uint64(first)))
	r.actionOrder = r.actionOrder[:0]
	for action := range r.model.Actions {
		r.actionOrder = append(r.actionOrder, action)
	}
	clear(w.WitnessCounts)
	result.actionSteps = make([]int64, len(r.ActionNames))
	for result.runs < int64(count) && !result.endsRound() {
		w.Session.Statistics.Traces = first + result.runs + 1
		result.failure, result.err = r.runBehavior()
		result.runs++
		for _, action := range w.actions {
			result.actionSteps[r.nameIndices[action]]++
		}
	}
	result.witnessCounts = slices.Clone(w.WitnessCounts)
	if result.failure != nil {
		result.failure.importStates(r.model.Store.NewImporter(w.Model.Store))
	}
	return result
}

func copySession(target, source *eval.Session, importer *value.Importer) {
	target.Statistics, target.IsExitRequested = source.Statistics, source.IsExitRequested
	for key, v := range source.Registers {
		target.Registers[importer.Import(key)] = importer.Import(v)
	}
}

func (r *evaluatorRunner) runBehavior() (*failedBehavior, error) {
	w, random := r.walker, r.walker.Session.Random
	w.startBehavior(r.initialStates[random.IntN(len(r.initialStates))])
	for hasStepped := true; hasStepped && len(w.actions) < r.task.Bound; {
		if w.Session.IsExitRequested {
			return nil, errExitRequested
		}
		var err error
		hasStepped, err = w.takeRandomStep(r.actionOrder, random)
		if err != nil {
			return w.extractFailure(err)
		}
	}
	if r.tester != nil {
		if failure, err := w.findTemporalFailure(r.tester, random); failure != nil || err != nil {
			return failure, err
		}
	}
	return nil, context.Cause(r.ctx)
}
