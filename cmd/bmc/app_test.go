package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/tool/batch"
)

func TestBatchPanicYieldsJSONResult(t *testing.T) {
	var stdout, stderr strings.Builder
	a := newApp(&stdout, &stderr)
	root := a.newRootCommand()
	root.AddCommand(&cobra.Command{Use: "fail", Run: func(*cobra.Command, []string) {
		batch.Map([]int{1, 0}, bmc.Options{}, nil, func(n int, _ bmc.Options) int { return 1 / n })
	}})
	if exit := a.run(t.Context(), root, []string{"fail", "--format", "json"}); exit != bmc.ExitInternal {
		t.Errorf("exit code %d", exit)
	}
	if out := stdout.String(); !strings.HasPrefix(out, `{"verdict":"error",`) || !strings.Contains(out, "divide by zero") {
		t.Errorf("stdout: %s", out)
	}
	if !strings.Contains(stderr.String(), "app_test.go") {
		t.Errorf("no stack on stderr: %s", stderr.String())
	}
}
