package main

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// keptDifference is one that docs/differences.md lists. It is known by its statement, and by Hive's row or ours.
type keptDifference struct {
	release         string // empty for both
	statement, rows string // regular expressions; rows sees Hive's row, a line break and hivesh's
}

var keptDifferences = []keptDifference{
	{"", `substr\(|mask_|split\(|regexp_replace|printf`, `😀`},     // Hive cuts a character in half
	{"", ``, `\+\d{5,}-\d\d-\d\d \d\d:\d\d:\d{4}`},                // it prints the seconds twice
	{"", `as timestamp`, `\+\d{6,}-.*\n.*NULL$`},                  // it has no last year
	{"", ``, `(^|\t)0001-.*\n(.*\t)?0000-[^\t]*$`},                // it prints the year 0 as 1
	{"3.1", `unix_timestamp\(`, `-141825600\n`},                   // it rounds by the plan
	{"3.1", `decimal.* from w`, `^ | \t`},                         // it trims by the plan
	{"", ``, `9{18}.*\tNULL\n`},                                   // it loses a decimal of 38 digits
	{"", `9{18}`, `^NULL\n`},                                      // or such a constant
	{"", `trunc\(|mask_`, `9{18}|E20|9223372036854775808|-32768`}, // it overflows
	{"3.1", `unix_timestamp\(.*'yyyy'`, `\d{10}`},                 // on years too
	{"", ` in \(`, `(^|\t)-0\t`},                                  // its list has no -0
	{"", `coalesce\(.*(vc|varchar)`, `(^|\t)\d{4}-\n`},            // it cuts a time to a VARCHAR's length
	{"", `(lower|mask\w*)\(.*(\bc\b| char\()`, ``},                // it pads a CHAR by the plan
	{"", `avg\(b\)`, `E15\n`},                                     // its sum wraps around
	{"", `(var|stddev)\w*\(sn\)`, `E-\d\d\t`},                     // it subtracts sums of squares
	{"", `initcap`, `İ`},                                          // it lowers one letter to two
	{"", `'sum\(a/b\)'`, `1e2`},                                   // its XPath reads no exponent
}

// inexact matches the functions whose last digit depends on the JVM.
const inexact = `(exp|pow|ln|log|log2|log10|cbrt)\(`

// isKept reports whether two rows differ on purpose.
func isKept(release, statement, theirs, ours string) bool {
	for _, k := range keptDifferences {
		if (k.release == "" || k.release == release) && regexp.MustCompile(k.statement).MatchString(statement) &&
			regexp.MustCompile(k.rows).MatchString(theirs+"\n"+ours) {
			return true
		}
	}
	const tolerance = 1e-15
	a, b := lastNumber(theirs), lastNumber(ours)
	return math.Abs(a-b) <= tolerance*math.Abs(a) && regexp.MustCompile(inexact).MatchString(statement)
}

func lastNumber(row string) float64 {
	x, err := strconv.ParseFloat(row[strings.LastIndexByte(row, '\t')+1:], 64)
	if err != nil {
		return math.NaN()
	}
	return x
}
