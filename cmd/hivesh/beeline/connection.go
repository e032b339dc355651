package beeline

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"strings"
	"time"

	hs2 "github.com/beltran/gohive/hiveserver"
	"golang.org/x/term"

	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/cmd/hivesh/server/hiveserver/client"
)

const urlPrefix = "jdbc:hive2://"

// address is what a JDBC URL says:
//
//	jdbc:hive2://HOST:PORT,…/DATABASE;OPTION=VALUE;…?SETTING=VALUE;…#VARIABLE=VALUE;…
type address struct {
	hosts   []string
	shown   string            // without its options, which may hold a password
	options map[string]string // by names in lower case
	session map[string]string
}

func parseURL(text string) (address, error) {
	rest, ok := strings.CutPrefix(text, urlPrefix)
	rest, variables, _ := strings.Cut(rest, "#")
	rest, values, _ := strings.Cut(rest, "?")
	rest, options, _ := strings.Cut(rest, ";")
	if !ok {
		return address{}, fmt.Errorf("No known driver to handle %q: a URL starts with %s", rest, urlPrefix)
	}
	hosts, database, _ := strings.Cut(rest, "/")
	a := address{shown: urlPrefix + rest, options: map[string]string{}, session: map[string]string{"use:database": cmp.Or(database, "default")}}
	a.hosts = strings.FieldsFunc(hosts, func(r rune) bool { return r == ',' })
	eachPair(options, func(name, value string) { a.options[strings.ToLower(name)] = value })
	eachPair(values, func(name, value string) { a.session["set:hiveconf:"+name] = value })
	eachPair(variables, func(name, value string) { a.session["set:hivevar:"+name] = value })
	return a, nil
}

func eachPair(list string, use func(name, value string)) {
	for pair := range strings.SplitSeq(list, ";") {
		if name, value, found := strings.Cut(pair, "="); found {
			use(name, value)
		}
	}
}

func (a address) has(option, value string) bool { return strings.EqualFold(a.options[option], value) }

// dial tries the hosts in turn.
func (a address) dial(ctx context.Context, user, password string) (c *client.Client, err error) {
	switch {
	case len(a.hosts) == 0:
		return nil, errors.New("a server in this process can only be asked for with -u")
	case a.options["principal"] != "":
		return nil, errors.New("Kerberos is not supported")
	case a.options["servicediscoverymode"] != "":
		return nil, errors.New("discovery through ZooKeeper is not supported: name the server itself")
	}
	for _, host := range a.hosts {
		if _, _, err := net.SplitHostPort(host); err != nil {
			host += ":10000"
		}
		if c, err = a.dialHost(ctx, host, cmp.Or(user, "anonymous"), cmp.Or(password, "anonymous")); !network.Broken(err) {
			break
		}
	}
	return c, err
}

func (a address) dialHost(ctx context.Context, host, user, password string) (*client.Client, error) {
	if a.has("transportmode", "http") {
		endpoint := url.URL{Scheme: "http", User: url.UserPassword(user, password), Host: host, Path: cmp.Or(a.options["httppath"], "cliservice")}
		if a.has("ssl", "true") {
			endpoint.Scheme = "https"
		}
		return client.HTTP(endpoint.String())
	}
	conn, err := network.Dialer(0).DialContext(ctx, "tcp", host)
	if err != nil {
		return nil, err
	}
	if a.has("ssl", "true") {
		name, _, _ := net.SplitHostPort(host) // it has been dialled
		conn = tls.Client(conn, &tls.Config{ServerName: name})
	}
	if a.has("auth", "noSasl") {
		return client.NoSASL(conn), nil
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	c, err := client.SASL(conn, user, password)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return c, nil
}

// connection is an open session.
type connection struct {
	*client.Client
	shown               string
	url, user, password string // for !reconnect
}

func (b *Beeline) connect(ctx context.Context, text, user, password string) error {
	b.disconnect()
	a, err := parseURL(cmp.Or(text, urlPrefix))
	if err != nil {
		return err
	}
	user, password = cmp.Or(user, a.options["user"]), cmp.Or(password, a.options["password"])
	if password == "" && b.asksPassword && b.Embedded == nil && b.Terminal != nil {
		fmt.Fprintf(b.Err, "Enter password for %s: ", a.shown)
		typed, err := term.ReadPassword(int(b.Terminal.Fd()))
		if err != nil {
			return err
		}
		password = string(typed)
	}
	b.infof("Connecting to %s", a.shown)
	c, err := b.open(ctx, a, user, password)
	if err != nil {
		reason := err.Error()
		if failure, ok := errors.AsType[*client.Failure](err); ok {
			reason = failure.Message
		}
		return &client.Failure{State: brokenState, Message: "Could not open client transport with JDBC Uri: " + a.shown + ": " + reason}
	}
	b.server = &connection{c, a.shown, text, user, password}
	return nil
}

// brokenState is the SQLSTATE of a connection that fails.
const brokenState = "08S01"

func (b *Beeline) open(ctx context.Context, a address, user, password string) (c *client.Client, err error) {
	if b.Embedded != nil {
		c = client.NoSASL(b.Embedded())
	} else if c, err = a.dial(ctx, user, password); err != nil {
		return nil, err
	}
	maps.Copy(a.session, b.session)
	request := hs2.TOpenSessionReq{Configuration: a.session}
	if b.Embedded != nil || a.has("auth", "noSasl") {
		request.Username, request.Password = &user, &password
	}
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	if err := c.Open(ctx, request); err != nil {
		_ = c.Close() // the failure to open says more
		return nil, err
	}
	return c, nil
}

// disconnect ignores failures, since all that the session ran has ended.
func (b *Beeline) disconnect() {
	c := b.server
	if b.server = nil; c == nil {
		return
	}
	b.infof("Closing: 0: %s", c.shown)
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	closed := make(chan struct{})
	context.AfterFunc(ctx, func() {
		_ = c.Close()
		close(closed)
	})
	_, _ = c.CloseSession(ctx, &hs2.TCloseSessionReq{SessionHandle: c.Session})
	cancel()
	<-closed
}
