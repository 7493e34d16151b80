package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// debounceInterval is how long files must stay unmodified before they are read, because editors save in several
	// operations.
	debounceInterval = 25 * time.Millisecond
	// directoryPollInterval is the time between checks for a directory that was created or replaced. No event reports
	// that, unless every ancestor of the directory is watched.
	directoryPollInterval = 200 * time.Millisecond
)

// loadedInputs describes the files on which a load depended.
type loadedInputs struct {
	// paths lists the files that were read, and those that were searched for and do not exist.
	paths      []string
	isRejected bool
}

// fileWatcher detects changes to the inputs of a check. It watches directories rather than files, because an editor
// may replace a file instead of modifying it.
type fileWatcher struct {
	notifier *fsnotify.Watcher
	// directories maps each absolute path to the directory that is watched there, or to nil if there is none now.
	directories      map[string]fs.FileInfo
	workingDirectory string
	// fileNames holds the base names of every input so far.
	fileNames map[string]bool
}

// newFileWatcher watches the files and the directories of modules at paths. The directories must exist.
func newFileWatcher(paths []string) (*fileWatcher, error) {
	workingDirectory, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &fileWatcher{notifier, map[string]fs.FileInfo{}, workingDirectory, map[string]bool{}}
	err = w.addPaths(paths)
	for directory, info := range w.directories {
		if err == nil && info == nil {
			err = fmt.Errorf("cannot watch %s: %w", directory, fs.ErrNotExist)
		}
	}
	if err != nil {
		return nil, errors.Join(err, notifier.Close())
	}
	return w, nil
}

// addPaths watches each path, and its target if it is a symbolic link.
func (w *fileWatcher) addPaths(paths []string) error {
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(w.workingDirectory, path)
		}
		err := w.addPath(path)
		if target, linkErr := filepath.EvalSymlinks(path); err == nil && linkErr == nil {
			err = w.addPath(target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *fileWatcher) addPath(path string) error {
	directory := path
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		directory = filepath.Dir(path)
		w.fileNames[filepath.Base(path)] = true
	}
	if _, isKnown := w.directories[directory]; isKnown {
		return nil
	}
	w.directories[directory] = nil
	_, err := w.refreshDirectory(directory)
	return err
}

// refreshDirectory moves the watch to the directory that is now at path, and reports whether that is another one.
func (w *fileWatcher) refreshDirectory(path string) (hasChanged bool, err error) {
	previous := w.directories[path]
	current, statErr := os.Stat(path)
	if statErr != nil {
		w.directories[path] = nil
		return previous != nil, nil
	}
	if previous != nil && os.SameFile(previous, current) {
		return false, nil
	}
	_ = w.notifier.Remove(path) // fails if the system has already removed the watch
	if err := w.notifier.Add(path); errors.Is(err, fs.ErrNotExist) {
		return false, nil // removed again since the Stat, so the next poll retries
	} else if err != nil {
		return false, fmt.Errorf("cannot watch %s: %w", path, err)
	}
	w.directories[path] = current
	return true, nil
}

func (w *fileWatcher) refreshDirectories() (hasChanged bool, err error) {
	for path := range w.directories {
		isReplaced, err := w.refreshDirectory(path)
		if err != nil {
			return false, err
		}
		hasChanged = hasChanged || isReplaced
	}
	return hasChanged, nil
}

// restoreWorkingDirectory enters the working directory again. If it was replaced, relative paths would otherwise still
// refer to the removed one.
func (w *fileWatcher) restoreWorkingDirectory() {
	_ = os.Chdir(w.workingDirectory) // if it does not exist yet, the load reports the missing files
}

// waitForChange returns when an input has changed or ctx is done. Unless every load so far succeeded, every spec
// and config counts as an input, because a new module may fix the error.
func (w *fileWatcher) waitForChange(ctx context.Context, loaded <-chan loadedInputs) error {
	poll := time.NewTicker(directoryPollInterval)
	defer poll.Stop()
	var debounced <-chan time.Time
	matchesAnyModule, hasRejectedLoad := true, false
	for {
		var hasChanged bool
		var err error
		select {
		case <-ctx.Done():
			return nil
		case <-debounced:
			return nil
		case inputs := <-loaded:
			hasRejectedLoad = hasRejectedLoad || inputs.isRejected
			matchesAnyModule, err = hasRejectedLoad, w.addPaths(inputs.paths)
		case event := <-w.notifier.Events:
			hasChanged = w.handleEvent(event, matchesAnyModule)
		case <-poll.C:
			hasChanged, err = w.refreshDirectories()
		case err = <-w.notifier.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				hasChanged, err = true, nil
				for path := range w.directories {
					w.directories[path] = nil // the removal of a directory may be among the lost events
				}
			}
		}
		if err != nil {
			return err
		}
		if hasChanged {
			debounced = time.After(debounceInterval)
		}
	}
}

// handleEvent reports whether event can change the result of the check.
func (w *fileWatcher) handleEvent(event fsnotify.Event, matchesAnyModule bool) bool {
	if _, isDirectory := w.directories[event.Name]; isDirectory && event.Has(fsnotify.Remove|fsnotify.Rename) {
		// A new directory may reuse the inode number, so os.SameFile would not detect the replacement.
		w.directories[event.Name] = nil
		return true
	}
	extension := filepath.Ext(event.Name)
	isInput := w.fileNames[filepath.Base(event.Name)] || matchesAnyModule && (extension == ".tla" || extension == ".cfg")
	return isInput && event.Op != fsnotify.Chmod
}
