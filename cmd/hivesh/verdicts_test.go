package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hivesh/hivesh/cmd/hivesh/project/sqltest"
	"github.com/hivesh/hivesh/lang/settings"
)

// TestVerdicts holds a portable session to what the real releases take and refuse. Each line of a file starts with the
// verdicts of 3.1 and 4 on its statement: + if it is taken, - if it is refused, and ? if that release was not asked.
func TestVerdicts(t *testing.T) {
	const root = "testdata/verdicts/"
	paths, err := filepath.Glob(root + "*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no verdicts: ", err)
	}
	tables, err := os.ReadFile(root + "tables.hql")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		for column, release := range []string{"3", "4"} {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txt")+"/"+release, func(t *testing.T) {
				t.Parallel()
				script := filepath.Join(t.TempDir(), "verdicts.hql")
				if err := os.WriteFile(script, []byte(string(tables)+verdictsOf(t, path, column)), 0o600); err != nil {
					t.Fatal(err)
				}
				values := settings.Values{settings.HiveVersion.Name: release, settings.Portable.Name: "true"}
				runner := sqltest.Runner{Settings: values, Timeout: 5 * time.Minute}
				if result := runner.Run(t.Context(), script); result.Problem != "" {
					t.Error(result.Problem)
				}
			})
		}
	}
}

// verdictsOf spells one release's verdicts as a test script.
func verdictsOf(t *testing.T, path string, column int) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for line := range strings.Lines(string(content)) {
		verdicts, statement, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch verdicts[column] {
		case '+':
			script.WriteString(statement + ";\n--*\n")
		case '-':
			script.WriteString(statement + ";\n--!\n")
		}
	}
	return script.String()
}
