package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// maxFileSize limits a spec or a config, in bytes.
const maxFileSize = 16 << 20

// Opener opens a file by name, on disk or in an fs.FS.
type Opener func(name string) (fs.File, error)

// Read loads a text file. For one that is missing, the error wraps fs.ErrNotExist.
func Read(open Opener, name string) (*File, error) {
	var text strings.Builder
	if err := copyFile(&text, open, name); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return NewFile(name, text.String())
}

// NewFile returns a file with the given text, without its byte order mark. It fails if the text is too large or binary.
func NewFile(name, text string) (*File, error) {
	switch {
	case len(text) > maxFileSize:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxFileSize>>20)
	case strings.Contains(text, "\x00"):
		return nil, fmt.Errorf("%s contains NUL bytes, so it is binary or UTF-16: save it as UTF-8 text", name)
	}
	content := strings.TrimPrefix(text, "\uFEFF")
	return &File{Name: name, Text: content, ByteOrderMark: text[:len(text)-len(content)]}, nil
}

func copyFile(to io.Writer, open Opener, name string) error {
	file, err := open(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, io.LimitReader(file, maxFileSize+1))
	return errors.Join(err, file.Close())
}
