package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestLaptopPage runs the page's commands, in order, in a copy of its project. In what they must print, … stands for any text.
func TestLaptopPage(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/laptop.md")
	if err != nil {
		t.Fatal(err)
	}
	project, home := t.TempDir(), t.TempDir()
	if err := os.CopyFS(project, os.DirFS("../../docs/nightly")); err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no commands")
	}
	for _, block := range blocks {
		for _, example := range strings.Split("\n"+block[1], "\n$ ")[1:] {
			line, want, _ := strings.Cut(example, "\n")
			cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
			cmd.Dir, cmd.Env = project, process(t, home).Env
			got, err := cmd.CombinedOutput()
			if (err != nil) != strings.HasSuffix(line, "# fails") {
				t.Fatalf("%s: %v\n%s", line, err, got)
			}
			pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), "…", ".*")
			if !regexp.MustCompile(`(?s)\A\s*` + pattern + `\s*\z`).Match(got) {
				t.Errorf("%s printed:\n%s\nwhere the page has:\n%s", line, got, want)
			}
		}
	}
}
