package datepattern

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hivesh/hivesh/lang/datetime"
)

// zoneTable has a line for each English name of a zone in Java 8: the name, its offset in minutes, and the region that
// DateTimeFormatter takes it for.
//
//go:embed zones.tsv
var zoneTable string

type namedZone struct {
	name, region string
	offset       int // in seconds
}

// namedZones lists the zones by the first letter of their names.
var namedZones = sync.OnceValue(func() map[byte][]namedZone {
	zones := map[byte][]namedZone{}
	for line := range strings.Lines(zoneTable) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		minutes, _ := strconv.Atoi(cells[1]) // the table has only numbers there
		zones[line[0]] = append(zones[line[0]], namedZone{cells[0], cells[2], minutes * 60})
	}
	return zones
})

// zoneName reads the longest name that the text starts with.
func (r *reader) zoneName() (found namedZone, ok bool) {
	if len(r.text) == 0 {
		return found, false
	}
	start, rest := r.text, r.text
	for _, zone := range namedZones()[start[0]&^0x20] { // a name comes before those that extend it
		if r.text = start; r.accept(zone.name) {
			found, rest, ok = zone, r.text, true
		}
	}
	r.text = rest
	return found, ok
}

// regionTable has a line for each set of regions that Java 8 names alike: the short names in winter and summer, the long
// ones, and the regions.
//
//go:embed regions.tsv
var regionTable string

var regionNames = sync.OnceValue(func() map[string][]string {
	names := map[string][]string{}
	for line := range strings.Lines(regionTable) {
		cells := strings.Split(line, "\t")
		for region := range strings.FieldsSeq(cells[len(cells)-1]) {
			names[region] = cells
		}
	}
	return names
})

// displayName is Java's name for a time's zone, such as PDT. The zone database has only an offset for many, and for old times.
func displayName(t time.Time, long bool) string {
	short, _ := t.Zone()
	names := regionNames()[datetime.ZoneName(t)]
	if names == nil {
		return short
	}
	at := 0
	if short == names[1] || (short != names[0] && t.IsDST()) { // the database calls Ireland's winter its daylight time
		at++
	}
	if long {
		at += 2
	}
	return names[at]
}
