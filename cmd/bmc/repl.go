package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla/eval"
	"bmc/tool/repl"
)

func (a *app) newEvalCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "eval EXPR [SPEC.tla | MODEL]",
		Short: "Evaluate a constant expression",
		Long: `Print the value of EXPR. It may use the standard modules and, if a spec is given, its definitions
and the constants of its config. Put -- before an expression that starts with a minus sign.`,
		Example: formatExamples(`bmc eval '{n \in 1..20 : n % 7 = 0}'`, `bmc eval 'Cardinality(Quorums)' Paxos.tla`),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := a.buildOptions(&flags, append(args, "")[1])
			ctx, cancel := opts.WithTimeout(cmd.Context())
			defer cancel()
			session, err := repl.NewSession(ctx, opts)
			if err != nil {
				return a.printError(err, opts.Bound)
			}
			result, err := session.Evaluate(ctx, args[0])
			if err == nil {
				return writeOutput(a, result.ToJSON, result.PrintText)
			}
			failure := bmc.NewErrorResult(err, opts.Bound)
			if eval.IsError(err) {
				failure.Verdict, failure.Exit = bmc.Error, bmc.ExitEvaluation
			}
			if a.format == "json" {
				return a.printResult(&failure)
			}
			a.exit = failure.Exit
			a.printDiagnostics(func(p *report.Printer) { p.Error(err) })
			return nil
		},
	}
	flags.addQuery(cmd)
	hideFlags(cmd, "depth", "engine", "solver", "workers", "memory", "disk")
	addLeadingArgument(cmd, "an expression")
	cmd.Args = cobra.RangeArgs(1, 2)
	return cmd
}

func (a *app) newREPLCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "repl [SPEC.tla | MODEL]",
		Short: "Evaluate expressions and step through a spec, interactively",
		Long: `Read expressions and commands; :help lists them. -k and the limits apply to each command.
If stdin is not a terminal, run its lines and exit with 1 if any has an error.`,
		Example: formatExamples("bmc repl", "bmc repl fencing"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.format == "json" {
				return errors.New("bmc repl has no JSON output; bmc eval has")
			}
			opts := a.buildOptions(&flags, append(args, "")[0])
			opts.Progress = nil
			if err := opts.Validate(); err != nil {
				return err
			}
			session, err := repl.NewSession(cmd.Context(), opts)
			if err != nil {
				return a.printError(err, opts.Bound)
			}
			if term.IsTerminal(int(os.Stdin.Fd())) && report.IsTerminal(a.stdout) {
				return session.RunTerminal(cmd.Context())
			}
			errorCount, err := session.RunScript(cmd.Context(), cmd.InOrStdin(), a.stdout, a.stderr)
			if errorCount > 0 {
				a.exit = bmc.ExitMismatch
			}
			return err
		},
	}
	flags.addAll(cmd)
	hideFlags(cmd, "safety-only")
	cmd.Args = cobra.MaximumNArgs(1)
	return cmd
}
