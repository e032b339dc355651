package window

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/vector"
)

// neighbour is lead, in direction 1, or lag.
func (e *Evaluator) neighbour(call Call, direction int) step {
	values := e.newCursor(call.Args[0])
	var rows []int
	return func(p *places, from int, out *vector.Vector) error {
		offset := direction
		if len(call.Args) > 1 {
			offset *= clampOffset(p.page.Columns[call.Args[1]].Ints[0])
		}
		rows = vector.Sized(rows, p.page.Len-from)
		for i, partition := range p.partition[from:] {
			rows[i] = p.first + from + i + offset
			if rows[i] < partition.From || rows[i] >= partition.To {
				rows[i] = noRow
			}
		}
		if err := values.fetch(rows, out); err != nil || len(call.Args) < 3 {
			return err
		}
		for i, row := range rows[:out.Len()] {
			if row == noRow {
				out.Set(i, p.page.Columns[call.Args[2]], from+i)
			}
		}
		return nil
	}
}

// edge is first_value or last_value.
func (e *Evaluator) edge(call Call) step {
	framesOf, values, last := e.newFramer(call), e.newCursor(call.Args[0]), call.Name == "last_value"
	scan := &nullSkipper{cursor: e.newCursor(call.Args[0])}
	e.restarts = append(e.restarts, func() { scan.next, scan.found = 0, noRow })
	var rows []int
	return func(p *places, from int, out *vector.Vector) error {
		if from > 0 {
			return values.fetch(rows[from:], out)
		}
		frames, err := framesOf(p)
		if err != nil {
			return err
		}
		skipNulls := len(call.Args) > 1 && p.page.Columns[call.Args[1]].Ints[0] != 0
		rows = vector.Sized(rows, len(frames))
		for i, frame := range frames {
			switch {
			case frame.From == frame.To:
				rows[i] = noRow
			case skipNulls:
				if rows[i], err = scan.find(frame, last); err != nil {
					return err
				}
			case last:
				rows[i] = frame.To - 1
			default:
				rows[i] = frame.From
			}
		}
		return values.fetch(rows, out)
	}
}

// nullSkipper looks at each row once, to find the first or last that is not NULL in each frame.
type nullSkipper struct {
	*cursor
	next  int // to look at
	found int // the latest that was not NULL
}

func (s *nullSkipper) find(frame functions.Frame, last bool) (int, error) {
	for s.next = max(s.next, frame.From); s.next < frame.To && (last || s.found < frame.From); s.next++ {
		if err := s.seek(s.next); err != nil {
			return 0, err
		}
		if !s.vectors[0].IsNull(s.next - s.held.From) {
			s.found = s.next
		}
	}
	if s.found < frame.From {
		return noRow, nil
	}
	return s.found, nil
}
