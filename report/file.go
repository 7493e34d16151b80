package report

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

// WriteFile streams the output of write to the named file, following symbolic links. A regular file is replaced
// atomically, so it keeps its old content if write fails.
func WriteFile(name string, write func(io.Writer) error) error {
	if isStream(name) {
		return newWriteError(name, appendToStream(name, write))
	}
	return newWriteError(name, replaceFile(resolvePath(name), write))
}

// NewBytesWriter returns an argument for WriteFile that writes content.
func NewBytesWriter(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// CheckWritable returns the error that WriteFile would meet in opening the named file. It does not modify the file.
func CheckWritable(name string) error {
	if isStream(name) {
		return nil // opening a named pipe would signal its reader
	}
	temporary, err := createTemporary(resolvePath(name))
	if err != nil {
		return newWriteError(name, err)
	}
	return newWriteError(name, errors.Join(temporary.Close(), os.Remove(temporary.Name())))
}

// CheckWritableDirectory is CheckWritable for the files of a directory that will be created if it does not exist.
func CheckWritableDirectory(directory string) error {
	existing := directory
	for existing != filepath.Dir(existing) {
		if _, err := os.Stat(existing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		existing = filepath.Dir(existing)
	}
	return newWriteError(directory, errors.Unwrap(CheckWritable(filepath.Join(existing, "probe.tmp"))))
}

// newWriteError returns nil if err is nil. It omits the path of a system error, which may be that of a temporary file.
func newWriteError(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

// resolvePath returns name as an absolute path without symbolic links. Its last element need not exist.
func resolvePath(name string) string {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		// filepath.Dir would remove "link/..", which the system resolves differently.
		directory, base := filepath.Split(name)
		resolvedDirectory, err := filepath.EvalSymlinks(cmp.Or(directory, "."))
		if err != nil {
			return name
		}
		resolved = filepath.Join(resolvedDirectory, base)
	}
	workingDirectory, _ := os.Getwd()
	workingDirectory, err = filepath.EvalSymlinks(workingDirectory)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved
	}
	return filepath.Join(workingDirectory, resolved)
}

// isStream reports whether the named file must be appended to rather than replaced: a pipe, a device, or the file to
// which stdout or stderr is redirected.
func isStream(name string) bool {
	info, err := os.Stat(name)
	if err != nil || info.IsDir() {
		return false
	}
	return !info.Mode().IsRegular() || slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(file *os.File) bool {
		standardInfo, err := file.Stat()
		return err == nil && os.SameFile(info, standardInfo)
	})
}

func appendToStream(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return writeAndClose(file, write)
}

func createTemporary(target string) (*os.File, error) {
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		return nil, errors.New("it is a directory")
	}
	directory, _ := filepath.Split(target)
	return os.CreateTemp(cmp.Or(directory, "."), ".bmc-*.tmp")
}

func replaceFile(target string, write func(io.Writer) error) error {
	temporary, err := createTemporary(target)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary.Name()) }() // fails if the file was renamed
	if err := writeAndClose(temporary, write); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode()
	}
	if err := os.Chmod(temporary.Name(), mode); err != nil {
		return err
	}
	return atomic.ReplaceFile(temporary.Name(), target)
}

func writeAndClose(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, bufferSize)
	err := write(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	return cmp.Or(err, file.Close())
}

// CopyFiles copies the named files into directory, and returns their new paths. It writes nothing if that would
// replace a file that differs.
func CopyFiles(directory string, from fs.FS, names ...string) ([]string, error) {
	paths, contents := make([]string, len(names)), make([][]byte, len(names))
	for i, name := range names {
		content, err := fs.ReadFile(from, name)
		if err != nil {
			return nil, err
		}
		paths[i], contents[i] = filepath.Join(directory, path.Base(name)), content
		if old, err := os.ReadFile(paths[i]); err == nil && !bytes.Equal(old, content) {
			return nil, fmt.Errorf("%s already exists and differs: move it away, or choose another directory", paths[i])
		}
	}
	err := os.MkdirAll(directory, 0o777)
	for i := 0; err == nil && i < len(paths); i++ {
		err = WriteFile(paths[i], NewBytesWriter(contents[i]))
	}
	return paths, err
}
