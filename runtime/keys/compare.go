package keys

import (
	"bytes"
	"sync/atomic"

	"github.com/hivesh/hivesh/lang/vector"
)

// Comparer compares many pairs of rows a key at a time, and keeps its memory between calls.
type Comparer struct {
	signs   []int8
	open    []int32
	touched byte // keeps the compiler from dropping touch
}

// Signs is [Compare] for each row i of a and row against[i] of b. The result lasts until the next call.
func (c *Comparer) Signs(order []Order, a, b *vector.Batch, against []int32) []int8 {
	c.signs, c.open = vector.Sized(c.signs, a.Len), vector.Sequence(c.open, 0, a.Len)
	signs, open := c.signs, c.open
	clear(signs)
	for _, key := range order {
		x, y := a.Columns[key.Column], b.Columns[key.Column]
		direction := int8(1 - 2*vector.Bit(key.Descending))
		switch plain := !x.HasNulls() && !y.HasNulls(); {
		case plain && x.Layout == vector.IntLayout:
			for _, row := range open {
				p, q := x.Ints[row], y.Ints[against[row]]
				signs[row] = int8(vector.Bit(p > q)-vector.Bit(p < q)) * direction
			}
		case plain && x.Layout == vector.BytesLayout:
			c.touched = touch(y, open, against)
			for _, row := range open {
				signs[row] = int8(bytes.Compare(x.Bytes(int(row)), y.Bytes(int(against[row])))) * direction
			}
		default:
			for _, row := range open {
				signs[row] = int8(key.compare(x, int(row), y, int(against[row])))
			}
		}
		ties := 0
		for _, row := range open {
			open[ties] = row
			ties += int(vector.Bit(signs[row] == 0))
		}
		open = open[:ties]
	}
	return signs
}

// touch brings the strings that some rows will be compared against into the cache. Unlike comparisons, its reads overlap.
func touch(v *vector.Vector, rows, against []int32) (sum byte) {
	for _, row := range rows {
		if start := int(v.Spans[against[row]].Start); start < len(v.Data) {
			sum += v.Data[start]
		}
	}
	return sum
}

// Cutoff is a value of a sort's first key past which no row is wanted. It only moves closer, and is safe for concurrent use.
type Cutoff struct {
	Order Order
	value atomic.Pointer[vector.Vector]
}

// Value returns a vector of one row, or nil if there is no cutoff yet.
func (c *Cutoff) Value() *vector.Vector { return c.value.Load() }

// Offer moves the cutoff to a row of v, if that is closer.
func (c *Cutoff) Offer(v *vector.Vector, row int) {
	offered := vector.New(v.Type)
	offered.AppendRange(v, row, row+1)
	for old := c.Value(); old == nil || c.Order.compare(offered, 0, old, 0) < 0; old = c.Value() {
		if c.value.CompareAndSwap(old, offered) {
			return
		}
	}
}

// Select returns the rows of v that are not past the cutoff, which there must be, in the memory of rows.
func (c *Cutoff) Select(rows []int32, v *vector.Vector) []int32 {
	cut, kept := c.Value(), 0
	rows = vector.Sized(rows, v.Len())
	if v.Layout == vector.IntLayout && !v.HasNulls() && !cut.HasNulls() {
		flip := -vector.Bit(c.Order.Descending)
		most := cut.Ints[0] ^ flip
		for i, x := range v.Ints {
			rows[kept] = int32(i)
			kept += int(vector.Bit(x^flip <= most))
		}
		return rows[:kept]
	}
	if v.Layout == vector.WideLayout && !v.HasNulls() && !cut.HasNulls() {
		direction := 1 - 2*int(vector.Bit(c.Order.Descending))
		for i, x := range v.Wides {
			rows[kept] = int32(i)
			kept += int(vector.Bit(x.Compare(cut.Wides[0])*direction <= 0))
		}
		return rows[:kept]
	}
	for i := range rows {
		rows[kept] = int32(i)
		kept += int(vector.Bit(c.Order.compare(v, i, cut, 0) <= 0))
	}
	return rows[:kept]
}
