package operator

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/shuffle"
	"github.com/hivesh/hivesh/runtime/keys"
)

var errTooLarge = errors.New("too large for memory")

// groupResults is the reduce side of a group. A morsel is a partition.
type groupResults struct {
	*group
	parts []shuffle.Part
	ready []*vector.Batch // by part, where sortedIfFew got that far
}

func (s *groupResults) Morsels() int { return len(s.parts) }

func (s *groupResults) Open(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
	reducer, err := s.newPartReducer(w)
	return func(morsel int) error {
		w.SetTask(s.parts[morsel].Reducer)
		if s.ready != nil && s.ready[morsel] != nil {
			return pushRows(s.ready[morsel], vector.Sequence(nil, 0, s.ready[morsel].Len), w.BatchRows, next)
		}
		return reducer.reduce(s.exchange, s.parts[morsel], next)
	}, err
}

func pushRows(all *vector.Batch, rows []int32, batchRows int, next pipeline.Consumer) error {
	out := vector.NewBatch(all.Types())
	for rows := range slices.Chunk(rows, batchRows) {
		out.Gather(all, rows)
		if err := next.Push(out); err != nil {
			return err
		}
	}
	return nil
}

// sortedIfFew reduces parts until all are done, and then sorts them, or until there are too many groups to bother.
func (s *groupResults) sortedIfFew(r *pipeline.Runner) (pipeline.Source, error) {
	s.ready = make([]*vector.Batch, len(s.parts))
	reducers := make([]*partReducer, r.Workers)
	var groups, bytes atomic.Int64
	// The least bound keeps the order of really small results the same under any memory limit.
	maxBytes := int64(max(r.Memory.Allowance(), 1<<20))
	few := func() bool { return groups.Load() <= stage.SortedGroups && bytes.Load() <= maxBytes }
	err := r.Each(len(s.parts), func(w *pipeline.Worker, i int) (err error) {
		if !few() {
			return nil
		}
		if reducers[w.Slot] == nil {
			if reducers[w.Slot], err = s.newPartReducer(w); err != nil {
				return err
			}
		}
		rows := vector.NewBatch(s.output)
		err = reducers[w.Slot].reduce(s.exchange, s.parts[i], pipeline.ConsumerFunc(func(batch *vector.Batch) error {
			before := rows.Size()
			rows.AppendRange(batch, 0, batch.Len)
			groups.Add(int64(batch.Len))
			bytes.Add(int64(rows.Size() - before))
			if !few() {
				return pipeline.ErrEnough
			}
			return nil
		}))
		if err == nil {
			s.ready[i] = rows
		} else if !errors.Is(err, pipeline.ErrEnough) {
			return err
		}
		return nil
	})
	if err != nil || !few() {
		return s, err
	}
	return source{1, s.openSorted}, nil
}

func (s *groupResults) openSorted(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
	return func(int) error {
		all := vector.NewBatch(append(slices.Clip(s.output), types.Int))
		task := vector.New(types.Int)
		for i, rows := range s.ready {
			task.Fill(vector.IntValue(types.Int, int64(s.parts[i].Reducer)), rows.Len)
			all.AppendRange(&vector.Batch{Columns: append(rows.Columns, task)}, 0, rows.Len)
		}
		order := []keys.Order{{Column: len(s.output)}}
		for k := range s.Keys {
			order = append(order, keys.Order{Column: k})
		}
		return pushRows(all, new(keys.Sorter).Sort(nil, all, order), w.BatchRows, byTask(w, s.output, next))
	}, nil
}

// partReducer aggregates one partition after another for one worker.
type partReducer struct {
	*group
	w       *pipeline.Worker
	table   *groupTable
	reader  *shuffle.BlockReader
	batches []*vector.Batch // by stream
	hashes  []uint64
}

func (g *group) newPartReducer(w *pipeline.Worker) (*partReducer, error) {
	table, err := g.newTable(w.Env, g.feeds, g.output, g.ToStates)
	p := &partReducer{group: g, w: w, table: table, reader: shuffle.NewBlockReader(w.Runner)}
	for _, schema := range g.exchange.Streams {
		p.batches = append(p.batches, vector.NewBatch(schema))
	}
	return p, err
}

// reduce yields a part's groups. If they outgrow the allowance it starts again, on smaller parts.
func (p *partReducer) reduce(exchange *shuffle.Exchange, part shuffle.Part, next pipeline.Consumer) error {
	p.table.reset()
	err := p.load(part, exchange.Level < shuffle.MaxLevel)
	if err == nil {
		return p.table.yield(p.ToStates, p.w.BatchRows, next)
	}
	if !errors.Is(err, errTooLarge) {
		return err
	}
	hash := func(_ int, batch *vector.Batch) []uint64 {
		p.hashes = keys.Hash(p.hashes, leading(batch, len(p.Keys)))
		return p.hashes
	}
	return exchange.Split(part, hash, func(finer *shuffle.Exchange, parts []shuffle.Part) error {
		for _, part := range parts {
			if err := p.reduce(finer, part, next); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *partReducer) load(part shuffle.Part, divisible bool) error {
	read := func(stream int, add func(*vector.Batch) error) error {
		return p.reader.Push(part.Streams[stream], p.batches[stream], pipeline.ConsumerFunc(func(batch *vector.Batch) error {
			size := p.table.size()
			if divisible && p.table.keys.Len() > 1 && size > p.w.Memory.Allowance()/2 {
				return errTooLarge
			}
			if err := p.w.Memory.CheckGroup(size); err != nil {
				return err
			}
			return add(batch)
		}))
	}
	for _, feed := range p.feeds {
		if err := read(feed.states, func(batch *vector.Batch) error { return p.table.merge(feed, batch) }); err != nil {
			return err
		}
		if err := read(feed.rows, func(batch *vector.Batch) error { return p.table.update(feed, batch) }); err != nil {
			return err
		}
	}
	return read(defaultsStream, func(batch *vector.Batch) error {
		p.table.insert(batch)
		return nil
	})
}
