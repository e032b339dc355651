// Package remote finds the file system of a URL, under a statement's settings.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/storage/hdfs"
	"github.com/hivesh/hivesh/catalog/storage/s3"
	"github.com/hivesh/hivesh/lang/settings"
)

// Pool keeps a client for each server and set of settings that has been used. It is safe for concurrent use.
// The zero value is ready, and nothing connects until a path is read or written.
type Pool struct {
	mu       sync.Mutex
	buckets  map[s3.Config]*s3.Client
	clusters map[hdfs.Config]*hdfs.Client
	grants   map[place]Grant // nil unless the process is a cluster's task
}

// place is a file system, by whichever of its schemes it is named.
type place struct {
	isBucket  bool
	authority string
}

func placeOf(root string) place {
	authority, _ := storage.Split(root)
	return place{storage.InObjectStore(root), authority}
}

// Files is the file system for every path, local ones too. Once ctx ends, its calls are no longer retried.
func (p *Pool) Files(ctx context.Context, values settings.Values) storage.Router {
	return storage.Router{Remote: func(root string) (storage.FileSystem, error) { return p.At(ctx, values, root) }}
}

// At is the file system at "scheme://authority".
func (p *Pool) At(ctx context.Context, values settings.Values, root string) (storage.FileSystem, error) {
	c, err := p.client(values, root)
	if err != nil {
		return nil, err
	}
	return c.Files(ctx), nil
}

func (p *Pool) client(values settings.Values, root string) (c client, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := placeOf(root)
	switch grant, granted := p.grants[at]; {
	case at.isBucket && granted:
		c, err = kept(&p.buckets, s3.Configure(at.authority, values).With(grant.S3), s3.NewClient)
	case at.isBucket:
		c, err = kept(&p.buckets, s3.Configure(at.authority, values), s3.NewClient)
	case storage.Scheme(root) != "hdfs":
		return nil, fmt.Errorf("no file system for the scheme %q: there are file, hdfs, s3, s3a and s3n", storage.Scheme(root))
	case granted:
		c, err = kept(&p.clusters, hdfs.Configure(at.authority, values).With(grant.HDFS), hdfs.NewClient)
	case p.grants != nil:
		err = errNoGrant
	default:
		c, err = kept(&p.clusters, hdfs.Configure(at.authority, values), hdfs.NewClient)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", storage.Scheme(root)+"://"+shown(root), err)
	}
	return c, nil
}

// shown is a URL's authority, unless that holds a key. One with a slash in it has been cut there, and lacks its @.
func shown(root string) string {
	authority, _ := storage.Split(root)
	if key, _, cut := strings.Cut(authority, ":"); cut && storage.InObjectStore(root) {
		return key + ":" + settings.Mask
	}
	return authority
}

type client interface {
	io.Closer
	Files(ctx context.Context) storage.FileSystem
}

func kept[Config comparable, C client](clients *map[Config]C, config Config, open func(Config) (C, error)) (client, error) {
	c, ok := (*clients)[config]
	if !ok {
		var err error
		if c, err = open(config); err != nil {
			return nil, err
		}
		if *clients == nil {
			*clients = map[Config]C{}
		}
		(*clients)[config] = c
	}
	return c, nil
}

// Close closes all connections, and cancels the tokens that it has granted.
func (p *Pool) Close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.buckets {
		err = errors.Join(err, c.Close())
	}
	for _, c := range p.clusters {
		err = errors.Join(err, c.Close())
	}
	p.buckets, p.clusters = nil, nil
	return err
}
