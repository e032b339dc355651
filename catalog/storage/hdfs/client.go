// Package hdfs shows a Hadoop cluster's files as a [storage.FileSystem].
//
// A rename is atomic there, so package warehouse commits as it does on a local disk. Calls that can safely be repeated
// are retried, each time on a new connection, which also finds the active one of several name nodes.
//
// The library colinmarc/hdfs makes the calls and moves the blocks. Its calls pass through a [nameNode], which adds Kerberos.
package hdfs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hivesh/hivesh/catalog/kerberos"
	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

const defaultPort = "8020"

// Config is what the settings say of one cluster. Equal configurations can share a [Client].
type Config struct {
	nameNodes           string // with commas between
	hostnames           bool
	replication         int
	blockSize           int64
	umask               string
	timeout, retryPause time.Duration
	retries             int

	secure, encryptBlocks      bool
	kerberos                   kerberos.Config
	principal, blockProtection string

	grant Grant // in a cluster's task
}

// Configure reads the settings of a URL's authority: a name node, or a name service of dfs.nameservices.
func Configure(authority string, values settings.Values) Config {
	var nameNodes []string
	for id := range strings.SplitSeq(values["dfs.ha.namenodes."+authority], ",") {
		if address := values[strings.TrimSuffix("dfs.namenode.rpc-address."+authority+"."+strings.TrimSpace(id), ".")]; address != "" {
			nameNodes = append(nameNodes, strings.TrimSpace(address))
		}
	}
	if _, _, err := net.SplitHostPort(authority); err != nil && authority != "" {
		authority += ":" + defaultPort
	}
	var blockSize int64 // the name node's
	if settings.BlockSize.IsSet(values) {
		blockSize = settings.BlockSize.Get(values)
	}
	return Config{
		nameNodes: cmp.Or(strings.Join(nameNodes, ","), authority),
		hostnames: settings.HDFSUseHostnames.Get(values), umask: settings.HDFSUmask.Get(values),
		replication: settings.HDFSReplication.Get(values), blockSize: blockSize,
		timeout: settings.HDFSTimeout.Get(values), retryPause: settings.HDFSRetryPause.Get(values),
		retries: settings.HDFSRetries.Get(values),
		secure:  kerberos.ForHadoop(values), kerberos: kerberos.Configure(values), principal: strings.TrimSpace(settings.NameNodePrincipal.Get(values)),
		encryptBlocks: settings.EncryptBlocks.Get(values), blockProtection: settings.BlockProtection.Get(values),
	}
}

// Client talks to one cluster. It is safe for concurrent use.
type Client struct {
	config          Config
	blockProtection kerberos.Protection
	umask           fs.FileMode
	retrier         network.Retrier
	tokens          tokens
	line            line

	mu     sync.Mutex
	active *connection // nil after a failure
}

// NewClient checks a configuration. It does not connect.
func NewClient(config Config) (*Client, error) {
	umask, err := strconv.ParseUint(config.umask, 8, 9)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s expects an octal number such as 022, not '%s'", settings.HDFSUmask.Name, config.umask)
	case config.nameNodes == "":
		return nil, fmt.Errorf("the URL has no name node, and %s names none", settings.DefaultFS.Name)
	case config.secure && config.principal == "" && !config.grant.hasToken():
		return nil, fmt.Errorf("%s is kerberos, and %s is not set: put the cluster's hdfs-site.xml beside its core-site.xml",
			settings.HadoopAuthentication.Name, settings.NameNodePrincipal.Name)
	}
	protection, err := protectionOf(config)
	if err != nil {
		return nil, err
	}
	return &Client{
		config: config, blockProtection: protection, umask: fs.FileMode(umask),
		retrier: network.Retrier{Limit: config.retries, Interval: config.retryPause, Transient: transient},
	}, nil
}

// Close cancels the tokens that it has granted, and closes the connection once its files are closed.
func (c *Client) Close() error {
	c.tokens.cancel()
	c.line.mu.Lock()
	c.line.hangUp()
	c.line.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retire(c.active)
	return nil
}

// retire gives a connection no more work. The caller holds the lock.
func (c *Client) retire(old *connection) {
	if old != nil && old == c.active {
		c.active = nil
		old.release()
	}
}

// connection returns one that the caller must release.
func (c *Client) connection() (_ *connection, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.active != nil && time.Since(c.active.made) > connectionLife {
		c.retire(c.active)
	}
	if c.active == nil {
		if c.active, err = c.connect(); err != nil {
			return nil, err
		}
	}
	return c.active.retain(), nil
}

// attempt makes one call.
func (c *Client) attempt(call func(*connection) error) error {
	conn, err := c.connection()
	if err != nil {
		return err
	}
	defer conn.release()
	return c.judge(conn, call(conn))
}

// judge gives the cause of a call's error. After a failure the next call has a new connection, since the library shuns
// a name node for a while.
func (c *Client) judge(conn *connection, err error) error {
	if err == nil || !transient(err) && !refused(err) {
		return err
	}
	if c.config.secure && strings.Contains(err.Error(), "bad kms auth status") { // the library gives only this text
		return refusal("it lies in an encryption zone, and hivesh cannot log in to the key server with Kerberos")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retire(conn)
	return conn.cause(err)
}

// transient is true of every error but an answer of the cluster's, and of the answers that say to come back.
func transient(err error) bool {
	if answer, ok := errors.AsType[remoteError](err); ok {
		return passes(answer.Exception())
	}
	is := func(answer error) bool { return errors.Is(err, answer) }
	return !refused(err) && !slices.ContainsFunc([]error{fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, fs.ErrInvalid, errStriped}, is)
}

func passes(exception string) bool {
	return strings.HasSuffix(exception, "RetriableException") || strings.HasSuffix(exception, "StandbyException")
}

// ailing tells the answers that speak of the cluster's state, and not of the call. One that finds no data nodes for
// a new block has no class of its own, and Hadoop 2 words it otherwise than Hadoop 3.
func ailing(exception, message string) bool {
	return passes(exception) || strings.HasSuffix(exception, "SafeModeException") || strings.HasSuffix(exception, "NotReplicatedYetException") ||
		strings.Contains(message, " could only be written to ") || strings.Contains(message, " could only be replicated to ")
}

// refused reports whether the user was not let in.
func refused(err error) bool {
	_, byNameNode := errors.AsType[refusal](err)
	_, byKerberos := errors.AsType[kerberos.Error](err)
	return byNameNode || byKerberos
}

type remoteError interface {
	error
	Exception() string
	Message() string
}

// describe puts an error in terms of the URL, and without Java's stack trace.
func (c *Client) describe(op, url string, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if answer, ok := errors.AsType[remoteError](err); ok {
		message, _, _ := strings.Cut(answer.Message(), "\n")
		switch {
		case strings.Contains(message, "not a directory"):
			err = fs.ErrNotExist
		case ailing(answer.Exception(), message):
			err = storage.Outage("HDFS answers: " + message)
		default:
			err = errors.New("HDFS answers: " + message)
		}
	} else if err.Error() == "invalid checksum" { // the library gives only this text, once it has tried every copy
		err = errors.New("a block is damaged: it fails its checksum")
	} else if transient(err) {
		err = storage.Outage(fmt.Sprintf("HDFS at %s does not answer: %s", c.config.nameNodes, err.Error()))
	}
	return &fs.PathError{Op: op, Path: url, Err: err}
}
