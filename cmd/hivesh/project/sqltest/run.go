package sqltest

import (
	"context"
	"iter"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster"
	"github.com/hivesh/hivesh/runtime/session"
)

// Runner runs cases.
type Runner struct {
	Settings settings.Values
	Session  session.Options
	Clusters cluster.Connector // for all cases; may be nil
	Data     string            // what ${data} names, if not the nearest folder of that name
	// Under, if it is set, is the engine whose files the cases read, in place of the local ones.
	Under         *session.Engine
	NoSandbox     bool // lets the cases change real files and reach servers
	Verbose, Keep bool
	Update        bool
	Jobs          int
	Timeout       time.Duration
}

// Result is how a case went.
type Result struct {
	Path    string
	Problem string   // empty if it passed
	Updated []string // the files that were rewritten
	Elapsed time.Duration
	Log     string // its statements and what they printed, if the runner is verbose
	Home    string // its sandbox, if the runner keeps that
}

// RunAll runs cases at the same time, and yields their results in the order of paths.
func (r Runner) RunAll(ctx context.Context, paths []string) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		var workers sync.WaitGroup
		defer workers.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		results := make([]chan Result, len(paths))
		for i := range results {
			results[i] = make(chan Result, 1)
		}
		var taken atomic.Int64
		for range min(max(r.Jobs, 1), len(paths)) {
			workers.Go(func() {
				for i := int(taken.Add(1)) - 1; i < len(paths); i = int(taken.Add(1)) - 1 {
					results[i] <- r.Run(ctx, paths[i])
				}
			})
		}
		for _, result := range results {
			if !yield(<-result) {
				return
			}
		}
	}
}

// Run runs one case.
func (r Runner) Run(ctx context.Context, path string) Result {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	start, t := time.Now(), &trial{Runner: r, ctx: ctx, path: path}
	if err := t.run(); err != nil {
		t.problems = append(t.problems, err.Error())
	}
	result := Result{Path: path, Problem: strings.Join(t.problems, "\n"), Updated: t.updated, Elapsed: time.Since(start), Log: t.log.String()}
	if r.Keep {
		result.Home = t.home
	}
	return result
}
