package cluster

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hivesh/hivesh/catalog/storage/remote"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/plan/tasks"
	"github.com/hivesh/hivesh/runtime/exec/job"
	"github.com/hivesh/hivesh/runtime/exec/operator"
)

// program is what the tasks of one vertex share.
type program struct {
	Plan         *stage.Plan // with no stages, the tasks only fetch their rows
	FilterBuilds []stage.FilterBuild
	Query        functions.Query
	Code         stage.UserCode
	Shipped      []resource
	Staging      map[int]string // the folders, by target
	Few          map[int]int64  // for a [gatherer]
	Grants       []remote.Grant
	Zone         Zone
	Timed        bool
}

// assignment is one task's own part.
type assignment struct {
	tasks.Task
	Vertex, Index int
}

// report is what an attempt did.
type report struct {
	Vertex, Index int
	Failure       *diag.Error // which another attempt would meet too
	Measures      stage.Measures
	Sent          map[int]volume // by edge
	Outputs       map[int]output // by target
	Hints         []string
	Misreads      []string
	CPU           time.Duration
}

type volume struct{ Rows, Bytes int64 }

// output is the files that an attempt wrote for one target.
type output struct {
	Dir     string
	Files   []string // relative to Dir
	Bytes   int64
	Written map[string]operator.Written
}

// execute runs a task on the rows in its inbox. The options lack only what belongs to the task.
func execute(
	ctx context.Context, p *program, a *assignment, in *inbox, options job.Options, send func(partition int, l label, block []byte) error,
) (*report, error) {
	if err := in.seal(); err != nil {
		return nil, err
	}
	a.Adapt(p.Plan)
	r := &report{Vertex: a.Vertex, Index: a.Index, Sent: map[int]volume{}}
	sequence := 0
	out := &gatherer{few: p.Few, send: func(edge, partition, rows int, block []byte) error {
		r.Sent[edge] = volume{r.Sent[edge].Rows + int64(rows), r.Sent[edge].Bytes + int64(len(block))}
		sequence++
		return send(partition, label{edge, a.Number, sequence, rows}, block)
	}}
	options.Task = &job.Task{Number: a.Number, FilterBuilds: p.FilterBuilds, Receive: in.source, Send: out.add}
	options.Hint, options.Misread = collect(&r.Hints), collect(&r.Misreads)
	options.Env.Seed += int64(a.Vertex)<<32 + int64(a.Index) // each task has its own rand(), and each attempt the same
	files := newAttempt(options.Files, p.Staging)
	options.Timed, options.Destinations, options.Progress = p.Timed, files.destinations, nil
	done, err := job.Run(ctx, p.Plan, options)
	if err == nil {
		err = out.end()
	}
	if err != nil {
		files.discard()
		return nil, err
	}
	r.Measures, r.Outputs = done.Measures(), files.outputs()
	return r, nil
}

// collect returns a function, for any goroutine, that adds texts to a list once each.
func collect(list *[]string) func(string) {
	var mu sync.Mutex
	return func(text string) {
		mu.Lock()
		defer mu.Unlock()
		if !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
}

// isTransient reports whether an error may be the fault of one machine or one moment, and not of the statement.
func isTransient(err error) bool {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return false
	}
	_, system := errors.AsType[syscall.Errno](err)
	return system || remote.Transient(err)
}

func diagnosis(err error) *diag.Error {
	if known, ok := errors.AsType[*diag.Error](err); ok {
		return known
	}
	return &diag.Error{Kind: diag.Execution, Message: strings.ReplaceAll(err.Error(), "\n", "; ")}
}
