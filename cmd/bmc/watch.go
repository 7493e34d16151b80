package main

import (
	"context"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/tool/watch"
)

// runFunc runs a command once, and prints its result unless app.isObsolete.
type runFunc func(context.Context, bmc.Options) error

func addWatchFlag(cmd *cobra.Command, watching *bool) {
	cmd.Flags().BoolVar(watching, "watch", false, "run again whenever an input file is saved")
}

// runOnSpec calls run once or, if watching is set, after each save of the spec of opts.
func (a *app) runOnSpec(ctx context.Context, opts bmc.Options, watching bool, run runFunc) error {
	if !watching {
		return run(ctx, opts)
	}
	paths, err := watch.ListPaths(opts)
	if err != nil {
		return err
	}
	return a.runOnSave(ctx, opts, paths, run)
}

// runOnSave calls run now and after each save of paths or of a file that run loads. An error of run does not end the
// watch, since the next save may fix it.
func (a *app) runOnSave(ctx context.Context, opts bmc.Options, paths []string, run runFunc) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return watch.Repeat(ctx, paths, func(ctx context.Context, onLoad watch.LoadHandler) error {
		a.limit.start(opts)
		a.watchedRun, opts.OnInputs = ctx, onLoad
		err := run(ctx, opts)
		if a.isObsolete() {
			return nil
		}
		if err != nil {
			err = a.printError(bmc.NewUsageError("%w", err), opts.Bound)
		}
		if a.isStdoutClosed {
			stop()
		} else if a.format != "json" && err == nil {
			p := report.NewPrinter(ctx, a.stdout)
			watch.PrintWaiting(p)
			err = a.ignoreClosedPipe(p.Flush())
		}
		return err
	})
}

// isObsolete reports whether a save has canceled the current run of a watch.
func (a *app) isObsolete() bool { return a.watchedRun != nil && a.watchedRun.Err() != nil }
