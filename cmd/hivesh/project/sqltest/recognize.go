package sqltest

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// Recognize reports whether a script is a test, and gives the ends of the paths of the datasets that it uses. A job may have a
// comment such as "--= Step 2 =", so rows count only below a statement that can print some.
func Recognize(text []byte) (isTest bool, datasets []string) {
	if !bytes.Contains(text, []byte("--")) {
		return false, nil
	}
	c, err := parse(string(text))
	if err != nil {
		return false, nil
	}
	for _, name := range c.directives("uses") {
		if !strings.ContainsAny(name, " .,") {
			datasets = append(datasets, path.Join(datasetsFolder, name+".hql"))
		}
	}
	return slices.ContainsFunc(c.steps, (*step).expects), datasets
}

// expects reports whether a step has a fixture, or an expectation that makes sense for its statement.
func (s *step) expects() bool {
	if len(s.actions) > 0 {
		return true
	}
	switch s.kind {
	case nothing:
		return false
	case fails:
		return true
	case rowCount:
		if strings.Trim(s.expected[0], "0123456789") != "" {
			return false
		}
	}
	for _, line := range s.text {
		if words := strings.Fields(strings.ToLower(line)); len(words) > 0 && !strings.HasPrefix(words[0], "--") {
			silent := []string{"create", "drop", "alter", "insert", "load", "use", "truncate", "add", "update", "merge", "delete"}
			return !slices.Contains(silent, words[0]) && (words[0] != "set" || !strings.Contains(line, "="))
		}
	}
	return false
}
