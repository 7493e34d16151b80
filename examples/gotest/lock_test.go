// Package gotest shows how a project checks its spec as part of `go test`.
package gotest

import (
	"testing"

	"bmc/bmc"
	"bmc/report"
)

func TestLockSpec(t *testing.T) {
	result := bmc.Check(t.Context(), bmc.Options{Spec: "Lock.tla", Bound: bmc.Steps(20)})
	if result.Verdict != bmc.OK {
		t.Fatal(report.Text(&result))
	}
}
