// Package disk holds the files of a search that does not fit in memory, or that must survive its process.
//
// A Directory belongs to one check, and has a Workspace for each search. Every byte in it is covered by a checksum that
// also depends on the workspace, the file and the offset, so a damaged, truncated or misplaced file is an error.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// ErrStorage is wrapped by every error of this package.
var ErrStorage = errors.New("disk storage")

// The specific errors. Each wraps ErrStorage.
var (
	ErrFull    error = storageError("out of disk space")
	ErrDamaged error = storageError("damaged file")
	// ErrUnusable says that a checkpoint directory is in use, or belongs to another check.
	ErrUnusable error = storageError("cannot use the checkpoint directory")

	errIO     error = storageError("cannot access the search's files")
	errClosed error = storageError("the search's directory is closed")
)

type storageError string

func (e storageError) Error() string { return string(e) }
func (storageError) Unwrap() error   { return ErrStorage }

// Config holds the parameters of a Directory. The zero Config is valid.
type Config struct {
	// MaxBytes, if above zero, limits the total size of the files.
	MaxBytes int64
	// CheckpointInterval is the shortest time between two checkpoints.
	CheckpointInterval time.Duration
	// Cluster, if not nil, runs the large steps of a search that has a checkpoint.
	Cluster Cluster
	// ClusterTask is set in a process that a Cluster has started.
	ClusterTask *ClusterTask
	// OnNotice, if not nil, receives messages for the user.
	OnNotice func(message string)
}

// Directory is the storage of one check. It has no files until CreateTemporary or OpenCheckpoint is called. It is safe
// for concurrent use.
type Directory struct {
	Config
	// Root holds the documents that belong to no single search.
	Root *Workspace

	mu           sync.Mutex
	isCheckpoint bool
	lock         *flock.Flock
	isClosed     atomic.Bool
	// usedBytes is the size of the files, and writtenBytes all that this process has written.
	usedBytes, writtenBytes atomic.Int64
}

// IsCheckpoint reports whether the files outlive the check. It is false if d is nil.
func (d *Directory) IsCheckpoint() bool { return d != nil && d.isCheckpoint }

// Notify formats a message for Config.OnNotice.
func (d *Directory) Notify(format string, args ...any) {
	if d.OnNotice != nil {
		d.OnNotice(fmt.Sprintf(format, args...))
	}
}

// CreateTemporary creates a private directory that Close removes. It is in parent or, if that is empty, in one of
// the system's directories.
func (d *Directory) CreateTemporary(parent string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.isClosed.Load() {
		return errClosed
	}
	if d.Root != nil {
		return nil
	}
	parents := []string{parent}
	if parent == "" {
		parents = listTemporaryDirectories()
	} else if err := os.MkdirAll(parent, 0o777); err != nil {
		return wrapIOError(err)
	}
	for _, parent := range parents {
		if path, err := os.MkdirTemp(parent, "bmc-"); err == nil {
			d.Root = &Workspace{directory: d, path: path}
			return nil
		}
	}
	return fmt.Errorf("%w: cannot create a directory in any of %q; set TMPDIR to a writable directory on a disk", errIO, parents)
}

// Close removes a temporary directory, or unlocks a checkpoint. A search that is still running then fails.
func (d *Directory) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.isClosed.Store(true)
	switch {
	case d.lock != nil:
		_ = d.lock.Unlock() // the lock ends with the process in any case
	case d.Root != nil && !d.isCheckpoint:
		// Each worker of an abandoned search may create one more file.
		for range 3 {
			if os.RemoveAll(d.Root.path) == nil {
				return
			}
		}
	}
}

// measureFiles sets usedBytes to the size of the existing files.
func (d *Directory) measureFiles() {
	// A file that cannot be measured is reported when it is read.
	_ = filepath.WalkDir(d.Root.path, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			d.usedBytes.Add(info.Size())
		}
		return nil
	})
}
