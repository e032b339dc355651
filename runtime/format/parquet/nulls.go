package parquet

import (
	"math/bits"

	"github.com/hivesh/hivesh/lang/simd"
	"github.com/hivesh/hivesh/lang/vector"
)

// takeAmongNulls is takeValues for n rows, of which those in nulls have no value in the page. Such a row is given
// another's value, which spares the decoders a branch.
func (l *leaf) takeAmongNulls(n int, rows []int32) error {
	values := l.countValues(n)
	switch {
	case values == 0 && rows == nil:
		l.part.Reset(n)
		return nil
	case values == 0:
		return l.takeValues(0, rows)
	case rows != nil && sparsePicks*len(rows) < n:
		return l.takeValues(values, l.rank(rows, values))
	case !l.coded:
		return l.takeValues(values, l.deal(l.everyPlace(values), n, rows))
	}
	codes, err := l.takeCodes(values, nil)
	if err != nil {
		return err
	}
	codes = l.deal(codes, n, rows)
	l.part.Reset(len(codes))
	return l.lookUp(codes)
}

// countValues fills present and before, and returns how many of the n rows have a value.
func (l *leaf) countValues(n int) (values int) {
	l.present, l.before = l.present[:0], l.before[:0]
	for from := 0; from < n; from += 64 {
		present := ^l.nulls.Word(from) & (1<<min(n-from, 64) - 1)
		l.present, l.before = append(l.present, present), append(l.before, int32(values))
		values += bits.OnesCount64(present)
	}
	return values
}

// deal turns a number for each value into one for each listed row, or for each of the n if rows is nil.
func (l *leaf) deal(numbers []int32, n int, rows []int32) []int32 {
	l.spread = vector.Sized(l.spread, n)
	if simd.Spread(l.spread, numbers, l.present); rows == nil {
		return l.spread
	}
	l.picks = vector.Sized(l.picks, len(rows))
	simd.MustGather(l.picks, l.spread, rows)
	return l.picks
}

// rank gives the listed rows' places among the values, in ascending order.
func (l *leaf) rank(rows []int32, values int) []int32 {
	l.picks = vector.Sized(l.picks, len(rows))
	for i, row := range rows {
		l.picks[i] = min(l.before[row>>6]+int32(bits.OnesCount64(l.present[row>>6]&(1<<(row&63)-1))), int32(values-1))
	}
	return l.picks
}
