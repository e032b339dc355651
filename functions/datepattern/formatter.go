package datepattern

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hivesh/hivesh/lang/datetime"
)

// Formatter is a compiled pattern of java.time's DateTimeFormatter. Brackets, which enclose what is optional, are fields too.
type Formatter []field

// widest is the longest run of each letter.
var widest = map[byte]int{
	'G': 5, 'u': 19, 'y': 19, 'Y': 19, 'D': 3, 'M': 5, 'L': 5, 'd': 2, 'Q': 5, 'q': 5, 'w': 2, 'W': 1, 'E': 5, 'e': 5, 'c': 5, 'F': 1, 'a': 1,
	'h': 2, 'K': 2, 'k': 2, 'H': 2, 'm': 2, 's': 2, 'S': 9, 'A': 19, 'n': 19, 'N': 19, 'V': 2, 'z': 4, 'O': 4, 'X': 5, 'x': 5, 'Z': 5,
}

// NewFormatter reads a pattern such as uuuu-MM-dd['T'HH:mm].
func NewFormatter(pattern string) (Formatter, error) {
	fields, err := cutFields(pattern, "GuyYDMLdQqwWEecFahKkHmsSAnNVzOXxZ[]", "{}#")
	var p Formatter
	depth := 0
	for _, f := range fields {
		switch {
		case f.letter == '[':
			depth += f.width
		case f.letter == ']':
			depth -= f.width
		case f.width > widest[f.letter]:
			return nil, fmt.Errorf("too many pattern letters: %c in '%.100s'", f.letter, pattern)
		default:
			p = append(p, f)
			continue
		}
		if depth < 0 || depth > maxOptional {
			return nil, errors.New("the brackets in the date pattern do not pair, or nest too deeply")
		}
		p = append(p, slices.Repeat([]field{{letter: f.letter}}, f.width)...)
	}
	return p, err
}

const maxOptional = 100

// WritesAlike reports whether a [Pattern] and a [Formatter] of the same text write the same for a time of our own era.
func WritesAlike(pattern string) bool {
	p, err := NewFormatter(pattern)
	return err == nil && !slices.ContainsFunc(p, func(f field) bool {
		return f.letter != 0 && (strings.IndexByte("yYMdwWEahKkHms", f.letter) < 0 || f.width > 4) && (f.letter != 'S' || f.width != 3)
	})
}

// Append writes what a zone's clocks show at an instant. It fails on a number that has more digits than its field.
func (p Formatter) Append(dst []byte, instant datetime.Time, zone *time.Location) ([]byte, error) {
	m := newMoment(datetime.Calendar{}, datetime.ToLocal(instant, zone))
	for i := range p {
		switch f := &p[i]; f.letter {
		case 0:
			dst = append(dst, f.text...)
		case '[', ']':
		case 'V', 'z', 'O', 'X', 'x', 'Z':
			dst = appendZone(dst, f, time.Unix(instant.Hi, 0).In(zone))
		case 'u', 'y', 'Y':
			dst = m.appendYear(dst, f)
		case 'S':
			dst = appendPadded(dst, int(m.time.Lo), 9)[:len(dst)+f.width]
		default:
			if name := m.styledName(f); name != "" {
				dst = append(dst, name...)
				continue
			}
			start, n := len(dst), m.timeNumber(f)
			if dst = appendPadded(dst, n, f.width); f.width > 1 && len(dst)-start > f.width {
				return nil, fmt.Errorf("%s cannot hold %d, as it has only %d digits", strings.Repeat(string(f.letter), f.width), n, f.width)
			}
		}
	}
	return dst, nil
}

func (m *moment) appendYear(dst []byte, f *field) []byte {
	year := m.year
	switch f.letter {
	case 'y':
		year = datetime.YearOfEra(year)
	case 'Y':
		year = m.weekYear()
	}
	switch {
	case f.width == 2:
		year = max(year, -year) % 100
	case year < 0:
		dst, year = append(dst, '-'), -year
	case f.width == 4 && year > 9999:
		dst = append(dst, '+')
	}
	return appendPadded(dst, year, f.width)
}

// styledName is the text of a field that is not a number, or "". Five letters give its initial.
func (m *moment) styledName(f *field) (name string) {
	switch {
	case f.letter == 'L': // Java 8 has no English names that stand alone
	case f.letter == 'G' && f.width == 4:
		name = map[bool]string{true: "Anno Domini", false: "Before Christ"}[m.year >= 1]
	case (f.letter == 'e' || f.letter == 'c') && f.width >= 3:
		name = m.name(&field{letter: 'E', width: f.width})
	case f.letter == 'Q' && f.width == 3:
		name = [...]string{"Q1", "Q2", "Q3", "Q4"}[(m.month-1)/3]
	case f.letter == 'Q' && f.width == 4:
		name = [...]string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}[(m.month-1)/3]
	default:
		name = m.name(f)
	}
	if f.width >= 3 && name == "" && strings.IndexByte("LQq", f.letter) >= 0 {
		return string(appendPadded(nil, m.timeNumber(f), 1))
	}
	if f.width == 5 && name != "" {
		return name[:1]
	}
	return name
}

func (m *moment) timeNumber(f *field) int {
	switch f.letter {
	case 'Q', 'q':
		return (m.month + 2) / 3
	case 'e', 'c':
		return int(Weekday(m.days)) + 1
	case 'F':
		return (m.day-1)%7 + 1
	case 'n':
		return int(m.time.Lo)
	case 'A':
		return int(m.time.Hi-m.days*datetime.SecondsPerDay)*1000 + int(m.time.Lo/1e6)
	case 'N':
		return int(m.time.Hi-m.days*datetime.SecondsPerDay)*datetime.NanosPerSecond + int(m.time.Lo)
	}
	return m.number(f)
}

func appendZone(dst []byte, f *field, t time.Time) []byte {
	_, offset := t.Zone()
	switch {
	case f.letter == 'V':
		return append(dst, datetime.ZoneName(t)...)
	case f.letter == 'z':
		return append(dst, displayName(t, f.width >= 4)...)
	case f.letter == 'O' || (f.letter == 'Z' && f.width == 4):
		text := t.Format("-07:00")
		if offset == 0 {
			text = ""
		} else if f.width < 4 {
			text = text[:1] + strings.TrimSuffix(strings.TrimPrefix(text[1:], "0"), ":00")
		}
		return append(append(dst, "GMT"...), text...)
	case offset == 0 && (f.letter == 'X' || (f.letter == 'Z' && f.width == 5)):
		return append(dst, 'Z')
	case f.hasColon():
		return t.AppendFormat(dst, "-07:00")
	case f.letter != 'Z' && f.width == 1 && offset%3600 == 0:
		return t.AppendFormat(dst, "-07")
	}
	return t.AppendFormat(dst, "-0700")
}

// appendSimpleZone is appendZone for SimpleDateFormat, whose Z has one spelling, and whose X drops minutes.
func appendSimpleZone(dst []byte, f *field, t time.Time) []byte {
	switch {
	case f.letter == 'Z':
		return t.AppendFormat(dst, "-0700")
	case f.letter == 'X' && f.width == 1:
		return t.AppendFormat(dst, "Z07")
	}
	return appendZone(dst, f, t)
}

// hasColon reports whether a field is an offset such as +08:00.
func (f *field) hasColon() bool { return f.width == 5 || (f.width == 3 && f.letter != 'Z') }
