package javaregex

import (
	"errors"
	"unicode/utf8"

	"github.com/hivesh/hivesh/functions/bytesearch"
)

const (
	// A search may do workPerByte for each byte of its text, and baseWork more, before it starts to remember its choices.
	workPerByte = 8
	baseWork    = 256
	// maxRemembered bounds the bits in which it does so.
	maxRemembered = 1 << 31
	// watchFailures is how often a search fails between two looks at whether it is interrupted.
	watchFailures = 1 << 16
)

var errTooDeep = errors.New("it has too many choices to keep")

// matcher runs a program on bytes. It tries the choices in Java's order and backtracks, so it finds Java's match and groups.
//
// Once a text has taken more work than its length explains, the matcher remembers each choice that it has met at each
// position. To meet one again is to fail: no step looks at the groups, so what failed from there will fail again. Time is
// thus linear in the text, whatever the pattern.
type matcher struct {
	*program
	text   []byte
	slots  []int // where each group starts and ends, or -1
	frames []frame
	work   int      // still allowed
	met    []uint64 // a bit for each position and choice, or empty
	err    error

	interrupted func() error
	failures    int // in this text
}

// frame is a way on that is not yet tried: a step, at each position from at back to floor. If step is negative, the frame
// restores slot ^step to at.
type frame struct{ step, at, floor int }

// open readies the matcher for a text, and reports whether that can hold a match.
func (m *matcher) open(text []byte) bool {
	m.text, m.work, m.failures, m.met, m.err = text, baseWork+workPerByte*len(text), 0, nil, nil
	return m.required == nil || bytesearch.Index(text, m.required) >= 0
}

func (m *matcher) each(yield func(Match) bool) {
	for from, more := 0, true; more && m.find(from) && yield(m.slots); {
		if from = m.slots[1]; from == m.slots[0] { // after an empty match, Java moves on by a character
			from, more = from+characterSize(m.text[from:]), from < len(m.text)
		}
	}
}

// find looks for the first match that starts at from or later, and leaves it in the slots.
func (m *matcher) find(from int) bool {
	text := m.text
	if m.met != nil { // the choices that led to the last match did not fail, and some were made where it ended
		for bit := from * m.choices; bit < (from+1)*m.choices; bit++ {
			m.met[bit/64] &^= 1 << (bit % 64)
		}
	}
	if m.anchored {
		return from == 0 && m.matchAt(0)
	}
	for m.err == nil {
		if m.prefix == nil {
			from += m.steps[0].starts.Find(text[from:])
		} else if i := bytesearch.Index(text[from:], m.prefix); i >= 0 {
			from += i
		} else {
			return false
		}
		if m.matchAt(from) {
			return true
		}
		if from == len(text) {
			return false
		}
		next := from + characterSize(text[from:])
		if m.leader != nil {
			next = max(next, m.leader.runEnd(text, from))
		}
		from = next
	}
	return false
}

func characterSize(text []byte) int {
	_, size := utf8.DecodeRune(text)
	return size
}

func (m *matcher) matchAt(start int) bool {
	text, steps, slots := m.text, m.steps, m.slots
	for i := range slots {
		slots[i] = -1
	}
	m.frames = m.frames[:0]
	for i, at := 0, start; ; {
		s, ok := &steps[i], true
		i++
		switch s.op {
		case opText:
			ok = hasPrefix(text[at:], s.text)
			at += len(s.text)
		case opRun:
			at, ok = m.run(i-1, at)
		case opSkip:
			if m.met == nil {
				skipped := s.class.stops.Find(text[at:])
				at, m.work = at+skipped, m.work-skipped
			}
		case opFork:
			if i = s.next; m.met != nil && m.meet(s, at) {
				ok = false
			} else if !steps[s.next].canStart(text, at) {
				i = s.other
			} else if steps[s.other].canStart(text, at) {
				ok = m.push(frame{s.other, at, at})
			}
		case opJump:
			i = s.next
		case opSave:
			if len(m.frames) > 0 {
				m.frames = append(m.frames, frame{step: ^s.slot, at: slots[s.slot]})
			}
			slots[s.slot] = at
		case opPlace:
			ok = s.place.holds(text, at)
		case opMatch:
			slots[0], slots[1] = start, at
			return true
		}
		if !ok {
			if i, at, ok = m.backtrack(); !ok {
				return false
			}
		}
	}
}

// hasPrefix spares the call that bytes.HasPrefix makes, which costs more than the few bytes of most literals.
func hasPrefix(text, prefix []byte) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i, b := range prefix {
		if text[i] != b {
			return false
		}
	}
	return true
}

func (s *step) canStart(text []byte, at int) bool { return at == len(text) || s.starts.Has(text[at]) }

func (m *matcher) push(f frame) bool {
	if m.frames = append(m.frames, f); len(m.frames) > backtrackingSize {
		m.err = errTooDeep
	}
	return m.err == nil
}

// meet notes a choice at a position, and reports whether it was there before.
func (m *matcher) meet(s *step, at int) bool {
	bit := at*m.choices + s.slot
	before := m.met[bit/64]
	m.met[bit/64] |= 1 << (bit % 64)
	return before == m.met[bit/64]
}

// run takes the characters of step i, and leaves a frame for those that it may give back.
func (m *matcher) run(i, at int) (end int, ok bool) {
	s := &m.steps[i]
	floor, missing := s.class.take(m.text, at, s.least)
	switch {
	case missing > 0 || s.least == s.most:
		return floor, missing == 0
	case m.met != nil && m.meet(s, floor):
		return 0, false
	case s.most != unbounded:
		end, _ = s.class.take(m.text, floor, s.most-s.least)
	case m.met == nil:
		end = s.class.runEnd(m.text, floor)
	default:
		for end = floor; ; {
			next, missing := s.class.take(m.text, end, 1)
			if missing > 0 {
				break
			}
			if m.meet(s, next) { // every end from there on has failed
				if s.possessive {
					return 0, false
				}
				break
			}
			end = next
		}
	}
	m.work -= end - floor
	return end, s.possessive || end == floor || m.push(frame{i + 1, stepBack(m.text, floor, end), floor})
}

// take passes up to n characters of the class, and says how many it lacked.
func (c *class) take(text []byte, at, n int) (end, missing int) {
	for ; n > 0 && at < len(text); n-- {
		if b := text[at]; b < utf8.RuneSelf {
			if !c.first.Has(b) {
				break
			}
			at++
		} else if char, size := utf8.DecodeRune(text[at:]); c.has(char) {
			at += size
		} else {
			break
		}
	}
	return at, n
}

// runEnd passes all the characters of the class.
func (c *class) runEnd(text []byte, at int) int {
	for {
		at += c.stops.Find(text[at:])
		if at == len(text) || text[at] < utf8.RuneSelf {
			return at
		}
		for at < len(text) && text[at] >= utf8.RuneSelf {
			char, size := utf8.DecodeRune(text[at:])
			if !c.has(char) {
				return at
			}
			at += size
		}
	}
}

// stepBack is the start of the character before at.
func stepBack(text []byte, floor, at int) int {
	if text[at-1] < utf8.RuneSelf {
		return at - 1
	}
	_, size := utf8.DecodeLastRune(text[floor:at])
	return at - size
}

// backtrack returns the latest way on that is not yet tried.
func (m *matcher) backtrack() (i, at int, ok bool) {
	if m.work--; m.work < 0 && m.met == nil {
		m.remember()
	}
	if m.failures++; m.failures%watchFailures == 0 && m.err == nil {
		m.err = m.interrupted()
	}
	for top := len(m.frames) - 1; top >= 0 && m.err == nil; top-- {
		f := &m.frames[top]
		if f.step < 0 {
			m.slots[^f.step] = f.at
			continue
		}
		at = f.at
		for starts := &m.steps[f.step].starts; at > f.floor && !starts.Has(m.text[at]); {
			at = stepBack(m.text, f.floor, at)
		}
		if m.frames = m.frames[:top]; at > f.floor {
			f.at, m.frames = stepBack(m.text, f.floor, at), m.frames[:top+1]
		}
		return f.step, at, true
	}
	return 0, 0, false
}

func (m *matcher) remember() {
	bits := int64(len(m.text)+1) * int64(m.choices)
	if bits >= maxRemembered {
		m.err = errTooDeep
		return
	}
	m.met = make([]uint64, bits/64+1)
}
