package scalar

import (
	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/datepattern"
	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/types"
)

var fieldFunctions = []fn.Scalar{{
	Name: "year", Doc: "year(date) is the year of a date, a timestamp or a string that spells one, or the years of an interval.",
	Examples: fn.Examples{{"year('2024-02-29 10:00:00')", "2024"},
		{"year(INTERVAL '3-7' YEAR TO MONTH)", "3"}, {"year('29/02/2024')", "NULL"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		calendar := calendarOf(c)
		return bindMonthsField(c, func(months int64) int64 { return months / 12 }, func(days int64) int64 {
			year, _, _ := calendar.Civil(days)
			return int64(datetime.YearOfEra(year))
		})
	},
}, {
	Name: "month", Doc: "month(date) is the month of a date, from 1 to 12, or the months of an interval.",
	Examples: fn.Examples{{"month(DATE '2024-02-29')", "2"}, {"month(INTERVAL '3-7' YEAR TO MONTH)", "7"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		calendar := calendarOf(c)
		return bindMonthsField(c, func(months int64) int64 { return months % 12 }, func(days int64) int64 {
			_, month, _ := calendar.Civil(days)
			return int64(month)
		})
	},
}, {
	Name: "quarter", Doc: "quarter(date) is the quarter of a date, from 1 to 4.",
	Examples: fn.Examples{{"quarter('2024-04-01')", "2"}},
	Bind: dateField(func(days int64) int64 {
		_, month, _ := datetime.Civil(days)
		return int64(month+2) / 3
	}),
}, {
	Name: "day", Aliases: []string{"dayofmonth"}, Doc: "day(date) is the day of the month, or the days of an interval.",
	Examples: fn.Examples{{"day('2024-02-29')", "29"}, {"day(INTERVAL '40 01:00:00' DAY TO SECOND)", "40"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		if onlyArgumentIs(c, types.IntervalDayTimeKind) {
			return intervalField(func(seconds int64) int64 { return seconds / datetime.SecondsPerDay }), nil
		}
		calendar := calendarOf(c)
		return dateField(func(days int64) int64 {
			_, _, day := calendar.Civil(days)
			return int64(day)
		})(c)
	},
}, {
	Name: "dayofweek", Doc: "dayofweek(date) is the day of the week, from 1 for Sunday to 7 for Saturday.",
	Examples: fn.Examples{{"dayofweek('2024-02-29')", "5"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return ofDay(c, fn.Map1(fn.Date, fn.Int, func(days int64) int64 { return int64(datepattern.Weekday(days)) + 1 }), aDate)
	},
}, {
	Name: "weekofyear", Doc: "weekofyear(date) is the ISO week: weeks start on Monday, and the first holds 4 January.",
	Examples: fn.Examples{{"weekofyear('2024-02-29')", "9"}, {"weekofyear('2024-12-30')", "1"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		calendar := calendarOf(c)
		return dateField(func(days int64) int64 {
			thursday := days - int64(datepattern.Weekday(days)+6)%7 + 3
			year, _, _ := calendar.Civil(thursday)
			return (thursday-calendar.Days(year, 1, 1))/7 + 1
		})(c)
	},
}, {
	Name: "hour", Doc: "hour(time) is the hour of a timestamp or a string that spells one, or the hours of an interval.",
	Examples: fn.Examples{{"hour('2024-02-29 13:14:15')", "13"}, {"hour('2024-02-29')", "0"}},
	Bind:     clockField(3600, 24),
}, {
	Name: "minute", Doc: "minute(time) is the minute of a timestamp or a string that spells one, or the minutes of an interval.",
	Examples: fn.Examples{{"minute('2024-02-29 13:14:15')", "14"}},
	Bind:     clockField(60, 60),
}, {
	Name: "second", Doc: "second(time) is the whole second of a timestamp or a string that spells one, or the seconds of an interval.",
	Examples: fn.Examples{{"second('2024-02-29 13:14:15.9')", "15"}},
	Bind:     clockField(1, 60),
},
	floorTime("year", "2024-01-01 00:00:00", byDays(startOfYear)),
	floorTime("quarter", "2024-04-01 00:00:00", byDays(startOfQuarter)),
	floorTime("month", "2024-05-01 00:00:00", byDays(startOfMonth)),
	floorTime("week", "2024-05-13 00:00:00", byDays(func(days int64) int64 { return days - int64(datepattern.Weekday(days)+6)%7 })),
	floorTime("day", "2024-05-16 00:00:00", bySeconds(datetime.SecondsPerDay)),
	floorTime("hour", "2024-05-16 13:00:00", bySeconds(3600)),
	floorTime("minute", "2024-05-16 13:14:00", bySeconds(60)),
	floorTime("second", "2024-05-16 13:14:15", bySeconds(1)),
}

var aDate = rule{"a date, a timestamp or a string", func(t types.Type) bool { return t.IsTemporal() || t.IsText() }}

func onlyArgumentIs(c *fn.Call, kind types.Kind) bool {
	return len(c.Args) == 1 && c.Type(0).Kind == kind
}

func startOfMonth(days int64) int64 {
	_, _, day := datetime.Civil(days)
	return days - int64(day) + 1
}

func startOfQuarter(days int64) int64 {
	year, month, _ := datetime.Civil(days)
	return datetime.Days(year, month-(month-1)%3, 1)
}

func startOfYear(days int64) int64 {
	year, _, _ := datetime.Civil(days)
	return datetime.Days(year, 1, 1)
}

func dateField(of func(days int64) int64) binder {
	return func(c *fn.Call) (fn.Impl, error) { return checked(c, fn.Map1(fn.Date, fn.Int, of), aDate) }
}

func bindMonthsField(c *fn.Call, ofMonths, ofDays func(int64) int64) (fn.Impl, error) {
	if onlyArgumentIs(c, types.IntervalYearMonthKind) {
		return fn.Map1(fn.Param[int64]{Type: types.IntervalYearMonth}, fn.Int, ofMonths), nil
	}
	return dateField(ofDays)(c)
}

// intervalField gives of an interval's seconds, rounded towards zero.
func intervalField(of func(seconds int64) int64) fn.Impl {
	return fn.Map1(fn.Param[datetime.Time]{Type: types.IntervalDayTime}, fn.Int, func(t datetime.Time) int64 {
		if t.Hi < 0 && t.Lo > 0 {
			t.Hi++
		}
		return of(t.Hi)
	})
}

func clockField(unit, units int64) binder {
	return func(c *fn.Call) (fn.Impl, error) {
		if onlyArgumentIs(c, types.IntervalDayTimeKind) {
			return intervalField(func(seconds int64) int64 { return seconds / unit % units }), nil
		}
		field := func(t datetime.Time) int64 {
			_, second := datetime.FloorDiv(t.Hi, datetime.SecondsPerDay)
			return second / unit % units
		}
		return checked(c, fn.Map1(fn.Timestamp, fn.Int, field), aDate)
	}
}

func byDays(start func(days int64) int64) func(datetime.Time) datetime.Time {
	return func(t datetime.Time) datetime.Time { return datetime.Midnight(start(datetime.DayOf(t))) }
}

func bySeconds(unit int64) func(datetime.Time) datetime.Time {
	return func(t datetime.Time) datetime.Time {
		_, rest := datetime.FloorDiv(t.Hi, unit)
		return datetime.Time{Hi: t.Hi - rest}
	}
}

func floorTime(unit, want string, floor func(datetime.Time) datetime.Time) fn.Scalar {
	name := "floor_" + unit
	return fn.Scalar{
		Name: name, Doc: name + "(time) is the start of a timestamp's " + unit + ". FLOOR(time TO " + unit + ") is the same.",
		Examples: fn.Examples{{name + "(TIMESTAMP '2024-05-16 13:14:15.5')", want}},
		Bind: func(c *fn.Call) (fn.Impl, error) {
			if !onlyArgumentIs(c, types.TimestampTZKind) {
				return checked(c, fn.Map1(fn.Timestamp, fn.Timestamp, floor), aDate)
			}
			instant, zone := fn.Param[datetime.Time]{Type: types.TimestampTZ}, c.Env().Zone()
			return fn.Map1(instant, instant, func(t datetime.Time) datetime.Time {
				return datetime.FromLocal(floor(datetime.ToLocal(t, zone)), zone)
			}), nil
		},
	}
}
