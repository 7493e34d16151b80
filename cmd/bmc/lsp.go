package main

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
	"bmc/tool/lsp"
)

// The default limits of a check on save, which runs beside the user's other work.
const (
	checkOnSaveTimeout = 10 * time.Second
	checkOnSaveMemory  = 2 << 30
)

func (a *app) newLSPCommand() *cobra.Command {
	flags := newFlagsWithTimeout(checkOnSaveTimeout)
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server, for an editor",
		Long: `Speak the Language Server Protocol on stdin and stdout, for TLA+, PlusCal and configs.
Each save checks the spec's config or suite, within the limits that the flags set.`,
		Example: formatExamples("bmc lsp", "bmc lsp --timeout 30s -I ../modules"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts, err := buildServerOptions(cmd, &flags)
			if err != nil {
				return err
			}
			if err := lsp.Serve(cmd.Context(), cmd.InOrStdin(), a.stdout, a.stderr, opts); err != nil {
				a.exit = bmc.ExitMismatch // the protocol prescribes 1
				if !errors.Is(err, lsp.ErrNoShutdown) {
					a.printDiagnostics(func(p *report.Printer) { p.Error(err) })
				}
			}
			return nil
		},
	}
	cmd.Flags().StringArrayVarP(&flags.opts.Lib, "lib", "I", nil, "also look for modules in `DIR`; repeatable")
	flags.addDepth(cmd)
	flags.addLimits(cmd)
	hideFlags(cmd, "disk")
	cmd.Args = cobra.NoArgs
	cmd.Flags().Lookup("memory").Usage = "stop at `SIZE` (default: 2GiB)"
	return cmd
}

func buildServerOptions(cmd *cobra.Command, flags *checkFlags) (opts bmc.Options, err error) {
	opts = flags.opts
	opts.Bound, opts.Disk.NoSpill = bmc.Steps(flags.depth), true
	if !cmd.Flags().Changed("depth") {
		opts.Deepen = deepeningTime
	}
	if opts.Memory == 0 {
		opts.Memory = min(checkOnSaveMemory, bmc.DefaultMemory())
	}
	for i, library := range opts.Lib {
		opts.Lib[i], err = filepath.Abs(library)
		if err != nil {
			return opts, err
		}
	}
	return opts, opts.Validate()
}
