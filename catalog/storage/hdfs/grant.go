package hdfs

import (
	"context"
	"sync"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/hivesh/hivesh/catalog/kerberos"
)

// Grant lets a process that has no ticket and another account be the user.
type Grant struct {
	NameNodes string // with commas between
	User      string
	Token     kerberos.Token // under Kerberos
}

func (g Grant) hasToken() bool { return g.Token != kerberos.Token{} }

// With lays a grant over the settings.
func (c Config) With(grant Grant) Config {
	c.grant, c.nameNodes, c.secure = grant, grant.NameNodes, grant.hasToken()
	return c
}

// Grant gives the user's name, and under Kerberos a delegation token that is renewed until the client closes.
// The root names the cluster in an error.
func (c *Client) Grant(ctx context.Context, root string) (grant Grant, err error) {
	if !c.config.secure {
		user, err := c.user()
		return Grant{NameNodes: c.config.nameNodes, User: user}, err
	}
	c.tokens.mu.Lock()
	defer c.tokens.mu.Unlock()
	err = files{c, ctx}.do("get a delegation token for", root, func(conn *connection, _ string) error {
		if conn.User() != c.tokens.latest.User || !time.Now().Before(c.tokens.replace) {
			return c.delegate(conn)
		}
		return nil
	})
	if err != nil {
		return Grant{}, err
	}
	return c.tokens.latest, nil
}

// tokens are those that a client has given out. A name node renews one a day at a time, for a week at most. So each is
// given out only until its first renewal, which leaves the last stage that gets it nearly all of that week.
type tokens struct {
	mu      sync.Mutex
	latest  Grant
	replace time.Time
	ends    []context.CancelFunc // of their keepers
	keepers sync.WaitGroup
}

// cancelPatience is how long the cancelling of a token is retried.
const cancelPatience = 2 * time.Second

// delegate gets a new token. The caller holds the lock of the tokens.
func (c *Client) delegate(conn *connection) error {
	token, err := conn.GetDelegationToken(conn.User()) // only the renewer that is named here may renew it
	if err != nil {
		return err
	}
	expires, err := conn.RenewDelegationToken(token) // nothing else tells when it expires
	if err != nil {
		_ = conn.CancelDelegationToken(token) // nobody has its password
		return err
	}
	c.tokens.latest = Grant{c.config.nameNodes, conn.User(), kerberos.Token{Identifier: string(token.Identifier), Password: string(token.Password)}}
	c.tokens.replace = expires.Add(-time.Until(expires) / 2)
	ctx, end := context.WithCancel(context.Background())
	c.tokens.ends = append(c.tokens.ends, end)
	c.tokens.keepers.Go(func() { c.keep(ctx, token, expires) })
	return nil
}

// keep renews a token when half of its time is left, and cancels it when ctx ends.
func (c *Client) keep(ctx context.Context, token *hdfs.Token, expires time.Time) {
	const shortestPause = 100 * time.Millisecond
	for time.Now().Before(expires) {
		select {
		case <-time.After(max(time.Until(expires)/2, shortestPause)):
			// After a failure there is time for more attempts. If all fail, the tasks tell that the token has expired.
			_ = files{c, ctx}.do("renew", "", func(conn *connection, _ string) error {
				later, err := conn.RenewDelegationToken(token)
				if err == nil {
					expires = later
				}
				return err
			})
		case <-ctx.Done():
			brief, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelPatience)
			// A token that cannot be cancelled expires, and the user's work is done either way.
			_ = files{c, brief}.do("cancel", "", func(conn *connection, _ string) error { return conn.CancelDelegationToken(token) })
			stop()
			return
		}
	}
}

func (t *tokens) cancel() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, end := range t.ends {
		end()
	}
	t.keepers.Wait()
	t.latest, t.ends = Grant{}, nil
}
