// Differential sends seeded random statements to hivesh and to a real Hive, and compares their rows and refusals.
//
// All the statements go in one script, since a JVM is slow to start. Each prints its own number first in every row, so a
// refusal shows as rows that are missing. The differences that are kept on purpose do not count.
// Hive's output is kept in the work folder, and is reused for the same script.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

var (
	hivesh      = flag.String("hivesh", "bin/hivesh", "the program to test")
	hive        = flag.String("hive", "hive", "a command that takes Hive's flags, and keeps its metastore in $HIVE_WORK")
	release     = flag.String("release", "3.1", "the release of that Hive: 3.1 or 4")
	seed        = flag.Uint64("seed", 1, "chooses the rows and the statements")
	expressions = flag.Int("expressions", 1000, "how many expressions to send")
	queries     = flag.Int("queries", 14, "how many queries to send that group, join or sort, each of which is a job in Hive")
	work        = flag.String("work", filepath.Join(os.TempDir(), "hivesh-differential"), "the folder for scripts and their output")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	g := generator{rand.New(rand.NewPCG(*seed, 0)), map[string][]string{}}
	dirty, statements := fields()
	tables := []table{g.values(), dirty}
	statements = append(statements, g.statements(*expressions, *queries)...)
	dir, err := writeScript(tables, statements)
	if err != nil {
		return err
	}
	want, err := os.ReadFile(filepath.Join(dir, "hive.out"))
	if err != nil {
		if want, err = execute(*hive, dir, "hive"); err != nil {
			return err
		}
	}
	got, err := execute(*hivesh, dir, "hivesh")
	if err != nil {
		return err
	}
	if differ := report(statements, byStatement(want), byStatement(got)); differ > 0 {
		return fmt.Errorf("%d of %d statements differ from Hive %s with seed %d; see %s", differ, len(statements), *release, *seed, dir)
	}
	fmt.Printf("All %d statements agree with Hive %s.\n", len(statements), *release)
	return nil
}

// writeScript writes the script and its tables' files in a folder that is named after them.
func writeScript(tables []table, statements []statement) (dir string, err error) {
	if dir, err = filepath.Abs(filepath.Join(*work, fmt.Sprintf("%s-%.6x", *release, sha256.Sum256(fmt.Append(nil, tables, statements))))); err != nil {
		return "", err
	}
	script := fmt.Appendf(nil, "set hivesh.hive.version=%s;\nset hivesh.portable=true;\nset hive.cli.errors.ignore=true;\n", *release)
	for _, t := range tables {
		folder := filepath.Join(dir, t.name)
		if err := errors.Join(os.MkdirAll(folder, 0o750), os.WriteFile(filepath.Join(folder, "rows"), []byte(t.rows), 0o600)); err != nil {
			return "", err
		}
		script = fmt.Appendf(script, "create external table %s (%s) location '%s';\n", t.name, t.schema, folder)
	}
	for n, s := range statements {
		script = fmt.Appendf(script, "select %d as statement, %s;\n", n, s.text)
	}
	return dir, os.WriteFile(filepath.Join(dir, "script.hql"), script, 0o600)
}

// execute runs the script in a new warehouse, and keeps what it prints under the given name.
func execute(program, dir, name string) ([]byte, error) {
	home, err := os.MkdirTemp(dir, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	command := exec.CommandContext(context.Background(), program, "-S", "-f", filepath.Join(dir, "script.hql"),
		"--hiveconf", "hive.metastore.warehouse.dir="+filepath.Join(home, "warehouse"))
	var messages strings.Builder
	command.Env, command.Stderr = append(os.Environ(), "TZ=UTC", "HIVE_WORK="+home), &messages
	out, err := command.Output()
	if len(out) == 0 { // the exit status says only whether the last statement failed
		return nil, errors.Join(fmt.Errorf("%s printed no row: %.2000s", program, messages.String()), err)
	}
	return out, errors.Join(os.WriteFile(filepath.Join(dir, name+".err"), []byte(messages.String()), 0o600),
		os.WriteFile(filepath.Join(dir, name+".out"), out, 0o600))
}

func byStatement(output []byte) map[int][]string {
	rows := map[int][]string{}
	for line := range strings.SplitSeq(string(output), "\n") {
		number, row, _ := strings.Cut(line, "\t")
		if n, err := strconv.Atoi(number); err == nil {
			rows[n] = append(rows[n], row)
		}
	}
	return rows
}

// report prints each statement whose outcome differs other than on purpose, with a row that shows it, and counts them.
func report(statements []statement, want, got map[int][]string) (differ int) {
	for n, s := range statements {
		theirs, ours := s.outcome(want[n]), s.outcome(got[n])
		for at := range min(len(theirs), len(ours)) {
			if theirs[at] != ours[at] && !isKept(*release, s.text, theirs[at], ours[at]) {
				fmt.Printf("select %s\n    Hive:   %.200s\n    hivesh: %.200s\n", s.text, theirs[at], ours[at])
				differ++
				break
			}
		}
	}
	return differ
}

// outcome is a statement's rows, in the table's order if it gives one for each. Hive may print some before it fails.
func (s statement) outcome(rows []string) []string {
	if len(rows) < s.leastRows {
		return []string{"(refused)"}
	}
	if s.leastRows < tableRows {
		rows = slices.Sorted(slices.Values(rows))
	}
	return append(rows, "(no more rows)")
}
