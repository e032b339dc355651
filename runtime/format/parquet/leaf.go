package parquet

import (
	"fmt"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/hivesh/hivesh/lang/simd"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format/columnar"
)

const (
	// stretch is how many entries are decoded at a time when no batch sets the number.
	stretch = 4096
	// maxEntries is the most values that one batch of a nested column may hold.
	maxEntries = 1 << 27
)

// leaf reads a primitive column of a file.
type leaf struct {
	pages
	part, whole *vector.Vector // from one page, and from several

	nulls                 vector.Bitmap // among the rows that are being taken
	present               []uint64      // its complement
	before                []int32       // how many values come before each word of that
	picks, rows, spread   []int32
	allCodes, pickedCodes []int32
	wholeCodes            []int32

	// A nested column has these for each entry of the batch, and its values, with no slot for a NULL, in whole.
	entryDefs, entryReps []int32
	aheadDefs, aheadReps []int32 // the levels that follow, decoded early to find where a row ends
	aheadMemory          []int32
}

func newLeaf(p *primitive) *leaf {
	return &leaf{pages: pages{primitive: p}, part: vector.New(p.natural), whole: vector.New(p.natural), picks: []int32{}, rows: []int32{}}
}

var noRows = []int32{}

// takeValues takes n values from the page, and makes part those that picks names, or all if picks is nil.
func (l *leaf) takeValues(n int, picks []int32) (err error) {
	if picks == nil {
		l.part.Reset(n)
	} else {
		l.part.Reset(len(picks))
	}
	switch {
	case n == 0:
		return nil
	case !l.coded:
		l.plain, err = l.decode(l.part, l.plain, n, picks)
		return err
	}
	codes, err := l.takeCodes(n, picks)
	if err != nil {
		return err
	}
	return l.lookUp(codes)
}

// lookUp fills part with the values of codes.
func (l *leaf) lookUp(codes []int32) error {
	if l.Type.V != meta.Boolean {
		return columnar.Lookup(l.part, l.dictionary, codes)
	}
	for i, code := range codes {
		l.part.Ints[i] = int64(code & 1)
	}
	return nil
}

// sparsePicks is the share of a run's values below which it is cheaper to pick them one by one than to unpack all.
const sparsePicks = 6

func (l *leaf) takeCodes(n int, picks []int32) ([]int32, error) {
	l.pickedCodes = vector.Sized(l.pickedCodes, len(picks))
	if picks != nil && sparsePicks*len(picks) < n {
		return l.pickedCodes, l.codes.pick(l.pickedCodes, n, picks)
	}
	l.allCodes = vector.Sized(l.allCodes, n)
	if err := l.codes.read(l.allCodes); err != nil || picks == nil {
		return l.allCodes, err
	}
	simd.MustGather(l.pickedCodes, l.allCodes, picks)
	return l.pickedCodes, nil
}

// takeRows takes n rows of a flat column from the page, and makes part the listed ones, or all if rows is nil.
func (l *leaf) takeRows(n int, rows []int32) error {
	l.left -= n
	l.nulls.Reset()
	if l.def > 0 {
		if err := l.defs.readZeros(&l.nulls, n); err != nil {
			return err
		}
	}
	if !l.nulls.Any() {
		return l.takeValues(n, rows)
	}
	err := l.takeAmongNulls(n, rows)
	if rows == nil {
		l.part.Nulls.Or(&l.nulls)
	} else {
		l.part.Nulls.OrGathered(0, &l.nulls, rows)
	}
	return err
}

// readRows passes over skip rows of a flat column, and then decodes the listed ones of the next n.
func (l *leaf) readRows(skip, n int, rows []int32) (*vector.Vector, error) {
	for skip > 0 || l.left == 0 {
		skipped, err := l.next(skip)
		step := min(skip-skipped, l.left, stretch)
		skip -= skipped + step
		if err == nil && step > 0 {
			err = l.takeRows(step, noRows)
		}
		if err != nil {
			return nil, err
		}
	}
	if n <= l.left {
		return l.part, l.takeRows(n, rows)
	}
	return l.whole, l.joinPages(n, rows)
}

// joinPages is readRows for rows that lie in several pages.
func (l *leaf) joinPages(n int, rows []int32) error {
	l.whole.Reset(0)
	l.wholeCodes = l.wholeCodes[:0]
	for done := 0; done < n; {
		if _, err := l.next(0); err != nil {
			return err
		}
		step := min(n-done, l.left)
		var inPage []int32
		if rows != nil {
			end, _ := slices.BinarySearch(rows, int32(done+step))
			l.rows = l.rows[:0]
			for _, row := range rows[:end] {
				l.rows = append(l.rows, row-int32(done))
			}
			inPage, rows = l.rows, rows[end:]
		}
		if err := l.takeRows(step, inPage); err != nil {
			return err
		}
		l.appendPart()
		done += step
	}
	if len(l.wholeCodes) == l.whole.Len() && len(l.wholeCodes) > 0 {
		l.whole.Dict, l.whole.Codes = l.dictionary, l.wholeCodes
	}
	return nil
}

// appendPart adds part to whole. For as long as all its text is from the dictionary, whole shares those bytes: copies of one
// long value could take any amount of memory.
func (l *leaf) appendPart() {
	if l.part.Dict == nil || l.whole.Len() > len(l.wholeCodes) {
		l.whole.AppendRange(l.part, 0, l.part.Len())
		return
	}
	first := l.whole.Grow(l.part.Len())
	l.whole.Borrow(l.part.Data)
	copy(l.whole.Spans[first:], l.part.Spans)
	l.whole.Nulls.OrRange(first, &l.part.Nulls, 0, l.part.Len())
	l.wholeCodes = append(l.wholeCodes, l.part.Codes...)
}

// readEntries decodes the next n rows of a nested column.
func (l *leaf) readEntries(n int) error {
	l.whole.Reset(0)
	l.entryDefs, l.entryReps, l.wholeCodes = l.entryDefs[:0], l.entryReps[:0], l.wholeCodes[:0]
	for len(l.aheadDefs) > 0 || l.left > 0 || l.unread > 0 {
		if err := l.readAhead(); err != nil {
			return err
		}
		taken, present := 0, 0
		for ; taken < len(l.aheadDefs) && (n > 0 || l.aheadReps[taken] > 0); taken++ {
			if l.aheadReps[taken] == 0 {
				n--
			}
			if l.aheadDefs[taken] == l.def {
				present++
			}
		}
		l.entryDefs, l.aheadDefs = append(l.entryDefs, l.aheadDefs[:taken]...), l.aheadDefs[taken:]
		l.entryReps, l.aheadReps = append(l.entryReps, l.aheadReps[:taken]...), l.aheadReps[taken:]
		if err := l.takeValues(present, nil); err != nil {
			return err
		}
		l.appendPart()
		if len(l.entryDefs) > maxEntries {
			return fmt.Errorf("a batch of column %s holds more than the limit of %d values", l.Name, maxEntries)
		}
		if len(l.aheadDefs) > 0 {
			break
		}
	}
	if n > 0 || len(l.entryReps) > 0 && l.entryReps[0] != 0 {
		return errShortPage()
	}
	return nil
}

func (l *leaf) readAhead() (err error) {
	if len(l.aheadDefs) > 0 {
		return nil
	}
	if _, err = l.next(0); err != nil {
		return err
	}
	n := min(l.left, stretch)
	l.left, l.aheadMemory = l.left-n, vector.Sized(l.aheadMemory, 2*n)
	clear(l.aheadMemory)
	l.aheadDefs, l.aheadReps = l.aheadMemory[:n], l.aheadMemory[n:]
	if l.def > 0 {
		err = l.defs.read(l.aheadDefs)
	}
	if err == nil && l.rep > 0 {
		err = l.reps.read(l.aheadReps)
	}
	return err
}
