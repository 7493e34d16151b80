package main

import (
	"context"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tool/coverage"
)

func (a *app) newCoverageCommand() *cobra.Command {
	var flags checkFlags
	var strict, watching bool
	cmd := &cobra.Command{
		Use:   "coverage (SPEC.tla | MODEL)",
		Short: "Show when each action first fires, and what a check never exercises",
		Long: `For each action, find the first step at which it can fire, or that it cannot within k.
Do the same for each branch of an action, and for each antecedent of a property: one that is
never true checks nothing.`,
		Example: formatExamples("bmc coverage -k 18 fencing"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runOnSpec(cmd.Context(), a.buildOptions(&flags, args[0]), watching, func(ctx context.Context, opts bmc.Options) error {
				return a.withModel(ctx, opts, func(model *ir.Model) error {
					return a.printCoverage(coverage.Run(ctx, model, opts, a.status.ShowCount), opts.Bound, strict)
				})
			})
		},
	}
	flags.addAll(cmd)
	cmd.Flags().BoolVar(&strict, "strict", false, "exit with 1 if anything is not reached")
	addWatchFlag(cmd, &watching)
	return cmd
}

func (a *app) printCoverage(items []coverage.Item, bound bmc.Bound, strict bool) error {
	if a.isObsolete() {
		return nil
	}
	a.exit = coverage.GetExitCode(items, strict)
	return writeOutput(a, func() coverage.ReportJSON { return coverage.NewReportJSON(items, bound, a.exit) },
		func(p *report.Printer) { coverage.PrintText(p, items) })
}
