package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestSlurm runs the scripts that need the cluster of scripts/with-slurm.
func TestSlurm(t *testing.T) {
	config := os.Getenv("BMC_TEST_SLURM_CONF")
	if config == "" {
		t.Skip("run `make test-slurm`")
	}
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/slurm",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SLURM_CONF", config)
			return os.CopyFS(env.WorkDir, os.DirFS("../../testdata/specs"))
		},
		Cmds: newScriptCommands(),
	})
}
