//go:build !amd64

package explicit

import "sync/atomic"

// prefetchWords loads words[index] into the cache for each of the indices. The loads are independent, so they overlap.
func prefetchWords(words, indices []uint64) {
	for _, index := range indices {
		atomic.LoadUint64(&words[index])
	}
}
