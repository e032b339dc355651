// Package hmstest is a Hive metastore service for tests: in memory, on loopback, and with its tables on the local disk.
// It does what Hive's does with the calls that package hms makes, and the tests of scripts/cluster hold the two together.
package hmstest

import (
	"context"
	"errors"
	"net"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog/hms/wire"
)

// Options say which service it is.
type Options struct {
	Root    string // the default database's folder
	Hive4   bool   // it makes managed tables external, and has the faults that Hive 4.0 has on Derby
	NoLocks bool   // its database lacks the tables for transactions
}

// Service is safe for concurrent use.
type Service struct {
	URI string

	options Options
	mu      sync.Mutex
	around  Interceptor
	records
	locks
}

// Interceptor stands around each call. If it fails, the client gets a [Refusal] or else loses its connection.
type Interceptor func(method string, call func()) error

// Refusal is an exception that a method declares.
type Refusal struct {
	Field   int16
	Message string
}

func (r Refusal) Error() string { return r.Message }

// Start serves until the end of the test.
func Start(t testing.TB, options Options) *Service {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	s := &Service{URI: "thrift://" + listener.Addr().String(), options: options}
	s.Reset()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serve(conn)
		}
	}()
	return s
}

// Reset forgets all but the default database.
func (s *Service) Reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records, s.locks = newRecords(s.options), locks{told: map[int64]wire.Value{}, types: map[string]wire.Record{}}
}

// Intercept sets the interceptor, or with nil removes it.
func (s *Service) Intercept(around Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.around = around
}

// Call makes a call as another engine would.
func (s *Service) Call(method string, args ...wire.Value) (wire.Value, error) {
	arguments := wire.Record{}
	for i, arg := range args {
		arguments[int16(i+1)] = arg
	}
	return s.call(method, arguments)
}

var errNoMethod = thrift.NewTApplicationException(thrift.UNKNOWN_METHOD, "Invalid method name")

func (s *Service) call(method string, args wire.Record) (wire.Value, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result, err := s.records.call(method, args)
	if errors.Is(err, errNoMethod) {
		return s.locks.call(method, args, s.options)
	}
	return result, err
}

func (s *Service) answer(method string, args wire.Record) (result wire.Value, err error) {
	s.mu.Lock()
	around := s.around
	s.mu.Unlock()
	if around == nil {
		return s.call(method, args)
	}
	if failure := around(method, func() { result, err = s.call(method, args) }); failure != nil {
		return result, failure
	}
	return result, err
}

func (s *Service) serve(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	ctx, protocol := context.Background(), thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(conn), nil)
	for {
		args := wire.Record{}
		method, _, sequence, err := protocol.ReadMessageBegin(ctx)
		if err != nil || args.Read(ctx, protocol) != nil {
			return
		}
		result, err := s.answer(method, args)
		var reply thrift.TStruct = wire.Record{}.With(wire.Record{0: result})
		kind := thrift.REPLY
		if refusal, ok := errors.AsType[Refusal](err); ok {
			reply = wire.Record{refusal.Field: wire.Structure(wire.Record{1: wire.Text(refusal.Message)})}
		} else if failure, ok := errors.AsType[thrift.TApplicationException](err); ok {
			reply, kind = failure, thrift.EXCEPTION
		} else if err != nil {
			return
		}
		if errors.Join(protocol.WriteMessageBegin(ctx, method, kind, sequence), reply.Write(ctx, protocol), protocol.Flush(ctx)) != nil {
			return
		}
	}
}
