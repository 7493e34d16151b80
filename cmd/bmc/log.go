package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bmc/bmc"
	"bmc/engine/replay"
	"bmc/report"
	"bmc/report/tracefile"
	"bmc/tla/ir"
)

// stdinName is the argument that selects the standard input.
const stdinName = "-"

var logExtensions = []string{"ndjson", "jsonl", "log"}

// logFlags holds the flags of `bmc replay` that apply to a log.
type logFlags struct {
	set     pflag.FlagSet
	fields  tracefile.LogFields
	options replay.LogOptions
}

func (f *logFlags) addFlags(cmd *cobra.Command) {
	f.set.Bool("log", false, "read the file as a log, whatever its name")
	f.set.IntVar(&f.options.HiddenSteps, "hidden-steps", 0, "allow up to `N` unlogged steps before each line of a log")
	f.set.IntVar(&f.options.MaxStates, "max-states", replay.DefaultMaxLogStates, "give up if more than `N` states are consistent with a log")
	f.set.BoolVar(&f.options.HasWholeObjects, "whole-objects", false, "require an object in a log to have every key of its function or record")
	f.set.StringVar(&f.fields.Action, "action-field", "action", "the `FIELD` of a log line that names the action, such as event.name")
	f.set.StringVar(&f.fields.Args, "args-field", "args", "the `FIELD` of a log line that has the action's arguments")
	f.set.StringVar(&f.fields.State, "state-field", "state", "the `FIELD` of a log line that has the variables, or . for the line itself")
	cmd.Flags().AddFlagSet(&f.set)
}

// isLog reports whether the flags or the name of the file say that it is a log and not a saved trace.
func (f *logFlags) isLog(path string) bool {
	isLog := path == stdinName || slices.Contains(logExtensions, strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	f.set.VisitAll(func(flag *pflag.Flag) { isLog = isLog || flag.Changed })
	return isLog
}

func (a *app) validateLog(ctx context.Context, path string, model *ir.Model, flags *logFlags, opts bmc.Options) error {
	name, input := "stdin", os.Stdin
	if path != stdinName {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // it was only read
		name, input = path, file
	}
	result := bmc.ValidateLog(ctx, model, tracefile.NewLogReader(name, input, model, flags.fields), flags.options, opts)
	if result.Verdict != bmc.OK && result.Line == 0 {
		return a.printResult(&result.Result)
	}
	summary := report.NewLogSummary(&result)
	return printSummary(a, summary, report.NewLogJSON(summary, &result))
}
