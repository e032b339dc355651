// Package javaregex runs Java's regular expressions on UTF-8 bytes.
//
// Most patterns are sets of characters, repeats, alternatives and groups. Those become a program that runs on the bytes
// as they are, in time that is linear in the text. Plain text needs not even that.
//
// The rest, such as look-around and back-references, are translated for regexp2, the general engine, which has other
// meanings for \d, \w, \s, $, the dot and nested classes. It also checks every pattern, and tests hold programs to its matches.
package javaregex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/hivesh/hivesh/functions/bytesearch"
)

// The general engine may backtrack without end, so one search in one value is bounded.
const (
	matchTimeLimit   = 10 * time.Second
	watchInterval    = 200 * time.Millisecond
	backtrackingSize = 8 << 20
	maxNesting       = 200
)

// Regexp is a compiled pattern with its buffers, for one goroutine.
type Regexp struct {
	// Interrupted, if set, is asked during a long search whether to give up.
	Interrupted func() error

	pattern   string
	literal   []byte
	engine    *regexp2.Regexp // nil for a literal
	matcher   *matcher        // nil if the pattern needs the general engine
	core      *Regexp         // a shorter pattern that the same texts contain, or nil
	groups    int
	searched  bool
	abandoned error // why it searches no more; a search may still be running, with the engine and the buffers
	matches   []int // end to end
	runes     []rune
	offsets   []int // of each rune and of the end, or empty if runes and bytes coincide
}

// Compile reads a pattern of java.util.regex.
func Compile(pattern string) (*Regexp, error) {
	t := translator{rest: pattern, tree: newTree()}
	err := t.translate()
	if literal := t.tree.literal(); err == nil && literal != nil {
		return &Regexp{pattern: pattern, literal: literal}, nil
	}
	var engine *regexp2.Regexp
	if err == nil {
		engine, err = regexp2.Compile(t.out.String(), regexp2.OptionMaintainCaptureOrder(),
			regexp2.OptionMaxBacktrackingStackSize(backtrackingSize))
	}
	if err != nil {
		return nil, fmt.Errorf("invalid regular expression '%.200s': %s", pattern, cause(err))
	}
	r := &Regexp{pattern: pattern, engine: engine, groups: len(engine.GetGroupNumbers()) - 1}
	if r.groups == t.groups { // the engine merges groups of one name
		r.matcher = r.newMatcher(&t.tree)
	}
	if r.matcher != nil && t.tree.trim() {
		if r.core = (&Regexp{pattern: pattern, literal: t.tree.literal()}); r.core.literal == nil {
			r.core.matcher = r.newMatcher(&t.tree)
		}
	}
	return r, nil
}

// newMatcher returns nil for a tree that needs the general engine.
func (r *Regexp) newMatcher(t *tree) *matcher {
	p := newProgram(t)
	if p == nil {
		return nil
	}
	return &matcher{program: p, interrupted: r.interrupted, slots: make([]int, 2*(r.groups+1))}
}

// cause leaves out the translated pattern, which the engine quotes and the user never wrote.
func cause(err error) []byte {
	message, _, _ := bytes.Cut([]byte(err.Error()), []byte(" in `"))
	return bytes.TrimPrefix(message, []byte("error parsing regexp: "))
}

// Literal is the text that the pattern stands for, or nil if it is more than plain text.
func (r *Regexp) Literal() []byte { return r.literal }

// Groups is the number of capturing groups.
func (r *Regexp) Groups() int { return r.groups }

// GroupNumber is the number of a named group, or -1.
func (r *Regexp) GroupNumber(name string) int {
	if r.engine == nil {
		return -1
	}
	return r.engine.GroupNumberFromName(name)
}

// Contains reports whether the pattern matches anywhere in the text.
func (r *Regexp) Contains(text []byte) (bool, error) {
	match, err := cmp.Or(r.core, r).First(text)
	return match != nil, err
}

// Match is one occurrence of a pattern, as the offsets in bytes at which each group starts and ends. It is valid until
// the pattern is used again.
type Match []int

// Start is the offset of the match.
func (m Match) Start() int { return m[0] }

// End is the offset after the match.
func (m Match) End() int { return m[1] }

// Group is the bytes that group n took, where 0 is the whole match. It is false if the group took no part.
func (m Match) Group(n int) (start, end int, ok bool) {
	if m[2*n+1] < 0 {
		return 0, 0, false
	}
	return m[2*n], m[2*n+1], true
}

// First is the first match in the text, or nil.
func (r *Regexp) First(text []byte) (first Match, err error) {
	if m := r.matcher; m != nil {
		if m.open(text) && m.find(0) {
			return m.slots, nil
		}
		return nil, r.explain(m.err)
	}
	err = r.each(text, 1, func(m Match) bool {
		first = m
		return false
	})
	return first, err
}

// Each passes the successive matches in the text to yield, until that returns false.
func (r *Regexp) Each(text []byte, yield func(Match) bool) error {
	return r.each(text, math.MaxInt, yield)
}

// each may stop after the most matches.
func (r *Regexp) each(text []byte, most int, yield func(Match) bool) error {
	switch {
	case r.matcher != nil:
		if r.matcher.open(text) {
			r.matcher.each(yield)
		}
		return r.explain(r.matcher.err)
	case r.engine != nil:
		return r.eachGeneral(text, most, yield)
	}
	for from := 0; ; {
		i := bytesearch.Index(text[from:], r.literal)
		if i < 0 {
			return nil
		}
		from += i + len(r.literal)
		if r.matches = append(r.matches[:0], from-len(r.literal), from); !yield(r.matches) {
			return nil
		}
	}
}

func (r *Regexp) interrupted() error {
	if r.Interrupted == nil {
		return nil
	}
	return r.Interrupted()
}

func (r *Regexp) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, regexp2.ErrMatchTimeout):
		return fmt.Errorf("the regular expression '%.200s' took over the limit of %v on one value; look for nested repeats such as (a*)*",
			r.pattern, matchTimeLimit)
	case errors.Is(err, errTooDeep), errors.Is(err, regexp2.ErrBacktrackingStackLimit):
		return fmt.Errorf("the regular expression '%.200s' backtracks too deeply on one value: %w", r.pattern, err)
	}
	return err
}
