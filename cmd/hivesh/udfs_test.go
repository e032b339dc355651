package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hivesh/hivesh/cmd/hivesh/project/sqltest"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster/standin"
)

// udfExamples writes the examples of docs/udfs.md that come before the given heading into a folder: each named file,
// all the SQL as examples.hql, and all the commands as build.sh.
func udfExamples(t *testing.T, heading string) (dir string) {
	page, err := os.ReadFile("../../docs/udfs.md")
	if err != nil {
		t.Fatal(err)
	}
	text, _, _ := strings.Cut(string(page), heading)
	files, byLanguage := map[string]string{}, map[string]string{"sql": "examples.hql", "sh": "build.sh"}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)(?: file=(\\S+))?\n(.*?)```").FindAllStringSubmatch(text, -1) {
		files[byLanguage[block[1]]+block[2]] += block[3]
	}
	dir = t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestUDFManual(t *testing.T) {
	runCase(t, filepath.Join(udfExamples(t, "\n## Java\n"), "examples.hql"), nil)
}

func runCase(t *testing.T, path string, values settings.Values) {
	runner := sqltest.Runner{Settings: values, Timeout: 5 * time.Minute, Clusters: &standin.Cluster{Dir: t.TempDir()}}
	if result := runner.Run(t.Context(), path); result.Problem != "" {
		t.Error(result.Problem)
	}
}
