package keys

import (
	"sync"
	"sync/atomic"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Numbers gives keys numbers that all workers agree on, until it is full. A key that it then lacks never gets one.
type Numbers struct {
	mu    sync.Mutex
	table *Table
	full  atomic.Bool // and so the table no longer changes
}

// NewNumbers returns numbers for no keys yet.
func NewNumbers(schema []types.Type) *Numbers { return &Numbers{table: NewTable(schema)} }

// Keys has key i in row i, once no worker is numbering.
func (n *Numbers) Keys() *vector.Batch { return n.table.Keys }

// Numberer is one worker's use of [Numbers]. It takes the lock only for the keys that are new to it.
type Numberer struct {
	shared   *Numbers
	maxBytes int
	own      *Table
	numbers  []int32 // of each key of its own table

	fresh     *vector.Batch
	ids, rows []int32
	scratch   Scratch
}

// NewNumberer returns a numberer that closes the numbers once their keys take more than maxBytes.
func (n *Numbers) NewNumberer(maxBytes int) *Numberer {
	n.mu.Lock()
	defer n.mu.Unlock()
	schema := n.table.Keys.Types()
	return &Numberer{shared: n, maxBytes: maxBytes, own: NewTable(schema), fresh: vector.NewBatch(schema)}
}

// Number returns the number of each row's key, or [Missing]. The list is valid until the next call.
func (n *Numberer) Number(keys *vector.Batch) []int32 {
	if n.shared.full.Load() {
		n.ids = vector.Sized(n.ids, keys.Len)
		n.shared.table.Find(&n.scratch, n.ids, keys)
		return n.ids
	}
	n.ids = n.own.Insert(n.ids, keys)
	if known := len(n.numbers); known < n.own.Len() {
		n.rows = vector.Sequence(n.rows, known, n.own.Len())
		n.fresh.Gather(n.own.Keys, n.rows)
		n.numbers = vector.Extended(n.numbers, n.fresh.Len)
		n.share(n.numbers[known:])
	}
	for i, id := range n.ids {
		n.ids[i] = n.numbers[id]
	}
	return n.ids
}

// share fills in the numbers of the fresh keys.
func (n *Numberer) share(numbers []int32) {
	s := n.shared
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.full.Load() {
		s.table.Find(&n.scratch, numbers, n.fresh)
		return
	}
	s.table.Insert(numbers, n.fresh)
	s.full.Store(s.table.Size() > n.maxBytes)
}
