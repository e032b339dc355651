package scalar

import (
	"strings"
	"time"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var clockFunctions = []fn.Scalar{{
	Name: "current_timestamp", Doc: "current_timestamp() is the time at which the statement began, in the session's zone.",
	Examples: fn.Examples{{"current_timestamp() = current_timestamp", "true"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		now, err := localNow(c)
		return fn.Fixed(vector.Value{Type: types.Timestamp, Wide: now}), err
	},
}, {
	Name: "current_date", Doc: "current_date() is the date on which the statement began, in the session's zone.",
	Examples: fn.Examples{{"current_date = to_date(current_timestamp)", "true"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		now, err := localNow(c)
		return fn.Fixed(vector.IntValue(types.Date, datetime.DayOf(now))), err
	},
}, {
	Name: "unix_timestamp",
	Doc: "unix_timestamp([time[, pattern]]) is the seconds from 1970 to a time, or to the statement's start. " +
		"The time is in UTC, or in Hive 4 in the session's zone. " +
		"A string is read by a pattern as in date_format, by default yyyy-MM-dd HH:mm:ss.",
	Examples: fn.Examples{
		{"unix_timestamp('1970-01-02 00:00:01')", "86401"}, {"unix_timestamp('20240229', 'yyyyMMdd')", "1709164800"},
		{"unix_timestamp('29/Feb/2024:08:00:00 +0800', 'dd/MMM/yyyy:HH:mm:ss Z')", "1709164800"}, {"unix_timestamp('2024-02-29')", "NULL"},
	},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		if len(c.Args) > 0 {
			return bindToUnixTime(c)
		}
		now, err := startOfStatement(c)
		return fn.Fixed(vector.IntValue(types.BigInt, now.Hi)), err
	},
}, {
	Name: "to_unix_timestamp", Doc: "to_unix_timestamp(time[, pattern]) is unix_timestamp of a given time.",
	Examples: fn.Examples{{"to_unix_timestamp(DATE '1970-01-02')", "86400"}},
	Bind:     bindToUnixTime,
}, {
	Name: "from_unixtime",
	Doc: "from_unixtime(seconds[, pattern]) writes the time so many seconds from 1970 by a pattern as in date_format, " +
		"in UTC or, in Hive 4, in the session's zone.",
	Examples: fn.Examples{{"from_unixtime(1709164800)", "2024-02-29 00:00:00"}, {"from_unixtime(86400, 'yyyyMMdd')", "19700102"}},
	Bind:     bindFromUnixTime,
}, {
	Name: "date_format",
	Doc: "date_format(time, pattern) writes a time by a pattern of Java's SimpleDateFormat: yyyy year, MM " +
		"month, dd day, HH hour, mm minute, ss second, " +
		"SSS millisecond, EEE and MMM names, u weekday. YYYY is the year of the week, and seldom what is meant. " +
		"It is NULL for a bad pattern. Hive 4 takes the patterns of DateTimeFormatter, where u is the year and S a fraction.",
	Examples: fn.Examples{
		{"date_format('2024-02-29 13:05:00', 'EEE d MMM yyyy, h:mm a')", "Thu 29 Feb 2024, 1:05 PM"},
		{"date_format('2024-12-30', 'yyyy年MM月')", "2024年12月"}, {"date_format('2024-12-30', 'YYYY')", "2025"},
	},
	Bind: bindDateFormat,
}, {
	Name:     "from_utc_timestamp",
	Doc:      "from_utc_timestamp(time, zone) is what a zone's clocks show at a time in UTC. An unknown zone is UTC.",
	Examples: fn.Examples{{"from_utc_timestamp('2024-07-01 12:00:00', 'Europe/Paris')", "2024-07-01 14:00:00"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindZoneShift(c, (*datetime.Clocks).ToLocal) },
}, {
	Name:     "to_utc_timestamp",
	Doc:      "to_utc_timestamp(time, zone) is the time in UTC at which a zone's clocks show the given one. An unknown zone is UTC.",
	Examples: fn.Examples{{"to_utc_timestamp('2024-07-01 12:00:00', 'GMT+8')", "2024-07-01 04:00:00"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindZoneShift(c, (*datetime.Clocks).FromLocal) },
}}

// startOfStatement is the instant, to the millisecond, that every call in a statement takes for now.
func startOfStatement(c *fn.Call) (datetime.Time, error) {
	env := c.Env()
	fixed := settings.CurrentTimestamp.Get(env.Settings)
	if fixed == "" {
		return datetime.FromMillis(env.Now.UnixMilli()), nil
	}
	now, ok := datetime.ParseInstant([]byte(fixed), env.Zone())
	if !ok {
		return now, c.Errorf("hive.test.currenttimestamp is '%s', which is not a timestamp", fixed)
	}
	return now, nil
}

func localNow(c *fn.Call) (datetime.Time, error) {
	now, err := startOfStatement(c)
	return datetime.ToLocal(now, c.Env().Zone()), err
}

// javaZone follows java.util.TimeZone, for which an offset needs GMT before it and anything unknown is GMT.
func javaZone(name string) *time.Location {
	offset := strings.IndexAny(name, "+-")
	if zone, ok := datetime.Zone(name); ok && name != "" && name != "LOCAL" &&
		(offset < 0 || name[:offset] == "GMT" || strings.Contains(name, "/")) {
		return zone
	}
	return time.UTC
}

func bindZoneShift(c *fn.Call, shift func(*datetime.Clocks, datetime.Time) datetime.Time) (fn.Impl, error) {
	if err := check(c, 2, 2, aPrimitive); err != nil {
		return fn.Impl{}, err
	}
	zones := remember(func(name string) (*datetime.Clocks, error) { return datetime.NewClocks(javaZone(name)), nil })
	return fn.Rows([]types.Type{types.Timestamp, types.String}, types.Timestamp, func(out column, args []column, i int) error {
		zone, _ := zones.get(args[1].Bytes(i))
		if out.Wides[i] = shift(zone, args[0].Wides[i]); !datetime.InReach(datetime.DayOf(out.Wides[i])) {
			return fn.ErrNull
		}
		return nil
	}), nil
}
