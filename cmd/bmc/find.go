package main

import (
	"context"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/tla/ir"
	"bmc/tool/find"
)

func (a *app) newFindCommand() *cobra.Command {
	var flags checkFlags
	var watching bool
	cmd := &cobra.Command{
		Use:   "find EXPR (SPEC.tla | MODEL)",
		Short: "Show a shortest behaviour in which something happens",
		Long: `Find a shortest behaviour, of at most k steps, that reaches a state in which EXPR is true.
If EXPR is an action, find such a step. The exit code is 0 if there is one, and 1 if there is none.`,
		Example: formatExamples(
			`bmc find 'row.holder = "b"' fencing`,
			`bmc find -k 18 'SaveFenced(1)' fencing --html fenced.html`),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runOnSpec(cmd.Context(), a.buildOptions(&flags, args[1]), watching, func(ctx context.Context, opts bmc.Options) error {
				return a.runFind(ctx, opts, args[0])
			})
		},
	}
	flags.addQuery(cmd)
	addLeadingArgument(cmd, "an expression, in quotes,")
	a.addTraceFlags(cmd)
	a.paths.addResultFlags(cmd)
	flags.addExplain(cmd)
	addWatchFlag(cmd, &watching)
	return cmd
}

func (a *app) runFind(ctx context.Context, opts bmc.Options, goalText string) error {
	return a.withExpr(ctx, opts, goalText, func(model *ir.Model, goal *ir.Expr) error {
		result := find.FindShortest(ctx, model, goal, opts)
		result.Warnings = nil // withExpr has printed them
		switch {
		case a.isObsolete():
			return nil
		case result.IsError():
			return a.printResult(&result.Result)
		}
		return printSummary(a, result.Summarize(), result.ToJSON())
	})
}
