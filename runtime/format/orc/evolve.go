package orc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/columnar"
)

// unnamed reports whether a struct is from a Hive that wrote _col0, _col1… in place of names.
func (n *node) unnamed() bool {
	return !slices.ContainsFunc(n.names, func(name string) bool {
		digits, ok := strings.CutPrefix(name, "_col")
		_, err := strconv.ParseUint(digits, 10, 32)
		return !ok || err != nil
	})
}

// member finds a struct's field by its name or its position. It may give nil.
func (n *node) member(name string, position int, byPosition bool) *node {
	if !byPosition {
		position = format.IndexName(n.names, name, func(own string) string { return own })
	}
	if position < 0 || position >= len(n.children) {
		return nil
	}
	return n.children[position]
}

// bind returns a reader of n, or of NULLs if n is nil, as values of type t.
func bind(n *node, t types.Type, spec *format.ScanSpec, m *format.Matcher, as *format.Numbered) (c *columnReader, err error) {
	c = &columnReader{node: n, local: spec.Zone()}
	natural := t
	switch {
	case n == nil:
	case t.IsComplex() || n.sqlType.IsComplex():
		if t.Kind != n.sqlType.Kind {
			return nil, fmt.Errorf("ORC does not support type conversion from file type %s to reader type %s", n.sqlType.Kind, t)
		}
		// Presto and Trino name the parts of arrays and maps, and a table does not.
		unnamed := t.Kind != types.StructKind || n.unnamed()
		for i, field := range t.Fields {
			member := n.member(field.Name, i, unnamed)
			if as != nil && t.Kind == types.StructKind {
				member = n.numberedMember(m, as.Part(i))
			}
			child, err := bind(member, field.Type, spec, m, as.Part(i))
			if err != nil {
				return nil, err
			}
			c.children = append(c.children, child)
		}
	case n.meaning.suits(t):
		natural = n.sqlType
		cast, castErr := format.NewConverter(n.meaning.sqlType, t, format.CheckedConversion)
		c.conversion, err = &conversion{steps: []step{interpreter{n.meaning, vector.New(n.meaning.sqlType)}, cast}}, castErr
	case as != nil && (n.sqlType.Kind == types.FloatKind || n.sqlType.Kind == types.DateKind): // widened with none of the library's habits
		natural = n.sqlType
		cast, castErr := format.NewConverter(natural, t, format.CheckedConversion)
		c.conversion, err = &conversion{steps: []step{cast}}, castErr
	case t.Kind != types.DecimalKind || n.sqlType.Kind != t.Kind: // a decimal is rescaled as it is read
		natural = n.sqlType
		c.conversion, err = newConversion(natural, t, spec)
	}
	c.dense, c.out = vector.New(natural), vector.New(natural)
	return c, err
}

// conversion reads a primitive as another type, in steps. A nil conversion changes nothing.
type conversion struct {
	steps []step
	// The ORC library holds a timestamp as if it were in UTC, but parses text and dates in the local zone.
	fromLocal, toLocal bool
	// It prints a timestamp as java.sql.Timestamp does: in the local zone, and on the Julian calendar before 1582.
	asJava bool
	millis bool // it rounds a floating number of seconds to milliseconds
	local  *time.Location
}

type step interface {
	Convert(v *vector.Vector) *vector.Vector
}

// fromSeconds reads an integer as a TIMESTAMP, Julian before 1582. It wraps around as milliseconds, and is NULL past four digits of years.
type fromSeconds struct{ out *vector.Vector }

func (s fromSeconds) Convert(v *vector.Vector) *vector.Vector {
	s.out.Reset(v.Len())
	s.out.Nulls.Or(&v.Nulls)
	earliest := datetime.Days(-9998, 1, 1) // 9999 BC
	for i, seconds := range v.Ints {
		s.out.Wides[i] = datetime.FromMillis(seconds * 1000)
		s.out.Wides[i].Hi = columnar.FromHybrid(s.out.Wides[i].Hi)
		if day := datetime.DayOf(s.out.Wides[i]); day < earliest || day > datetime.MaxDay {
			s.out.SetNull(i)
		}
	}
	return s.out
}

// newConversion follows the ORC library, as the release calls it, where it differs from a cast.
func newConversion(from, to types.Type, spec *format.ScanSpec) (*conversion, error) {
	if from.Equal(to) {
		return nil, nil
	}
	c, rules, route := &conversion{local: spec.Zone()}, format.CheckedConversion, []types.Type{to}
	if spec.Dialect.Has(dialect.ORCConvertsInLocalZone) {
		c.fromLocal = to.Kind == types.TimestampKind && (from.IsText() || from.Kind == types.DateKind)
		c.toLocal = from.Kind == types.TimestampKind && to.Kind == types.DateKind
		c.asJava = from.Kind == types.TimestampKind && to.IsText()
	} else {
		c.millis = from.IsFloating() && to.Kind == types.TimestampKind
		if (from.IsInteger() || from.Kind == types.BooleanKind) && to.Kind == types.TimestampKind {
			return &conversion{steps: []step{fromSeconds{vector.New(to)}}}, nil
		}
	}
	switch {
	case to.Kind == types.BooleanKind && (from.IsFloating() || from.IsText()):
		route = []types.Type{types.BigInt, to}
	case spec.Dialect.Has(dialect.ORCConvertsThroughText):
		if from.Kind == types.FloatKind && to.Kind == types.DoubleKind {
			route = []types.Type{types.String, to}
		}
	case from.Kind == types.FloatKind:
		route = []types.Type{types.Double, to}
	default:
		rules |= format.HexBytes
	}
	for _, next := range route {
		step, err := format.NewConverter(from, next, rules)
		if err != nil {
			return nil, err
		}
		c.steps, from = append(c.steps, step), next
	}
	return c, nil
}

// apply may overwrite v.
func (c *conversion) apply(v *vector.Vector) *vector.Vector {
	if c == nil {
		return v
	}
	if c.toLocal {
		c.shift(v, datetime.ToLocal)
	}
	if c.asJava {
		zone := columnar.Zone{Location: c.local, Legacy: true, Hybrid: true}
		for i, t := range v.Wides {
			v.Wides[i].Hi = zone.WallClock(t.Hi)
		}
	}
	if c.millis {
		for i, seconds := range v.Floats {
			if math.Abs(seconds) > math.MaxInt64/1000 { // a cast may wrap it
				v.SetNull(i)
			}
		}
	}
	for _, step := range c.steps {
		v = step.Convert(v)
	}
	if c.fromLocal {
		c.shift(v, datetime.FromLocal)
	}
	if c.millis {
		for i, t := range v.Wides {
			v.Wides[i] = datetime.Make(t.Hi, int64(time.Duration(t.Lo).Round(time.Millisecond)))
		}
	}
	return v
}

func (c *conversion) shift(v *vector.Vector, by func(datetime.Time, *time.Location) datetime.Time) {
	for i, t := range v.Wides {
		v.Wides[i] = by(t, c.local)
	}
}
