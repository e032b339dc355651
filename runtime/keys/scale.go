package keys

import (
	"bytes"
	"sort"

	"github.com/hivesh/hivesh/lang/vector"
)

// scale maps values to words that compare with those of a column as the values do. A number of 64 bits is its own
// word. Longer values get the odd numbers by their rank in the column, and those that it lacks the even ones between.
type scale struct {
	ranked *vector.Vector // the column's distinct values in order, if they are longer
}

// newScale returns the scale of a column that has no NULL, and the column's words.
func newScale(v *vector.Vector) (scale, []uint64) {
	if v.Layout == vector.IntLayout || v.Layout == vector.FloatLayout {
		return scale{}, scale{}.words(nil, v)
	}
	order := new(Sorter).Sort(nil, &vector.Batch{Len: v.Len(), Columns: []*vector.Vector{v}}, []Order{{}})
	words, distinct := make([]uint64, v.Len()), order[:0]
	for _, row := range order {
		if len(distinct) == 0 || vector.Compare(v, int(distinct[len(distinct)-1]), v, int(row)) != 0 {
			distinct = append(distinct, row)
		}
		words[row] = uint64(2*len(distinct) - 1)
	}
	s := scale{vector.New(v.Type)}
	s.ranked.Append(v, distinct)
	return s, words
}

// words returns a word for each row of v, in the memory of words. That of a NULL means nothing.
func (s scale) words(words []uint64, v *vector.Vector) []uint64 {
	words = vector.Sized(words, v.Len())
	switch v.Layout {
	case vector.IntLayout:
		for i := range words {
			words[i] = uint64(v.Ints[i]) ^ signBit
		}
	case vector.FloatLayout:
		for i := range words {
			words[i] = floatWord(v.Floats[i])
		}
	case vector.WideLayout:
		for i := range words {
			words[i] = s.rank(func(j int) int { return v.Wides[i].Compare(s.ranked.Wides[j]) })
		}
	default:
		for i := range words {
			words[i] = s.rank(func(j int) int { return bytes.Compare(v.Bytes(i), s.ranked.Bytes(j)) })
		}
	}
	return words
}

func (s scale) rank(compare func(ranked int) int) uint64 {
	rank, found := sort.Find(s.ranked.Len(), compare)
	return uint64(2*rank) + uint64(vector.Bit(found))
}
