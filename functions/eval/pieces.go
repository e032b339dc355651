package eval

import (
	"errors"
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/vector"
)

// This file keeps what a program computes within a number of bytes. A step whose arguments or results are too large
// gives up with [functions.ErrNoRoom], and the program goes on from that step with a few rows at a time. The steps
// before it are not run again, and one that remembers rows never gives up once it has begun. So each function with a
// state, such as rand(1), still sees each row once and in order.

const (
	// programBytes is shared among the steps of a program that give text or lists, down to leastRoom for each.
	programBytes = 4 * vector.BatchBytes
	leastRoom    = 256 << 10
	// readBytes is what a step that only reads its arguments may be given. It bounds the time between checks for Ctrl-C.
	readBytes = 16 * vector.BatchBytes
	// piecesAtOnce is into how many pieces rows are cut. The work that is given up is then at most that which is kept.
	piecesAtOnce = 8
)

// roomOf is the bytes that each of a program's steps may build.
func roomOf(builders int) int {
	return min(max(programBytes/max(builders, 1), leastRoom), vector.BatchBytes)
}

// each computes the steps for the given rows of in, or for all if rows is nil. It calls done when the slots hold the
// results of all those rows, or of the next piece of them.
func (p *program) each(in *vector.Batch, rows []int32, done func() error) error {
	p.in, p.rows, p.n = in, nil, in.Len
	if rows != nil && len(rows) < in.Len {
		p.rows, p.n = rows, len(rows)
	}
	return p.resume(0, done)
}

func (p *program) resume(from int, done func() error) (err error) {
	for i := from; i < len(p.steps); i++ {
		if p.slots[i], err = p.steps[i](&p.scope); err == nil {
			continue
		}
		if errors.Is(err, functions.ErrNoRoom) {
			return p.inPieces(i, done)
		}
		return err
	}
	return done()
}

// inPieces runs the steps from the given one on for a piece of the rows at a time.
func (p *program) inPieces(from int, done func() error) error {
	rows, whole := p.rows, &vector.Batch{Len: p.n, Columns: slices.Clone(p.slots[:from])}
	places, piece := vector.Sequence(nil, 0, p.n), vector.NewBatch(whole.Types())
	if rows == nil {
		rows = places
	}
	for places := range slices.Chunk(places, (len(places)-1)/piecesAtOnce+1) {
		piece.Gather(whole, places)
		copy(p.slots, piece.Columns)
		p.rows, p.n = rows[places[0]:][:len(places)], len(places)
		if err := p.resume(from, done); err != nil {
			return err
		}
	}
	return nil
}

// run leaves in p.out the results for the given rows of in, or for all if rows is nil. It joins those of any pieces,
// unless they outgrow a room that is not 0.
func (p *program) run(in *vector.Batch, rows []int32, room int) error {
	total := in.Len
	if rows != nil {
		total = len(rows)
	}
	var joined *vector.Batch
	err := p.each(in, rows, func() error {
		out := p.gathered()
		if out.Len == total {
			return nil
		}
		if joined == nil {
			joined = vector.NewBatch(out.Types())
		}
		size := joined.Size() + vector.CopiedSize(out.Columns)
		if room > 0 && size > room {
			return functions.ErrNoRoom
		} else if size > vector.MaxData {
			return functions.ErrBatchTooLarge
		}
		joined.AppendRange(out, 0, out.Len)
		return nil
	})
	if joined != nil {
		p.out = *joined
	}
	return err
}

// gathered returns the results of the rows in scope.
func (p *program) gathered() *vector.Batch {
	p.out.Len, p.out.Columns = p.n, p.out.Columns[:0]
	for _, slot := range p.results {
		p.out.Columns = append(p.out.Columns, p.slots[slot])
	}
	return &p.out
}
