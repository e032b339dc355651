package metaserver

import (
	"encoding/binary"
	"unicode/utf16"
)

// registered names the classes that Kryo writes by number.
var registered = map[uint64]string{
	0: "null", 2: "int", 3: "string", 4: "float", 5: "boolean", 6: "byte", 8: "short", 9: "long", 10: "double", 12: "java.sql.Date",
}

// kryo reads until something is not as expected, and then gives zero values.
type kryo struct {
	data    string
	newer   bool // it is Hive 4's, which names the class of the root, and spells lists, numbers and times in other ways
	failed  bool
	classes []string  // those that have been named
	objects []*string // those that later ones may refer to. The nodes, lists and functions are nil
}

func (r *kryo) require(condition bool) {
	if !condition {
		r.data, r.failed = "", true
	}
}

func (r *kryo) bytes(n int) []byte {
	if r.require(n <= len(r.data)); r.failed {
		return make([]byte, n)
	}
	taken := []byte(r.data[:n])
	r.data = r.data[n:]
	return taken
}

// unsigned has seven bits in each byte, but all eight in a ninth.
func (r *kryo) unsigned() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := uint64(r.bytes(1)[0])
		if b < 0x80 || shift == 56 {
			return n | b<<shift
		}
		n |= b & 0x7f << shift
	}
}

func (r *kryo) signed() int64 {
	n := r.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}

// order is that of the numbers of a fixed width.
func (r *kryo) order() binary.ByteOrder {
	if r.newer {
		return binary.LittleEndian
	}
	return binary.BigEndian
}

func (r *kryo) short() int16 { return int16(r.order().Uint16(r.bytes(2))) }

// flagged is a number whose first byte has a flag and only six of its bits.
func (r *kryo) flagged() (n uint64, flag bool) {
	first := r.bytes(1)[0]
	if n = uint64(first & 0x3f); first&0x40 != 0 {
		n |= r.unsigned() << 6
	}
	return n, first >= 0x80
}

// text is ASCII whose last byte is marked, or else a count and so many units of UTF-16, each spelt as UTF-8 would.
func (r *kryo) text() string {
	if r.data != "" && r.data[0] < 0x80 {
		ascii := r.bytes(1)
		for !r.failed && ascii[len(ascii)-1] < 0x80 {
			ascii = append(ascii, r.bytes(1)...)
		}
		ascii[len(ascii)-1] &= 0x7f
		return string(ascii)
	}
	count, _ := r.flagged()
	var units []uint16
	for ; count > 1 && !r.failed; count-- {
		unit, more := uint16(r.bytes(1)[0]), 0
		if unit >= 0xe0 {
			unit, more = unit&0x0f, 2
		} else if unit >= 0x80 {
			unit, more = unit&0x1f, 1
		}
		for _, b := range r.bytes(more) {
			unit = unit<<6 | uint16(b&0x3f)
		}
		units = append(units, unit)
	}
	return string(utf16.Decode(units))
}

func (r *kryo) class() string {
	const byName = 1
	if number := r.unsigned(); number != byName {
		return registered[number]
	}
	at := r.unsigned()
	if at == uint64(len(r.classes)) {
		r.classes = append(r.classes, r.text())
	}
	if r.require(at < uint64(len(r.classes))); r.failed {
		return ""
	}
	return r.classes[at]
}

// shared reads an object that is null, or has been read before, or follows. It stands for a text.
func (r *kryo) shared(read func() string) string {
	const null, follows = 0, 1
	switch mark := r.unsigned(); {
	case mark == null:
	case mark == follows:
		at := len(r.objects)
		r.objects = append(r.objects, nil)
		text := read()
		r.objects[at] = &text
		return text
	case mark-2 < uint64(len(r.objects)) && r.objects[mark-2] != nil:
		return *r.objects[mark-2]
	default:
		r.require(false)
	}
	return ""
}

// fresh starts an object that must follow. A tree that shared its nodes could be far larger than its bytes.
func (r *kryo) fresh() {
	r.require(r.unsigned() == 1)
	r.objects = append(r.objects, nil)
}
