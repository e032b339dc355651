package codec

import (
	"encoding/binary"
	"errors"
	"io"
	"sync"
)

// Deflate (RFC 1951) from one buffer to another. A streaming decoder takes its input a byte at a time and copies all
// output through a window. With both buffers at hand, neither is needed.

var errBadDeflate = errors.New("the deflated data is corrupt")

// inflater holds the tables of a block, and the place in the input.
type inflater struct {
	deflateBits
	literals  [literalEntries]huffmanEntry
	distances [distanceEntries]huffmanEntry
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// deflateBits gives zeros past the end of its input, which overran then tells of.
type deflateBits struct {
	src   []byte
	at    int
	bits  uint64 // the next ones, from the lowest. Those above count are either right or 0
	count uint
}

// refill makes at least 56 bits ready.
func (r *deflateBits) refill() {
	if r.at+8 <= len(r.src) {
		r.bits |= binary.LittleEndian.Uint64(r.src[r.at:]) << r.count
		r.at, r.count = r.at+int(63-r.count)>>3, r.count|56
		return
	}
	for ; r.count < 56; r.at, r.count = r.at+1, r.count+8 {
		if r.at < len(r.src) {
			r.bits |= uint64(r.src[r.at]) << r.count
		}
	}
}

// take needs n bits to be ready.
func (r *deflateBits) take(n uint) int {
	value := r.bits & (1<<n - 1)
	r.bits, r.count = r.bits>>n, r.count-n
	return int(value)
}

// position is that of the first byte of which no bit has been taken.
func (r *deflateBits) position() int { return r.at - int(r.count>>3) }

func (r *deflateBits) overran() bool { return r.position() > len(r.src) }

// symbol takes one code, and gives its entry and its value.
func (r *deflateBits) symbol(table []huffmanEntry, width uint) (huffmanEntry, int) {
	entry := table[r.bits&(1<<width-1)]
	if entry&toSubtable != 0 {
		r.take(width)
		entry = table[entry.base()+int(r.bits&(1<<entry.codeBits()-1))]
	}
	return entry, entry.base() + r.take(entry.allBits())>>entry.codeBits()
}

func inflate(dst, src []byte) (int, error) {
	n, _, err := inflatePrefix(dst, src)
	return n, err
}

// inflatePrefix also tells how much of src the stream took.
func inflatePrefix(dst, src []byte) (written, read int, err error) {
	f := inflaters.Get().(*inflater)
	defer inflaters.Put(f)
	f.deflateBits = deflateBits{src: src}
	for last := false; !last && err == nil && !f.overran(); {
		const stored, fixed, dynamic = 0, 1, 2
		f.refill()
		last = f.take(1) == 1
		switch kind := f.take(2); {
		case kind == stored:
			written, err = f.storedBlock(dst, written)
		case kind == fixed && f.fixedTables(), kind == dynamic && f.dynamicTables():
			written, err = f.codedBlock(dst, written)
		default:
			err = errBadDeflate
		}
	}
	if f.overran() {
		err = io.ErrUnexpectedEOF
	}
	read, f.src = f.position(), nil
	return written, read, err
}

func (f *inflater) storedBlock(dst []byte, d int) (int, error) {
	f.take(f.count & 7)
	length, inverse := f.take(16), f.take(16)
	start := f.position()
	f.deflateBits = deflateBits{src: f.src, at: start + length}
	switch {
	case length != inverse^0xffff || f.overran():
		return d, errBadDeflate
	case length > len(dst)-d:
		return d, errTooLong
	}
	return d + copy(dst[d:], f.src[start:start+length]), nil
}

// codedBlock takes one symbol, with every check, wherever the fast loop stops.
func (f *inflater) codedBlock(dst []byte, d int) (int, error) {
	for !f.overran() {
		d = f.inflateFast(dst, d)
		f.refill()
		entry, value := f.symbol(f.literals[:], literalBits)
		switch {
		case entry&endOfBlock != 0:
			return d, nil
		case entry&invalidCode != 0:
			return d, errBadDeflate
		case d == len(dst):
			return d, errTooLong
		case entry&literalByte != 0:
			dst[d], d = byte(value), d+1
			continue
		}
		entry, distance := f.symbol(f.distances[:], distanceBits)
		if entry&invalidCode != 0 || distance > d {
			return d, errBadDeflate
		}
		if value > len(dst)-d {
			return d, errTooLong
		}
		repeat(dst, d, distance, value)
		d += value
	}
	return d, io.ErrUnexpectedEOF
}

// repeat copies to dst[d:] from some distance before, which may be less than the length.
func repeat(dst []byte, d, distance, length int) {
	for from, end := d-distance, d+length; d < end; {
		d += copy(dst[d:end], dst[from:d])
	}
}
