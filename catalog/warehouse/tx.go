package warehouse

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

// ErrNotFound says that a database or table does not exist.
var ErrNotFound = metastore.ErrNotFound

// Tx is one statement's use of the warehouse. One goroutine uses it at a time.
// The records that it returns may share memory: clone one to change it.
type Tx struct {
	session   *Session
	w         *Warehouse
	ctx       context.Context
	values    settings.Values
	locks     lockSet
	scratch   scratch
	guard     *guard // made on first use
	reads     *reads
	mended    bool
	overlooks bool // see OverlookUnfinished

	statement string
	notify    func(text string)
	note      note

	turns    lockSet // see TakeTurn
	turnNote note
	avoiding bool // this is the second attempt, after a conflict
	loaded   []Loaded

	stagings  []*Staging
	committed bool
	edits     edits
}

// Close releases the locks, and discards whatever was not committed. It does not fail a statement that has happened,
// which its user would then run again: what it cannot remove, a later sweep does.
func (tx *Tx) Close() error {
	if err := errors.Join(tx.unlock(), tx.endTurns(), tx.scratch.discard()); !tx.committed {
		return err
	}
	return nil
}

func (tx *Tx) unlock() error {
	return errors.Join(tx.note.withdraw(), tx.reads.endSnapshot(), tx.locks.release())
}

// Files is the file system for every path that the statement may use.
func (tx *Tx) Files() storage.FileSystem {
	return storage.Interruptible(tx.ctx, tx.session.files(tx.session.scratch.id, tx.scratch.id))
}

// Resolver resolves the paths in the statement.
func (tx *Tx) Resolver() storage.Resolver { return tx.session.Resolver(tx.values) }

// User owns what is created.
func (tx *Tx) User() string { return tx.session.User() }

const (
	tableLockPrefix    = "table "
	databaseLockPrefix = "database "
	folderLockPrefix   = "folder "
)

func tableLock(name catalog.TableName) string { return tableLockPrefix + name.String() }
func databaseLock(name string) string         { return databaseLockPrefix + name }
func folderLock(path string) string           { return folderLockPrefix + path }

// LockTables trades the statement's locks for exclusive ones on tables, which need not exist.
// A statement that changes records calls it before it reads them.
func (tx *Tx) LockTables(names ...catalog.TableName) error {
	wanted := map[string]Mode{}
	for _, name := range names {
		wantTable(wanted, name)
	}
	return tx.relock(wanted)
}

func wantTable(wanted map[string]Mode, name catalog.TableName) {
	wanted[databaseLock(name.Database)] = Shared
	wanted[tableLock(name)] = Exclusive
}

// LockDatabases trades the statement's locks for exclusive ones on databases, which cover their tables.
func (tx *Tx) LockDatabases(names ...string) error {
	wanted := map[string]Mode{}
	for _, name := range names {
		wanted[databaseLock(name)] = Exclusive
	}
	return tx.relock(wanted)
}

// LockFolder trades the statement's locks for one on a path that is no table's.
func (tx *Tx) LockFolder(path string, mode Mode) error {
	return tx.relock(map[string]Mode{folderLock(path): mode})
}

// relock makes sure of the wanted locks. Unless it has them all, it first lets go of those it has, because two
// statements that each kept a shared lock while waiting for an exclusive one would wait for ever.
func (tx *Tx) relock(wanted map[string]Mode) error {
	for name, mode := range wanted {
		if tx.locks.modes[name] < mode {
			if err := tx.unlock(); err != nil {
				return err
			}
			return tx.lock(wanted)
		}
	}
	return nil
}

// lock adds locks, and undoes any interrupted commit to what they guard.
func (tx *Tx) lock(wanted map[string]Mode) error {
	tx.mend()
	for {
		held, err := tx.acquire(wanted)
		if err != nil {
			return err
		}
		intents, err := tx.w.config.Store.Intents(tx.ctx)
		folders := foldersInFlux(intents, wanted)
		intents = interrupted(intents, wanted)
		if err == nil && len(intents)+len(folders) == 0 {
			tx.locks.add(held)
			tx.announce()
			return nil
		}
		if err = errors.Join(err, held.release()); err == nil && len(intents) > 0 {
			err = tx.recover(intents[0])
		}
		maps.Copy(wanted, folders)
		if err != nil {
			return err
		}
	}
}

// share takes a table's shared lock, unless the statement has that or better.
func (tx *Tx) share(name catalog.TableName) error {
	database := databaseLock(name.Database)
	if tx.locks.modes[tableLock(name)] != 0 || tx.locks.modes[database] == Exclusive {
		return nil
	}
	wanted := map[string]Mode{tableLock(name): Shared}
	if tx.locks.modes[database] == 0 {
		wanted[database] = Shared
	}
	return tx.lock(wanted)
}

// Databases lists the databases in name order.
func (tx *Tx) Databases() ([]string, error) {
	tx.mend()
	names, err := tx.w.config.Store.Databases(tx.ctx)
	if at, found := slices.BinarySearch(names, catalog.DefaultDatabase); !found {
		names = slices.Insert(names, at, catalog.DefaultDatabase)
	}
	return names, err
}

// Database returns a database, or [ErrNotFound].
func (tx *Tx) Database(name string) (*catalog.Database, error) {
	tx.mend()
	database, err := tx.w.config.Store.Database(tx.ctx, name)
	if errors.Is(err, ErrNotFound) && name == catalog.DefaultDatabase {
		return &catalog.Database{
			Name: name, Comment: "Default Hive database", Location: tx.w.Root(), Owner: "public", OwnerType: "ROLE",
		}, nil
	}
	return database, err
}

// Tables lists a database's tables and views in name order, with the temporary ones.
func (tx *Tx) Tables(database string) ([]metastore.TableEntry, error) {
	tx.mend()
	temporary, err := tx.session.temporary.Tables(tx.ctx, database)
	if err != nil {
		return nil, err
	}
	lasting, err := tx.w.config.Store.Tables(tx.ctx, database)
	entries := append(temporary, lasting...)
	metastore.SortTables(entries)
	return slices.CompactFunc(entries, func(a, b metastore.TableEntry) bool { return a.Name == b.Name }), err
}

// Table returns a table or view, or [ErrNotFound]. Its record and files stay as they are until Commit or Close.
func (tx *Tx) Table(name catalog.TableName) (*catalog.Table, error) {
	table, err := tx.TableOfKind(name, true)
	if errors.Is(err, ErrNotFound) {
		return tx.TableOfKind(name, false)
	}
	return table, err
}

// TableOfKind is like [Tx.Table], but looks among the temporary tables alone, or among the others alone.
func (tx *Tx) TableOfKind(name catalog.TableName, temporary bool) (*catalog.Table, error) {
	if !temporary {
		if err := tx.share(name); err != nil {
			return nil, err
		}
	}
	table, err := tx.store(temporary).Table(tx.ctx, name)
	if err == nil && !temporary {
		table, err = tx.finished(table)
	}
	if err == nil && !temporary && table.Pointer() != "" {
		err = tx.leaveToOtherEngines(name)
	}
	return table, err
}

func (tx *Tx) store(temporary bool) metastore.Store {
	if temporary {
		return tx.session.temporary
	}
	return tx.w.config.Store
}

// PartitionNames lists a table's partitions as "key=value/key=value", in the order of those names.
func (tx *Tx) PartitionNames(table *catalog.Table) ([]string, error) {
	if len(table.PartitionKeys) == 0 {
		return nil, nil
	}
	return tx.store(table.Temporary).PartitionNames(tx.ctx, table.Name)
}

// PartitionValues lists the values of each of a table's partitions, in the order of their names.
// It is much cheaper than fetching the partitions.
func (tx *Tx) PartitionValues(table *catalog.Table) ([][]string, error) {
	names, err := tx.PartitionNames(table)
	all := make([]string, 0, len(names)*len(table.PartitionKeys))
	values := make([][]string, len(names))
	for i, name := range names {
		start := len(all)
		all = catalog.AppendPartitionValues(all, name)
		values[i] = slices.Clip(all[start:])
	}
	return values, err
}

// Partitions returns the partition for each list of values, with nil for one that does not exist.
func (tx *Tx) Partitions(table *catalog.Table, values [][]string) ([]*catalog.Partition, error) {
	names := make([]string, len(values))
	for i := range values {
		names[i] = catalog.PartitionName(table.PartitionKeys, values[i])
	}
	return tx.store(table.Temporary).Partitions(tx.ctx, table.Name, names)
}

// AllPartitions returns all of a table's partitions, in the order of their names.
func (tx *Tx) AllPartitions(table *catalog.Table) ([]*catalog.Partition, error) {
	names, err := tx.PartitionNames(table)
	if err != nil {
		return nil, err
	}
	return tx.store(table.Temporary).Partitions(tx.ctx, table.Name, names)
}

// DatabaseLocation is the folder of a database that is made without LOCATION.
func (tx *Tx) DatabaseLocation(name string) (string, error) {
	root, err := tx.w.tablesRoot(tx.ctx)
	return storage.Join(cmp.Or(tx.session.NewTables, root), catalog.EscapePathName(name)+".db"), err
}

// TableLocation is the folder of a table that is made without LOCATION.
func (tx *Tx) TableLocation(name catalog.TableName, temporary bool) (string, error) {
	if temporary {
		folder, err := tx.session.scratch.folder(tx.ctx, tx.w.Root())
		return folder, cmp.Or(err, makePrivate(folder))
	}
	database, err := tx.Database(name.Database)
	if err != nil {
		return "", err
	}
	folder := database.Location
	if folder == tx.w.Root() {
		folder = cmp.Or(tx.session.NewTables, folder)
	}
	return storage.Join(folder, catalog.EscapePathName(name.Table)), nil
}
