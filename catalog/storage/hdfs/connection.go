package hdfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/user"
	"strings"
	"sync/atomic"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/hivesh/hivesh/catalog/kerberos"
	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/lang/settings"
)

// connectionLife is how long a connection takes new work. The library fetches the key that encrypts blocks only once,
// and that key expires after some hours.
const connectionLife = time.Hour

// connection is one of the library's clients. It closes when its last user releases it.
type connection struct {
	*hdfs.Client
	made    time.Time
	users   atomic.Int32
	failure atomic.Pointer[error] // of the latest link to a name node, which the library tells only as text
}

func (c *connection) retain() *connection {
	c.users.Add(1)
	return c
}

func (c *connection) release() {
	if c.users.Add(-1) == 0 {
		go func() { _ = c.Close() }() // it waits for the renewal of leases, which a silent name node holds up
	}
}

// cause replaces the library's account of a failure with the original.
func (c *connection) cause(err error) error {
	if failure := c.failure.Load(); failure != nil {
		return *failure
	}
	return err
}

func (c *connection) fail(err error) { c.failure.Store(new(weightier(c.cause(nil), err))) }

// weightier chooses between the failures of two name nodes. That a standby or a dead one has not answered must not hide
// that the active one has refused.
func weightier(earlier, later error) error {
	if _, ok := errors.AsType[refusal](earlier); ok {
		return earlier
	}
	return later
}

// connect returns a connection with one user.
func (c *Client) connect() (_ *connection, err error) {
	made := &connection{made: time.Now()}
	options := hdfs.ClientOptions{
		Addresses: strings.Split(c.config.nameNodes, ","), UseDatanodeHostname: c.config.hostnames, DatanodeRecovery: true,
		NamenodeDialFunc: func(ctx context.Context, _, address string) (net.Conn, error) {
			node, err := c.dial(ctx, address, made.fail)
			if err != nil {
				return nil, err
			}
			made.failure.Store(nil)
			return node, nil
		},
		// An idle writer's heartbeats come every 30 seconds.
		DatanodeDialFunc:       network.Dialer(max(c.config.timeout, 45*time.Second)).DialContext,
		DataTransferProtection: c.blockProtection.Weakest().String(),
		// Hadoop trusts a data node on a port that only root can open, and such a node speaks SASL only to encrypt.
		SkipSaslForPrivilegedDatanodePorts: c.blockProtection != 0 && !c.config.encryptBlocks,
	}
	if options.User, err = c.user(); err != nil {
		return nil, err
	}
	if made.Client, err = hdfs.NewClient(options); err != nil {
		return nil, made.cause(err)
	}
	return made.retain(), nil
}

func (c *Client) user() (string, error) {
	if c.config.grant.User != "" {
		return c.config.grant.User, nil
	}
	if c.config.secure {
		login, err := c.config.kerberos.Login()
		if err != nil {
			return "", err
		}
		return login.Principal(), nil
	}
	if name := os.Getenv("HADOOP_USER_NAME"); name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return "", refusal(fmt.Sprintf("set HADOOP_USER_NAME: %v", err))
	}
	return current.Username, nil
}

func (c *Client) dial(ctx context.Context, address string, failed func(error)) (*nameNode, error) {
	conn, err := network.Dialer(c.config.timeout).DialContext(ctx, "tcp", address)
	if err != nil {
		failed(err)
		return nil, err
	}
	calls, err := c.introduce(conn, address)
	if err != nil {
		_ = conn.Close() // the first error says more
		failed(err)
		return nil, err
	}
	return &nameNode{Conn: conn, calls: network.Frames{ReadWriter: calls}, failed: failed}, nil
}

// introduce says who the user is, and returns what carries the calls.
func (c *Client) introduce(conn net.Conn, address string) (io.ReadWriter, error) {
	if !c.config.secure {
		return greet(conn)
	}
	host, _, _ := net.SplitHostPort(address) // it has been dialled
	if c.config.grant.hasToken() {
		return present(conn, c.config.kerberos, c.config.grant.Token, host)
	}
	login, err := c.config.kerberos.Login()
	if err != nil {
		return nil, err
	}
	return authenticate(conn, login, c.config.principal, host)
}

// protectionOf is what the data nodes must give. As in Hadoop, only encryption works without Kerberos.
func protectionOf(config Config) (kerberos.Protection, error) {
	switch {
	case config.encryptBlocks:
		return kerberos.Privacy, nil
	case config.secure:
		return kerberos.ParseProtection(settings.BlockProtection.Name, config.blockProtection)
	}
	return 0, nil
}
