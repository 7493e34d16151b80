package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tlc/compat"
	"bmc/tool/coverage"
)

func (a *app) newTLCCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tlc [TLC FLAGS] SPEC.tla",
		Short: "Stand in for TLC in a script: its flags, its verdict lines and its exit codes",
		Long: `Take TLC's command line, and print the verdict, trace and summary lines that scripts match.
The trace is the one that TLC finds with one worker.

  -config FILE, -deadlock, -workers N|auto, -nowarning, -seed N        as in TLC
  -inv EXPR, -invlevel N, -postCondition MODULE!NAME, -continue        as in TLC
  -simulate [num=N], -generate [num=N], -depth N                       as in TLC
  -dump [dot[,OPTIONS]] FILE, -difftrace, -tool                        as in TLC
  -DTLA-Library=DIRS     also look for modules there
  -dfid N                check N-1 steps; without it there is no bound
  -coverage N            list when each action first fires
  -dumpTrace json FILE   save the counterexample in TLC's JSON
  -loadTrace json FILE   check a saved trace
  -metadir DIR           spill, and write checkpoints, under DIR
  -checkpoint MINUTES    write checkpoints; -recover DIR continues from one
  --lib DIR, --timeout TIME, --format json                             as in bmc
  --allow-write DIR, --allow-exec, --ignore-java-overrides             as in bmc

The arguments of the java command may come first, so that "bmc tlc" can replace "java" in a script.
Flags that only tune TLC or the JVM, such as -fpmem and -Xmx, are ignored. The others are refused.`,
		Example:            formatExamples("bmc tlc -workers auto -config Small.cfg Queue.tla"),
		DisableFlagParsing: true,
		ValidArgsFunction:  cobra.FixedCompletions([]string{"tla", "cfg"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			rest, err := applyFormatFlag(cmd, args)
			if err != nil {
				return err
			}
			request, err := compat.ParseArgs(rest)
			switch {
			case err != nil:
				return err
			case request.Help:
				return cmd.Help()
			}
			return a.runAsTLC(cmd.Context(), request)
		},
	}
}

func (a *app) runAsTLC(ctx context.Context, request compat.Request) error {
	a.paths.tlc, a.paths.primary = request.DumpFile, request.GraphDump.Path
	a.guard.AddInputs(request.LoadedTrace)
	opts := a.startRun(request.Check)
	if a.format == "text" {
		opts.Output = report.NewStatusLine(a.stdout)
		opening := report.PrintToString(ctx, func(p *report.Printer) { request.Style.PrintOpening(p, getVersion()) })
		if _, err := io.WriteString(opts.Output, opening); err != nil {
			return a.ignoreClosedPipe(err)
		}
	}
	result := request.Run(ctx, opts)
	result.Warnings = append(request.Warnings, result.Warnings...)
	if result.Exit == bmc.ExitUsage && !a.canSave.Load() {
		return result.Err // the path of -dumpTrace is unusable
	}
	if request.NoWarnings {
		result.Warnings = nil
	}
	var covered []coverage.Item
	if request.Coverage && result.Verdict == bmc.OK && result.Model.JoinAllFormulas().Effects&ir.UsesHost == 0 && a.format == "text" {
		covered = coverage.Run(ctx, result.Model, opts, a.status.ShowCount)
	}
	a.exit = result.Exit
	a.printDiagnostics(func(p *report.Printer) { p.Warnings(result.Warnings) })
	err := writeOutput(a, func() report.ResultJSON { return report.NewResultJSON(&result) }, func(p *report.Printer) {
		if covered != nil {
			coverage.PrintText(p, covered)
		}
		request.Style.PrintResult(p, &result)
	})
	if result.Graph != nil {
		writeGraph := func(ctx context.Context, w io.Writer) error { return request.GraphDump.Write(ctx, w, &result) }
		err = errors.Join(err, a.saveFile(request.GraphDump.Path, writeGraph))
	}
	return errors.Join(err, a.saveResult(report.NewSummary(&result)))
}

// rejectTLCFlags prevents a flag such as -config from being parsed as -c onfig.
func rejectTLCFlags(root *cobra.Command, args []string) error {
	i := slices.IndexFunc(args, compat.IsFlag)
	if cmd, _, err := root.Find(args); i < 0 || err == nil && cmd.DisableFlagParsing {
		return nil
	}
	return bmc.NewUsageError("%s is a flag of TLC's: `bmc tlc` takes TLC's command line, and `bmc --help` lists bmc's own", args[i])
}

// applyFormatFlag sets --format for a command that parses its own flags, and returns the other args.
func applyFormatFlag(cmd *cobra.Command, args []string) ([]string, error) {
	format, rest := splitFormat(args)
	return rest, cmd.Root().PersistentFlags().Set("format", format)
}
