package eval

import (
	"github.com/hivesh/hivesh/lang/vector"
)

// isLazy reports whether a call computes each argument only for the rows that need it.
func isLazy(name string) bool { return name == And || name == Or || name == When || name == Coalesce }

func (c *compiler) lazyStep(e *Expr) (step, error) {
	l, stateful := &lazy{out: vector.New(e.Type)}, c.stateful
	c.stateful = false
	for i, arg := range e.Args {
		if e.Name == When && i%2 == 0 && i+1 < len(e.Args) {
			condition, err := c.selector(arg)
			if err != nil {
				return nil, err
			}
			l.conditions = append(l.conditions, condition)
			continue
		}
		branch, err := c.branch(arg)
		if err != nil {
			return nil, err
		}
		l.branches = append(l.branches, branch)
	}
	l.mayGiveUp, c.stateful = builds(e.Type) && !c.stateful, c.stateful || stateful
	c.builders += int(vector.Bit(builds(e.Type)))
	switch e.Name {
	case When:
		return l.when, nil
	case Coalesce:
		return l.coalesce, nil
	}
	decisive := vector.Bit(e.Name == Or)
	return func(s *scope) (*vector.Vector, error) { return l.connective(s, decisive) }, nil
}

// branch compiles an expression that runs on its own rows.
func (c *compiler) branch(e *Expr) (*program, error) {
	p, err := compile([]*Expr{e}, c.env)
	if err == nil {
		c.calls, c.stateful = append(c.calls, p.calls...), c.stateful || p.stateful
	}
	return p, err
}

// lazy works through its branches with a shrinking list of rows that have no result yet.
type lazy struct {
	conditions []selector
	branches   []*program
	out        *vector.Vector
	mayGiveUp  bool // on results that outgrow their room
	room       int  // for each branch, or 0 for no bound

	rows   []int32 // of the batch, still open
	places []int32 // of those rows in out
	chosen []int32
	taken  []int32
}

func (l *lazy) begin(s *scope) {
	l.out.Reset(s.n)
	l.room = s.room * int(vector.Bit(l.mayGiveUp && s.n > 1))
	l.places = vector.Sequence(l.places, 0, s.n)
	if s.rows == nil {
		l.rows = append(l.rows[:0], l.places...)
	} else {
		l.rows = append(l.rows[:0], s.rows...)
	}
}

// connective is AND, which FALSE decides, or OR, which TRUE does.
func (l *lazy) connective(s *scope, decisive int64) (*vector.Vector, error) {
	l.begin(s)
	for i := range l.out.Ints {
		l.out.Ints[i] = 1 - decisive
	}
	for _, branch := range l.branches {
		if len(l.rows) == 0 {
			break
		}
		v, err := branch.first(s.in, l.rows, l.room)
		if err != nil {
			return nil, err
		}
		open, hasNulls := 0, v.HasNulls() || l.out.HasNulls()
		for i, x := range v.Ints {
			place := l.places[i]
			if hasNulls && v.IsNull(i) {
				x = 1 - decisive
				l.out.SetNull(int(place))
			} else if hasNulls && x == decisive {
				l.out.Nulls.Clear(int(place))
			}
			l.out.Ints[place] = x
			l.rows[open], l.places[open] = l.rows[i], place
			open += int(x ^ decisive)
		}
		l.rows, l.places = l.rows[:open], l.places[:open]
	}
	return l.out, nil
}

func (l *lazy) when(s *scope) (_ *vector.Vector, err error) {
	l.begin(s)
	for i, branch := range l.branches {
		if len(l.rows) == 0 {
			break
		}
		rows, places := l.rows, l.places
		if i < len(l.conditions) {
			if l.chosen, err = l.conditions[i](s.in, l.rows, vector.Sized(l.chosen, len(l.rows))); err != nil {
				return nil, err
			}
			if len(l.chosen) == 0 {
				continue
			}
			rows, places = l.chosen, l.close(l.chosen)
		}
		v, err := branch.first(s.in, rows, l.room)
		if err != nil || len(rows) == s.n {
			return v, err
		}
		scatter(l.out, places, v)
	}
	return l.out, nil
}

// close takes some of the open rows off the list, and returns their places.
func (l *lazy) close(rows []int32) []int32 {
	l.taken = vector.Sized(l.taken, len(rows))
	open, done, i := 0, 0, 0
	for ; done < len(rows); i++ {
		row, place := l.rows[i], l.places[i]
		hit := int(vector.Bit(row == rows[done]))
		l.taken[done], l.rows[open], l.places[open] = place, row, place
		done, open = done+hit, open+1-hit
	}
	l.rows, l.places = append(l.rows[:open], l.rows[i:]...), append(l.places[:open], l.places[i:]...)
	return l.taken
}

func (l *lazy) coalesce(s *scope) (*vector.Vector, error) {
	l.begin(s)
	for i, branch := range l.branches {
		v, err := branch.first(s.in, l.rows, l.room)
		if err != nil || (i == 0 && !v.HasNulls()) {
			return v, err
		}
		l.out.Nulls.Reset() // only the open rows were NULL
		scatter(l.out, l.places, v)
		open := 0
		for j := range v.Nulls.All() {
			l.rows[open], l.places[open] = l.rows[j], l.places[j]
			open++
		}
		l.rows, l.places = l.rows[:open], l.places[:open]
		if open == 0 {
			break
		}
	}
	return l.out, nil
}

// scatter copies row i of src to row places[i] of out, which is not NULL.
func scatter(out *vector.Vector, places []int32, src *vector.Vector) {
	switch {
	case out.Layout == vector.IntLayout:
		scatterSlots(out.Ints, places, src.Ints)
	case out.Layout == vector.FloatLayout:
		scatterSlots(out.Floats, places, src.Floats)
	case out.Layout == vector.WideLayout:
		scatterSlots(out.Wides, places, src.Wides)
	case out.Layout == vector.BytesLayout && src.Const:
		out.SetBytes(int(places[0]), src.Bytes(0))
		for _, place := range places {
			out.Spans[place] = out.Spans[places[0]]
		}
	default:
		for i, place := range places {
			out.Set(int(place), src, i)
		}
		return
	}
	for i := range src.Nulls.All() {
		out.SetNull(int(places[i]))
	}
}

func scatterSlots[T any](dst []T, places []int32, src []T) {
	for i, place := range places {
		dst[place] = src[i]
	}
}
