package shuffle

import (
	"slices"

	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/keys"
)

// mergePass replaces the runs by far fewer. Each worker merges a group of them at a time.
func (s *Sorter) mergePass() error {
	runs, fanIn, into := s.runs, s.fanIn(), s.Sibling()
	groups := max((len(runs)-1)/fanIn+1, min(s.runner.Workers, fanIn/2))
	s.runs, s.fenceBytes = nil, 0
	err := s.runner.Each(groups, func(_ *pipeline.Worker, group int) error {
		var long run
		w := into.NewWriter()
		err := s.merge(runs[group*len(runs)/groups:(group+1)*len(runs)/groups], func(rows *vector.Batch, sorted []int32) error {
			return s.extend(&long, w, rows, sorted)
		})
		if err != nil {
			return err
		}
		s.keep(long)
		return w.Flush()
	})
	s.replace(into)
	return err
}

// merged is a sorter's rows in order, as one morsel. It needs no fences.
type merged struct{ *Sorter }

func (m merged) Morsels() int { return min(len(m.runs), 1) }

func (m merged) Open(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
	return func(int) error { return m.merge(m.runs, m.pusher(w, next)) }, nil
}

// pusher returns a function that pushes the given rows of a batch, without their places.
func (s *Sorter) pusher(w *pipeline.Worker, next pipeline.Consumer) func(*vector.Batch, []int32) error {
	out := vector.NewBatch(s.Schema)
	return func(all *vector.Batch, sorted []int32) error {
		for rows := range slices.Chunk(sorted, w.BatchRows) {
			out.Gather(all, rows)
			if err := next.Push(out); err != nil {
				return err
			}
		}
		return nil
	}
}

// merger reads the runs into one pool, always from the run that is furthest behind. No row to come can sort before the
// last one read of that run, so the pool is sorted and given out up to there. What stays is at most a block of each run.
type merger struct {
	*Sorter
	reader *BlockReader
	pool   *vector.Batch
	open   []cursor // the runs that have blocks left, the one that is furthest behind first
}

type cursor struct {
	blocks []Block
	last   int32 // the row of the pool that was last read
}

// merge passes the rows of some runs to yield in order, many at a time.
func (s *Sorter) merge(runs []run, yield func(rows *vector.Batch, sorted []int32) error) error {
	m := &merger{Sorter: s, reader: NewBlockReader(s.runner), pool: vector.NewBatch(s.placed)}
	for _, r := range runs {
		if err := m.read(r.blocks); err != nil {
			return err
		}
	}
	var sorter keys.Sorter
	var sorted []int32
	spare := vector.NewBatch(s.placed)
	for m.pool.Len > 0 {
		if err := m.fill(); err != nil {
			return err
		}
		sorted = sorter.Sort(sorted, m.pool, s.total)
		ready := len(sorted)
		if len(m.open) > 0 {
			ready = slices.Index(sorted, m.open[0].last)
		}
		if err := yield(m.pool, sorted[:ready]); err != nil {
			return err
		}
		rest, at := sorted[ready:], 0
		for i := range m.open { // they are in order, as rest is
			at += slices.Index(rest[at:], m.open[i].last)
			m.open[i].last = int32(at)
		}
		spare.Reset(0)
		spare.Append(m.pool, rest)
		m.pool, spare = spare, m.pool
	}
	return nil
}

// fill reads at least as much as the pool holds, so that few rows are sorted twice.
func (m *merger) fill() error {
	for full := max(2*m.pool.Size(), min(runBytes, m.workBytes())); len(m.open) > 0 && m.pool.Size() < full; {
		behind := m.open[0]
		m.open = slices.Delete(m.open, 0, 1)
		if err := m.read(behind.blocks); err != nil {
			return err
		}
	}
	return nil
}

// read adds the first of a run's blocks to the pool, and files the others by its last row.
func (m *merger) read(blocks []Block) error {
	if err := m.reader.Append(m.pool, blocks[0]); err != nil || len(blocks) == 1 {
		return err
	}
	c := cursor{blocks[1:], int32(m.pool.Len - 1)}
	at, _ := slices.BinarySearchFunc(m.open, c, func(a, b cursor) int {
		return keys.Compare(m.total, m.pool, int(a.last), m.pool, int(b.last))
	})
	m.open = slices.Insert(m.open, at, c)
	return nil
}
