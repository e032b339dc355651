package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"syscall"
	"time"

	"github.com/hivesh/hivesh/catalog/storage"
)

// A mark is a file that hides what is underneath at a place, and all below that. Marks have a tree of their own, with
// the places' names, so that one look tells whether a place or any of its parents has one. The mark of a file holds its
// size and time, and lapses when those change: whoever made that file anew means it to be read.

func (f *Files) under() storage.FileSystem {
	return cmp.Or[storage.FileSystem](f.config.Under, storage.Local{})
}

func (at place) mark() string { return path.Join(marksFolder, at.name) }

func stamp(info storage.Info) string {
	if info.IsDir {
		return ""
	}
	return fmt.Sprint(info.Size, " ", info.Modified.UnixNano())
}

// showsUnder reports whether reads of a place fall through.
func (f *Files) showsUnder(at place) bool { return at.under != "" && !f.isHidden(at) }

func (f *Files) isHidden(at place) bool {
	marked, err := f.folder.ReadFile(at.mark())
	if err != nil || len(marked) == 0 {
		return err == nil || errors.Is(err, syscall.ENOTDIR)
	}
	info, err := f.under().Stat(at.under)
	return err != nil || stamp(info) == string(marked)
}

// listUnder leaves out what is hidden, and the sandbox itself, which a copy of its parent would never get to the end of.
func (f *Files) listUnder(at place) ([]storage.Info, error) {
	entries, err := f.under().List(at.under)
	_, unmarked := f.folder.Stat(at.mark())
	entries = slices.DeleteFunc(entries, func(entry storage.Info) bool {
		return entry.Path == f.Dir() || unmarked == nil && f.isHidden(at.child(storage.Base(entry.Path)))
	})
	for i, entry := range entries {
		entries[i].Path = storage.Join(at.path, storage.Base(entry.Path))
	}
	return entries, err
}

// statUnder returns nil if nothing shows through at a place.
func (f *Files) statUnder(at place) (*storage.Info, error) {
	if !f.showsUnder(at) {
		return nil, nil
	}
	info, err := f.under().Stat(at.under)
	if storage.Missing(err) {
		return nil, nil
	}
	return &info, err
}

// hide marks a place, if anything shows through there.
func (f *Files) hide(at place) error {
	info, err := f.statUnder(at)
	if info == nil || err != nil {
		return err
	}
	return f.writeWhole(at.mark(), func(draft string) error {
		if err := f.folder.WriteFile(draft, []byte(stamp(*info)), 0o666); err != nil {
			return err
		}
		return f.folder.RemoveAll(at.mark())
	})
}

// takeOver copies all that shows through at a place into the folder, and hides the original.
func (f *Files) takeOver(at place) error {
	info, err := f.statUnder(at)
	if info == nil || err != nil {
		return err
	}
	if err := f.copyUp(at, *info); err != nil {
		return err
	}
	return f.hide(at)
}

// copyUp keeps a file's time, by which statistics and indexes know it.
func (f *Files) copyUp(at place, below storage.Info) error {
	ours, err := at.root.Lstat(at.name)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case err == nil && (!ours.IsDir() || !below.IsDir):
		return nil
	case !below.IsDir:
		below.Path = at.path
		return f.writeWhole(at.name, func(draft string) error {
			return cmp.Or(storage.Copy(context.Background(), f, below, path.Join(f.Dir(), draft)), f.folder.Chtimes(draft, time.Time{}, below.Modified))
		})
	}
	entries, err := f.listUnder(at)
	if err == nil {
		err = at.root.MkdirAll(at.name, 0o777)
	}
	for _, entry := range entries {
		if err == nil {
			err = f.copyUp(at.child(storage.Base(entry.Path)), entry)
		}
	}
	return err
}

// writeWhole gives a file its name in the folder once it has been written.
func (f *Files) writeWhole(name string, write func(draft string) error) error {
	draft := path.Join(tempFolder, rand.Text())
	err := write(draft)
	if err == nil {
		err = cmp.Or(f.folder.MkdirAll(path.Dir(name), 0o777), f.folder.Rename(draft, name))
	}
	if err != nil {
		return errors.Join(err, f.folder.RemoveAll(draft))
	}
	return nil
}
