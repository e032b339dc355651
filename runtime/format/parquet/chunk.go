package parquet

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format/columnar"
)

const (
	pageEntries   = 32 << 10
	pageSize      = 256 << 10
	maxDictionary = 1 << 20
	maxBound      = 1 << 10 // bytes of a minimum or maximum
)

// chunkWriter gathers a primitive column's pages until its row group ends. It starts with a dictionary, and gives that
// up for the rest of the chunk when it grows large or does not pay.
type chunkWriter struct {
	file *writer
	place
	sqlType  types.Type
	physical meta.Type
	width    int // of a decimal

	chunkState
	dictionary *columnar.Dictionary
	pages      []byte

	// The page that is being filled.
	entries, present int
	defs, reps       []int32 // defs is empty for as long as every entry has a value
	codes            []int32 // or booleans
	plain            []byte

	rows []int32
}

type chunkState struct {
	started, coding      bool
	codedPages, anyPlain bool
	values, nulls, size  int64 // the size is before compression
	bounds               columnar.Bounds
}

func (c *chunkWriter) buffered() int {
	size := len(c.pages) + len(c.plain) + 4*(len(c.defs)+len(c.reps)+len(c.codes))
	if c.dictionary != nil {
		size += c.dictionary.Size()
	}
	return size
}

// release frees the memory of a chunk that has been finished.
func (c *chunkWriter) release() {
	c.dictionary.Free()
	c.dictionary, c.pages, c.defs, c.reps, c.codes, c.plain, c.rows = nil, nil, nil, nil, nil, nil, nil
}

// addRows adds rows of a column that is not nested.
func (c *chunkWriter) addRows(v *vector.Vector, rows []int32) error {
	if v.HasNulls() || len(c.defs) > 0 {
		c.spellDefs()
		for _, row := range rows {
			c.defs = append(c.defs, int32(vector.Bit(!v.IsNull(int(row)))))
		}
		c.rows = columnar.Present(c.rows[:0], v, rows)
		return c.add(len(rows), v, c.rows)
	}
	return c.add(len(rows), v, rows)
}

func (c *chunkWriter) spellDefs() {
	if len(c.defs) == 0 {
		c.defs = vector.Sized(c.defs, c.entries)
		fill(c.defs, c.def)
	}
}

func (c *chunkWriter) addEntries(v *vector.Vector, e *entries) error {
	c.defs, c.reps = append(c.defs, e.defs...), append(c.reps, e.reps...)
	c.rows = slices.DeleteFunc(append(c.rows[:0], e.rows...), func(row int32) bool { return row == absent })
	return c.add(len(e.rows), v, c.rows)
}

// add takes the values of some entries, whose levels have been added.
func (c *chunkWriter) add(entries int, v *vector.Vector, rows []int32) error {
	if !c.started {
		c.started, c.coding = true, c.file.dictionaries && c.physical != meta.Boolean
		if c.coding && c.dictionary == nil {
			c.dictionary = columnar.NewDictionary(c.sqlType)
		}
	}
	c.entries, c.present = c.entries+entries, c.present+len(rows)
	switch {
	case c.coding:
		c.codes = c.dictionary.Append(c.codes, v, rows)
		const sample = 8 << 10
		if !c.codedPages && c.present >= sample && c.dictionary.Values.Len() > c.present/100*97 {
			c.dropDictionary()
		}
	case c.physical == meta.Boolean:
		for _, row := range rows {
			c.codes = append(c.codes, int32(v.Ints[row]))
		}
		c.bounds.Add(v, rows)
	default:
		c.plain = c.appendPlain(c.plain, v, rows)
		c.bounds.Add(v, rows)
	}
	full := c.coding && c.dictionary.Values.Size() > maxDictionary
	if !full && c.entries < pageEntries && len(c.plain) < pageSize {
		return nil
	}
	err := c.endPage()
	c.coding = c.coding && !full
	return err
}

// dropDictionary rewrites the first page with no dictionary.
func (c *chunkWriter) dropDictionary() {
	c.plain = c.appendPlain(c.plain, c.dictionary.Values, c.codes)
	c.bounds.Add(c.dictionary.Values, c.codes)
	c.coding, c.codes = false, c.codes[:0]
	c.dictionary.Reset()
}

func (c *chunkWriter) codeWidth() int { return widthOf(int32(max(c.dictionary.Values.Len()-1, 1))) }

// dictionaryPays compares the page's size each way, with every value as long as the average in the dictionary.
func (c *chunkWriter) dictionaryPays() bool {
	values := c.dictionary.Values
	each := max(physicalTypes[c.physical].width, c.width)
	if c.physical == meta.ByteArray {
		each = 4 + len(values.Data)/max(values.Len(), 1)
	}
	return values.Len()*each+c.present*c.codeWidth()/8 < c.present*each
}

// scratch is the memory in which a page is put together. Writers share it, since many may be open at once.
type scratch struct{ body, packed []byte }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func appendLevels(dst []byte, levels []int32, most int32) []byte {
	start := len(dst)
	dst = appendHybrid(append(dst, 0, 0, 0, 0), levels, widthOf(most))
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}

func (c *chunkWriter) endPage() (err error) {
	if c.entries == 0 {
		return nil
	}
	if c.coding && !c.codedPages && !c.dictionaryPays() {
		c.dropDictionary()
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.body = s.body[:0]
	if c.rep > 0 {
		s.body = appendLevels(s.body, c.reps, c.rep)
	}
	if c.def > 0 {
		c.spellDefs()
		s.body = appendLevels(s.body, c.defs, c.def)
	}
	page := meta.DataPageHeader{NumValues: int32(c.entries), DefinitionLevelEncoding: meta.RLE, RepetitionLevelEncoding: meta.RLE}
	switch {
	case c.coding:
		page.Encoding, c.codedPages = plainDictionary, true
		s.body = appendHybrid(append(s.body, byte(c.codeWidth())), c.codes, c.codeWidth())
	case c.physical == meta.Boolean:
		s.body, c.anyPlain = appendBits(s.body, c.codes, 1), true
	default:
		s.body, c.anyPlain = append(s.body, c.plain...), true
	}
	page.Statistics.NullCount = int64(c.entries - c.present)
	c.values, c.nulls = c.values+int64(c.entries), c.nulls+page.Statistics.NullCount
	c.entries, c.present, c.defs, c.reps, c.codes, c.plain = 0, 0, c.defs[:0], c.reps[:0], c.codes[:0], c.plain[:0]
	c.pages, err = c.appendPage(c.pages, meta.PageHeader{Type: meta.DataPage, DataPageHeader: thrift.New(page)}, s)
	return err
}

func (c *chunkWriter) appendPage(dst []byte, header meta.PageHeader, s *scratch) (_ []byte, err error) {
	packed := s.body
	if block := codecs[c.file.codec]; block != nil {
		if s.packed, err = block.Compress(s.packed[:0], s.body); err != nil {
			return nil, err
		}
		packed = s.packed
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(s.body)), int32(len(packed))
	header.CRC = int32(crc32.ChecksumIEEE(packed))
	encoded, err := thrift.Marshal(&protocol, &header)
	c.size += int64(len(encoded) + len(s.body))
	return append(append(dst, encoded...), packed...), err
}

// finish writes the chunk to the file.
func (c *chunkWriter) finish() (chunk meta.ColumnChunk, err error) {
	if err := c.endPage(); err != nil {
		return chunk, err
	}
	start := c.file.written
	m := meta.ColumnMetaData{
		Type: c.physical, PathInSchema: c.path, Codec: c.file.codec, NumValues: c.values, Encoding: []meta.Encoding{meta.RLE},
	}
	if c.anyPlain {
		m.Encoding = append(m.Encoding, meta.Plain)
	} else {
		m.Statistics.DistinctCount = int64(c.dictionary.Values.Len())
	}
	if c.codedPages {
		m.Encoding, m.DictionaryPageOffset = append(m.Encoding, plainDictionary), start
		if err := c.writeDictionary(); err != nil {
			return chunk, err
		}
	}
	m.DataPageOffset = c.file.written
	err = c.file.put(c.pages)
	m.TotalCompressedSize, m.TotalUncompressedSize, m.Statistics.NullCount = c.file.written-start, c.size, c.nulls
	c.describeBounds(&m.Statistics)
	c.chunkState, c.pages = chunkState{}, c.pages[:0]
	return meta.ColumnChunk{FileOffset: start, MetaData: m}, err
}

func (c *chunkWriter) writeDictionary() error {
	s, values := scratches.Get().(*scratch), c.dictionary.Values
	defer scratches.Put(s)
	c.rows = vector.Sequence(c.rows, 0, values.Len())
	s.body = c.appendPlain(s.body[:0], values, c.rows)
	c.bounds.Add(values, c.rows)
	header := meta.DictionaryPageHeader{NumValues: int32(values.Len()), Encoding: plainDictionary}
	page, err := c.appendPage(nil, meta.PageHeader{Type: meta.DictionaryPage, DictionaryPageHeader: thrift.New(header)}, s)
	c.dictionary.Reset()
	if err != nil {
		return err
	}
	return c.file.put(page)
}

func (c *chunkWriter) describeBounds(s *meta.Statistics) {
	b := c.bounds
	if !b.Seen || b.HasNaN || c.physical == meta.Int96 || max(len(b.Min.Text), len(b.Max.Text)) > maxBound {
		return
	}
	if b.Min.Float == 0 {
		b.Min.Float = math.Copysign(0, -1) // the specification wants both zeros inside the bounds
	}
	b.Max.Float += 0
	encode := func(value vector.Value) []byte {
		v := vector.New(c.sqlType)
		v.AppendValue(value)
		plain := c.appendPlain(nil, v, []int32{0})
		if c.physical == meta.ByteArray {
			return plain[4:]
		}
		return plain
	}
	s.MinValue, s.MaxValue = encode(b.Min), encode(b.Max)
	if c.physical < meta.ByteArray {
		s.Min, s.Max = s.MinValue, s.MaxValue
	}
}

func (c *chunkWriter) appendPlain(dst []byte, v *vector.Vector, rows []int32) []byte {
	le := binary.LittleEndian
	dst = slices.Grow(dst, 8*len(rows))
	for _, row := range rows {
		switch c.physical {
		case meta.Int32:
			dst = le.AppendUint32(dst, uint32(v.Ints[row]))
		case meta.Int64:
			if v.Layout == vector.WideLayout {
				dst = le.AppendUint64(dst, uint64(columnar.Micros(v.Wides[row])))
			} else {
				dst = le.AppendUint64(dst, uint64(v.Ints[row]))
			}
		case meta.ByteArray:
			dst = append(le.AppendUint32(dst, v.Spans[row].Len), v.Bytes(int(row))...)
		case meta.Float:
			dst = le.AppendUint32(dst, math.Float32bits(float32(v.Floats[row])))
		case meta.Double:
			dst = le.AppendUint64(dst, math.Float64bits(v.Floats[row]))
		case meta.Int96:
			day, second := datetime.FloorDiv(columnar.ToHybrid(datetime.FromLocal(v.Wides[row], columnar.WriterZone()).Hi),
				datetime.SecondsPerDay)
			dst = le.AppendUint32(le.AppendUint64(dst, uint64(second*int64(time.Second))+v.Wides[row].Lo), uint32(day+julianDayOf1970))
		case meta.FixedLenByteArray:
			if v.Layout == vector.BytesLayout {
				dst = append(dst, v.Bytes(int(row))...)
				continue
			}
			x, low := v.Decimal(int(row)), min(c.width, 8)
			if high := c.width - low; high > 0 {
				dst = binary.BigEndian.AppendUint64(dst, uint64(x.Hi)<<(64-8*high))[:len(dst)+high]
			}
			dst = binary.BigEndian.AppendUint64(dst, x.Lo<<(64-8*low))[:len(dst)+low]
		default: // a boolean, in statistics
			dst = append(dst, byte(v.Ints[row]))
		}
	}
	return dst
}
