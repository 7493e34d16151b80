package main

import (
	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/report/tracefile"
	"bmc/tla/ir"
)

func (a *app) newReplayCommand() *cobra.Command {
	var flags checkFlags
	var log logFlags
	cmd := &cobra.Command{
		Use:   "replay (TRACE.json | LOG.ndjson | -) (SPEC.tla | MODEL)",
		Short: "Check a saved trace, or a program's log, against the spec",
		Long: `Follow a trace in ITF or in TLC's JSON. If a step is no longer possible, name the first and
say why, with exit code 1. Otherwise check the config's invariants and properties along it.

A log has one JSON object on each line, with any of "action", "args" and a part of "state".
bmc searches for what it omits.`,
		Example: formatExamples(
			"bmc finding1 --itf lost.itf.json",
			"bmc replay lost.itf.json finding1 --set FixRetire=TRUE",
			"bmc replay server.ndjson Lease.tla --hidden-steps 2"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := a.buildOptions(&flags, args[1])
			a.guard.AddInputs(args[0])
			return a.withModel(cmd.Context(), opts, func(model *ir.Model) error {
				if log.isLog(args[0]) {
					return a.validateLog(cmd.Context(), args[0], model, &log, opts)
				}
				saved, err := tracefile.ReadFile(args[0], model.Store)
				if err != nil {
					return err
				}
				result := bmc.Replay(cmd.Context(), model, saved, opts)
				if len(result.Trace) == 0 && result.Verdict != bmc.Impossible {
					return a.printResult(&result)
				}
				summary := report.NewReplaySummary(&result, saved)
				return printSummary(a, summary, report.NewReplayJSON(summary))
			})
		},
	}
	flags.addSpec(cmd)
	flags.addLimits(cmd)
	hideFlags(cmd, "solver", "workers")
	addLeadingArgument(cmd, "a saved trace", append([]string{"json"}, logExtensions...)...)
	log.addFlags(cmd)
	a.addTraceFlags(cmd)
	a.paths.addResultFlags(cmd)
	flags.addExplain(cmd)
	return cmd
}
