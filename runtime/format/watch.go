package format

import (
	"errors"
	"io"
	"io/fs"

	"github.com/hivesh/hivesh/catalog/storage"
)

// Watch is a file system for code that learns from what it cannot read, as that a file has no mark or no footer.
// A read that failed teaches nothing of the kind, so it is remembered. A Watch is for one goroutine.
type Watch struct {
	storage.FileSystem
	failure error
}

// Overrule replaces an outcome with the first failure, if there was one. It is meant to be deferred.
func (w *Watch) Overrule(err *error) {
	if w.failure != nil {
		*err = w.failure
	}
}

// note passes over a file that is short or absent, which is a fact about it.
func (w *Watch) note(err error) error {
	if w.failure == nil && !errors.Is(err, io.EOF) && !errors.Is(err, fs.ErrNotExist) {
		w.failure = err
	}
	return err
}

// Stat implements [storage.FileSystem].
func (w *Watch) Stat(path string) (storage.Info, error) {
	info, err := w.FileSystem.Stat(path)
	return info, w.note(err)
}

// List implements [storage.FileSystem].
func (w *Watch) List(dir string) ([]storage.Info, error) {
	entries, err := w.FileSystem.List(dir)
	return entries, w.note(err)
}

// Open implements [storage.FileSystem].
func (w *Watch) Open(path string) (storage.File, error) {
	file, err := w.FileSystem.Open(path)
	if err != nil {
		return nil, w.note(err)
	}
	return watchedFile{file, w}, nil
}

type watchedFile struct {
	storage.File
	watch *Watch
}

func (f watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(p, offset)
	return n, f.watch.note(err)
}
