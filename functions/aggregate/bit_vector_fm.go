package aggregate

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// flajoletMartin has a cell for each of its hash functions, with bit n set if some value's hash ended in n zeros.
type flajoletMartin struct{ factors, addends []int64 }

const (
	flajoletMartinMagic = "FM"
	mostBitVectors      = 1024
)

func newFlajoletMartin(vectors int) flajoletMartin {
	const factorSeed, addendSeed = 99397, 9876413 // Hive's
	draw := func(seed int64) (odd []int64) {
		for random := functions.NewRandom(seed); len(odd) < vectors; {
			if n := int64(random.Int32()); n%2 != 0 {
				odd = append(odd, n+vector.Bit(n < 0)<<30)
			}
		}
		return odd
	}
	return flajoletMartin{draw(factorSeed), draw(addendSeed)}
}

func (f flajoletMartin) add(cells []int32, v *vector.Vector, row int) []int32 {
	const prime = math.MaxInt32
	var x int64
	switch {
	case v.Layout == vector.BytesLayout:
		x = int64(int32(vector.StringHash(v.Bytes(row))))
	case v.Layout == vector.FloatLayout:
		word := math.Float64bits(v.Floats[row])
		x = int64(int32(word ^ word>>32))
	case v.Type.Kind == types.DecimalKind:
		x = int64(vector.JavaHash(v, row))
	default:
		x = wholeOf(v, row)
	}
	cells = f.merge(cells, nil)
	for i := range cells {
		hash := ((f.factors[i]*x+f.addends[i])%prime + prime) % prime
		cells[i] |= int32(hash & -hash)
	}
	return cells
}

func (f flajoletMartin) merge(cells, other []int32) []int32 {
	if cells == nil {
		cells = make([]int32, len(f.factors))
	}
	for i, cell := range other {
		cells[i] |= cell
	}
	return cells
}

func (f flajoletMartin) encode(dst []byte, cells []int32) []byte {
	dst = binary.LittleEndian.AppendUint16(append(dst, flajoletMartinMagic...), uint16(len(f.factors)))
	for _, cell := range f.merge(cells, nil) {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(cell))
	}
	return dst
}

func flajoletMartinEstimate(encoded []byte) (int64, bool) {
	const phi, header, cellBytes = 0.77351, 4, 4
	if len(encoded) <= header || !bytes.HasPrefix(encoded, []byte(flajoletMartinMagic)) {
		return 0, false
	}
	vectors, ones := int(binary.LittleEndian.Uint16(encoded[len(flajoletMartinMagic):])), 0
	if len(encoded) != header+cellBytes*vectors {
		return 0, false
	}
	for at := header; at < len(encoded); at += cellBytes {
		ones += bits.TrailingZeros32(^binary.LittleEndian.Uint32(encoded[at:]))
	}
	return int64(math.Exp2(float64(ones)/float64(vectors)) / phi), true
}
