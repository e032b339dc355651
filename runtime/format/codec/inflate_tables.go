package codec

import "math/bits"

// huffmanEntry is what the next bits of the input mean. From the lowest byte up it holds how many bits to take, how many of
// those are the code (the rest add to the value), the flags below, and in the upper half the value.
type huffmanEntry uint32

const (
	literalByte huffmanEntry = 1 << (12 + iota)
	toSubtable               // for a code that is longer than the table is wide. The value is where that starts, and codeBits its width
	endOfBlock
	invalidCode
)

func (e huffmanEntry) allBits() uint  { return uint(e & 0xff) }
func (e huffmanEntry) codeBits() uint { return uint(e >> 8 & 0xf) }
func (e huffmanEntry) base() int      { return int(e >> 16) }

const (
	maxCodeBits  = 15
	literalBits  = 11
	distanceBits = 8

	literalSymbols  = 288
	distanceSymbols = 32
	// A subtable holds two codes or more, and has room for the longest.
	literalEntries  = 1<<literalBits + literalSymbols/2<<(maxCodeBits-literalBits)
	distanceEntries = 1<<distanceBits + distanceSymbols/2<<(maxCodeBits-distanceBits)
)

// meaning gives a symbol's entry as if its code had no bits.
func meaning(base, extraBits int) huffmanEntry { return huffmanEntry(base<<16 | extraBits) }

func literalMeaning(symbol int) huffmanEntry {
	switch n := symbol - 257; {
	case symbol < 256:
		return meaning(symbol, 0) | literalByte
	case symbol == 256:
		return endOfBlock
	case n < 8:
		return meaning(n+3, 0)
	case n < 28:
		return meaning(3+(4+n&3)<<(n/4-1), n/4-1)
	case n == 28:
		return meaning(258, 0)
	}
	return invalidCode
}

func distanceMeaning(symbol int) huffmanEntry {
	switch {
	case symbol < 4:
		return meaning(symbol+1, 0)
	case symbol < 30:
		return meaning(1+(2+symbol&1)<<(symbol/2-1), symbol/2-1)
	}
	return invalidCode
}

// buildTable takes the length of each symbol's code. Like zlib, it wants every sequence of bits to be a code, unless there
// is no code or one of one bit.
func buildTable(table []huffmanEntry, width int, lengths []uint8, meaningOf func(symbol int) huffmanEntry) bool {
	var counts, next [maxCodeBits + 1]int
	for _, length := range lengths {
		counts[length]++
	}
	used, longest := 0, 0 // used is in codes of the greatest length
	for length := 1; length <= maxCodeBits; length++ {
		next[length] = used >> (maxCodeBits - length)
		if used += counts[length] << (maxCodeBits - length); counts[length] > 0 {
			longest = length
		}
	}
	if used != 1<<maxCodeBits && (longest > 1 || counts[1] > 1) {
		return false
	}
	for i := range table[:1<<width] {
		table[i] = invalidCode
	}
	end := 1 << width
	for symbol, n := range lengths {
		if n == 0 {
			continue
		}
		length, part := int(n), table[:1<<width]
		code := int(bits.Reverse16(uint16(next[length])) >> (16 - length))
		next[length]++
		if length > width {
			link, size := &part[code&(1<<width-1)], 1<<(longest-width)
			if *link&toSubtable == 0 {
				*link, end = meaning(end, width)|huffmanEntry(longest-width)<<8|toSubtable, end+size
			}
			part, code, length = table[link.base():][:size], code>>width, length-width
		}
		for entry := meaningOf(symbol) + huffmanEntry(length<<8|length); code < len(part); code += 1 << length {
			part[code] = entry
		}
	}
	return true
}

func (f *inflater) setTables(literals, distances []uint8) bool {
	return buildTable(f.literals[:], literalBits, literals, literalMeaning) && buildTable(f.distances[:], distanceBits, distances, distanceMeaning)
}

func (f *inflater) fixedTables() bool {
	var lengths [literalSymbols + distanceSymbols]uint8
	at := 0
	for _, run := range [...]struct{ end, length int }{{144, 8}, {256, 9}, {280, 7}, {literalSymbols, 8}, {len(lengths), 5}} {
		for ; at < run.end; at++ {
			lengths[at] = uint8(run.length)
		}
	}
	return f.setTables(lengths[:literalSymbols], lengths[literalSymbols:])
}

// dynamicTables reads a block's code lengths, which have a code of their own.
func (f *inflater) dynamicTables() bool {
	const width, again, fewZeros, manyZeros = 7, 16, 17, 18
	literals, distances, known := f.take(5)+257, f.take(5)+1, f.take(4)+4
	order := [...]int{again, fewZeros, manyZeros, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var ownLengths [len(order)]uint8
	for _, symbol := range order[:known] {
		f.refill()
		ownLengths[symbol] = uint8(f.take(3))
	}
	var table [1 << width]huffmanEntry
	if !buildTable(table[:], width, ownLengths[:], func(symbol int) huffmanEntry { return meaning(symbol, 0) }) {
		return false
	}
	lengths := make([]uint8, 0, 2*literalSymbols)
	for len(lengths) < literals+distances {
		f.refill()
		entry, length := f.symbol(table[:], width)
		times := 1
		switch {
		case entry&invalidCode != 0 || length == again && len(lengths) == 0:
			return false
		case length == again:
			length, times = int(lengths[len(lengths)-1]), 3+f.take(2)
		case length == fewZeros:
			length, times = 0, 3+f.take(3)
		case length == manyZeros:
			length, times = 0, 11+f.take(7)
		}
		for range times {
			lengths = append(lengths, uint8(length))
		}
	}
	return len(lengths) == literals+distances && f.setTables(lengths[:literals], lengths[literals:])
}
