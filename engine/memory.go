package engine

import (
	"context"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"bmc/engine/disk"
	"bmc/tla/value"
)

// MemoryBudget accounts for the memory of one check: the bytes that its searches reserve, and its value store. Each
// search has an account of its own, from NewAccount. It is safe for concurrent use. A nil MemoryBudget has no limit.
type MemoryBudget struct {
	pool     *memoryPool
	reserved atomic.Int64
	// pagingDirectory is set in an account from NewPagedAccount.
	pagingDirectory *disk.Directory
}

// memoryPool is the state that the accounts of one check share.
type memoryPool struct {
	limit             int64
	reserved          atomic.Int64
	store             atomic.Pointer[value.Store]
	isLow             atomic.Bool
	isPaging          atomic.Bool
	exhaustionHandler atomic.Pointer[context.CancelCauseFunc]
}

// NewMemoryBudget returns a budget of limit bytes.
func NewMemoryBudget(limit int64) *MemoryBudget {
	return &MemoryBudget{pool: &memoryPool{limit: limit}}
}

// NewAccount returns a budget that shares b's limit, and counts its own reservations.
func (b *MemoryBudget) NewAccount() *MemoryBudget {
	if b == nil {
		return nil
	}
	return &MemoryBudget{pool: b.pool}
}

// NewPagedAccount is NewAccount for a search whose large arrays are mapped from files in directory. The system can free
// such memory at any time, so reservations do not count against the limit.
func (b *MemoryBudget) NewPagedAccount(directory *disk.Directory) *MemoryBudget {
	if b == nil {
		return nil
	}
	b.pool.isPaging.Store(true)
	return &MemoryBudget{pool: b.pool, pagingDirectory: directory}
}

// GetPagingDirectory returns the argument of NewPagedAccount, or nil for any other account.
func (b *MemoryBudget) GetPagingDirectory() *disk.Directory {
	if b == nil {
		return nil
	}
	return b.pagingDirectory
}

// HasPagedAccount reports whether NewPagedAccount was called on any account with b's limit.
func (b *MemoryBudget) HasPagedAccount() bool { return b.pool.isPaging.Load() }

// Limit returns the number of bytes that all accounts share.
func (b *MemoryBudget) Limit() int64 {
	if b == nil {
		return math.MaxInt64
	}
	return b.pool.limit
}

// SetExhaustionHandler sets the function, which may be nil, that GetExhaustionHandler returns.
func (b *MemoryBudget) SetExhaustionHandler(cancel context.CancelCauseFunc) {
	b.pool.exhaustionHandler.Store(&cancel)
}

// GetExhaustionHandler returns the function that ends the current searches when the process exceeds the limit. It is nil
// if the whole check must end.
func (b *MemoryBudget) GetExhaustionHandler() context.CancelCauseFunc {
	if handler := b.pool.exhaustionHandler.Load(); handler != nil {
		return *handler
	}
	return nil
}

// TrackStore makes the size of store count against the limit. The store grows without reservations.
func (b *MemoryBudget) TrackStore(store *value.Store) {
	if b != nil {
		b.pool.store.Store(store)
	}
}

func (p *memoryPool) getStoreBytes() int64 {
	if store := p.store.Load(); store != nil {
		return store.Bytes()
	}
	return 0
}

// Reserve adds bytes to the account, or returns an error that wraps ErrMemory if the account and the value store would
// then exceed the limit. The other accounts do not make it fail: the scheduler learns of the excess from TakeShortage,
// and stops the least useful search, which need not be the one that reserved last.
func (b *MemoryBudget) Reserve(bytes int64) error {
	if b == nil {
		return nil
	}
	if b.pagingDirectory != nil {
		bytes = 0
	}
	if b.reserved.Load()+bytes+b.pool.getStoreBytes() > b.pool.limit {
		return b.NewError()
	}
	b.reserved.Add(bytes)
	b.pool.reserved.Add(bytes)
	return nil
}

// Release removes bytes from the account.
func (b *MemoryBudget) Release(bytes int64) {
	if b != nil && b.pagingDirectory == nil {
		b.reserved.Add(-bytes)
		b.pool.reserved.Add(-bytes)
	}
}

// Reserved returns the bytes in the account.
func (b *MemoryBudget) Reserved() int64 {
	if b == nil {
		return 0
	}
	return b.reserved.Load()
}

// ReservedFraction returns the bytes in the account as a fraction of the limit.
func (b *MemoryBudget) ReservedFraction() float64 {
	if b == nil {
		return 0
	}
	return float64(b.reserved.Load()) / float64(b.pool.limit)
}

// NewError returns the error of a check that exceeds the limit. It wraps ErrMemory.
func (b *MemoryBudget) NewError() error {
	return fmt.Errorf("%w: the budget is %s", ErrMemory, humanize.IBytes(uint64(b.pool.limit)))
}

// ReportShortage records whether the measured memory of the process is near the limit. The measurement includes what no
// search reserves, such as circuits and solvers.
func (b *MemoryBudget) ReportShortage(isLow bool) { b.pool.isLow.Store(isLow) }

// TakeShortage reports whether a search should be stopped to free memory: the accounts together exceed the limit, or a
// shortage was reported since the last call.
func (b *MemoryBudget) TakeShortage() bool {
	return b != nil && (b.pool.isLow.Swap(false) || b.pool.reserved.Load()+b.pool.getStoreBytes() > b.pool.limit)
}
