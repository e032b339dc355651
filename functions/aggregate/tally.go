package aggregate

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// tally counts how often each group has each number.
//
// A row's number is only appended to its group. A large group is settled from time to time: sorted, with equal numbers
// added up. So its size follows its different numbers, and not its rows.
type tally struct {
	bags       []numberBag // by group; those past the end keep their buffers for later groups
	used, held int         // the bytes of their numbers, and of their buffers

	keys, rows   []int64
	work, summed []counted
	counts       []int64
}

type numberBag struct {
	loose   []int64   // a row for each
	counted []counted // with the rows of each
	settled int       // how many of those are in order and different
}

// counted is an integer, or a float as [floatKeys] gives it, and how many rows have it.
type counted struct{ key, rows int64 }

// leastSettled is the fewest numbers that are worth settling to save memory.
const leastSettled = 1 << 15

func (b *numberBag) size() int { return 8*cap(b.loose) + 16*cap(b.counted) }

func (t *tally) Grow(groups int) {
	if groups > len(t.bags) {
		t.bags = slices.Grow(t.bags, groups-len(t.bags))[:groups]
	}
}

func (t *tally) Update(groups []int32, args []*vector.Vector) error {
	v, keys := args[0], args[0].Ints
	if v.Layout == vector.FloatLayout {
		t.keys = floatKeys(t.keys, v.Floats)
		keys = t.keys
	}
	hasNulls := v.HasNulls()
	for i, group := range groups {
		if hasNulls && v.IsNull(i) {
			continue
		}
		b := &t.bags[group]
		if len(b.loose) == cap(b.loose) {
			t.makeRoom(b, 1, 0)
		}
		b.loose = append(b.loose, keys[i])
		t.used += 8
	}
	return nil
}

// makeRoom readies a bag for more numbers of each kind. It settles a large one that has tripled.
func (t *tally) makeRoom(b *numberBag, loose, counted int) {
	if len(b.loose)+len(b.counted) >= max(leastSettled, 3*b.settled) {
		t.settle(b)
	}
	t.held -= b.size()
	b.loose = vector.Extended(b.loose, max(loose, 4-len(b.loose)))[:len(b.loose)]
	b.counted = slices.Grow(b.counted, counted)
	t.held += b.size()
}

// StateType holds the sizes of a bag's two lists, and their numbers, packed.
func (t *tally) StateType() types.Type { return stateOf(types.Int, types.Int, types.Binary) }

func (t *tally) States(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	packed := out.Children[2]
	for i, b := range t.bags[from:to] {
		out.Children[0].Ints[i], out.Children[1].Ints[i] = int64(len(b.loose)), int64(len(b.counted))
		t.keys, t.rows = t.keys[:0], t.rows[:0]
		for _, entry := range b.counted {
			t.keys, t.rows = append(t.keys, entry.key), append(t.rows, entry.rows)
		}
		data := vector.AppendNumbers(packed.Data, b.loose)
		if len(b.counted) > 0 {
			data = vector.AppendNumbers(vector.AppendNumbers(data, t.keys), t.rows)
		}
		if len(data) > vector.MaxData {
			return errTooLarge
		}
		packed.SetAppended(i, data)
	}
	return nil
}

func (t *tally) Merge(groups []int32, states *vector.Vector) error {
	for i, group := range groups {
		b, loose, n := &t.bags[group], int(states.Children[0].Ints[i]), int(states.Children[1].Ints[i])
		t.makeRoom(b, loose, n)
		t.used += 8*loose + 16*n
		b.loose = b.loose[:len(b.loose)+loose]
		data := vector.ReadNumbers(b.loose[len(b.loose)-loose:], states.Children[2].Bytes(i))
		if n == 0 {
			continue
		}
		t.keys, t.rows = vector.Sized(t.keys, n), vector.Sized(t.rows, n)
		vector.ReadNumbers(t.rows, vector.ReadNumbers(t.keys, data))
		for j, key := range t.keys {
			b.counted = append(b.counted, counted{key, t.rows[j]})
		}
	}
	return nil
}

// Reset keeps the buffers unless they are large, because fresh memory costs more than all else that a tally does.
func (t *tally) Reset() {
	const mostKept = 8 << 20
	for i := range t.bags {
		b := &t.bags[i]
		b.loose, b.counted, b.settled = b.loose[:0], b.counted[:0], 0
	}
	if t.bags, t.used = t.bags[:0], 0; t.held > mostKept {
		t.bags, t.held = nil, 0
	}
}

func (t *tally) Size() int { return int(unsafe.Sizeof(numberBag{}))*len(t.bags) + t.used }

// sorted is a bag's different numbers, ascending. It is valid until the next call.
func (t *tally) sorted(b *numberBag) []counted {
	t.work = vector.Sized(t.work, len(b.loose)+len(b.counted))
	for i, key := range b.loose {
		t.work[i] = counted{key, 1}
	}
	copy(t.work[len(b.loose):], b.counted)
	t.summed = vector.Sized(t.summed, len(t.work))
	return t.summed[:t.addUp(t.summed, t.work)]
}

func (t *tally) settle(b *numberBag) {
	t.held, t.used = t.held-b.size(), t.used-8*len(b.loose)-16*len(b.counted)
	b.counted = append(b.counted[:0], t.sorted(b)...)
	b.loose, b.settled = b.loose[:0], len(b.counted)
	t.held, t.used = t.held+b.size(), t.used+16*len(b.counted)
}

// addUp writes the different keys of src to dst in order, and returns how many there are. It spoils src.
func (t *tally) addUp(dst, src []counted) (n int) {
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for _, entry := range src {
		least, most = min(least, entry.key), max(most, entry.key)
	}
	const slotsPerEntry = 8 // that are still quicker to pass over than the entry is to sort
	if spread := uint64(most - least); spread < slotsPerEntry*uint64(len(src)) {
		t.counts = vector.Sized(t.counts, int(spread)+1)
		counts := t.counts
		clear(counts)
		for _, entry := range src {
			counts[entry.key-least] += entry.rows
		}
		for offset, rows := range counts { // the last is not 0, so n stays within dst
			dst[n] = counted{least + int64(offset), rows}
			n += int(vector.Bit(rows != 0))
		}
		return n
	}
	for _, entry := range sortCounted(src, dst, least, most) {
		if n > 0 && dst[n-1].key == entry.key {
			dst[n-1].rows += entry.rows
		} else {
			dst[n] = entry
			n++
		}
	}
	return n
}

// sortCounted returns the entries by key, in their own memory or in spare.
func sortCounted(entries, spare []counted, least, most int64) []counted {
	const digitBits, fewEntries = 8, 64
	if len(entries) < fewEntries {
		slices.SortFunc(entries, func(a, b counted) int { return cmp.Compare(a.key, b.key) })
		return entries
	}
	for shift := 0; shift < bits.Len64(uint64(most-least)); shift += digitBits {
		var places [1 << digitBits]int
		for _, entry := range entries {
			places[uint8((entry.key-least)>>(shift&63))]++
		}
		start := 0
		for digit, count := range &places {
			places[digit], start = start, start+count
		}
		for _, entry := range entries {
			place := &places[uint8((entry.key-least)>>(shift&63))]
			spare[*place] = entry
			*place++
		}
		entries, spare = spare, entries
	}
	return entries
}
