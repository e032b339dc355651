package sqltest

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/lang/charset"
)

// action is a comment between statements that fills a table from a file, or compares it with one.
type action struct {
	line    int
	text    string
	expects bool
	// table may be a query, if it is expected. The options have lost their parentheses.
	table, file, options string
}

// A comment that names no file of rows is only a comment, so that "-- expect: 3 rows" stays one.
var actionPatterns = sync.OnceValues(func() (mention, whole *regexp.Regexp) {
	const start, extension = `(?i)^--\s*(fixture|expect):`, `\.(?:csv|tsv|json|jsonl|ndjson|parquet|orc|avro)`
	return regexp.MustCompile(start + `.*` + extension + `\b`),
		regexp.MustCompile(start + `\s*(\S.*?)\s+(?:'([^']*` + extension + `)'|([^\s']+` + extension + `))(?:\s*\((.*)\))?$`)
})

// parseAction returns nil for a line that is no action.
func parseAction(line string, number int) (*action, error) {
	if !strings.Contains(line, "--") {
		return nil, nil
	}
	text := strings.TrimSpace(charset.Text([]byte(line)))
	mention, whole := actionPatterns()
	if parts := whole.FindStringSubmatch(text); parts != nil {
		return &action{number, text, strings.EqualFold(parts[1], "expect"), parts[2], cmp.Or(parts[3], parts[4]), parts[5]}, nil
	}
	if parts := mention.FindStringSubmatch(text); parts != nil {
		return nil, fmt.Errorf("%d: write -- %s: TABLE FILE, with quotes around a path that has spaces", number, parts[1])
	}
	return nil, nil
}
