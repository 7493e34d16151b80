package replay

import (
	"slices"

	"bmc/tla/eval"
	"bmc/tla/ir"
	"bmc/tla/value"
)

// This file keeps the memory of a logValidator independent of the length of the log.

const (
	// After each truncationInterval entries, only the ancestors from the last excerptLength entries are kept.
	truncationInterval, excerptLength = 100, 10
	// minStoreGrowth is the number of bytes by which a store grows before it is replaced.
	minStoreGrowth = 2 << 20
)

func (v *logValidator) releaseMemory() {
	if v.entryCount%truncationInterval == 0 {
		for _, node := range v.layer {
			for node.parents != nil && node.entryIndex >= v.entryCount-excerptLength-1 {
				node = node.parents[0]
			}
			if node != rootLayer[0] {
				node.parents = nil
			}
		}
	}
	if v.model.Store.Bytes() > v.storeLimit {
		v.replaceStore()
	}
}

// replaceStore continues in a new fork of the model's store, because a store never frees a value.
func (v *logValidator) replaceStore() {
	model := *v.base
	model.Store = v.base.Store.Fork()
	if v.matcher != nil {
		importCandidates(model.Store.NewImporter(v.model.Store), v.layer)
	}
	v.storeLimit = 2*model.Store.Bytes() + minStoreGrowth
	saved := NewLogFormat(model.Store, v.options.HasWholeObjects)
	saved.Steps = make([]SavedStep, 2)
	v.matcher = newMatcher(v.ctx, &model, saved)
	v.maxStates = v.options.MaxStates
	v.calls = newCallSelector(v.matcher)
	checker := eval.New(v.ctx, &model, eval.Environment{})
	v.stateChecks, v.stepChecks = newCheckList(checker, &model, ir.EveryState), newCheckList(checker, &model, ir.EveryStep)
}

func newCheckList(evaluator *eval.Evaluator, model *ir.Model, kind ir.CheckKind) checkList {
	var formulas []ir.Formula
	var indices []int
	for index, check := range model.Checks {
		if check.Kind == kind {
			formulas, indices = append(formulas, check.Formula), append(indices, index)
		}
	}
	return checkList{evaluator.Conditions(formulas), indices}
}

// importCandidates replaces the values of layer, of its ancestors and of their failures.
func importCandidates(importer *value.Importer, layer []*candidate) {
	isImported, isFailureImported := map[*candidate]bool{}, map[*logFailure]bool{}
	for _, node := range layer {
		if failure := node.failure; failure != nil && !isFailureImported[failure] {
			isFailureImported[failure] = true
			for i := range failure.path {
				failure.path[i].state = importer.ImportAll(failure.path[i].state)
			}
		}
		for ; node.parents != nil && !isImported[node]; node = node.parents[0] {
			isImported[node], node.state = true, importer.ImportAll(node.state)
		}
	}
}

// copyPath returns the ancestors of node, oldest first, and node. If they do not start in an initial state, it returns
// only the last ones.
func copyPath(node *candidate) (path []candidate) {
	for ; node.parents != nil; node = node.parents[0] {
		path = append(path, candidate{state: node.state, logPosition: node.logPosition})
	}
	if len(path) > 0 && !path[len(path)-1].isInitial {
		path = path[:min(len(path), excerptLength+1)]
	}
	slices.Reverse(path)
	return path
}
