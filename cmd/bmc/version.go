package main

import (
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
)

// release is set by the linker in `make build` and `make dist`.
var release string

func getVersion() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

type versionJSON struct {
	Version  string           `json:"version"`
	Go       string           `json:"go"`
	Platform string           `json:"platform"`
	Solvers  []bmc.SolverInfo `json:"solvers"`
}

func (a *app) newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Show the version, and the solvers that were found",
		Example:           formatExamples("bmc version"),
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			doc := versionJSON{getVersion(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, bmc.FindSolvers(cmd.Context())}
			return writeOutput(a, func() versionJSON { return doc }, func(p *report.Printer) {
				p.Linef("bmc %s (%s, %s)", doc.Version, doc.Go, doc.Platform)
				for _, solver := range doc.Solvers {
					p.Linef("solver %s: %s", solver.Name, strings.TrimSpace(solver.Version+"  "+solver.Path))
				}
				if len(doc.Solvers) == 1 {
					p.Linef("Z3 is not on PATH. Only wide or unbounded integers need it.")
				}
			})
		},
	}
}
