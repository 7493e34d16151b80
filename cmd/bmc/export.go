package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla/ir"
	"bmc/tool/export"
)

func (a *app) newExportCommand() *cobra.Command {
	flags := newFlagsWithTimeout(30 * time.Second)
	var request export.Request
	out := outputFlags{formats: []fileFormat{{string(export.SMTLIB), ".smt2"}, {string(export.DIMACS), ".cnf"}, {string(export.AIGER), ".aig"}}}
	cmd := &cobra.Command{
		Use:   "export (SPEC.tla | MODEL)",
		Short: "Write the check as SMT-LIB, DIMACS or AIGER, for other solvers",
		Long: `Write a formula that is satisfiable exactly if the check fails within k steps, or as AIGER the
transition system, with an output for each failure and no bound unless -k is given.
bmc first searches, until the timeout, to find the values that the encoding must represent.`,
		Example: formatExamples(
			"bmc export -k 12 finding1 | z3 -in",
			"bmc export -k 18 fencing -o fencing.cnf",
			"bmc export fencing -o fencing.aig"),
		RunE: func(cmd *cobra.Command, args []string) error {
			kind, err := out.resolveFormat()
			request.Format = export.Format(kind)
			switch {
			case err != nil:
				return err
			case out.file == "" && (a.format == "json" || report.IsTerminal(a.stdout)):
				return errors.New("name a file with -o, or pipe the text format to a solver")
			}
			a.paths.primary = out.file
			opts := a.buildOptions(&flags, args[0])
			if request.Format == export.AIGER && !cmd.Flags().Changed("depth") {
				opts.Bound = bmc.Unbounded()
			}
			return a.withModel(cmd.Context(), opts, func(model *ir.Model) error {
				problem := export.Build(cmd.Context(), model, request, opts)
				a.limit.start(opts) // the search may have used the whole timeout
				return a.printExport(&problem, out.file)
			})
		},
	}
	flags.addSpec(cmd)
	flags.addDepth(cmd)
	flags.addLimits(cmd)
	out.addFlags(cmd)
	cmd.Flags().BoolVar(&request.OverflowOnly, "escapes", false, "ask only whether a reachable value overflows the encoding")
	return cmd
}

func (a *app) printExport(problem *export.Problem, file string) error {
	summary := func(p *report.Printer) { problem.PrintText(p, file) }
	switch {
	case problem.Text == nil:
		return a.printFailureToStderr(&problem.Result)
	case file == "":
		return a.writeToStdout(problem.Text, summary)
	}
	if err := a.guard.WriteFile(file, report.NewBytesWriter(problem.Text)); err != nil {
		return err
	}
	return writeOutput(a, func() export.ProblemJSON { return problem.ToJSON(file) }, summary)
}
