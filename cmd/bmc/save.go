package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"bmc/report"
	"bmc/report/html"
	"bmc/report/tracefile"
)

// outputPaths holds the files that a command writes. An empty path selects no file.
type outputPaths struct {
	html, markdown, itf, tlc string
	// primary is the argument of --output.
	primary string
}

func (o *outputPaths) addResultFlags(cmd *cobra.Command) {
	add := func(target *string, name, extension, usage string) {
		cmd.Flags().StringVar(target, name, "", usage)
		cobra.CheckErr(cmd.MarkFlagFilename(name, extension))
	}
	add(&o.html, "html", "html", "save the result as a page for exploring its trace, in `FILE`")
	add(&o.markdown, "markdown", "md", "save the result as Markdown for a pull request, in `FILE`")
	add(&o.itf, "itf", "json", "save the trace in the Informal Trace Format, in `FILE`")
	add(&o.tlc, "tlc-json", "json", "save the trace as TLC's -dumpTrace json does, in `FILE`")
}

// checkOutputs is the Options.OnLoad of every command on one spec, so an unusable output path is reported before the
// search.
func (a *app) checkOutputs(inputs []string) error {
	a.guard.AddInputs(inputs...)
	err := a.guard.CheckOutputs(a.paths.html, a.paths.markdown, a.paths.itf, a.paths.tlc, a.paths.primary)
	a.canSave.Store(err == nil)
	return err
}

// saveResult writes the result files, each whether or not the others fail. HTML and Markdown are written for every
// verdict, so that they are never stale. A saved trace is kept if there is no new one.
func (a *app) saveResult(summary report.Summary) error {
	if !a.canSave.Load() {
		return nil
	}
	var errs []error
	for _, output := range []struct {
		path          string
		requiresTrace bool
		write         func(context.Context, io.Writer, report.Summary) error
	}{
		{a.paths.html, false, html.Write},
		{a.paths.markdown, false, report.WriteMarkdown},
		{a.paths.itf, true, tracefile.WriteITF},
		{a.paths.tlc, true, tracefile.WriteTLC},
	} {
		switch {
		case output.path == "":
		case output.requiresTrace && len(summary.Trace) == 0:
			a.printDiagnostics(func(p *report.Printer) { p.Linef("There is no trace, so %s was not written.", output.path) })
		default:
			errs = append(errs, a.saveFile(output.path, func(ctx context.Context, w io.Writer) error { return output.write(ctx, w, summary) }))
		}
	}
	return errors.Join(errs...)
}

// saveFile writes one file within the output limit.
func (a *app) saveFile(path string, write func(context.Context, io.Writer) error) error {
	ctx, cancel := a.limit.newContext()
	defer cancel()
	return a.guard.WriteFile(path, func(w io.Writer) error { return write(ctx, w) })
}

// printSummary is printResult for a command that has its own verdicts.
func printSummary[Document any](a *app, summary report.Summary, doc Document) error {
	a.exit = summary.Exit
	a.printDiagnostics(func(p *report.Printer) { p.Warnings(summary.Warnings) })
	return errors.Join(writeOutput(a, func() Document { return doc }, func(p *report.Printer) { p.Summary(summary) }), a.saveResult(summary))
}
