package main

import (
	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/tool/inductive"
)

func (a *app) newProveCommand() *cobra.Command {
	var flags checkFlags
	var watching bool
	var candidate string
	cmd := &cobra.Command{
		Use:   "prove (SPEC.tla | MODEL)",
		Short: "Prove a spec for every depth, or find a shortest counterexample",
		Long: `Check with no bound. The answer is a proof for every depth, or a shortest counterexample.
With --candidate, check instead that your own predicate is an inductive invariant that implies
the config's checks, and show the step that breaks it if it is not.`,
		Example: formatExamples(
			"bmc prove fencing",
			"bmc prove Lock.tla --show-invariant",
			"bmc prove Lock.tla --candidate 'TypeOK /\\ Mutex'"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := a.buildOptions(&flags, args[0])
			opts.Bound = bmc.Unbounded()
			if candidate == "" {
				return a.runCheck(cmd.Context(), opts, watching)
			}
			result := inductive.Check(cmd.Context(), candidate, opts)
			if result.Verdict != bmc.OK && result.Failure == nil {
				return a.printResult(&result.Result)
			}
			return printSummary(a, result.Summarize(), result.ToJSON())
		},
	}
	flags.addSpec(cmd)
	flags.addEngine(cmd)
	flags.addLimits(cmd)
	a.addTraceFlags(cmd)
	a.paths.addResultFlags(cmd)
	flags.addExplain(cmd)
	a.addRunFlags(cmd, &flags, &watching)
	cmd.Flags().BoolVar(&flags.opts.ShowInvariant, "show-invariant", false, "print the inductive invariant behind the proof, as TLA+")
	cmd.Flags().StringVar(&candidate, "candidate", "", "check that the state predicate `EXPR` is an inductive invariant")
	cmd.MarkFlagsMutuallyExclusive("candidate", "watch")
	cmd.MarkFlagsMutuallyExclusive("candidate", "strict")
	cmd.MarkFlagsMutuallyExclusive("candidate", "checkpoint-dir")
	cmd.MarkFlagsMutuallyExclusive("candidate", "show-invariant")
	return cmd
}
