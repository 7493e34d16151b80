// Package suite runs a file of checks that each have an expected result.
package suite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"bmc/bmc"
	"bmc/models"
)

// Version is the version of the file format. A file must state it.
const Version = 1

// Suite is a suite file.
type Suite struct {
	Version int      `yaml:"version"`
	Cases   []Case   `yaml:"cases"`
	Sources []Source `yaml:"sources"`

	path string
	text []byte
}

// Case is a check and its expected result. Spec is a built-in model or a path. Paths are relative to the suite file.
type Case struct {
	Name       string                  `yaml:"name"`
	Spec       string                  `yaml:"spec"`
	Config     string                  `yaml:"config"`
	Set        map[string]Expression   `yaml:"set"`
	Matrix     map[string][]Expression `yaml:"matrix"`
	Invariants []string                `yaml:"inv"`
	Lib        []string                `yaml:"lib"`
	Depth      *int                    `yaml:"depth"`
	Prove      bool                    `yaml:"prove"`
	NoDeadlock bool                    `yaml:"no-deadlock"`
	SafetyOnly bool                    `yaml:"safety-only"`
	PlusCal    string                  `yaml:"pluscal"`
	Timeout    time.Duration           `yaml:"timeout"`
	// Candidate, if not empty, replaces the search by a proof with this inductive invariant.
	Candidate string `yaml:"candidate"`
	// Find lists goals that must be reachable within the bound.
	Find     textList    `yaml:"find"`
	Coverage Requirement `yaml:"coverage"`
	Mutants  Requirement `yaml:"mutants"`
	Expected Expectation `yaml:",inline"`

	// index and line are those of the entry in the file, which the cases of a matrix share.
	index, line int
}

// Read reads a suite file. An unknown field is an error, because a misspelled expectation would always pass.
func Read(path string) (*Suite, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := &Suite{path: path, text: text}
	if err := s.parse(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *Suite) parse() error {
	if err := s.decode(); err != nil {
		return err
	}
	entries, lineByName := s.Cases, map[string]int{}
	s.Cases = nil
	for i, entry := range entries {
		file := filepath.Base(cmp.Or(entry.Config, entry.Spec))
		entry.index, entry.Name = i, cmp.Or(entry.Name, strings.TrimSuffix(file, filepath.Ext(file)))
		validationErr := s.validate(&entry)
		cases, err := entry.expandMatrix()
		if err := cmp.Or(validationErr, err); err != nil {
			return newLineError(entry.line, "case %d (%s): %v", i+1, entry.Name, err)
		}
		for _, c := range cases {
			if line, isTaken := lineByName[c.Name]; isTaken {
				return newLineError(c.line, "case %d: the case on line %d is also called %s; give it a name of its own", i+1, line, c.Name)
			}
			lineByName[c.Name] = c.line
		}
		s.Cases = append(s.Cases, cases...)
	}
	return nil
}

func (s *Suite) decode() error {
	errNoVersion := fmt.Errorf("a suite starts with `version: %d`", Version)
	decoder := yaml.NewDecoder(bytes.NewReader(s.text))
	var document yaml.Node
	err := decoder.Decode(&document)
	switch {
	case errors.Is(err, io.EOF):
		return errNoVersion
	case err != nil:
		return errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	// A later version may have any other fields.
	var header struct{ Version int }
	if err := document.Decode(&header); err == nil && header.Version != 0 && header.Version != Version {
		return fmt.Errorf("the suite has version %d, and this bmc reads version %d", header.Version, Version)
	}
	err = decodeFields(document.Content[0], "a suite", s)
	switch {
	case err != nil:
		return err
	case s.Version == 0:
		return errNoVersion
	case len(s.Cases) == 0:
		return errors.New("the suite has no cases")
	}
	if err := decoder.Decode(new(yaml.Node)); !errors.Is(err, io.EOF) {
		return errors.New("a suite is one YAML document: remove the --- between its cases")
	}
	return nil
}

func (s *Suite) validate(c *Case) error {
	c.Prove = c.Prove || c.Expected.Verdict == Proved || c.Candidate != ""
	switch {
	case c.Spec == "":
		return errors.New("spec is missing")
	case c.Prove && c.Depth != nil:
		return errors.New("a proof has no depth")
	case c.Candidate != "" && c.Expected.States != nil:
		return errors.New("a proof by a candidate counts no states")
	case c.Candidate != "" && !slices.Contains([]bmc.Verdict{"", bmc.OK, Proved}, c.Expected.Verdict):
		return errors.New("a candidate can only be expected to prove the spec")
	case c.Prove && c.Expected.Verdict == bmc.OK, c.Candidate != "":
		c.Expected.Verdict = Proved
	}
	return cmp.Or(c.Expected.validate(), s.buildOptions(c, bmc.Options{}).Validate())
}

// isQueryOnly reports whether the case consists of its goals alone, so that the config's checks are not run.
func (c *Case) isQueryOnly() bool {
	return len(c.Find) > 0 && c.Expected == Expectation{} && !c.Coverage.isRequired && !c.Mutants.isRequired
}

// buildOptions returns base with the spec, config, overrides and bound of c.
func (s *Suite) buildOptions(c *Case, base bmc.Options) bmc.Options {
	opts := base
	opts.Spec, opts.Config, opts.Invariants = s.resolvePath(c.Spec), s.resolvePath(c.Config), c.Invariants
	if _, builtIn := models.Find(c.Spec); builtIn {
		opts.Spec = c.Spec
	}
	opts.PlusCal = c.PlusCal
	opts.NoDeadlock, opts.SafetyOnly, opts.Set, opts.Lib = c.NoDeadlock, c.SafetyOnly, nil, nil
	for _, name := range slices.Sorted(maps.Keys(c.Set)) {
		opts.Set = append(opts.Set, name+"="+string(c.Set[name]))
	}
	opts.Timeout, opts.CountStates = cmp.Or(c.Timeout, base.Timeout), c.Expected.States != nil
	for _, dir := range c.Lib {
		opts.Lib = append(opts.Lib, s.resolvePath(dir))
	}
	switch {
	case c.Prove:
		opts.Bound = bmc.Unbounded()
	case c.Depth != nil:
		opts.Bound = bmc.Steps(*c.Depth)
	default:
		opts.Bound = bmc.Steps(bmc.DefaultSteps)
	}
	return opts
}

// ListInputs returns the suite file, and the specs, configs and libraries that its cases name.
func (s *Suite) ListInputs() []string {
	paths := []string{s.path}
	for i := range s.Cases {
		paths = append(paths, bmc.ListNamedInputs(s.buildOptions(&s.Cases[i], bmc.Options{}))...)
	}
	return paths
}

func (s *Suite) resolvePath(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(s.path), path)
}
