package models_test

import (
	"io/fs"
	"testing"

	"bmc/bmc"
	"bmc/models"
)

func TestModelListMatchesConfigs(t *testing.T) {
	configs, err := fs.Glob(models.FS, "*/*.cfg")
	if err != nil || len(configs) != len(models.All()) {
		t.Fatalf("%d configs for %d models: %v", len(configs), len(models.All()), err)
	}
	if _, ok := models.Find("fencing.cfg"); ok {
		t.Error("found a model by the name of its file")
	}
}

func TestVerdicts(t *testing.T) {
	for name, expected := range map[string]struct {
		steps            int
		property, action string // empty if nothing fails within the steps
	}{
		"fencing":             {steps: 12},
		"fencing-broken":      {16, "StoredEditsStay", "SaveWrite"},
		"finding1":            {10, "AckedEditsStay", "SaveRelease"},
		"finding2":            {10, "AckedEditsStay", "TickRelease"},
		"finding3":            {17, "AckedEditsStay", "TickDrop"},
		"finding4":            {21, "AckedEditsStay", "Edit"},
		"all-fixes":           {steps: 12},
		"session-holdings":    {steps: 10},
		"session-memory":      {3, "ReconnectConverges", "Reconnect"},
		"session-memory-full": {4, "NoRedundantDelivery", "Reconnect"},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && expected.steps > 12 {
				t.Skip("a long search")
			}
			actual := bmc.Check(t.Context(), bmc.Options{Spec: name, Bound: bmc.Steps(expected.steps)})
			if expected.property == "" {
				if actual.Verdict != bmc.OK {
					t.Fatalf("expected ok, actual %s: %v", actual.Verdict, actual.Err)
				}
			} else if actual.Property != expected.property || actual.Steps() != expected.steps || actual.Trace[expected.steps].Action.Name != expected.action {
				t.Fatalf("unexpected %s of %q in %d steps: %v", actual.Verdict, actual.Property, actual.Steps(), actual.Err)
			}
		})
	}
}
