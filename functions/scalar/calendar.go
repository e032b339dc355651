package scalar

import (
	"bytes"
	"time"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/datepattern"
	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/decimal"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var calendarFunctions = []fn.Scalar{{
	Name: "to_date", Doc: "to_date(time) is the date of a timestamp or a string that spells one.",
	Examples: fn.Examples{{"to_date('2024-02-29 23:59:59')", "2024-02-29"}, {"to_date('20240229')", "NULL"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return ofDayOrClock(c, fn.Map1(fn.Date, fn.Date, func(days int64) int64 { return days }), aDate)
	},
}, {
	Name: "date_add", Doc: "date_add(date, n) is the date n days later.",
	Examples: fn.Examples{{"date_add('2024-02-28', 2)", "2024-03-01"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindAddDays(c, 1) },
}, {
	Name: "date_sub", Doc: "date_sub(date, n) is the date n days earlier.",
	Examples: fn.Examples{{"date_sub('2024-03-01 08:00:00', 1)", "2024-02-29"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindAddDays(c, -1) },
}, {
	Name: "datediff", Doc: "datediff(end, start) counts the days from one date to another, whatever the time of day.",
	Examples: fn.Examples{{"datediff('2024-03-01 00:00:00', '2024-02-28 23:59:59')", "2"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return checked(c, fn.Map2(fn.Date, fn.Date, fn.Int, func(end, start int64) int64 { return end - start }), aDate)
	},
}, {
	Name: "add_months",
	Doc: "add_months(date, n[, pattern]) is the date n months later, as a string in the pattern of date_format. " +
		"The last day of a month stays the last day.",
	Examples: fn.Examples{{"add_months('2024-02-29', 1)", "2024-03-31"},
		{"add_months('2024-01-30 10:00:00', 1, 'yyyy/MM/dd HH')", "2024/02/29 10"}},
	Bind: bindAddMonths,
}, {
	Name: "months_between",
	Doc: "months_between(end, start[, round]) counts the months between two times. " +
		"A part of a month is in 31sts, and is rounded to 8 places unless round is false.",
	Examples: fn.Examples{{"months_between('2024-03-31', '2024-02-29')", "1.0"}, {"months_between('2024-03-16', '2024-01-01')", "2.48387097"}},
	Bind:     bindMonthsBetween,
}, {
	Name: "last_day", Doc: "last_day(date) is the last day of a date's month, as a string.",
	Examples: fn.Examples{{"last_day('2024-02-10')", "2024-02-29"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return ofDayOrClock(c, fn.Append1(fn.Date, fn.String, func(dst []byte, days int64) ([]byte, error) {
			return datetime.AppendDate(dst, datetime.Calendar{}.EndOfMonth(days)), nil
		}), aDate)
	},
}, {
	Name: "next_day",
	Doc: "next_day(date, weekday) is the first later date on that day of the week, as a string. " +
		"The day is an English name, or its first two or three letters.",
	Examples: fn.Examples{{"next_day('2024-02-29', 'Mon')", "2024-03-04"}, {"next_day('2024-02-29', 'TH')", "2024-03-07"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return ofDayOrClock(c, fn.Append2(fn.Date, fn.String, fn.String, nextDay), aDate, aString)
	},
}, {
	Name: "trunc",
	Doc: "trunc(date, unit) is the first day of a date's month (MM, MON, MONTH), quarter (Q, QUARTER) or year " +
		"(YY, YYYY, YEAR), as a string. trunc(x[, n]) cuts a number to n decimal places.",
	Examples: fn.Examples{{"trunc('2024-05-16', 'Q')", "2024-04-01"}, {"trunc('2024-05-16', 'DD')", "NULL"},
		{"trunc(2.789e0, 2)", "2.78"}, {"trunc(-2789, -2)", "-2700"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		if len(c.Args) > 0 && c.Type(0).IsNumeric() {
			return bindTruncNumber(c)
		}
		return ofDay(c, fn.Append2(fn.Date, fn.String, fn.String, truncateDate), aDate, aString)
	},
}, {
	Name: "datetime_legacy_hybrid_calendar",
	Doc: "datetime_legacy_hybrid_calendar(time) renames a date or timestamp from before 15 October 1582 by " +
		"the Julian calendar, as Hive 2 showed it.",
	Examples: fn.Examples{{"datetime_legacy_hybrid_calendar(DATE '1582-10-14')", "1582-10-04"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return c.Pick(fn.Map1(fn.Date, fn.Date, julian), fn.Map1(fn.Timestamp, fn.Timestamp, func(t datetime.Time) datetime.Time {
			return onDay(t, julian(datetime.DayOf(t)))
		}))
	},
}}

// anInt leaves out BIGINT, which Hive refuses for a number of days or months.
var anInt = rule{"a TINYINT, SMALLINT or INT", func(t types.Type) bool { return t.IsInteger() && t.Kind != types.BigIntKind }}

func bindAddDays(c *fn.Call, sign int64) (fn.Impl, error) {
	return ofDay(c, fn.Try2(fn.Date, fn.Int, fn.Date, func(days, n int64) (int64, bool) {
		return days + sign*n, datetime.InReach(days + sign*n)
	}), aDate, anInt)
}

// calendarOf is the calendar of the functions that Hive computes with java.util.Calendar.
func calendarOf(c *fn.Call) datetime.Calendar {
	return datetime.Calendar{Hybrid: c.Dialect.Quiet().Has(dialect.JulianDateFunctions)}
}

// ofDay is [checked] for a function whose first argument is a DATE, and that reads text with no cast to fall back on.
func ofDay(c *fn.Call, impl fn.Impl, rules ...rule) (fn.Impl, error) {
	return readingDay(c, nil, impl, rules)
}

// ofDayOrClock is [ofDay] for a function that, like a cast, may take a time of day alone.
func ofDayOrClock(c *fn.Call, impl fn.Impl, rules ...rule) (fn.Impl, error) {
	if !c.Dialect.Quiet().Has(dialect.ReadsBareTimeOfDay) {
		return ofDay(c, impl, rules...)
	}
	return readingDay(c, func() int64 { return c.Env().Today() }, impl, rules)
}

func readingDay(c *fn.Call, today func() int64, impl fn.Impl, rules []rule) (fn.Impl, error) {
	if len(c.Args) == 0 || !c.Type(0).IsText() {
		return checked(c, impl, rules...)
	}
	d := c.Dialect
	if text := c.Args[0].Value; text != nil && !text.NeedsRules(types.Date) {
		d = d.Quiet()
	}
	reader, kernel := datetime.Reader{Strict: d.Has(dialect.StrictDateText), Today: today}, impl.Kernel
	dates, converted := vector.New(types.Date), []column(nil)
	impl.Args[0] = types.String
	impl.Kernel = func(out column, args []column) error {
		dates.Reset(out.Len())
		for i := range dates.Ints {
			var ok bool
			if dates.Ints[i], ok = reader.Date(args[0].Bytes(i)); !ok && !out.IsNull(i) {
				out.SetNull(i)
				c.Lost(datetime.LossOf(args[0].Bytes(i)))
			}
		}
		converted = append(append(converted[:0], dates), args[1:]...)
		return kernel(out, converted)
	}
	return checked(c, impl, rules...)
}

// onDay is the same time of day on another date.
func onDay(t datetime.Time, days int64) datetime.Time {
	t.Hi += (days - datetime.DayOf(t)) * datetime.SecondsPerDay
	return t
}

func bindAddMonths(c *fn.Call) (fn.Impl, error) {
	if err := check(c, 2, 3, aDate, anInt, aString); err != nil {
		return fn.Impl{}, err
	}
	calendar, patterns, otherwise := calendarOf(c), remember(datepattern.Compile), []byte("yyyy-MM-dd")
	params := []types.Type{types.Timestamp, types.Int, types.String}[:len(c.Args)]
	return appending(params, types.String, func(dst []byte, args []column, i int) ([]byte, error) {
		t := args[0].Wides[i]
		from := datetime.DayOf(t)
		to := calendar.AddMonths(from, args[1].Ints[i])
		if !datetime.InReach(to) {
			return nil, fn.ErrNull
		}
		if from == calendar.EndOfMonth(from) {
			to = calendar.EndOfMonth(to)
		}
		p, err := patterns.get(bytesOr(args, 2, i, otherwise))
		p.Calendar = calendar
		return p.Append(dst, onDay(t, to)), err
	}), patterns.prepare(c, 2)
}

func bindMonthsBetween(c *fn.Call) (fn.Impl, error) {
	if err := check(c, 2, 3, aDate, aDate, rule{"a boolean", isKind(types.BooleanKind)}); err != nil {
		return fn.Impl{}, err
	}
	params, calendar := []types.Type{types.Timestamp, types.Timestamp, types.Boolean}[:len(c.Args)], calendarOf(c)
	return fn.Rows(params, types.Double, func(out column, args []column, i int) error {
		out.Floats[i] = monthsBetween(calendar, args[0].Wides[i], args[1].Wides[i])
		if len(args) == 2 || args[2].Ints[i] != 0 {
			out.Floats[i] = roundFloat(out.Floats[i], 8, decimal.HalfUp)
		}
		return nil
	}), nil
}

func monthsBetween(calendar datetime.Calendar, end, start datetime.Time) float64 {
	endDate, startDate := datetime.DayOf(end), datetime.DayOf(start)
	endYear, endMonth, endDay := calendar.Civil(endDate)
	startYear, startMonth, startDay := calendar.Civil(startDate)
	if calendar.Hybrid { // java.util.Calendar gives the year of the era
		endYear, startYear = datetime.YearOfEra(endYear), datetime.YearOfEra(startYear)
	}
	months := float64((endYear-startYear)*12 + endMonth - startMonth)
	if endDay == startDay || (endDate == calendar.EndOfMonth(endDate) && startDate == calendar.EndOfMonth(startDate)) {
		return months
	}
	seconds := onDay(end, int64(endDay)).Hi - onDay(start, int64(startDay)).Hi
	return months + float64(seconds)/(31*datetime.SecondsPerDay)
}

func nextDay(dst []byte, days int64, name []byte) ([]byte, error) {
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		full := weekday.String()
		if (len(name) == 2 || len(name) == 3 || len(name) == len(full)) && bytes.EqualFold(name, []byte(full[:len(name)])) {
			return datetime.AppendDate(dst, days+int64(weekday+6-datepattern.Weekday(days))%7+1), nil
		}
	}
	return nil, fn.ErrNull
}

func truncateDate(dst []byte, days int64, unit []byte) ([]byte, error) {
	switch string(unit) {
	case "MM", "MON", "MONTH":
		return datetime.AppendDate(dst, startOfMonth(days)), nil
	case "Q", "QUARTER":
		return datetime.AppendDate(dst, startOfQuarter(days)), nil
	case "YY", "YYYY", "YEAR":
		return datetime.AppendDate(dst, startOfYear(days)), nil
	}
	return nil, fn.ErrNull
}

// julian is the Gregorian date with the name that the Julian calendar gives to a day before the reform.
func julian(days int64) int64 { return datetime.Days(datetime.Calendar{Hybrid: true}.Civil(days)) }
