package datetime

import (
	"bytes"
	"time"
)

// Reader reads text as Hive's casts, functions and text tables do. [ParseTimestamp] and its kin take more spellings.
type Reader struct {
	// Strict refuses a field that is out of range, and ignores any text after a date. Otherwise such a field carries
	// over, and only a space may follow.
	Strict bool
	// Today, if set, is the day of a time that has no date.
	Today func() int64
}

// Trim drops what Java's String.trim does: spaces and control characters, but no space beyond ASCII.
func Trim(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// pair reads two digits, and is over 99 for anything else.
func pair(text []byte) int {
	tens, ones := text[0]-'0', text[1]-'0'
	if tens > 9 || ones > 9 {
		return 10000
	}
	return int(tens)*10 + int(ones)
}

// IsDate reports whether the calendar has such a day.
func IsDate(year, month, day int) bool {
	return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= DaysInMonth(year, month))
}

// plainDate reads a real day, spelt yyyy-MM-dd, at the start of a text.
func plainDate(text []byte) (int64, bool) {
	if len(text) < len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	year, month, day := pair(text)*100+pair(text[2:]), pair(text[5:]), pair(text[8:])
	return Days(year, month, day), year <= 9999 && IsDate(year, month, day)
}

// plainClock reads a real time of day, spelt HH:mm:ss, at the start of a text.
func plainClock(text []byte) (seconds int64, ok bool) {
	if len(text) < len(time.TimeOnly) || text[2] != ':' || text[5] != ':' {
		return 0, false
	}
	hour, minute, second := pair(text), pair(text[3:]), pair(text[6:])
	return int64(hour*3600 + minute*60 + second), hour < 24 && minute < 60 && second < 60
}

// Plain reads a date or a timestamp in the spelling that prints it. Every Reader agrees on those.
func Plain(text []byte) (t Time, ok bool) {
	days, ok := plainDate(text)
	if !ok || len(text) == len(time.DateOnly) {
		return Midnight(days), ok
	}
	seconds, ok := plainClock(text[11:])
	if !ok || text[10] != ' ' {
		return t, false
	}
	s := scanner{text: text[len(time.DateTime):]}
	return Time{Hi: days*SecondsPerDay + seconds, Lo: s.nanos(1)}, s.done()
}

// nanos reads a point and up to nine digits, of which it needs at least so many, if a point is next.
func (s *scanner) nanos(least int) uint64 {
	before := len(s.text)
	nanos := s.fraction()
	digits := before - len(s.text) - 1
	s.require(digits < 0 || (digits >= least && digits <= 9))
	return uint64(nanos)
}

func (r Reader) date(s *scanner, yearDigits int) int64 {
	sign := int64(1)
	if s.accept('-') {
		sign = -1
	}
	year, month, day := int(sign*s.number(yearDigits)), int(s.after('-', 2)), int(s.after('-', 2))
	days := Days(year, month, day)
	s.require(InReach(days) && (!r.Strict || IsDate(year, month, day)))
	return days
}

// timeOfToday reads a time of day alone.
func (r Reader) timeOfToday(text []byte) (Time, bool) {
	seconds, ok := plainClock(text)
	if !ok || r.Today == nil {
		return Time{}, false
	}
	s := scanner{text: text[len(time.TimeOnly):]}
	return Time{Hi: r.Today()*SecondsPerDay + seconds, Lo: s.nanos(1)}, s.done()
}

// Date reads the day that a text starts with, as to_date does.
func (r Reader) Date(text []byte) (days int64, ok bool) {
	if days, ok := plainDate(text); ok && (len(text) == len(time.DateOnly) || text[10] == ' ') {
		return days, true
	}
	if t, ok := r.timeOfToday(text); ok {
		return DayOf(t), true
	}
	s := scanner{text: Trim(text)}
	if r.Strict {
		days = r.date(&s, 4)
		return days, !s.failed && (len(s.text) == 0 || s.text[0]-'0' > 9)
	}
	days = r.date(&s, 10)
	return days, !s.failed && (len(s.text) == 0 || s.text[0] == ' ')
}

// Timestamp reads a date and a time with no zone, as a text table does. Only after a T may the seconds be left out.
func (r Reader) Timestamp(text []byte) (Time, bool) {
	text = Trim(text)
	if days, ok := plainDate(text); ok && len(text) >= len("yyyy-MM-ddTHH:mm") && text[10]|0x20 == 't' {
		clock := text[11:]
		if len(clock) == len("HH:mm") {
			clock = append(clock[:len(clock):len(clock)], ":00"...)
		}
		seconds, ok := plainClock(clock)
		s := scanner{text: clock[min(len(clock), len(time.TimeOnly)):]}
		return Time{Hi: days*SecondsPerDay + seconds, Lo: s.nanos(0)}, ok && s.done()
	}
	s := scanner{text: text}
	days, hour, minute, second := r.date(&s, 10), s.after(' ', 2), s.after(':', 2), s.after(':', 2)
	t := Time{Hi: days*SecondsPerDay + hour*3600 + minute*60 + second, Lo: s.nanos(1)}
	return t, s.done() && (!r.Strict || (hour < 24 && minute < 60 && second < 60))
}

// Loss is what a cast made of text whose time a person could read.
type Loss uint8

// The losses.
const (
	LostNothing Loss = iota
	LostAll          // it gave NULL
	LostClock        // it gave midnight
)

// LossOf tells why text gave NULL.
func LossOf(text []byte) Loss {
	if text = Trim(text); len(text) > len(time.DateOnly) && text[10]|0x20 == 't' {
		if _, ok := plainDate(text); ok {
			return LostAll
		}
	}
	return LostNothing
}

// CastDate is CAST(text AS DATE).
func (r Reader) CastDate(text []byte) (int64, Loss, bool) {
	if days, ok := r.Date(text); ok {
		return days, LostNothing, true
	}
	t, loss, ok := r.CastTimestamp(text)
	return DayOf(t), loss, ok
}

// CastTimestamp is CAST(text AS TIMESTAMP). It ignores a zone, and gives midnight if it can read only the date.
func (r Reader) CastTimestamp(text []byte) (Time, Loss, bool) {
	if t, ok := Plain(text); ok {
		return t, LostNothing, true
	}
	text = cutFraction(Trim(text))
	if t, ok := r.Timestamp(text); ok {
		return t, LostNothing, true
	}
	if t, ok := r.timeOfToday(text); ok {
		return t, LostNothing, true
	}
	if t, zone, ok := zoned(text); ok && zone != nil {
		return t, LostNothing, true
	}
	days, ok := r.Date(text)
	switch at := bytes.IndexAny(text, " Tt"); {
	case !ok:
		return Time{}, LossOf(text), false
	case at > 0 && bytes.ContainsAny(text[at:], "123456789"):
		return Midnight(days), LostClock, true
	}
	return Midnight(days), LostNothing, true
}

// cutFraction keeps nine characters after the point, up to the second space. They need not be digits.
func cutFraction(text []byte) []byte {
	point, end := bytes.IndexByte(text, '.'), len(text)
	if _, rest, ok := bytes.Cut(text, []byte{' '}); ok {
		if space := bytes.IndexByte(rest, ' '); space >= 0 {
			end -= len(rest) - space
		}
	}
	if kept := point + len(".123456789"); point >= 0 && end > kept {
		return append(text[:kept:kept], text[end:]...)
	}
	return text
}

// CastInstant is CAST(text AS TIMESTAMP WITH LOCAL TIME ZONE), which is in the given zone unless it names its own.
func CastInstant(text []byte, zone *time.Location) (Time, bool) {
	t, named, ok := zoned(cutFraction(Trim(text)))
	if named != nil {
		zone = named
	}
	return FromLocal(t, zone), ok
}

// zoned reads yyyy-MM-dd[ HH:mm:ss[.S]][ ][zone]. A day past the month's end is its last.
func zoned(text []byte) (t Time, zone *time.Location, ok bool) {
	if len(text) < len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return t, nil, false
	}
	year, month, day := pair(text)*100+pair(text[2:]), pair(text[5:]), pair(text[8:])
	s := scanner{text: text[len(time.DateOnly):]}
	s.require(year <= 9999 && IsDate(year, month, 1) && day >= 1 && day <= 31)
	t = Midnight(Days(year, month, min(day, DaysInMonth(year, month))))
	if s.accept(' ') {
		if seconds, ok := plainClock(s.text); ok || bytes.HasPrefix(s.text, []byte("24:00:00")) {
			s.text = s.text[len(time.TimeOnly):]
			t = Time{Hi: t.Hi + seconds, Lo: s.nanos(1)}
			s.accept(' ')
		}
	}
	if s.failed || len(s.text) == 0 {
		return t, nil, !s.failed
	}
	zone, ok = ZoneID(string(s.text))
	return t, zone, ok
}
