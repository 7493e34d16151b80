package explicit

// prefetchWords starts to load words[index] into the cache for each of the indices, and does not wait.
//
//go:noescape
func prefetchWords(words, indices []uint64)
