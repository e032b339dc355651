// Package child holds what users' scripts, the JVM and a cluster's driver have in common as processes: a group to kill, pipes
// to talk through, and output to keep the end of.
package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Command is [exec.CommandContext] in a process group of its own. So a Ctrl-C reaches only hivesh, and the end of ctx
// also kills whatever the program has started.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second // for a daemon that has inherited the pipes
	return cmd
}

// StartPiped starts a command that reads requests on descriptor 3 and writes replies on 4, since a JVM may print
// anything to standard output. The caller closes both files.
func StartPiped(cmd *exec.Cmd) (requests, replies *os.File, err error) {
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, theirRequests.Close(), requests.Close())
	}
	cmd.ExtraFiles = []*os.File{theirRequests, theirReplies}
	if err := errors.Join(cmd.Start(), theirRequests.Close(), theirReplies.Close()); err != nil {
		return nil, nil, errors.Join(err, requests.Close(), replies.Close())
	}
	return requests, replies, nil
}

const (
	tailBytes = 64 << 10 // room for a Java log's stack traces
	lastBytes = 4096
	lastLines = 20
)

// Tail keeps the end of what is written to it. It is safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p[max(len(p)-tailBytes, 0):]...)
	t.text = t.text[max(len(t.text)-tailBytes, 0):]
	return len(p), nil
}

// String is all that is kept.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

// Lines returns the last lines that are not blank, few enough for a message.
func (t *Tail) Lines() []string {
	text := t.String()
	text = strings.ToValidUTF8(text[max(len(text)-lastBytes, 0):], "\uFFFD")
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	return lines[max(len(lines)-lastLines, 0):]
}
