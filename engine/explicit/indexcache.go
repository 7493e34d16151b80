package explicit

import "bmc/internal/wordhash"

// indexCacheBits is the logarithm of the number of entries of an indexCache. The caches of a tree fit in the L2 cache.
const indexCacheBits = 13

// indexCache is a direct-mapped cache of a dictionary, for one goroutine. Most parts of a successor are those of its
// source or of a state near it, and a hit costs a third of a lookup in the shared dictionary.
type indexCache struct {
	dictionary *hashInserter
	keyWidth   int
	// entries holds each key followed by its index, which is zero in an empty entry. It is nil if caching is disabled.
	entries []uint64

	// The buffers of one call of intern. misses holds the number of each key that is not cached, and the offset of its
	// entry in the top half.
	indices, misses, missedKeys []uint64
}

func newIndexCache(node *treeNode) *indexCache {
	c := &indexCache{dictionary: node.dictionary.newInserter(), keyWidth: node.getKeyWidth()}
	if !node.isWholeState {
		c.entries = make([]uint64, (c.keyWidth+1)<<indexCacheBits)
	}
	return c
}

// intern returns the index of each key. The result is valid until the next call.
func (c *indexCache) intern(keys []uint64) ([]uint64, error) {
	keyWidth := c.keyWidth
	c.indices = resize(c.indices, len(keys)/keyWidth)
	if c.entries == nil {
		ids, err := c.dictionary.intern(keys)
		for i, id := range ids {
			c.indices[i] = uint64(id)
		}
		return c.indices, err
	}
	c.misses = resize(c.misses, len(c.indices))
	misses := c.misses[:c.findHits(keys)]
	if len(misses) == 0 {
		return c.indices, nil
	}
	c.missedKeys = resize(c.missedKeys, len(misses)*keyWidth)
	for i, miss := range misses {
		copyWords(c.missedKeys[i*keyWidth:], keys[int(uint32(miss))*keyWidth:][:keyWidth])
	}
	ids, err := c.dictionary.intern(c.missedKeys)
	if err != nil {
		return nil, err
	}
	for i, miss := range misses {
		entry := c.entries[miss>>fieldBits:]
		copyWords(entry, c.missedKeys[i*keyWidth:][:keyWidth])
		entry[keyWidth], c.indices[uint32(miss)] = uint64(ids[i]), uint64(ids[i])
	}
	return c.indices, nil
}

// findHits sets c.indices for the cached keys, and c.misses for the others, whose number it returns. No branch depends
// on the outcome, and the two most common widths have no inner loop.
func (c *indexCache) findHits(keys []uint64) (missCount int) {
	entries, indices, misses := c.entries, c.indices, c.misses
	recordResult := func(i int, offset, index, difference uint64) {
		indices[i], misses[missCount] = index, offset<<fieldBits|uint64(i)
		missCount += int(isNonzero(difference | (index-1)>>63))
	}
	switch keyWidth := c.keyWidth; keyWidth {
	case 1:
		for i, key := range keys {
			offset := wordhash.Mix(0, key) % (1 << indexCacheBits) * 2
			entry := (*[2]uint64)(entries[offset:])
			recordResult(i, offset, entry[1], entry[0]^key)
		}
	case 2:
		for i := range indices {
			key := (*[2]uint64)(keys[2*i:])
			offset := wordhash.Mix(wordhash.Mix(0, key[0]), key[1]) % (1 << indexCacheBits) * 3
			entry := (*[3]uint64)(entries[offset:])
			recordResult(i, offset, entry[2], (entry[0]^key[0])|(entry[1]^key[1]))
		}
	default:
		for i := range indices {
			key := keys[i*keyWidth:][:keyWidth]
			offset := wordhash.Sum(key) >> (64 - indexCacheBits) * uint64(keyWidth+1)
			entry, difference := entries[offset:][:keyWidth+1], uint64(0)
			for j, word := range key {
				difference |= word ^ entry[j]
			}
			recordResult(i, offset, entry[keyWidth], difference)
		}
	}
	return missCount
}
