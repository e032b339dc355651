package hiveserver

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/cmd/hivesh/server/access"
	"github.com/hivesh/hivesh/lang/settings"
)

const (
	// maxGreeting bounds a message from a caller that has yet to give its password.
	maxGreeting = 64 << 10
	// messageTimeout is the time that a message has to arrive, once it has begun.
	messageTimeout = 10 * time.Minute
	// plainStart is the first byte of a message in Thrift's binary protocol.
	plainStart = 0x80
)

// ServeBinary serves the binary transport until the listener is closed.
// Its connections end when the context does.
func (s *Server) ServeBinary(ctx context.Context, listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			s.gate.Log.Printf("cannot accept a connection: %v", err)
			time.Sleep(time.Second) // most likely, descriptors have run out
			continue
		}
		go s.ServeConnection(ctx, conn)
	}
}

// ServeConnection serves the binary transport on one connection, until that or the context ends.
func (s *Server) ServeConnection(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	c := &connection{Server: s, conn: conn, caller: caller{address: conn.RemoteAddr().String(), admitted: s.gate.Passwords == nil}}
	// A port scan or a health check connects and hangs up, which is not worth a line.
	if err := c.serve(ctx); !errors.Is(err, io.EOF) && ctx.Err() == nil {
		s.gate.Log.Printf("closed the connection from %s: %.200q", c.address, err)
	}
	if settings.ServerCloseOnHangUp.Get(s.service.Settings) {
		for _, opened := range c.sessions {
			opened.Close()
		}
	}
}

type connection struct {
	*Server
	caller
	conn net.Conn
}

func (c *connection) serve(ctx context.Context) error {
	in := bufio.NewReader(c.conn)
	if err := c.awaitMessage(in, access.Greeting, access.Greeting); err != nil {
		return err
	}
	// No read can take more than what is left of the message's allowance, whatever sizes the message claims.
	allowance := &io.LimitedReader{R: in}
	var transport thrift.TTransport = &stream{allowance, bufio.NewWriterSize(c.conn, 32<<10)}
	switch first, _ := in.Peek(1); first[0] {
	case saslStart:
		if err := c.negotiate(in); err != nil {
			return err
		}
		transport = thrift.NewTFramedTransportConf(transport, c.configuration())
	case plainStart:
	default:
		return errors.New("it speaks neither SASL nor Thrift's binary protocol; is it using HTTP or TLS?")
	}
	protocol := thrift.NewTBinaryProtocolConf(transport, c.configuration())
	for {
		idle, limit := access.Greeting, int64(maxGreeting)
		if c.admitted {
			idle, limit = settings.ServerIdleSession.Get(c.service.Settings), c.maxMessage
		}
		if err := c.awaitMessage(in, idle, messageTimeout); err != nil {
			return err
		}
		allowance.N = limit
		if err := c.process(ctx, &c.caller, protocol); allowance.N == 0 && err != nil {
			return errors.New("a request is larger than " + settings.ServerMessageSize.Name)
		} else if err != nil {
			return err
		}
		if !c.admitted {
			return errors.New("it did not open a session with a right password")
		}
	}
}

// awaitMessage waits for a first byte for as long as idle, if that is positive, and then allows time for the rest.
func (c *connection) awaitMessage(in *bufio.Reader, idle, rest time.Duration) error {
	var deadline time.Time
	if idle > 0 {
		deadline = time.Now().Add(idle)
	}
	if err := c.conn.SetReadDeadline(deadline); err != nil {
		return err
	}
	if _, err := in.Peek(1); err != nil || !c.admitted {
		return err
	}
	return c.conn.SetReadDeadline(time.Now().Add(rest))
}

// stream is a Thrift transport with no read buffer of its own, which would hide a waiting message from its connection.
type stream struct {
	*io.LimitedReader
	*bufio.Writer
}

func (s *stream) Flush(context.Context) error { return s.Writer.Flush() }
func (s *stream) RemainingBytes() uint64      { return uint64(s.N) }
func (*stream) Open() error                   { return nil }
func (*stream) IsOpen() bool                  { return true }
func (*stream) Close() error                  { return nil }
