package dialect

// How queries are read.
var (
	IsTestsComparison = &Behaviour{
		"In a = b IS NULL, IS tests the whole comparison, and not only b.", "Write a = (b IS NULL).", onlyHive4,
	}
	RefusesExistsOnTotal = &Behaviour{
		"EXISTS refuses a correlated subquery with an aggregate and no GROUP BY.", "It is always true; select 1 to test for rows.", onlyHive3,
	}
	RefusesRangeWithoutOrder = &Behaviour{"A RANGE with an offset needs an ORDER BY.", "Leave the frame out: it is the whole partition.", onlyHive4}
	RefusesLossyComparison   = &Behaviour{
		"It is an error to compare text with a BIGINT or a DECIMAL, or a DOUBLE with a BIGINT, even if one is a constant.",
		"CAST one side to the other's type, or set hive.strict.checks.type.safety=false.", onlyHive4,
	}
	OnlyLastUsingMerges = &Behaviour{
		"After several joins with USING, * merges only the columns that the last one names.", "List the columns.", onlyHive4,
	}
	InComparesEach = &Behaviour{
		"IN compares with each item by itself, and tuples field by field, so that a NULL field can make it NULL.",
		"Give all items one type, and test the fields for NULL.", onlyHive4,
	}
	ConnectivesCastOperands = &Behaviour{"AND, OR and NOT cast a number or a string to BOOLEAN.", "Write a comparison, such as n <> 0.", onlyHive4}
	IgnoresInnerOrder       = &Behaviour{"The names in a subquery's ORDER BY are not checked, unless it has a LIMIT.", "", both}
	DescFlipsNullsInRank    = &Behaviour{"In a rank WITHIN GROUP, DESC also puts NULL at the other end.", "", both}
)

// Functions.
var (
	ReadsBareTimeOfDay = &Behaviour{
		"A time of day that has no date is taken to be today's, and is not NULL.", "Test for a date with RLIKE.", onlyHive4,
	}
	OnlySpaceEndsWord  = &Behaviour{"For initcap, only a plain space ends a word.", "Replace other white space first.", onlyHive4}
	MasksToYearZero    = &Behaviour{"A masked date has the year 0, and not 1.", "Pass 1 as the year.", onlyHive4}
	MasksZero          = &Behaviour{"A mask replaces the digit of the number 0.", "Test for 0 with CASE.", onlyHive4}
	MaskTakesAlgorithm = &Behaviour{"mask_hash follows hive.masking.algo.", "Do not set it.", onlyHive4}
)

// The header of a result. It has no place in a script, so these are not reported.
var (
	QualifiesUnionHeader = &Behaviour{
		"A header calls the columns of a set operation _u1.name.", "Set hive.resultset.use.unique.column.names=false.", onlyHive3,
	}
	NamesOnlyLastWindow    = &Behaviour{"Only the calls over a select list's last window are named f_window_n.", "", both}
	NamesWindowOfAggregate = &Behaviour{"A window call that holds an aggregate is named f_window_0, and not _c0.", "Name it with AS.", onlyHive4}
)

// What Hive 4 added to queries.
var (
	QuantifiedSubquery = &Extension{"ANY, SOME or ALL before a subquery", "Use IN, or compare with the subquery's min or max.", onlyHive4}
	WithinGroup        = &Extension{"WITHIN GROUP", "Use percentile or percentile_approx, or count the rows that sort first.", onlyHive4}
	WithinGroupOver    = &Extension{"WITHIN GROUP with OVER", "Write percentile_cont(x, p) OVER (…), or join to a grouped subquery.", releases{}}
	NullTreatment      = &Extension{"IGNORE NULLS or RESPECT NULLS", "To skip NULLs, pass TRUE as the second argument.", onlyHive4}
	CastFormat         = &Extension{"CAST with FORMAT", "Use date_format, or unix_timestamp with a pattern.", onlyHive4}
	TrimCharacters     = &Extension{"a trim of chosen characters", "Use regexp_replace.", onlyHive4}
	StandardQuotes     = &Extension{"names in double quotes", "Put them in backticks.", onlyHive4}
	PreparedQuery      = &Extension{"PREPARE", "Write the query with variables, and SET them.", onlyHive4}
)

// Hive4Function is the extension that a function of Hive 4 is to Hive 3.1.
func Hive4Function(name, instead string) *Extension {
	return &Extension{"the function " + name, instead, onlyHive4}
}
