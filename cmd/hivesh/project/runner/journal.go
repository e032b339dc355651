package runner

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/cespare/xxhash/v2"
)

// Request is what a run was asked for, as far as the next must know. It holds no value of a variable, which may be a secret.
type Request struct {
	Select    []string `json:"select,omitempty"`
	For       string   `json:"for,omitempty"`
	Variables []string `json:"variables,omitempty"`
}

// entry is a line of a journal. A crash may cut the last one short.
type entry struct {
	Request *Request `json:"request,omitempty"`
	Task    string   `json:"task,omitempty"`
	Begins  bool     `json:"begins,omitempty"` // again, from the top
	Done    []uint64 `json:"done,omitempty"`   // the digests of statements
}

// Journal records how far the runs of some scripts have come in one warehouse.
type Journal struct {
	Last *Request // nil if there has been no run

	path string
	done map[string][]uint64 // by task
	file *os.File
}

// ReadJournal reads the journal that a folder has for some paths. It changes nothing.
func ReadJournal(dir, warehouse string, paths []string) (*Journal, error) {
	key := []string{warehouse}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		key = append(key, absolute)
	}
	slices.Sort(key[1:])
	j := &Journal{path: filepath.Join(dir, "runs", fmt.Sprintf("%016x.jsonl", xxhash.Sum64String(strings.Join(key, "\x00")))), done: map[string][]uint64{}}
	text, err := os.ReadFile(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	}
	for line := range bytes.Lines(text) {
		var e entry
		switch {
		case json.Unmarshal(line, &e) != nil:
		case e.Request != nil:
			j.Last = e.Request
		case e.Begins:
			delete(j.done, e.Task)
		default:
			j.done[e.Task] = append(j.done[e.Task], e.Done...)
		}
	}
	return j, err
}

// Begin opens the journal for a run, and forgets the earlier ones unless it goes on from them.
func (j *Journal) Begin(request Request, resume bool) (err error) {
	if err := os.MkdirAll(filepath.Dir(j.path), 0o777); err != nil {
		return err
	}
	if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return err
	}
	if err = syscall.Flock(int(j.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return errors.New("another hivesh run of these scripts is at work in this warehouse")
	}
	if err == nil && !resume {
		err = j.file.Truncate(0)
	}
	if err != nil {
		return err
	}
	return j.add(entry{Request: &request})
}

// add appends a line in one write, so that tasks need no lock. Its line end comes first, to close one that was cut short.
func (j *Journal) add(e entry) error {
	line, err := json.Marshal(e)
	if err == nil {
		_, err = j.file.Write(append([]byte("\n"), line...))
	}
	return err
}

// Close ends the run.
func (j *Journal) Close() error {
	if j.file == nil {
		return nil
	}
	return j.file.Close()
}

func (t *task) key() string { return t.script.Path + " " + t.value }
