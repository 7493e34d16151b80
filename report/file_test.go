package report

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFailedWriteKeepsOldFile(t *testing.T) {
	path, errWrite := filepath.Join(t.TempDir(), "out"), errors.New("broken")
	if err := WriteFile(path, NewBytesWriter([]byte("old"))); err != nil {
		t.Fatal(err)
	}
	err := WriteFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, errWrite)
	})
	if text, _ := os.ReadFile(path); !errors.Is(err, errWrite) || string(text) != "old" {
		t.Errorf("got %v, and the file holds %q", err, text)
	}
}

func TestWriteFollowsSymlink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(WriteFile(target, NewBytesWriter(nil)), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	err := WriteFile(link, NewBytesWriter([]byte("new")))
	if text, _ := os.ReadFile(target); err != nil || string(text) != "new" {
		t.Errorf("got %v, and the target holds %q", err, text)
	}
}
