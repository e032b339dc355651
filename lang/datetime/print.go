package datetime

import (
	"bytes"
	"cmp"
	"strconv"
	"time"
)

func appendPair(dst []byte, n int) []byte { return append(dst, '0'+byte(n/10), '0'+byte(n%10)) }

// AppendDate prints yyyy-mm-dd. As in Hive 3.1, a year before 0 is that of its era, and one after 9999 has a plus sign.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := Civil(days)
	if year < 0 {
		year = YearOfEra(year)
	}
	if year > 9999 {
		dst = strconv.AppendInt(append(dst, '+'), int64(year/10000), 10)
	}
	dst = appendPair(appendPair(dst, year/100%100), year%100)
	return appendPair(append(appendPair(append(dst, '-'), month), '-'), day)
}

func appendClock(dst []byte, t Time) []byte {
	hour, minute, second := Clock(t)
	dst = appendPair(append(dst, ' '), hour)
	return appendPair(append(appendPair(append(dst, ':'), minute), ':'), second)
}

func appendNanos(dst []byte, nanos uint64) []byte {
	point := len(dst)
	dst = strconv.AppendUint(dst, NanosPerSecond+nanos, 10)
	dst[point] = '.' // over the 1 that kept the leading zeros
	return dst
}

// AppendTimestamp prints yyyy-mm-dd hh:mm:ss, and any fraction with no zeros at its end.
func AppendTimestamp(dst []byte, t Time) []byte {
	dst = appendClock(AppendDate(dst, DayOf(t)), t)
	if t.Lo == 0 {
		return dst
	}
	return bytes.TrimRight(appendNanos(dst, t.Lo), "0")
}

// AppendInstant prints a TIMESTAMP WITH LOCAL TIME ZONE as the zone's clocks show it, and the zone's name.
func AppendInstant(dst []byte, t Time, zone *time.Location) []byte {
	dst = AppendTimestamp(dst, ToLocal(t, zone))
	if t.Lo == 0 {
		dst = append(dst, ".0"...)
	}
	return append(append(dst, ' '), ZoneName(time.Unix(t.Hi, 0).In(zone))...)
}

// ZoneName is the name of a time's zone, such as Asia/Tokyo, or else its offset.
func ZoneName(t time.Time) string {
	if t.Location() != time.Local {
		return t.Location().String()
	}
	return cmp.Or(LocalName(), t.Format("-07:00"))
}

// AppendYearMonth prints an interval as years-months.
func AppendYearMonth(dst []byte, months int64) []byte {
	if months < 0 {
		dst, months = append(dst, '-'), -months
	}
	return strconv.AppendInt(append(strconv.AppendInt(dst, months/12, 10), '-'), months%12, 10)
}

// AppendDayTime prints an interval as days hh:mm:ss.nnnnnnnnn.
func AppendDayTime(dst []byte, t Time) []byte {
	if t.Hi < 0 {
		dst, t = append(dst, '-'), Sub(Time{}, t)
	}
	return appendNanos(appendClock(strconv.AppendInt(dst, DayOf(t), 10), t), t.Lo)
}
