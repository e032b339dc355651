package cluster

import (
	"errors"
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/runtime/exec/operator"
)

// Each attempt writes into a folder of its own, STAGING/_attempts/ID. The shell moves the files of one attempt at each
// task up into STAGING, and removes the rest before the statement commits. An attempt that the engine has given up on may
// still be running then, so it creates files only while STAGING/_attempts/open is there.
const (
	attemptsFolder = "_attempts"
	openMark       = "open"
	// parallelMoves hides the latency of a remote file system.
	parallelMoves = 16
)

var errClosed = errors.New("the statement's staging folder is not there: the statement has ended, or the cluster's machines do not share " +
	"the file system of the table that it writes")

// attempt is the files of one attempt.
type attempt struct {
	destinations map[int]*operator.Destination
	folders      map[int]*attemptFolder
}

// attemptFolder is a file system that notes the files which are created in one folder.
type attemptFolder struct {
	storage.FileSystem
	dir string

	mu    sync.Mutex
	files []string
	bytes atomic.Int64
}

// countedFile adds up what is written to it.
type countedFile struct {
	io.WriteCloser
	bytes *atomic.Int64
}

func (f countedFile) Write(data []byte) (int, error) {
	f.bytes.Add(int64(len(data)))
	return f.WriteCloser.Write(data)
}

func newAttempt(fsys storage.FileSystem, staging map[int]string) attempt {
	a := attempt{map[int]*operator.Destination{}, map[int]*attemptFolder{}}
	for target, dir := range staging {
		folder := &attemptFolder{FileSystem: fsys, dir: storage.Join(dir, attemptsFolder, uuid.NewString())}
		a.folders[target], a.destinations[target] = folder, &operator.Destination{Files: folder, Dir: folder.dir}
	}
	return a
}

func (f *attemptFolder) Create(path string) (io.WriteCloser, error) {
	if open, err := storage.Exists(f.FileSystem, storage.Join(storage.Dir(f.dir), openMark)); err != nil {
		return nil, err
	} else if !open {
		return nil, errClosed
	}
	below, _ := storage.Rel(f.dir, path)
	f.mu.Lock()
	f.files = append(f.files, below)
	f.mu.Unlock()
	file, err := f.FileSystem.Create(path)
	if err != nil {
		return nil, err
	}
	return countedFile{file, &f.bytes}, nil
}

func (a attempt) outputs() map[int]output {
	outputs := map[int]output{}
	for target, folder := range a.folders {
		outputs[target] = output{folder.dir, folder.files, folder.bytes.Load(), a.destinations[target].Written()}
	}
	return outputs
}

func (a attempt) discard() {
	for _, folder := range a.folders {
		if len(folder.files) > 0 {
			_ = folder.RemoveAll(folder.dir) // the shell removes what is left
		}
	}
}

// openStaging lets attempts write.
func (r *run) openStaging() error {
	for _, to := range r.Destinations {
		if err := storage.WriteFile(to.Files, storage.Join(to.Dir, attemptsFolder, openMark), nil); err != nil {
			return err
		}
	}
	return nil
}

// closeStaging stops attempts from creating files.
func (r *run) closeStaging() (err error) {
	for _, to := range r.Destinations {
		err = errors.Join(err, to.Files.RemoveAll(storage.Join(to.Dir, attemptsFolder, openMark)))
	}
	return err
}

// adoptFiles leaves each staging folder as a run in one process would have.
func (r *run) adoptFiles() error {
	runner := newRunner(r.ctx, r.Env, r.Memory)
	defer closeRunner(runner)
	for _, sink := range r.plan.Writes() {
		files, err := r.moveFiles(sink.Target)
		if err != nil {
			return err
		}
		if err := operator.AdoptFiles(runner, sink.Op, r.Destinations[sink.Target], files); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) moveFiles(target int) (files []operator.TaskFile, err error) {
	to := r.Destinations[target]
	moves, ctx := errgroup.WithContext(r.ctx)
	moves.SetLimit(parallelMoves)
	for number, out := range r.ledger.outputs(target) {
		for _, folder := range slices.Sorted(maps.Keys(out.Written)) {
			if written := out.Written[folder]; written.Rows != 0 {
				files = append(files, operator.TaskFile{Folder: folder, Number: number, Written: written})
			}
		}
		for _, file := range out.Files {
			moves.Go(func() error {
				path := storage.Join(to.Dir, file)
				if err := errors.Join(ctx.Err(), to.Files.MkdirAll(storage.Dir(path))); err != nil {
					return err
				}
				return to.Files.Rename(storage.Join(out.Dir, file), path)
			})
		}
	}
	if err := moves.Wait(); err != nil {
		return nil, err
	}
	return files, to.Files.RemoveAll(storage.Join(to.Dir, attemptsFolder))
}
