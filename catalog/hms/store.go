package hms

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/lang/lists"
)

// partitionsPerCall is Hive's own default for hive.metastore.batch.retrieve.max.
const partitionsPerCall = 300

// Store is a [metastore.Journal] whose records are the service's.
type Store struct {
	client   *Client
	journal  metastore.Journal
	survey   survey
	locks    locker
	expected sync.Map // by key, the properties of the records whose files a commit is moving
	// uncheckable says that the service fails when it is asked to check a pointer. Then no engine can commit without the lock.
	uncheckable atomic.Bool
}

// NewStore returns a store that keeps its intents and trash in journal.
func NewStore(client *Client, journal metastore.Journal) *Store {
	return &Store{client: client, journal: journal, locks: locker{client: client, beats: client.another(beatInterval)}}
}

// Close implements [metastore.Journal].
func (s *Store) Close() error {
	return errors.Join(s.client.Close(), s.locks.beats.Close(), s.journal.Close())
}

// Intents implements [metastore.Journal].
func (s *Store) Intents(ctx context.Context) ([]metastore.Intent, error) {
	return s.journal.Intents(ctx)
}

// Trash implements [metastore.Journal].
func (s *Store) Trash(ctx context.Context) ([]metastore.TrashEntry, error) {
	return s.journal.Trash(ctx)
}

// TrashContents implements [metastore.Journal].
func (s *Store) TrashContents(ctx context.Context, id string) (metastore.TrashContents, error) {
	return s.journal.TrashContents(ctx, id)
}

func sorted(names wire.Value, err error) ([]string, error) {
	return slices.Sorted(slices.Values(names.Texts())), err
}

// Databases implements [metastore.Store].
func (s *Store) Databases(ctx context.Context) ([]string, error) {
	return sorted(s.client.read(ctx, "get_all_databases"))
}

func (s *Store) database(ctx context.Context, name string) (wire.Record, error) {
	found, err := s.client.find(ctx, 1, "get_database", wire.Text(name))
	return found.Fields, err
}

// Database implements [metastore.Store].
func (s *Store) Database(ctx context.Context, name string) (*catalog.Database, error) {
	r, err := s.database(ctx, name)
	if err != nil {
		return nil, err
	}
	database := wire.DecodeDatabase(r)
	if err := metastore.UnpackDatabase(database); err != nil {
		return nil, err
	}
	functions, err := s.functions(ctx, name)
	database.Functions = make(map[string]catalog.Function, len(functions))
	for name, function := range functions {
		database.Functions[name] = wire.DecodeFunction(function)
	}
	return database, err
}

// functions returns a database's functions by name.
func (s *Store) functions(ctx context.Context, database string) (map[string]wire.Record, error) {
	names, err := s.client.read(ctx, "get_functions", wire.Text(database), wire.Text("*"))
	found := map[string]wire.Record{}
	for _, name := range names.Texts() {
		if err == nil {
			var function wire.Value
			function, err = s.client.read(ctx, "get_function", wire.Text(database), wire.Text(name))
			found[name] = function.Fields
		}
	}
	return found, err
}

// Tables implements [metastore.Store].
func (s *Store) Tables(ctx context.Context, database string) (entries []metastore.TableEntry, err error) {
	found, err := s.client.read(ctx, "get_table_meta", wire.Text(database), wire.Text("*"), wire.Texts(nil))
	for _, entry := range found.Items {
		if entry.Fields[wire.EntryDatabase].Text == database { // the name was taken for a pattern
			entries = append(entries, metastore.TableEntry{
				Name: entry.Fields[wire.EntryName].Text, Kind: catalog.TableKind(entry.Fields[wire.EntryKind].Text),
			})
		}
	}
	metastore.SortTables(entries)
	return entries, err
}

// capabilities tells the service that we can read insert-only tables, which it would otherwise refuse to show.
var capabilities = wire.Structure(wire.Record{1: wire.List(thrift.I32, []int64{2}, wire.Integer)})

// abilities says as much in the words of Hive 4, and asks it for the record as it is stored.
var abilities = wire.Texts([]string{"HIVEFULLACIDREAD", "HIVEMANAGEDINSERTREAD", "MANAGERAWMETADATA"})

func (s *Store) table(ctx context.Context, name catalog.TableName) (wire.Record, error) {
	found, err := s.client.find(ctx, 2, "get_table_req", wire.Structure(wire.Record{1: wire.Text(name.Database), 2: wire.Text(name.Table), 3: capabilities, 8: abilities}))
	return found.Fields[1].Fields, err
}

// Table implements [metastore.Store].
func (s *Store) Table(ctx context.Context, name catalog.TableName) (*catalog.Table, error) {
	r, err := s.table(ctx, name)
	if err != nil {
		return nil, err
	}
	table, err := wire.DecodeTable(r)
	if err == nil {
		err = checkSupported(table)
	}
	if err == nil && len(table.Columns) == 0 {
		// The serde knows them, as Avro's does from its schema.
		var columns wire.Value
		if columns, err = s.client.read(ctx, "get_fields", wire.Text(name.Database), wire.Text(name.Table)); err == nil {
			table.Columns, err = wire.DecodeColumns(columns)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s of the Hive metastore: %w", name, err)
	}
	const tableID = 25 // which only Hive 4 gives
	table.Purged = table.Kind == catalog.External && table.Enabled(catalog.ExternalPurge) && table.Pointer() == "" &&
		(table.Enabled(catalog.Translated) || r[tableID].Number > 0)
	return table, nil
}

// PartitionNames implements [metastore.Store].
func (s *Store) PartitionNames(ctx context.Context, table catalog.TableName) ([]string, error) {
	noLimit := wire.Short(-1)
	return sorted(s.client.read(ctx, "get_partition_names", wire.Text(table.Database), wire.Text(table.Table), noLimit))
}

// partitions returns a record for each name, or nil.
func (s *Store) partitions(ctx context.Context, table catalog.TableName, names []string) ([]wire.Record, error) {
	keyOf := func(values []string) string { return strings.Join(values, "\x00") }
	found := map[string]wire.Record{}
	for chunk := range slices.Chunk(names, partitionsPerCall) {
		some, err := s.client.find(ctx, 2, "get_partitions_by_names", wire.Text(table.Database), wire.Text(table.Table), wire.Texts(chunk))
		if err != nil && !errors.Is(err, metastore.ErrNotFound) {
			return nil, err
		}
		for _, p := range some.Items {
			found[keyOf(p.Fields[wire.PartitionValues].Texts())] = p.Fields
		}
	}
	all := make([]wire.Record, len(names))
	for i, name := range names {
		all[i] = found[keyOf(catalog.AppendPartitionValues(nil, name))]
	}
	return all, nil
}

// Partitions implements [metastore.Store].
func (s *Store) Partitions(ctx context.Context, table catalog.TableName, names []string) ([]*catalog.Partition, error) {
	partitions := make([]*catalog.Partition, 0, len(names))
	for chunk := range slices.Chunk(names, partitionsPerCall) {
		found, err := s.partitions(ctx, table, chunk)
		for _, r := range found {
			var p *catalog.Partition
			if r != nil && err == nil {
				p, err = wire.DecodePartition(r)
			}
			partitions = append(partitions, p)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the partitions of %s: %w", table, err)
		}
	}
	return partitions, nil
}

// fetch returns the record of each key, or nil. Several keys are those of partitions of one table.
func (s *Store) fetch(ctx context.Context, keys []key) (_ []wire.Record, err error) {
	var r wire.Record
	switch k := keys[0]; k.object {
	case aDatabase:
		r, err = s.database(ctx, k.Database)
	case aFunction:
		var all map[string]wire.Record
		all, err = s.functions(ctx, k.Database)
		r = all[k.name]
	case aTable:
		r, err = s.table(ctx, k.TableName)
	case aPartition:
		return s.partitions(ctx, k.TableName, lists.Map(keys, func(k key) string { return k.name }))
	}
	if err = ignoreAbsent(err); err != nil {
		return nil, err
	}
	return []wire.Record{r}, nil
}
