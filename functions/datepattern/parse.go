package datepattern

import (
	"bytes"
	"slices"
	"time"

	"github.com/hivesh/hivesh/lang/datetime"
)

// reader gathers the fields of one text.
type reader struct {
	text []byte

	year, month, day, hour, minute, second, millis int
	week, weekday, millisDigits                    int
	offset                                         int // of the zone, in seconds
	byWeek, hasDay, halfDay, afternoon, beforeEra  bool
	anyOffset                                      bool // X takes every spelling of an offset
}

// Parse reads a time, in UTC unless the text gives a zone.
func (p Pattern) Parse(text []byte) (datetime.Time, bool) {
	r, ok := p.read(text, false)
	return r.time(p.Calendar), ok && len(r.text) < len(text)
}

// ParseExact reads a time as Joda does for timestamp.formats: the text must end with the pattern, the fields must be in
// range, and S is a fraction of a second, of which milliseconds are kept.
func (p Pattern) ParseExact(text []byte) (datetime.Time, bool) {
	r, ok := p.read(text, true)
	for digits := r.millisDigits; digits < 3; digits++ {
		r.millis *= 10
	}
	for digits := r.millisDigits; digits > 3; digits-- {
		r.millis /= 10
	}
	ok = ok && len(r.text) == 0 && r.month >= 1 && r.month <= 12 && r.hour < 24 && r.minute < 60 && r.second < 60 &&
		r.day >= 1 && (r.day <= datetime.DaysInMonth(r.year, r.month) ||
		slices.ContainsFunc(p.fields, func(f field) bool { return f.letter == 'D' }))
	return r.time(p.Calendar), ok
}

func (p Pattern) read(text []byte, anyOffset bool) (r reader, ok bool) {
	r = reader{text: text, year: 1970, month: 1, day: 1, week: 1, anyOffset: anyOffset}
	for i := range p.fields {
		f := &p.fields[i]
		if f.letter == 0 {
			if len(r.text) == 0 || r.text[0] != f.text[0] {
				return r, false
			}
			r.text = r.text[1:]
			continue
		}
		before := len(r.text)
		for len(r.text) > 0 && (r.text[0] == ' ' || r.text[0] == '\t') {
			r.text = r.text[1:]
		}
		// Only a field that runs into the next is held to its width, which counts the spaces before it.
		limit := len(r.text)
		if i+1 < len(p.fields) && p.fields[i+1].letter != 0 {
			limit = max(0, f.width-(before-len(r.text)))
		}
		if !r.field(f, limit) {
			return r, false
		}
	}
	return r, true
}

func (r *reader) time(calendar datetime.Calendar) datetime.Time {
	if r.beforeEra {
		r.year = 1 - r.year
	}
	days := calendar.Days(r.year, r.month, r.day)
	if r.byWeek {
		days = firstWeek(calendar, r.year) + int64(7*(r.week-1)+r.weekday)
	}
	if r.halfDay && r.afternoon {
		r.hour += 12
	}
	seconds := days*datetime.SecondsPerDay + int64(r.hour*3600+r.minute*60+r.second-r.offset)
	return datetime.Make(seconds, int64(r.millis)*1e6)
}

func (r *reader) field(f *field, limit int) (ok bool) {
	switch {
	case (f.letter == 'M' || f.letter == 'L') && f.width >= 3:
		r.month, ok = r.name(1, 12, func(n int) string { return time.Month(n).String() })
	case f.letter == 'E':
		r.weekday, ok = r.name(0, 6, func(n int) string { return time.Weekday(n).String() })
	case f.letter == 'a':
		r.afternoon = r.accept("PM")
		ok = r.afternoon || r.accept("AM")
	case f.letter == 'G':
		r.beforeEra = r.accept("BC")
		ok = r.beforeEra || r.accept("AD")
	case f.letter == 'z', f.letter == 'Z':
		ok = r.zone()
	case f.letter == 'X' && r.anyOffset:
		ok = r.accept("Z") || r.numericZone()
	case f.letter == 'X':
		ok = r.accept("Z") || r.isoZone(f.width)
	default:
		before := len(r.text)
		var n int
		if n, ok = r.number(limit); ok {
			r.set(f, n, before-len(r.text))
		}
	}
	return ok
}

func (r *reader) set(f *field, n, digits int) {
	switch f.letter {
	case 'y', 'Y':
		r.year, r.byWeek = n, f.letter == 'Y'
		if f.width <= 2 && digits == 2 && n >= 0 {
			earliest := time.Now().Year() - 80
			r.year = earliest + (n+100-earliest%100)%100
		}
	case 'M', 'L':
		r.month = n
	case 'd':
		r.day, r.hasDay = n, true
	case 'D':
		r.month, r.day, r.hasDay = 1, n, true
	case 'w':
		r.week, r.byWeek = n, r.byWeek || !r.hasDay
	case 'u':
		r.weekday = n % 7
	case 'H', 'K':
		r.hour, r.halfDay = n, f.letter == 'K'
	case 'k', 'h':
		r.hour, r.halfDay = n, f.letter == 'h'
		if (r.halfDay && n == 12) || (!r.halfDay && n == 24) {
			r.hour = 0
		}
	case 'm':
		r.minute = n
	case 's':
		r.second = n
	case 'S':
		r.millis, r.millisDigits = n, digits
	}
}

func (r *reader) accept(word string) bool {
	if len(r.text) < len(word) || !bytes.EqualFold(r.text[:len(word)], []byte(word)) {
		return false
	}
	r.text = r.text[len(word):]
	return true
}

// name reads one of the names numbered first to last, in full or by its first three letters.
func (r *reader) name(first, last int, name func(int) string) (int, bool) {
	for n := first; n <= last; n++ {
		if r.accept(name(n)) || r.accept(name(n)[:3]) {
			return n, true
		}
	}
	return 0, false
}

// number reads an integer of at most limit characters, which wraps to 32 bits as Java's does.
func (r *reader) number(limit int) (int, bool) {
	if limit > len(r.text) || limit == 0 {
		return 0, false
	}
	first, n := 0, int32(0)
	if r.text[0] == '-' {
		first = 1
	}
	end := first
	for ; end < limit && r.text[end]-'0' <= 9; end++ {
		n = n*10 + int32(r.text[end]-'0')
	}
	r.text = r.text[end:]
	return int(n) * (1 - 2*first), end > first
}

func (r *reader) zone() bool {
	if r.accept("GMT") {
		return len(r.text) == 0 || (r.text[0] != '+' && r.text[0] != '-') || r.numericZone()
	}
	if zone, ok := r.zoneName(); ok {
		r.offset = zone.offset
		return true
	}
	return r.numericZone()
}

// isoZone reads +08, +0800 or +08:00, whichever has so many letters in a pattern.
func (r *reader) isoZone(letters int) bool {
	size := len([...]string{"+08", "+0800", "+08:00"}[min(letters, 3)-1])
	if len(r.text) < size || bytes.Contains(r.text[:size], []byte(":")) != (letters >= 3) {
		return false
	}
	rest := r.text[size:]
	r.text = r.text[:size]
	ok := r.numericZone() && len(r.text) == 0
	r.text = rest
	return ok
}

// numericZone reads +8, +08, +0800 or +08:00.
func (r *reader) numericZone() bool {
	sign := 1
	if r.accept("-") {
		sign = -1
	} else if !r.accept("+") {
		return false
	}
	hours, ok := r.number(min(2, len(r.text)))
	minutes := 0
	if r.accept(":") || (len(r.text) > 0 && r.text[0]-'0' <= 9) {
		minutes, _ = r.number(2)
	}
	r.offset = sign * (hours*3600 + minutes*60)
	return ok && hours < 24 && minutes < 60
}
