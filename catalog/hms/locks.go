package hms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/lists"
)

// The numbers in Hive's LockType, LockLevel, LockState and DataOperationType, and of the fields that are used.
const (
	sharedRead, exclusive                     = 1, 3
	databaseLevel, tableLevel, partitionLevel = 1, 2, 3
	acquired, waiting                         = 1, 2
	selecting, noTransaction                  = 1, 6

	requestComponents, requestUser, requestHost, requestAgent = 1, 3, 4, 5
	answerID, answerState                                     = 1, 2

	componentType, componentLevel, componentDatabase, componentTable, componentPartition, componentOperation = 1, 2, 3, 4, 5, 6

	shownID, shownDatabase, shownTable, shownPartition, shownState, shownType = 1, 2, 3, 4, 5, 6
	shownHeard, shownSince, shownUser, shownHost, shownAgent                  = 8, 9, 10, 11, 13
)

// locker takes the locks that Hive's DbTxnManager and Iceberg's clients do.
type locker struct {
	client *Client
	beats  *Client // a connection that no slow call holds up
	// The service's database lacks the tables for locks if Hive or Spark made it on first use.
	missing, working atomic.Bool
}

// Lock implements [warehouse.Service].
func (s *Store) Lock(
	ctx context.Context, lock warehouse.Lock, holding []warehouse.Lock, stay func(holder string) bool,
) (warehouse.Lease, error) {
	l := &s.locks
	if !l.missing.Load() {
		me := newAgent()
		answer, err := l.request(ctx, me, lock)
		if err == nil {
			return l.await(ctx, waiter{me, answer[answerID].Number, lock, holding}, answer[answerState].Number, stay)
		}
		if !l.findMissing(ctx, err) {
			return nil, fmt.Errorf("cannot lock %s: %w", lock.Object(), err)
		}
	}
	return standIn{l}.lock(ctx, lock, stay)
}

// findMissing reports whether a request failed for want of those tables. The service does not say why it fails, so that
// is taken to be so if it can show its databases but not its locks, and never could.
func (l *locker) findMissing(ctx context.Context, err error) bool {
	if l.working.Load() || !isFailure(err) {
		return false
	}
	if _, err := l.show(ctx, catalog.DefaultDatabase); !isFailure(err) {
		return false
	}
	_, err = l.client.read(ctx, "get_all_databases")
	l.missing.Store(err == nil)
	return err == nil
}

// lockText fits a name to the service's columns. Before Hive 4 it pastes them into its SQL as they are.
func lockText(text string) wire.Value {
	return wire.Optional(strings.NewReplacer(`'`, "?", `\`, "?").Replace(fmt.Sprintf("%.128s", text)))
}

func component(lock warehouse.Lock) wire.Value {
	kind, level, operation := sharedRead, databaseLevel, selecting
	if lock.Mode == warehouse.Exclusive {
		kind, operation = exclusive, noTransaction
	}
	if lock.Partition != "" {
		level = partitionLevel
	} else if lock.Table != "" {
		level = tableLevel
	}
	return wire.Structure(wire.Record{}.With(wire.Record{
		componentType: wire.Integer(int64(kind)), componentLevel: wire.Integer(int64(level)), componentOperation: wire.Integer(int64(operation)),
		componentDatabase: lockText(lock.Database), componentTable: lockText(lock.Table),
		componentPartition: wire.Optional(lock.Partition), // whose quotes are escaped
	}))
}

// request joins the queue. If an answer is lost, the request that it was for is later known by its agent.
func (l *locker) request(ctx context.Context, me agent, locks ...warehouse.Lock) (answer wire.Record, err error) {
	host, _ := os.Hostname() // it is only shown
	request := wire.Structure(wire.Record{
		requestComponents: wire.List(thrift.STRUCT, locks, component),
		requestUser:       lockText(cmp.Or(l.client.user(), "?")), requestHost: lockText(cmp.Or(host, "?")), requestAgent: wire.Text(me.String()),
	})
	found, err := l.client.call(ctx, "lock", request)
	if errors.Is(err, errSilent) && !isFailure(err) && ctx.Err() == nil {
		found, err = l.client.read(ctx, "lock", request)
	}
	if err == nil {
		l.working.Store(true)
	}
	return found.Fields, err
}

func lockID(id int64) wire.Value { return wire.Structure(wire.Record{1: wire.Long(id)}) }

func (l *locker) unlock(ctx context.Context, id int64) error {
	_, err := l.client.read(ctx, "unlock", lockID(id))
	return err
}

func (l *locker) leaseOn(what string, id int64) *lease {
	return newLease("the Hive metastore's lock on "+what, func() error {
		_, err := l.beats.read(context.Background(), "heartbeat", lockID(id))
		return err
	}, func(ctx context.Context) error { return l.unlock(ctx, id) })
}

// waiter is a request in the queue.
type waiter struct {
	agent
	id      int64
	lock    warehouse.Lock
	holding []warehouse.Lock
}

// isHive4 asks for something that only Hive 4 has. On Derby, its check_lock takes a row and then a mutex that other
// requests take in the opposite order, which stops the service for minutes. But it lets no request pass an earlier one,
// granted or not. So there a waiter watches the queue, and has the lock once nothing is ahead of it.
func (l *locker) isHive4(ctx context.Context) bool {
	// The list of kinds to leave out is optional, but without it the call fails whenever a transaction is open.
	_, err := l.client.read(ctx, "get_open_txns_req", wire.Structure(wire.Record{1: wire.List(thrift.I32, []int64{}, wire.Integer)}))
	return err == nil
}

func (l *locker) await(ctx context.Context, w waiter, state int64, stay func(holder string) bool) (_ warehouse.Lease, err error) {
	var ahead outlook
	var looked time.Time
	watches := state == waiting && l.isHive4(ctx)
	for start := time.Now(); state == waiting && err == nil; {
		if ahead.cleared = false; watches || time.Since(looked) > time.Second {
			ahead, looked = l.lookAhead(ctx, w), time.Now()
			if ahead.free && (watches || ahead.passed) {
				return l.leaseOn(w.lock.Object(), w.id), nil
			}
		}
		if !ahead.cleared {
			if !stay(cmp.Or(ahead.holder, "another user of the Hive metastore")) {
				break
			}
			select {
			case <-ctx.Done():
			case <-time.After(min(10*time.Millisecond+time.Since(start)/8, time.Second)):
			}
		}
		if watches && ahead.seen {
			_, err = l.client.read(ctx, "heartbeat", lockID(w.id))
		} else {
			var found wire.Value
			found, err = l.client.read(ctx, "check_lock", lockID(w.id))
			state = found.Fields[answerState].Number
		}
	}
	if err == nil && state == acquired {
		return l.leaseOn(w.lock.Object(), w.id), nil
	}
	letGo(func(ctx context.Context) error { return l.unlock(ctx, w.id) })
	if err == nil && state != waiting {
		err = fmt.Errorf("the Hive metastore denies the lock on %s", w.lock.Object())
	}
	return nil, err
}

func (l *locker) show(ctx context.Context, database string) ([]wire.Record, error) {
	found, err := l.client.call(ctx, "show_locks", wire.Structure(wire.Record{}.With(wire.Record{1: lockText(database)})))
	all := lists.Map(found.Fields[1].Items, func(v wire.Value) wire.Record { return v.Fields })
	slices.SortStableFunc(all, func(a, b wire.Record) int { return cmp.Compare(a[shownID].Number, b[shownID].Number) })
	return all, err
}

// conflicts reports whether a lock that is shown and one of ours keep each other out. Hive's shared lock on a database
// and a lock on one of its tables do not.
func conflicts(shown wire.Record, lock warehouse.Lock) bool {
	table, theirs, ours := shown[shownTable].Text, shown[shownType].Number == exclusive, lock.Mode == warehouse.Exclusive
	switch {
	case shown[shownDatabase].Text != lockText(lock.Database).Text:
		return false
	case table == lockText(lock.Table).Text:
		return theirs || ours
	}
	return table == "" && theirs || lock.Table == "" && ours
}

// outlook is what a waiter finds ahead of it in the queue.
type outlook struct {
	holder  string // the first that it must wait for
	seen    bool   // the service has shown the queue, with the waiter in it
	free    bool   // and it need wait for nobody
	passed  bool   // a request that waits for the waiter
	cleared bool   // the request of a dead shell
}

// lookAhead also clears away the requests of dead shells.
//
// Hive asks for all of a statement's tables at once, and hivesh for one after the other. So all that are ahead may
// themselves be waiting for a lock that the waiter has. None of them can start before it ends, and it passes them.
func (l *locker) lookAhead(ctx context.Context, w waiter) (ahead outlook) {
	database := w.lock.Database
	if slices.ContainsFunc(w.holding, func(held warehouse.Lock) bool { return held.Database != database }) {
		database = ""
	}
	all, _ := l.show(ctx, database) // the wait goes on without a name
	var now int64                   // by the service's clock, by which this request has just been heard from
	behindUs := map[int64]bool{}
	for _, r := range all {
		if id := r[shownID].Number; id == w.id {
			now, ahead.seen = r[shownHeard].Number, true
		} else if r[shownState].Number == waiting && slices.ContainsFunc(w.holding, func(held warehouse.Lock) bool { return conflicts(r, held) }) {
			behindUs[id] = true
		}
	}
	gone := map[int64]bool{}
	for _, r := range all {
		other := r[shownID].Number
		if other >= w.id || gone[other] || !conflicts(r, w.lock) {
			continue
		}
		switch who, ours := parseAgent(r[shownAgent].Text); {
		case ours && (who == w.agent || who.isDead(time.Duration(now-r[shownHeard].Number)*time.Millisecond)) && l.unlock(ctx, other) == nil:
			gone[other] = true
		case behindUs[other]:
			ahead.passed = true
		case ahead.holder == "":
			ahead.holder = fmt.Sprintf("%s with the Hive metastore's lock %d", holderOf(r).Who(), other)
		}
	}
	ahead.free, ahead.cleared = ahead.seen && ahead.holder == "", len(gone) > 0
	return ahead
}

func holderOf(shown wire.Record) warehouse.Holder {
	h := warehouse.Holder{
		ID: strconv.FormatInt(shown[shownID].Number, 10), User: shown[shownUser].Text, Host: shown[shownHost].Text,
		Since: time.UnixMilli(shown[shownSince].Number),
		Locks: []warehouse.Lock{{Database: shown[shownDatabase].Text, Table: shown[shownTable].Text, Partition: shown[shownPartition].Text, Mode: warehouse.Shared}},
	}
	if shown[shownType].Number == exclusive {
		h.Locks[0].Mode = warehouse.Exclusive
	}
	if who, ours := parseAgent(shown[shownAgent].Text); ours {
		h.Process = who.process
	} else {
		h.Statement = shown[shownAgent].Text // Hive gives its query's id
	}
	return h
}

// Holders implements [warehouse.Service].
func (s *Store) Holders(ctx context.Context) ([]warehouse.Holder, error) {
	all, err := s.locks.show(ctx, "")
	if err != nil && s.locks.findMissing(ctx, err) {
		return nil, nil
	}
	var holders []warehouse.Holder
	for i, r := range all {
		holder := holderOf(r)
		inTheWay := func(earlier wire.Record) bool { return conflicts(earlier, holder.Locks[0]) }
		// A shell that watched the queue has its lock, though the service still shows it waiting.
		if r[shownState].Number == acquired || holder.Process != 0 && !slices.ContainsFunc(all[:i], inTheWay) {
			holders = append(holders, holder)
		}
	}
	return holders, err
}
