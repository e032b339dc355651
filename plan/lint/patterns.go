package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/syntax"
)

var takesPattern = []string{"date_format", "from_unixtime", "unix_timestamp", "to_unix_timestamp"}

// datePatternTraps finds the letters that mean one thing in Java and another in other databases.
func datePatternTraps(call *syntax.Call) (traps []Trap) {
	if !slices.Contains(takesPattern, call.Name) || len(call.Args) != 2 {
		return nil
	}
	pattern, ok := call.Args[1].(*syntax.Literal)
	if !ok {
		return nil
	}
	var letters strings.Builder
	for i, part := range strings.Split(pattern.Text, "'") {
		if i%2 == 0 { // the rest is quoted
			letters.WriteString(part)
		}
	}
	has := func(these string) bool { return strings.ContainsAny(letters.String(), these) }
	for _, trap := range []struct {
		applies bool
		meaning string
	}{
		{has("Y") && !has("w"), "YYYY is the year of the week, which is wrong for some days around New Year. Write yyyy"},
		{has("D") && has("M"), "DD is the day of the year. Write dd"},
		{has("m") && has("yY") && !has("M") && !has("HhKk"), "mm is the minute. Write MM for the month"},
		{has("h") && !has("a"), "hh is the hour from 1 to 12. Write HH"},
	} {
		if trap.applies {
			traps = append(traps, Trap{"date-pattern", pattern.Pos, fmt.Sprintf("In the pattern '%s', %s.", pattern.Text, trap.meaning)})
		}
	}
	return traps
}
