package dialect

// Dates and times.
var (
	StrictDateText = &Behaviour{
		"Text with an impossible date is NULL and does not roll over, and any text may follow a date, such as a T and a time.",
		"Nothing changes for a real day that is spelt yyyy-MM-dd[ HH:mm:ss]. Clean other text first.", onlyHive4,
	}
	JavaTimePatterns = &Behaviour{
		"A date pattern is one of DateTimeFormatter, where u, S, F and DD mean other things, and text must match it exactly.",
		"Set hive.datetime.formatter=SIMPLE, or check the pattern against the text.", onlyHive4,
	}
	UnixTimeIsLocal = &Behaviour{
		"unix_timestamp and from_unixtime use the session's zone, and not UTC.",
		"Set hive.local.time.zone=UTC.", onlyHive4,
	}
	StrictTimestampCasts = &Behaviour{
		"A cast between a number and a time is an error.",
		"Use unix_timestamp and from_unixtime, or set hive.strict.timestamp.conversion=false.", onlyHive4,
	}
	TimestampCastsToUnixTime = &Behaviour{
		"A TIMESTAMP that is cast to an integer or a DOUBLE is its unix_timestamp, with no fraction.",
		"Use unix_timestamp, or CAST to DECIMAL for the fraction.", onlyHive4,
	}
	UnixTimeRoundsDown = &Behaviour{
		"unix_timestamp of a time before 1970 that has a fraction rounds down, and not toward zero.",
		"Drop the fraction first.", onlyHive4,
	}
	JulianDateFunctions = &Behaviour{
		"Most date functions take the Julian calendar before 15 October 1582.",
		"Test for a placeholder such as 0001-01-01 first.", onlyHive3,
	}
	JulianMonthIntervals = &Behaviour{
		"An interval of months is added on the Julian calendar before 15 October 1582.",
		"", both,
	}
	DifferenceRoundsToEpoch = &Behaviour{
		"In a difference, a time before 1970 that has a fraction counts as a second later.",
		"", both,
	}
)

// Numbers and text.
var (
	DecimalTextKeepsScale = &Behaviour{
		"A DECIMAL keeps its trailing zeros as text: 2.50, and not 2.5.",
		"Spell it with format_number and a pattern, such as '0.##'.", onlyHive4,
	}
	TruncNarrowsDecimal = &Behaviour{
		"trunc of a DECIMAL has the scale that is asked for, and not 18.",
		"CAST the result.", onlyHive4,
	}
	AverageIsSumOverCount = &Behaviour{
		"avg is sum / count, so that of a DECIMAL has about 20 places, and text that is no number counts as 0.",
		"Write sum(x) / count(x), or CAST the argument and the result.", onlyHive3,
	}
	InstrCountsUTF16 = &Behaviour{
		"instr counts a character beyond U+FFFF as two, and finds nothing in empty text.",
		"Use locate.", onlyHive4,
	}
	LikeStopsAtLineBreak = &Behaviour{
		"In a LIKE pattern with a _ or an inner %, no wildcard matches a line break.",
		"If the text can hold one, use RLIKE.", onlyHive3,
	}
)

// Operators.
var (
	NullMixedBoundIsUnknown = &Behaviour{"BETWEEN on values of several types is NULL if its lower bound is.", "", both}
	NullBoundIsUnknown      = &Behaviour{
		"BETWEEN is NULL if its lower bound is, and NOT BETWEEN if either is.",
		"Write the two comparisons.", onlyHive3,
	}
	NullSafeSeesText = &Behaviour{
		"<=> looks for NULL before it converts text, so text that does not convert gives NULL.",
		"CAST the text.", onlyHive3,
	}
	CaseCastsLiteral = &Behaviour{
		"CASE x WHEN casts a literal to the type of x.",
		"Write CASE WHEN x = the literal.", onlyHive4,
	}
	InReadsLiterals = &Behaviour{
		"IN reads a literal as of its CHAR or FLOAT column's type, as = does.",
		"CAST each literal.", onlyHive4,
	}
)

// Values on which Hive fails the job, and hivesh gives a result.
var (
	WholeDivisionByZero = &Extension{Name: "DIV by zero", Instead: "Write a DIV nullif(b, 0)."}
	NegativePadding     = &Extension{Name: "padding to a negative length", Instead: "Test the length with CASE."}
	SmallFormatNumber   = &Extension{Name: "format_number of a TINYINT or SMALLINT", Instead: "CAST it to INT."}
	EmptyConv           = &Extension{Name: "conv of empty text", Instead: "Write conv(nullif(text, ''), …).", in: onlyHive4}
	EmptyXPathValue     = &Extension{Name: "a number or a boolean from empty XML, or more than a string from NULL", Instead: "Test the text with CASE."}
	FarUnixTime         = &Extension{Name: "from_unixtime beyond a billion years", Instead: "Test the seconds with CASE.", in: onlyHive3}
	MalformedDecode     = &Extension{Name: "decode of malformed bytes", Instead: "CAST the bytes to STRING."}
	PrintfOfTime        = &Extension{Name: "%t of a date or a timestamp", Instead: "Use date_format."}
)

// IntervalAsString is a cast that Hive 3.1 lacks.
var IntervalAsString = &Extension{Name: "CAST of an interval to STRING", Instead: "Take its parts with day, hour and the like.", in: onlyHive4}
