//go:build !linux

package disk

// PagingFile is not supported on this system.
type PagingFile struct{}
