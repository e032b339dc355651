package javaregex

import (
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// eachGeneral runs the general engine, which nothing but a time limit can stop. A search that outlasts a short one
// starts again in a goroutine, which can be left to itself.
func (r *Regexp) eachGeneral(text []byte, most int, yield func(Match) bool) error {
	if r.searched && r.abandoned == nil { // many short searches add up
		r.abandoned = r.interrupted()
	}
	if r.searched = true; r.abandoned != nil {
		return r.abandoned
	}
	runes := r.decode(text)
	err := r.collect(runes, most, watchInterval)
	if errors.Is(err, regexp2.ErrMatchTimeout) {
		err = r.watch(func() error { return r.collect(runes, most, matchTimeLimit) })
	}
	if err != nil {
		return r.explain(err)
	}
	for match := range slices.Chunk(r.matches, 2*(r.groups+1)) {
		if !yield(match) {
			break
		}
	}
	return nil
}

func (r *Regexp) watch(search func() error) error {
	done := make(chan error, 1)
	go func() { done <- search() }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(watchInterval):
			if r.abandoned = r.interrupted(); r.abandoned != nil {
				return r.abandoned
			}
		}
	}
}

// collect leaves the first matches in r.matches.
func (r *Regexp) collect(runes []rune, most int, limit time.Duration) error {
	r.matches, r.engine.MatchTimeout = r.matches[:0], limit
	return r.engine.FindRunesMatches(runes, 0, func(view regexp2.MatchView) bool {
		for n := range r.groups + 1 {
			switch start, length, ok := view.GroupRange(n); {
			case !ok:
				r.matches = append(r.matches, -1, -1)
			case len(r.offsets) > 0:
				r.matches = append(r.matches, r.offsets[start], r.offsets[start+length])
			default:
				r.matches = append(r.matches, start, start+length)
			}
		}
		most--
		return most > 0
	})
}

func (r *Regexp) decode(text []byte) []rune {
	r.runes, r.offsets = slices.Grow(r.runes[:0], len(text)), r.offsets[:0]
	runes, seen := r.runes[:len(text)], byte(0)
	for i, b := range text {
		runes[i], seen = rune(b), seen|b
	}
	if seen < utf8.RuneSelf {
		return runes
	}
	for i := 0; i < len(text); {
		c, size := utf8.DecodeRune(text[i:])
		r.runes, r.offsets = append(r.runes, c), append(r.offsets, i)
		i += size
	}
	r.offsets = append(r.offsets, len(text))
	return r.runes
}
