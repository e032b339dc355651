package diff

import (
	"slices"
	"time"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

// tally counts the rows of [comparison.differences]. Its samples are the first in the order of their values, so that
// two runs show the same ones.
type tally struct {
	*comparison
	result                  *Result
	zone                    *time.Location
	removed, added, changed firstRows
	changes                 []int64 // for each column
	examples                []firstRows
}

// The columns of a row that differs start with how often it is in each side.
const leadingCounts = 2

func newTally(c *comparison, result *Result) *tally {
	samples := firstRows{most: c.Samples}
	return &tally{
		comparison: c, result: result, removed: samples, added: samples, changed: samples,
		changes: make([]int64, len(c.columns)), examples: slices.Repeat([]firstRows{{most: min(c.Samples, 1)}}, len(c.columns)),
	}
}

func (t *tally) begin(result session.Result) error {
	t.zone = result.Zone
	return nil
}

// part is A's values for 0, B's for 1, and whether they are the same for 2.
func (t *tally) part(batch *vector.Batch, n int) []*vector.Vector {
	return batch.Columns[leadingCounts+n*len(t.columns):][:len(t.columns)]
}

func (t *tally) add(batch *vector.Batch) error {
	same := t.part(batch, 2)
	for i := range batch.Len {
		inA, inB := batch.Columns[0].Ints[i], batch.Columns[1].Ints[i]
		if inA > 0 && inB > 0 && len(t.Key) > 0 {
			t.result.Changed++
			t.changed.offer(batch, i, t.part, 0)
			for c := range same {
				if same[c].Ints[i] == 0 {
					t.changes[c]++
					t.examples[c].offer(batch, i, t.part, 0)
				}
			}
			continue
		}
		t.result.Removed, t.result.Added = t.result.Removed+inA, t.result.Added+inB
		if inA > 0 {
			t.removed.offer(batch, i, t.part, 0)
		}
		if inB > 0 {
			t.added.offer(batch, i, t.part, 1)
		}
	}
	return nil
}

func (t *tally) finish() {
	r := t.result
	r.Same = r.Sides[0].Rows - r.Removed - r.Changed
	for _, row := range t.removed.rows {
		r.RemovedRows = append(r.RemovedRows, t.cells(row, 0))
	}
	for _, row := range t.added.rows {
		r.AddedRows = append(r.AddedRows, t.cells(row, 1))
	}
	for _, row := range t.changed.rows {
		r.ChangedRows = append(r.ChangedRows, t.changedRow(row, func(c int) bool { return t.part(row, 2)[c].Ints[0] == 0 }))
	}
	for c, count := range t.changes {
		if count == 0 {
			continue
		}
		column := ColumnChanges{Column: t.columns[c].name, Changed: count}
		for _, row := range t.examples[c].rows {
			column.Example = new(t.changedRow(row, func(other int) bool { return other == c }))
		}
		r.Columns = append(r.Columns, column)
	}
}

func (t *tally) changedRow(row *vector.Batch, shows func(column int) bool) ChangedRow {
	before, after := t.cells(row, 0), t.cells(row, 1)
	changed := ChangedRow{Key: before[:len(t.Key)]}
	for c := range t.columns {
		if shows(c) {
			changed.Changes = append(changed.Changes, Change{before[c].Column, before[c].Value, after[c].Value})
		}
	}
	return changed
}

func (t *tally) cells(row *vector.Batch, side int) []Cell {
	cells := make([]Cell, len(t.columns))
	for c, v := range t.part(row, side) {
		bare := v.Type.IsNumeric() || v.Type.Kind == types.BooleanKind || t.columns[c].isJSON
		value := Value{string(vector.AppendTextIn(nil, v, 0, t.zone)), v.IsNull(0), !bare}
		if own := t.sides[side].columns[t.columns[c].at[side]].Type; v.Type.Scale > 0 && !value.null && (own.Scale != v.Type.Scale || own.Precision == types.MaxPrecision) {
			value.text = v.Value(0).Trimmed().String() // the zeros are only those of a wide type
		}
		cells[c] = Cell{t.columns[c].name, value}
	}
	return cells
}

// firstRows keeps the first few of the rows that it is offered, each as a batch of its own.
type firstRows struct {
	most int
	rows []*vector.Batch // in order
}

func (f *firstRows) offer(batch *vector.Batch, i int, part func(*vector.Batch, int) []*vector.Vector, side int) {
	values := part(batch, side)
	compare := func(kept *vector.Batch, i int) (order int) {
		for c, v := range part(kept, side) {
			if order = vector.Compare(v, 0, values[c], i); order != 0 {
				break
			}
		}
		return order
	}
	if len(f.rows) == f.most && (f.most == 0 || compare(f.rows[f.most-1], i) <= 0) {
		return
	}
	row := vector.NewBatch(batch.Types())
	row.AppendRange(batch, i, i+1)
	at, _ := slices.BinarySearchFunc(f.rows, i, compare)
	f.rows = slices.Insert(f.rows, at, row)
	f.rows = f.rows[:min(len(f.rows), f.most)]
}
