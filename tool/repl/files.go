package repl

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"bmc/bmc"
	"bmc/bmc/vary"
	"bmc/report"
	"bmc/report/html"
	"bmc/report/tracefile"
)

// loadTrace replaces the walk by a saved trace. The argument is its path, and optionally the step at which to stop.
func (s *Session) loadTrace(ctx context.Context, p *report.Printer, argument string) error {
	path, lastStep := argument, -1
	if space := strings.LastIndexByte(argument, ' '); space >= 0 {
		if step, err := strconv.ParseUint(argument[space+1:], 10, 31); err == nil {
			path, lastStep = strings.TrimSpace(argument[:space]), int(step)
		}
	}
	saved, err := tracefile.ReadFile(path, s.model.Store)
	if err != nil {
		return err
	}
	if lastStep >= len(saved.Steps) {
		return fmt.Errorf("%s has the steps 0 to %d, and no step %d", path, len(saved.Steps)-1, lastStep)
	}
	if lastStep >= 0 {
		saved.Steps = saved.Steps[:lastStep+1]
	}
	saved.Loops = false
	model := vary.RemoveChecks(s.model)
	model.Constraints, model.ActionConstraints = nil, nil // a walk may leave them
	result := bmc.Replay(ctx, model, saved, s.opts)
	p.Warnings(result.Warnings)
	if len(result.Trace) < len(saved.Steps) {
		return fmt.Errorf("cannot follow %s: %w", path, result.Err)
	}
	s.walk = result.Trace
	s.printStep(ctx, p, len(s.walk)-1, true)
	return s.printFailedChecks(ctx, p)
}

// saveWalk writes the walk as a page if path ends in .html, and otherwise in ITF.
func (s *Session) saveWalk(ctx context.Context, p *report.Printer, path string) error {
	steps := report.FormatCount(len(s.walk)-1, "step")
	summary := report.Summary{Result: &bmc.Result{Model: s.model, Trace: s.walk, Depth: -1}, Verdict: "walk", Message: steps, IsSuccess: true}
	write := tracefile.WriteITF
	if filepath.Ext(path) == ".html" {
		write = html.Write
	}
	if err := s.guard.WriteFile(path, func(w io.Writer) error { return write(ctx, w, summary) }); err != nil {
		return err
	}
	p.Linef("saved %s in %s", steps, formatLine(path))
	return nil
}
