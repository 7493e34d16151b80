// Package workspace answers an editor's questions about modules and configs that may be unsaved or have errors. A
// position is the absolute path of a file and a byte offset in it.
package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bmc/tla"
	"bmc/tla/config"
	"bmc/tla/modules"
	"bmc/tla/resolve"
	"bmc/tla/source"
	"bmc/tla/syntax"
	"bmc/tla/value"
)

// The extensions of modules and of configs.
const (
	moduleExtension = ".tla"
	configExtension = ".cfg"
)

// Snapshot is the files at one time. It analyzes each at most once, and is not safe for concurrent use.
type Snapshot struct {
	sources   modules.Sources
	documents map[string]*document
}

// NewSnapshot returns the snapshot of sources, whose Overlay has the unsaved texts by absolute path.
func NewSnapshot(sources modules.Sources) *Snapshot {
	return &Snapshot{sources, map[string]*document{}}
}

// document is a module that is analyzed as the root of a spec, or a config.
type document struct {
	// modules and analysis are nil for a config, and for a module that cannot be read.
	modules  *modules.Set
	analysis *resolve.Analysis
	err      error
	index    *resolve.Index
}

func isConfig(path string) bool { return filepath.Ext(path) == configExtension }

// ReadFile returns the text of path, or an empty file if it cannot be read.
func (s *Snapshot) ReadFile(path string) *source.File {
	search, err := modules.NewSearch(modules.Sources{Overlay: s.sources.Overlay})
	if err != nil {
		return &source.File{Name: path}
	}
	file, err := search.Read(path)
	if err != nil {
		return &source.File{Name: path}
	}
	return file
}

func (s *Snapshot) getDocument(ctx context.Context, path string) *document {
	d := s.documents[path]
	if d != nil {
		return d
	}
	d = &document{}
	s.documents[path] = d
	if !isConfig(path) {
		d.modules, d.analysis, d.err = tla.Analyze(ctx, path, s.sources)
	}
	if d.analysis != nil {
		d.err = d.analysis.Err
	}
	return d
}

func (s *Snapshot) getIndex(ctx context.Context, path string) *resolve.Index {
	d := s.getDocument(ctx, path)
	switch {
	case d.index != nil:
	case d.analysis != nil:
		d.index = d.analysis.BuildIndex()
	case isConfig(path) && s.findSpec(path) != "":
		d.index = indexConfig(s.ReadFile(path), s.getIndex(ctx, s.findSpec(path)))
	default:
		d.index = &resolve.Index{}
	}
	return d.index
}

// indexConfig returns the index of the names in a config, other than its model values, that are symbols of spec.
func indexConfig(file *source.File, spec *resolve.Index) *resolve.Index {
	index := &resolve.Index{Globals: spec.Globals}
	var previous syntax.Token
	bracketDepth, name := 0, ""
	for token := range syntax.ScanTokens(source.Span{File: file, End: int32(len(file.Text))}) {
		switch {
		case token.Is("{"), token.Is("("), token.Is("["), token.Is("<<"):
			bracketDepth++
		case token.Is("}"), token.Is(")"), token.Is("]"), token.Is(">>"):
			bracketDepth--
		case token.Kind == syntax.NameToken && bracketDepth == 0 && !previous.Is("="):
			if previous.Is("!") {
				name += "!" + token.Text
			} else {
				name = token.Text
			}
			if symbol := spec.Lookup(name); symbol != nil {
				span := source.Span{File: file, Start: token.Start, End: token.End}
				index.References = append(index.References, resolve.Reference{Span: span, Symbol: symbol})
			}
		}
		previous = token
	}
	return index
}

// Diagnose returns the errors and the warnings of a module with its imports, or of a config. A config is applied to its
// spec, which may evaluate constants, so ctx should have a deadline.
func (s *Snapshot) Diagnose(ctx context.Context, path string) (errs, warnings []*source.Error) {
	if isConfig(path) {
		return s.diagnoseConfig(ctx, path)
	}
	d := s.getDocument(ctx, path)
	if d.analysis != nil {
		warnings = d.analysis.Warnings
	}
	return source.ListErrors(d.err), warnings
}

func (s *Snapshot) diagnoseConfig(ctx context.Context, path string) (errs, warnings []*source.Error) {
	if len(s.listFiles(filepath.Dir(path), moduleExtension)) == 0 { // other programs use the extension too
		return nil, nil
	}
	specPath := s.findSpec(path)
	if _, err := config.Parse(s.ReadFile(path), value.NewStore()); err != nil || specPath == "" {
		return source.ListErrors(err), nil
	}
	spec, err := s.load(ctx, Model{specPath, path})
	if err == nil {
		return nil, spec.Model.Warnings
	}
	if configErr, ok := errors.AsType[*tla.ConfigError](err); ok {
		return source.ListErrors(configErr), nil
	}
	return nil, nil
}

func (s *Snapshot) load(ctx context.Context, model Model) (*tla.Spec, error) {
	return tla.Load(ctx, model.Spec, tla.Options{Sources: s.sources, Config: model.Config})
}

// listFiles returns the sorted paths, on disk or unsaved, of the files in directory that have one of the extensions.
func (s *Snapshot) listFiles(directory string, extensions ...string) (paths []string) {
	entries, _ := os.ReadDir(directory) // an unsaved file may be in a directory that does not exist
	for _, entry := range entries {
		paths = append(paths, filepath.Join(directory, entry.Name()))
	}
	for path := range s.sources.Overlay {
		if filepath.Dir(path) == directory {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return !slices.Contains(extensions, filepath.Ext(path)) })
}

// findSpec returns the module in the directory of a config whose name is the longest prefix of the config's, or else
// the only module there, or else "".
func (s *Snapshot) findSpec(configPath string) (found string) {
	specs := s.listFiles(filepath.Dir(configPath), moduleExtension)
	if len(specs) == 1 {
		return specs[0]
	}
	for _, spec := range specs {
		if strings.HasPrefix(configPath, strings.TrimSuffix(spec, moduleExtension)) && len(spec) > len(found) {
			found = spec
		}
	}
	return found
}

// Model is the paths of a spec and of a config for it.
type Model struct{ Spec, Config string }

// ListModels returns the models to which a file belongs. For a module, that is the config of the same name or, if there
// is none, each config in its directory whose spec is or imports the module.
func (s *Snapshot) ListModels(ctx context.Context, path string) (models []Model) {
	configs := s.listFiles(filepath.Dir(path), configExtension)
	own := strings.TrimSuffix(path, filepath.Ext(path)) + configExtension
	if slices.Contains(configs, own) {
		configs = []string{own}
	}
	for _, configPath := range configs {
		spec := s.findSpec(configPath)
		if spec != "" && (configPath == own || slices.Contains(s.ListModuleFiles(ctx, spec), path)) {
			models = append(models, Model{spec, configPath})
		}
	}
	return models
}

// ListModuleFiles returns specPath, and the paths of the user's modules that it imports.
func (s *Snapshot) ListModuleFiles(ctx context.Context, specPath string) []string {
	paths := []string{specPath}
	if set := s.getDocument(ctx, specPath).modules; set != nil {
		for _, module := range set.ReadOrder {
			if IsEditable(module.Span) && !slices.Contains(paths, module.Span.File.Name) {
				paths = append(paths, module.Span.File.Name)
			}
		}
	}
	return paths
}

// IsEditable reports whether span is in a file of the user, and not in a built-in module, a jar or a flag.
func IsEditable(span source.Span) bool {
	return span.File != nil && filepath.IsAbs(span.File.Name) && !strings.Contains(span.File.Name, ".jar!")
}
