package datepattern

import (
	"bytes"
	"math"
	"strings"
	"time"

	"github.com/hivesh/hivesh/lang/datetime"
)

// strictReader gathers the fields of one text for a [Formatter].
type strictReader struct {
	reader
	values ['z' - 'A' + 1]int32 // by letter
	seen   uint64
	region *time.Location
}

func (r *strictReader) has(letter byte) bool { return r.seen>>(letter-'A')&1 != 0 }

func (r *strictReader) get(letter byte) int { return int(r.values[letter-'A']) }

// put refuses a field that was already read with another value.
func (r *strictReader) put(letter byte, n int) bool {
	if r.has(letter) {
		return r.get(letter) == n
	}
	r.seen, r.values[letter-'A'] = r.seen|1<<(letter-'A'), int32(n)
	return n == int(int32(n))
}

// Parse reads an instant from all of a text, which must give a day. Unless it also gives a whole time of day, that is the
// day's start. Its clocks are those of the given zone unless the text names another: as in Java 8, an offset is ignored.
func (p Formatter) Parse(text []byte, zone *time.Location) (datetime.Time, bool) {
	r := strictReader{reader: reader{text: text}, region: zone}
	if _, ok := r.section(p); !ok || len(r.text) > 0 {
		return datetime.Time{}, false
	}
	days, ok := r.date()
	seconds, timed, valid := r.clock()
	if !timed {
		seconds, r.region = 0, zone
	}
	local := datetime.Time{Hi: days*datetime.SecondsPerDay + int64(seconds), Lo: uint64(r.get('S'))}
	return datetime.FromLocal(local, r.region), ok && valid
}

// section reads the fields up to a closing bracket, and returns those after it.
func (r *strictReader) section(p Formatter) (rest Formatter, ok bool) {
	for ok = true; len(p) > 0; {
		f := &p[0]
		switch p = p[1:]; {
		case f.letter == ']':
			return p, ok
		case f.letter == '[':
			tried := *r
			var matched bool
			if p, matched = tried.section(p); matched {
				*r = tried
			}
		case !ok:
		case f.letter == 0:
			ok = len(r.text) > 0 && (r.text[0] == f.text[0] || (f.text[0]|0x20-'a' < 26 && r.text[0]^0x20 == f.text[0]))
			r.text = r.text[min(1, len(r.text)):]
		default:
			ok = r.strictField(f, p)
		}
	}
	return nil, ok
}

func (f *field) isNumber() bool {
	return strings.IndexByte("uyYDdwWFhKkHmsAnN", f.letter) >= 0 || (f.width <= 2 && strings.IndexByte("MLQqec", f.letter) >= 0)
}

// isFixed reports whether a field is a number that always has as many digits as letters.
func (f *field) isFixed() bool {
	return f.isNumber() && (f.width == 2 || (f.width > 2 && f.letter|0x20 != 'y' && f.letter != 'u'))
}

func (r *strictReader) strictField(f *field, later Formatter) bool {
	switch f.letter {
	case 'a':
		afternoon := r.accept("PM")
		return (afternoon && r.put('a', 1)) || (!afternoon && r.accept("AM") && r.put('a', 0))
	case 'G':
		return r.accept("AD")
	case 'S':
		n, ok := r.digits(f.width, f.width)
		return ok && r.put('S', n*int(math.Pow10(widest['S']-f.width)))
	case 'V', 'z':
		return r.namedRegion(f)
	case 'O', 'X', 'x', 'Z':
		return r.skipOffset(f)
	case 'E':
		return r.styled(f, 0, 6, func(n int) string { return time.Weekday(n).String() })
	}
	if !f.isNumber() {
		return f.letter == 'M' && r.styled(f, 1, 12, func(n int) string { return time.Month(n).String() })
	}
	return r.strictNumber(f, later)
}

func (r *strictReader) strictNumber(f *field, later Formatter) bool {
	least, most := f.width, f.width
	if !f.isFixed() {
		// It leaves the digits that the fixed fields straight after it need.
		most = len(r.text) - len(bytes.TrimLeft(r.text, "0123456789"))
		for i := 0; i < len(later) && later[i].isFixed(); i++ {
			most -= later[i].width
		}
		if f.width >= 4 && most > f.width { // a longer year needs a plus sign
			return false
		}
	}
	n, ok := r.digits(least, most)
	letter := f.letter
	if letter == 'L' {
		letter = 'M'
	} else if f.width == 2 && (letter|0x20 == 'y' || letter == 'u') {
		n += 2000
	}
	return ok && r.put(letter, n)
}

func (r *strictReader) digits(least, most int) (n int, ok bool) {
	const mostDigits = 18
	i := 0
	for ; i < min(most, len(r.text), mostDigits) && r.text[i]-'0' <= 9; i++ {
		n = n*10 + int(r.text[i]-'0')
	}
	r.text = r.text[i:]
	return n, i >= least
}

// styled reads a name in just the length that the field has.
func (r *strictReader) styled(f *field, first, last int, name func(int) string) bool {
	for n := first; n <= last; n++ {
		if r.accept(name(n)[:[...]int{3, 3, 3, 3, len(name(n)), 1}[f.width]]) {
			return r.put(f.letter, n)
		}
	}
	return false
}

func (r *strictReader) namedRegion(f *field) (ok bool) {
	end := bytes.IndexAny(r.text, " ,)]")
	if end < 0 {
		end = len(r.text)
	}
	word := string(r.text[:end])
	if !strings.HasSuffix(word, "ET") || f.letter == 'V' { // to z, CET and its kin are abbreviations
		if r.region, ok = datetime.ZoneID(word); ok {
			r.text = r.text[end:]
			return true
		}
	}
	zone, ok := r.zoneName()
	if !ok || f.letter == 'V' || strings.Contains(zone.name, " ") != (f.width == 4) {
		return false
	}
	r.region, ok = datetime.Zone(zone.region)
	return ok
}

func (r *strictReader) skipOffset(f *field) bool {
	if f.letter == 'O' || (f.letter == 'Z' && f.width == 4) {
		return r.accept("GMT") && (len(r.text) == 0 || r.numericZone())
	}
	if (f.letter == 'X' || (f.letter == 'Z' && f.width == 5)) && r.accept("Z") {
		return true
	}
	signed := r.accept("+") || r.accept("-")
	hours, ok := r.digits(2, 2)
	if !signed || !ok || hours > 18 || (f.hasColon() && !r.accept(":")) {
		return false
	}
	if f.width == 1 && f.letter != 'Z' && (len(r.text) == 0 || r.text[0]-'0' > 9) {
		return true
	}
	minutes, ok := r.digits(2, 2)
	return ok && minutes < 60
}

// date resolves the day. One from 29 to 31 that the month lacks is its last, and a weekday must agree.
func (r *strictReader) date() (days int64, ok bool) {
	year, month, day := max(r.get('y'), r.get('u')), r.get('M'), r.get('d')
	switch hasYear := r.has('u') || year > 0; {
	case hasYear && r.has('M') && r.has('d'):
		days, ok = datetime.Days(year, month, min(day, datetime.DaysInMonth(year, month))), month >= 1 && month <= 12 && day >= 1 && day <= 31
	case hasYear && r.has('D'):
		days = datetime.Days(year, 1, r.get('D'))
		ok = r.get('D') >= 1 && days < datetime.Days(year+1, 1, 1)
	case r.has('Y') && r.has('w') && (r.has('E') || r.has('e')):
		days, ok = firstWeek(datetime.Calendar{}, r.get('Y'))+int64(7*(r.get('w')-1)+max(r.get('E'), r.get('e')-1)), r.get('w') <= 53
	}
	m := newMoment(datetime.Calendar{}, datetime.Midnight(days))
	return days, ok && datetime.InReach(days) && (!r.has('E') || r.get('E') == int(Weekday(days))) &&
		(!r.has('M') || month == m.month) && (!r.has('D') || r.get('D') == m.number(&field{letter: 'D'}))
}

// clock resolves the time of day, if there is an hour and no gap in the smaller fields.
func (r *strictReader) clock() (seconds int, timed, valid bool) {
	hour, minute, second := r.get('H')+r.get('k')%24, r.get('m'), r.get('s')
	if timed = r.has('H') || r.has('k'); !timed && r.has('a') {
		hour, timed = (r.get('h')+r.get('K'))%12+12*r.get('a'), r.has('h') || r.has('K')
	}
	seconds = hour*3600 + minute*60 + second
	valid = minute < 60 && second < 60 && r.get('h') <= 12 && r.get('k') <= 24 && r.get('K') < 12 && seconds <= datetime.SecondsPerDay &&
		(!timed || !r.has('a') || hour/12 == r.get('a'))
	return seconds, timed && (r.has('m') || !r.has('s')) && (r.has('s') || !r.has('S')), valid
}
