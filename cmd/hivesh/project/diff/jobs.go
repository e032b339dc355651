package diff

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hivesh/hivesh/cmd/hivesh/project/ask"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/lineage"
	"github.com/hivesh/hivesh/runtime/session"
)

// Job is one of two runs.
type Job struct {
	Label, Path string
	Settings    settings.Values // that differ from the engine's
}

// Jobs runs two jobs, each in a fork of one engine, and compares all that either has written or printed.
type Jobs struct {
	Options
	TableKeys map[string][]string // by db.table or by table. Options.Key is for the other tables that have its columns
	Engine    *session.Engine
	Session   session.Options
	Prepare   func(context.Context, *shell.Shell) error // runs before each job
	Log       io.Writer                                 // for errors and hints
}

// run is a job that has been run.
type run struct {
	Job
	dir     string
	engine  *session.Engine
	session ask.Session
	writes  []lineage.Write
}

// Compare gives a result for each table and folder, and one for the printed lines if there are any.
func (j Jobs) Compare(ctx context.Context, a, b Job) (results []*Result, err error) {
	dir, err := os.MkdirTemp("", "hivesh-diff-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	now := time.Now().UTC().Format("2006-01-02 15:04:05.000 UTC")
	runs := [2]*run{{Job: a, dir: filepath.Join(dir, "a")}, {Job: b, dir: filepath.Join(dir, "b")}}
	for _, r := range runs {
		if r.engine, err = j.Engine.Fork(ctx, r.dir, r.Settings); err != nil {
			return nil, err
		}
		options := j.Session
		options.Tracks = true
		r.session = ask.Session{Session: r.engine.NewSession(options), Context: ctx}
		defer func() { err = errors.Join(err, r.session.Close(), r.engine.Close()) }()
		if err := j.run(ctx, r, now); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Label, err)
		}
	}
	judge := ask.Session{Session: runs[0].engine.NewSession(j.Session), Context: ctx}
	defer func() { err = errors.Join(err, judge.Close()) }()
	return j.compareOutputs(judge, runs)
}

func (r *run) printedDir() string { return filepath.Join(r.dir, "printed") }

// run gives both jobs one clock, so that the time of a load is no difference.
func (j Jobs) run(ctx context.Context, r *run, now string) (err error) {
	if err := os.Mkdir(r.printedDir(), 0o777); err != nil {
		return err
	}
	printed, err := os.Create(filepath.Join(r.printedDir(), "lines"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, printed.Close()) }()
	sh := &shell.Shell{Session: r.session.Session, Out: shell.Stream{Writer: printed}, Err: shell.Stream{Writer: j.Log}, Quiet: true}
	sh.Observe = func(summary session.Summary) { r.writes = append(r.writes, summary.Effects.Writes...) }
	if clock := settings.CurrentTimestamp; clock.Get(r.session.Settings()) == "" {
		err = sh.Run(ctx, shell.Source{}, strings.NewReader("set "+clock.Name+"="+now))
	}
	if err == nil {
		err = j.Prepare(ctx, sh)
	}
	if err == nil {
		err = sh.RunFile(ctx, r.Path)
	}
	if errors.Is(err, shell.ErrQuit) {
		return nil
	}
	return err
}

func (j Jobs) compareOutputs(judge ask.Session, runs [2]*run) (results []*Result, _ error) {
	usedKeys := map[string]bool{}
	for n, o := range outputsOf(slices.Concat(runs[0].writes, runs[1].writes)) {
		inputs, err := o.export(judge, runs, n)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o, err)
		} else if inputs == nil {
			continue
		}
		options, keyName := j.optionsFor(o, inputs)
		result, err := Compare(judge, inputs[0], inputs[1], options)
		if err != nil {
			return nil, err
		}
		if o.Dataset != (lineage.Dataset{}) || result.Sides[0].Rows+result.Sides[1].Rows > 0 {
			result.Output, usedKeys[keyName] = o.String(), true
			results = append(results, result)
		}
	}
	for _, table := range slices.Sorted(maps.Keys(j.TableKeys)) {
		if !usedKeys[table] {
			return nil, fmt.Errorf("--key names %s, which neither job writes", table)
		}
	}
	if len(j.Key) > 0 && !usedKeys[""] {
		return nil, fmt.Errorf("no table that both jobs write has the key %s", strings.Join(j.Key, ", "))
	}
	return results, nil
}

// optionsFor also says which key it chose: that of a table's name, "" for the general one, and "-" for none.
func (j Jobs) optionsFor(o written, inputs []Input) (options Options, keyName string) {
	options = j.Options
	for _, name := range []string{o.Table.String(), o.Table.Table} {
		if key, given := j.TableKeys[name]; given {
			options.Key = key
			return options, name
		}
	}
	if !haveColumns(j.Key, inputs[0].declared, inputs[1].declared) {
		options.Key = nil
		return options, "-"
	}
	return options, ""
}

func haveColumns(names []string, sides ...[]session.Column) bool {
	return !slices.ContainsFunc(sides, func(columns []session.Column) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(Names(columns), name) })
	})
}
