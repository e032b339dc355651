package dfs

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
)

// Hadoop's words for what is wrong with a path.
var (
	errMissing     = errors.New("No such file or directory")
	errExists      = errors.New("File exists")
	errIsFolder    = errors.New("Is a directory")
	errIsNotFolder = errors.New("Is not a directory")
)

func about(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("`%s': %w", name, err)
}

// entry is a file or folder, and its name in the user's own spelling: relative, absolute or a URL.
type entry struct {
	storage.Info
	name string
}

func (e entry) child(info storage.Info) entry {
	name := storage.Base(info.Path)
	if e.name != "." {
		name = strings.TrimSuffix(e.name, "/") + "/" + name
	}
	return entry{info, name}
}

// resolver is one of the two ways of a [storage.Resolver].
type resolver func(string) (string, error)

// expand finds what the patterns match. One that matches nothing is a failure, after which the command goes on.
func (c *call) expand(patterns []string, resolve resolver) ([]entry, error) {
	var entries []entry
	for _, pattern := range patterns {
		resolved, err := resolve(pattern)
		if err != nil {
			return nil, err
		}
		matches, err := storage.Glob(c.Files, resolved)
		if err == nil && len(matches) == 0 {
			c.failures = append(c.failures, about(pattern, errMissing))
		}
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			name := pattern
			if match.Path != resolved {
				name = spell(match.Path, pattern, resolve)
			}
			entries = append(entries, entry{match, name})
		}
	}
	return entries, nil
}

// spell writes a match as its pattern was written.
func spell(match, pattern string, resolve resolver) string {
	typed := path.Dir(pattern[:max(strings.IndexAny(pattern, `*?[{\`), 0)] + "_")
	base, err := resolve(typed)
	if err != nil || storage.Scheme(pattern) != "" {
		return storage.URI(match)
	}
	below, err := filepath.Rel(base, match)
	if err != nil {
		return match
	}
	return path.Join(typed, below)
}

// each visits what the operands match, or the current folder if there are none.
func (c *call) each(visit func(entry) error) error {
	patterns := c.operands
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	entries, err := c.expand(patterns, c.Paths.Resolve)
	if err != nil {
		return err
	}
	return c.visitAll(entries, visit)
}

func (c *call) visitAll(entries []entry, visit func(entry) error) error {
	for _, e := range entries {
		if err := c.ctx.Err(); err != nil {
			return err
		}
		if err := visit(e); err != nil {
			return err
		}
	}
	return nil
}

// maxDepth ends a walk through a loop of symbolic links.
const maxDepth = 128

func (c *call) children(folder entry) ([]entry, error) {
	if strings.Count(folder.Path, "/") > maxDepth {
		return nil, about(folder.name, fmt.Errorf("Nested more than %d deep", maxDepth))
	}
	infos, err := c.Files.List(folder.Path)
	entries := make([]entry, len(infos))
	for i, info := range infos {
		entries[i] = folder.child(info)
	}
	return entries, err
}

// walk visits an entry and all that lies below it.
func (c *call) walk(top entry, visit func(entry) error) error {
	if err := visit(top); err != nil || !top.IsDir {
		return err
	}
	children, err := c.children(top)
	if err != nil {
		return err
	}
	return c.visitAll(children, func(child entry) error { return c.walk(child, visit) })
}
