package keys

import (
	"math"

	"github.com/hivesh/hivesh/lang/vector"
)

// RangeSearch is one worker's searches of a [RangeIndex], one for each row of a batch.
type RangeSearch struct {
	// Gone, if set, tells the rows that no search of any worker wants any more. The index then forgets them.
	Gone func(row int32) bool

	index  *RangeIndex
	groups []int32
	limits []uint64 // a low and a high word, both included, for each search and dimension
	words  []uint64

	// The search under way.
	own    []uint64
	cursor int32
	found  []int32
	met    int // the gone rows
}

// Exhausted is the cursor of a search that has found all its rows. One that has not begun has the cursor 0.
const Exhausted = math.MaxInt32

// Start readies searches with no limits, each within its group. One whose group is [Missing] finds nothing.
// It keeps groups.
func (s *RangeSearch) Start(index *RangeIndex, groups []int32) {
	s.index, s.groups = index, groups
	s.limits = vector.Sized(s.limits, len(groups)*2*index.dims)
	for i := 0; i < len(s.limits); i += 2 {
		s.limits[i], s.limits[i+1] = 0, math.MaxUint64
	}
}

// Limit says how the values of a dimension must compare with a search's own.
type Limit struct {
	Dimension int
	Upper     bool // they must be less, and not greater
	Strict    bool // they may not be equal
}

// Narrow gives each search a limit, from its row of v. Nothing is within a limit that is NULL.
func (s *RangeSearch) Narrow(limit Limit, v *vector.Vector) {
	s.words = s.index.scales[limit.Dimension].words(s.words, v)
	step := uint64(vector.Bit(limit.Strict))
	for i, word := range s.words {
		own := s.limits[2*(i*s.index.dims+limit.Dimension):]
		switch {
		case v.IsNull(i), limit.Upper && word < step, !limit.Upper && word > math.MaxUint64-step:
			s.groups[i] = Missing
		case limit.Upper:
			own[1] = min(own[1], word-step)
		default:
			own[0] = max(own[0], word+step)
		}
		if own[0] > own[1] {
			s.groups[i] = Missing
		}
	}
}

// Append adds the rows of search i to found, from a cursor on, as far as its capacity goes. It returns the cursor for
// the rest.
func (s *RangeSearch) Append(found []int32, i int, cursor int32) ([]int32, int32) {
	if s.groups[i] == Missing {
		return found, Exhausted
	}
	x := s.index
	s.own, s.cursor, s.found = s.limits[i*2*x.dims:][:2*x.dims], cursor, found
	if root := x.root(s.groups[i]); x.isLeaf(root) && s.scan(root) || !x.isLeaf(root) && s.visit(root) {
		return s.found, Exhausted
	}
	return s.found, s.cursor
}

// visit searches a node. Like scan and take, it reports false if there is no room for a row, and leaves the cursor there.
func (s *RangeSearch) visit(n rangeNode) (done bool) {
	if n.end <= s.cursor {
		return true
	}
	x, own, within := s.index, s.own, true
	for d, box := 0, x.box(n); d+1 < len(box) && d+1 < len(own); d += 2 {
		low, high := box[d].Load(), box[d+1].Load()
		if max(low, own[d]) > min(high, own[d+1]) {
			return true
		}
		within = within && low >= own[d] && high <= own[d+1]
	}
	met := s.met
	switch {
	case within && s.Gone == nil:
		return s.take(n)
	case x.isLeaf(n):
		done = s.scan(n)
	default:
		low, high := n.halves()
		done = s.visit(low) && s.visit(high)
	}
	if s.met != met {
		x.fit(n, s.Gone)
	}
	return done
}

func (s *RangeSearch) take(n rangeNode) (done bool) {
	start := max(n.start, s.cursor)
	s.cursor = start + min(n.end-start, int32(cap(s.found)-len(s.found)))
	s.found = append(s.found, s.index.rows[start:s.cursor]...)
	return s.cursor == n.end
}

func (s *RangeSearch) scan(n rangeNode) (done bool) {
	x, own := s.index, s.own
rows:
	for at := max(n.start, s.cursor); at < n.end; at++ {
		for d, word := range x.words[int(at)*x.dims:][:x.dims] {
			if word-own[2*d] > own[2*d+1]-own[2*d] {
				continue rows
			}
		}
		switch row := x.rows[at]; {
		case s.Gone != nil && s.Gone(row):
			s.met++
		case len(s.found) == cap(s.found):
			s.cursor = at
			return false
		default:
			s.found = append(s.found, row)
		}
	}
	return true
}
