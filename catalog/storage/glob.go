package storage

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// maxAlternatives bounds the patterns that braces expand to.
const maxAlternatives = 100_000

// Glob returns what matches one of Hadoop's patterns (*, ?, [a-z], [^a], {a,b}), in name order.
// A path that exists as it is spelt matches itself alone.
func Glob(fsys FileSystem, pattern string) ([]Info, error) {
	if info, err := fsys.Stat(pattern); err == nil {
		return []Info{info}, nil
	} else if !Missing(err) && !strings.ContainsAny(pattern, "*?[{") {
		return nil, err
	}
	root, rest := literalRoot(fsys, pattern)
	alternatives, err := expandBraces(rest)
	if err != nil {
		return nil, err
	}
	var matches []Info
	for _, alternative := range alternatives {
		found, err := globBelow(fsys, root+"/", strings.Split(strings.Trim(alternative, "/"), "/"))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
		matches = append(matches, found...)
	}
	slices.SortFunc(matches, func(a, b Info) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(matches, func(a, b Info) bool { return a.Path == b.Path }), nil
}

// literalRoot splits a pattern after the deepest local folder that has the very name which the pattern spells, so that
// a relative pattern works in a folder such as "Reports [2024]".
func literalRoot(fsys FileSystem, pattern string) (root, rest string) {
	for dir := Dir(pattern); Scheme(dir) == "" && strings.ContainsAny(dir, `*?[{\`); dir = Dir(dir) {
		if _, err := fsys.Stat(dir); err == nil {
			return dir, pattern[len(dir):]
		}
	}
	return splitRoot(pattern)
}

func globBelow(fsys FileSystem, dir string, names []string) ([]Info, error) {
	for len(names) > 0 && !strings.ContainsAny(names[0], `*?[\`) {
		dir, names = Join(dir, names[0]), names[1:]
	}
	top, err := fsys.Stat(dir)
	switch {
	case Missing(err) || (err == nil && len(names) > 0 && !top.IsDir):
		return nil, nil
	case err != nil:
		return nil, err
	case len(names) == 0:
		return []Info{top}, nil
	}
	entries, err := fsys.List(dir)
	if err != nil {
		return nil, err
	}
	var matches []Info
	for _, entry := range entries {
		ok, err := match(names[0], Base(entry.Path))
		if ok {
			var found []Info
			found, err = globBelow(fsys, entry.Path, names[1:])
			matches = append(matches, found...)
		}
		if err != nil {
			return nil, err
		}
	}
	return matches, nil
}

func match(pattern, name string) (bool, error) {
	return path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
}

// MatchesName reports whether a name matches one of Hadoop's patterns. None matches a malformed one.
func MatchesName(pattern, name string) bool {
	alternatives, _ := expandBraces(pattern)
	return slices.ContainsFunc(alternatives, func(alternative string) bool {
		matches, _ := match(alternative, name)
		return matches
	})
}

// expandBraces rewrites innermost groups until none is left. It may give a pattern twice.
func expandBraces(pattern string) ([]string, error) {
	var done []string
	for pending := []string{pattern}; len(pending) > 0; pending = pending[1:] {
		p := pending[0]
		start := strings.LastIndexByte(p, '{')
		group, after, closed := strings.Cut(p[start+1:], "}")
		if start < 0 || !closed {
			done = append(done, p)
			continue
		}
		for choice := range strings.SplitSeq(group, ",") {
			pending = append(pending, p[:start]+choice+after)
		}
		if len(done)+len(pending) > maxAlternatives {
			return nil, fmt.Errorf("the braces in %s give more than %d paths", pattern, maxAlternatives)
		}
	}
	return done, nil
}
