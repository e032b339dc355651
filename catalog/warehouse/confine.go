package warehouse

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

// Confine keeps a session to the warehouse and the given resolved folders, and out of the metastore's own folder.
//
// There are two checks. The session's resolver refuses such a path when a statement names it, so that no record can
// point another user at it. Its file system refuses it again on every call, which covers the paths that come from
// records, globs and symbolic links.
func (s *Session) Confine(folders []string) {
	s.fence = &fence{own: realPath(s.own())}
	for _, folder := range append([]string{s.Root()}, folders...) {
		s.fence.folders = append(s.fence.folders, realPath(folder), realEntry(folder))
	}
}

// Files is the file system for every path that the session may use.
func (s *Session) Files() storage.FileSystem { return s.files(s.scratch.id) }

func (s *Session) files(scratchIDs ...string) storage.FileSystem {
	if s.fence == nil {
		return s.Warehouse.Files()
	}
	return confined{fence{s.fence.folders, s.fence.own, scratchIDs}, s.Warehouse.Files()}
}

// Resolver resolves the paths that the session may name.
func (s *Session) Resolver(values settings.Values) storage.Resolver {
	resolver := s.Warehouse.Resolver(values)
	if s.fence != nil {
		resolver.Check = s.fence.check
	}
	return resolver
}

// realEntry follows the symbolic links among a path's parents. It is what a rename or a removal acts on.
func realEntry(path string) string {
	if storage.Scheme(path) != "" {
		return path
	}
	return storage.Join(realPath(storage.Dir(path)), storage.Base(path))
}

// fence decides which paths are within bounds.
type fence struct {
	folders    []string // with no symbolic links among their parents
	own        string   // the metastore's folder, which may lie within them or not
	scratchIDs []string // of the scratch spaces that may be used
}

// outOfBounds is a path that a confined session may not use.
type outOfBounds string

func (path outOfBounds) Error() string {
	return "a remote session may not use " + string(path) +
		": it is not among the warehouse's tables or in a folder given with --allow-path"
}

func (outOfBounds) Unwrap() error { return fs.ErrPermission }

func (f fence) check(path string) error {
	// Only a clean path names the same file to the kernel as it does here.
	clean := path == storage.Join(path) && (filepath.IsAbs(path) || storage.Scheme(path) != "")
	if !clean || !f.holds(realEntry(path)) {
		return outOfBounds(path)
	}
	return f.checkLink(path)
}

// checkLink refuses a symbolic link that leads out. So it does a broken one, since a write would make its target.
func (f fence) checkLink(path string) error {
	if info, err := os.Lstat(path); storage.Scheme(path) != "" || err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return nil
	}
	if target, err := filepath.EvalSymlinks(path); err != nil || !f.holds(target) {
		return outOfBounds("the target of the link " + path)
	}
	return nil
}

func (f fence) holds(path string) bool {
	if below, ok := storage.Rel(f.own, path); ok {
		return slices.ContainsFunc(f.scratchIDs, func(id string) bool { return storage.Within(scratchFolder+"/"+id, below) })
	}
	return slices.ContainsFunc(f.folders, func(folder string) bool {
		below, ok := storage.Rel(folder, path)
		return ok && !slices.ContainsFunc(strings.Split(below, "/"), f.isPrivate)
	})
}

// isPrivate reports whether a name is one of hivesh's own, other than that of the session's scratch space on another
// volume. It ignores letter case, as some file systems do.
func (f fence) isPrivate(name string) bool {
	return strings.HasPrefix(strings.ToLower(strings.ToUpper(name)), OwnFolder) &&
		!slices.ContainsFunc(f.scratchIDs, func(id string) bool { return name == hiddenPrefix+scratchFolder+"-"+id })
}

// confined is a file system behind a fence. It does not embed the other, so that no method can go unchecked.
type confined struct {
	fence
	files storage.FileSystem
}

func checked[T any](c confined, path string, call func(string) (T, error)) (result T, err error) {
	if err := c.check(path); err != nil {
		return result, err
	}
	return call(path)
}

func (c confined) do(path string, call func(string) error) error {
	if err := c.check(path); err != nil {
		return err
	}
	return call(path)
}

func (c confined) between(from, to string, call func(from, to string) error) error {
	if err := errors.Join(c.check(from), c.check(to)); err != nil {
		return err
	}
	return call(from, to)
}

func (c confined) Open(path string) (storage.File, error) { return checked(c, path, c.files.Open) }
func (c confined) Create(path string) (io.WriteCloser, error) {
	return checked(c, path, c.files.Create)
}
func (c confined) Names(dir string) ([]string, error) { return checked(c, dir, c.files.Names) }
func (c confined) MkdirAll(dir string) error          { return c.do(dir, c.files.MkdirAll) }
func (c confined) RemoveAll(path string) error        { return c.do(path, c.files.RemoveAll) }
func (c confined) Sync(path string) error             { return c.do(path, c.files.Sync) }
func (c confined) Rename(from, to string) error       { return c.between(from, to, c.files.Rename) }
func (c confined) Link(from, to string) error         { return c.between(from, to, c.files.Link) }
func (c confined) SameVolume(a, b string) bool        { return c.files.SameVolume(a, b) }

func (c confined) Blocks(path string) ([]storage.Block, error) {
	return checked(c, path, func(path string) ([]storage.Block, error) { return storage.Blocks(c.files, path) })
}

func (c confined) Access(path string) (storage.Access, error) {
	if _, err := c.Stat(path); err != nil {
		return storage.Access{}, err
	}
	return storage.AccessOf(c.files, path)
}

func (c confined) SetAccess(path string, to storage.Access) error {
	return c.do(path, func(path string) error { return storage.SetAccess(c.files, path, to) })
}

// Stat also answers for the parents of the allowed folders, which a search for the nearest folder passes.
func (c confined) Stat(path string) (storage.Info, error) {
	if slices.ContainsFunc(c.folders, func(folder string) bool { return storage.Within(path, folder) }) {
		return c.files.Stat(path)
	}
	return checked(c, path, c.files.Stat)
}

// List leaves out hivesh's own folders. It fails on a visible link that leads out, because the entries may be read by
// another process, and because to skip it would lose rows in silence.
func (c confined) List(dir string) ([]storage.Info, error) {
	entries, err := checked(c, dir, c.files.List)
	entries = slices.DeleteFunc(entries, func(entry storage.Info) bool { return c.isPrivate(storage.Base(entry.Path)) })
	for _, entry := range entries {
		if err == nil && !storage.Hidden(entry.Path) {
			err = c.checkLink(entry.Path)
		}
	}
	if err != nil {
		return nil, err
	}
	return entries, nil
}
