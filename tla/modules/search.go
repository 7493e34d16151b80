package modules

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"bmc/tla/pluscal"
	"bmc/tla/source"
	"bmc/tla/stdlib"
	"bmc/tla/syntax"
)

// Sources determines where files are read from.
type Sources struct {
	// FS, if set, replaces the disk for the spec, its config and the modules in the spec's directory.
	FS fs.FS
	// Overlay maps paths to texts that take precedence over the files of those paths, which need not exist. The paths
	// of files on disk may be absolute or relative.
	Overlay map[string]string
	// FirstDirectory, if set, is searched for modules before the spec's directory.
	FirstDirectory string
	// Lib lists further directories and jar files on disk to search for modules.
	Lib []string
	// PlusCal chooses between the algorithm and the translation of each module that has both.
	PlusCal pluscal.Mode
	// ExtraModules names modules to load although the spec may not import them, for expressions outside the spec.
	ExtraModules []string
	// IgnoreJavaOverrides uses the TLA+ definitions of a module that has a Java class, instead of rejecting it.
	IgnoreJavaOverrides bool
}

// Inputs lists the paths on disk that a result depends on.
type Inputs struct {
	// Files lists the files that were read.
	Files []string
	// MissingFiles lists the paths that were searched and do not exist. A new file there can change the result.
	MissingFiles []string
}

// Search reads files from Sources, and records its Inputs.
type Search struct {
	Inputs

	sources           Sources
	overlay           map[string]string // by absolute path
	directories, jars []string
}

// NewSearch returns a Search of sources. It fails if an entry of sources.Lib does not exist.
func NewSearch(sources Sources) (*Search, error) {
	s := &Search{sources: sources, overlay: map[string]string{}}
	for name, text := range sources.Overlay {
		s.overlay[makeAbsolute(name)] = text
	}
	for _, library := range sources.Lib {
		info, err := os.Stat(library)
		switch {
		case err != nil:
			return nil, fmt.Errorf("cannot look for modules in %s: %w", library, errors.Unwrap(err))
		case info.IsDir():
			s.directories = append(s.directories, library)
		default:
			s.jars = append(s.jars, library)
		}
	}
	return s, nil
}

// makeAbsolute returns the absolute form of name or, if the working directory is unknown, its clean form.
func makeAbsolute(name string) string {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return filepath.Clean(name)
	}
	return absolute
}

// Clone returns a Search whose further reads do not change the Inputs of s.
func (s *Search) Clone() *Search {
	clone := *s
	clone.Inputs = Inputs{slices.Clone(s.Files), slices.Clone(s.MissingFiles)}
	return &clone
}

// Read reads a file from the file system of the spec.
func (s *Search) Read(name string) (*source.File, error) { return s.readFrom(s.sources.FS, name) }

// readFrom reads a file from the overlay, or else from fsys, which is the disk if it is nil.
func (s *Search) readFrom(fsys fs.FS, name string) (*source.File, error) {
	if text, ok := s.overlay[makeAbsolute(name)]; ok {
		return source.NewFile(name, text)
	}
	if fsys != nil {
		return source.Read(fsys.Open, path.Clean(filepath.ToSlash(name)))
	}
	file, err := source.Read(func(name string) (fs.File, error) { return os.Open(name) }, name)
	if errors.Is(err, fs.ErrNotExist) {
		s.MissingFiles = append(s.MissingFiles, name)
	} else {
		s.Files = append(s.Files, name)
	}
	return file, err
}

// find searches, in order, FirstDirectory, the root module's directory, the rest of the root module's file, the library
// directories, the built-in modules and the jars.
func (s *Search) find(set *Set, name string) (*Module, error) {
	fileName := name + ".tla"
	for _, directory := range slices.Compact([]string{s.sources.FirstDirectory, filepath.Dir(set.Root.Span.File.Name)}) {
		if directory == "" {
			continue
		}
		file, err := s.Read(filepath.Join(directory, fileName))
		if module, err := s.parseIfFound(name, file, err); module != nil || err != nil {
			return module, err
		}
	}
	if module, err := newModule(syntax.ParseFollowing(set.Root.Module, name)); module != nil || err != nil {
		return module, err
	}
	for _, directory := range s.directories {
		file, err := s.readFrom(nil, filepath.Join(directory, fileName))
		if module, err := s.parseIfFound(name, file, err); module != nil || err != nil {
			return module, err
		}
	}
	if module, err := set.Builtin(name); module != nil || err != nil {
		return module, err
	}
	for _, jar := range s.jars {
		file, err := readJar(jar, fileName)
		if module, err := s.parseIfFound(name, file, err); module != nil || err != nil {
			return module, err
		}
	}
	return nil, nil
}

// rejectJavaOverrides fails if a class file is in the directory of the user's module of the same name. TLC would run
// it instead of the module's definitions, which are then often placeholders.
func (s *Search) rejectJavaOverrides(set *Set) error {
	if s.sources.FS != nil || s.sources.IgnoreJavaOverrides {
		return nil
	}
	for _, module := range set.ReadOrder {
		class := filepath.Join(filepath.Dir(module.Span.File.Name), module.Name.Text+".class")
		if stdlib.File(module.Name.Text) != nil {
			continue
		}
		if _, err := os.Stat(class); err == nil {
			return source.Errorf(module.Name.Span, "module %s is overridden by %s, and Java cannot be run", module.Name.Text, class).
				WithHint("--ignore-java-overrides checks the module's TLA+ definitions instead")
		}
	}
	return nil
}

func (s *Search) parseIfFound(name string, file *source.File, readErr error) (*Module, error) {
	switch {
	case errors.Is(readErr, fs.ErrNotExist):
		return nil, nil
	case readErr != nil:
		return nil, readErr
	}
	return s.parseUserModule(file, name)
}

// readJar searches the root of the archive, and the directory in which tla2tools.jar keeps its modules.
func readJar(jar, fileName string) (*source.File, error) {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s as a jar: %w", jar, err)
	}
	defer func() { _ = archive.Close() }() // the archive is read-only
	file, err := source.Read(archive.Open, fileName)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = source.Read(archive.Open, "tla2sany/StandardModules/"+fileName)
	}
	if err != nil {
		return nil, err
	}
	file.Name = jar + "!" + file.Name
	return file, nil
}
