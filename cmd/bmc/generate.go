package main

import (
	"context"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tool/coverage"
	"bmc/tool/generate"
)

// defaultMaxTestNodes is larger than the limit of a chart, which must be readable.
const defaultMaxTestNodes = 200

// generateFlags holds the flags that only `bmc generate` has.
type generateFlags struct {
	generate.Options
	directory, viewText string
	isStrict            bool
}

func (a *app) newGenerateCommand() *cobra.Command {
	var flags checkFlags
	var commandFlags generateFlags
	cmd := &cobra.Command{
		Use:   "generate -o DIR (SPEC.tla | MODEL)",
		Short: "Write behaviors that take every action and branch, as tests for an implementation",
		Long: `Write a small set of behaviors of at most k steps, in ITF, that together take every action and
every branch of one. List those that cannot be taken. The same input gives the same files.`,
		Example: formatExamples("bmc generate -k 18 fencing -o behaviors", "bmc generate -k 18 fencing --view row.holder -o behaviors"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := report.CheckWritableDirectory(commandFlags.directory); err != nil {
				return err
			}
			ctx, opts := cmd.Context(), a.buildOptions(&flags, args[0])
			if commandFlags.viewText == "" {
				return a.withModel(ctx, opts, func(model *ir.Model) error { return a.runGenerate(ctx, model, commandFlags, opts) })
			}
			return a.withExpr(ctx, opts, commandFlags.viewText, func(model *ir.Model, view *ir.Expr) error {
				commandFlags.View = view
				return a.runGenerate(ctx, model, commandFlags, opts)
			})
		},
	}
	flags.addQuery(cmd)
	cmd.Flags().StringVarP(&commandFlags.directory, "output", "o", "", "write the behaviors into `DIR`, and remove those of an earlier run")
	cmd.Flags().StringVar(&commandFlags.viewText, "view", "", "also take every transition between the values of the state function `EXPR`")
	cmd.Flags().IntVar(&commandFlags.MaxNodes, "max-nodes", defaultMaxTestNodes, "refuse a view that takes more than `N` values")
	cmd.Flags().BoolVar(&commandFlags.isStrict, "strict", false, "exit with 1 if anything is not covered")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
	return cmd
}

func (a *app) runGenerate(ctx context.Context, model *ir.Model, flags generateFlags, opts bmc.Options) error {
	if flags.MaxNodes < 1 {
		return bmc.NewUsageError("--max-nodes must be at least 1")
	}
	flags.Progress = a.status.ShowCount
	generated, failure := generate.Run(ctx, model, flags.Options, opts)
	if failure != nil {
		return a.printFailureToStderr(failure)
	}
	ctx, cancel := a.limit.newContext()
	defer cancel()
	paths, err := generated.Save(ctx, &a.guard, flags.directory)
	if err != nil {
		return err
	}
	a.exit = coverage.GetExitCode(generated.Uncovered, flags.isStrict)
	return writeOutput(a, func() generate.ReportJSON { return generated.ToJSON(paths, a.exit) }, func(p *report.Printer) { generated.PrintText(p, paths) })
}
