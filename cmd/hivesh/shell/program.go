package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// runProgram runs the text after !.
func (s *Shell) runProgram(ctx context.Context, line string) error {
	return Program{s.Session.WorkDir(), s.In, s.Out.Writer, s.Err.Writer, s.Err.Screen != nil}.Run(ctx, line)
}

// Program is what a command of the user's runs with.
type Program struct {
	Dir      string
	In       io.Reader
	Out, Err io.Writer
	OnScreen bool // Err is a terminal
}

// Run runs a line with sh.
func (p Program) Run(ctx context.Context, line string) error {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Dir, p.In, p.Out, p.Err
	cmd.WaitDelay = 500 * time.Millisecond
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if p.In == nil && !p.OnScreen {
		// No terminal will pass Ctrl-C on to the program's children, so they are ended as a group.
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	}
	err := cmd.Run()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("Command failed with exit code = %d", exit.ExitCode())
	}
	return err
}
