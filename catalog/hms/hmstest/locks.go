package hmstest

import (
	"slices"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog/hms/wire"
)

// Lock is one component of a request for a lock.
type Lock struct {
	ID                         int64
	Database, Table, Partition string
	Exclusive                  bool
	User, Agent                string
	Heard                      time.Time
}

// IDs is what the service says of some transactions or writes.
type IDs struct {
	Last          int64
	Open, Aborted []int64
}

type locks struct {
	queue                []Lock
	last                 int64
	told                 map[int64]wire.Value // the state of each request
	types                map[string]wire.Record
	transactions, writes IDs
	reading              int // transactions that a client has opened
}

// Hold adds another engine's request to the queue, and returns its id.
func (s *Service) Hold(components ...Lock) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last++
	for _, lock := range components {
		lock.ID = s.last
		s.queue = append(s.queue, lock)
	}
	return s.last
}

// Release takes a request out of the queue.
func (s *Service) Release(id int64) { _, _ = s.Call("unlock", inField(wire.Long(id))) }

// Held returns the queue, and counts the open transactions and the types.
func (s *Service) Held() (queue []Lock, others int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.queue), s.reading + len(s.types)
}

// SetCommitted says what is committed of all transactions, and of the writes to any table.
func (s *Service) SetCommitted(transactions, writes IDs) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.transactions, s.writes = transactions, writes
}

func (ids IDs) record(last, list, bits int16) wire.Record {
	all := slices.Sorted(slices.Values(slices.Concat(ids.Open, ids.Aborted)))
	aborted := make([]byte, len(all)/8+1)
	for _, id := range ids.Aborted {
		at := slices.Index(all, id)
		aborted[at/8] |= 1 << (at % 8)
	}
	return wire.Record{last: wire.Long(ids.Last), list: wire.List(thrift.I64, all, wire.Long), bits: wire.Text(string(aborted))}
}

// state is 1 for a request that is granted, and 2 for one that waits for an earlier one.
func (l *locks) state(id int64) wire.Value {
	meet := func(a, b string) bool { return a == "" || b == "" || a == b }
	for _, own := range l.queue {
		if own.ID == id && slices.ContainsFunc(l.queue, func(other Lock) bool {
			return other.ID < id && (own.Exclusive || other.Exclusive) && own.Database == other.Database && meet(own.Table, other.Table)
		}) {
			return wire.Integer(2)
		}
	}
	return wire.Integer(1)
}

// shownState is what the service last answered, since it grants a request only when it is asked about it.
func (l *locks) shownState(id int64) wire.Value {
	if told, ok := l.told[id]; ok {
		return told
	}
	return l.state(id)
}

func (l *locks) hear(id int64) (wire.Value, error) {
	at := slices.IndexFunc(l.queue, func(lock Lock) bool { return lock.ID == id })
	if at < 0 && id > 0 {
		return wire.Value{}, Refusal{1, "No such lock"}
	} else if at >= 0 {
		l.queue[at].Heard = time.Now()
	}
	return wire.Structure(wire.Record{1: wire.Long(id), 2: l.state(id)}), nil
}

func (l *locks) call(method string, args wire.Record, options Options) (none wire.Value, _ error) {
	request := args[1].Fields
	if options.Hive4 && method == "get_open_txns_req" {
		if method = "get_open_txns"; request[1].Kind == thrift.STOP && len(l.transactions.Open) > 0 {
			return none, thrift.NewTApplicationException(thrift.INTERNAL_ERROR, "java.lang.NullPointerException")
		}
	} else if options.Hive4 && method == "check_lock" {
		return none, Refusal{1, "check_lock may stop Hive 4 on Derby"}
	}
	if options.NoLocks && (method == "lock" || method == "show_locks") {
		return none, thrift.NewTApplicationException(thrift.INTERNAL_ERROR, "Internal error processing "+method)
	}
	switch method {
	case "lock":
		l.last++
		for _, item := range request[1].Items {
			c := item.Fields
			l.queue = append(l.queue, Lock{l.last, c[3].Text, c[4].Text, c[5].Text, c[1].Number == 3, request[3].Text, request[5].Text, time.Now()})
		}
		l.told[l.last] = l.state(l.last)
		return l.hear(l.last)
	case "check_lock":
		l.told[request[1].Number] = l.state(request[1].Number)
		return l.hear(request[1].Number)
	case "heartbeat":
		return l.hear(request[1].Number)
	case "unlock":
		l.queue = slices.DeleteFunc(l.queue, func(lock Lock) bool { return lock.ID == request[1].Number })
	case "show_locks":
		return inField(wire.List(thrift.STRUCT, l.queue, func(lock Lock) wire.Value {
			return wire.Structure(wire.Record{
				1: wire.Long(lock.ID), 2: wire.Text(lock.Database), 3: wire.Text(lock.Table), 5: l.shownState(lock.ID),
				6: wire.Integer(1 + 2*wire.Boolean(lock.Exclusive).Number), 8: wire.Long(lock.Heard.UnixMilli()),
				10: wire.Text(lock.User), 11: wire.Text("localhost"), 13: wire.Text(lock.Agent),
			})
		})), nil
	case "open_txns":
		l.reading++
		return inField(wire.List(thrift.I64, []int64{l.transactions.Last + 1}, wire.Long)), nil
	case "commit_txn":
		l.reading--
	case "get_open_txns":
		return wire.Structure(l.transactions.record(1, 2, 4)), nil
	case "get_valid_write_ids":
		return inField(wire.Records([]wire.Record{l.writes.record(2, 3, 5)})), nil
	default:
		return l.onTypes(method, args[1])
	}
	return none, nil
}

func (l *locks) onTypes(method string, arg wire.Value) (none wire.Value, _ error) {
	switch found := l.types[arg.Text]; {
	case method == "create_type" && l.types[arg.Fields[1].Text] != nil:
		return none, Refusal{1, "Type already exists"}
	case method == "create_type":
		l.types[arg.Fields[1].Text] = arg.Fields
	case method == "drop_type":
		delete(l.types, arg.Text)
	case method != "get_type":
		return none, errNoMethod
	case found == nil:
		return none, Refusal{2, "Type not found"}
	default:
		return wire.Structure(found), nil
	}
	return wire.Boolean(true), nil
}
