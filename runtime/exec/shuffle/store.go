// Package shuffle keeps rows between pipelines, in memory while the budget lasts and on disk beyond it.
//
// A [Store] holds encoded blocks of rows. An [Exchange] files blocks by the hash of a key, for grouping and joining,
// and a [Sorter] as sorted runs. Each is filled by one writer for each worker, and then read as morsels that workers
// take independently. Nothing here evaluates an expression.
package shuffle

import (
	"fmt"
	"os"
	"sync"

	"github.com/klauspost/compress/s2"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/exec/memory"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
)

// Pages start small, so that a small query touches little memory, and double up to pageSize.
const (
	firstPageSize = 4 << 10
	pageSize      = 1 << 20
	spillBuffer   = 256 << 10
)

// pages lets a later shuffle reuse an earlier one's memory without waiting for the collector.
var pages sync.Pool

// takePage makes several pages at once, as one buffer that is large enough for the system's huge pages.
func takePage() *[pageSize]byte {
	if page, ok := pages.Get().(*[pageSize]byte); ok {
		return page
	}
	const together = 8
	made := vector.Make[[pageSize]byte](together)
	for i := together - 1; i > 0; i-- {
		pages.Put(&made[i])
	}
	return &made[0]
}

// Block is some encoded rows in a store.
type Block struct {
	Rows    int
	Ordinal int // of the morsel of input that the rows came from, where order is kept

	data   []byte   // if in memory
	file   *os.File // otherwise
	offset int64
	size   int
}

// Size is the bytes that the block takes where it is.
func (b Block) Size() int { return b.size }

// Rows is the number of rows in the blocks.
func Rows(blocks []Block) (rows int) {
	for _, block := range blocks {
		rows += block.Rows
	}
	return rows
}

// Store holds blocks until it or its runner is closed.
type Store struct {
	// MaxMemory, if not 0, is the bytes past which blocks go to disk though the budget has room.
	MaxMemory int64

	runner   *pipeline.Runner
	stats    *pipeline.Stats
	reserved *memory.Reservation

	mu    sync.Mutex
	pages []*[pageSize]byte
	files []*os.File
}

// NewStore returns an empty store, which reports its memory and spills to stats.
func NewStore(r *pipeline.Runner, stats *pipeline.Stats) *Store {
	s := &Store{runner: r, stats: stats, reserved: r.Memory.Reserve()}
	r.OnClose(s.Close)
	return s
}

// Sibling returns an empty store that reports to the same counters.
func (s *Store) Sibling() *Store { return NewStore(s.runner, s.stats) }

// Close frees the blocks. The store may be filled again, by new writers.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, page := range s.pages {
		pages.Put(page)
	}
	for _, file := range s.files {
		_ = file.Close() // it has no name, and nothing will read it again
	}
	s.pages, s.files = nil, nil
	s.stats.Memory.Store(max(s.stats.Memory.Load(), s.reserved.Peak()))
	s.reserved.Release()
}

// replace frees the blocks, and takes over those of a sibling.
func (s *Store) replace(sibling *Store) {
	s.Close()
	s.pages, sibling.pages = sibling.pages, nil
	s.files, sibling.files = sibling.files, nil
	s.reserved, sibling.reserved = sibling.reserved, s.reserved
}

// newPage returns an empty page, or nil if the budget is spent.
func (s *Store) newPage(size int) []byte {
	if s.MaxMemory > 0 && s.reserved.Peak() >= s.MaxMemory || !s.reserved.Grow(size) {
		return nil
	}
	if size != pageSize {
		return make([]byte, 0, size)
	}
	page := takePage()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages = append(s.pages, page)
	return page[:0]
}

// newFile returns a file that the store will close.
func (s *Store) newFile() (*os.File, error) {
	file, err := storage.Nameless(s.runner.SpillDir)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files = append(s.files, file)
	return file, nil
}

// BlockWriter adds one worker's blocks to a store. They can be read after Flush.
type BlockWriter struct {
	store   *Store
	encoder vector.BlockEncoder
	encoded []byte
	rows    []int32
	page    []byte

	file    *os.File
	written int64
	pending []byte
	packed  []byte
}

// NewWriter returns a writer for one goroutine.
func (s *Store) NewWriter() *BlockWriter { return &BlockWriter{store: s} }

// WriteAll stores a whole batch.
func (w *BlockWriter) WriteAll(batch *vector.Batch) (Block, error) {
	w.rows = vector.Sequence(w.rows, 0, batch.Len)
	return w.Write(batch, w.rows)
}

// Write stores the given rows of a batch.
func (w *BlockWriter) Write(batch *vector.Batch, rows []int32) (Block, error) {
	return w.WriteEncoded(w.encode(batch, rows), len(rows))
}

// encode returns a block of the given rows, which is valid until the next call.
func (w *BlockWriter) encode(batch *vector.Batch, rows []int32) []byte {
	w.encoded = w.encoder.Append(w.encoded[:0], batch, rows)
	return w.encoded
}

// WriteEncoded stores a copy of what a [vector.BlockEncoder] wrote.
func (w *BlockWriter) WriteEncoded(data []byte, rows int) (Block, error) {
	if len(data) > cap(w.page)-len(w.page) {
		size := min(max(2*cap(w.page), firstPageSize), pageSize)
		page := w.store.newPage(max(size, len(data)))
		if page == nil {
			block, err := w.spill(data, rows)
			return block, spillError(err)
		}
		w.page = page
	}
	start := len(w.page)
	w.page = append(w.page, data...)
	return Block{Rows: rows, data: w.page[start:], size: len(data)}, nil
}

func (w *BlockWriter) spill(data []byte, rows int) (block Block, err error) {
	if w.file == nil {
		if w.file, err = w.store.newFile(); err != nil {
			return block, err
		}
	}
	if w.store.runner.CompressSpill {
		w.packed = s2.Encode(w.packed[:cap(w.packed)], data)
		data = w.packed
	}
	block = Block{Rows: rows, file: w.file, offset: w.written + int64(len(w.pending)), size: len(data)}
	w.pending = append(w.pending, data...)
	if len(w.pending) >= spillBuffer {
		err = w.writePending()
	}
	return block, err
}

// Flush makes all blocks so far readable.
func (w *BlockWriter) Flush() error { return spillError(w.writePending()) }

func (w *BlockWriter) writePending() error {
	if len(w.pending) == 0 {
		return nil
	}
	n, err := w.file.Write(w.pending)
	w.written += int64(n)
	w.store.stats.Spilled.Add(int64(n))
	w.pending = w.pending[:0]
	return err
}

func spillError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("rows outgrew hivesh.memory.limit and could not spill to hive.exec.local.scratchdir: %w", err)
}
