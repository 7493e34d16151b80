package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bmc/bmc"
	"bmc/report"
)

// fileFormat is an output format and its file extension.
type fileFormat struct{ name, extension string }

// outputFlags holds the output file and format of a command. The first of formats is the default.
type outputFlags struct {
	formats      []fileFormat
	file, format string
}

func (o *outputFlags) addFlags(cmd *cobra.Command) {
	names := []string{"auto"}
	var extensions []string
	for _, kind := range o.formats {
		names, extensions = append(names, kind.name), append(extensions, kind.extension)
	}
	addChoiceFlag(cmd, cmd.Flags(), &o.format, "as", "the output format, by default chosen by the file's extension", names...)
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "write to `FILE` ("+strings.Join(extensions, ", ")+") and not to stdout")
}

// resolveFormat returns the format named by --as, or else the one that matches the file's extension.
func (o *outputFlags) resolveFormat() (string, error) {
	if o.format != "auto" {
		return o.format, nil
	}
	var known []string
	for _, kind := range o.formats {
		if o.file == "" || strings.EqualFold(filepath.Ext(o.file), kind.extension) {
			return kind.name, nil
		}
		known = append(known, kind.extension)
	}
	return "", fmt.Errorf("cannot tell what to write to %s: end its name in %s, or use --as", o.file, strings.Join(known, ", "))
}

// writeToStdout writes only content to stdout, so that another program can read it, and the summary to stderr.
func (a *app) writeToStdout(content []byte, summary func(*report.Printer)) error {
	a.status.Clear()
	_, err := a.stdout.Write(content)
	a.printDiagnostics(summary)
	return a.ignoreClosedPipe(err)
}

// printFailureToStderr reports why a command has no output. Text goes to stderr, so that a program that reads stdout
// does not mistake it for the output.
func (a *app) printFailureToStderr(r *bmc.Result) error {
	r.Warnings = nil // withSpec has printed them
	if a.format == "json" {
		return a.printResult(r)
	}
	a.exit = r.Exit
	a.printDiagnostics(func(p *report.Printer) { p.Result(r) })
	return nil
}
