package explicit

import (
	"sync"
	"sync/atomic"
)

// chunkSize is the number of transitions at which a chunk is complete, even if its batch is not.
const chunkSize = 1 << 12

// chunk is a list of transitions with one sequence number, on its way through the shards of a compactSet.
type chunk struct {
	// chunkData is recycled once every shard has processed the chunk.
	*chunkData
	next atomic.Pointer[chunk]
	// position is the number of chunks before it in search order.
	position        int64
	processedShards atomic.Int32
}

type chunkData struct {
	sequence    Sequence
	firstSource int
	sources     []uint32
	labels      []uint32
	states      []uint64 // only if they differ from the keys
	// keys holds the handles of the keys. A shard replaces each duplicate with zero.
	keys handlePartition
}

// handlePartition is a list of handles that is stably sorted by shard.
type handlePartition struct {
	handles []uint64
	// indices holds the index in handles of each element of the unsorted list.
	indices []uint32
	ends    [maxShardCount]uint32
}

// distribute sets p to the given handles. shardCount is a power of two.
func (p *handlePartition) distribute(handles []uint64, shardCount int) {
	p.handles, p.indices = resize(p.handles, len(handles)), resize(p.indices, len(handles))
	sorted, indices, ends, mask := p.handles, p.indices[:len(handles)], &p.ends, uint64(shardCount-1)%maxShardCount
	clear(ends[:shardCount])
	for _, handle := range handles {
		ends[handle&mask]++
	}
	start := uint32(0)
	for i, count := range ends[:shardCount] {
		ends[i] = start
		start += count
	}
	for i, handle := range handles {
		index := ends[handle&mask]
		sorted[index], indices[i], ends[handle&mask] = handle, index, index+1
	}
}

func (p *handlePartition) getShard(i int) []uint64 {
	if i == 0 {
		return p.handles[:p.ends[0]]
	}
	return p.handles[p.ends[i-1]:p.ends[i]]
}

// chunkQueue links chunks in search order. A chunk is linked once all earlier batches have finished, so no worker waits
// for another. It is safe for concurrent use.
type chunkQueue struct {
	mu   sync.Mutex
	tail *chunk
	// nextBatch is the number of the first batch that has not finished, and waiting holds the later ones by number.
	nextBatch Sequence
	waiting   map[Sequence]*waitingBatch
	// free holds up to maxFreeCount recycled buffers. Far more are in use while a large shard grows.
	free         []*chunkData
	maxFreeCount int
}

type waitingBatch struct {
	chunks     []*chunk
	isFinished bool
}

// add appends data, unless it is nil, to the batch of the sequence number. isLast finishes that batch.
func (q *chunkQueue) add(sequence Sequence, data *chunkData, isLast bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	batch := q.waiting[sequence/sequencesPerBatch]
	if batch == nil {
		batch = &waitingBatch{}
		q.waiting[sequence/sequencesPerBatch] = batch
	}
	if data != nil {
		batch.chunks = append(batch.chunks, &chunk{chunkData: data})
	}
	batch.isFinished = isLast
	for batch = q.waiting[q.nextBatch]; batch != nil; batch = q.waiting[q.nextBatch] {
		for _, c := range batch.chunks {
			c.position = q.tail.position + 1
			q.tail.next.Store(c)
			q.tail = c
		}
		batch.chunks = nil
		if !batch.isFinished {
			return
		}
		delete(q.waiting, q.nextBatch)
		q.nextBatch++
	}
}

// allocate returns empty data for the transitions with the sequence number of t.
func (q *chunkQueue) allocate(t *Transitions) *chunkData {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.free) == 0 {
		q.free = append(q.free, &chunkData{})
	}
	data := q.free[len(q.free)-1]
	q.free = q.free[:len(q.free)-1]
	data.sequence, data.firstSource = t.Sequence, t.FirstSource
	data.sources, data.labels, data.states = data.sources[:0], data.labels[:0], data.states[:0]
	return data
}

func (q *chunkQueue) recycle(data *chunkData) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.free) < q.maxFreeCount {
		q.free = append(q.free, data)
	}
}
