package keys

import (
	"slices"

	"github.com/hivesh/hivesh/lang/vector"
)

// Index finds the rows of a join's build side that have a given key. Once built, workers may share it.
//
// Rows with one key form a chain, in their order. A key of one integer with a dense range is its own address, and
// needs no hash table.
type Index struct {
	// Next gives the next row with the same key, or Missing. It is empty if no two rows have one key.
	Next []int32

	first []int32 // by key number, or by distance from least
	dense bool
	least int64
	table *Table

	ids, rows []int32
	slice     *vector.Batch
}

// indexStep is how many rows are hashed at a time.
const indexStep = 2048

// Build indexes rows by their keys, reusing x's memory. A NULL matches nothing, unless its key is nullSafe.
func (x *Index) Build(keys *vector.Batch, nullSafe []bool) {
	x.ids = vector.Sized(x.ids, keys.Len)
	var size int
	size, x.dense = x.denseSize(keys, nullSafe)
	if x.dense {
		for i, key := range keys.Columns[0].Ints {
			x.ids[i] = int32(key - x.least)
		}
	} else {
		size = x.number(keys)
	}
	DropNulls(x.ids, keys.Columns, nullSafe)
	x.first, x.Next = filled(x.first, size), x.Next[:0]
	for row := keys.Len - 1; row >= 0; row-- {
		id := x.ids[row]
		if id == Missing {
			continue
		}
		if following := x.first[id]; following != Missing {
			if len(x.Next) == 0 {
				x.Next = filled(x.Next, keys.Len)
			}
			x.Next[row] = following
		}
		x.first[id] = int32(row)
	}
}

func filled(rows []int32, n int) []int32 {
	rows = vector.Sized(rows, n)
	for i := range rows {
		rows[i] = Missing
	}
	return rows
}

// denseSize is the length of an array addressed by the keys, if that takes about the memory of a table or is small.
func (x *Index) denseSize(keys *vector.Batch, nullSafe []bool) (size int, ok bool) {
	if len(keys.Columns) != 1 || keys.Columns[0].Layout != vector.IntLayout || slices.Contains(nullSafe, true) {
		return 0, false
	}
	least, most := Bounds(keys.Columns[0])
	if least > most {
		return 0, true
	}
	x.least = least
	return int(most-least) + 1, uint64(most-least) < uint64(max(10*keys.Len, min(256*keys.Len, 1<<18)))
}

// number fills x.ids with the numbers of the keys, and returns how many there are.
func (x *Index) number(keys *vector.Batch) int {
	if x.table == nil {
		x.table, x.slice = NewTable(keys.Types()), vector.NewBatch(keys.Types())
	}
	x.table.Reset()
	for from := 0; from < keys.Len; from += indexStep {
		x.rows = vector.Sequence(x.rows, from, min(from+indexStep, keys.Len))
		x.slice.Gather(keys, x.rows)
		x.table.Insert(x.ids[from:from], x.slice)
		if from == 4*indexStep && 4*x.table.Len() > 3*from {
			x.table.Reserve(keys.Len) // the keys look unique, so skip the doublings
		}
	}
	return x.table.Len()
}

// DropNulls makes the entry of ids [Missing] for each row that has a NULL in a column which is not nullSafe.
func DropNulls(ids []int32, columns []*vector.Vector, nullSafe []bool) {
	for k, column := range columns {
		if k >= len(nullSafe) || !nullSafe[k] {
			for i := range column.Nulls.All() {
				ids[i] = Missing
			}
		}
	}
}

// HeavyKeys returns a number for the key of each row that is among more than so many with that key, and [Missing] for
// the others. It returns nil if there is no such key.
func (x *Index) HeavyKeys(most int) []int32 {
	if len(x.Next) <= most {
		return nil
	}
	counts := make([]int32, len(x.first))
	for _, id := range x.ids {
		if id != Missing {
			counts[id]++
		}
	}
	if int(slices.Max(counts)) <= most {
		return nil
	}
	heavy := slices.Clone(x.ids)
	for row, id := range heavy {
		if id != Missing && int(counts[id]) <= most {
			heavy[row] = Missing
		}
	}
	return heavy
}

// Find returns the first row with each key, or [Missing], in the memory of rows.
func (x *Index) Find(s *Scratch, rows []int32, keys *vector.Batch) []int32 {
	rows = vector.Sized(rows, keys.Len)
	if len(keys.Columns) == 0 {
		for i := range rows {
			rows[i] = int32(len(x.first)) - 1 // all rows, if there are any, form one chain from row 0
		}
		return rows
	}
	if x.dense {
		first, least := x.first, x.least
		for i, key := range keys.Columns[0].Ints[:len(rows)] {
			rows[i] = Missing
			if at := uint64(key - least); at < uint64(len(first)) {
				rows[i] = first[at]
			}
		}
		DropNulls(rows, keys.Columns, nil)
		return rows
	}
	x.table.Find(s, rows, keys)
	for i, id := range rows {
		if id != Missing {
			rows[i] = x.first[id]
		}
	}
	return rows
}
