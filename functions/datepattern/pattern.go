// Package datepattern writes and reads times by Java's two kinds of pattern. Names are English and weeks start on Sunday.
//
// A [Pattern] is one of SimpleDateFormat. It reads leniently: fields out of range carry over, and text after the
// last field is ignored. A [Formatter] is one of DateTimeFormatter, which is strict and gives some letters other meanings.
package datepattern

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hivesh/hivesh/lang/datetime"
)

// Pattern is a compiled pattern.
type Pattern struct {
	Calendar datetime.Calendar
	Zone     *time.Location // that times are written in; nil for UTC
	fields   []field
}

// field is a run of one letter or, with no letter, literal text.
type field struct {
	letter byte
	width  int
	text   string
}

// Compile reads a pattern such as yyyy-MM-dd'T'HH:mm.
func Compile(pattern string) (Pattern, error) {
	fields, err := cutFields(pattern, "GyYMLwWDdFEuaHkKhmsSzZX", "")
	return Pattern{fields: fields}, err
}

// cutFields takes runs of the given letters. Any other letter, and any of the reserved marks, must be quoted.
func cutFields(pattern, letters, reserved string) (fields []field, _ error) {
	quoted := false
	for rest := pattern; rest != ""; {
		n := 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "''"):
			fields, n = append(fields, field{text: "'"}), 2
		case c == '\'':
			quoted = !quoted
		case !quoted && strings.IndexByte(letters, c) >= 0:
			n = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			fields = append(fields, field{letter: c, width: n})
		case !quoted && (c|0x20-'a' < 26 || strings.IndexByte(reserved, c) >= 0):
			return nil, fmt.Errorf("illegal pattern character '%c' in '%.100s'; put plain text in single quotes", c, pattern)
		default:
			fields = append(fields, field{text: rest[:1]})
		}
		rest = rest[n:]
	}
	if quoted {
		return nil, errors.New("a quote in the date pattern is never closed")
	}
	return fields, nil
}

// HasZone reports whether a text gives its own zone.
func (p Pattern) HasZone() bool {
	return slices.ContainsFunc(p.fields, func(f field) bool { return f.isZone() })
}

func (f *field) isZone() bool { return f.letter|0x20 == 'z' || f.letter == 'X' }

// Weekday is the day of the week of a DATE.
func Weekday(days int64) time.Weekday {
	_, weekday := datetime.FloorDiv(days+int64(time.Thursday), 7)
	return time.Weekday(weekday)
}

// firstWeek is the Sunday that starts the week of 1 January.
func firstWeek(calendar datetime.Calendar, year int) int64 {
	first := calendar.Days(year, 1, 1)
	return first - int64(Weekday(first))
}

// moment is a time with its date worked out.
type moment struct {
	calendar         datetime.Calendar
	time             datetime.Time
	days             int64
	year, month, day int
}

func newMoment(calendar datetime.Calendar, t datetime.Time) moment {
	m := moment{calendar: calendar, time: t, days: datetime.DayOf(t)}
	m.year, m.month, m.day = calendar.Civil(m.days)
	return m
}

// Append writes an instant.
func (p Pattern) Append(dst []byte, instant datetime.Time) []byte {
	local := instant
	if p.Zone != nil {
		local = datetime.ToLocal(instant, p.Zone)
	}
	m := newMoment(p.Calendar, local)
	for i := range p.fields {
		f := &p.fields[i]
		if f.letter == 0 {
			dst = append(dst, f.text...)
		} else if f.isZone() {
			dst = appendSimpleZone(dst, f, time.Unix(instant.Hi, 0).In(cmp.Or(p.Zone, time.UTC)))
		} else if name := m.name(f); name != "" {
			dst = append(dst, name...)
		} else {
			dst = appendPadded(dst, m.number(f), f.width)
		}
	}
	return dst
}

func appendPadded(dst []byte, n, width int) []byte {
	if width == 2 && n < 100 {
		return append(dst, byte('0'+n/10), byte('0'+n%10))
	}
	for rest := n / 10; width > 1; width, rest = width-1, rest/10 {
		if rest == 0 {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

// name is the text of a field that is not a number, or "".
func (m *moment) name(f *field) string {
	shortened := func(name string) string {
		if f.width < 4 {
			return name[:3]
		}
		return name
	}
	switch f.letter {
	case 'M', 'L':
		if f.width >= 3 {
			return shortened(time.Month(m.month).String())
		}
	case 'E':
		return shortened(Weekday(m.days).String())
	case 'a':
		hour, _, _ := datetime.Clock(m.time)
		return [...]string{"AM", "PM"}[hour/12]
	case 'G':
		if m.year < 1 {
			return "BC"
		}
		return "AD"
	}
	return ""
}

func (m *moment) weekYear() int {
	if m.days >= firstWeek(m.calendar, m.year+1) {
		return m.year + 1
	}
	return m.year
}

func (m *moment) number(f *field) int {
	switch f.letter {
	case 'y':
		return yearOfEra(m.year, f.width)
	case 'Y':
		return yearOfEra(m.weekYear(), f.width)
	case 'M', 'L':
		return m.month
	case 'd':
		return m.day
	case 'D':
		return int(m.days-m.calendar.Days(m.year, 1, 1)) + 1
	case 'w':
		return int(m.days-firstWeek(m.calendar, m.weekYear()))/7 + 1
	case 'W':
		return (m.day+5-int(Weekday(m.days)))/7 + 1
	case 'F':
		return (m.day-1)/7 + 1
	case 'u':
		return int(Weekday(m.days)+6)%7 + 1
	case 'S':
		return int(m.time.Lo / 1e6)
	}
	hour, minute, second := datetime.Clock(m.time)
	switch f.letter {
	case 'H':
		return hour
	case 'k':
		return (hour+23)%24 + 1
	case 'K':
		return hour % 12
	case 'h':
		return (hour+11)%12 + 1
	case 'm':
		return minute
	}
	return second
}

func yearOfEra(year, width int) int {
	year = datetime.YearOfEra(year)
	if width == 2 {
		return year % 100
	}
	return year
}
