package ddl

import (
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/table/index"
	"github.com/hivesh/hivesh/runtime/table/kinds"
)

// The operations of trash entries. The first two hold a whole table.
const (
	DropTableOperation     = "DROP TABLE"
	DropViewOperation      = "DROP VIEW"
	DropPartitionOperation = "DROP PARTITION"
	RestoreOperation       = "RESTORE"
)

// toDrop locks and returns a view of the given kind or, for Managed, any table. It is nil if there is nothing to do.
func toDrop(e command.Env, name syntax.Name, ifExists bool, kind catalog.TableKind) (*catalog.Table, error) {
	if err := bind.CheckJoined(e.Dialect(name.Pos), name); err != nil {
		return nil, err
	}
	table, err := lockWithIndexes(e, e.Qualify(name))
	switch {
	case table == nil && (err != nil || e.MayBeAbsent(ifExists)):
		return nil, err
	case table == nil:
		return nil, command.NoTable(name)
	case kind == table.Kind || kind == catalog.Managed && table.Kind != catalog.View && table.Kind != catalog.MaterializedView:
		return table, nil
	case ifExists:
		return nil, nil
	case table.Kind == catalog.MaterializedView:
		return nil, diag.Executionf("Cannot drop a materialized view with DROP TABLE or DROP VIEW: use DROP MATERIALIZED VIEW")
	case kind == catalog.MaterializedView:
		return nil, requireMaterialized(table, name)
	case kind == catalog.View:
		return nil, diag.Executionf("Cannot drop a base table with DROP VIEW")
	}
	return nil, diag.Executionf("Cannot drop a view with DROP TABLE")
}

// DropTable is DROP TABLE.
func DropTable(e command.Env, s *syntax.DropTable) error {
	table, err := toDrop(e, s.Name, s.IfExists, catalog.Managed)
	if table == nil {
		return err
	}
	if err := checkReplica(e, s.Replication, table); err != nil {
		return err
	}
	if err := drop(e, command.WithoutIndexes(table), s.Purge, s.Name.Pos); err != nil {
		return err
	}
	return dropIndexTables(e, index.Of(table)...)
}

// checkReplica refuses FOR REPLICATION where it matters: Hive keeps a replica that is newer than the event, and drops anything else.
func checkReplica(e command.Env, clause *syntax.Replication, table *catalog.Table, partitions ...*catalog.Partition) error {
	if clause == nil {
		return nil
	}
	database, err := e.Tx.Database(table.Name.Database)
	if err != nil {
		return err
	}
	const lastEvent = "repl.last.id"
	if database.Properties[lastEvent] != "" || table.Properties[lastEvent] != "" ||
		slices.ContainsFunc(partitions, func(p *catalog.Partition) bool { return p.Properties[lastEvent] != "" }) {
		return command.Refuse("DROP … FOR REPLICATION of a replica is not supported")
	}
	return nil
}

// DropView is DROP VIEW.
func DropView(e command.Env, s *syntax.DropView) error {
	kind := catalog.View
	if s.Materialized {
		kind = catalog.MaterializedView
	}
	view, err := toDrop(e, s.Name, s.IfExists, kind)
	if view != nil {
		err = drop(e, view, false, s.Name.Pos)
	}
	return err
}

// ownsFiles reports whether files go when their table or partition is dropped.
func ownsFiles(e command.Env, table *catalog.Table, pos diag.Pos) bool {
	if table.Kind != catalog.External || !table.Enabled(catalog.ExternalPurge) {
		return table.Kind == catalog.Managed || table.Kind == catalog.MaterializedView
	}
	purges := table.Purged || kinds.All.Keeper(table) != nil || e.Dialect(pos).Has(dialect.PurgesExternalFiles)
	if !purges && !e.Rehearsing {
		e.Hintf("The files of %s stay, since Hive 3.1 ignores %s. With hivesh.hive.version=4 they would go.", table.Name, catalog.ExternalPurge)
	}
	return purges
}

// drop drops a table, with its files if it owns them.
func drop(e command.Env, table *catalog.Table, purge bool, pos diag.Pos) error {
	return remove(e, table, ownsFiles(e, table, pos), purge)
}

func remove(e command.Env, table *catalog.Table, withFiles, purge bool) error {
	partitions, err := e.Tx.AllPartitions(table)
	if err != nil {
		return err
	}
	removal := warehouse.Removal{Operation: DropTableOperation, Manner: warehouse.Dropping, Table: table, Partitions: partitions, Purge: purge}
	switch {
	case withFiles:
		removal.Paths = command.FoldersOf(table, partitions)
	case table.Kind == catalog.View:
		removal.Operation = DropViewOperation
	}
	e.Tx.Remove(removal)
	e.Tx.DropTable(table)
	return nil
}
