package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/storage/sandbox"
	"github.com/hivesh/hivesh/runtime/session"
)

// These variables stand for the flags, for wrappers that are run unchanged.
const (
	sandboxVariable  = "HIVESH_SANDBOX"
	writableVariable = "HIVESH_SANDBOX_WRITABLE"
)

func sandboxOfEnvironment() session.Sandbox {
	return session.Sandbox{
		Dir: os.Getenv(sandboxVariable), Writable: filepath.SplitList(os.Getenv(writableVariable)),
		Hint: func(text string) { fmt.Fprintln(os.Stderr, "Hint:", text) },
	}
}

func (s *startup) declareSandbox(root *cobra.Command) {
	s.sandbox = sandboxOfEnvironment()
	flags := root.PersistentFlags()
	flags.StringVar(&s.sandbox.Dir, "sandbox", s.sandbox.Dir,
		"connect to nothing, and keep every path and the metastore in `DIR`, or in a throw-away folder with :temp:")
	flags.StringArrayVar(&s.sandbox.Writable, "sandbox-writable", s.sandbox.Writable,
		"let LOCAL writes in a sandbox really change the folder `DIR`")
}

// useProjectOf gives a sandbox the project file of the first script, or else of the current folder. Outside a sandbox
// its variables and stubs must not reach real tables.
func (s *startup) useProjectOf(scripts ...string) {
	if s.sandbox.Dir == "" {
		return
	}
	s.near = "."
	if len(scripts) > 0 && scripts[0] != "" && storage.Scheme(scripts[0]) == "" {
		s.near = scripts[0]
	}
}

// enterSandbox leads this process's temporary files and caches into the sandbox. The programs that it starts inherit
// that, and find that hive, beeline, hadoop and hdfs are hivesh in the same sandbox, and not the clients of a cluster.
func enterSandbox(box *sandbox.Files, writable []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	bin, err := box.Programs(self, "hivesh", "hive", "beeline", "hadoop", "hdfs")
	if err != nil {
		return err
	}
	folders := make([]string, len(writable))
	for i, folder := range writable {
		if folders[i], err = filepath.Abs(folder); err != nil {
			return err
		}
	}
	separator := string(filepath.ListSeparator)
	return errors.Join(
		os.Setenv(sandboxVariable, box.Dir()), os.Setenv(writableVariable, strings.Join(folders, separator)),
		os.Setenv("TMPDIR", box.TempDir()), os.Setenv("XDG_CACHE_HOME", box.TempDir()), os.Setenv("PATH", bin+separator+os.Getenv("PATH")),
	)
}
