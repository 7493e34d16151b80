package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// PagingFile is a file without a name, for a shared memory mapping. The system writes its pages out when memory is short.
type PagingFile struct {
	directory *Directory
	file      *os.File
	size      int64
}

// CreatePagingFile returns an empty file, which disappears when it is closed or the process ends.
func (d *Directory) CreatePagingFile() (*PagingFile, error) {
	file, err := createUnlinkedFile(d.Root.path)
	if err != nil {
		return nil, wrapIOError(err)
	}
	return &PagingFile{directory: d, file: file}, nil
}

// Descriptor returns the file descriptor to map.
func (f *PagingFile) Descriptor() int { return int(f.file.Fd()) }

// Grow extends the file to at least size bytes. It allocates them, because a mapping cannot report a full disk.
func (f *PagingFile) Grow(size int64) error {
	oldSize := f.size
	if size <= oldSize {
		return nil
	}
	f.size = size
	if err := f.directory.reserveSpace(size - oldSize); err != nil {
		return err
	}
	return wrapIOError(os.NewSyscallError("fallocate", unix.Fallocate(f.Descriptor(), 0, oldSize, size-oldSize)))
}

// Close frees the file's space, once it is no longer mapped.
func (f *PagingFile) Close() {
	_ = f.file.Close() // the content is no longer needed
	f.directory.usedBytes.Add(-f.size)
}
