package datepattern

import (
	"strings"

	"github.com/hivesh/hivesh/lang/datetime"
)

// Layout is the commonest sort of pattern, such as yyyy-MM-dd HH:mm:ss or yyyyMMdd, whose digits always stand in the same places.
//
// It takes only the times that every pattern and calendar spell alike, which are the real ones from 1600 to 9999, and
// reads only what it would write. It declines any other, which is then for a [Pattern] or a [Formatter] to judge.
type Layout struct {
	template []byte
	pairs    []digitPair
	literals []int // places in the template
	hasDate  bool
	whole    bool // it has a whole date, and a whole time of day or none
}

// digitPair is the place of two digits.
type digitPair struct{ at, unit int }

// The units, of which a year is two.
const (
	century = iota
	yearOfCentury
	monthUnit
	dayUnit
	hourUnit
	minuteUnit
	secondUnit
	unitCount
)

const firstCentury, lastCentury = 16, 99

// NewLayout returns nil for any other sort of pattern. For a [Formatter], u is the year too.
func NewLayout(pattern string, ofFormatter bool) *Layout {
	const unitLetters, dateUnits, allUnits = "yyMdHms", 1<<hourUnit - 1, 1<<unitCount - 1
	fields, err := cutFields(pattern, "yuMdHms", "[]{}#")
	l, seen := &Layout{}, 0
	for _, f := range fields {
		if f.letter == 'u' && ofFormatter {
			f.letter = 'y'
		}
		unit := strings.IndexByte(unitLetters, f.letter)
		switch {
		case f.letter == 0 && f.text[0]-'0' > 9:
			l.literals, l.template = append(l.literals, len(l.template)), append(l.template, f.text...)
		case unit < 0 || seen&(1<<unit) != 0 || f.width != 2*strings.Count(unitLetters, string(f.letter)):
			return nil
		default:
			for last := unit + f.width/2; unit < last; unit++ {
				l.pairs, l.template = append(l.pairs, digitPair{len(l.template), unit}), append(l.template, "00"...)
				seen |= 1 << unit
			}
		}
	}
	if err != nil {
		return nil
	}
	l.hasDate, l.whole = seen&dateUnits != 0, seen == dateUnits || seen == allUnits
	return l
}

// Append writes a time on some zone's clocks, unless it declines.
func (l *Layout) Append(dst []byte, local datetime.Time) ([]byte, bool) {
	var units [unitCount]int
	units[hourUnit], units[minuteUnit], units[secondUnit] = datetime.Clock(local)
	if l.hasDate {
		var year int
		year, units[monthUnit], units[dayUnit] = datetime.Civil(datetime.DayOf(local))
		if units[century], units[yearOfCentury] = year/100, year%100; year/100 < firstCentury || year/100 > lastCentury {
			return dst, false
		}
	}
	dst = append(dst, l.template...)
	text := dst[len(dst)-len(l.template):]
	for _, pair := range l.pairs {
		n := uint8(units[pair.unit])
		text[pair.at], text[pair.at+1] = '0'+n/10, '0'+n%10
	}
	return dst, true
}

// Parse reads a time on some zone's clocks, unless it declines.
func (l *Layout) Parse(text []byte) (local datetime.Time, ok bool) {
	if !l.whole || len(text) != len(l.template) {
		return local, false
	}
	for _, at := range l.literals {
		if text[at] != l.template[at] {
			return local, false
		}
	}
	var units [unitCount]int
	for _, pair := range l.pairs {
		tens, ones := text[pair.at]-'0', text[pair.at+1]-'0'
		if tens > 9 || ones > 9 {
			return local, false
		}
		units[pair.unit] = int(10*tens + ones)
	}
	year, month, day := 100*units[century]+units[yearOfCentury], units[monthUnit], units[dayUnit]
	local = datetime.Midnight(datetime.Days(year, month, day))
	local.Hi += int64(units[hourUnit]*3600 + units[minuteUnit]*60 + units[secondUnit])
	return local, units[century] >= firstCentury && datetime.IsDate(year, month, day) &&
		units[hourUnit] < 24 && units[minuteUnit] < 60 && units[secondUnit] < 60
}
