package driver

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster"
)

// Pool is the [cluster.Connector] to real clusters. Statements whose settings start the same driver share it. It lives
// until Close, or until it is idle and another is needed: an application may hold all of a cluster's cores.
// It is safe for concurrent use.
type Pool struct {
	Kinds map[string]*Kind // by [settings.ClusterEngine]

	mu   sync.Mutex
	list []*sharedDriver
}

type sharedDriver struct {
	kind   *Kind
	values settings.Values
	users  int
	turn   chan struct{} // held while process is looked at or started
	*process
}

// Connect implements [cluster.Connector].
func (p *Pool) Connect(ctx context.Context, values settings.Values, starting func()) (cluster.Engine, func(), error) {
	kind := p.Kinds[settings.ClusterEngine(values)]
	shared, idle := p.claim(kind, chosen(values, slices.Concat(kind.ForDriver, forEveryDriver)))
	release := func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		shared.users--
	}
	stopAll(idle)
	engine, err := shared.connect(ctx, starting)
	if err != nil {
		release()
		return nil, nil, err
	}
	return engine, release, nil
}

// claim returns the driver for some settings. If that is new, it also hands over the idle ones.
func (p *Pool) claim(kind *Kind, values settings.Values) (shared *sharedDriver, idle []*sharedDriver) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.list, func(s *sharedDriver) bool { return s.kind == kind && maps.Equal(s.values, values) }); i >= 0 {
		p.list[i].users++
		return p.list[i], nil
	}
	shared = &sharedDriver{kind: kind, values: values, users: 1, turn: make(chan struct{}, 1)}
	busy := []*sharedDriver{shared}
	for _, s := range p.list {
		if s.users > 0 {
			busy = append(busy, s)
		} else {
			idle = append(idle, s)
		}
	}
	p.list = busy
	return shared, idle
}

func (s *sharedDriver) connect(ctx context.Context, starting func()) (_ cluster.Engine, err error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if s.process == nil || !s.running() {
		starting()
		if s.process, err = launch(ctx, s.kind, s.values); err != nil {
			return nil, err
		}
	}
	return s.driver, nil
}

// Close ends all drivers. No statement may be running.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	stopAll(p.list)
	p.list = nil
}

func stopAll(drivers []*sharedDriver) {
	for _, s := range drivers {
		if s.process != nil {
			s.stop()
		}
	}
}
