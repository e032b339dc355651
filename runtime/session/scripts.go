package session

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/runtime/exec/child"
)

// ScriptFile is an open script.
type ScriptFile struct {
	io.ReadCloser
	Path string // resolved
}

// OpenScript opens the local file or the URL that -f or source names.
func (s *Session) OpenScript(ctx context.Context, typed string) (file ScriptFile, err error) {
	s.servers.running.Store(&ctx)
	if file.Path, err = s.resourcePath(typed); err == nil {
		file.ReadCloser, err = s.openStream(ctx, file.Path)
	}
	if err != nil {
		return file, fmt.Errorf("Could not open input file for reading: %w", err)
	}
	return file, nil
}

func (s *Session) openStream(ctx context.Context, path string) (io.ReadCloser, error) {
	if storage.Scheme(path) == "" {
		return storage.OpenStream(ctx, path)
	}
	text, err := storage.ReadFile(s.warehouse.Files(), path)
	return io.NopCloser(bytes.NewReader(text)), err
}

// runProgram runs the text after ! for a client that has no terminal here. What it prints is the result.
func (s *Session) runProgram(ctx context.Context, line string, out io.Writer) error {
	var complaints child.Tail
	cmd := child.Command(ctx, "/bin/sh", "-c", line)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.WorkDir(), out, &complaints
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		lines := append([]string{fmt.Sprintf("Command failed with exit code = %d", exit.ExitCode())}, complaints.Lines()...)
		return errors.New(strings.Join(lines, "\n"))
	}
	return cmp.Or(ctx.Err(), err)
}
