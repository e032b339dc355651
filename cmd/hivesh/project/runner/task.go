package runner

import (
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"sync"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/plan/lineage"
	"github.com/hivesh/hivesh/runtime/session"
)

// With gives a graph's options one value of the range, as ${NAME} and as ${hiveconf:NAME}.
func (r Range) With(options graph.Options, value string) graph.Options {
	if r.Name != "" {
		options.Session.Variables = maps.Clone(options.Session.Variables)
		options.Session.Variables[r.Name] = value
		options.Start.Text = append([]byte("set "+r.Name+"=${hivevar:"+r.Name+"};\n"), options.Start.Text...)
	}
	return options
}

func (r *Runner) newSession(t *task) *session.Session {
	options := r.Options
	if values := r.Plan.Values; t.value != "" {
		options = r.Plan.With(options, t.value)
	} else if values != nil {
		options = r.Plan.With(options, values[0])
	}
	options.Session.Tracks = true
	return r.Engine.NewSession(options.Session)
}

// statements reads a task's script as it runs, since a file that it sources may only then be there.
func (r *Runner) statements(ctx context.Context, s *session.Session, t *task) iter.Seq[*graph.Statement] {
	type place struct {
		path string
		pos  diag.Pos
	}
	return func(yield func(*graph.Statement) bool) {
		forSession := map[place]bool{}
		for _, statement := range t.script.Statements {
			forSession[place{statement.File.Path, statement.Pos}] = statement.ForSession
			if (statement.Inherited || t.script.IsInit) && !yield(statement) {
				return
			}
		}
		if t.script.IsInit {
			return
		}
		for statement := range graph.Walk(ctx, s, t.script.File) {
			if statement.ForSession = forSession[place{statement.File.Path, statement.Pos}]; !yield(statement) {
				return
			}
		}
	}
}

// outcome is how a task ended.
type outcome struct {
	*task
	writes []lineage.Write
	err    error
}

// execute runs a task as hivesh -f would. Of the statements that an earlier run has done, it repeats those of the session.
func (r *Runner) execute(ctx context.Context, t *task) (o outcome) {
	s, results := r.newSession(t), &turn{lock: &r.printing, out: r.Out}
	defer func() { o.err = errors.Join(o.err, s.Close()) }()
	sh := &shell.Shell{Session: s, Out: shell.Stream{Writer: results, Screen: r.Out.Screen}, Err: shell.Stream{Writer: r.log}, Quiet: !r.Verbose}
	o.task = t
	var unrecorded []uint64 // with those whose errors the script ignores
	skip := t.done
	for statement := range r.statements(ctx, s, t) {
		if !statement.ForSession {
			if skip--; skip >= 0 {
				continue
			}
			unrecorded = append(unrecorded, statement.Digest)
		}
		r.log.reach(t, statement.Place())
		var summary session.Summary
		if source := (shell.Source{Name: statement.File.Name}); statement.Failure != nil && !statement.Inherited && !t.script.IsInit {
			o.err = sh.Report(source, statement.Failure)
		} else {
			summary, o.err = sh.Execute(ctx, source, statement.Statement)
		}
		results.end()
		if o.err != nil && sh.Stops(ctx, o.err) {
			return o
		}
		if o.err == nil && unrecorded != nil {
			o.writes = append(o.writes, summary.Effects.Writes...)
			if o.err, unrecorded = r.Journal.add(entry{Task: t.key(), Done: unrecorded}), nil; o.err != nil {
				return o
			}
		}
	}
	return o
}

// turn keeps the output to itself from a statement's first row to its end, so that results do not mix.
type turn struct {
	lock *sync.Mutex
	out  io.Writer
	held bool
}

func (t *turn) Write(text []byte) (int, error) {
	if !t.held {
		t.lock.Lock()
		t.held = true
	}
	return t.out.Write(text)
}

func (t *turn) end() {
	if t.held {
		t.held = false
		t.lock.Unlock()
	}
}
