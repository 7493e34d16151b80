package value

import (
	"slices"
	"sync"
	"sync/atomic"

	"bmc/internal/wordhash"
)

// A node is a header, a link and its items, contiguous in an arena. The link of a function is its domain, and that of a
// lazy set its Shape.
const (
	nodeWords = 2

	chunkBits  = 19
	chunkWords = 1 << chunkBits
	maxChunks  = 1 << 13
	blockWords = 128 // the allocation unit of a shard

	handleBits = chunkBits + 13 + tagBits
	handleMask = 1<<handleBits - 1
	shardBits  = 4
)

// The low 32 bits of a header are the item count. Above them are these flags and the size fields.
const (
	kindsShift              = 32      // one bit for each Kind among a set's elements, which are never None or lazy
	mixedFlag         Value = 1 << 32 // a set with incomparable elements
	containsMixedFlag Value = 1 << 39 // such a set, or a value that contains one
	denseFlag         Value = 1 << 40 // a set of consecutive small integers
	sequenceFlag      Value = 1 << 41 // the set 1..n, or a function on it
)

// Store owns the values of one model. It is safe for concurrent use.
type Store struct {
	// A chunk is written before any handle into it is published, so readers need no lock.
	chunks            [maxChunks][]Value
	shards            [1 << shardBits]shard
	names             nameTable
	bigInts           bigIntTable
	empty             Value
	defaultEnumerator *Enumerator
	hasMixedSets      atomic.Bool

	mu         sync.Mutex
	chunkCount int // chunks
	freeRegion region
	filters    []Predicate
	forced     sync.Map     // lazy set -> KindSet
	words      atomic.Int64 // in chunks and tables
	// intervals caches the most common intervals, indexed by first element and size.
	intervals [8][128]atomic.Uint64
}

// region is unused arena space.
type region struct {
	address uint64
	words   []Value
}

func (r *region) take(n int) region {
	taken := region{r.address, r.words[:n:n]}
	r.address, r.words = r.address+uint64(n), r.words[n:]
	return taken
}

// shard is a partition of the intern table. It uses open addressing, and an entry is the top bits of a hash followed by
// a handle. Readers take no lock; after a miss they search again under the lock.
type shard struct {
	table      atomic.Pointer[[]atomic.Uint64]
	_          [56]byte // padding against false sharing between writers and readers
	mu         sync.Mutex
	count      int
	freeRegion region
	_          [16]byte
}

// NewStore returns an empty store.
func NewStore() *Store {
	s := &Store{}
	s.defaultEnumerator = s.NewEnumerator(func() error { return nil })
	s.names.init()
	s.bigInts.indexByKey = map[string]uint64{}
	for i := range s.shards {
		table := make([]atomic.Uint64, 32)
		s.shards[i].table.Store(&table)
	}
	s.empty = s.SortedSet(nil)
	return s
}

// Bytes returns the approximate memory use of the values.
func (s *Store) Bytes() int64 {
	return 8*s.words.Load() + s.names.bytes.Load() + s.bigInts.bytes.Load()
}

// MaxBytes is the limit on Bytes. It leaves a margin, because the first few chunks are smaller than chunkWords.
const MaxBytes = 8 * chunkWords * maxChunks / 8 * 7

// node returns the arena slice that starts at the header of v.
func (s *Store) node(v Value) []Value {
	address := v.payload()
	return s.chunks[address>>chunkBits%maxChunks][address%chunkWords:]
}

func (s *Store) items(v Value) []Value {
	node := s.node(v)
	end := nodeWords + int(uint32(node[0]))
	return node[nodeWords:end:end]
}

func (s *Store) intern(kind Kind, link Value, items []Value) Value {
	hash := wordhash.Mix(uint64(kind)<<56, link)
	for _, item := range items {
		hash = wordhash.Mix(hash, item)
	}
	sh := &s.shards[hash%(1<<shardBits)]
	if v, _ := s.find(*sh.table.Load(), hash, kind, link, items); v != None {
		return v
	}
	return s.insert(sh, hash, kind, link, items)
}

// find returns the node's handle, or else the free entry where it belongs.
func (s *Store) find(table []atomic.Uint64, hash uint64, kind Kind, link Value, items []Value) (Value, *atomic.Uint64) {
	mask := uint64(len(table) - 1)
	for i := hash >> handleBits; ; i++ {
		entry := table[i&mask].Load()
		if entry == 0 {
			return None, &table[i&mask]
		}
		if v := Value(entry & handleMask); (entry^hash)>>handleBits == 0 && v.Kind() == kind {
			node := s.node(v)
			if node[1] == link && slices.Equal(node[nodeWords:nodeWords+int(uint32(node[0]))], items) {
				return v, nil
			}
		}
	}
}

func (s *Store) insert(sh *shard, hash uint64, kind Kind, link Value, items []Value) Value {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	table := *sh.table.Load()
	v, free := s.find(table, hash, kind, link, items)
	if v != None {
		return v
	}
	space := s.allocate(sh, nodeWords+len(items))
	header, tag := s.computeHeader(kind, link, items)
	space.words[0], space.words[1] = header, link
	copy(space.words[nodeWords:], items)
	v = Value(space.address<<tagBits) | tag
	free.Store(hash&^handleMask | uint64(v))
	sh.count++
	if sh.count*4 > len(table)*3 {
		sh.table.Store(growTable(table))
		s.words.Add(int64(len(table)))
	}
	return v
}

func growTable(table []atomic.Uint64) *[]atomic.Uint64 {
	larger := make([]atomic.Uint64, 2*len(table))
	mask := uint64(len(larger) - 1)
	for i := range table {
		if entry := table[i].Load(); entry != 0 {
			at := entry >> handleBits
			for larger[at&mask].Load() != 0 {
				at++
			}
			larger[at&mask].Store(entry)
		}
	}
	return &larger
}

func getElementKinds(header Value) Kinds {
	return Kinds((header &^ (mixedFlag | containsMixedFlag)) >> kindsShift)
}

// computeHeader computes the header of a new node and the tag of its handle.
func (s *Store) computeHeader(kind Kind, link Value, items []Value) (header, tag Value) {
	n := len(items)
	header, tag = Value(n)|s.computeSizeBits(kind, link, items), Value(kind)
	switch kind {
	case KindSet:
		for _, item := range items {
			header |= 1 << (kindsShift + item.Kind())
		}
		if getElementKinds(header) == 1<<KindInt && items[0].IsSmallInt() && items[n-1].IsSmallInt() && items[n-1].Int()-items[0].Int() == int64(n-1) {
			header |= denseFlag
		}
		if n == 0 || header&denseFlag != 0 && items[0] == Int(1) {
			header |= sequenceFlag
		}
		if !s.AreAlwaysComparable(getElementKinds(header)) && s.CheckSorted(items) != nil {
			header |= mixedFlag | containsMixedFlag
			s.hasMixedSets.Store(true)
		}
	case KindFunc:
		header |= s.node(link)[0] & sequenceFlag
		if slices.ContainsFunc(items, Value.IsNonCanonical) {
			tag |= flagBit
		}
	default:
		tag |= flagBit
	}
	return header, tag
}

func (s *Store) allocate(sh *shard, n int) region {
	if n > len(sh.freeRegion.words) {
		if n > blockWords/4 {
			return s.reserve(n)
		}
		sh.freeRegion = s.reserve(blockWords * min(1+sh.count/64, 32))
	}
	return sh.freeRegion.take(n)
}

// reserve allocates n words from the arena, whose chunks start small. A node larger than a chunk gets a dedicated one.
func (s *Store) reserve(n int) region {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n > len(s.freeRegion.words) {
		chunk := make([]Value, max(n, 1<<min(12+s.chunkCount, chunkBits)))
		s.chunks[s.chunkCount] = chunk
		s.freeRegion = region{uint64(s.chunkCount) << chunkBits, chunk}
		s.chunkCount++
		s.words.Add(int64(len(chunk)))
	}
	return s.freeRegion.take(n)
}
