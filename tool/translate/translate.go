// Package translate writes the translations of PlusCal algorithms into their files, or checks that they are current.
package translate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bmc/bmc"
	"bmc/report"
	"bmc/tla"
	"bmc/tla/pluscal"
	"bmc/tla/source"
)

// Request is a parsed command line.
type Request struct {
	Paths                     []string
	Options                   pluscal.Options
	ChecksOnly, ReportsLabels bool
}

// ParseArgs parses the reference translator's command line, and --check. Flags may follow the files.
func ParseArgs(args []string) (Request, error) {
	var r Request
	flags := r.Options.NewFlagSet()
	flags.BoolVar(&r.ChecksOnly, "check", false, "")
	flags.BoolVar(&r.ReportsLabels, "reportLabels", false, "")
	flags.Bool("debug", false, "")
	flags.Bool("unixEOL", false, "") // the translation always has the line endings of its file
	for _, name := range []string{"spec", "myspec", "spec2", "myspec2", "writeAST"} {
		flags.BoolFunc(name, "", func(string) error {
			return errors.New("it serves to test pcal.trans against the TLA+ specification of PlusCal, and is not supported")
		})
	}
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return r, err
		}
		if flags.NArg() == 0 {
			break
		}
		path := flags.Arg(0)
		if filepath.Ext(path) == "" {
			path += ".tla"
		}
		r.Paths = append(r.Paths, path)
		args = flags.Args()[1:]
	}
	r.Options.AddsLabels = r.Options.AddsLabels || r.ReportsLabels
	if len(r.Paths) == 0 {
		return r, errors.New("name a spec")
	}
	return r, nil
}

// Status is what was found or done for a file.
type Status string

// The statuses.
const (
	Current     Status = "current"
	Stale       Status = "stale"
	Written     Status = "written"
	NoAlgorithm Status = "no algorithm"
)

// Outcome is the result for one file.
type Outcome struct {
	Spec   string `json:"spec"`
	Status Status `json:"status"`
	// Message says why a translation is Stale.
	Message string   `json:"message,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Report holds the outcome for each file.
type Report struct {
	Files []Outcome `json:"files"`
}

// Run handles the files in order, and stops at the first error. A file without an algorithm is an error only if it is
// the only one, so that a request can name all modules of a directory.
func Run(request Request) (*Report, error) {
	result := &Report{}
	for _, path := range request.Paths {
		outcome, err := handleFile(request, path)
		if errors.Is(err, pluscal.ErrNoAlgorithm) && len(request.Paths) > 1 {
			outcome, err = Outcome{Spec: path, Status: NoAlgorithm}, nil
		}
		if err != nil {
			return nil, err
		}
		result.Files = append(result.Files, outcome)
	}
	return result, nil
}

func handleFile(request Request, path string) (Outcome, error) {
	file, err := source.Read(func(name string) (fs.File, error) { return os.Open(name) }, path)
	if err != nil {
		return Outcome{}, &tla.SpecError{Err: err}
	}
	if !request.ChecksOnly {
		return rewriteFile(request, file)
	}
	stale, err := pluscal.CheckCurrent(file, request.Options)
	switch {
	case err != nil:
		return Outcome{}, &tla.SpecError{Err: err}
	case stale != nil:
		return Outcome{Spec: path, Status: Stale, Message: stale.Error()}, nil
	}
	return Outcome{Spec: path, Status: Current}, nil
}

func rewriteFile(request Request, file *source.File) (Outcome, error) {
	rewritten, err := pluscal.Rewrite(file, request.Options)
	if err != nil {
		return Outcome{}, &tla.SpecError{Err: err}
	}
	outcome := Outcome{Spec: file.Name, Status: Current}
	if request.ReportsLabels {
		for _, label := range rewritten.AddedLabels {
			outcome.Notes = append(outcome.Notes, fmt.Sprintf("%s: added the label %s, since %s", label.Span, label.Name, label.Rule))
		}
	}
	stem, isChanged := strings.TrimSuffix(file.Name, filepath.Ext(file.Name)), rewritten.Text != file.Text
	var outputs []outputFile
	if isChanged && rewritten.MayDiscardEdits && !rewritten.Options.NoBackup {
		outputs = append(outputs, outputFile{stem + ".old", file.ByteOrderMark + file.Text})
		outcome.Notes = append(outcome.Notes, "The previous translation may have been edited, so the previous file is in "+stem+".old.")
	}
	if isChanged {
		outputs = append(outputs, outputFile{file.Name, file.ByteOrderMark + rewritten.Text})
		outcome.Status = Written
	}
	if _, err := os.Lstat(stem + ".cfg"); errors.Is(err, fs.ErrNotExist) && !rewritten.Options.NoConfig {
		outputs = append(outputs, outputFile{stem + ".cfg", formatConfig(rewritten)})
		outcome.Notes = append(outcome.Notes, "Created "+stem+".cfg.")
	} else if request.Options.Termination {
		outcome.Notes = append(outcome.Notes, "To check termination, the config needs PROPERTY Termination.")
	}
	for _, output := range outputs {
		if err := report.WriteFile(output.path, report.NewBytesWriter([]byte(output.text))); err != nil {
			return Outcome{}, bmc.NewUsageError("%w", err)
		}
	}
	return outcome, nil
}

type outputFile struct{ path, text string }

func formatConfig(rewritten *pluscal.Rewritten) string {
	text := "SPECIFICATION Spec\n"
	if rewritten.Options.Termination {
		text += "PROPERTY Termination\n"
	}
	if rewritten.UsesDefaultValue {
		text += pluscal.DefaultValueEntry + "\n"
	}
	return text
}

// GetExitCode returns ExitMismatch if a translation is stale.
func (r *Report) GetExitCode() bmc.ExitCode {
	for _, outcome := range r.Files {
		if outcome.Status == Stale {
			return bmc.ExitMismatch
		}
	}
	return bmc.ExitOK
}

// PrintText prints one line for each file, followed by its notes.
func (r *Report) PrintText(p *report.Printer) {
	for _, outcome := range r.Files {
		if outcome.Status == Stale {
			p.Linef("%s %s", p.StyleFailure("stale:"), report.EscapeControlCharacters(outcome.Message))
		} else {
			p.Linef("%s %s", p.StyleSuccess(string(outcome.Status)+":"), report.EscapeControlCharacters(outcome.Spec))
		}
		for _, note := range outcome.Notes {
			p.Linef("  %s", report.EscapeControlCharacters(note))
		}
	}
}
