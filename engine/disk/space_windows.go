package disk

import "golang.org/x/sys/windows"

func measureSpace(path string) (space fileSystemSpace, err error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return space, err
	}
	err = windows.GetDiskFreeSpaceEx(name, &space.availableBytes, &space.totalBytes, nil)
	return space, err
}

// syncDirectory does nothing, because Windows cannot flush a directory. Documents are renamed with write-through.
func syncDirectory(string) error { return nil }
