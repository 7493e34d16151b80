package lsp

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"bmc/bmc"
	"bmc/engine"
	"bmc/tla/workspace"
	"bmc/tool/suite"
)

// startCheck cancels the running check, and starts the one for the saved file. s.mu is held.
func (s *server) startCheck(ctx context.Context, r *request) {
	s.cancelCheck()
	ctx, s.cancelCheck = context.WithCancel(ctx)
	shouldRefresh := s.capabilities.Workspace.CodeLens.RefreshSupport
	go func() {
		s.checkMutex.Lock()
		defer s.checkMutex.Unlock()
		if ctx.Err() != nil {
			return
		}
		verdicts, err := engine.RecoverPanic(func() ([]*verdict, error) { return s.checkFile(ctx, r.path) })
		if ctx.Err() != nil {
			return
		}
		s.replaceVerdicts(r.path, verdicts)
		if err != nil {
			err = r.conn.Notify(ctx, "window/showMessage", showMessageParams{severityError, "bmc: " + err.Error()})
		} else if shouldRefresh {
			_, err = r.conn.DispatchCall(ctx, "workspace/codeLens/refresh", nil)
		}
		if err != nil {
			s.log.Print(err)
		}
	}()
}

// replaceVerdicts replaces the verdicts that depend on path with the given ones.
func (s *server) replaceVerdicts(path string, verdicts []*verdict) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verdicts = append(slices.DeleteFunc(s.verdicts, func(old *verdict) bool {
		_, isAffected := old.inputs[path]
		return isAffected || slices.ContainsFunc(verdicts, func(v *verdict) bool { return v.id == old.id })
	}), verdicts...)
	s.notifyChange()
}

func (s *server) listVerdicts() []*verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.verdicts)
}

// checkFile runs the cases of the nearest suite that read path or, if there are none, the models of path. It reads only
// saved files, and all checks share one timeout.
func (s *server) checkFile(ctx context.Context, path string) (verdicts []*verdict, err error) {
	saved := s.newSnapshot(nil)
	checkCtx, cancel := s.opts.WithTimeout(ctx)
	defer cancel()
	if suitePath := findSuite(filepath.Dir(path)); suitePath != "" {
		verdicts, err = s.checkSuite(checkCtx, saved, suitePath, path)
		if err != nil || len(verdicts) > 0 {
			return verdicts, err
		}
	}
	for _, model := range saved.ListModels(ctx, path) {
		v := newVerdict(ctx, saved, model, model.Config, filepath.Base(model.Config))
		opts := s.opts
		opts.Spec, opts.Config = model.Spec, model.Config
		v.setResult(ctx, saved, new(bmc.Check(checkCtx, opts)))
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

func (s *server) checkSuite(ctx context.Context, saved *workspace.Snapshot, suitePath, path string) (verdicts []*verdict, err error) {
	file, err := suite.Read(suitePath)
	if err != nil {
		return nil, err
	}
	var cases []suite.Case
	for _, c := range file.Cases {
		opts := file.ResolvePaths(&c)
		if !filepath.IsAbs(opts.Spec) { // a built-in model
			continue
		}
		v := newVerdict(ctx, saved, workspace.Model{Spec: opts.Spec, Config: opts.Config}, suitePath+"#"+c.Name, c.Name)
		if _, isAffected := v.inputs[path]; isAffected {
			cases, verdicts = append(cases, c), append(verdicts, v)
		}
	}
	base := s.opts
	base.Deepen = 0 // a case has a fixed bound
	for i, outcome := range file.Run(ctx, cases, base, nil) {
		verdicts[i].setOutcome(context.WithoutCancel(ctx), saved, &outcome)
	}
	return verdicts, nil
}

// findSuite returns the default suite file of directory or of the nearest directory above it, or "". The search ends at
// the root of a repository.
func findSuite(directory string) string {
	for {
		path := filepath.Join(directory, suite.DefaultFile)
		if _, err := os.Stat(path); err == nil {
			return path
		}
		if _, err := os.Stat(filepath.Join(directory, ".git")); err == nil || directory == filepath.Dir(directory) {
			return ""
		}
		directory = filepath.Dir(directory)
	}
}
