package shuffle

import (
	"sort"

	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/keys"
)

// rangeBytes is the least that a worker sorts at a time when it reads the runs back.
const rangeBytes = 2 << 20

// ranges is a sorter's rows in order. Range i holds the rows from bounds[i] up to bounds[i+1].
type ranges struct {
	*Sorter
	fences *vector.Batch // of all runs
	order  []keys.Order  // the total order, over a fence's columns
	bounds []bound
	starts []int // the first range of each morsel, and then the number of ranges
}

// bound lies just before the rows that equal a fence in its first keys. With no keys, it lies outside all rows.
type bound struct{ fence, keys int }

// Source returns the sorted rows, once every writer is flushed.
func (s *Sorter) Source() (pipeline.Source, error) {
	for len(s.runs) > s.fanIn() {
		if err := s.mergePass(); err != nil {
			return nil, err
		}
	}
	if len(s.runs) == 0 || !s.fenced() {
		return merged{s}, nil
	}
	r := &ranges{Sorter: s, bounds: []bound{{}}, starts: []int{0}}
	for i, key := range s.total {
		key.Column = i
		r.order = append(r.order, key)
	}
	r.fences = vector.NewBatch(s.runs[0].fences.Types())
	bytes := 0
	for _, run := range s.runs {
		r.fences.AppendRange(run.fences, 0, run.fences.Len)
		bytes += run.bytes
	}
	// Each range reads a block of every run in part, so it must be large beside that.
	target := min(max(rangeBytes, 4*runBlockBytes*len(s.runs)), s.workBytes())
	r.cut(max(target/(bytes/r.fences.Len+1), 1))
	return r, nil
}

// cut puts a bound at every step-th fence.
func (r *ranges) cut(step int) {
	sorted := new(keys.Sorter).Sort(nil, r.fences, r.order)
	for i := step; i < len(sorted); i += step {
		b := bound{int(sorted[i]), len(r.order)}
		newGroup := keys.Compare(r.order[:r.GroupKeys], r.fences, int(sorted[i-step]), r.fences, b.fence) != 0
		if r.Whole && newGroup {
			b.keys = r.GroupKeys
		}
		if !r.Whole || newGroup {
			r.starts = append(r.starts, len(r.bounds))
		}
		r.bounds = append(r.bounds, b)
	}
	r.starts = append(r.starts, len(r.bounds))
	r.bounds = append(r.bounds, bound{})
}

// within returns the span of a batch's rows that lie in range i. The batch is sorted, and shaped like a fence.
func (r *ranges) within(batch *vector.Batch, i int) (from, to int) {
	search := func(b bound, outside int) int {
		if b.keys == 0 {
			return outside
		}
		return sort.Search(batch.Len, func(row int) bool { return keys.Compare(r.order[:b.keys], batch, row, r.fences, b.fence) >= 0 })
	}
	return search(r.bounds[i], 0), search(r.bounds[i+1], batch.Len)
}

func (r *ranges) Morsels() int { return len(r.starts) - 1 }

func (r *ranges) Open(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
	reader := &rangeReader{ranges: r, blocks: NewBlockReader(w.Runner), all: vector.NewBatch(r.placed), edge: vector.NewBatch(r.placed)}
	push := r.pusher(w, next)
	var sorter keys.Sorter
	var sorted []int32
	return func(morsel int) error {
		for i := r.starts[morsel]; i < r.starts[morsel+1]; i++ {
			if err := reader.load(i); err != nil {
				return err
			}
			sorted = sorter.Sort(sorted, reader.all, r.total)
			if err := push(reader.all, sorted); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

type rangeReader struct {
	*ranges
	blocks    *BlockReader
	all, edge *vector.Batch
}

// load fills r.all with the rows of range i.
func (r *rangeReader) load(i int) error {
	r.all.Reset(0)
	for _, run := range r.runs {
		from, to := r.within(run.fences, i)
		// The block before the first fence in the range may reach into it, and the last one may reach out of it.
		for b := max(from-1, 0); b < to; b++ {
			if b >= from && b < to-1 {
				if err := r.blocks.Append(r.all, run.blocks[b]); err != nil {
					return err
				}
				continue
			}
			r.edge.Reset(0)
			if err := r.blocks.Append(r.edge, run.blocks[b]); err != nil {
				return err
			}
			first, end := r.within(r.keyView(r.edge), i)
			r.all.AppendRange(r.edge, first, end)
		}
	}
	return nil
}
