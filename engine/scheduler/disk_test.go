package scheduler_test

import (
	"slices"
	"testing"

	"bmc/engine"
	"bmc/engine/disk"
	"bmc/engine/registry"
)

// On disk, each worker of the interpreter has its own value store, which a symmetry group and its errors must follow.
func TestSearchOnDiskAgreesWithSearchInMemory(t *testing.T) {
	directory := &disk.Directory{}
	defer directory.Close()
	if err := directory.CreateTemporary(""); err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(*reductionSpecCount / 3) {
		body, config := generateSymmetricSpec(seed)
		model, task := loadReductionModel(t, body, config), engine.Task{Bound: 3, TrustConfig: seed%3 == 0}
		expected, expectedAnswer := searchAndConfirm(t, registry.Engines.Select("interpret"), model, task)
		task.Disk, task.DiskMode = directory, engine.OnDisk
		for _, name := range enumeratorNames {
			engines := selectInPortfolio(name)
			if task.TrustConfig {
				engines = registry.Engines.Select(name)
			}
			actual, answer := searchAndConfirm(t, engines, model, task)
			if actual != expected || answer.Failure == nil && answer.Levels != nil && !slices.Equal(answer.Levels, expectedAnswer.Levels) {
				t.Errorf("seed %d, %s: actual %q with levels %v, expected %q with %v\n%s\n%s", seed, name, actual, answer.Levels, expected, expectedAnswer.Levels, body, config)
			}
		}
	}
}
