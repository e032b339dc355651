package window

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/aggregate"
	"github.com/hivesh/hivesh/lang/vector"
)

func (e *Evaluator) aggregate(call Call) step {
	framesOf, args := e.newFramer(call), e.newCursor(call.Args...)
	var slider functions.Slider
	switch sliding, slides := call.Accumulator.(functions.Sliding); {
	case slides && call.Distinct && !call.Start.Unbounded:
		slider = aggregate.DistinctSlider(sliding)
	case slides && !call.Distinct && (!call.Start.Unbounded || !call.End.Unbounded):
		slider = sliding.Slider(call.Start.Unbounded)
	}
	if slider == nil {
		slider = &regrouper{
			accumulator: call.Accumulator, distinct: call.Distinct, checkHeld: call.CheckHeld,
			results: vector.New(call.Type), flushed: vector.New(call.Type),
		}
	}
	e.restarts = append(e.restarts, slider.Restart)
	var frames []functions.Frame
	return func(p *places, from int, out *vector.Vector) (err error) {
		if from == 0 {
			if frames, err = framesOf(p); err != nil {
				return err
			}
		}
		return slider.Slide(frames[from:], args.page, out)
	}
}

// regrouper runs any aggregate by making each frame a group. A frame that starts where the last did adds to that one's
// group, so whole partitions and running frames read each row once.
type regrouper struct {
	accumulator functions.Accumulator
	distinct    bool
	checkHeld   func(bytes int) error
	page        functions.Page

	frame    functions.Frame // of the newest group
	groups   int
	reported int // how many groups have their results
	results  *vector.Vector
	flushed  *vector.Vector
	picks    []int32 // for each row, its result

	// Rows of one page that wait to be added.
	vectors   []*vector.Vector
	held      functions.Frame
	rows, ids []int32
	gathered  []*vector.Vector
	rowBytes  int // in that page, about

	seen  *aggregate.Set
	tuple *vector.Vector // the arguments as one value
}

// maxWaitingRows bounds the rows that are gathered for one update, where frames overlap.
const maxWaitingRows = 8192

func (r *regrouper) Restart() {
	r.frame, r.held = functions.Frame{From: noRow}, functions.Frame{}
	r.groups, r.reported = 0, 0
}

func (r *regrouper) Slide(frames []functions.Frame, page functions.Page, out *vector.Vector) error {
	r.page, r.picks = page, vector.Sized(r.picks, len(frames))
	if frames[len(frames)-1] != r.frame {
		r.results.Reset(0)
		if frames[0] == r.frame {
			r.reported-- // the newest group's result is needed again
		}
	}
	carried := true // the groups are still those of an earlier page
	for i, frame := range frames {
		if frame != r.frame {
			if i > 0 && r.results.Size() > vector.BatchBytes {
				r.picks = r.picks[:i]
				break
			}
			startsAnew := frame.From != r.frame.From
			if err := r.advance(frame, carried); err != nil {
				return err
			}
			carried = carried && !startsAnew
		}
		r.picks[i] = int32(r.results.Len() + r.groups - r.reported - 1)
	}
	err := r.report()
	out.Gather(r.results, r.picks)
	return err
}

// advance makes the newest group that of the frame. With dropOld, a new group replaces those before it.
func (r *regrouper) advance(frame functions.Frame, dropOld bool) error {
	extends := frame.From == r.frame.From
	if extends || dropOld || r.accumulator.Size()+len(r.rows)*r.rowBytes > maxGroupBytes {
		if err := r.report(); err != nil {
			return err
		}
		if extends {
			r.reported--
		} else {
			r.groups, r.reported = 0, 0
			r.accumulator.Reset()
		}
	}
	if !extends {
		r.groups++
		r.accumulator.Grow(r.groups)
		r.frame = functions.Frame{From: frame.From, To: frame.From}
		if r.seen != nil {
			r.seen.Reset()
		}
	}
	return r.extend(frame.To)
}

// maxGroupBytes is the size past which finished groups are dropped.
const maxGroupBytes = 1 << 20

func (r *regrouper) extend(to int) error {
	for ; r.frame.To < to; r.frame.To++ {
		row := r.frame.To
		if row < r.held.From || row >= r.held.To || len(r.rows) == maxWaitingRows {
			if err := r.turnPage(row); err != nil {
				return err
			}
		}
		if r.distinct {
			if _, isNew := r.seen.Add(0, r.tuple, row-r.held.From); !isNew {
				continue
			}
		}
		r.rows, r.ids = append(r.rows, int32(row-r.held.From)), append(r.ids, int32(r.groups-1))
	}
	return nil
}

func (r *regrouper) turnPage(row int) (err error) {
	if err := r.update(); err != nil {
		return err
	}
	if r.vectors, r.held.From, r.held.To, err = r.page(row); err != nil {
		return err
	}
	r.rowBytes = vector.CopiedSize(r.vectors) / (r.held.To - r.held.From)
	if !r.distinct {
		return nil
	}
	if r.seen == nil {
		r.seen, r.tuple = aggregate.NewTupleSet(r.vectors)
	}
	r.tuple.BorrowChildren(r.vectors)
	return nil
}

func (r *regrouper) update() error {
	if len(r.rows) == 0 {
		return nil
	}
	for i, v := range r.vectors {
		if i == len(r.gathered) {
			r.gathered = append(r.gathered, vector.New(v.Type))
		}
		r.gathered[i].Gather(v, r.rows)
	}
	ids := r.ids
	r.rows, r.ids = r.rows[:0], r.ids[:0]
	if err := r.checkHeld(r.accumulator.Size()); err != nil {
		return err
	}
	return r.accumulator.Update(ids, r.gathered)
}

// report appends the results of the groups that have none yet.
func (r *regrouper) report() error {
	if err := r.update(); err != nil || r.reported == r.groups {
		return err
	}
	if err := r.accumulator.Results(r.reported, r.groups, r.flushed); err != nil {
		return err
	}
	r.results.AppendRange(r.flushed, 0, r.flushed.Len())
	r.reported = r.groups
	return nil
}
