package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/cmd/hivesh/project/sqltest"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

// tester is hivesh test.
type tester struct {
	*startup
	runner              sqltest.Runner
	pattern, junit, now string
}

func newTestCommand(start *startup) *cobra.Command {
	t := &tester{startup: start, runner: sqltest.Runner{Settings: settings.Values{}}}
	cmd := &cobra.Command{
		Use:   "test [DIR|FILE]...",
		Short: "Run scripts that carry their expected rows",
		Long: `Runs each .hql file in a sandbox of its own, and compares what its statements print with the comments below them:

  --= row      these rows, in this order      --? regexp   the output has a match of each
  --~ row      these rows, in any order       --! regexp   it fails, with a match of each
  --# 10       any 10 rows                    --*          it succeeds, whatever it prints

Comments between the statements fill tables from CSV or JSON files, and compare tables with them:

  -- fixture: sales sales.csv                 -- expect: totals totals.csv`,
		RunE: func(_ *cobra.Command, paths []string) error { return t.run(paths) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&t.runner.Update, "update", false, "write the rows that were found into the scripts and their expected files")
	flags.IntVarP(&t.runner.Jobs, "jobs", "j", runtime.GOMAXPROCS(0), "run `N` scripts at once")
	flags.DurationVar(&t.runner.Timeout, "timeout", 10*time.Minute, "fail a script that takes longer")
	flags.StringVar(&t.runner.Data, "data", "", "the `DIR` that ${data} names (default: the nearest folder named data)")
	flags.StringVar(&t.pattern, "run", "", "run only the scripts whose paths match `REGEXP`")
	flags.StringVar(&t.junit, "junit", "", "write a JUnit report to `FILE`")
	flags.StringVar(&t.now, "now", "", "stop the clock at `TIME`, such as '2024-03-01 02:00:00'")
	flags.BoolVarP(&t.runner.Verbose, "verbose", "v", false, "list each script, with its statements and what they print")
	flags.BoolVar(&t.runner.Keep, "keep", false, "keep each script's folder, and say how to open its tables")
	flags.BoolVar(&t.runner.NoSandbox, "no-sandbox", false, "let the scripts change real files and reach servers")
	start.declareTarget(cmd)
	return cmd
}

func (t *tester) run(paths []string) (err error) {
	files, err := t.find(paths)
	if err != nil {
		return err
	}
	// The site files are not read: a test must not depend on a machine's set-up, nor reach its warehouse.
	if err := t.override(t.runner.Settings); err != nil {
		return err
	}
	if t.now != "" {
		if _, ok := datetime.ParseInstant([]byte(t.now), time.UTC); !ok {
			return usageError{fmt.Errorf("--now takes a time such as '2024-03-01 02:00:00', not %q", t.now)}
		}
		t.runner.Settings[settings.CurrentTimestamp.Name] = t.now
	}
	if t.runner.Session, err = t.sessionOptions(); err != nil {
		return err
	}
	if t.sandbox.Dir == "" {
		return t.runFiles(files)
	} else if t.runner.NoSandbox {
		return usageError{fmt.Errorf("--no-sandbox cannot be used in the sandbox %s", t.sandbox.Dir)}
	}
	return t.withSession(session.Config{}, func(s *session.Session) error {
		t.runner.Under, t.runner.Settings[settings.DefaultFS.Name] = s.Engine(), settings.DefaultFS.Get(s.Settings())
		return t.runFiles(files)
	})
}

func (t *tester) find(paths []string) ([]string, error) {
	pattern, err := regexp.Compile(t.pattern)
	if err != nil {
		return nil, usageError{fmt.Errorf("--run: %w", err)}
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	files, err := sqltest.Find(paths...)
	if files = slices.DeleteFunc(files, func(path string) bool { return !pattern.MatchString(path) }); err == nil && len(files) == 0 {
		err = fmt.Errorf("no test in %s matches %s", strings.Join(paths, ", "), t.pattern)
	}
	return files, err
}

func (t *tester) runFiles(files []string) error {
	ctx, stop := untilSignal(os.Interrupt)
	defer stop()
	drivers := session.NewDrivers()
	defer drivers.Close()
	t.runner.Clusters = drivers
	start, failed := time.Now(), 0
	var results []sqltest.Result
	for result := range t.runner.RunAll(ctx, files) {
		if ctx.Err() != nil {
			return ctx.Err()
		} else if result.Problem != "" {
			failed++
		}
		t.print(result)
		results = append(results, result)
	}
	stop() // nothing is left to clean up, so a signal may end a wait for the report's reader
	fmt.Printf("%d passed, %d failed in %v\n", len(files)-failed, failed, time.Since(start).Round(time.Millisecond))
	if err := t.writeReport(results, time.Since(start)); err != nil || failed == 0 {
		return err
	}
	return errReported
}

func (t *tester) print(result sqltest.Result) {
	if t.runner.Verbose {
		fmt.Println("===", result.Path)
		for line := range strings.Lines(output.Escape(result.Log, "\t\n")) {
			fmt.Print("    ", line)
		}
	}
	for _, path := range result.Updated {
		fmt.Println("updated", path)
	}
	if result.Home != "" {
		fmt.Printf("kept %s: hivesh --sandbox %s\n", result.Path, result.Home)
	}
	if result.Problem != "" {
		fmt.Printf("FAIL %s\n\n", result.Problem)
	} else if t.runner.Verbose {
		fmt.Printf("ok %s (%v)\n", result.Path, result.Elapsed.Round(time.Millisecond))
	}
}

func (t *tester) writeReport(results []sqltest.Result, elapsed time.Duration) error {
	if t.junit == "" {
		return nil
	}
	report, err := sqltest.JUnit(results, elapsed)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(t.junit), 0o777)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(t.junit, report, 0o666)
}
