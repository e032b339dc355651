package hdfs

import (
	"errors"
	"io"
	"net"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/hivesh/hivesh/catalog/kerberos"
	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/lang/settings"
)

// The fields of RpcRequestHeaderProto, of RpcSaslProto and of its SaslAuth.
const (
	headerKind, headerOperation, headerCall, headerClient = 1, 2, 3, 4
	saslState, saslToken, saslWays                        = 2, 3, 4
	wayMethod, wayProtocol, wayServer, wayChallenge       = 1, 3, 4, 5

	protobufKind = 2
	saslCall     = -33
)

// state is what a message of SASL's is for.
type state uint64

const (
	success state = iota
	negotiate
	initiate
	challenge
	response
	wrap
)

// sasl carries SASL's tokens to and from a name node.
type sasl struct{ frames network.Frames }

func (s sasl) send(st state, fields message) error {
	return s.frames.WriteFrame(packet{callHeader(saslCall, nil), fields.withNumber(saslState, uint64(st))}.frame())
}

func (s sasl) receive(allowed ...state) (message, error) {
	reply, err := readReply(s.frames)
	switch {
	case err != nil:
		return nil, err
	case exceptionIn(reply[0]).class != "": // a standby takes no tokens
		return nil, exceptionIn(reply[0])
	case len(reply) != 2 || !slices.Contains(allowed, state(reply[1].number(saslState))):
		return nil, errors.New("the name node breaks off Kerberos's exchange")
	}
	return reply[1], nil
}

func (s sasl) WriteFrame(token []byte) error {
	return s.send(wrap, message(nil).withBytes(saslToken, token))
}

func (s sasl) ReadFrame() ([]byte, error) {
	m, err := s.receive(wrap)
	return m.bytes(saslToken), err
}

// begin asks the name node for its way of a method, which is KERBEROS or TOKEN.
func begin(conn net.Conn, method, host string) (s sasl, way message, err error) {
	s = sasl{network.Frames{ReadWriter: conn}}
	if _, err := io.WriteString(conn, saslGreeting); err != nil {
		return s, nil, err
	}
	if err := s.send(negotiate, nil); err != nil {
		return s, nil, err
	}
	offer, err := s.receive(negotiate, success)
	if err != nil {
		return s, nil, err
	}
	for _, way := range offer.list(saslWays) {
		if string(way.bytes(wayMethod)) == method {
			return s, way, nil
		}
	}
	return s, nil, refusal(settings.HadoopAuthentication.Name + " is kerberos, and the name node on " + host + " does not use Kerberos")
}

// present opens a connection with a delegation token, to a name node that must prove that it knows the token too.
func present(conn net.Conn, config kerberos.Config, token kerberos.Token, host string) (io.ReadWriter, error) {
	s, way, err := begin(conn, "TOKEN", host)
	if err != nil {
		return nil, err
	}
	var chosen message // the way, less its challenge
	for field := protowire.Number(wayMethod); field < wayChallenge; field++ {
		chosen = chosen.withBytes(field, way.bytes(field))
	}
	service := string(way.bytes(wayProtocol)) + "/" + string(way.bytes(wayServer))
	layer, err := config.Present(token, service, way.bytes(wayChallenge), func(proof []byte, _ bool) ([]byte, error) {
		if err := s.send(initiate, message(nil).withBytes(saslWays, chosen).withBytes(saslToken, proof)); err != nil {
			return nil, err
		}
		m, err := s.receive(success)
		return m.bytes(saslToken), err
	})
	if err != nil || !layer.Wraps() {
		return conn, err
	}
	return layer.Stream(s), nil
}

// authenticate opens a connection with Kerberos, to a name node that must prove itself to be the service.
func authenticate(conn net.Conn, login *kerberos.Login, service, host string) (io.ReadWriter, error) {
	s, way, err := begin(conn, "KERBEROS", host)
	if err != nil {
		return nil, err
	}
	next, fields := initiate, message(nil).withBytes(saslWays, way)
	layer, err := login.Authenticate(service, host, func(token []byte, last bool) ([]byte, error) {
		if err := s.send(next, fields.withBytes(saslToken, token)); err != nil {
			return nil, err
		}
		next, fields = response, nil
		if last {
			return s.receive(success)
		}
		m, err := s.receive(challenge)
		return m.bytes(saslToken), err
	})
	if err != nil || !layer.Wraps() {
		return conn, err
	}
	return layer.Stream(s), nil
}
