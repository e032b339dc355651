package operator

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/keys"
)

// searcher finds a prober's pairs for the left rows of heavy keys, which in a join with no keys are all of them.
//
// It changes no result: the plan promises that the searches find every pair that passes the residual terms, and those are
// still tested on each pair that they find.
type searcher struct {
	*prober
	searches []*searchState
	active   []*searchState // those that some row in hand takes part in
	rows     []int32        // the rows in hand that have heavy keys
	heavies  []int32        // for each row in hand, the number of its heavy key
	cursors  []int32
	// pairedWith holds, for each right row, the turn of the last left row that it was paired with. So a pair that two
	// searches find comes out once.
	pairedWith []uint32
	turn       uint32
}

// searchState is one worker's use of a [searchIndex].
type searchState struct {
	keys.RangeSearch
	side   *searchSide
	limits []keys.Limit
	rows   []int32 // the left rows that take part, in order
	groups []int32
	next   int // the first of rows that has not had its turn
}

func newSearcher(p *prober) (*searcher, error) {
	s := &searcher{prober: p}
	for _, plan := range p.Searches {
		compared := lists.Map(plan.Bounds, func(bound stage.Bound) *eval.Expr { return bound.Left })
		side, err := newSearchSide(p.w, p.left, plan.LeftTerms, plan.LeftKeys, compared)
		if err != nil {
			return nil, err
		}
		one := &searchState{side: side}
		_, one.limits = dimensions(plan)
		if !p.yieldsPairs() && p.tracksRight() {
			one.Gone = p.isMatched
		}
		s.searches = append(s.searches, one)
	}
	return s, nil
}

// matchHeavy matches the rows in hand that have heavy keys, and takes them out of firsts.
func (s *searcher) matchHeavy() error {
	s.rows, s.heavies = s.rows[:0], vector.Sized(s.heavies, s.batch.Len)
	for i, first := range s.firsts {
		if first != keys.Missing && s.heavy[first] != keys.Missing {
			s.rows, s.heavies[i] = append(s.rows, int32(i)), s.heavy[first]
		}
	}
	s.active = s.active[:0]
	for i := range s.searches {
		if s.start(i) != nil {
			// A search computes its values for rows that an earlier term might have spared. Testing each pair fails only
			// where the query does.
			return s.w.Err()
		}
	}
	for _, row := range s.rows {
		s.firsts[row] = keys.Missing
	}
	if s.yieldsPairs() || s.tracksRight() {
		return s.findAll()
	}
	for _, one := range s.active {
		if err := s.findOne(one); err != nil {
			return err
		}
	}
	return nil
}

func (s *searcher) start(i int) error {
	one, index := s.searches[i], &s.indexes[i]
	rows, key, compared, err := one.side.evaluate(s.batch, s.rows, s.heavies)
	if len(rows) == 0 {
		return err
	}
	if index.once.Do(func() { index.err = index.build(s.w, s.joinTable, s.Searches[i]) }); index.err != nil {
		return index.err
	}
	one.rows, one.next, one.groups = rows, 0, vector.Sized(one.groups, len(rows))
	index.groups.Find(&s.scratch, one.groups, key)
	one.Start(index.ranges, one.groups)
	for b, limit := range one.limits {
		one.Narrow(limit, compared[b])
	}
	s.active = append(s.active, one)
	return nil
}

// findAll takes each pair that a search finds, in the order of the left rows.
func (s *searcher) findAll() error {
	size := s.w.BatchRows
	s.lefts, s.rights = vector.Sized(s.lefts, size), vector.Sized(s.rights, size)
	lefts, rights := s.lefts, s.rights[:0:size]
	for _, left := range s.rows {
		s.nextTurn()
		for _, one := range s.active {
			if one.next == len(one.rows) || one.rows[one.next] != left {
				continue
			}
			for cursor := int32(0); cursor != keys.Exhausted; {
				from := len(rights)
				if rights, cursor = one.Append(rights, one.next, cursor); len(s.active) > 1 {
					rights = rights[:from+len(slices.DeleteFunc(rights[from:], s.repeats))]
				}
				for i := from; i < len(rights); i++ {
					lefts[i] = left
				}
				if len(rights) > size/2 && cursor != keys.Exhausted {
					if err := s.takePairs(lefts[:len(rights)], rights, false); err != nil {
						return err
					}
					rights = rights[:0]
				}
			}
			one.next++
		}
	}
	return s.takePairs(lefts[:len(rights)], rights, false)
}

func (s *searcher) nextTurn() {
	if s.turn++; len(s.active) > 1 && len(s.pairedWith) < s.count || s.turn == 0 {
		s.pairedWith, s.turn = make([]uint32, s.count), 1
	}
}

// repeats reports whether a right row has been found before in this turn.
func (s *searcher) repeats(right int32) bool {
	before := s.pairedWith[right]
	s.pairedWith[right] = s.turn
	return before == s.turn
}

// findOne is [prober.findOneEach] for the candidates of one search.
func (s *searcher) findOne(one *searchState) error {
	s.waiting, s.cursors = vector.Sequence(s.waiting, 0, len(one.rows)), vector.Sized(s.cursors, len(one.rows))
	clear(s.cursors)
	settled := func(i int32) bool { return s.found[one.rows[i]] || s.cursors[i] == keys.Exhausted }
	for waiting := slices.DeleteFunc(s.waiting, settled); len(waiting) > 0; waiting = slices.DeleteFunc(waiting, settled) {
		each := max(s.w.BatchRows/len(waiting), 1)
		s.lefts, s.rights = s.lefts[:0], vector.Sized(s.rights, each*len(waiting))
		for _, i := range waiting {
			n := len(s.lefts)
			var found []int32
			found, s.cursors[i] = one.Append(s.rights[n:n:n+each], int(i), s.cursors[i])
			for range found {
				s.lefts = append(s.lefts, one.rows[i])
			}
		}
		if err := s.takePairs(s.lefts, s.rights[:len(s.lefts)], false); err != nil {
			return err
		}
	}
	return nil
}
