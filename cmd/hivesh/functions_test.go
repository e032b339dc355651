package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/settings"
)

func TestFunctionManualIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/functions.md")
	if err != nil {
		t.Fatal(err)
	}
	if string(page) != functions.Manual() {
		t.Error("docs/functions.md is out of date: run go generate ./functions")
	}
}

func TestFunctionExamples(t *testing.T) { runFunctionExamples(t, false) }

// runFunctionExamples runs the manual's examples as one script: those that need Java, or else all the others.
func runFunctionExamples(t *testing.T, java bool) {
	var script strings.Builder
	for _, name := range functions.Names() {
		info := functions.Find(name).About()
		if info.Name != name {
			continue
		}
		if info.Doc == "" || (len(info.Examples) == 0 && !strings.HasSuffix(info.Doc, "A call is refused.")) {
			t.Errorf("%s needs a description and an example", name)
		}
		if strings.HasSuffix(info.Doc, "It needs a JDK.") != java {
			continue
		}
		for _, example := range info.Examples {
			if !strings.HasPrefix(example.SQL, "SELECT") {
				script.WriteString("SELECT ")
			}
			script.WriteString(example.SQL + ";\n--= " + strings.ReplaceAll(example.Want, "\n", "\n--= ") + "\n")
		}
	}
	path := filepath.Join(t.TempDir(), "examples.hql")
	if err := os.WriteFile(path, []byte(script.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	runCase(t, path, settings.Values{settings.LocalTimeZone.Name: "UTC"})
}
