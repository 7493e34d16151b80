// Package modules finds and parses the modules of a spec, in the order in which SANY reads them.
package modules

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bmc/tla/pluscal"
	"bmc/tla/source"
	"bmc/tla/stdlib"
	"bmc/tla/syntax"
)

// Module is a parsed top-level module.
type Module struct {
	*syntax.Module
	// PlusCal says which text was parsed, if the module's file has an algorithm.
	PlusCal pluscal.Selection
	// Errors lists the syntax errors. The module then has the units that could be read.
	Errors []*source.Error
	// LacksTranslation is set if one of the Errors prevented the translation of a PlusCal algorithm.
	LacksTranslation bool
	// tlcView is the module as TLC parses it: for a built-in module, the outline of TLC's own version.
	tlcView *syntax.Module
}

// IsBuiltin reports whether the module is embedded in bmc.
func (m *Module) IsBuiltin() bool { return m.Span.File.Builtin }

// Set is a root module with all its transitive dependencies that could be found.
type Set struct {
	Root *Module
	// ReadOrder lists the modules in the order in which they were read.
	ReadOrder []*Module

	// dependencyOrder lists the same modules, each after its dependencies.
	dependencyOrder []*Module
	found           map[string]*Module
	mu              sync.Mutex // guards builtins
	builtins        map[string]*Module
}

// Load reads the root module at path, and those that it extends or instantiates. A module that is not found is
// left for name resolution to report, since it may be nested in another. Syntax errors are left for ListErrors.
func Load(ctx context.Context, path string, search *Search) (*Set, error) {
	file, err := search.Read(path)
	if err != nil {
		return nil, err
	}
	root, err := search.parseUserModule(file, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if err != nil {
		return nil, err
	}
	set := &Set{Root: root, ReadOrder: []*Module{root}, builtins: map[string]*Module{}}
	set.found = map[string]*Module{root.Name.Text: root}
	l := &loader{ctx: ctx, set: set, search: search, extended: map[*Module]bool{}, finished: map[*Module]bool{}}
	if err := l.loadExtended(root); err != nil {
		return nil, err
	}
	if err := l.loadInstanced(root, nil); err != nil {
		return nil, err
	}
	for _, name := range search.sources.ExtraModules {
		if err := l.loadWithImports(name); err != nil {
			return nil, err
		}
	}
	return set, search.rejectJavaOverrides(set)
}

// VisitInternOrder visits texts in the order in which TLC interns them: all tokens during parsing, and then the string
// literals. TLC sorts strings, fields and model values in that order, so CHOOSE depends on it.
func (s *Set) VisitInternOrder(visit func(string)) {
	visitAll := func(words []string) {
		for _, word := range words {
			visit(word)
		}
	}
	visitAll(stdlib.GetOutline("").TokenTexts)
	for _, module := range s.ReadOrder {
		visitAll(module.tlcView.TokenTexts)
	}
	for _, module := range s.dependencyOrder {
		visitAll(module.tlcView.Strings)
	}
}

// ListErrors returns the syntax errors of all modules. A set that has any must not be checked.
func (s *Set) ListErrors() (list []*source.Error) {
	for _, module := range s.ReadOrder {
		list = append(list, module.Errors...)
	}
	return list
}

// Find returns the module that name refers to in the user's modules, or nil.
func (s *Set) Find(name string) *Module { return s.found[name] }

// Builtin returns the built-in module called name, even if a user's file shadows it, or nil.
func (s *Set) Builtin(name string) (*Module, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if module, ok := s.builtins[name]; ok {
		return module, nil
	}
	file := stdlib.File(name)
	if file == nil {
		return nil, nil
	}
	module, err := parseNamed(file, name)
	if err != nil {
		return nil, err
	}
	if module.Errors != nil {
		return nil, source.JoinErrors(module.Errors)
	}
	if file.Builtin {
		module.tlcView = stdlib.GetOutline(name)
	}
	s.builtins[name] = module
	return module, nil
}

// parseUserModule is parseNamed for a file that may have a PlusCal algorithm.
func (s *Search) parseUserModule(file *source.File, name string) (*Module, error) {
	selection, selectErr := pluscal.Select(file, s.sources.PlusCal)
	if errors.Is(selectErr, source.ErrInternal) {
		return nil, selectErr
	}
	module, err := parseNamed(cmp.Or(selection.File, file), name)
	if err != nil {
		return nil, cmp.Or(selectErr, err)
	}
	module.PlusCal = selection
	if selectErr != nil {
		module.Errors, module.LacksTranslation = source.ListErrors(selectErr), true
		for _, err := range module.Errors {
			err.Code = cmp.Or(err.Code, source.SyntaxError)
		}
	}
	return module, nil
}

func parseNamed(file *source.File, name string) (*Module, error) {
	module, err := newModule(syntax.Parse(file))
	if module != nil && module.Name.Text != name {
		mismatch := source.Errorf(module.Name.Span, "module %s is in a file named for %s", module.Name.Text, name).
			WithHint("rename the module or the file, so that they match")
		return nil, source.JoinErrors(append(module.Errors, mismatch))
	}
	return module, err
}

// newModule converts the results of the parser. It returns parseErr only if there is no module.
func newModule(parsed *syntax.Module, parseErr error) (*Module, error) {
	if parsed == nil {
		return nil, parseErr
	}
	return &Module{Module: parsed, Errors: source.ListErrors(parseErr), tlcView: parsed}, nil
}

type loader struct {
	ctx                context.Context
	set                *Set
	search             *Search
	extended, finished map[*Module]bool
}

// loadExtended loads the modules that module extends, transitively.
func (l *loader) loadExtended(module *Module) error {
	if module == nil || l.extended[module] {
		return nil
	}
	l.extended[module] = true
	names := removeNestedNames(module, listExtendedNames(module.tlcView))
	for _, name := range names {
		if err := l.load(name.Text); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := l.loadExtended(l.set.found[name.Text]); err != nil {
			return err
		}
	}
	return nil
}

// loadInstanced loads the modules that module instantiates, and recurses into all its dependencies. importPath lists
// the modules from the root to module, to detect cycles.
func (l *loader) loadInstanced(module *Module, importPath []string) error {
	if module == nil || l.finished[module] {
		return nil
	}
	instanced := removeNestedNames(module, module.tlcView.Instanced)
	for _, name := range instanced {
		if err := l.load(name.Text); err != nil {
			return err
		}
		if err := l.loadExtended(l.set.found[name.Text]); err != nil {
			return err
		}
	}
	importPath = append(importPath, module.Name.Text)
	for _, name := range append(removeNestedNames(module, listExtendedNames(module.tlcView)), instanced...) {
		if start := slices.Index(importPath, name.Text); start >= 0 {
			return source.Errorf(name.Span, "modules import each other in a cycle: %s -> %s", strings.Join(importPath[start:], " -> "), name.Text)
		}
		if err := l.loadInstanced(l.set.found[name.Text], importPath); err != nil {
			return err
		}
	}
	l.finished[module] = true
	l.set.dependencyOrder = append(l.set.dependencyOrder, module)
	return nil
}

func (l *loader) loadWithImports(name string) error {
	if err := l.load(name); err != nil {
		return err
	}
	if err := l.loadExtended(l.set.found[name]); err != nil {
		return err
	}
	return l.loadInstanced(l.set.found[name], nil)
}

func (l *loader) load(name string) error {
	if _, known := l.set.found[name]; known {
		return nil
	}
	if err := context.Cause(l.ctx); err != nil {
		return err
	}
	module, err := l.search.find(l.set, name)
	l.set.found[name] = module
	if module != nil {
		l.set.ReadOrder = append(l.set.ReadOrder, module)
	}
	return err
}

// visitModules visits module and the modules nested in it.
func visitModules(module *syntax.Module, visit func(*syntax.Module)) {
	visit(module)
	for _, unit := range module.Units {
		if nested, ok := unit.(*syntax.Module); ok {
			visitModules(nested, visit)
		}
	}
}

func listExtendedNames(module *syntax.Module) (names []syntax.Name) {
	visitModules(module, func(m *syntax.Module) { names = append(names, m.Extends...) })
	return names
}

// removeNestedNames returns names without those of the modules nested in module.
func removeNestedNames(module *Module, names []syntax.Name) []syntax.Name {
	nested := map[string]bool{}
	visitModules(module.tlcView, func(m *syntax.Module) { nested[m.Name.Text] = m != module.tlcView })
	return slices.DeleteFunc(slices.Clone(names), func(name syntax.Name) bool { return nested[name.Text] })
}
