// Package hms speaks the records of Hive's metastore: to the service of a Hive or Spark installation, which is
// Hive 2.3 or later, and in the _metadata file of an [Export].
//
// The service has no transactions across calls and no place for a journal. So a [Store] keeps intents and trash in a
// journal of hivesh's own. It plans a statement's changes as a list of [edit]s, puts that in the journal once the files
// are in place, and makes the calls one by one: see [commit]. It never asks the service to delete files.
//
// A Store is also the warehouse's Service, through which statements take Hive's locks and read its transactions.
package hms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/catalog/warehouse"
)

// Client makes one call at a time, on a connection that it opens on first use.
type Client struct {
	config  Config
	servers []string
	retrier network.Retrier

	mu     sync.Mutex
	conn   net.Conn
	thrift *thrift.TStandardClient
	socket atomic.Pointer[net.Conn] // by which another goroutine can end a call
}

// NewClient checks a configuration. It does not connect.
func NewClient(config Config) (*Client, error) {
	c := &Client{config: config, retrier: network.Retrier{Limit: 3, Interval: 200 * time.Millisecond, Transient: unanswered}}
	for uri := range strings.FieldsFuncSeq(config.URIs, func(r rune) bool { return r == ',' || r == ' ' || r == '\n' || r == '\t' }) {
		u, err := url.Parse(uri)
		if err != nil || u.Scheme != "thrift" || u.Hostname() == "" {
			return nil, fmt.Errorf("%s is not of the form thrift://HOST:PORT", uri)
		}
		c.servers = append(c.servers, net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "9083")))
	}
	if len(c.servers) == 0 {
		return nil, errors.New("it names no server")
	}
	return c, nil
}

// another returns a client of the same service, with a connection of its own that gives up after a shorter silence.
func (c *Client) another(timeout time.Duration) *Client {
	config := c.config
	config.Timeout = timeout
	other, _ := NewClient(config) // c was made of the same
	return other
}

// Name tells the service from others.
func (c *Client) Name() string { return strings.Join(slices.Sorted(slices.Values(c.servers)), ",") }

// Close closes the connection.
func (c *Client) Close() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.disconnect()
}

func (c *Client) disconnect() (err error) {
	if c.conn != nil {
		err = c.conn.Close()
	}
	c.conn = nil
	return err
}

// refusal is an exception that the service threw.
type refusal struct {
	field   int16 // among those that the method declares, from 1; 0 if it has no such method
	message string
}

func (r refusal) Error() string { return "the Hive metastore answers: " + r.message }

func unanswered(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return !refused && !turnedAway(err)
}

// errSilent is in the error of a call that may or may not have been made.
var errSilent = errors.New("does not answer")

// isFailure reports whether the service itself gave an error, be it one that the method does not declare.
func isFailure(err error) bool {
	_, refused := errors.AsType[refusal](err)
	_, failed := errors.AsType[thrift.TApplicationException](err)
	return refused || failed
}

func isUnknownMethod(err error) bool {
	refused, ok := errors.AsType[refusal](err)
	return ok && refused.field == 0
}

// find reads what may be absent, which the method then says with the exception in this field.
func (c *Client) find(ctx context.Context, absent int16, method string, args ...wire.Value) (wire.Value, error) {
	result, err := c.read(ctx, method, args...)
	if refused, ok := errors.AsType[refusal](err); ok && refused.field == absent {
		err = metastore.ErrNotFound
	}
	return result, err
}

// read calls a method that can be repeated.
func (c *Client) read(ctx context.Context, method string, args ...wire.Value) (result wire.Value, err error) {
	err = c.retrier.Do(ctx, func() (err error) {
		result, err = c.call(ctx, method, args...)
		return err
	})
	return result, err
}

// call makes one attempt.
func (c *Client) call(ctx context.Context, method string, args ...wire.Value) (result wire.Value, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ended := c.watch(ctx, method)
	if c.conn == nil {
		err = c.connect()
	}
	if err == nil {
		result, err = c.exchange(method, args...)
	}
	if err = cmp.Or(ended(), err); err != nil && unanswered(err) {
		_ = c.disconnect() // it is broken already
		return result, fmt.Errorf("the Hive metastore at %s %w: %w", c.Name(), errSilent, err)
	}
	return result, err
}

// slowAfter is how long a call lasts before the user hears of it, and before the end of its statement ends it.
// A quick call is let finish, so that a cancelled statement can still clean up.
const slowAfter = 10 * time.Second

// watch looks after a call until ended is called, which fails if it has cut the connection.
func (c *Client) watch(ctx context.Context, method string) (ended func() error) {
	patience, limit := slowAfter, ""
	if timeout := c.config.Timeout; timeout > 0 {
		patience, limit = min(patience, timeout/2), fmt.Sprintf(" up to %v", timeout)
	}
	answered, outcome := make(chan struct{}), make(chan error)
	timer := time.AfterFunc(patience, func() {
		defer close(outcome)
		if ctx.Err() == nil {
			warehouse.Notify(ctx, fmt.Sprintf("Waiting%s for the Hive metastore at %s to answer %s.", limit, c.Name(), method))
		}
		select {
		case <-answered:
		case <-ctx.Done():
			if socket := c.socket.Load(); socket != nil {
				_ = (*socket).Close() // the call then fails
			}
			outcome <- ctx.Err()
		}
	})
	return func() error {
		if timer.Stop() {
			return nil
		}
		close(answered)
		return <-outcome
	}
}

func (c *Client) exchange(method string, args ...wire.Value) (wire.Value, error) {
	arguments, result := wire.Record{}, wire.Record{}
	for i, arg := range args {
		arguments[int16(i+1)] = arg
	}
	_, err := c.thrift.Call(context.Background(), method, arguments, result)
	if failure, ok := errors.AsType[thrift.TApplicationException](err); ok && failure.TypeId() == thrift.UNKNOWN_METHOD {
		return wire.Value{}, refusal{message: failure.Error() + " (hivesh needs Hive 2.3 or later)"}
	}
	for field, exception := range result {
		if field > 0 && err == nil {
			err = refusal{field, cmp.Or(exception.Fields[1].Text, method+" failed")}
		}
	}
	return result[0], err
}
