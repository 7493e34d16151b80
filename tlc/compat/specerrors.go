package compat

import (
	"path/filepath"
	"strings"

	"bmc/report"
	"bmc/tla/source"
)

// printSpecErrors prints the errors of loading a spec. Between markers they have the layout of SANY's errors, from which
// an editor takes the file and the range of each.
func (p printer) printSpecErrors(errs []*source.Error) {
	if !p.HasMarkers || errs[0].Span.File == nil {
		for _, err := range errs {
			p.printError("", err)
		}
		return
	}
	p.printText(parseStartMessage, "Parsing...")
	for _, err := range errs {
		if err.Span.File == nil {
			continue
		}
		path, absErr := filepath.Abs(err.Span.File.Name)
		if absErr != nil {
			path = err.Span.File.Name
		}
		module, message := err.Span.GetModuleName(), err.Message
		if err.Hint != "" {
			message += " (" + err.Hint + ")"
		}
		for _, line := range []string{"Parsing file " + path, "Semantic processing of module " + module, "*** Errors: 1", formatPosition(err.Span, module), message} {
			p.Linef("%s", report.EscapeControlCharacters(strings.ReplaceAll(line, "\n", " ")))
		}
	}
	p.printText(parseEndMessage, "SANY finished.")
	p.printText(parseError, "The spec has "+report.FormatCount(len(errs), "error")+".")
}
