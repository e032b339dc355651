// Package sqltest runs scripts that carry their expected rows, each in a sandbox of its own in this process.
//
// A case is a valid script. A statement ends at a line that ends in a semicolon, and the comment lines directly
// below it say what it must print. Comments between statements fill a table from a file, or compare it with one.
// docs/testing.md describes them.
package sqltest

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hivesh/hivesh/lang/charset"
	"github.com/hivesh/hivesh/lang/script"
)

// The kinds of expectation, by the character after "--".
const (
	nothing   = 0
	inOrder   = '='
	anyOrder  = '~'
	rowCount  = '#'
	matches   = '?'
	fails     = '!'
	anyOutput = '*'
)

// datasetsFolder holds the scripts that "-- uses:" names.
const datasetsFolder = "datasets"

// step is a statement with the comments above it and the expectations below it.
type step struct {
	line     int // of the file, before the text
	text     []string
	actions  []action // which come before the statement
	kind     byte
	expected []string
}

func (s *step) lastLine() int { return s.line + len(s.text) }

// testCase is a file, kept so that it can be written back as it was.
type testCase struct {
	steps   []*step
	lineEnd string
}

func parse(content string) (*testCase, error) {
	c := &testCase{lineEnd: "\n"}
	if first, _, found := strings.Cut(content, "\n"); !found && strings.Contains(first, "\r") {
		c.lineEnd = "\r"
	} else if strings.HasSuffix(first, "\r") {
		c.lineEnd = "\r\n"
	}
	content = strings.ReplaceAll(content, c.lineEnd, "\n")
	var splitter script.Splitter
	ended := true
	for number, line := range strings.Split(strings.TrimSuffix(content, "\n"), "\n") {
		kind, expected := expectation(line)
		if kind != nothing && ended && len(c.steps) > 0 {
			last := c.steps[len(c.steps)-1]
			if last.kind != nothing && last.kind != kind {
				return nil, fmt.Errorf("%d: --%c follows --%c, and a statement has one kind of expectation", number+1, kind, last.kind)
			}
			last.kind, last.expected = kind, append(last.expected, expected)
			continue
		}
		if kind != nothing && len(c.steps) > 0 && strings.TrimSpace(line) != line[:3] && !splitter.Pending() {
			return nil, fmt.Errorf("%d: --%c must be directly below its statement", number+1, kind)
		}
		if ended {
			c.steps = append(c.steps, &step{line: number})
		}
		last := c.steps[len(c.steps)-1]
		last.text = append(last.text, line)
		if !splitter.Pending() {
			if a, err := parseAction(line, number+1); err != nil {
				return nil, err
			} else if a != nil {
				last.actions = append(last.actions, *a)
			}
		}
		ended = len(splitter.Feed(line)) > 0 && !splitter.Pending()
		if kind != nothing && splitter.Pending() {
			return nil, fmt.Errorf("%d: --%c is inside a statement. Is a semicolon missing?", number+1, kind)
		}
	}
	return c, nil
}

func expectation(line string) (kind byte, expected string) {
	if len(line) < 3 || line[:2] != "--" || !strings.Contains("=~#?!*", line[2:3]) || len(line) > 3 && line[3] != ' ' {
		return nothing, ""
	}
	return line[2], line[min(4, len(line)):]
}

// directives lists the values of the "-- name: value" comments above the first statement.
func (c *testCase) directives(name string) []string {
	var values []string
	for _, line := range c.steps[0].text {
		if value, ok := strings.CutPrefix(charset.Text([]byte(line)), "-- "+name+": "); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func (c *testCase) String() string {
	var b strings.Builder
	for _, s := range c.steps {
		b.WriteString(strings.Join(s.text, c.lineEnd) + c.lineEnd)
		for _, expected := range s.expected {
			b.WriteString("--" + string(s.kind))
			if expected != "" {
				b.WriteString(" " + expected)
			}
			b.WriteString(c.lineEnd)
		}
	}
	return b.String()
}

// Find lists the files named, and the .hql files in the folders named, but for datasets.
func Find(paths ...string) ([]string, error) {
	var files []string
	for _, top := range paths {
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && path != top && (entry.Name() == datasetsFolder || entry.Name()[0] == '.'):
				return fs.SkipDir
			case !entry.IsDir() && (path == top || strings.EqualFold(filepath.Ext(path), ".hql")):
				files = append(files, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no .hql file in %s", strings.Join(paths, ", "))
	}
	return files, nil
}
