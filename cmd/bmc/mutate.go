package main

import (
	"time"

	"github.com/spf13/cobra"

	"bmc/tla/ir"
	"bmc/tool/mutate"
)

func (a *app) newMutateCommand() *cobra.Command {
	flags := newFlagsWithTimeout(30 * time.Second)
	var strict bool
	cmd := &cobra.Command{
		Use:   "mutate (SPEC.tla | MODEL)",
		Short: "Make small mistakes in the actions, and show which ones the check catches",
		Long: `Test whether a pass means something. bmc changes one thing at a time, and checks the spec again:
it removes a guard, a set filter or a fairness condition, fixes the condition of an IF, or moves
the boundary of a comparison. If a mutant survives, the check does not need what was changed: that
is redundant, an invariant is missing, or the constants or the bound are too small.
The timeout applies to each check.`,
		Example: formatExamples("bmc mutate -k 18 fencing --only SaveWrite", "bmc mutate -k 18 Store.tla --only 'Write|epoch'"),
	}
	flags.addAll(cmd)
	only := addOnlyFlag(cmd, "mutate only the expressions whose action or text matches `REGEXP`")
	kinds := []string{"all"}
	for _, kind := range mutate.ListKinds() {
		kinds = append(kinds, string(kind))
	}
	var kind string
	addChoiceFlag(cmd, cmd.Flags(), &kind, "kind", "the kind of mutation", kinds...)
	isSelected := func(m mutate.Mutation) bool {
		return (kind == kinds[0] || kind == string(m.Kind)) && (only.MatchString(m.Action) || only.MatchString(m.Span.AsWritten().Text()))
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "exit with 1 if a mutant survives")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts := a.buildOptions(&flags, args[0])
		return a.withModel(cmd.Context(), opts, func(model *ir.Model) error {
			result, err := mutate.Run(cmd.Context(), model, isSelected, opts, a.status.ShowCount)
			if err != nil {
				return err
			}
			a.limit.start(opts)
			a.exit = result.ExitCode(strict)
			return writeOutput(a, func() mutate.ReportJSON { return result.ToJSON(strict) }, result.PrintText)
		})
	}
	return cmd
}
