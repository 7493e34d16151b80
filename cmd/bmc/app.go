package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/engine"
	"bmc/report"
	"bmc/tla"
	"bmc/tla/ir"
	"bmc/tla/lint"
)

// app holds the state of one invocation.
type app struct {
	stdout, stderr io.Writer
	status         *report.StatusLine
	format         string
	wholeStates    bool
	isClusterTask  bool
	paths          outputPaths
	guard          report.OutputGuard
	limit          outputLimit
	// canSave is set once the inputs are known and the paths have been checked against them.
	canSave                          atomic.Bool
	hasWrittenResult, isStdoutClosed bool
	exit                             bmc.ExitCode
	// watchedRun is the context of the current run of a watch, or nil.
	watchedRun context.Context
}

func newApp(stdout, stderr io.Writer) *app {
	return &app{stdout: stdout, stderr: stderr, status: report.NewStatusLine(stderr)}
}

func (a *app) newRootCommand() *cobra.Command {
	root := a.newCheckCommand()
	root.Use = "bmc [-k N] (SPEC.tla | MODEL)"
	root.Short = "A bounded model checker for TLA+"
	root.Version = getVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SuggestionsMinimumDistance = 2
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	addChoiceFlag(root, root.PersistentFlags(), &a.format, "format", "how to write results", "text", "json")
	root.AddCommand(
		a.newCheckCommand(),
		a.newProveCommand(),
		a.newSimulateCommand(),
		a.newFindCommand(),
		a.newGraphCommand(),
		a.newReplayCommand(),
		a.newGenerateCommand(),
		a.newExportCommand(),
		a.newTestCommand(),
		a.newCoverageCommand(),
		a.newMutateCommand(),
		a.newCrosscheckCommand(),
		a.newTLCCommand(),
		a.newPcalCommand(),
		a.newParseCommand(),
		a.newEvalCommand(),
		a.newREPLCommand(),
		a.newLSPCommand(),
		a.newModelsCommand(),
		a.newVersionCommand(),
	)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	return root
}

// run executes root with args and returns the exit code. An error from a command is reported as a usage error.
func (a *app) run(ctx context.Context, root *cobra.Command, args []string) bmc.ExitCode {
	root.SetArgs(args)
	a.limit = newOutputLimit(ctx)
	err := rejectTLCFlags(root, args)
	if err == nil {
		err = engine.RunAndRecover(func() error { return root.ExecuteContext(ctx) })
	}
	if err == nil {
		return a.exit
	}
	if !errors.Is(err, engine.ErrInternal) {
		err = bmc.NewUsageError("%w", err)
	}
	if !a.hasWrittenResult {
		a.format, _ = splitFormat(args) // flag parsing stops at the first invalid flag
		err = a.printError(err, bmc.Bound{})
	}
	if err != nil {
		a.printOutputError(err)
	}
	return a.exit
}

// printOutputError reports a failure to write a result. It changes the exit code only if that would signal success.
func (a *app) printOutputError(err error) {
	a.printDiagnostics(func(p *report.Printer) { p.Error(err) })
	switch {
	case errors.Is(err, engine.ErrInternal):
		a.exit = bmc.ExitInternal
	case a.exit == bmc.ExitOK:
		a.exit = bmc.ExitUsage
	}
}

// splitFormat removes --format from args, which cobra has not parsed, and returns its value.
func splitFormat(args []string) (format string, rest []string) {
	for i, arg := range args {
		if format, ok := strings.CutPrefix(arg, "--format="); ok {
			return format, slices.Concat(args[:i], args[i+1:])
		}
		if arg == "--format" && i+1 < len(args) {
			return args[i+1], slices.Concat(args[:i], args[i+2:])
		}
	}
	return "text", args
}

// writeOutput writes a command's result to stdout in the format selected by --format.
func writeOutput[Document any](a *app, doc func() Document, text func(*report.Printer)) error {
	a.status.Clear()
	a.hasWrittenResult = true
	ctx, cancel := a.limit.newContext()
	defer cancel()
	if a.format == "json" {
		return a.ignoreClosedPipe(report.WriteJSON(ctx, a.stdout, doc()))
	}
	p := report.NewPrinter(ctx, a.stdout)
	p.WholeStates = a.wholeStates
	text(p)
	return a.ignoreClosedPipe(p.Flush())
}

// ignoreClosedPipe returns err unless it means that the reader of stdout, such as head, has exited.
func (a *app) ignoreClosedPipe(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		a.isStdoutClosed = true
		return nil
	}
	return err
}

// printDiagnostics writes to stderr. A write error is ignored, because it cannot be reported.
func (a *app) printDiagnostics(text func(*report.Printer)) {
	a.status.Clear()
	ctx, cancel := a.limit.newContext()
	defer cancel()
	p := report.NewPrinter(ctx, a.stderr)
	text(p)
	_ = p.Flush()
}

// printResult writes the result of a check, and sets the command's exit code to that of r.
func (a *app) printResult(r *bmc.Result) error {
	a.exit = r.Exit
	a.printDiagnostics(func(p *report.Printer) { p.Warnings(r.Warnings) })
	isInputError := a.format != "json" && r.Verdict == bmc.Error && r.Failure == nil
	if isInputError || r.Exit == bmc.ExitInternal {
		a.printDiagnostics(func(p *report.Printer) { p.Error(r.Err) })
	}
	if isInputError {
		a.hasWrittenResult = true
		return a.saveResult(report.NewSummary(r))
	}
	return errors.Join(
		writeOutput(a, func() report.ResultJSON { return report.NewResultJSON(r) }, func(p *report.Printer) { p.Result(r) }),
		a.saveResult(report.NewSummary(r)))
}

// printError reports an error that ended a command before it had a result, with the exit code for the error's type.
func (a *app) printError(err error, bound bmc.Bound) error {
	result := bmc.NewErrorResult(err, bound)
	return a.printResult(&result)
}

// withModel loads a spec, prints its warnings or its load error, and calls use with its model.
func (a *app) withModel(ctx context.Context, opts bmc.Options, use func(*ir.Model) error) error {
	return a.withSpec(ctx, opts, func(spec *tla.Spec) error { return use(spec.Model) })
}

// withExpr is withModel for a command that also takes an expression about the spec.
func (a *app) withExpr(ctx context.Context, opts bmc.Options, text string, use func(*ir.Model, *ir.Expr) error) error {
	return a.withSpec(ctx, opts, func(spec *tla.Spec) error {
		x, err := spec.Expr(text)
		if err != nil {
			return a.printError(&tla.SpecError{Err: err}, opts.Bound)
		}
		return use(spec.Model, x)
	})
}

func (a *app) withSpec(ctx context.Context, opts bmc.Options, use func(*tla.Spec) error) error {
	if err := opts.Validate(); err != nil {
		return err
	}
	spec, err := bmc.Load(ctx, opts)
	if a.isObsolete() {
		return nil
	}
	if err != nil {
		return a.printError(err, opts.Bound)
	}
	a.printDiagnostics(func(p *report.Printer) { p.Warnings(lint.Warnings(spec.Model)) })
	return use(spec)
}

// formatExamples indents the lines of a command's example.
func formatExamples(lines ...string) string { return "  " + strings.Join(lines, "\n  ") }
