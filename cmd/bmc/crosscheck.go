package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/tla/ir"
	"bmc/tlc"
	"bmc/tool/crosscheck"
)

func (a *app) newCrosscheckCommand() *cobra.Command {
	flags := newFlagsWithTimeout(time.Minute)
	var opts crosscheck.Options
	var logPath string
	cmd := &cobra.Command{
		Use:   "crosscheck (SPEC.tla | MODEL)",
		Short: "Compare the engines with each other, and with TLC",
		Long: `Run the symbolic and the explicit engines to the same depth, and compare their verdicts,
shortest lengths and state counts. Add TLC itself with --tlc, or a saved run of it with --log,
whose trace is replayed against the spec. The timeout applies to each checker.`,
		Example: formatExamples(
			"bmc crosscheck -k 12 finding1 --tlc tla2tools.jar",
			"bmc crosscheck Queue.tla --log nightly.out"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			opts.Check = a.buildOptions(&flags, args[0])
			opts.Check.TLCSearchOrder = true
			if opts.Jar != "" || logPath != "" {
				opts.Check.PlusCal = "translation" // which is what TLC reads
			}
			if logPath != "" {
				opts.Log, err = readLog(logPath)
				if err != nil {
					return err
				}
				if !cmd.Flags().Changed("depth") {
					opts.Check.Bound = crosscheck.ComputeBound(opts.Log)
				}
			}
			return a.withModel(cmd.Context(), opts.Check, func(model *ir.Model) error {
				result, err := crosscheck.Run(cmd.Context(), model, opts, a.status.ShowCount)
				if err != nil {
					return a.printError(err, opts.Check.Bound)
				}
				a.limit.start(opts.Check)
				a.exit = result.Exit()
				return writeOutput(a, result.ToJSON, result.PrintText)
			})
		},
	}
	flags.addSpec(cmd)
	flags.addDepth(cmd)
	flags.addLimits(cmd)
	a.addTraceFlags(cmd)
	cmd.Flags().StringSliceVar(&opts.Engines, "engines", bmc.Engines()[1:], "the engines to compare, as `NAME,NAME`")
	cmd.Flags().StringVar(&opts.Jar, "tlc", "", "also run the TLC in `JAR`")
	cmd.Flags().StringVar(&logPath, "log", "", "also compare with TLC's saved output in `FILE`, by default to its depth")
	cobra.CheckErr(cmd.MarkFlagFilename("tlc", "jar"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("engines", cobra.FixedCompletions(bmc.Engines(), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func readLog(path string) (*tlc.Log, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	log, err := tlc.ParseLog(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return log, nil
}
