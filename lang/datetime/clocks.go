package datetime

import "time"

// Clocks converts many times for one zone and one goroutine. The zone's own rules are slow for recent years, so it
// remembers the offsets of days. No zone has changed its offset and changed it back within a day.
type Clocks struct {
	zone *time.Location
	days []dayOffset // by the day's last bits
}

type dayOffset struct {
	day           int64
	offset        int32
	known, steady bool
}

// NewClocks returns the clocks of a zone.
func NewClocks(zone *time.Location) *Clocks { return &Clocks{zone: zone} }

func (c *Clocks) offsetAt(seconds int64) int64 {
	const remembered = 1 << 10
	if c.days == nil {
		c.days = make([]dayOffset, remembered)
	}
	day, _ := FloorDiv(seconds, SecondsPerDay)
	entry := &c.days[day&(remembered-1)]
	if !entry.known || entry.day != day {
		first, last := offsetAt(day*SecondsPerDay, c.zone), offsetAt((day+1)*SecondsPerDay-1, c.zone)
		*entry = dayOffset{day: day, offset: int32(first), known: true, steady: first == last}
	}
	if entry.steady {
		return int64(entry.offset)
	}
	return offsetAt(seconds, c.zone)
}

// ToLocal is [ToLocal]. Nil clocks are those of UTC.
func (c *Clocks) ToLocal(instant Time) Time {
	if c != nil {
		instant.Hi += c.offsetAt(instant.Hi)
	}
	return instant
}

// FromLocal is [FromLocal]. Nil clocks are those of UTC.
func (c *Clocks) FromLocal(local Time) Time {
	if c == nil {
		return local
	}
	return fromLocal(local, c.offsetAt)
}
