package aggregate

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/vector"
)

// slider is a queue of rows made of two stacks, which needs no way to take a row out of a state. So a sum of doubles
// does not drift, and min and max are no special case.
type slider[S any] struct {
	leavesOf   func(args []*vector.Vector, rows int) ([]S, error) // the state of each row alone
	merge      func(earlier, later S) S
	finish     func(states []S, out *vector.Vector) error
	sizeOf     func(state S) int // of its result; nil if that is always small
	fixedStart bool

	queued functions.Frame
	front  []S // for each of the older rows, newest first, the state of it and those before it in the slice
	back   []S // the newer rows
	total  S   // of back

	leaves  []S
	loaded  functions.Frame // the rows of leaves
	results []S
}

// slide makes the slider of an accumulator whose states are s.
func (s *slots[S]) slide(a chooser, fixedStart bool, merge func(earlier, later S) S) functions.Slider {
	var groups []int32
	return &slider[S]{
		merge: merge, fixedStart: fixedStart,
		leavesOf: func(args []*vector.Vector, rows int) ([]S, error) {
			s.Reset()
			s.Grow(rows)
			groups = vector.Sequence(groups, 0, rows)
			return s.states, a.Update(groups, args)
		},
		finish: func(states []S, out *vector.Vector) error {
			leaves := s.states
			defer func() { s.states = leaves }()
			s.states = states
			return a.Results(0, len(states), out)
		},
	}
}

func (s *slider[S]) Restart() {
	s.empty(0)
	s.loaded = functions.Frame{}
}

func (s *slider[S]) empty(at int) {
	var none S
	s.queued, s.front, s.back, s.total = functions.Frame{From: at, To: at}, s.front[:0], s.back[:0], none
}

func (s *slider[S]) Slide(frames []functions.Frame, page functions.Page, out *vector.Vector) error {
	s.results = vector.Sized(s.results, len(frames))
	size := 0
	for i, frame := range frames {
		if frame.From >= s.queued.To {
			s.empty(frame.From)
		}
		for s.queued.From < frame.From {
			s.pop()
		}
		for ; s.queued.To < frame.To; s.queued.To++ {
			if s.queued.To >= s.loaded.To {
				if err := s.load(page); err != nil {
					return err
				}
			}
			leaf := s.leaves[s.queued.To-s.loaded.From]
			s.total = s.merge(s.total, leaf)
			if !s.fixedStart {
				s.back = append(s.back, leaf)
			}
		}
		s.results[i] = s.total
		if len(s.front) > 0 {
			s.results[i] = s.merge(s.front[len(s.front)-1], s.total)
		}
		if s.sizeOf != nil {
			if size += s.sizeOf(s.results[i]); size > vector.BatchBytes {
				return s.finish(s.results[:i+1], out)
			}
		}
	}
	return s.finish(s.results, out)
}

func (s *slider[S]) load(page functions.Page) error {
	args, first, end, err := page(s.queued.To)
	if err != nil {
		return err
	}
	s.loaded = functions.Frame{From: first, To: end}
	s.leaves, err = s.leavesOf(args, end-first)
	return err
}

func (s *slider[S]) pop() {
	if len(s.front) == 0 {
		var suffix, none S
		for i := len(s.back) - 1; i >= 0; i-- {
			suffix = s.merge(s.back[i], suffix)
			s.front = append(s.front, suffix)
		}
		s.back, s.total = s.back[:0], none
	}
	s.front = s.front[:len(s.front)-1]
	s.queued.From++
}

func (a *counter) Slider(fixedStart bool) functions.Slider {
	return a.slide(a, fixedStart, func(x, y int64) int64 { return x + y })
}

func (a *summer[T]) Slider(fixedStart bool) functions.Slider {
	return a.slide(a, fixedStart, func(x, y total[T]) total[T] { return total[T]{x.sum + y.sum, x.count + y.count} })
}

func (a *decimalSummer) Slider(fixedStart bool) functions.Slider {
	return a.slide(a, fixedStart, mergeDecimals)
}

func (a extreme) Slider(fixedStart bool) functions.Slider {
	return a.chooser.(functions.Sliding).Slider(fixedStart)
}

func (a *numberExtreme) Slider(fixedStart bool) functions.Slider {
	return a.slide(a, fixedStart, func(x, y bestKey) bestKey { return bestKey{max(x.key, y.key), x.seen || y.seen} })
}

// reference is a row of a vector that never changes, or no value at all.
type reference struct {
	values *vector.Vector
	row    int
}

func (a *valueExtreme) Slider(fixedStart bool) functions.Slider {
	return &slider[reference]{
		fixedStart: fixedStart,
		leavesOf: func(args []*vector.Vector, rows int) ([]reference, error) {
			values, leaves := vector.New(args[0].Type), make([]reference, rows)
			values.AppendRange(args[0], 0, rows)
			for i := range leaves {
				if !values.IsNull(i) {
					leaves[i] = reference{values, i}
				}
			}
			return leaves, nil
		},
		merge: func(x, y reference) reference {
			if x.values == nil || (y.values != nil && a.beats(y.values, y.row, x.values, x.row)) {
				return y
			}
			return x
		},
		sizeOf: func(best reference) int {
			if best.values == nil {
				return 0
			}
			return best.values.RowSize(best.row)
		},
		finish: func(states []reference, out *vector.Vector) error {
			out.Reset(len(states))
			for i, best := range states {
				if best.values == nil {
					out.SetNull(i)
				} else {
					out.Set(i, best.values, best.row)
				}
			}
			return nil
		},
	}
}
