package explicit

import (
	"reflect"
	"slices"
	"testing"
)

func TestOmittedLastLevel(t *testing.T) {
	const bound = 9
	g := testGraph{size: 1 << 40}
	// Node n first occurs at depth n, on the path that always takes the second successor.
	for _, badNode := range []uint64{bound + 1, bound} {
		space, task := g.newSpace(nil), newTask(bound)
		task.InPortfolio = true
		worker, _ := space.NewWorker()
		worker.CheckTargets = func(states []uint64) (int, Reason, error) {
			return slices.IndexFunc(slices.Collect(slices.Chunk(states, 2)), func(state []uint64) bool { return state[1] == badNode }), Reason{Rank: 1}, nil
		}
		space.NewWorker = func() (Worker, error) { return worker, nil }
		expected, expectedDepth := Result{Levels: g.runReferenceSearch(bound - 1).Levels}, bound
		if badNode == bound {
			expected.Failure, expectedDepth = &Failure{Reason: Reason{Rank: 1}}, bound-1
			for n := range badNode + 1 {
				expected.Failure.States = append(expected.Failure.States, g.newState(0, n))
			}
		}
		actual, err := Run(t.Context(), space, task)
		if err != nil || !reflect.DeepEqual(actual, expected) || task.Depths.SafeDepth() != expectedDepth {
			t.Errorf("actual %+v %+v, %v, safe depth %d; expected %+v and %d", actual, actual.Failure, err, task.Depths.SafeDepth(), expected.Failure, expectedDepth)
		}
	}
}
