package orc

import (
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/columnar"
)

// The fields of a column's statistics.
const (
	countField protowire.Number = iota + 1
	integerField
	doubleField
	stringField
	booleanField
	decimalField
	dateField
	binaryField
	timestampField
	hasNullField
)

// boundsField is the one that describes the values of a type, or 0.
func boundsField(t types.Type) protowire.Number {
	switch {
	case t.IsInteger():
		return integerField
	case t.IsFloating():
		return doubleField
	case t.IsText():
		return stringField
	}
	return map[types.Kind]protowire.Number{
		types.BooleanKind: booleanField, types.DecimalKind: decimalField, types.DateKind: dateField,
		types.BinaryKind: binaryField, types.TimestampKind: timestampField, types.TimestampTZKind: timestampField,
	}[t.Kind]
}

// covering drops the statistics of a stripe or a file unless they have counted all its rows. The Java writer gathers
// them as it makes the row index, so with no index, as in a streamed delta, they describe no rows.
func covering(statistics [][]byte, rows int64) [][]byte {
	var p protoReader
	var counted int64
	if len(statistics) > 0 {
		p.flat(statistics[0], &counted)
	}
	if counted != rows {
		return nil
	}
	return statistics
}

// claim reads a column's statistics, and also returns how many values are not NULL, or -1.
func claim(n *node, data []byte) (c columnar.Claim, count int64) {
	var p protoReader
	c, count = columnar.Claim{Type: n.sqlType, Hybrid: true}, -1
	for field := range p.fields(data) {
		switch field.number {
		case countField:
			count = field.size()
		case hasNullField:
			c.NoNulls = field.value == 0
		case boundsField(n.sqlType):
			p.bounds(&c, field, count)
		}
	}
	if p.malformed {
		return columnar.Claim{Type: n.sqlType}, -1
	}
	// With no values, Java's writer gives its starting bounds or none.
	c.AllNulls, c.Bounded = count == 0, c.Bounded && count != 0
	return c, count
}

// claimOfRows drops statistics whose count shows that they are not of these rows.
func claimOfRows(n *node, data []byte, rows int64) columnar.Claim {
	c, count := claim(n, data)
	if count > rows || c.NoNulls && count < rows {
		return columnar.Claim{Type: n.sqlType}
	}
	return c
}

// summarize is what can be trusted of the statistics of a column, which the file may lack.
func (f *footer) summarize(n *node, as types.Type, data []byte) (s columnar.Summary, count int64) {
	if n == nil {
		return columnar.Summary{AllNulls: true}, 0
	}
	c, count := claim(n, data)
	return f.writer.Trust(c, as), count
}

func (p *protoReader) bounds(c *columnar.Claim, statistics protoField, count int64) {
	const sumField = 3
	first := protowire.Number(1)
	if statistics.number == timestampField {
		first = 3 // the two before depend on the writer's zone
	}
	c.Min, c.Max = vector.Null(c.Type), vector.Null(c.Type)
	for f := range p.fields(statistics.bytes) {
		switch {
		case statistics.number == booleanField:
			if trues := p.appendNumbers(nil, f); len(trues) == 1 && trues[0] <= count {
				c.Min, c.Max = vector.BoolValue(trues[0] == count), vector.BoolValue(trues[0] > 0)
			}
		case f.number == first:
			c.Min = bound(statistics.number, f, c.Type, -1)
		case f.number == first+1:
			c.Max = bound(statistics.number, f, c.Type, 1)
		case f.number == sumField && statistics.number == doubleField:
			// A group that starts with NaN has it as both bounds, and adds nothing to those of its stripe.
			c.SawNaN = math.IsNaN(math.Float64frombits(f.value))
		}
	}
	c.Bounded = true
}

// bound decodes a minimum, for which outward is -1, or a maximum. It gives NULL for one that is no value of the type.
func bound(kind protowire.Number, f protoField, t types.Type, outward int64) vector.Value {
	value := vector.Value{Type: t}
	switch kind {
	case integerField, dateField:
		value.Int = f.signed()
	case doubleField:
		value.Float = math.Float64frombits(f.value)
		if t.Kind == types.FloatKind { // a writer may compare a value before it is rounded
			value.Float = float64(float32(value.Float))
		}
	case stringField:
		value.Text = string(f.bytes)
	case decimalField:
		return vector.ParseValue(t, string(f.bytes))
	case timestampField: // in milliseconds, rounded either way, and a value before 1970 may be read a second off
		value.Wide = datetime.FromMillis(f.signed() + outward*(time.Second.Milliseconds()+1))
	default:
		value.Null = true
	}
	return value
}

// summarizeStripe reads the current stripe's statistics of one of the table's columns.
func (r *reader) summarizeStripe(index int) columnar.Summary {
	c, f := r.columns[index], r.footer
	if c == nil || c.node == nil {
		return columnar.Summary{AllNulls: c != nil}
	}
	stated := claimOfRows(c.node, statisticsOf(c.node, f.stripeStatistics[r.number]), f.stripes[r.number].rows)
	return f.writer.Trust(stated, r.Table[index].Type)
}

func statisticsOf(n *node, all [][]byte) []byte {
	if n == nil || n.id >= len(all) {
		return nil
	}
	return all[n.id]
}

// decodedSize is the bytes of all the values in a column, as far as its statistics tell.
func decodedSize(n *node, all [][]byte) (length int64) {
	const countField, slotBytes = 1, 8
	var p protoReader
	for field := range p.fields(statisticsOf(n, all)) {
		if field.number == countField {
			length += slotBytes * int64(field.value)
		}
		if field.number != stringField && field.number != binaryField {
			continue
		}
		for f := range p.fields(field.bytes) {
			if field.number == stringField && f.number == 3 || field.number == binaryField && f.number == 1 {
				length += f.signed()
			}
		}
	}
	for _, child := range n.children {
		length += decodedSize(child, all)
	}
	return length
}

// summarizeGroup reads the index's statistics of a group of rows.
func (r *reader) summarizeGroup(index, group int) (s columnar.Summary, err error) {
	c, t := r.columns[index], r.Table[index].Type
	if c == nil || c.node == nil || !columnar.Comparable(c.sqlType, t) {
		return s, nil
	}
	if err := r.ready(c); err != nil || !c.indexed() {
		return s, err
	}
	_, statistics, err := c.entry(group)
	stride := r.footer.stride
	stated := claimOfRows(c.node, statistics, min(stride, r.footer.stripes[r.number].rows-int64(group)*stride))
	if r.stripe.columns[c.id].streams[bloomStream].length > 0 { // the older kind hashed text in the writer's charset
		stated.MayHold = func(value vector.Value) bool {
			if c.blooms == nil {
				c.blooms, _ = r.stripe.entries(c.id, bloomStream) // a filter that cannot be read rules out nothing
			}
			return group >= len(c.blooms) || parseBloom(c.blooms[group]).mayHold(value)
		}
	}
	return r.footer.writer.Trust(stated, t), err
}

// Describe implements [format.Describer].
func (s *scanner) Describe(path string, size int64) (format.Statistics, error) {
	all := format.Statistics{Exact: true, Columns: map[int]format.ColumnStatistics{}}
	if size == 0 {
		return all, nil
	}
	f, err := s.Read(format.Piece{Path: path, Size: size})
	r := reader{scanner: s}
	if err == nil {
		err = format.FileError(path, r.bind(f))
	}
	if err != nil {
		return all, err
	}
	for _, e := range f.extents {
		all.Rows += e.Rows
	}
	for _, i := range s.Needed {
		n, t := r.columns[i].node, s.Table[i].Type
		if summary, count := f.summarize(n, t, statisticsOf(n, f.statistics)); count >= 0 {
			column := summary.Statistics(t)
			column.Nulls = all.Rows - count
			all.Columns[i] = column
		}
	}
	return all, nil
}

// tally is the statistics that a writer keeps.
type tally struct {
	columnar.Bounds
	count   int64
	sum     int64 // of lengths, or of true values
	hasNull bool
}

func (t *tally) merge(other tally) {
	t.Merge(other.Bounds)
	t.count, t.sum, t.hasNull = t.count+other.count, t.sum+other.sum, t.hasNull || other.hasNull
}

func (t *tally) encode(of types.Type) message {
	var m message
	field := boundsField(of)
	switch low, high := t.Min, t.Max; {
	case field == booleanField:
		m = m.packed(1, []int64{t.sum})
	case field == binaryField:
		m = m.signed(1, t.sum)
	case !t.Seen:
	case field == integerField || field == dateField:
		m = m.signed(1, low.Int).signed(2, high.Int)
	case field == doubleField:
		m = m.double(1, low.Float).double(2, high.Float)
		if t.HasNaN {
			m = m.double(3, math.NaN()) // such a sum is how readers know
		}
	case field == stringField:
		m = m.bytes(1, []byte(low.Text)).bytes(2, []byte(high.Text)).signed(3, t.sum)
	case field == decimalField:
		m = m.bytes(1, []byte(low.String())).bytes(2, []byte(high.String()))
	default:
		first, last := low.Wide.Hi*1000+int64(low.Wide.Lo/1e6), high.Wide.Hi*1000+int64(high.Wide.Lo/1e6)
		m = m.signed(1, first).signed(2, last).signed(3, first).signed(4, last)
	}
	all := message{}.number(countField, t.count)
	if field != 0 {
		all = all.bytes(field, m)
	}
	return all.number(hasNullField, vector.Bit(t.hasNull))
}
