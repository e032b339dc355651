package window

import (
	"fmt"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Call is a bound function over a frame.
type Call struct {
	Name        string
	Args        []int // columns of the run
	Type        types.Type
	Accumulator functions.Accumulator // if it is an aggregate
	Distinct    bool
	CheckHeld   func(bytes int) error // refuses an aggregate whose state has grown too large

	Range      bool // the offsets are of the Order's value, and not of rows
	Start, End Bound
	Order      Order
	Dialect    dialect.Dialect
}

// Bound is one end of a frame: negative for PRECEDING, 0 for CURRENT ROW, positive for FOLLOWING.
type Bound struct {
	Unbounded bool
	Offset    int64
}

// Order is the first key of a window's ORDER BY.
type Order struct {
	Column                int
	Descending, NullsLast bool
}

// Evaluator computes the calls of one window, for one worker.
type Evaluator struct {
	run      *Run
	columns  []column
	restarts []func() // forget what was read of the last run
	places   places
	out      vector.Batch
	rows     []int32
	pieces   []*vector.Vector // of the columns of out, where it is not a whole page
}

// step resets out to one call's results for a page, from the row numbered from in it. Where the results are large it
// gives only the first of them, and is then called for the rest.
type step func(p *places, from int, out *vector.Vector) error

// column is a call, and its results for the rows of the page from from up to, but not including, to.
type column struct {
	step
	results  *vector.Vector
	from, to int
}

// places says where each row of a page stands in its run.
type places struct {
	page             *vector.Batch
	first            int
	partition, peers []functions.Frame
}

// NewEvaluator readies calls over whatever the run will hold.
func NewEvaluator(run *Run, calls []Call) *Evaluator {
	e := &Evaluator{run: run}
	for _, call := range calls {
		e.columns = append(e.columns, column{step: e.compile(call), results: vector.New(call.Type)})
	}
	return e
}

func (e *Evaluator) compile(call Call) step {
	switch {
	case call.Accumulator != nil:
		return e.aggregate(call)
	case call.Name == "lag":
		return e.neighbour(call, -1)
	case call.Name == "lead":
		return e.neighbour(call, 1)
	case call.Name == "first_value" || call.Name == "last_value":
		return e.edge(call)
	}
	return rank(call)
}

func (e *Evaluator) newCursor(columns ...int) *cursor {
	c := &cursor{run: e.run, columns: columns}
	e.restarts = append(e.restarts, func() { c.held = functions.Frame{} })
	return c
}

// Eval yields the page that starts at row first: so many of its own columns, and one for each call. It does so in several
// batches if the results are large. A run's pages must come in order.
func (e *Evaluator) Eval(page *vector.Batch, first, kept int, yield func(*vector.Batch) error) error {
	p := &e.places
	p.page, p.first = page, first
	if first == 0 {
		for _, restart := range e.restarts {
			restart()
		}
	}
	p.partition = e.spread(p.partition, &e.run.Partitions)
	p.peers = e.spread(p.peers, &e.run.Peers)
	for from := 0; from < page.Len; from += e.out.Len {
		to, err := e.advance(from)
		if err != nil {
			return err
		}
		e.out.Len, e.out.Columns = to-from, e.out.Columns[:0]
		for _, v := range page.Columns[:kept] {
			e.addRows(v, from)
		}
		for _, c := range e.columns {
			e.addRows(c.results, from-c.from)
		}
		if err := yield(&e.out); err != nil {
			return err
		}
	}
	return nil
}

// advance gives each call results for a row of the page, and returns the row up to which all have them.
func (e *Evaluator) advance(row int) (to int, err error) {
	to = e.places.page.Len
	for i := range e.columns {
		c := &e.columns[i]
		if row == 0 || row == c.to {
			if err := c.step(&e.places, row, c.results); err != nil {
				return 0, err
			}
			c.from, c.to = row, row+c.results.Len()
		}
		to = min(to, c.to)
	}
	return to, nil
}

// addRows gives e.out a column of v's rows from the given one on.
func (e *Evaluator) addRows(v *vector.Vector, from int) {
	i := len(e.out.Columns)
	if i == len(e.pieces) {
		e.pieces = append(e.pieces, vector.New(v.Type))
	}
	if v.Len() > e.out.Len {
		e.rows = vector.Sequence(e.rows, from, from+e.out.Len)
		e.pieces[i].Gather(v, e.rows)
		v = e.pieces[i]
	}
	e.out.Columns = append(e.out.Columns, v)
}

// spread gives each row of the page the span between two starts that holds it. spans holds those of the last page.
func (e *Evaluator) spread(spans []functions.Frame, starts *vector.Bitmap) []functions.Frame {
	var span functions.Frame
	first, rows := e.places.first, e.run.Len()
	if first > 0 {
		span = spans[len(spans)-1]
	}
	spans = vector.Sized(spans, e.places.page.Len)
	for i := range spans {
		if row := first + i; row == span.To {
			span = functions.Frame{From: row, To: starts.Next(row+1, rows)}
		}
		spans[i] = span
	}
	return spans
}

func rank(call Call) step {
	var dense int64
	return func(p *places, _ int, out *vector.Vector) error {
		out.Reset(p.page.Len)
		switch call.Name {
		case "row_number":
			for i, partition := range p.partition {
				out.Ints[i] = int64(p.first + i - partition.From + 1)
			}
		case "rank":
			for i, partition := range p.partition {
				out.Ints[i] = int64(p.peers[i].From - partition.From + 1)
			}
		case "dense_rank":
			for i, partition := range p.partition {
				dense = dense*vector.Bit(p.first+i != partition.From) + vector.Bit(p.first+i == p.peers[i].From)
				out.Ints[i] = dense
			}
		case "percent_rank":
			for i, partition := range p.partition {
				out.Floats[i] = float64(p.peers[i].From-partition.From) / float64(max(partition.To-partition.From-1, 1))
			}
		case "cume_dist":
			for i, partition := range p.partition {
				out.Floats[i] = float64(p.peers[i].To-partition.From) / float64(partition.To-partition.From)
			}
		case "ntile":
			buckets := p.page.Columns[call.Args[0]]
			for i, partition := range p.partition {
				if buckets.IsNull(i) || buckets.Ints[i] < 1 {
					return fmt.Errorf("ntile needs at least 1 bucket, not %s", buckets.Value(i))
				}
				out.Ints[i] = tile(int64(p.first+i-partition.From), int64(partition.To-partition.From), buckets.Ints[i])
			}
		}
		return nil
	}
}

// tile is the bucket of a row, where the first buckets take one more row each if they do not come out even.
func tile(row, rows, buckets int64) int64 {
	size, larger := rows/buckets, rows%buckets
	if row < larger*(size+1) {
		return row/(size+1) + 1
	}
	return (row-larger)/size + 1
}
