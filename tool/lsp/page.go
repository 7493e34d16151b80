package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bmc/report"
	"bmc/report/html"
)

// openTraceCommand opens the page of a counterexample. Its optional argument is the id of a verdict.
const openTraceCommand = "bmc.openTrace"

// listCodeLenses returns a lens for each counterexample that is shown in the requested file.
func (s *server) listCodeLenses(r *request) (lenses []codeLens) {
	for _, v := range s.listVerdicts() {
		if v.counterexample != nil && v.verdictDiagnostics[0].span.File.Name == r.path {
			lenses = append(lenses, codeLens{r.documents.locate(v.verdictDiagnostics[0].span).Range, v.newOpenCommand()})
		}
	}
	return lenses
}

// listCodeActions offers each counterexample that depends on the requested file, at any position in it.
func (s *server) listCodeActions(r *request) (commands []command) {
	for _, v := range s.listVerdicts() {
		if _, isInput := v.inputs[r.path]; isInput && v.counterexample != nil {
			commands = append(commands, v.newOpenCommand())
		}
	}
	return commands
}

func (v *verdict) newOpenCommand() command {
	return command{"Open the counterexample of " + report.EscapeControlCharacters(v.name), openTraceCommand, []string{v.id}}
}

// openTrace writes the page of the requested counterexample, or of the latest one, and returns its URI.
func (s *server) openTrace(ctx context.Context, r *request) (string, error) {
	if r.Command != openTraceCommand {
		return "", fmt.Errorf("unknown command %q", r.Command)
	}
	for _, v := range slices.Backward(s.listVerdicts()) {
		if v.counterexample != nil && (len(r.Arguments) == 0 || r.Arguments[0] == v.id) {
			return s.showPage(ctx, r, v)
		}
	}
	return "", errors.New("there is no counterexample; save the spec to check it")
}

func (s *server) showPage(ctx context.Context, r *request, v *verdict) (uri string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pageDirectory == "" {
		s.pageDirectory, err = os.MkdirTemp("", "bmc-lsp-")
		if err != nil {
			return "", err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	path := filepath.Join(s.pageDirectory, strings.TrimSuffix(filepath.Base(v.spec), ".tla")+".html")
	if err := report.WriteFile(path, func(w io.Writer) error { return html.Write(ctx, w, report.NewSummary(v.counterexample)) }); err != nil {
		return "", err
	}
	uri = formatURI(path)
	if !s.capabilities.Window.ShowDocument.Support {
		return uri, r.conn.Notify(ctx, "window/showMessage", showMessageParams{severityInformation, "The counterexample is at " + uri})
	}
	_, err = r.conn.DispatchCall(ctx, "window/showDocument", showDocumentParams{uri, true}) // this goroutine reads the reply
	return uri, err
}
