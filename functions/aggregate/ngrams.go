package aggregate

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"unicode/utf16"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var ngramFunctions = []functions.Aggregate{{
	Name: "ngrams", Arity: functions.Takes(3, 4), Bind: bindNgrams,
	Doc: "ngrams(words, n, k[, precision]) is the k commonest runs of n words, in arrays of words or of sentences. " +
		"Past 2 × k × precision different runs, or 2,000, it forgets the rarer half, so the counts are estimates.",
	Examples: functions.Examples{
		{over("ngrams(x, 2, 1)", "array('to', 'be'), array('not', 'to', 'be')"), `[{"ngram":["to","be"],"estfrequency":2.0}]`},
	},
}, {
	Name: "context_ngrams", Arity: functions.Takes(3, 4), Bind: bindContextNgrams,
	Doc: "context_ngrams(words, context, k[, precision]) is the k commonest ways to fill the NULLs in the " +
		"context, a constant array of words.",
	Examples: functions.Examples{
		{over("context_ngrams(x, array('to', null), 1)", "array('to', 'be'), array('to', 'do', 'to', 'be')"), `[{"ngram":["be"],"estfrequency":2.0}]`},
	},
}}

var wordsType = types.Array(types.String)

func bindNgrams(c *functions.Call) (functions.AggregateImpl, error) {
	n, err := positiveConstant(c, 1, 1)
	if err != nil {
		return functions.AggregateImpl{}, err
	}
	return ngramImpl(c, n, nil)
}

func bindContextNgrams(c *functions.Call) (functions.AggregateImpl, error) {
	context, ok := c.Constant(1, wordsType)
	if !ok || !slices.ContainsFunc(context.Items, func(word vector.Value) bool { return word.Null }) {
		return functions.AggregateImpl{}, c.Mismatch(1, "a constant array of words with a NULL in it")
	}
	return ngramImpl(c, len(context.Items), context.Items)
}

func ngramImpl(c *functions.Call, n int, context []vector.Value) (functions.AggregateImpl, error) {
	params, words := c.Types(), c.Type(0)
	params[0] = wordsType
	if words.Kind == types.ArrayKind && words.Element().Kind == types.ArrayKind {
		params[0], words = types.Array(wordsType), words.Element()
	}
	if words.Kind != types.ArrayKind || !words.Element().IsText() {
		return functions.AggregateImpl{}, c.Mismatch(0, "an array of strings, or of such arrays")
	}
	k, err := positiveConstant(c, 2, 1)
	precision := 1
	if err == nil && len(c.Args) == 4 {
		precision, err = positiveConstant(c, 3, 1)
	}
	if err != nil {
		return functions.AggregateImpl{}, err
	}
	const leastKept = 1000
	return functions.AggregateImpl{Args: params, Result: ngramsType, OrderSensitive: true, New: func() functions.Accumulator {
		return &ngramCounter{n: n, k: k, kept: k * max(precision, leastKept/k), context: context}
	}}, nil
}

var ngramsType = types.Array(types.Struct(types.Field{Name: "ngram", Type: wordsType}, types.Field{Name: "estfrequency", Type: types.Double}))

type ngram struct {
	words   []string
	count   float64
	hash    uint32 // as Java's
	arrival int
}

// ngrams is one group's, by their words.
type ngrams map[string]*ngram

// rarestFirst breaks ties by the order of a java.util.HashMap, which decides what Hive forgets.
func (m ngrams) rarestFirst() []*ngram {
	return slices.SortedFunc(maps.Values(m), func(a, b *ngram) int {
		return cmp.Or(cmp.Compare(a.count, b.count),
			cmp.Compare(vector.HashMapBucket(a.hash, len(m)), vector.HashMapBucket(b.hash, len(m))), a.arrival-b.arrival)
	})
}

type ngramCounter struct {
	slots[ngrams]
	n, k, kept     int
	context        []vector.Value // nil if any words will do
	rows           []int
	key            []byte
	arrivals, held int
}

func (a *ngramCounter) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		a.addSentences(g, args[0], i)
	}
	return nil
}

func (a *ngramCounter) addSentences(group int32, arrays *vector.Vector, i int) {
	if arrays.IsNull(i) {
		return
	}
	elements, span := arrays.Children[0], arrays.Spans[i]
	for at := int(span.Start); at < int(span.End()); at++ {
		if elements.Layout == vector.ListLayout {
			a.addSentences(group, elements, at)
		} else if at+a.n <= int(span.End()) {
			a.addRun(group, elements, at)
		}
	}
}

// addRun counts the n words from the given one on, if they fit the context.
func (a *ngramCounter) addRun(group int32, words *vector.Vector, first int) {
	a.rows = a.rows[:0]
	for j := range a.n {
		if a.context == nil || a.context[j].Null {
			a.rows = append(a.rows, first+j)
		} else if words.IsNull(first+j) || string(words.Bytes(first+j)) != a.context[j].Text {
			return
		}
	}
	a.add(group, words, 1)
}

// add counts the n-gram that a.rows picks from the words.
func (a *ngramCounter) add(group int32, words *vector.Vector, count float64) {
	a.key = a.key[:0]
	for _, row := range a.rows {
		a.key = append(binary.AppendUvarint(a.key, uint64(words.Spans[row].Len)), words.Bytes(row)...)
	}
	if known := a.states[group][string(a.key)]; known != nil {
		known.count += count
		return
	}
	added := &ngram{count: count, hash: 1, arrival: a.arrivals}
	for _, row := range a.rows {
		word, hash := string(words.Bytes(row)), uint32(0)
		for _, unit := range utf16.Encode([]rune(word)) {
			hash = 31*hash + uint32(unit)
		}
		added.words, added.hash = append(added.words, word), 31*added.hash+hash
	}
	if a.states[group] == nil {
		a.states[group] = ngrams{}
	}
	m := a.states[group]
	m[string(a.key)], a.arrivals, a.held = added, a.arrivals+1, a.held+ngramSize(len(a.key))
	if len(m) > 2*a.kept {
		for _, rare := range m.rarestFirst()[:len(m)-a.kept] {
			rare.count = 0
		}
		for key, gram := range m {
			if gram.count == 0 {
				delete(m, key)
				a.held -= ngramSize(len(key))
			}
		}
	}
}

func ngramSize(key int) int { return 150 + 2*key }

func (a *ngramCounter) Merge(groups []int32, states *vector.Vector) error {
	lists := states.Children[0]
	grams, counts := lists.Children[0].Children[0], lists.Children[0].Children[1].Floats
	for i, g := range groups {
		for at := lists.Spans[i].Start; at < lists.Spans[i].End(); at++ {
			a.rows = a.rows[:0]
			for row := grams.Spans[at].Start; row < grams.Spans[at].End(); row++ {
				a.rows = append(a.rows, int(row))
			}
			a.add(g, grams.Children[0], counts[at])
		}
	}
	return nil
}

func (a *ngramCounter) StateType() types.Type { return stateOf(ngramsType) }

func (a *ngramCounter) States(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	for i, m := range a.states[from:to] {
		storeNgrams(out.Children[0], i, m.rarestFirst())
	}
	return nil
}

func (a *ngramCounter) Results(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	for i, m := range a.states[from:to] {
		top := m.rarestFirst()[max(len(m)-a.k, 0):]
		slices.SortFunc(top, func(x, y *ngram) int { return cmp.Or(cmp.Compare(y.count, x.count), slices.Compare(x.words, y.words)) })
		if storeNgrams(out, i, top); len(top) == 0 {
			out.SetNull(i)
		}
	}
	return nil
}

func storeNgrams(out *vector.Vector, i int, list []*ngram) {
	entries := out.Children[0]
	first := entries.Grow(len(list))
	out.Spans[i] = vector.Span{Start: uint32(first), Len: uint32(len(list))}
	for j, gram := range list {
		words := entries.Children[0].Children[0]
		start := words.Grow(len(gram.words))
		for n, word := range gram.words {
			words.SetString(start+n, word)
		}
		entries.Children[0].Spans[first+j] = vector.Span{Start: uint32(start), Len: uint32(len(gram.words))}
		entries.Children[1].Floats[first+j] = gram.count
	}
}

func (a *ngramCounter) Reset() {
	clear(a.states)
	a.slots.Reset()
	a.held = 0
}

func (a *ngramCounter) Size() int { return a.slots.Size() + a.held }
