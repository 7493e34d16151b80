package disk

import (
	"errors"
	"os"
	"runtime"
	"slices"
)

// listTemporaryDirectories returns, in order of preference, the system's temporary and cache directories that exist and
// are not held in memory.
func listTemporaryDirectories() []string {
	cacheDirectory, _ := os.UserCacheDir() // empty on an error, and then removed
	return slices.DeleteFunc([]string{os.TempDir(), "/var/tmp", cacheDirectory}, func(path string) bool {
		space, err := measureSpace(path)
		return err != nil || space.isInMemory
	})
}

// CreateUnnamedFile returns a file on a disk that disappears when it is closed or the process ends, or nil.
func CreateUnnamedFile() *os.File {
	if runtime.GOOS == "windows" {
		return nil // it cannot remove the name of an open file
	}
	for _, directory := range listTemporaryDirectories() {
		if file, err := createUnlinkedFile(directory); err == nil {
			return file
		}
	}
	return nil
}

func createUnlinkedFile(directory string) (*os.File, error) {
	file, err := os.CreateTemp(directory, "bmc-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
