package datetime

import (
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for machines that have no zone files
)

// javaZones maps the abbreviations that Java takes as names of zones, and the zone database does not.
var javaZones = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
	"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare",
	"CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
	"ECT": "Europe/Paris", //nolint:misspell // European Central Time
	"IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo",
	"MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
	"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal",
	"VST": "Asia/Ho_Chi_Minh", "Z": "UTC",
}

var loadedZones sync.Map // of *time.Location by name

// Zone finds a zone by a name such as Asia/Shanghai, PST, GMT+8 or -07:00. LOCAL and the empty name are the machine's.
func Zone(name string) (*time.Location, bool) {
	if name == "" || strings.EqualFold(name, "local") {
		return time.Local, true
	}
	if zone, ok := loadedZones.Load(name); ok {
		return zone.(*time.Location), true
	}
	zone, ok := offsetZone(name)
	if !ok {
		region, abbreviated := javaZones[name]
		if !abbreviated {
			region = name
		}
		var err error
		if zone, err = time.LoadLocation(region); err != nil {
			return nil, false
		}
	}
	loadedZones.Store(name, zone)
	return zone, true
}

// offsetZone reads a sign and h, hh, hhmm, h:mm, hh:mm or hh:mm:00, perhaps after GMT or UTC.
func offsetZone(name string) (*time.Location, bool) {
	at := strings.IndexAny(name, "+-")
	if at < 0 || (at > 0 && name[:at] != "GMT" && name[:at] != "UTC" && name[:at] != "UT") {
		return nil, false
	}
	digits := strings.TrimSuffix(strings.Replace(name[at+1:], ":", "", 1), ":00")
	n, err := strconv.ParseUint(digits, 10, 16)
	if len(digits) <= 2 {
		n *= 100
	}
	if err != nil || len(digits) > 4 || n/100 > 23 || n%100 > 59 {
		return nil, false
	}
	offset := int(n/100*3600 + n%100*60)
	if name[at] == '-' {
		offset = -offset
	}
	label := appendPair(append(appendPair([]byte(name[:at+1]), int(n/100)), ':'), int(n%100))
	return time.FixedZone(string(label), offset), true
}

func offsetAt(seconds int64, zone *time.Location) int64 {
	_, offset := time.Unix(seconds, 0).In(zone).Zone()
	return int64(offset)
}

// ToLocal is what a zone's clocks show at an instant.
func ToLocal(instant Time, zone *time.Location) Time {
	instant.Hi += offsetAt(instant.Hi, zone)
	return instant
}

// FromLocal is the instant at which a zone's clocks show a time. As in Java, a time that they show twice or skip takes
// the offset from before the change.
func FromLocal(local Time, zone *time.Location) Time {
	return fromLocal(local, func(seconds int64) int64 { return offsetAt(seconds, zone) })
}

func fromLocal(local Time, offsetAt func(seconds int64) int64) Time {
	offset := offsetAt(local.Hi - SecondsPerDay)
	if after := offsetAt(local.Hi - offset); after != offset && offsetAt(local.Hi-after) == after {
		offset = after
	}
	local.Hi -= offset
	return local
}

// ZoneID is [Zone] for the names that java.time takes: a region, Z, UTC, GMT, or an offset with a colon in it.
func ZoneID(name string) (*time.Location, bool) {
	switch name {
	case "Z", "UTC", "GMT", "CET", "EET", "MET", "WET", "EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT":
		return Zone(name)
	}
	region := name != "" && name[0] >= 'A' && strings.Contains(name, "/")
	offset := strings.Contains(name, ":") && strings.ContainsAny(name, "+-") && !strings.Contains(name, " ")
	if !region && !offset {
		return nil, false
	}
	return Zone(name)
}
