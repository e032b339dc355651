package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/plan/stage"
)

// resource is a file or a folder that the session has added.
type resource struct {
	Path  string
	Files map[string]string // the name under which each was shipped, by its path below Path's parent
}

// localPaths lists the added files that only the shell can read.
func localPaths(code stage.UserCode, added []string) []string {
	paths := slices.Clone(added)
	for _, r := range code.Resources {
		paths = append(paths, r.Path)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return storage.Scheme(path) != "" })
}

// ship sends the files at the paths to the cluster. A file that has changed gets a new name, since an engine never
// fetches a name twice. One that has gone fails only the statements that use it.
func ship(ctx context.Context, engine Engine, fsys storage.FileSystem, paths []string) (shipped []resource, err error) {
	for _, path := range paths {
		files, err := storage.AllFiles(fsys, path)
		if err != nil {
			return nil, err
		} else if len(files) == 0 {
			continue
		}
		r := resource{path, map[string]string{}}
		for _, file := range files {
			name := fmt.Sprintf("hivesh-%x", sha256.Sum256(fmt.Append(nil, file.Path, file.Size, file.Modified.UnixNano())))
			if err := engine.Ship(ctx, name, func() ([]byte, error) { return storage.ReadFile(fsys, file.Path) }); err != nil {
				return nil, err
			}
			below, _ := storage.Rel(storage.Dir(path), file.Path)
			r.Files[below] = name
		}
		shipped = append(shipped, r)
	}
	return shipped, nil
}

func shippedNames(resources []resource) (names []string) {
	for _, r := range resources {
		names = slices.AppendSeq(names, maps.Values(r.Files))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unpacked is a folder in which shipped files have their own names again.
type unpacked struct {
	dir   string
	paths map[string]string // by the path in the shell
}

func unpack(resources []resource, shipped string) (u unpacked, err error) {
	if len(resources) == 0 {
		return u, nil
	}
	if u.dir, err = os.MkdirTemp("", "hivesh-shipped-"); err != nil {
		return u, err
	}
	u.paths = map[string]string{}
	for i, r := range resources {
		parent := filepath.Join(u.dir, fmt.Sprint(i))
		u.paths[r.Path] = filepath.Join(parent, storage.Base(r.Path))
		for below, name := range r.Files {
			link := filepath.Join(parent, below)
			if err = os.MkdirAll(filepath.Dir(link), 0o777); err == nil {
				err = os.Symlink(filepath.Join(shipped, name), link)
			}
			if err != nil {
				u.remove()
				return u, err
			}
		}
	}
	return u, nil
}

// relocate makes a program name the files where they are here.
func (u unpacked) relocate(p *program) {
	for i, path := range p.Query.Files {
		p.Query.Files[i] = cmp.Or(u.paths[path], path)
	}
	u.relocateCode(p.Code.Resources, p.Code.Functions)
}

func (u unpacked) relocateCode(resources []catalog.Resource, functions map[string]stage.Definition) {
	for i, r := range resources {
		resources[i].Path = cmp.Or(u.paths[r.Path], r.Path)
	}
	for _, definition := range functions {
		u.relocateCode(definition.Resources, definition.Uses)
	}
}

func (u unpacked) remove() {
	_ = os.RemoveAll(u.dir) // the engine removes what is left, with its own folder
}
