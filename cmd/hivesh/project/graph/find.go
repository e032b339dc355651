package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/cmd/hivesh/project/sqltest"
	"github.com/hivesh/hivesh/runtime/session"
)

// find opens the files that are named and the scripts in the folders that are, each once, in the order of their names.
func (p *project) find(reader *session.Session, inits []*File) (scripts []*Script, _ error) {
	seen := map[string]bool{}
	for _, file := range inits {
		seen[file.Path] = true
	}
	var fixtures []string
	var tests []*Script
	for _, top := range p.Paths {
		names, inFolder, err := scriptsIn(top)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			file, err := open(p.ctx, reader, name)
			if err != nil {
				return nil, err
			}
			if seen[file.Path] {
				continue
			}
			seen[file.Path] = true
			if inFolder {
				file.root = top
				if isTest, datasets := sqltest.Recognize(file.Text); isTest {
					tests, fixtures = append(tests, &Script{File: file, InFolder: true}), append(fixtures, datasets...)
					continue
				}
			}
			scripts = append(scripts, &Script{File: file, InFolder: inFolder})
		}
	}
	slices.Sort(fixtures)
	fixtures = slices.Compact(fixtures)
	scripts = slices.DeleteFunc(scripts, func(s *Script) bool {
		return s.InFolder && slices.ContainsFunc(fixtures, func(tail string) bool { return strings.HasSuffix(s.Path, "/"+tail) })
	})
	if len(scripts) == 0 { // the tests are what was meant
		scripts, tests = tests, nil
	}
	if len(seen) == 0 {
		return nil, fmt.Errorf("there is no .hql, .sql or .q file in %s", strings.Join(p.Paths, ", "))
	}
	p.graph.Tests = len(tests)
	slices.SortFunc(scripts, func(a, b *Script) int { return compareNames(a.Name, b.Name) })
	return scripts, nil
}

// scriptsIn lists the scripts at any depth of a folder. Any other path is itself a script.
func scriptsIn(top string) (names []string, isFolder bool, _ error) {
	if info, err := os.Stat(top); err != nil || !info.IsDir() {
		return []string{top}, false, nil
	}
	err := fs.WalkDir(os.DirFS(top), ".", func(path string, entry fs.DirEntry, err error) error {
		switch passed := path != "." && (entry.Name()[0] == '.' || entry.IsDir() && entry.Name() == "tests"); {
		case err != nil:
			return fmt.Errorf("%s: %w", top, err)
		case passed && entry.IsDir():
			return fs.SkipDir
		case !passed && !entry.IsDir() && slices.Contains([]string{".hql", ".sql", ".q"}, strings.ToLower(filepath.Ext(path))):
			names = append(names, filepath.Join(top, path))
		}
		return nil
	})
	return names, true, err
}

// open reads a script. Its Path is the same by whichever symbolic link it is reached.
func open(ctx context.Context, s *session.Session, name string) (*File, error) {
	opened, err := s.OpenScript(ctx, name)
	if err != nil {
		return nil, err
	}
	file := &File{Name: name, Path: opened.Path}
	if storage.Scheme(opened.Path) == "" {
		real, _ := filepath.EvalSymlinks(opened.Path) // a pipe has none
		file.Path = cmp.Or(real, file.Path)
	}
	file.Text, err = io.ReadAll(opened)
	if err = errors.Join(err, opened.Close()); err != nil {
		return nil, err
	}
	return file, nil
}

const digits = "0123456789"

// compareNames sorts as people number files: V2 before V10.
func compareNames(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		restX, restY := strings.TrimLeft(x, digits), strings.TrimLeft(y, digits)
		if restX == x || restY == y {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		m, n := strings.TrimLeft(x[:len(x)-len(restX)], "0"), strings.TrimLeft(y[:len(y)-len(restY)], "0")
		if order := cmp.Or(len(m)-len(n), strings.Compare(m, n)); order != 0 {
			return order
		}
		x, y = restX, restY
	}
	return strings.Compare(a, b)
}

// numbered reports whether two scripts lie in one folder, and both names start with a number, as 01_load and V2__alter do.
func numbered(a, b *Script) bool {
	hasNumber := func(s *Script) bool {
		return strings.IndexAny(strings.TrimLeft(filepath.Base(s.Name), "Vv"), digits) == 0
	}
	return hasNumber(a) && hasNumber(b) && filepath.Dir(a.Name) == filepath.Dir(b.Name)
}
