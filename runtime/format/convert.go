package format

import (
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Conversion is a set of rules for reading a column whose type has changed since it was written.
type Conversion uint8

// The ways in which a conversion may differ from a cast.
const (
	wrapsTimes     Conversion = 1 << iota // a timestamp that an integer type cannot hold wraps
	checksRange                           // a number that an integer type cannot hold is NULL, and does not wrap
	smallBooleans                         // a BOOLEAN is spelt in small letters
	paddedDecimals                        // a DECIMAL is spelt with all of its places
	WholeDecimals                         // a DECIMAL with a fraction is no integer
	HexBytes                              // BINARY is spelt as pairs of hexadecimal digits
)

// Hive has different rules for different formats.
const (
	// CastConversion is for formats whose files have no schema, where a partition's differs from the table's.
	CastConversion    = wrapsTimes
	CheckedConversion = checksRange
	ParquetConversion = checksRange | smallBooleans
)

// Converter turns a file's values into the table's type, for one goroutine. A nil Converter changes nothing.
type Converter struct {
	rules    Conversion
	out      *vector.Vector
	children []*Converter // by position; a struct or union may have gained or lost some at its end
	built    []*vector.Vector
	blanks   []*vector.Vector // for those that it has gained
	text     []byte
}

// NewConverter returns nil if the types are the same.
func NewConverter(from, to types.Type, rules Conversion) (*Converter, error) {
	if from.Equal(to) {
		return nil, nil
	}
	if from.IsComplex() && from.Kind != to.Kind || !from.IsComplex() && !types.Castable(from, to) {
		return nil, fmt.Errorf("a column that was written as %s cannot be read as %s", from, to)
	}
	c := &Converter{rules: rules, out: vector.New(to)}
	for i, field := range to.Fields {
		if i >= len(from.Fields) {
			c.blanks = append(c.blanks, vector.New(field.Type))
			continue
		}
		child, err := NewConverter(from.Fields[i].Type, field.Type, rules)
		if err != nil {
			return nil, err
		}
		c.children = append(c.children, child)
	}
	return c, nil
}

// Convert returns v in the new type. The result is valid for as long as v is, until the next call.
func (c *Converter) Convert(v *vector.Vector) *vector.Vector {
	if c == nil {
		return v
	}
	out := c.out
	if v.Type.IsComplex() {
		return c.convertComplex(v)
	}
	out.Cast(v, vector.CastRules{})
	if spell := c.speller(v.Type.Kind); spell != nil && out.Type.IsText() {
		for i := range v.Len() {
			if !v.IsNull(i) {
				c.text = spell(c.text[:0], v, i)
				out.SetBytes(i, vector.FitText(c.text, &out.Type))
			}
		}
	}
	if c.rules&WholeDecimals != 0 && v.Type.Kind == types.DecimalKind && out.Type.IsInteger() {
		for i := range out.Ints {
			if _, places := v.Decimal(i).Trim(v.Type.Scale); places > 0 {
				out.SetNull(i)
			}
		}
	}
	if c.rules&wrapsTimes != 0 && out.Type.IsInteger() && v.Type.Kind == types.TimestampKind {
		out.Nulls.Reset()
		out.Nulls.Or(&v.Nulls)
		for i, t := range v.Wides {
			out.Ints[i] = vector.Wrap(t.Hi, out.Type.Kind)
		}
	}
	if c.rules&checksRange != 0 && out.Type.IsInteger() {
		limit := float64(uint64(1) << (vector.IntegerBits(out.Type.Kind) - 1))
		for i, x := range out.Ints {
			if v.Type.IsInteger() && v.Ints[i] != x || v.Type.IsFloating() && !(v.Floats[i] > -limit-1 && v.Floats[i] < limit) {
				out.SetNull(i)
			}
		}
	}
	return out
}

// speller is nil if a cast spells the kind as the rules want.
func (c *Converter) speller(kind types.Kind) func(dst []byte, v *vector.Vector, row int) []byte {
	switch {
	case kind == types.BooleanKind && c.rules&smallBooleans != 0, kind == types.DecimalKind && c.rules&paddedDecimals != 0:
		return vector.AppendText
	case kind == types.BinaryKind && c.rules&HexBytes != 0:
		return func(dst []byte, v *vector.Vector, row int) []byte { return fmt.Appendf(dst, "% x", v.Bytes(row)) }
	}
	return nil
}

func (c *Converter) convertComplex(v *vector.Vector) *vector.Vector {
	out := c.out
	out.Reset(v.Len())
	out.Nulls.Or(&v.Nulls)
	copy(out.Spans, v.Spans)
	for i, tag := range v.Ints {
		out.Ints[i] = tag
		if tag >= int64(len(c.children)) {
			out.Ints[i] = 0
			out.SetNull(i)
		}
	}
	c.built = c.built[:0]
	for i, child := range c.children {
		c.built = append(c.built, child.Convert(v.Children[i]))
	}
	for _, blank := range c.blanks {
		blank.Fill(vector.Null(blank.Type), v.Len())
	}
	c.built = append(c.built, c.blanks...)
	out.BorrowChildren(c.built)
	return out
}

// FirstOfEach drops, in place, the entries of a map whose key has come before, and puts the rest in ascending order.
// Sorting keeps a huge map from taking quadratic time.
func FirstOfEach(keys *vector.Vector, entries []int32) []int32 {
	compare := func(a, b int32) int { return vector.Compare(keys, int(a), keys, int(b)) }
	slices.SortStableFunc(entries, compare)
	entries = slices.CompactFunc(entries, func(a, b int32) bool { return compare(a, b) == 0 })
	slices.Sort(entries)
	return entries
}

// Positional fits the columns of a format with no schema of its own to the table's, by position, for one reader.
type Positional struct {
	converters []*Converter
	blanks     []*vector.Vector // for the columns that the table has gained
}

// NewPositional prepares a scan's Needed columns.
func NewPositional(spec ScanSpec) (*Positional, error) {
	p := &Positional{make([]*Converter, len(spec.Table)), make([]*vector.Vector, len(spec.Table))}
	rules := CastConversion
	if spec.Dialect.Has(dialect.ConvertedDecimalPadded) {
		rules |= paddedDecimals
	}
	for _, i := range spec.Needed {
		var err error
		if i >= len(spec.Columns) {
			p.blanks[i] = vector.New(spec.Table[i].Type)
		} else if p.converters[i], err = NewConverter(spec.Columns[i].Type, spec.Table[i].Type, rules); err != nil {
			return nil, fmt.Errorf("column %s: %w", spec.Table[i].Name, err)
		}
	}
	return p, nil
}

// Column gives n rows of a table's column. It calls decode for the partition's own column, if there is one.
func (p *Positional) Column(index, n int, decode func() *vector.Vector) *vector.Vector {
	if blank := p.blanks[index]; blank != nil {
		blank.Fill(vector.Null(blank.Type), n)
		return blank
	}
	return p.converters[index].Convert(decode())
}
