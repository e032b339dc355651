package main

import "regexp"

// keptDifference is one that docs/differences.md lists. It is known by its statement, and by Hive's row or ours.
type keptDifference struct {
	release         string // empty for both
	statement, rows string // regular expressions; rows sees Hive's row, a line break and hivesh's
}

var keptDifferences = []keptDifference{
	{"", `substr|mask_|split|regexp_replace|printf`, `😀`},                               // Hive cuts a character in half
	{"", ``, `\+\d{5,}-\d\d-\d\d \d\d:\d\d:\d{4}`},                                      // it prints the seconds twice
	{"", ``, `\n(.*\t)?0000-|\t-\d{4}-`},                                                // it prints another year before 1
	{"3.1", `unix_timestamp\(.*(ts|timestamp ')`, `1965-07-04 12:00:00.25|^-141825600`}, // it rounds by the plan
	{"", `decimal.* from w`, ` \t|^ `},                                                  // it trims by the plan
	{"", ``, `9{18}.*\tNULL\n|^NULL\n.*9{18}`},                                          // it loses a decimal that fits
	{"", ` in \(`, `(^|\t)-0\t`},                                                        // it finds that -0 = 0, but not in a list
	{"", `coalesce\(.*(vc|varchar|\bc\b|char\()`, `(^|\t)\d{4}-\n`},                     // it cuts a time to a VARCHAR's length
	{"", `hash\(.*(\bc\b|char\()|lower\(`, ``},                                          // it pads a CHAR by the plan
}

// isKept reports whether two rows differ on purpose.
func isKept(release, statement, theirs, ours string) bool {
	for _, k := range keptDifferences {
		if (k.release == "" || k.release == release) && regexp.MustCompile(k.statement).MatchString(statement) &&
			regexp.MustCompile(k.rows).MatchString(theirs+"\n"+ours) {
			return true
		}
	}
	return false
}
