package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/cmd/hivesh/project/runner"
	"github.com/hivesh/hivesh/runtime/session"
)

// runCommand holds the flags of hivesh run.
type runCommand struct {
	folder
	runner.Request
	runner         runner.Runner
	dryRun, resume bool
}

func newRunCommand(start *startup) *cobra.Command {
	c := &runCommand{folder: folder{startup: start}}
	cmd := &cobra.Command{
		Use:   "run DIR|SCRIPT...",
		Short: "Run scripts in the order that their tables need",
		Example: `  hivesh run jobs --hivevar dt=2024-03-01
  hivesh run jobs --select 'dw.orders+' --for dt=2024-03-01..2024-03-30 --dry-run`,
		RunE: func(_ *cobra.Command, paths []string) error { return c.run(paths) },
	}
	c.declare(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&c.Select, "select", nil, "run only what writes `DB.TABLE`; with + after it also what is downstream, and before it, upstream")
	flags.Func("for", "run for each value of a variable, as `NAME=FIRST..LAST`", func(text string) error {
		if c.For != "" {
			return errors.New("only one variable can have a range")
		}
		_, err := runner.ParseRange(text)
		c.For = text
		return err
	})
	flags.BoolVar(&c.dryRun, "dry-run", false, "show the plan, and run nothing")
	flags.BoolVar(&c.resume, "resume", false, "go on where the last run of these scripts stopped")
	flags.IntVarP(&c.runner.Jobs, "jobs", "j", runtime.GOMAXPROCS(0), "run up to `N` scripts at once")
	flags.BoolVarP(&c.runner.Verbose, "verbose", "v", false, "print each statement's job log")
	return cmd
}

func (c *runCommand) run(paths []string) error {
	if c.runner.Jobs < 1 {
		return usageError{errors.New("--jobs must be at least 1")}
	}
	ctx, stop := untilSignal(os.Interrupt)
	defer stop()
	c.initFiles = c.orHiverc(c.initFiles)
	r := &c.runner
	r.Out, r.Err = stream(os.Stdout), stream(os.Stderr)
	return c.withOptions(session.Config{}, paths, func(engine *session.Engine, options graph.Options) (err error) {
		r.Engine, r.Options = engine, options
		if err := c.readJournal(); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, r.Journal.Close()) }()
		if err := c.plan(ctx); err != nil {
			return err
		}
		if c.resume {
			err = r.Resume(ctx)
		}
		if err == nil && c.dryRun {
			return r.Plan.Print(os.Stdout)
		}
		if err == nil {
			err = r.Journal.Begin(c.Request, c.resume)
		}
		if err == nil {
			err = r.Run(ctx)
		}
		if errors.Is(err, runner.ErrFailed) {
			return errReported
		}
		return err
	})
}

// readJournal also takes over, for --resume, the last run's --select and --for unless others are given.
func (c *runCommand) readJournal() error {
	dir, warehouse, err := c.runner.Engine.LocalFolder()
	if err == nil {
		c.runner.Journal, err = runner.ReadJournal(dir, warehouse, c.runner.Options.Paths)
	}
	if c.Variables = slices.Sorted(maps.Keys(c.runner.Options.Session.Variables)); err != nil || !c.resume {
		return err
	}
	last := c.runner.Journal.Last
	if last == nil {
		fmt.Fprintln(os.Stderr, "These scripts have not been run in this warehouse, so they start from the beginning.")
		return nil
	}
	for _, name := range last.Variables {
		if !slices.Contains(c.Variables, name) {
			return usageError{fmt.Errorf("the run to resume had the variable %s: pass --hivevar %[1]s=VALUE again", name)}
		}
	}
	if c.For = cmp.Or(c.For, last.For); c.Select == nil {
		c.Select = last.Select
	}
	return nil
}

// plan rehearses the scripts for the first value of the range and for the last, which shows what depends on it.
func (c *runCommand) plan(ctx context.Context) (err error) {
	rehearsal, err := c.runner.Engine.Rehearsal(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rehearsal.Close()) }()
	options := c.runner.Options
	options.Afresh = true
	over, values := runner.Range{}, []string{""}
	if c.For != "" {
		if over, err = runner.ParseRange(c.For); err != nil {
			return err
		}
		values = []string{over.Values[0], over.Other()}
	}
	graphs := make([]*graph.Graph, len(values))
	for i, value := range values {
		if graphs[i], err = graph.Build(ctx, rehearsal, over.With(options, value)); err != nil {
			return err
		}
	}
	noteTests(graphs[0])
	selected := map[*graph.Script]bool{}
	for _, selector := range c.Select {
		picked, err := graphs[0].Select(selector, c.currentDatabase())
		if err != nil {
			return err
		}
		maps.Copy(selected, picked)
	}
	c.runner.Plan, err = runner.NewPlan(graphs[0], graphs[len(graphs)-1], over, func(s *graph.Script) bool {
		if s.IsInit {
			return slices.ContainsFunc(s.Statements, func(statement *graph.Statement) bool { return !statement.ForSession })
		}
		return c.Select == nil || selected[s]
	})
	if err == nil && c.For != "" && !c.runner.Plan.Varies() {
		return fmt.Errorf("--for: no script uses ${%s}", over.Name)
	}
	return err
}
