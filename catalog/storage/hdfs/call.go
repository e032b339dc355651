package hdfs

import (
	"context"
	"crypto/rand"
	"io/fs"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/hivesh/hivesh/catalog/network"
)

// More fields of RequestHeaderProto, those of IpcConnectionContextProto, and their values.
const (
	callProtocol, callVersion    = 2, 3
	contextUser, contextProtocol = 2, 3
	userName                     = 1

	contextCall    = -3
	clientProtocol = "org.apache.hadoop.hdfs.protocol.ClientProtocol"
)

// line is a connection of our own to the active name node, for the calls that the library does not export.
type line struct {
	mu    sync.Mutex
	node  *nameNode // nil after a failure
	id    [16]byte
	calls int64
}

// call makes one attempt at each name node, until one answers. It must be safe to repeat.
func (c *Client) call(ctx context.Context, method string, args message) (reply message, err error) {
	c.line.mu.Lock()
	defer c.line.mu.Unlock()
	if c.line.node != nil {
		if reply, err = c.line.ask(method, args); c.line.node != nil {
			return reply, err
		}
	}
	for address := range strings.SplitSeq(c.config.nameNodes, ",") {
		failure := c.openLine(context.WithoutCancel(ctx), address)
		if failure == nil {
			if reply, failure = c.line.ask(method, args); c.line.node != nil {
				return reply, failure
			}
		}
		err = weightier(err, failure)
	}
	return nil, err
}

func (c *Client) openLine(ctx context.Context, address string) error {
	user, err := c.user()
	if err != nil {
		return err
	}
	if c.line.node, err = c.dial(ctx, address, func(error) {}); err != nil {
		return err
	}
	_, _ = rand.Read(c.line.id[:]) // it never fails
	c.line.send(contextCall, message(nil).withBytes(contextUser, message(nil).withBytes(userName, []byte(user))).
		withBytes(contextProtocol, []byte(clientProtocol)))
	return nil
}

func (l *line) send(call int64, body ...message) {
	// A name node that turns a client away hangs up at once, and the next read tells why.
	_ = l.node.calls.WriteFrame(append(packet{callHeader(call, l.id[:])}, body...).frame())
}

// ask hangs up unless the name node is there to stay.
func (l *line) ask(method string, args message) (message, error) {
	l.calls++
	l.send(l.calls, message(nil).withBytes(callMethod, []byte(method)).withBytes(callProtocol, []byte(clientProtocol)).withNumber(callVersion, 1), args)
	reply, err := resultOf(l.node.calls)
	if err != nil && (transient(err) || refused(err)) {
		l.hangUp()
	}
	return reply, err
}

func (l *line) hangUp() {
	if l.node != nil {
		_ = l.node.Close() // no call is under way
		l.node = nil
	}
}

func callHeader(call int64, client []byte) message {
	return message(nil).withNumber(headerKind, protobufKind).withNumber(headerOperation, 0).
		withNumber(headerCall, protowire.EncodeZigZag(call)).withBytes(headerClient, client)
}

func resultOf(from network.Frames) (message, error) {
	reply, err := readReply(from)
	if err != nil {
		return nil, err
	}
	switch thrown := exceptionIn(reply[0]); {
	case thrown.class == "java.io.FileNotFoundException":
		return nil, fs.ErrNotExist
	case thrown.class == "org.apache.hadoop.security.AccessControlException":
		return nil, fs.ErrPermission
	case thrown.class != "":
		return nil, thrown
	case len(reply) != 2:
		return nil, errPacket
	}
	return reply[1], nil
}

// exception is a [remoteError] that has not passed through the library.
type exception struct{ class, text string }

func exceptionIn(header message) exception {
	return exception{string(header.bytes(replyException)), string(header.bytes(replyText))}
}

func (e exception) Error() string     { return e.text }
func (e exception) Exception() string { return e.class }
func (e exception) Message() string   { return e.text }
