package disk

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"bmc/internal/lazyregexp"
)

// The names of the directories and files that may be removed. Nothing else in a checkpoint ever is.
var (
	workspacePattern = lazyregexp.New(`^search-[a-z]+-[0-9a-f]{16}$`)
	filePattern      = lazyregexp.New(`^[a-z]+(-[0-9a-f]+)*\.bmc[0-9]*$`)
)

// fileExtension ends the name of every file of a workspace. An unfinished document has further digits.
const fileExtension = ".bmc"

// getChecksumTable defers the tables of the CRC, which would add 0.2 ms to the start of every run.
func getChecksumTable() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }

// Workspace is the directory of one search. A file's name is a lowercase word, followed by any number of hexadecimal
// numbers with a hyphen before each.
type Workspace struct {
	directory *Directory
	path      string
	// name is part of every checksum. It is empty in Directory.Root.
	name string
}

// OpenWorkspace returns the workspace of the search whose kind is a lowercase word. The fingerprint must determine the
// meaning of its files. A checkpoint holds one search: any other is removed, and isReplaced is then true.
func (d *Directory) OpenWorkspace(kind string, fingerprint []byte) (w *Workspace, isReplaced bool, err error) {
	digest := sha256.Sum256(fingerprint)
	w = d.newWorkspace(fmt.Sprintf("search-%s-%x", kind, digest[:8]))
	if d.ClusterTask != nil {
		return w, false, nil
	}
	names, err := d.Root.listNames()
	if err != nil {
		return nil, false, err
	}
	for _, name := range names {
		if d.isCheckpoint && name != w.name && workspacePattern().MatchString(name) {
			isReplaced = true
			if err := d.newWorkspace(name).Remove(); err != nil {
				return nil, false, err
			}
		}
	}
	if err := os.Mkdir(w.path, 0o777); err != nil && !os.IsExist(err) {
		return nil, false, wrapIOError(err)
	}
	if d.isCheckpoint {
		err = syncDirectory(d.Root.path)
	}
	return w, isReplaced, wrapIOError(err)
}

func (d *Directory) newWorkspace(name string) *Workspace {
	return &Workspace{directory: d, path: filepath.Join(d.Root.path, name), name: name}
}

// Path returns the path of the workspace's directory.
func (w *Workspace) Path() string { return w.path }

func (w *Workspace) getPath(name string) string { return filepath.Join(w.path, name+fileExtension) }

// getSeed returns the initial value of the checksums in the named file.
func (w *Workspace) getSeed(name string) uint32 {
	return crc32.Checksum([]byte(w.name+"/"+name), getChecksumTable())
}

func (w *Workspace) listNames() (names []string, err error) {
	entries, err := os.ReadDir(w.path)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, wrapIOError(err)
}

// NewDamageError returns an error about the named file that wraps ErrDamaged.
func (w *Workspace) NewDamageError(name, detail string) error {
	if !w.directory.isCheckpoint {
		return fmt.Errorf("%w %s: %s", ErrDamaged, w.getPath(name), detail)
	}
	return fmt.Errorf("%w %s: %s; to start again, remove %s", ErrDamaged, w.getPath(name), detail, w.directory.Root.path)
}

// RemoveFiles removes the files whose names are selected.
func (w *Workspace) RemoveFiles(isSelected func(name string) bool) error {
	names, err := w.listNames()
	if err != nil {
		return err
	}
	for _, fileName := range names {
		name, _, _ := strings.Cut(fileName, fileExtension)
		if !filePattern().MatchString(fileName) || !isSelected(name) {
			continue
		}
		path := filepath.Join(w.path, fileName)
		info, err := os.Lstat(path)
		if err := cmp.Or(err, os.Remove(path)); err != nil {
			return wrapIOError(err)
		}
		w.directory.usedBytes.Add(-info.Size())
	}
	return nil
}

// Remove removes the workspace. Its directory remains if it holds a file of the user's.
func (w *Workspace) Remove() error {
	if err := w.RemoveFiles(func(string) bool { return true }); err != nil {
		return err
	}
	_ = os.Remove(w.path)
	return nil
}

// SyncFile makes the content of the named file durable. Its name is durable after the next SaveDocument.
func (w *Workspace) SyncFile(name string) error {
	return wrapIOError(syncPath(w.getPath(name), os.O_WRONLY))
}

func syncPath(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close())
}
