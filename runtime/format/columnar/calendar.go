package columnar

import (
	"cmp"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/hivesh/hivesh/lang/datetime"
)

// Older Java writers count the days before 1582-10-15 on the Julian calendar, where a vector's calendar is Gregorian
// throughout. Converting keeps a date's year, month and day.

const (
	// FirstGregorianDay is 1582-10-15, from which the calendars agree.
	FirstGregorianDay = -141427

	julianMarchOfZero = -719470 // 0000-03-01 on the Julian calendar
	daysPerFourYears  = 4*365 + 1
)

// FromHybrid converts seconds from 1970 on the Julian and Gregorian calendar to the Gregorian.
func FromHybrid(seconds int64) int64 {
	if seconds >= FirstGregorianDay*datetime.SecondsPerDay {
		return seconds
	}
	day, clock := datetime.FloorDiv(seconds, datetime.SecondsPerDay)
	year, quarterDays := datetime.FloorDiv(4*(day-julianMarchOfZero)+3, daysPerFourYears)
	month := (5*(quarterDays/4) + 2) / 153 // from March
	day = quarterDays/4 - (153*month+2)/5
	return time.Date(int(year), time.March+time.Month(month), int(day)+1, 0, 0, int(clock), 0, time.UTC).Unix()
}

// ToHybrid undoes [FromHybrid]. The ten days that 1582 skipped become the ten that follow.
func ToHybrid(seconds int64) int64 {
	if seconds >= FirstGregorianDay*datetime.SecondsPerDay {
		return seconds
	}
	year, month, day := time.Unix(seconds, 0).UTC().Date()
	shift, sinceMarch := datetime.FloorDiv(int64(month-time.March), 12)
	days, _ := datetime.FloorDiv((int64(year)+shift)*daysPerFourYears, 4)
	_, clock := datetime.FloorDiv(seconds, datetime.SecondsPerDay)
	return (julianMarchOfZero+days+(153*sinceMarch+2)/5+int64(day)-1)*datetime.SecondsPerDay + clock
}

// Zone turns instants into what a zone's clocks showed. It remembers the last offset, so it is for one goroutine.
type Zone struct {
	Location *time.Location
	// Legacy follows java.util.TimeZone, which knows no offsets before 1900 and uses today's standard one for them.
	Legacy bool
	// Hybrid says that days before 1582 are on the Julian calendar.
	Hybrid           bool
	rebasedIn        *time.Location // where those two applied, if not in Location
	from, to, offset int64
}

// WallClock adds the zone's offset to an instant, and puts it on the Gregorian calendar.
func (z *Zone) WallClock(seconds int64) int64 {
	if seconds < z.from || seconds >= z.to {
		return z.lookUp(seconds)
	}
	return seconds + z.offset
}

func (z *Zone) lookUp(seconds int64) int64 {
	if seconds >= firstLegacyInstant {
		return z.shift(seconds)
	}
	if z.Legacy {
		seconds += standardOffset(cmp.Or(z.rebasedIn, z.Location))
	}
	if z.Hybrid {
		seconds = FromHybrid(seconds)
	}
	switch {
	case z.rebasedIn != nil:
		return z.shift(datetime.FromLocal(datetime.Time{Hi: seconds}, z.rebasedIn).Hi)
	case z.Legacy:
		return seconds
	}
	return z.shift(seconds)
}

func (z *Zone) shift(seconds int64) int64 {
	t := time.Unix(seconds, 0).In(z.Location)
	_, offset := t.Zone()
	start, end := t.ZoneBounds()
	z.from, z.to, z.offset = start.Unix(), end.Unix(), int64(offset)
	if end.IsZero() {
		z.to = math.MaxInt64
	}
	if z.Legacy || z.Hybrid { // early instants need more than an offset
		z.from = max(z.from, firstLegacyInstant)
	}
	return seconds + z.offset
}

const firstLegacyInstant = -2_208_988_800 // 1900-01-01

func standardOffset(location *time.Location) int64 {
	const year = 2037 // the last for which zones list their changes
	_, january := time.Date(year, time.January, 1, 0, 0, 0, 0, location).Zone()
	_, july := time.Date(year, time.July, 1, 0, 0, 0, 0, location).Zone()
	return int64(min(january, july))
}

// LoadZone finds the zone that a Java writer names. No name means the local zone.
func LoadZone(name string, local *time.Location) (*time.Location, error) {
	if name == "" {
		return local, nil
	}
	location, ok := datetime.Zone(name)
	if !ok {
		return nil, fmt.Errorf("its timestamps are in an unknown time zone, '%s'", name)
	}
	return location, nil
}

// WriterZone is the zone that timestamps are shifted from. A file must name it, so it is UTC if the local one has no name.
var WriterZone = sync.OnceValue(func() *time.Location {
	name := datetime.LocalName()
	if zone, ok := datetime.Zone(name); ok && name != "" {
		return zone
	}
	return time.UTC
})
