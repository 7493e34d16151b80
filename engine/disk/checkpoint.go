package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// checkpointSubdirectory holds all files of a checkpoint, so that they cannot collide with the user's.
const checkpointSubdirectory = "bmc-checkpoint"

const lockName, identityName = "lock", "identity"

// Identity lists everything that determines the results of a check. A checkpoint is used only with an equal one.
type Identity []IdentityPart

// IdentityPart is one input of a check.
type IdentityPart struct {
	// Name completes the phrase "written for another", as "config" does.
	Name   string
	Digest string
}

// OpenCheckpoint creates or reopens the checkpoint in path, and locks it until Close. A cluster task takes no lock,
// because the process that started it holds one.
func (d *Directory) OpenCheckpoint(path string, identity Identity) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.isClosed.Load() {
		return errClosed
	}
	d.Root, d.isCheckpoint = &Workspace{directory: d, path: filepath.Join(path, checkpointSubdirectory)}, true
	if d.ClusterTask == nil {
		if err := d.lockCheckpoint(); err != nil {
			return fmt.Errorf("%w %s: %w", ErrUnusable, path, err)
		}
	}
	if d.MaxBytes > 0 {
		d.measureFiles()
	}
	saved, isFound, err := LoadDocument[Identity](d.Root, identityName)
	switch {
	case err != nil:
		return err
	case !isFound:
		return d.saveIdentity(identity)
	}
	for _, part := range identity {
		if !slices.Contains(saved, part) {
			return fmt.Errorf("%w %s: it was written for another %s; name another directory, or remove %s", ErrUnusable, path, part.Name, d.Root.path)
		}
	}
	return nil
}

// HasCheckpoint reports whether path holds a checkpoint.
func HasCheckpoint(path string) bool {
	_, err := os.Stat(filepath.Join(path, checkpointSubdirectory, identityName+fileExtension))
	return err == nil
}

func (d *Directory) lockCheckpoint() error {
	if err := os.MkdirAll(d.Root.path, 0o777); err != nil {
		return err
	}
	lock := flock.New(d.Root.getPath(lockName))
	isLocked, err := lock.TryLock()
	switch {
	case err != nil:
		return err
	case !isLocked:
		return storageError("another run is using it")
	}
	d.lock = lock
	return nil
}

// saveIdentity starts a checkpoint. The searches of one that has lost its identity could be those of any check.
func (d *Directory) saveIdentity(identity Identity) error {
	names, err := d.Root.listNames()
	if err != nil {
		return err
	}
	if d.ClusterTask != nil || slices.ContainsFunc(names, workspacePattern().MatchString) {
		return d.Root.NewDamageError(identityName, "it is missing")
	}
	return SaveDocument(d.Root, identityName, identity)
}
