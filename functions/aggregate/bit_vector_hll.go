package aggregate

import (
	"cmp"
	_ "embed"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/lang/vector"
)

// hyperLogLog is HyperLogLog++ (Heule, Nunkesser and Hall, 2013) with Hive's parameters. Its cells are at first sparse, each
// the low bits of a hash and then its rank. Past mostSparse of those, they are the ranks of all the registers.
type hyperLogLog struct{}

const (
	hyperLogLogMagic = "HLL"
	registerBits     = 10
	registers        = 1 << registerBits
	sparseBits       = 25
	rankBits         = 6
	mostSparse       = registers * rankBits / 8 / 5 // as many five-byte entries as fill the packed registers
	linearBelow      = 900                          // the estimate up to which empty registers tell more than ranks
	biasNeighbours   = 6
)

func (h hyperLogLog) add(cells []int32, v *vector.Vector, row int) []int32 {
	var word [8]byte
	data := word[:]
	switch v.Layout {
	case vector.BytesLayout:
		data = v.Bytes(row)
	case vector.FloatLayout:
		binary.BigEndian.PutUint64(data, math.Float64bits(v.Floats[row]))
	default:
		binary.BigEndian.PutUint64(data, uint64(wholeOf(v, row)))
	}
	hash := vector.Murmur64(data)
	rank := min(bits.TrailingZeros64(hash>>registerBits)+1, 1<<rankBits-1)
	return h.put(cells, int32(hash%(1<<sparseBits))<<rankBits|int32(rank))
}

// put adds a sparse entry.
func (h hyperLogLog) put(cells []int32, entry int32) []int32 {
	key := entry >> rankBits
	if len(cells) == registers {
		cells[key%registers] = max(cells[key%registers], entry%(1<<rankBits))
		return cells
	}
	if at := slices.IndexFunc(cells, func(cell int32) bool { return cell>>rankBits == key }); at >= 0 {
		cells[at] = max(cells[at], entry)
		return cells
	}
	if cells = append(cells, entry); len(cells) > mostSparse {
		return h.merge(make([]int32, registers), cells)
	}
	return cells
}

func (h hyperLogLog) merge(cells, other []int32) []int32 {
	switch {
	case len(other) < registers:
		for _, entry := range other {
			cells = h.put(cells, entry)
		}
	case len(cells) < registers:
		return h.merge(slices.Clone(other), cells)
	default:
		for i, rank := range other {
			cells[i] = max(cells[i], rank)
		}
	}
	return cells
}

// encode writes the magic, a byte with the register bits and the width of a rank, the estimate, and then the cells.
func (hyperLogLog) encode(dst []byte, cells []int32) []byte {
	dst = append(dst, hyperLogLogMagic...)
	if len(cells) < registers {
		estimate := max(1, linearCount(1<<sparseBits, 1<<sparseBits-len(cells)))
		dst = binary.AppendUvarint(binary.AppendUvarint(append(dst, registerBits<<4), uint64(estimate)), uint64(len(cells)))
		bucket := func(entry int32) uint32 { return vector.HashMapBucket(uint32(entry>>rankBits), len(cells)) }
		previous := int32(0)
		for _, entry := range slices.SortedStableFunc(slices.Values(cells), func(a, b int32) int { return cmp.Compare(bucket(a), bucket(b)) }) {
			dst, previous = binary.AppendUvarint(dst, uint64(entry-previous)), entry
		}
		return dst
	}
	width := bits.Len32(uint32(slices.Max(cells)))
	dst = binary.AppendUvarint(append(dst, registerBits<<4|byte(width)), uint64(denseEstimate(cells)))
	var pending, held int
	for _, rank := range cells {
		if pending, held = pending<<width|int(rank), held+width; held >= 8 {
			held -= 8
			dst = append(dst, byte(pending>>held))
		}
	}
	return dst
}

func hyperLogLogEstimate(encoded []byte) (int64, bool) {
	estimate, size := binary.Uvarint(encoded[min(len(encoded), len(hyperLogLogMagic)+1):])
	return int64(estimate), size > 0
}

func linearCount(slots, empty int) int64 {
	return int64(math.Round(float64(slots) * math.Log(float64(slots)/float64(empty))))
}

func denseEstimate(ranks []int32) int64 {
	const alpha = float32(0.7213) / (1 + float32(1.079)/registers)
	sum, empty := 0.0, 0
	for _, rank := range ranks {
		sum, empty = sum+math.Ldexp(1, -int(rank)), empty+int(vector.Bit(rank == 0))
	}
	if empty > 0 && linearCount(registers, empty) < linearBelow {
		return linearCount(registers, empty)
	}
	raw := int64(float64(alpha) * registers * registers / sum)
	if raw > 5*registers {
		return raw
	}
	distance := func(point [2]float64) float64 { return math.Abs(point[0] - float64(raw)) }
	nearest := slices.SortedFunc(slices.Values(biases()), func(a, b [2]float64) int { return cmp.Compare(distance(a), distance(b)) })
	bias := 0.0
	for _, point := range nearest[:biasNeighbours] {
		bias += point[1]
	}
	return raw - int64(bias/biasNeighbours+0.5)
}

// biasTable is the paper's measurements for 1,024 registers: on each line, a raw estimate and its bias.
//
//go:embed bit_vector_bias.tsv
var biasTable string

var biases = sync.OnceValue(func() [][2]float64 {
	numbers := strings.Fields(biasTable)
	points := make([][2]float64, len(numbers)/2)
	for i, number := range numbers {
		points[i/2][i%2], _ = strconv.ParseFloat(number, 64) // the table has only numbers
	}
	return points
})
