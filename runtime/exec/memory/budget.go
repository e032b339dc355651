// Package memory shares out the one budget from which everything that holds rows must reserve.
//
// Half of the limit is a pool for rows that are kept for long: shuffles and the tables of map joins. They take a
// [Reservation], and go to disk when it is refused. A quarter is working memory, in equal [Account.Allowance]s, so that
// a worker can always go on however full the pool is. The rest is slack for buffers and the collector.
package memory

import (
	"fmt"
	"sync/atomic"
)

// Budget is the memory of one process. All its statements share it.
type Budget struct {
	limit   int64
	pooled  atomic.Int64
	workers atomic.Int64
}

// NewBudget returns a budget of limit bytes.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit} }

// working is the quarter that is working memory.
func (b *Budget) working() int64 { return b.limit / 4 }

// Account is one statement's use of a budget. It is safe for concurrent use.
type Account struct {
	budget  *Budget
	workers int64
	held    atomic.Int64
}

// Open starts an account for a statement that runs so many workers.
func (b *Budget) Open(workers int) *Account {
	b.workers.Add(int64(workers))
	return &Account{budget: b, workers: int64(workers)}
}

// Close returns all that the statement still holds.
func (a *Account) Close() {
	a.budget.pooled.Add(-a.held.Swap(0))
	a.budget.workers.Add(-a.workers)
}

// Allowance is the most bytes that one operator should work on in one worker.
func (a *Account) Allowance() int {
	return int(a.budget.working() / max(a.budget.workers.Load(), 1))
}

// CheckGroup refuses the state of one group or window frame, which cannot spill, if it is too large a part of the budget.
// As the state grows and as its result is made, it takes about twice as much again.
func (a *Account) CheckGroup(bytes int) error {
	most := max(a.budget.working(), leastHeap/2)
	if int64(bytes) <= most {
		return nil
	}
	return fmt.Errorf("the values that an aggregate such as collect_list or percentile holds for one group take over %d MiB, "+
		"and may take only a quarter of hivesh.memory.limit: raise that, or make the groups smaller", most>>20)
}

// Reservation is the part of the pool that one operator holds. It is safe for concurrent use.
type Reservation struct {
	account    *Account
	held, peak atomic.Int64
}

// Reserve returns an empty reservation.
func (a *Account) Reserve() *Reservation { return &Reservation{account: a} }

// Grow takes n more bytes, or reports that the pool does not have them.
func (r *Reservation) Grow(n int) bool {
	budget := r.account.budget
	if budget.pooled.Add(int64(n)) > budget.limit/2 {
		budget.pooled.Add(-int64(n))
		return false
	}
	r.account.held.Add(int64(n))
	held := r.held.Add(int64(n))
	for peak := r.peak.Load(); held > peak && !r.peak.CompareAndSwap(peak, held); {
		peak = r.peak.Load()
	}
	return true
}

// Release returns all that r holds. It may grow again.
func (r *Reservation) Release() {
	held := r.held.Swap(0)
	r.account.held.Add(-held)
	r.account.budget.pooled.Add(-held)
}

// Peak is the most that r has held.
func (r *Reservation) Peak() int64 { return r.peak.Load() }
