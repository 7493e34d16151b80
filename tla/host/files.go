package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	// maxFileSize limits a file that a spec reads, and each output of a command, in bytes.
	maxFileSize = 1 << 30
	// commandWaitDelay is how long the outputs of a command may stay open after it has ended or was canceled.
	commandWaitDelay = time.Second
)

// PermissionError reports a write or a command that the Options do not allow.
type PermissionError struct{ message string }

func (e *PermissionError) Error() string { return e.message }

// ReadFile returns the content of a file, which is read-only. It changes only after the spec writes a file or runs a
// command.
func (h *Host) ReadFile(path string) ([]byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if content, isCached := h.fileContents[path]; isCached {
		return content, nil
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // reading a pipe or a device may never end
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than %d bytes", path, maxFileSize)
	}
	content, err := os.ReadFile(path)
	if err == nil {
		h.fileContents[path] = content
	}
	return content, err
}

// WriteFile opens a file with the flags of os.OpenFile, and writes content. With os.O_CREATE it also creates the parent
// directories. A symbolic link cannot lead it out of the allowed directory.
func (h *Host) WriteFile(path string, content []byte, flags int) error {
	directory, relativePath, err := h.findWriteDirectory(path)
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	clear(h.fileContents)
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(directory)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // the file is closed separately
	if flags&os.O_CREATE != 0 {
		if err := root.MkdirAll(filepath.Dir(relativePath), 0o777); err != nil {
			return err
		}
	}
	file, err := root.OpenFile(relativePath, flags|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// findWriteDirectory returns the first allowed directory that contains path, and path relative to it.
func (h *Host) findWriteDirectory(path string) (directory, relativePath string, err error) {
	absolutePath, err := filepath.Abs(path)
	if err != nil {
		return "", "", err
	}
	for _, directory := range h.WriteDirectories {
		directory, err := filepath.Abs(directory)
		if err != nil {
			return "", "", err
		}
		if relativePath, err := filepath.Rel(directory, absolutePath); err == nil && filepath.IsLocal(relativePath) {
			return directory, relativePath, nil
		}
	}
	return "", "", &PermissionError{fmt.Sprintf("the spec may not write %q; allow it with --allow-write %q", path, filepath.Dir(path))}
}

// CommandResult is the outcome of a command that was started.
type CommandResult struct {
	ExitCode       int
	Stdout, Stderr string
}

// RunCommand runs args, which is not empty, without a shell. It adds the NAME=VALUE entries of environment to its own.
func (h *Host) RunCommand(ctx context.Context, args, environment []string) (CommandResult, error) {
	if !h.AllowExec {
		return CommandResult{}, &PermissionError{fmt.Sprintf("the spec may not run %q; allow it with --allow-exec", args[0])}
	}
	var stdout, stderr limitedBuffer
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), environment...), &stdout, &stderr
	command.WaitDelay = commandWaitDelay
	err := command.Run()
	h.mu.Lock()
	defer h.mu.Unlock()
	clear(h.fileContents)
	if _, hasExited := errors.AsType[*exec.ExitError](err); err != nil && !hasExited && !errors.Is(err, exec.ErrWaitDelay) {
		return CommandResult{}, err
	}
	return CommandResult{command.ProcessState.ExitCode(), stdout.content.String(), stderr.content.String()}, context.Cause(ctx)
}

// limitedBuffer collects at most maxFileSize bytes.
type limitedBuffer struct{ content bytes.Buffer }

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.content.Len()+len(data) > maxFileSize {
		return 0, io.ErrShortBuffer
	}
	return b.content.Write(data)
}
