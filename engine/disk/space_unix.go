//go:build unix

package disk

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// The types of Linux's file systems that are held in memory, from statfs(2).
const tmpfsType, ramfsType = 0x01021994, 0x858458f6

func measureSpace(path string) (fileSystemSpace, error) {
	var stat unix.Statfs_t
	if err := unix.Statfs(path, &stat); err != nil {
		return fileSystemSpace{}, err
	}
	blockBytes, fileSystemType := uint64(stat.Bsize), uint32(stat.Type)
	isInMemory := runtime.GOOS == "linux" && (fileSystemType == tmpfsType || fileSystemType == ramfsType)
	return fileSystemSpace{stat.Blocks * blockBytes, stat.Bavail * blockBytes, isInMemory}, nil
}

// syncDirectory makes the names in a directory durable.
func syncDirectory(path string) error { return syncPath(path, os.O_RDONLY) }
