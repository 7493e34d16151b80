package main

import (
	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
)

// parseJSON is the output of bmc parse for a spec without errors.
type parseJSON struct {
	ExitCode    bmc.ExitCode            `json:"exitCode"`
	Summary     string                  `json:"summary"`
	Diagnostics []report.DiagnosticJSON `json:"diagnostics,omitempty"`
}

func (a *app) newParseCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:     "parse (SPEC.tla | MODEL)",
		Short:   "Report every syntax, name, arity and level error of a spec",
		Long:    "Read a spec and the modules that it imports, without a config. The exit code is 150 if there is an error.",
		Example: formatExamples("bmc parse Queue.tla", "bmc parse Queue.tla --format json"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := a.buildOptions(&flags, args[0])
			scope, err := bmc.Bind(cmd.Context(), opts)
			if err != nil {
				return a.printError(err, opts.Bound)
			}
			a.printDiagnostics(func(p *report.Printer) { p.Warnings(scope.Warnings) })
			message := report.EscapeControlCharacters(args[0]) + " has no errors"
			return writeOutput(a,
				func() parseJSON {
					return parseJSON{bmc.ExitOK, "ok: " + message, report.NewWarningsJSON(scope.Warnings)}
				},
				func(p *report.Printer) { p.Linef("%s %s", p.FormatVerdict(bmc.OK), message) })
		},
	}
	flags.addSpec(cmd)
	hideFlags(cmd, "config", "set", "inv", "no-deadlock", "safety-only", "seed")
	return cmd
}
