package bmc

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// SolverInfo describes a solver that is available on this machine.
type SolverInfo struct {
	Name    string `json:"name"`
	Path    string `json:"path,omitempty"`
	Version string `json:"version"`
}

// FindSolvers lists the embedded solver, and Z3 if it is on PATH.
func FindSolvers(ctx context.Context) []SolverInfo {
	found := []SolverInfo{{Name: "embedded", Version: "built in"}}
	path, err := exec.LookPath("z3")
	if err != nil {
		return found
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	query := exec.CommandContext(ctx, path, "--version")
	query.WaitDelay = shutdownTimeout
	output, err := query.Output()
	version, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	if err != nil {
		version = "does not run: " + err.Error()
	}
	return append(found, SolverInfo{"z3", path, version})
}
