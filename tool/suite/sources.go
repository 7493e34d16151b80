package suite

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"bmc/internal/lazyregexp"
	"bmc/report"
)

var commitPattern = lazyregexp.New(`^[0-9a-fA-F]{7,64}$`)

// Source names the code that a spec models, and the commit at which the two last matched.
type Source struct {
	Spec string `yaml:"spec"`
	// Paths are Git pathspecs, relative to the suite file.
	Paths  textList `yaml:"paths"`
	Commit string   `yaml:"commit"`
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *Source) UnmarshalYAML(node *yaml.Node) error {
	type plain Source
	err := decodeFields(node, "an entry of sources", (*plain)(s))
	switch {
	case err != nil:
		return err
	case s.Spec == "" || len(s.Paths) == 0 || slices.Contains(s.Paths, ""):
		return newLineError(node.Line, "an entry of sources needs spec and paths")
	case s.Commit != "" && !commitPattern().MatchString(s.Commit):
		return newLineError(node.Line, "commit must be a hash of at least 7 digits, not %q", s.Commit)
	}
	return nil
}

// Drift is the difference between a Source's commit and the working tree.
type Drift struct {
	Spec         string   `json:"spec"`
	Commit       string   `json:"commit,omitempty"`
	ChangedFiles []string `json:"changedFiles,omitempty"`
	// Problem says why the files could not be compared.
	Problem string `json:"problem,omitempty"`
}

// ListDrift returns a Drift for each source whose files have changed since its commit, or cannot be compared with it.
func (s *Suite) ListDrift(ctx context.Context) (drifts []Drift) {
	for _, source := range s.Sources {
		files, err := s.listChangedFiles(ctx, source)
		if len(files) > 0 || err != nil {
			drifts = append(drifts, Drift{source.Spec, source.Commit, files, report.FormatError(err)})
		}
	}
	return drifts
}

// listChangedFiles includes uncommitted and untracked files. It omits the suite file, which AcceptSources changes.
func (s *Suite) listChangedFiles(ctx context.Context, source Source) ([]string, error) {
	if source.Commit == "" {
		return nil, errors.New("it has no commit yet; --accept-sources fills that in")
	}
	if _, err := s.runGit(ctx, "rev-parse", "--show-toplevel"); err != nil {
		return nil, err
	}
	if _, err := s.runGit(ctx, "rev-parse", "--verify", source.Commit+"^{commit}"); err != nil {
		return nil, fmt.Errorf("the repository has no commit %s; a shallow clone must fetch it", source.Commit)
	}
	for _, path := range source.Paths {
		if strings.HasPrefix(path, ":") { // it may be an exclusion
			continue
		}
		if _, err := s.runGit(ctx, "ls-files", "--cached", "--others", "--exclude-standard", "--with-tree="+source.Commit, "--error-unmatch", "--", path); err != nil {
			return nil, fmt.Errorf("the path %s matches no file of the repository", path)
		}
	}
	pathspecs := slices.Concat([]string{"--"}, source.Paths, []string{":(exclude,literal)" + filepath.Base(s.path)})
	modified, diffErr := s.runGit(ctx, slices.Concat([]string{"diff", "--name-only", "--no-renames", "--no-relative", "-z", source.Commit}, pathspecs)...)
	untracked, listErr := s.runGit(ctx, slices.Concat([]string{"ls-files", "--others", "--exclude-standard", "--full-name", "-z"}, pathspecs)...)
	files := strings.FieldsFunc(modified+untracked, func(r rune) bool { return r == 0 })
	slices.Sort(files)
	return slices.Compact(files), errors.Join(diffErr, listErr)
}

// runGit runs git in the directory of the suite file, and returns its output.
func (s *Suite) runGit(ctx context.Context, args ...string) (string, error) {
	git := exec.CommandContext(ctx, "git", args...)
	git.Dir = filepath.Dir(s.path)
	output, err := git.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git %s failed: %s", args[0], strings.TrimSpace(string(exit.Stderr)))
	}
	return string(output), err
}

// AcceptSources sets the commit of each source that has drifted to HEAD, and returns the new text of the file, or nil if
// no commit changes.
func (s *Suite) AcceptSources(ctx context.Context) ([]byte, error) {
	if len(s.Sources) == 0 {
		return nil, fmt.Errorf("%s has no sources", s.path)
	}
	head, err := s.runGit(ctx, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return nil, err
	}
	head = strings.TrimSpace(head)
	var indices []int
	for i, source := range s.Sources {
		if files, err := s.listChangedFiles(ctx, source); source.Commit != head && (len(files) > 0 || err != nil) {
			indices = append(indices, i)
		}
	}
	if indices == nil {
		return nil, nil
	}
	text, err := s.editEntries("sources", func(entries []*yaml.Node) error {
		for _, i := range indices {
			setField(entries[i], "commit", head)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	edited := &Suite{path: s.path, text: text}
	if err := edited.parse(); err != nil || slices.ContainsFunc(indices, func(i int) bool { return edited.Sources[i].Commit != head }) {
		return nil, errSharedAnchor
	}
	*s = *edited
	return text, nil
}

// setField sets a field of mapping to a string, and keeps its comments.
func setField(mapping *yaml.Node, name, text string) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			pair[1].SetString(text)
			return
		}
	}
	var key, value yaml.Node
	key.SetString(name)
	value.SetString(text)
	mapping.Content = append(mapping.Content, &key, &value)
}

// describe returns a sentence about the drift.
func (d Drift) describe() string {
	if d.Problem != "" {
		return fmt.Sprintf("the sources of %s cannot be compared: %s", d.Spec, d.Problem)
	}
	return fmt.Sprintf("%s that %s covers changed since commit %.12s", report.FormatCount(len(d.ChangedFiles), "file"), d.Spec, d.Commit)
}

func (r *Report) printDrift(p *report.Printer) {
	status := p.StyleWarning("drift:")
	if r.IsStrict {
		status = p.StyleFailure("FAIL")
	}
	for _, drift := range r.Drift {
		p.Linef("%s %s", status, report.EscapeControlCharacters(drift.describe()))
		for _, file := range drift.ChangedFiles {
			p.Linef("     %s", report.EscapeControlCharacters(file))
		}
	}
}
