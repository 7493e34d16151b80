package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/tool/translate"
)

func (a *app) newPcalCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pcal [FLAGS] SPEC.tla...",
		Short: "Write the TLA+ translation of a PlusCal algorithm into its file",
		Long: `Write the translation, for TLC and other tools. The other commands of bmc translate in memory.

  --check                   write nothing, and fail if the translation is missing or stale
  -wf, -sf, -wfNext, -nof   weak or strong fairness for each process, weak fairness for Next, or none
  -termination              imply -wf, and put PROPERTY Termination in a new config
  -label, -reportLabels     add the missing labels, and list them
  -labelRoot NAME           start the added labels with NAME instead of Lbl_
  -noDoneDisjunct           make termination a deadlock
  -lineWidth N, -version V  as in pcal.trans
  -nocfg                    do not create a missing config
  -noold                    do not save a translation that may have been edited in SPEC.old`,
		Example:            formatExamples("bmc pcal Transfer.tla", "bmc pcal --check specs/*.tla"),
		DisableFlagParsing: true,
		ValidArgsFunction:  cobra.FixedCompletions([]string{"tla"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			rest, err := applyFormatFlag(cmd, args)
			if err != nil {
				return err
			}
			request, err := translate.ParseArgs(rest)
			switch {
			case errors.Is(err, flag.ErrHelp):
				return cmd.Help()
			case err != nil:
				return fmt.Errorf("%w; see `bmc pcal --help`", err)
			}
			result, err := translate.Run(request)
			if err != nil {
				return a.printError(err, bmc.Bound{})
			}
			a.exit = result.GetExitCode()
			return writeOutput(a, func() *translate.Report { return result }, result.PrintText)
		},
	}
}
