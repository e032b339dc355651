package remote

import (
	"context"
	"errors"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/storage/hdfs"
	"github.com/hivesh/hivesh/catalog/storage/s3"
	"github.com/hivesh/hivesh/lang/settings"
)

// Grant lets a process on another machine act as this one's user on one file system. It is plain data, and may hold secrets.
type Grant struct {
	Root string
	S3   s3.Grant
	HDFS hdfs.Grant
}

// Grant gives what a task needs at "scheme://authority", beside settings that hold no credentials.
// It asks a server only if what it gave before is half spent. A token of HDFS is good until the pool closes.
func (p *Pool) Grant(ctx context.Context, values settings.Values, root string) (Grant, error) {
	found, err := p.client(values, root)
	if err != nil {
		return Grant{}, err
	}
	grant := Grant{Root: root}
	switch c := found.(type) {
	case *s3.Client:
		grant.S3, err = c.Grant(ctx)
	case *hdfs.Client:
		grant.HDFS, err = c.Grant(ctx, root)
	}
	return grant, err
}

// Accept makes the pool a task's, which uses these grants in place of any before. Without a grant, HDFS is refused and
// S3 is reached with the machine's own credentials.
func (p *Pool) Accept(grants []Grant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.grants = map[place]Grant{}
	for _, grant := range grants {
		p.grants[placeOf(grant.Root)] = grant
	}
}

var errNoGrant = errors.New("the task was given no access to it, and does not act as the worker's account")

// Transient reports whether an error of S3 or HDFS is a fault of the network or of a server, which an attempt on another
// machine may not meet. A missing or damaged file and a refusal are not.
func Transient(err error) bool { return errors.Is(err, storage.ErrOutage) }
