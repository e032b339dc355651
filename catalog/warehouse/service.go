package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
)

// Service is a metastore that other engines and other users' shells use too. They share neither our [Locker] nor our
// journal, and it cannot change several records in one step.
type Service interface {
	// Lock queues for a lock for as long as stay says so. It returns nil if it has left the queue. The caller has
	// the locks in holding, and keeps them for as long as this one.
	Lock(ctx context.Context, lock Lock, holding []Lock, stay func(holder string) bool) (Lease, error)
	// AwaitWriter waits, for as long as stay says so, for the holder of an exclusive lock that keeps no reader out.
	AwaitWriter(ctx context.Context, lock Lock, stay func(holder string) bool) error
	// Holders lists who has its locks.
	Holders(ctx context.Context) ([]Holder, error)
	// Expect comes before the first file of a commit moves. It refuses the changes if it can tell that it would later,
	// and withdraws the statistics that the files are about to make false.
	Expect(ctx context.Context, changes []metastore.Change) error
	// Flag comes once an intent is recorded, and gives its Flagged tables the property [UnfinishedWrite]. With no
	// text it takes that away, as the changes that drop the intent do.
	Flag(ctx context.Context, intent metastore.Intent, text string) error
	// Settle finishes the calls of an interrupted commit and drops its intent, or takes them back and reports false.
	// refilled tells whether the commit took a location's folder away, and there are files in it again.
	Settle(ctx context.Context, intent metastore.Intent, refilled func(location string) (bool, error)) (happened bool, err error)
	// Snapshot begins a read of its transactional tables. It is nil if all of their folders are committed.
	Snapshot(ctx context.Context) (Snapshot, error)
}

// ErrUnsettled is in the error of a commit that a [Service] will finish, and not take back.
var ErrUnsettled = errors.New("the statement may have taken effect, and the next one to use its tables will finish it")

// Lease is a lock that lasts only while its holder is heard from.
type Lease interface {
	io.Closer
	// Held fails if someone else may have the lock by now.
	Held() error
}

// doubleLock is one of the [Locker]'s locks with its twin at the service.
type doubleLock struct {
	own   io.Closer
	lease Lease
	Lock
}

// Held is that of both.
func (l doubleLock) Held() error {
	if own, ok := l.own.(Lease); ok {
		return cmp.Or(own.Held(), l.lease.Held())
	}
	return l.lease.Held()
}

// Close fails for a reader whose table may have changed under it. A writer has been told by then, if it matters.
func (l doubleLock) Close() (err error) {
	if l.Mode == Shared {
		err = l.lease.Held()
	}
	return errors.Join(err, l.lease.Close(), l.own.Close())
}

// longestSpell bounds a stay in a service's queue.
const longestSpell = time.Minute

// atService is lockAtService for one spell. A service serves its queue in order, and a statement asks for its tables one
// by one, so two can wait for each other through a third. Leaving the queue now and then ends that.
func (w *wait) atService(held *lockSet) (busy string, err error) {
	if w.tx.w.config.Service == nil {
		return "", nil
	}
	spell := min(time.Second+time.Since(w.start)/2, longestSpell)
	end := time.Now().Add(spell + rand.N(spell))
	locks := slices.Collect(maps.Values(w.tx.locks.closers))
	for _, lock := range w.tx.session.explicit.held {
		locks = append(locks, lock.Closer)
	}
	var holding []Lock
	for _, lock := range locks {
		if double, ok := lock.(doubleLock); ok {
			holding = append(holding, double.Lock)
		}
	}
	var ended error
	busy, err = w.tx.w.lockAtService(w.tx.ctx, held, holding, func(name, holder string) bool {
		ended = w.check(name, func() string { return holder })
		return ended == nil && time.Now().Before(end)
	})
	return busy, cmp.Or(err, ended)
}

// lockAtService doubles the locks on tables and databases that have just been taken. If it cannot, it releases them all
// and names the one that is in the way.
func (w *Warehouse) lockAtService(
	ctx context.Context, held *lockSet, holding []Lock, stay func(name, holder string) bool,
) (busy string, err error) {
	if w.config.Service == nil {
		return "", nil
	}
	for _, name := range slices.Sorted(maps.Keys(held.closers)) {
		lock, needed := serviceLock(name, held.modes, holding)
		if !needed {
			continue
		}
		lease, err := w.config.Service.Lock(ctx, lock, holding, func(holder string) bool { return stay(name, holder) })
		if lease == nil {
			return name, errors.Join(err, held.release())
		}
		held.closers[name] = doubleLock{held.closers[name], lease, lock}
	}
	return "", nil
}

// serviceLock is the twin of one of the wanted locks. At a service, a lock on a table and an exclusive one on its database
// keep each other out. So the first needs no shared lock on the database, and the holder of the second must not ask for it.
func serviceLock(name string, wanted map[string]Mode, holding []Lock) (_ Lock, needed bool) {
	if table, ok := strings.CutPrefix(name, tableLockPrefix); ok {
		database, table, _ := strings.Cut(table, ".")
		covered := wanted[databaseLock(database)] == Exclusive || slices.Contains(holding, Lock{Database: database, Mode: Exclusive})
		return Lock{Database: database, Table: table, Mode: wanted[name]}, !covered
	}
	database, ok := strings.CutPrefix(name, databaseLockPrefix)
	for other := range wanted {
		ok = ok && (wanted[name] == Exclusive || databaseOfLock(other) != name)
	}
	return Lock{Database: database, Mode: wanted[name]}, ok
}

// LockFunctions is [Tx.LockDatabases] for a change to a database's functions alone. A service keeps those apart, and
// there the database's lock would wait for every query in it, and hold up the next ones.
func (tx *Tx) LockFunctions(database string) error {
	if tx.w.config.Service == nil {
		return tx.LockDatabases(database)
	}
	return tx.LockTables(catalog.TableName{Database: database, Table: "(functions)"})
}

// leaveToOtherEngines gives up the service's lock for reading a table that lists its own files. A reader of one needs
// none, and other engines give up a commit for which they cannot soon lock the table.
func (tx *Tx) leaveToOtherEngines(table catalog.TableName) error {
	lock, ok := tx.locks.closers[tableLock(table)].(doubleLock)
	if !ok || lock.Mode != Shared {
		return nil
	}
	tx.locks.closers[tableLock(table)] = lock.own
	return lock.lease.Close()
}

func (w *Warehouse) settle(ctx context.Context, intent metastore.Intent) (happened bool, err error) {
	gone := map[string]bool{}
	for _, move := range slices.Concat(intent.Removed, intent.Added, intent.Objects.Removed, intent.Objects.Renamed) {
		gone[move.From] = true
	}
	return w.config.Service.Settle(ctx, intent, func(location string) (bool, error) {
		if !within(gone, location) {
			return false, nil
		}
		files, err := storage.DataFiles(w.Files(), location)
		return len(files) > 0, err
	})
}

// mend settles the commits that were interrupted among a service's calls, before a statement first looks at anything.
// Until then, lists and other users can see them half done. One that cannot be settled fails the users of its tables.
func (tx *Tx) mend() {
	if tx.w.config.Service == nil || tx.mended {
		return
	}
	tx.mended = true
	intents, _ := tx.w.config.Store.Intents(tx.ctx)
	for _, intent := range intents {
		if len(intent.Calls) > 0 && len(intent.Locks) > 0 {
			_ = tx.w.undoIfFree(tx.ctx, intent) // a live commit has its locks
		}
	}
}

// followRenames moves the folder of a renamed table that the service has only recorded as moved, as one does that has a
// disk of its own.
func (tx committer) followRenames() error {
	for _, move := range tx.edits.moves {
		if move.renamed == nil || isAbsent(tx.w.Files(), move.From) {
			continue
		}
		ctx, store := context.WithoutCancel(tx.ctx), tx.w.config.Store
		table, err := store.Table(ctx, *move.renamed)
		if err != nil || !isAbsent(tx.w.Files(), table.Location) {
			return err
		}
		claims, err := store.Claims(ctx, []string{move.From})
		if err == nil && !slices.ContainsFunc(claims, func(c metastore.Claim) bool { return storage.Within(move.From, c.Location) }) {
			err = tx.w.Files().Rename(move.From, table.Location)
		}
		if err != nil {
			return fmt.Errorf("the table is now %s, but its files must still be moved from %s to %s: %w", table.Name, move.From, table.Location, err)
		}
	}
	return nil
}
