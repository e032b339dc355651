package shuffle

import (
	"slices"

	"github.com/hivesh/hivesh/lang/vector"
)

const (
	// leastFenceBytes of fences are kept under any memory limit.
	leastFenceBytes = 1 << 20
	// oversize is how many times its due size a block may take, where rows differ in size.
	oversize = 4
)

// run is sorted rows, in blocks.
type run struct {
	blocks []Block
	fences *vector.Batch // the keys of each block's first row, in the total order's columns
	bytes  int           // once decoded
}

// workBytes is the most rows that a worker sorts at once. Their buffers and the sort's own take about three times that.
func (s *Sorter) workBytes() int { return s.runner.Memory.Allowance() / 3 }

func (s *Sorter) blockBytes() int { return min(runBlockBytes, s.runner.Memory.Allowance()/64) }

// fanIn is how many runs can be merged at once, which takes a block of each.
func (s *Sorter) fanIn() int {
	bytes, blocks := 0, 0
	for _, r := range s.runs {
		bytes, blocks = bytes+r.bytes, blocks+len(r.blocks)
	}
	return max(s.workBytes()/(bytes/max(blocks, 1)+1), 2)
}

// extend adds the given rows of a batch to the end of a run.
func (s *Sorter) extend(r *run, w *BlockWriter, batch *vector.Batch, sorted []int32) error {
	rowBytes := batch.Size() / batch.Len
	r.bytes += rowBytes * len(sorted)
	var firsts []int32
	var write func(rows []int32, each int) error
	write = func(rows []int32, each int) error {
		for rows := range slices.Chunk(rows, max(each, 1)) {
			data := w.encode(batch, rows)
			if len(rows) > 1 && len(data) > oversize*runBlockBytes {
				if err := write(rows, len(rows)*runBlockBytes/len(data)); err != nil {
					return err
				}
				continue
			}
			block, err := w.WriteEncoded(data, len(rows))
			if err != nil {
				return err
			}
			r.blocks, firsts = append(r.blocks, block), append(firsts, rows[0])
		}
		return nil
	}
	err := write(sorted, s.blockBytes()/rowBytes)
	s.addFences(r, s.keyView(batch), firsts)
	return err
}

func (s *Sorter) addFences(r *run, keyView *vector.Batch, rows []int32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.fences == nil {
		r.fences = vector.NewBatch(keyView.Types())
	}
	if s.fenced() {
		before := r.fences.Size()
		r.fences.Append(keyView, rows)
		s.fenceBytes += r.fences.Size() - before
	}
}

// fenced reports whether every block has its fence.
func (s *Sorter) fenced() bool { return s.fenceBytes <= s.maxFenceBytes }

func (s *Sorter) keep(r run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runs = append(s.runs, r)
}
