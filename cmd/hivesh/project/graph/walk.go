package graph

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/runtime/session"
)

// Walk yields the statements of a file up to any quit, with those of a sourced file in the place of its source. It fills
// in variables as the session has them at that moment. A statement that cannot be read has a Failure.
func Walk(ctx context.Context, s *session.Session, file *File) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) { (&walker{ctx: ctx, session: s, yield: yield}).walk(file) }
}

type walker struct {
	ctx     context.Context
	session *session.Session
	yield   func(*Statement) bool
	open    []string // the paths of the files being read
	sourced []string
}

func (w *walker) walk(file *File) (more bool) {
	w.open = append(w.open, file.Path)
	defer func() { w.open = w.open[:len(w.open)-1] }()
	for text, err := range script.Read(bytes.NewReader(file.Text)) {
		statement := &Statement{Statement: text, File: file}
		filled, _ := w.session.Substitute(text.Text) // an error comes again when it is run
		statement.Digest = xxhash.Sum64String(filled)
		switch command, args := script.Command(text.Text); command {
		case "quit", "exit":
			return false
		case "source":
			var inner *File
			if inner, err = w.source(file, args); err == nil && !w.walk(inner) {
				return false
			} else if err == nil {
				continue
			}
		}
		if err != nil {
			statement.Failure = session.Fail(text, err, w.session.Secrets(text.Text)...)
		}
		if !w.yield(statement) {
			return false
		}
	}
	return true
}

// source opens a file from the current folder, as Hive does. Since a scheduler may start a job in its own folder, it also
// looks there, and in the folder that the user named.
func (w *walker) source(from *File, args string) (*File, error) {
	name, err := w.session.Substitute(args)
	if err != nil {
		return nil, err
	}
	name = strings.Trim(name, `'"`)
	file, missing := open(w.ctx, w.session, name)
	for _, dir := range []string{filepath.Dir(from.Name), from.root} {
		if file == nil && !filepath.IsAbs(name) && storage.Scheme(name) == "" {
			file, _ = open(w.ctx, w.session, filepath.Join(dir, name)) // the first error is the one to report
		}
	}
	if file == nil {
		return nil, missing
	}
	file.root, w.sourced = from.root, append(w.sourced, file.Path)
	if slices.Contains(w.open, file.Path) {
		return nil, fmt.Errorf("%s sources itself", name)
	}
	return file, nil
}
