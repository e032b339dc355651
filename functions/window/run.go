package window

import (
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/vector"
)

// Run is sorted rows that make up whole partitions, numbered from 0 and cut into pages.
type Run struct {
	PageEnds []int
	// Partitions holds the first row of each partition, and Peers the first of each set of rows that sort as equal.
	Partitions, Peers vector.Bitmap
	// Load returns a page. If that is not in memory, it reads it into *spare, which it may first have to make.
	Load func(page int, spare **vector.Batch) (*vector.Batch, error)
}

// Len is the number of rows.
func (r *Run) Len() int {
	if len(r.PageEnds) == 0 {
		return 0
	}
	return r.PageEnds[len(r.PageEnds)-1]
}

// Reset empties the run.
func (r *Run) Reset() {
	r.PageEnds = r.PageEnds[:0]
	r.Partitions.Reset()
	r.Peers.Reset()
}

// cursor reads some columns of a run, and holds one page at a time.
type cursor struct {
	run     *Run
	columns []int
	spare   *vector.Batch

	held    functions.Frame
	vectors []*vector.Vector
	rows    []int32
}

// seek makes the cursor hold the page of a row.
func (c *cursor) seek(row int) error {
	if row >= c.held.From && row < c.held.To {
		return nil
	}
	return c.load(row)
}

func (c *cursor) load(row int) error {
	page, _ := slices.BinarySearch(c.run.PageEnds, row+1)
	batch, err := c.run.Load(page, &c.spare)
	if err != nil {
		return err
	}
	c.held = functions.Frame{From: c.run.PageEnds[page] - batch.Len, To: c.run.PageEnds[page]}
	c.vectors = c.vectors[:0]
	for _, column := range c.columns {
		c.vectors = append(c.vectors, batch.Columns[column])
	}
	return nil
}

// page is a [functions.Page].
func (c *cursor) page(row int) (args []*vector.Vector, first, end int, err error) {
	err = c.seek(row)
	return c.vectors, c.held.From, c.held.To, err
}

// noRow stands for a row number where there is no such row.
const noRow = -1

// fetch resets out to the first column's values at the given rows, with NULL for noRow. It stops early if they are large.
func (c *cursor) fetch(rows []int, out *vector.Vector) error {
	out.Reset(0)
	for done := 0; done < len(rows) && out.Size() <= vector.BatchBytes; done = out.Len() {
		if rows[done] == noRow {
			out.Grow(1)
			continue
		}
		if err := c.seek(rows[done]); err != nil {
			return err
		}
		c.rows = c.rows[:0]
		for _, row := range rows[done:] {
			if row != noRow && (row < c.held.From || row >= c.held.To) {
				break
			}
			c.rows = append(c.rows, int32(max(row-c.held.From, 0)))
		}
		out.Append(c.vectors[0], c.vectors[0].Fitting(c.rows))
	}
	for i, row := range rows[:out.Len()] {
		if row == noRow {
			out.SetNull(i)
		}
	}
	return nil
}
