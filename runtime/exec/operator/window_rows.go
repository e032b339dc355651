package operator

import (
	"github.com/hivesh/hivesh/functions/window"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/shuffle"
)

// windowRows holds a window's rows in pages: as they are within the worker's allowance, and in a store beyond it.
type windowRows struct {
	w      *pipeline.Worker
	schema []types.Type
	run    window.Run

	pages  []*vector.Batch // the first ones
	size   int
	blocks []shuffle.Block // those that follow
	open   *vector.Batch   // the last, which is only empty if there are no rows at all
	free   []*vector.Batch

	store  *shuffle.Store
	writer *shuffle.BlockWriter
	reader *shuffle.BlockReader
}

func newWindowRows(w *pipeline.Worker, stats *pipeline.Stats, schema []types.Type) *windowRows {
	r := &windowRows{
		w: w, schema: schema, open: vector.NewBatch(schema),
		store: shuffle.NewStore(w.Runner, stats), reader: shuffle.NewBlockReader(w.Runner),
	}
	r.run.Load, r.writer = r.load, r.store.NewWriter()
	return r
}

// add appends the rows from from up to, but not including, to. starts says what each row of the batch begins.
func (r *windowRows) add(batch *vector.Batch, starts []uint8, from, to int) error {
	if from == to {
		return nil
	}
	if r.open.Len > 0 && (r.open.Len+to-from > r.w.BatchRows || r.open.Size() > vector.BatchBytes/2) {
		if err := r.turnPage(); err != nil {
			return err
		}
	}
	first := r.run.Len() + r.open.Len
	for i, begins := range starts[from:to] {
		if begins&beginsPeers != 0 {
			r.run.Peers.Set(first + i)
		}
		if begins&beginsPartition != 0 {
			r.run.Partitions.Set(first + i)
		}
	}
	r.open.AppendRange(batch, from, to)
	return nil
}

func (r *windowRows) turnPage() error {
	r.run.PageEnds = append(r.run.PageEnds, r.run.Len()+r.open.Len)
	r.size += r.open.Size()
	if r.size > r.w.Memory.Allowance()/2 || len(r.blocks) > 0 {
		block, err := r.writer.WriteAll(r.open)
		r.blocks = append(r.blocks, block)
		r.open.Reset(0)
		return err
	}
	if len(r.free) == 0 {
		r.free = append(r.free, vector.NewBatch(r.schema))
	}
	r.pages = append(r.pages, r.open)
	r.open, r.free = r.free[len(r.free)-1], r.free[:len(r.free)-1]
	return nil
}

// finish makes the run whole. Nothing may be added until reset.
func (r *windowRows) finish() error {
	if r.open.Len > 0 {
		r.run.PageEnds = append(r.run.PageEnds, r.run.Len()+r.open.Len)
	}
	return r.writer.Flush()
}

func (r *windowRows) load(page int, spare **vector.Batch) (*vector.Batch, error) {
	switch {
	case page < len(r.pages):
		return r.pages[page], r.w.Err()
	case page == len(r.pages)+len(r.blocks):
		return r.open, nil
	case *spare == nil:
		*spare = vector.NewBatch(r.schema)
	}
	(*spare).Reset(0)
	return *spare, r.reader.Append(*spare, r.blocks[page-len(r.pages)])
}

func (r *windowRows) reset() {
	for _, page := range r.pages {
		page.Reset(0)
	}
	if len(r.blocks) > 0 {
		r.store.Close()
		r.writer = r.store.NewWriter()
	}
	if r.size <= vector.BatchBytes { // pages keep their memory, and each might come to keep that of the largest
		r.free = append(r.free, r.pages...)
	}
	clear(r.pages)
	r.pages, r.blocks, r.size = r.pages[:0], r.blocks[:0], 0
	r.open.Reset(0)
	r.run.Reset()
}
