package dialect

// Behaviour is a way in which releases differ, or in which Hive is odd.
type Behaviour struct {
	Summary string // what a release that has it does
	Fix     string // how a script keeps its outcome from 3.1 to 4; empty only if both behave alike

	in releases // as seen on the real programs, at their default settings
}

// breaks reports whether each place that asks about b is an error in Hive 4.
func (b *Behaviour) breaks() bool {
	switch b {
	case RefusesLossyComparison, RefusesRangeWithoutOrder, RefusesRepeatedFields, StrictTimestampCasts, SplitsQuotedName:
		return true
	}
	return false
}

func (b *Behaviour) change() string {
	if b.in[Hive4] {
		return "New in Hive 4: " + b.Summary + " " + b.Fix
	}
	return "No longer so in Hive 4: " + b.Summary + " " + b.Fix
}

// releases says of each [Release] whether it has something.
type releases [Hive4 + 1]bool

var (
	onlyHive3 = releases{Hive3: true}
	onlyHive4 = releases{Hive4: true}
	both      = releases{true, true}
)

// Order.
var (
	NullsSortLast = &Behaviour{
		"NULL sorts after every value, unless NULLS FIRST or NULLS LAST says otherwise.",
		"To keep the order of 3.1, write NULLS FIRST after ASC, and NULLS LAST after DESC.", onlyHive4,
	}
	MinSortsInnerNullLast = &Behaviour{"min sorts a NULL field or element last.", "", both}
	RangeOmitsNearEdge    = &Behaviour{"A RANGE from n FOLLOWING or to n PRECEDING leaves out the rows exactly n away.", "", both}
)

// Comparisons.
var (
	NumberNeverEqualsWord = &Behaviour{
		"A number column = a literal that is no number is false, and not NULL.",
		"Compare the column with a number, or CAST it to STRING.", onlyHive3,
	}
	CharCutsLiteral = &Behaviour{
		"A literal that is compared with a CHAR(n) column is cut to n characters.",
		"Shorten the literal to the length of the column.", onlyHive3,
	}
	TuplesCompareAsText = &Behaviour{
		"In a tuple of IN, a number or a time beside text is compared as text.",
		"CAST the values to the types of the columns.", onlyHive3,
	}
)

// The types of results.
var (
	PlusKeepsText         = &Behaviour{"A plus sign before text leaves it text.", "", both}
	TrimsPrintedConstants = &Behaviour{
		"A query with no FROM, or of a sample, prints a constant DECIMAL with no trailing zeros.",
		"CAST it to STRING to choose how it prints.", onlyHive3,
	}
	TrimsDecimalOperands = &Behaviour{
		"In arithmetic, a constant DECIMAL has only the digits that it needs.",
		"CAST the result to the DECIMAL type that you want.", onlyHive3,
	}
)

// Values that are read from files.
var (
	LowersFieldNames    = &Behaviour{"The names of a struct's fields are read in lower case, but for a fetch from ORC or Parquet.", "", both}
	AvroMapsInHashOrder = &Behaviour{"The entries of an Avro map come in the order of a java.util.HashMap.", "", both}
)
