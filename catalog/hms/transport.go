package hms

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/user"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/kerberos"
	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/lang/settings"
)

// Config says how to reach a service.
type Config struct {
	URIs     string // as in hive.metastore.uris
	Timeout  time.Duration
	Security Security
}

// Security is how a client and a service know each other. With the zero value, each takes the other's word.
type Security struct {
	sasl     bool
	service  string // its principal
	kerberos kerberos.Config

	tls     bool
	trusted string // the file of authorities
}

// SecurityOf reads the settings.
func SecurityOf(values settings.Values) (s Security) {
	if s.sasl = settings.MetastoreSASL.Get(values); s.sasl {
		s.service, s.kerberos = strings.TrimSpace(settings.MetastorePrincipal.Get(values)), kerberos.Configure(values)
	}
	if s.tls = settings.MetastoreTLS.Get(values); s.tls {
		s.trusted = strings.TrimSpace(settings.MetastoreTrustStore.Get(values))
	}
	return s
}

// mismatch is a failure to connect because the settings do not suit the service.
type mismatch struct{ error }

// turnedAway reports whether a connection failed in a way that another attempt would not mend.
func turnedAway(err error) bool {
	_, noLogin := errors.AsType[kerberos.Error](err)
	_, unsuited := errors.AsType[mismatch](err)
	return noLogin || unsuited
}

// connect tries the servers in order. If it fails, there is no connection.
func (c *Client) connect() (err error) {
	var login *kerberos.Login
	if security := c.config.Security; security.sasl {
		if security.service == "" {
			return mismatch{fmt.Errorf("%s is true, and %s is not set: %s", settings.MetastoreSASL.Name, settings.MetastorePrincipal.Name, siteAdvice)}
		}
		if login, err = security.kerberos.Login(); err != nil {
			return err
		}
	}
	for _, server := range c.servers {
		if err = c.connectTo(server, login); err == nil {
			break
		}
		_ = c.disconnect() // the first error says more
	}
	return err
}

func (c *Client) connectTo(server string, login *kerberos.Login) (err error) {
	if c.conn, err = network.Dialer(c.config.Timeout).DialContext(context.Background(), "tcp", server); err != nil {
		return err
	}
	c.socket.Store(new(c.conn))
	host, _, _ := net.SplitHostPort(server) // it has been dialled
	if c.config.Security.tls {
		if err := c.startTLS(host); err != nil {
			return err
		}
	}
	if login != nil {
		calls, err := authenticate(c.conn, login, c.config.Security.service, host)
		if err == nil {
			c.speakOver(calls)
		}
		return err
	}
	c.speakOver(&unauthenticated{Conn: c.conn})
	// The service then makes folders as this user.
	if _, err := c.exchange("set_ugi", wire.Text(c.user()), wire.Texts(nil)); err != nil && (unanswered(err) || turnedAway(err)) {
		return err
	}
	return nil
}

func (c *Client) startTLS(host string) error {
	trusted, err := network.Authorities(settings.MetastoreTrustStore.Name, c.config.Security.trusted)
	if err != nil {
		return mismatch{err}
	}
	conn := tls.Client(c.conn, &tls.Config{ServerName: host, RootCAs: trusted})
	c.conn, err = conn, conn.Handshake()
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return mismatch{fmt.Errorf("the Hive metastore on %s is not trusted by %s: %w", host, settings.MetastoreTrustStore.Name, err)}
	}
	return err
}

func (c *Client) speakOver(calls io.ReadWriter) {
	protocol := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(calls), &thrift.TConfiguration{TBinaryStrictRead: new(true)})
	c.thrift = thrift.NewTStandardClient(protocol, protocol)
}

// user is the name that the service records for locks and owners.
func (c *Client) user() string {
	if security := c.config.Security; security.sasl {
		return security.kerberos.User()
	}
	name := os.Getenv("HADOOP_USER_NAME")
	if current, err := user.Current(); err == nil {
		return cmp.Or(name, current.Username)
	}
	return name
}
