package check

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/lang/charset"
)

var ignoreComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:--|/\*)\s*hivesh:\s*ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)`)
})

// silences holds the comments of each file that has had a warning.
type silences map[*graph.File]comments

// comments holds the names to ignore, by line.
type comments struct{ beside, above map[int][]string }

// covers reports whether a comment names a warning: at the end of its line, above its line or above its statement.
func (s silences) covers(statement *graph.Statement, f Finding) bool {
	if f.Severity != Warning {
		return false
	}
	c, known := s[statement.File]
	if !known {
		c = commentsOf(statement.File)
		s[statement.File] = c
	}
	return slices.Contains(slices.Concat(c.beside[f.Line], c.above[f.Line], c.above[statement.Pos.Line]), f.Name)
}

func commentsOf(file *graph.File) comments {
	c := comments{beside: map[int][]string{}, above: map[int][]string{}}
	text, _ := io.ReadAll(charset.NewReader(bytes.NewReader(file.Text))) // it has been read before
	var pending []string
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		var names []string
		code := line
		if match := ignoreComment().FindStringSubmatchIndex(line); match != nil {
			names, code = strings.Fields(strings.ToLower(strings.ReplaceAll(line[match[2]:match[3]], ",", " "))), line[:match[0]]
		}
		c.beside[i+1] = names
		if code = strings.TrimSpace(code); code == "" || strings.HasPrefix(code, "--") {
			pending = append(pending, names...)
		} else {
			c.above[i+1], pending = pending, nil
		}
	}
	return c
}
