// Package jdk finds Java, and compiles the Java that hivesh carries as source, once for each installation.
package jdk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/exec/child"
)

// Find returns the path of the program java. The error says who needs it.
func Find(values settings.Values, users string) (string, error) {
	program := "java"
	if home := cmp.Or(settings.JavaHome.Get(values), os.Getenv("JAVA_HOME")); home != "" {
		program = filepath.Join(home, "bin", "java")
	}
	java, err := exec.LookPath(program)
	if err == nil {
		java, err = filepath.Abs(java)
	}
	if err == nil {
		java, err = filepath.EvalSymlinks(java)
	}
	if err != nil {
		return "", diag.Semanticf(0, diag.Pos{}, "%s need a JDK, and %s was not found", users, program).
			WithHint("Install a JDK of version 8 or later, and put it in PATH, JAVA_HOME or the setting %s.", settings.JavaHome.Name)
	}
	return java, nil
}

// Cached returns a folder in the user's cache. If there is none yet for this installation and these sources, it copies
// them to a new one and calls build.
func Cached(kind, installation string, sources []fs.FS, build func(dir string) error) (_ string, err error) {
	hash := sha256.New()
	fmt.Fprintln(hash, installation)
	for _, source := range sources {
		names, _ := fs.Glob(source, "*/*.java") // the pattern is valid
		for _, name := range names {
			text, _ := fs.ReadFile(source, name) // it is embedded
			hash.Write(text)
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	built := filepath.Join(cache, "hivesh", fmt.Sprintf("%s-%.8x", kind, hash.Sum(nil)))
	if isBuilt(built) {
		return built, nil
	}
	if err := os.MkdirAll(filepath.Dir(built), 0o700); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(filepath.Dir(built), "draft-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	for _, source := range sources {
		if err := os.CopyFS(draft, source); err != nil {
			return "", err
		}
	}
	if err := build(draft); err != nil {
		return "", err
	}
	if err := os.Rename(draft, built); err != nil && !isBuilt(built) { // another shell may have won
		return "", err
	}
	return built, nil
}

func isBuilt(dir string) bool {
	entries, _ := os.ReadDir(dir) // one that cannot be read is built again
	return len(entries) > 0
}

// Refusal is the first error that the compiler printed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Compile runs the compiler of a JDK in a folder, into which the classes go too.
func Compile(ctx context.Context, java, dir, classPath string, args ...string) error {
	// In a JDK 8, the real java lies in jre/bin.
	home := strings.TrimSuffix(filepath.Dir(filepath.Dir(java)), "/jre")
	cmd := child.Command(ctx, filepath.Join(home, "bin", "javac"), append([]string{
		"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-proc:none", "-implicit:none", "-cp", cmp.Or(classPath, "."), "-d", ".",
	}, args...)...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	switch first, _, _ := strings.Cut(string(output), "\n"); {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, fs.ErrNotExist):
		return diag.Semanticf(0, diag.Pos{}, "hivesh needs a JDK to compile its Java, and %s has no javac", home).
			WithHint("Install a whole JDK, not only a JRE.")
	case err != nil:
		return Refusal(cmp.Or(first, err.Error()))
	}
	return nil
}
