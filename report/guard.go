package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// OutputGuard keeps the output files of a command from replacing its inputs. The zero value has no inputs. It is safe
// for concurrent use.
type OutputGuard struct {
	mu     sync.Mutex
	inputs []string
}

// AddInputs protects the files at paths.
func (g *OutputGuard) AddInputs(paths ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, path := range paths {
		if !slices.Contains(g.inputs, path) {
			g.inputs = append(g.inputs, path)
		}
	}
}

// CheckOutputs reports the first of paths that is an input, cannot be written, or is the same file as an earlier path.
// It ignores empty paths, and modifies no file.
func (g *OutputGuard) CheckOutputs(paths ...string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" })
	for i, path := range paths {
		if err := g.rejectInput(path); err != nil {
			return err
		}
		if !isStream(path) && slices.ContainsFunc(paths[:i], func(other string) bool { return isSameFile(path, other) }) {
			return newWriteError(path, errors.New("another output is also written there"))
		}
		if err := CheckWritable(path); err != nil {
			return err
		}
	}
	return nil
}

// WriteFile is the function WriteFile, except that it does not replace an input.
func (g *OutputGuard) WriteFile(path string, write func(io.Writer) error) error {
	if err := g.rejectInput(path); err != nil {
		return err
	}
	return WriteFile(path, write)
}

// rejectInput also rejects every module and config that was not read, because loading may stop at an error, and
// because a new module could shadow a built-in one.
func (g *OutputGuard) rejectInput(path string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, input := range g.inputs {
		if isRegularFile(input) && isSameFile(path, input) {
			return newWriteError(path, fmt.Errorf("it would replace the input %s", input))
		}
	}
	for _, name := range []string{path, resolvePath(path)} {
		if extension := strings.ToLower(filepath.Ext(name)); extension == ".tla" || extension == ".cfg" {
			return newWriteError(path, fmt.Errorf("a %s file is an input, never an output", extension))
		}
	}
	return nil
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isSameFile sees through symbolic and hard links. Paths that do not exist yet are compared by name.
func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if cmp.Or(errA, errB) != nil {
		return resolvePath(a) == resolvePath(b)
	}
	return os.SameFile(infoA, infoB)
}
