package disk

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"
)

// formatHeader starts every document. Its number must change with the format of any file in a checkpoint.
const formatHeader = "bmc checkpoint, format 2\n"

// SaveDocument atomically and durably replaces a small file with formatHeader, the document and a checksum.
func SaveDocument[Document any](w *Workspace, name string, document Document) error {
	if w.directory.isClosed.Load() {
		return errClosed
	}
	buffer := bytes.NewBufferString(formatHeader)
	if err := gob.NewEncoder(buffer).Encode(document); err != nil {
		return err
	}
	data := binary.LittleEndian.AppendUint32(buffer.Bytes(), crc32.Update(w.getSeed(name), getChecksumTable(), buffer.Bytes()))
	if previous, err := os.Stat(w.getPath(name)); err == nil {
		w.directory.usedBytes.Add(-previous.Size())
	}
	if err := w.directory.reserveSpace(int64(len(data))); err != nil {
		return err
	}
	// The files to which the document refers must have durable names before it does.
	if err := syncDirectory(w.path); err != nil {
		return wrapIOError(err)
	}
	if err := atomic.WriteFile(w.getPath(name), bytes.NewReader(data)); err != nil {
		return wrapIOError(err)
	}
	return wrapIOError(syncDirectory(w.path))
}

// LoadDocument reads a file that SaveDocument wrote, if it exists.
func LoadDocument[Document any](w *Workspace, name string) (document Document, isFound bool, err error) {
	data, err := os.ReadFile(w.getPath(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return document, false, nil
	case err != nil:
		return document, false, wrapIOError(err)
	case len(data) < crc32.Size:
		return document, false, w.NewDamageError(name, "it is truncated")
	}
	content, checksum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
	if crc32.Update(w.getSeed(name), getChecksumTable(), content) != binary.LittleEndian.Uint32(checksum) {
		return document, false, w.NewDamageError(name, "its checksum does not match")
	}
	encoded, hasHeader := bytes.CutPrefix(content, []byte(formatHeader))
	if !hasHeader || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&document) != nil {
		return document, false, fmt.Errorf("%w %s: %s has the format of another version of bmc", ErrUnusable, w.directory.Root.path, w.getPath(name))
	}
	return document, true, nil
}
