package ddl

import (
	"slices"
	"strconv"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
)

// AlterTable is ALTER TABLE and ALTER VIEW.
func AlterTable(e command.Env, s *syntax.AlterTable) error {
	if s.Materialized {
		return alterMaterialized(e, s)
	}
	var others []catalog.TableName
	switch a := s.Action.(type) {
	case *syntax.ReplaceQuery:
		return alterViewQuery(e, s, a)
	case *syntax.Rename:
		others = append(others, e.Qualify(a.To))
	case *syntax.ExchangePartition:
		others = append(others, e.Qualify(a.Source))
	case *syntax.UnsetProperties:
		if slices.ContainsFunc(a.Properties, func(p syntax.Property) bool { return p.Key == warehouse.UnfinishedWrite }) {
			e.Tx.OverlookUnfinished()
		}
	}
	table, err := e.LockedTable(s.Name, others...)
	if err == nil {
		err = CheckKind(s, table)
	}
	if err != nil {
		return err
	}
	if done, err := alterKept(e, table, s); done || err != nil {
		return err
	}
	switch a := s.Action.(type) {
	case *syntax.RenamePartition:
		return renamePartition(e, table, s.Partition, a)
	case *syntax.SetProperties, *syntax.UnsetProperties, *syntax.SetSerDe, *syntax.SetFileFormat, *syntax.SetLocation,
		*syntax.AddColumns, *syntax.ChangeColumn, *syntax.UpdateColumns,
		*syntax.SetBuckets, *syntax.UpdateStatistics, *syntax.SetSkewedLocations:
		return alterParts(e, table, s)
	}
	if len(s.Partition) > 0 {
		return command.Refuse("This kind of ALTER TABLE applies to a whole table, and takes no PARTITION clause before it")
	}
	return alterWhole(e, table, s.Action)
}

func convertToAcid(e command.Env, table *catalog.Table, s *syntax.AlterTable, a *syntax.Convert) error {
	if err := e.Dialect(s.Pos).Allow(dialect.ConvertToAcid); err != nil {
		return err
	}
	properties := append(syntax.Properties{{Key: ExternalProperty, Value: "FALSE"}, {Key: catalog.Transactional, Value: "true"}}, a.Properties...)
	return alterParts(e, table, &syntax.AlterTable{Stmt: s.Stmt, Name: s.Name, Action: &syntax.SetProperties{Properties: properties}})
}

// CheckKind refuses ALTER TABLE of a view, and the reverse.
func CheckKind(s *syntax.AlterTable, table *catalog.Table) error {
	if table.Kind == catalog.MaterializedView {
		return command.Refuse("To alter a materialized view you need to use the ALTER MATERIALIZED VIEW command.")
	}
	if table.Kind != catalog.View {
		if s.View {
			return diag.Semanticf(diag.AlterTableAsView, s.Name.Pos, "To alter a base table you need to use the ALTER TABLE command.")
		}
		return nil
	}
	if !s.View {
		return diag.Semanticf(diag.AlterViewAsTable, s.Name.Pos, "To alter a view you need to use the ALTER VIEW command.")
	}
	switch s.Action.(type) {
	case *syntax.Rename, *syntax.SetProperties, *syntax.UnsetProperties, *syntax.AddPartitions, *syntax.DropPartitions,
		*syntax.SetOwner, *syntax.ReplaceQuery:
		return nil
	}
	return command.Refuse("Cannot use this form of ALTER on a view")
}

func alterViewQuery(e command.Env, s *syntax.AlterTable, a *syntax.ReplaceQuery) error {
	view, err := defineView(e, &syntax.CreateView{Name: s.Name, As: a.As})
	if err != nil {
		return err
	}
	existing, err := e.LockedTable(s.Name)
	if err != nil {
		return err
	}
	return replaceView(e, existing, view)
}

// alterWhole runs the actions that take no PARTITION clause before them.
func alterWhole(e command.Env, table *catalog.Table, action syntax.Alteration) (err error) {
	switch a := action.(type) {
	case *syntax.AddPartitions:
		return addPartitions(e, table, a)
	case *syntax.DropPartitions:
		return dropPartitions(e, table, a)
	case *syntax.ExchangePartition:
		return exchangePartitions(e, table, a)
	case *syntax.Touch:
		if len(a.Partitions) > 0 {
			return touchPartitions(e, table, a.Partitions)
		}
	case *syntax.Rename:
		return renameTable(e, table, a.To)
	case *syntax.SetOwner:
		table.Owner = a.Owner.Name.Name
	case *syntax.ChangePartitionColumn:
		err = changePartitionColumn(e, table, a.Column)
	case *syntax.SetSkew:
		err = alterSkew(table, a)
	case *syntax.AddConstraint:
		err = addConstraints(e, table, []syntax.Constraint{a.Constraint})
	case *syntax.DropConstraint:
		at := constraintIndex(table, a.Name.Lower())
		if at < 0 {
			return diag.Executionf("The constraint: %s does not exist for the associated table: %s", a.Name.Name, table.Name)
		}
		table.Constraints = slices.Delete(table.Constraints, at, at+1)
	case *syntax.Archive:
		return archive(e, table, a)
	default:
		return command.Refuse("This form of ALTER TABLE is not supported")
	}
	stamp(e, table.Properties)
	e.Tx.PutTable(table)
	return err
}

// stamp records who altered a table or partition, and when.
func stamp(e command.Env, properties map[string]string) {
	now := strconv.FormatInt(time.Now().Unix(), 10)
	properties["last_modified_by"], properties["last_modified_time"], properties[catalog.LastDDLTime] = e.Tx.User(), now, now
}

// renameTable also moves a managed table's folder, unless LOCATION chose it.
func renameTable(e command.Env, table *catalog.Table, to syntax.Name) error {
	name := e.Qualify(to)
	if err := e.CheckNewName(name, to.Pos); err != nil || name == table.Name {
		return err
	}
	if existing, err := command.Found(e.Tx.TableOfKind(name, table.Temporary)); err != nil {
		return err
	} else if existing != nil {
		return diag.Executionf("Unable to alter table. new table %s already exists", name)
	}
	partitions, err := e.Matching(table, nil)
	if err != nil {
		return err
	}
	e.Tx.DropTable(table)
	if table.ActsManaged() && !table.Temporary {
		if err := moveTable(e, table, partitions, name); err != nil {
			return err
		}
	}
	table.Name = name
	stamp(e, table.Properties)
	e.Tx.PutTable(table)
	e.Tx.PutPartitions(table, partitions...)
	return nil
}

func moveTable(e command.Env, table *catalog.Table, partitions []*catalog.Partition, name catalog.TableName) error {
	usual, err := e.Tx.TableLocation(table.Name, false)
	if err == nil && usual != table.Location {
		usual, err = managedLocation(e, table, table.Name, usual)
	}
	if err != nil || usual != table.Location && !table.Purged { // Hive 4's metastore moves even a folder that was chosen
		return err
	}
	from := table.Location
	if table.Location, err = e.Tx.TableLocation(name, false); err != nil {
		return err
	}
	if table.Location, err = managedLocation(e, table, name, table.Location); err != nil {
		return err
	}
	e.Tx.MoveTable(from, table.Clone(), name)
	for _, partition := range partitions {
		if below, inside := storage.Rel(from, partition.Location); inside {
			partition.Location = storage.Join(table.Location, below)
		}
	}
	return nil
}
