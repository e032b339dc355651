package hms

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"
)

// A holder is heard from every beatInterval, and others take a hivesh that has been silent for silenceLimit to be dead.
// Hive's own time-out is longer, and only runs where its compactor does.
const (
	beatInterval = 10 * time.Second
	silenceLimit = time.Minute
	// freshFor is how long a renewal spares the next one that [lease.Held] would ask for.
	freshFor = time.Second
)

// lease is a [warehouse.Lease].
type lease struct {
	what    string
	renew   func() error
	release func(context.Context) error

	mu      sync.Mutex
	renewed time.Time // by the wall clock, which goes on while the machine sleeps
	lost    error
	timer   *time.Timer // nil once it is closed
}

func newLease(what string, renew func() error, release func(context.Context) error) *lease {
	l := &lease{what: what, renew: renew, release: release, renewed: time.Now().Round(0)}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = time.AfterFunc(beatInterval, l.beat)
	return l
}

func (l *lease) beat() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		_ = l.check() // the holder hears of a loss when it asks
		l.timer.Reset(beatInterval)
	}
}

// Held implements [warehouse.Lease].
func (l *lease) Held() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.check()
}

func (l *lease) check() error {
	now := time.Now().Round(0)
	if l.lost != nil || now.Sub(l.renewed).Abs() < freshFor {
		return l.lost
	}
	err := l.renew()
	switch {
	case err == nil:
		l.renewed = now
		return nil
	case !errors.Is(err, errSilent):
		l.lost = fmt.Errorf("%s was lost: %w", l.what, err)
		return l.lost
	case time.Since(l.renewed) > silenceLimit/2:
		return fmt.Errorf("%s may have been lost: %w", l.what, err)
	}
	return nil
}

// letGo neither fails nor waits for long, since what it cannot release goes silent.
func letGo(release func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.Background(), slowAfter)
	defer cancel()
	_ = release(ctx)
}

// Close implements [warehouse.Lease].
func (l *lease) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		l.timer.Stop()
		l.timer = nil
		letGo(l.release)
	}
	return nil
}

// agent is what a request for a lock says of its maker, so that others can tell when it is dead.
type agent struct {
	process int
	machine string // where that process id means something
	request string
}

const (
	agentFormat    = "hivesh %d %s %s"
	unknownMachine = "-"
)

func newAgent() agent { return agent{os.Getpid(), thisMachine(), rand.Text()[:10]} }

func (a agent) String() string { return fmt.Sprintf(agentFormat, a.process, a.machine, a.request) }

func parseAgent(text string) (a agent, ours bool) {
	_, err := fmt.Sscanf(text, agentFormat, &a.process, &a.machine, &a.request)
	return a, err == nil && a.process > 0
}

// isDead takes how long the agent has been silent.
func (a agent) isDead(silence time.Duration) bool {
	return silence > silenceLimit ||
		a.machine != unknownMachine && a.machine == thisMachine() && errors.Is(syscall.Kill(a.process, 0), syscall.ESRCH)
}

// thisMachine names this boot and this namespace of processes. A host's name would not do, as containers share it.
var thisMachine = sync.OnceValue(func() string {
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, linkErr := os.Readlink("/proc/self/ns/pid")
	if err != nil || linkErr != nil {
		return unknownMachine
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(append(boot, namespace...)))
})
