package text

import (
	"fmt"
	"strings"
	"time"

	"github.com/hivesh/hivesh/functions/datepattern"
	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
)

// Syntax is how LazySimpleSerDe spells a table's rows. It is immutable.
type Syntax struct {
	separators       []byte // by level of nesting; the first parts the columns
	null             string
	escaped          bool
	escape           byte
	escapeLineEnds   bool
	lastTakesRest    bool
	extendedBooleans bool
	dates            datetime.Reader
	timestampFormats []func(text []byte) (datetime.Time, bool)
	instantFormats   []datepattern.Formatter
	zone             *time.Location // of a TIMESTAMP WITH LOCAL TIME ZONE that names none
}

// NewSyntax reads a table's serde properties.
func NewSyntax(layout format.Layout) (*Syntax, error) {
	s := &Syntax{
		null:             property(layout, `\N`, "serialization.null.format"),
		escapeLineEnds:   enabled(layout, "serialization.escape.crlf"),
		lastTakesRest:    enabled(layout, "serialization.last.column.takes.rest"),
		extendedBooleans: settings.ExtendedBooleanLiteral.Get(layout.Settings),
		dates:            datetime.Reader{Strict: dialect.Dialect{Release: settings.HiveVersion.Get(layout.Settings)}.Has(dialect.StrictDateText)},
	}
	s.separators = []byte{
		format.Delimiter(fieldDelimiter(layout), 1),
		format.Delimiter(property(layout, "", "collection.delim", "colelction.delim"), 2), // Hive before 3.0 misspelt it
		format.Delimiter(property(layout, "", "mapkey.delim"), 3),
		4, 5, 6, 7, 8, 11, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29, 30, 31,
	}
	for b := 0x80; b <= 0xff; b++ {
		s.separators = append(s.separators, byte(b))
	}
	if escape, ok := layout.Property("escape.delim"); ok {
		s.escaped, s.escape = true, format.Delimiter(escape, '\\')
	}
	if err := s.readTimeFormats(layout); err != nil {
		return nil, fmt.Errorf("timestamp.formats: %w", err)
	}
	needed := 1 + deepest(layout)
	if needed > len(s.separators) {
		return nil, errNesting(len(s.separators))
	}
	s.separators = s.separators[:max(needed, allowedLevels(layout))]
	return s, nil
}

// Validate implements [format.Validator]. Hive's limit on nesting holds only for the tables that users make.
func (Format) Validate(layout format.Layout) error {
	if allowed := allowedLevels(layout); 1+deepest(layout) > allowed {
		return errNesting(allowed)
	}
	return nil
}

func allowedLevels(layout format.Layout) int {
	switch {
	case enabled(layout, "hive.serialization.extend.additional.nesting.levels"):
		return 154
	case enabled(layout, "hive.serialization.extend.nesting.levels"):
		return 24
	}
	return 8
}

func errNesting(allowed int) error {
	return fmt.Errorf("Number of levels of nesting supported for LazySimpleSerde is %d Unable to work with level %d. "+
		"Use hive.serialization.extend.nesting.levels serde property for tables using LazySimpleSerde.", allowed-1, allowed)
}

func deepest(layout format.Layout) (most int) {
	for _, column := range layout.Columns {
		most = max(most, levels(column.Type))
	}
	return most
}

func fieldDelimiter(layout format.Layout) string {
	return property(layout, "", "field.delim", "serialization.format")
}

// property is the first of the named properties that is set.
func property(layout format.Layout, otherwise string, names ...string) string {
	for _, name := range names {
		if value, ok := layout.Property(name); ok {
			return value
		}
	}
	return otherwise
}

func enabled(layout format.Layout, name string) bool {
	return strings.EqualFold(property(layout, "", name), "true")
}

// levels is how many separators the values of a type need.
func levels(t types.Type) int {
	most := 0
	for _, field := range t.Fields {
		most = max(most, levels(field.Type))
	}
	return most + ownLevels(t)
}

func ownLevels(t types.Type) int {
	switch {
	case t.Kind == types.MapKind:
		return 2
	case t.IsComplex():
		return 1
	}
	return 0
}

// find is the offset of the first separator of a level from at up to end, or end if there is none.
func (s *Syntax) find(data []byte, at, end uint32, level int) uint32 {
	separator, data := s.separators[level], data[:end]
	for ; at < end; at++ {
		if b := data[at]; b == separator {
			return at
		} else if s.escaped && b == s.escape {
			at++
		}
	}
	return end
}

// Missing stands for a field that a row does not have.
var Missing = vector.Span{Len: missingLen}

const missingLen = vector.MaxData

func (s *Syntax) isNull(data []byte, field vector.Span) bool {
	return field.Len == missingLen || int(field.Len) == len(s.null) && string(data[field.Start:field.End()]) == s.null
}
