package scalar

import (
	"bytes"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/javaregex"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

func bindStrToMap(c *fn.Call) (fn.Impl, error) {
	if err := check(c, 1, 3, aString); err != nil {
		return fn.Impl{}, err
	}
	r := &pairReader{patterns: [2]*memo[*javaregex.Regexp]{rememberPatterns(c), rememberPatterns(c)}}
	return fn.Impl{Args: repeated(types.String, len(c.Args)), Result: types.Map(types.String, types.String), SeesNulls: true, Kernel: r.fill}, nil
}

// pairReader makes maps whose keys and values are spans of the texts.
type pairReader struct {
	patterns   [2]*memo[*javaregex.Regexp]
	delimiters [2]*javaregex.Regexp

	data         []byte
	keys, values []vector.Span  // of the batch
	absent       vector.Bitmap  // the entries that have no value
	manyKeys     map[string]int // the entries of one map, past its first few
	pairs, pair  []vector.Span
}

func (r *pairReader) fill(out column, args []column) (err error) {
	texts, defaults := args[0], []byte(",:")
	r.data, r.keys, r.values = texts.Data, r.keys[:0], r.values[:0]
	r.absent.Reset()
	for i, span := range texts.Spans {
		for d, pattern := range r.patterns {
			text, given := defaults[d:d+1], d+1 < len(args)
			if i > 0 && (!given || args[d+1].Const) {
				continue
			}
			if given && !args[d+1].IsNull(i) {
				text = args[d+1].Bytes(i)
			}
			if r.delimiters[d], err = pattern.get(text); err != nil {
				return err
			}
		}
		first := len(r.keys)
		if !texts.IsNull(i) { // which gives an empty map
			if err := r.read(span); err != nil {
				return err
			}
		}
		out.Spans[i] = vector.Span{Start: uint32(first), Len: uint32(len(r.keys) - first)}
	}
	borrowSpans(out.Children[0], r.data, r.keys)
	borrowSpans(out.Children[1], r.data, r.values)
	out.Children[1].Nulls.Or(&r.absent)
	return nil
}

// read adds the entries of one text.
func (r *pairReader) read(text vector.Span) (err error) {
	if r.pairs, err = appendParts(r.pairs[:0], r.data, text, r.delimiters[0], 0); err != nil {
		return err
	}
	for text.Len > 0 && len(r.pairs) > 0 && r.pairs[len(r.pairs)-1].Len == 0 {
		r.pairs = r.pairs[:len(r.pairs)-1]
	}
	first := len(r.keys)
	for _, pair := range r.pairs {
		if r.pair, err = appendParts(r.pair[:0], r.data, pair, r.delimiters[1], 2); err != nil {
			return err
		}
		if entry := r.entry(first, r.pair[0]); len(r.pair) == 1 {
			r.absent.Set(entry)
		} else {
			r.absent.Clear(entry)
			r.values[entry] = r.pair[1]
		}
	}
	return nil
}

// entry finds a key among the entries from first on, or adds it. It looks through a few, and hashes many.
func (r *pairReader) entry(first int, span vector.Span) int {
	const few = 32
	key, count := r.data[span.Start:span.End()], len(r.keys)-first
	for i, other := range r.keys[first : first+min(count, few)] {
		if other.Len == span.Len && bytes.Equal(r.data[other.Start:other.End()], key) {
			return first + i
		}
	}
	if count == few {
		r.manyKeys = map[string]int{}
	}
	if count >= few {
		if entry, ok := r.manyKeys[string(key)]; ok {
			return entry
		}
		r.manyKeys[string(key)] = len(r.keys)
	}
	r.keys, r.values = append(r.keys, span), append(r.values, vector.Span{})
	return len(r.keys) - 1
}
