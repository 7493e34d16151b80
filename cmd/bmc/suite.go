package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/tool/suite"
)

// defaultSuite is the file that `bmc test` runs when it is given none.
const defaultSuite = suite.DefaultFile

// suiteOutputs holds the flags that select the files written by `bmc test`, and its exit code.
type suiteOutputs struct {
	record, overwrite        bool
	junit, traces            string
	hasTracesFlag            bool
	isStrict, acceptsSources bool
}

func (a *app) newTestCommand() *cobra.Command {
	var flags checkFlags
	var outputs suiteOutputs
	var watching bool
	shard := suite.Shard{Index: 1, Count: 1}
	cmd := &cobra.Command{
		Use:   "test [SUITE.yaml]",
		Short: "Run a suite of checks that each have an expected result",
		Long: `Run the cases of a suite file (` + defaultSuite + ` by default) in parallel, and exit with 1 unless each
comes out as expected. The timeout applies to each case. A suite looks like this:

  version: 1
  cases:
    - {spec: Lock.tla, depth: 20, expect: ok}
    - {spec: Lock.tla, config: Racy.cfg, expect: violation, property: Mutex, steps: 4}`,
		Example:           formatExamples("bmc test", "bmc test specs/bmc.yaml --shard 2/4 --junit report.xml"),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt),
	}
	flags.addEngine(cmd)
	flags.addLimits(cmd)
	only := addOnlyFlag(cmd, "run only the cases whose name matches `REGEXP`")
	cmd.Flags().Func("shard", "run part `I/N` of the suite", func(text string) (err error) {
		shard, err = suite.ParseShard(text)
		return err
	})
	cmd.Flags().BoolVar(&outputs.record, "record", false, "write the result of each case that expects nothing yet into the suite")
	cmd.Flags().BoolVar(&outputs.overwrite, "overwrite", false, "with --record, also replace the expectations that are not met")
	cmd.Flags().StringVar(&outputs.junit, "junit", "", "write JUnit XML to `FILE`")
	cmd.Flags().StringVar(&outputs.traces, "traces", "bmc-traces", "save the trace of each failed case in `DIR`")
	cmd.Flags().BoolVar(&outputs.isStrict, "strict", false, "exit with 1 if a file in the suite's sources has changed since its commit")
	cmd.Flags().BoolVar(&outputs.acceptsSources, "accept-sources", false, "write into the suite that its specs match their sources at Git's HEAD")
	addWatchFlag(cmd, &watching)
	cmd.MarkFlagsMutuallyExclusive("accept-sources", "watch")
	cmd.MarkFlagsMutuallyExclusive("record", "watch")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if outputs.overwrite && !outputs.record {
			return errors.New("--overwrite needs --record")
		}
		path := append(args, defaultSuite)[0]
		outputs.hasTracesFlag = cmd.Flags().Changed("traces")
		run := func(ctx context.Context, opts bmc.Options) error {
			s, err := suite.Read(path)
			if err != nil {
				return err
			}
			cases, err := s.Select(only, shard)
			if err := cmp.Or(err, opts.Validate()); err != nil {
				return err
			}
			return a.runSuite(ctx, s, path, cases, opts, outputs)
		}
		if watching {
			return a.runOnSave(cmd.Context(), flags.opts, []string{path}, run)
		}
		return run(cmd.Context(), flags.opts)
	}
	return cmd
}

func (a *app) runSuite(ctx context.Context, s *suite.Suite, path string, cases []suite.Case, opts bmc.Options, outputs suiteOutputs) error {
	if err := a.checkSuiteOutputs(s, path, outputs); err != nil {
		return err
	}
	if outputs.acceptsSources {
		if err := acceptSources(ctx, s, path); err != nil {
			return err
		}
	}
	opts.OnLoad = func(inputs []string) error {
		a.guard.AddInputs(inputs...)
		return nil
	}
	run := &suite.Report{Name: path, Drift: s.ListDrift(ctx), IsStrict: outputs.isStrict, Outcomes: s.Run(ctx, cases, opts, a.status.ShowCount)}
	if a.isObsolete() {
		return nil
	}
	a.limit.start(opts)
	saveErr := a.saveSuiteOutputs(s, run, outputs)
	a.exit = run.GetExitCode()
	a.printDiagnostics(func(p *report.Printer) { p.Warnings(run.ListWarnings()) })
	return errors.Join(writeOutput(a, run.ToJSON, run.PrintText), saveErr)
}

// checkSuiteOutputs checks the output paths before any case runs. The default trace directory is not checked, so that a
// passing suite can run in a read-only directory.
func (a *app) checkSuiteOutputs(s *suite.Suite, path string, outputs suiteOutputs) error {
	a.guard.AddInputs(s.ListInputs()...)
	err := a.guard.CheckOutputs(outputs.junit)
	if err == nil && outputs.record {
		err = report.CheckWritable(path)
	}
	if err == nil && outputs.hasTracesFlag {
		err = report.CheckWritableDirectory(outputs.traces)
	}
	return err
}

// saveSuiteOutputs writes each output whether or not the others fail.
func (a *app) saveSuiteOutputs(s *suite.Suite, run *suite.Report, outputs suiteOutputs) error {
	var errs []error
	if outputs.record {
		errs = append(errs, recordResults(s, run, outputs.overwrite))
	}
	if outputs.junit != "" {
		errs = append(errs, a.saveFile(outputs.junit, run.WriteJUnit))
	}
	ctx, cancel := a.limit.newContext()
	defer cancel()
	return errors.Join(append(errs, run.SaveTraces(ctx, &a.guard, outputs.traces))...)
}

func acceptSources(ctx context.Context, s *suite.Suite, path string) error {
	text, err := s.AcceptSources(ctx)
	if text == nil || err != nil {
		return err
	}
	return report.WriteFile(path, report.NewBytesWriter(text))
}

// recordResults rewrites the suite file, which is the only input that a command is meant to replace.
func recordResults(s *suite.Suite, run *suite.Report, overwrites bool) error {
	text, changes, err := s.Record(run.Outcomes, overwrites)
	if text == nil || err != nil {
		return err
	}
	if err := report.WriteFile(run.Name, report.NewBytesWriter(text)); err != nil {
		return err
	}
	run.Changes = changes
	return nil
}
