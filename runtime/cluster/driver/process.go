package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/exec/child"
)

// stopLimit is how long a driver has to end its jobs and its application before it is killed.
const stopLimit = 45 * time.Second

// process is a driver that this process started.
type process struct {
	*driver
	cmd      *exec.Cmd
	requests *os.File
	log      child.Tail
}

// launch starts a driver, and waits until it takes statements.
func launch(ctx context.Context, kind *Kind, values settings.Values) (*process, error) {
	own, err := os.Executable()
	if err != nil {
		return nil, err
	}
	binary, err := filepath.Abs(cmp.Or(settings.ClusterBinary.Get(values), own))
	if err != nil {
		return nil, err
	}
	version, err := hashOf(binary)
	if err != nil {
		return nil, err
	}
	l, err := kind.Prepare(ctx, values)
	if err != nil {
		return nil, err
	}
	// In a group of its own, so that Ctrl-C ends a statement and not the driver.
	p := &process{cmd: child.Command(context.WithoutCancel(ctx), l.Command[0], l.Command[1:]...)}
	p.cmd.Env = append(os.Environ(), l.Env...)
	if err := p.start(kind); err != nil {
		return nil, fmt.Errorf("cannot start the driver of %s: %w", kind.Name, err)
	}
	if _, err = p.do(ctx, "start", new(fields).text(binary, version, own).bytes(p.key).settings(l.Settings), nil); err != nil {
		p.stop()
		// Where a master does not answer, only the log says so.
		if cause, found := p.cause(); found && ctx.Err() == nil && !strings.Contains(err.Error(), cause) {
			err = fmt.Errorf("%w (its log says: %s)", err, cause)
		}
		return nil, fmt.Errorf("cannot start an application on %s: %w", l.Place, err)
	}
	return p, nil
}

func hashOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%.12x", hash.Sum(nil)), errors.Join(err, file.Close())
}

func (p *process) start(kind *Kind) error {
	p.cmd.Stdout, p.cmd.Stderr = &p.log, &p.log
	requests, replies, err := child.StartPiped(p.cmd)
	if err != nil {
		return err
	}
	p.requests = requests
	p.driver = newDriver(kind, requests, replies, func() error {
		_, _, _ = p.cmd.Wait(), replies.Close(), requests.Close() // the log says more than these
		cause, _ := p.cause()
		return fmt.Errorf("the driver of %s has ended (%s): %s", kind.Name, p.cmd.ProcessState, cause)
	})
	return nil
}

// stop ends the driver, and what it runs on the cluster.
func (p *process) stop() {
	_ = p.requests.Close() // fails only if the driver has gone
	select {
	case <-p.gone:
	case <-time.After(stopLimit):
		p.kill()
	}
}

func (p *process) kill() {
	if p.running() {
		_ = p.cmd.Cancel() // fails only if it has just gone
	}
	<-p.gone
}

func (p *process) running() bool {
	select {
	case <-p.gone:
		return false
	default:
		return true
	}
}

// cause is the first line of the log that tells of an error, or else the last line.
func (p *process) cause() (line string, found bool) {
	for line = range strings.Lines(p.log.String()) {
		if found = strings.Contains(line, " ERROR ") || strings.HasPrefix(line, "Error") || strings.HasPrefix(line, "Exception"); found {
			break
		}
	}
	return strings.TrimSpace(line), found
}
