package keys

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/hivesh/hivesh/lang/vector"
)

// RangeIndex finds the rows of a group whose values lie within limits. Once built, workers may share it.
//
// A group's rows are halved again and again, down to leaves, and each node keeps the least and the greatest of its
// values in each dimension: its box. A search skips a node whose box misses the limits, and takes whole one whose box
// lies within them. If a box passes only one limit, some row of it matches, so few nodes are opened for nothing.
type RangeIndex struct {
	scales []scale
	dims   int
	leaf   int32   // the most rows of a leaf
	starts []int32 // each group's first position, and then the end
	roots  []int32 // each group's first node. Node i of a group has the children 2i+1 and 2i+2. A single leaf has none
	rows   []int32 // by position
	words  []uint64
	// boxes holds a low and a high word for each node and dimension. They only ever shrink, so a stale one is still right.
	boxes []atomic.Uint64
}

// Dimension is one value of each row of a [RangeIndex]. None is NULL, and the type is not complex.
type Dimension struct {
	Values *vector.Vector
	Banded bool // searches limit it from both sides
}

// RangeRows is what a [RangeIndex] is made from.
type RangeRows struct {
	Rows       []int32 // the numbers by which a search names them
	Groups     []int32 // of each row, from 0
	GroupCount int
	Dimensions []Dimension
}

// NewRangeIndex indexes rows, in leaves of the given size. It gives up if stop fails.
func NewRangeIndex(in RangeRows, leaf int, stop func() error) (*RangeIndex, error) {
	// With no dimension, one of zeros still lets a box say that its rows are gone.
	x := &RangeIndex{dims: max(1, len(in.Dimensions)), leaf: int32(leaf)}
	b := rangeBuilder{RangeIndex: x, stop: stop, entries: x.group(in), spare: make([]entry, len(in.Rows))}
	var banded []int
	for d, dimension := range in.Dimensions {
		scale, words := newScale(dimension.Values)
		x.scales, b.columns = append(x.scales, scale), append(b.columns, words)
		if dimension.Banded {
			banded = append(banded, d)
		}
	}
	// In the order of one dimension, the boxes settle one more limit. Further limits need cuts across each in turn.
	if b.alternate = x.dims > 2 || len(banded) > 1; len(banded) > 0 {
		b.first = banded[0]
	}
	for g := 0; g < in.GroupCount && len(b.columns) > 0; g++ {
		if err := b.arrange(b.entries[x.starts[g]:x.starts[g+1]], b.first); err != nil {
			return nil, err
		}
	}
	x.rows, x.words = make([]int32, len(in.Rows)), vector.Make[uint64](len(in.Rows)*x.dims)
	for at, e := range b.entries {
		x.rows[at] = in.Rows[e.row]
		for d, words := range b.columns {
			x.words[at*x.dims+d] = words[e.row]
		}
	}
	for g := range int32(in.GroupCount) {
		if root := x.root(g); !x.isLeaf(root) {
			x.fitAll(root)
		}
	}
	return x, stop()
}

// group gives each group its positions and nodes, and returns the rows in the order of their groups.
func (x *RangeIndex) group(in RangeRows) []entry {
	x.starts, x.roots = make([]int32, in.GroupCount+1), make([]int32, in.GroupCount)
	for _, g := range in.Groups {
		x.starts[g]++
	}
	var end, nodes int32
	for g, count := range x.starts[:in.GroupCount] {
		end += count
		x.starts[g], x.roots[g] = end, nodes
		if count > x.leaf {
			nodes += 2<<bits.Len32(uint32((count-1)/x.leaf)) - 1
		}
	}
	x.starts[in.GroupCount], x.boxes = end, make([]atomic.Uint64, int(nodes)*2*x.dims)
	entries := make([]entry, len(in.Groups))
	for row := len(entries) - 1; row >= 0; row-- {
		g := in.Groups[row]
		x.starts[g]--
		entries[x.starts[g]].row = int32(row)
	}
	return entries
}

type rangeBuilder struct {
	*RangeIndex
	stop           func() error
	columns        [][]uint64 // by dimension and row
	entries, spare []entry
	first          int // the dimension of a group's first cut
	alternate      bool
}

// arrange sorts a node's rows by a dimension and, if the cuts alternate, each half by the next.
func (b *rangeBuilder) arrange(entries []entry, d int) error {
	if len(entries) <= int(b.leaf) {
		return nil
	}
	for i, e := range entries {
		entries[i].word = b.columns[d][e.row]
	}
	radixSort(entries, b.spare)
	if err := b.stop(); err != nil || !b.alternate {
		return err
	}
	half, next := len(entries)/2, (d+1)%b.dims
	if err := b.arrange(entries[:half], next); err != nil {
		return err
	}
	return b.arrange(entries[half:], next)
}

// rangeNode is some adjacent positions of a group.
type rangeNode struct{ root, number, start, end int32 }

func (x *RangeIndex) root(group int32) rangeNode {
	return rangeNode{x.roots[group], 0, x.starts[group], x.starts[group+1]}
}

func (x *RangeIndex) isLeaf(n rangeNode) bool { return n.end-n.start <= x.leaf }

func (n rangeNode) halves() (_, _ rangeNode) {
	middle := n.start + (n.end-n.start)/2
	return rangeNode{n.root, 2*n.number + 1, n.start, middle}, rangeNode{n.root, 2*n.number + 2, middle, n.end}
}

func (x *RangeIndex) box(n rangeNode) []atomic.Uint64 {
	return x.boxes[int(n.root+n.number)*2*x.dims:][:2*x.dims]
}

func (x *RangeIndex) fitAll(n rangeNode) {
	if !x.isLeaf(n) {
		low, high := n.halves()
		x.fitAll(low)
		x.fitAll(high)
	}
	x.fit(n, nil)
}

// fit sets a node's box from its children's, or from its rows that are not gone. An empty box has its low above its high.
func (x *RangeIndex) fit(n rangeNode, gone func(row int32) bool) {
	box := x.box(n)
	for d := range x.dims {
		low, high := uint64(math.MaxUint64), uint64(0)
		if x.isLeaf(n) {
			for at := n.start; at < n.end; at++ {
				if word := x.words[int(at)*x.dims+d]; gone == nil || !gone(x.rows[at]) {
					low, high = min(low, word), max(high, word)
				}
			}
		} else {
			first, second := n.halves()
			a, b := x.box(first), x.box(second)
			low, high = min(a[2*d].Load(), b[2*d].Load()), max(a[2*d+1].Load(), b[2*d+1].Load())
		}
		box[2*d].Store(low)
		box[2*d+1].Store(high)
	}
}
