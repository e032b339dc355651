package javaregex

import (
	"unicode/utf8"

	"github.com/hivesh/hivesh/functions/bytesearch"
)

// maxSteps bounds a program, in which a group is written out once for each of its counted repetitions.
const maxSteps = 1 << 12

// program is a pattern as steps for a [matcher].
type program struct {
	steps   []step
	choices int // how many steps are a run or a fork

	anchored bool   // a match can start only at the start of the text
	prefix   []byte // that every match starts with
	required []byte // a longer text that every match holds
	// leader is the class of an unbounded run that opens the pattern. If no match starts at a run of it, none starts inside.
	leader *class
}

type opcode uint8

const (
	opText  opcode = iota // take literal text
	opRun                 // take from least to most characters of a class, as many as can be
	opSkip                // pass the characters of a lazy run at which what follows it cannot start
	opFork                // go to next, and if that fails to other
	opJump                // go to next
	opSave                // note the position in a slot
	opPlace               // check the position
	opMatch
)

// step goes on to the step after it, unless it is a fork or a jump.
type step struct {
	op          opcode
	place       place
	possessive  bool // a run never gives characters back
	next, other int
	slot        int // of a position, or of a choice among those that a matcher remembers
	least, most int
	text        []byte
	class       *class

	// starts has every byte at which this step and those after it can match. They may always match at the end of the text.
	starts bytesearch.Set
	known  bool
}

// class is a set with its bytes worked out.
type class struct {
	set
	first bytesearch.Set
	// stops has each byte that can start a character outside the set. Text that has none of them is all inside.
	stops bytesearch.Set
}

func newClass(s set) *class {
	return &class{set: s, first: s.firstBytes(), stops: s.complement().firstBytes()}
}

// newProgram returns nil for a pattern that needs the general engine.
func newProgram(t *tree) *program {
	if t.general {
		return nil
	}
	p := &program{}
	p.once(t.open[0])
	if p.add(step{op: opMatch}) >= maxSteps {
		return nil
	}
	for i := range p.steps {
		p.startsOf(i)
	}
	for i := range p.steps {
		p.tune(i)
	}
	p.study(mandatory(t.open[0]))
	return p
}

func (p *program) add(s step) int {
	if s.op == opRun || s.op == opFork {
		s.slot = p.choices
		p.choices++
	}
	p.steps = append(p.steps, s)
	return len(p.steps) - 1
}

// leadingText is the text of the plain characters with which some items start, and how many those are.
func leadingText(items []*node) (text []byte, count int) {
	for _, n := range items {
		c, ok := n.set.only()
		if !ok || n.repeated {
			break
		}
		text, count = utf8.AppendRune(text, c), count+1
	}
	return text, count
}

func (p *program) sequence(items []*node) {
	for len(items) > 0 && len(p.steps) < maxSteps {
		text, count := leadingText(items)
		if count > 0 {
			p.add(step{op: opText, text: text})
		} else {
			p.repetitions(items[0])
		}
		items = items[max(count, 1):]
	}
}

func (p *program) repetitions(n *node) {
	if n.kind == setNode && n.greed != lazy {
		p.add(step{op: opRun, class: newClass(n.set), least: n.least, most: n.most, possessive: n.greed == possessive})
		return
	}
	for i := 0; i < n.least && len(p.steps) < maxSteps; i++ {
		p.once(n)
	}
	var forks []int
	if n.most == unbounded {
		loop := len(p.steps)
		if n.kind == setNode {
			p.add(step{op: opSkip, class: newClass(n.set)})
		}
		forks = append(forks, p.add(step{op: opFork}))
		p.once(n)
		p.add(step{op: opJump, next: loop})
	}
	for i := n.least; i < n.most && n.most != unbounded && len(p.steps) < maxSteps; i++ {
		forks = append(forks, p.add(step{op: opFork}))
		p.once(n)
	}
	for _, i := range forks {
		fork := &p.steps[i]
		if fork.next, fork.other = i+1, len(p.steps); n.greed == lazy {
			fork.next, fork.other = fork.other, fork.next
		}
	}
}

// once adds the steps for one repetition of n.
func (p *program) once(n *node) {
	switch {
	case n.kind == setNode:
		p.add(step{op: opRun, class: newClass(n.set), least: 1, most: 1})
	case n.kind == placeNode:
		p.add(step{op: opPlace, place: n.place})
	case n.number > 0:
		p.add(step{op: opSave, slot: 2 * n.number})
		p.alternatives(n.branches)
		p.add(step{op: opSave, slot: 2*n.number + 1})
	default:
		p.alternatives(n.branches)
	}
}

func (p *program) alternatives(branches [][]*node) {
	var jumps []int
	for _, branch := range branches[:len(branches)-1] {
		fork := p.add(step{op: opFork, next: len(p.steps) + 1})
		p.sequence(branch)
		jumps = append(jumps, p.add(step{op: opJump}))
		p.steps[fork].other = len(p.steps)
	}
	p.sequence(branches[len(branches)-1])
	for _, jump := range jumps {
		p.steps[jump].next = len(p.steps)
	}
}

// startsOf ends, because every loop takes text.
func (p *program) startsOf(i int) *bytesearch.Set {
	s := &p.steps[i]
	if s.known {
		return &s.starts
	}
	switch s.known = true; {
	case s.op == opText:
		s.starts.Add(s.text[0])
	case s.op == opRun:
		if s.starts = s.class.first; s.least == 0 {
			s.starts.AddAll(p.startsOf(i + 1))
		}
	case s.op == opFork:
		s.starts = *p.startsOf(s.next)
		s.starts.AddAll(p.startsOf(s.other))
	case s.op == opJump:
		s.starts = *p.startsOf(s.next)
	case s.op == opMatch:
		s.starts.AddRange(0, 0xFF)
	case s.op == opPlace && s.place == textEnd:
	case s.op == opPlace && (s.place == lastLineEnd || s.place == lineEnd):
		s.starts = flags{}.lineEnds().firstBytes()
	default:
		s.starts = *p.startsOf(i + 1)
	}
	return &s.starts
}

// tune uses what is known of the steps that follow step i.
func (p *program) tune(i int) {
	switch s := &p.steps[i]; s.op {
	case opRun: // giving a character back is of no use if what follows cannot start with it
		s.possessive = s.possessive || s.least == s.most || !s.class.first.Meets(&p.steps[i+1].starts)
	case opSkip:
		s.class.stops.AddAll(&p.steps[p.steps[i+1].next].starts)
	}
}

// mandatory lists the items that every match has, in order, opening the groups that have one branch and occur once.
func mandatory(n *node) (items []*node) {
	if len(n.branches) != 1 || n.repeated {
		return []*node{n}
	}
	for _, item := range n.branches[0] {
		items = append(items, mandatory(item)...)
	}
	return items
}

// study finds what spares a search from trying every start.
func (p *program) study(items []*node) {
	if len(items) == 0 {
		return
	}
	first := items[0]
	p.anchored = first.kind == placeNode && first.place == textStart
	if first.kind == setNode && first.most == unbounded {
		p.leader = newClass(first.set)
	}
	p.prefix, _ = leadingText(items)
	for rest := items; len(rest) > 0 && !p.anchored; {
		text, count := leadingText(rest)
		if len(text) > max(len(p.required), len(p.prefix), 1) {
			p.required = text
		}
		rest = rest[max(count, 1):]
	}
}
