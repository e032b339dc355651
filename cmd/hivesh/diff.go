package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/cmd/hivesh/project/ask"
	"github.com/hivesh/hivesh/cmd/hivesh/project/diff"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

// differ is hivesh diff.
type differ struct {
	*startup
	options                   diff.Options
	keys, releases, initFiles []string
	ignore, format            string
	toleranceGiven            bool
}

func newDiffCommand(start *startup) *cobra.Command {
	d := &differ{startup: start}
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two tables, queries or files, or what two jobs write",
		Long: "Compares schemas and rows. A job, which is a .hql, .sql or .q file, runs on a throw-away copy of the warehouse. " +
			"The exit status is 0 if nothing differs, 1 if something does, and 2 for trouble.",
		Example: `  hivesh diff dw.sales dev.sales --key id
  hivesh diff "dw.sales where dt='2024-03-01'" export.csv --key shop,sku
  hivesh diff old/daily.hql daily.hql --hivevar dt=2024-03-01 --key dw.totals=shop,dt
  hivesh diff daily.hql --releases 3.1,4`,
		Args: operands(cobra.RangeArgs(1, 2)),
		RunE: func(cmd *cobra.Command, args []string) error {
			d.toleranceGiven = cmd.Flags().Changed("tolerance")
			results, err := d.compare(args)
			if err == nil {
				err = d.print(results)
			}
			if err != nil {
				return troubleError{err}
			}
			if slices.ContainsFunc(results, (*diff.Result).Differs) {
				return errReported
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&d.keys, "key", "k", nil, "pair rows by these `COLUMNS`; for one table of a job, TABLE=COLUMNS")
	flags.StringVar(&d.ignore, "ignore", "", "leave out these `COLUMNS`")
	flags.Float64Var(&d.options.Tolerance, "tolerance", 0, "let doubles differ by this `SHARE` (default 1e-12 for queries and jobs)")
	flags.IntVar(&d.options.Samples, "samples", 5, "show `N` rows of each kind")
	flags.StringSliceVar(&d.releases, "releases", nil, "run the jobs under these two `RELEASES` of Hive, as in 3.1,4")
	flags.StringVar(&d.format, "format", "text", "print `FORMAT`: text, json")
	flags.StringArrayVarP(&d.initFiles, "init", "i", nil, "first run `FILE`")
	return cmd
}

const maxSamples = 10_000

func (d *differ) checkFlags(args []string) error {
	switch jobs := diff.IsJob(args[0]); {
	case d.format != "text" && d.format != "json":
		return fmt.Errorf("--format is text or json, not %s", d.format)
	case d.options.Samples < 0 || d.options.Samples > maxSamples:
		return fmt.Errorf("--samples is from 0 to %d", maxSamples)
	case !(d.options.Tolerance >= 0 && d.options.Tolerance < 1):
		return errors.New("--tolerance is from 0 up to 1")
	case d.releases != nil && (len(d.releases) != 2 || !jobs):
		return errors.New("--releases takes two releases, as in 3.1,4, and compares jobs")
	case len(args) == 1 && d.releases == nil:
		return errors.New("diff needs two things to compare, or one job and --releases")
	case jobs != diff.IsJob(args[len(args)-1]):
		return errors.New("a job can be compared only with a job")
	}
	return nil
}

func (d *differ) compare(args []string) ([]*diff.Result, error) {
	if err := d.checkFlags(args); err != nil {
		return nil, usageError{err}
	}
	if d.ignore != "" {
		d.options.Ignore = diff.SplitNames(d.ignore)
	}
	ctx, stop := untilSignal(os.Interrupt)
	defer stop()
	if diff.IsJob(args[0]) {
		return d.compareJobs(ctx, args[0], args[len(args)-1])
	}
	return d.compareInputs(ctx, args)
}

func (d *differ) tolerateSums() {
	if !d.toleranceGiven {
		d.options.Tolerance = diff.SumTolerance
	}
}

func (d *differ) compareInputs(ctx context.Context, args []string) (results []*diff.Result, err error) {
	var inputs [2]diff.Input
	for i, arg := range args {
		if inputs[i], err = diff.NewInput(arg); err != nil {
			return nil, usageError{err}
		} else if inputs[i].Computed {
			d.tolerateSums()
		}
	}
	for _, key := range d.keys {
		d.options.Key = append(d.options.Key, diff.SplitNames(key)...)
	}
	d.useProjectOf()
	err = d.withSession(session.Config{}, func(s *session.Session) error {
		if err := d.prepare(ctx, &shell.Shell{Session: s, Out: stream(os.Stderr), Err: stream(os.Stderr), Quiet: true}); err != nil {
			return err
		}
		result, err := diff.Compare(ask.Session{Session: s, Context: ctx, Hint: ask.HintsTo(os.Stderr)}, inputs[0], inputs[1], d.options)
		results = append(results, result)
		return err
	})
	return results, err
}

func (d *differ) compareJobs(ctx context.Context, a, b string) (results []*diff.Result, err error) {
	d.tolerateSums()
	jobs := diff.Jobs{Options: d.options, TableKeys: map[string][]string{}, Prepare: d.prepare, Log: os.Stderr}
	for _, key := range d.keys {
		if table, columns, named := strings.Cut(key, "="); named {
			jobs.TableKeys[strings.ToLower(table)] = diff.SplitNames(columns)
		} else {
			jobs.Key = append(jobs.Key, diff.SplitNames(key)...)
		}
	}
	pair := [2]diff.Job{{Label: a, Path: a}, {Label: b, Path: b}}
	for i, release := range d.releases {
		pair[i].Label, pair[i].Settings = pair[i].Label+" on Hive "+release, settings.Values{}
		if _, err := pair[i].Settings.Set(settings.HiveVersion.Name, release); err != nil {
			return nil, usageError{err}
		}
	}
	d.near = b // the jobs run in sandboxes, whatever the flags say
	err = d.withEngine(session.Config{}, func(engine *session.Engine, options session.Options) (err error) {
		jobs.Engine, jobs.Session = engine, options
		results, err = jobs.Compare(ctx, pair[0], pair[1])
		return err
	})
	return results, err
}

func (d *differ) prepare(ctx context.Context, sh *shell.Shell) error {
	if err := sh.Run(ctx, shell.Source{}, strings.NewReader(d.useStatement())); err != nil {
		return err
	}
	return runFiles(ctx, sh, d.initFiles...)
}

func (d *differ) print(results []*diff.Result) error {
	if len(results) == 0 {
		fmt.Fprintln(os.Stderr, "Neither job wrote or printed anything.")
	}
	var screen output.Screen
	if terminal := stream(os.Stdout).Screen; terminal != nil {
		screen = terminal()
	}
	for i, result := range results {
		var err error
		if d.format == "json" {
			err = json.NewEncoder(os.Stdout).Encode(result)
		} else {
			_, err = fmt.Print(strings.Repeat("\n", min(i, 1)), result.Text(screen))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
