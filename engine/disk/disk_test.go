package disk

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var testIdentity = Identity{{"spec", "1"}, {"config", "2"}}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openTestWorkspace(t *testing.T, d *Directory) *Workspace {
	t.Helper()
	requireNoError(t, d.OpenCheckpoint(t.TempDir(), testIdentity))
	t.Cleanup(d.Close)
	w, _, err := d.OpenWorkspace("test", nil)
	requireNoError(t, err)
	return w
}

func writeBlocks(w *Workspace, name string, blocks ...[]uint64) (Range, error) {
	var writer Writer
	defer writer.Close()
	if err := writer.Open(w, name, 0); err != nil {
		return Range{}, err
	}
	for _, block := range blocks {
		if _, err := writer.WriteBlock(block); err != nil {
			return Range{}, err
		}
	}
	return Range{To: writer.Offset()}, writer.Finish()
}

func readBlocks(w *Workspace, name string, blocks Range) (words []uint64, err error) {
	var reader Reader
	defer reader.Close()
	if err := reader.Open(w, name); err != nil {
		return nil, err
	}
	err = reader.ReadRange(blocks, func(block []uint64) error {
		words = append(words, block...)
		return nil
	})
	return words, err
}

func TestBlocksAcrossBufferBoundaries(t *testing.T) {
	w := openTestWorkspace(t, &Directory{})
	var blocks [][]uint64
	for i, length := range []int{1, bufferWords - 4, 7, 3 * bufferWords, 1, bufferWords} {
		blocks = append(blocks, slices.Repeat([]uint64{uint64(i)}, length))
	}
	written, err := writeBlocks(w, "blocks", blocks...)
	requireNoError(t, err)
	if actual, err := readBlocks(w, "blocks", written); err != nil || !slices.Equal(actual, slices.Concat(blocks...)) {
		t.Errorf("read %d words and error %v, expected the %d that were written", len(actual), err, len(slices.Concat(blocks...)))
	}
}

func TestEveryDamageIsDetected(t *testing.T) {
	w := openTestWorkspace(t, &Directory{})
	written, err := writeBlocks(w, "blocks", []uint64{1, 2}, []uint64{3, 4})
	requireNoError(t, err)
	requireNoError(t, SaveDocument(w, "document", []int{1, 2}))
	readers := map[string]func() error{
		"blocks":   func() error { _, err := readBlocks(w, "blocks", written); return err },
		"document": func() error { _, _, err := LoadDocument[[]int](w, "document"); return err },
	}
	for name, read := range readers {
		requireNoError(t, read())
		original, err := os.ReadFile(w.getPath(name))
		requireNoError(t, err)
		half := len(original) / 2
		versions := [][]byte{make([]byte, len(original)), slices.Concat(original[half:], original[:half])}
		for i := range original {
			flipped := slices.Clone(original)
			flipped[i] ^= 1 << (i % 8)
			versions = append(versions, flipped, original[:i])
		}
		for _, damaged := range versions {
			requireNoError(t, os.WriteFile(w.getPath(name), damaged, 0o600))
			if err := read(); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%s as %x: actual %v, expected ErrDamaged", name, damaged, err)
			}
		}
	}
}

func TestMisplacedFileIsDetected(t *testing.T) {
	w := openTestWorkspace(t, &Directory{})
	written, err := writeBlocks(w, "keys-1", []uint64{1, 2})
	requireNoError(t, err)
	requireNoError(t, os.Rename(w.getPath("keys-1"), w.getPath("keys-2")))
	for _, name := range []string{"keys-1", "keys-2"} {
		if _, err := readBlocks(w, name, written); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: actual %v, expected ErrDamaged", name, err)
		}
	}
}

func TestRemovedFilesFreeSpace(t *testing.T) {
	w := openTestWorkspace(t, &Directory{Config: Config{MaxBytes: 12_000}})
	block := make([]uint64, 1000)
	for range 3 {
		_, err := writeBlocks(w, "first", block)
		requireNoError(t, err)
		requireNoError(t, w.RemoveFiles(func(name string) bool { return name == "first" }))
	}
	if _, err := writeBlocks(w, "second", block, block); !errors.Is(err, ErrFull) {
		t.Errorf("actual %v, expected ErrFull", err)
	}
}

func TestCheckpointRejectsOtherRuns(t *testing.T) {
	path, first := t.TempDir(), &Directory{}
	requireNoError(t, first.OpenCheckpoint(path, testIdentity))
	reopen := func(identity Identity) error {
		d := &Directory{}
		defer d.Close()
		return d.OpenCheckpoint(path, identity)
	}
	if err := reopen(testIdentity); !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), "another run") {
		t.Errorf("while locked: actual %v", err)
	}
	_, _, err := first.OpenWorkspace("test", nil)
	requireNoError(t, err)
	first.Close()
	if err := reopen(Identity{{"spec", "1"}, {"config", "3"}}); !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), "another config") {
		t.Errorf("with another config: actual %v", err)
	}
	requireNoError(t, reopen(testIdentity))
	requireNoError(t, os.Remove(first.Root.getPath(identityName)))
	if err := reopen(testIdentity); !errors.Is(err, ErrDamaged) {
		t.Errorf("without the identity: actual %v, expected ErrDamaged", err)
	}
}

func TestReplacedWorkspaceKeepsForeignFiles(t *testing.T) {
	d := &Directory{}
	w := openTestWorkspace(t, d)
	requireNoError(t, SaveDocument(w, "manifest", 1))
	requireNoError(t, os.WriteFile(filepath.Join(w.path, "notes.txt"), nil, 0o600))
	_, isReplaced, err := d.OpenWorkspace("test", []byte("other"))
	requireNoError(t, err)
	if names, _ := w.listNames(); !isReplaced || !slices.Equal(names, []string{"notes.txt"}) {
		t.Errorf("isReplaced is %v, and %v remain; expected true and notes.txt", isReplaced, names)
	}
}
