package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/tool/inductive"
	"bmc/tool/watch"
)

// deepeningTime is how long a check with no -k continues beyond bmc.DefaultSteps.
const deepeningTime = 2 * time.Second

func (a *app) newCheckCommand() *cobra.Command {
	var flags checkFlags
	var watching bool
	cmd := &cobra.Command{
		Use:   "check (SPEC.tla | MODEL)",
		Short: "Check every behaviour of at most k steps (the default command)",
		Long: `Check a TLA+ spec and its TLC config, unchanged, for every behaviour of at most k steps.
The answer is a shortest counterexample, or a pass that says what it covers.
With no -k, bmc completes 10 steps, and then searches deeper for up to two seconds.`,
		Example: formatExamples(
			"bmc -k 18 fencing",
			"bmc -k 20 Queue.tla -c Small.cfg --set Capacity=3"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := a.buildOptions(&flags, args[0])
			if !cmd.Flags().Changed("depth") {
				opts.Deepen = deepeningTime
			}
			return a.runCheck(cmd.Context(), opts, watching)
		},
	}
	flags.addAll(cmd)
	a.addTraceFlags(cmd)
	a.paths.addResultFlags(cmd)
	flags.addExplain(cmd)
	a.addRunFlags(cmd, &flags, &watching)
	return cmd
}

// addRunFlags adds the flags that only check and prove have.
func (a *app) addRunFlags(cmd *cobra.Command, flags *checkFlags, watching *bool) {
	cmd.Flags().BoolVar(&flags.opts.Stats, "stats", false, "show state bits per variable, gates per action and time per depth")
	cmd.Flags().BoolVar(&flags.opts.TrustConfig, "trust-config", false, "apply the config's SYMMETRY and VIEW without verifying them, as TLC does")
	cmd.Flags().BoolVar(&flags.opts.Strict, "strict", false, "exit with 1 if a pass has a warning, such as an action that never fires")
	flags.addPermissions(cmd)
	addWatchFlag(cmd, watching)
	a.addCheckpointFlags(cmd, flags)
}

func (a *app) runCheck(ctx context.Context, opts bmc.Options, watching bool) error {
	if a.isClusterTask {
		return bmc.RunClusterTask(ctx, opts)
	}
	if !watching {
		result := bmc.Check(ctx, opts)
		inductive.RewriteInvariant(ctx, result.Invariant, opts)
		return a.printResult(&result)
	}
	if err := a.checkOutputs(bmc.ListNamedInputs(opts)); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return watch.Run(ctx, opts, func(update watch.Update) error {
		a.limit.start(opts)
		inductive.RewriteInvariant(ctx, update.Result.Invariant, opts)
		err := a.printUpdate(&update)
		if a.isStdoutClosed {
			stop()
		}
		return err
	})
}

// printUpdate saves the files first, so that they are current when the update appears. A file that cannot be written
// does not end the watch.
func (a *app) printUpdate(update *watch.Update) error {
	a.exit = update.Result.Exit
	if !update.Provisional {
		a.printDiagnostics(func(p *report.Printer) { p.Warnings(update.Result.Warnings) })
		if err := a.saveResult(report.NewSummary(&update.Result)); err != nil {
			a.printOutputError(err)
		}
	}
	return writeOutput(a, update.ToJSON, update.PrintText)
}
