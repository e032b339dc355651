package ddl

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/optimize"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/table/kinds"
)

// newValues returns the values of a partition that is to be made by name.
func newValues(e command.Env, table *catalog.Table, clause syntax.PartitionSpec) ([]string, error) {
	values, err := e.FullValues(table, clause)
	if err != nil {
		return nil, err
	}
	// Hive gives the other three to the folders of a partition that it is archiving.
	for _, reserved := range []string{settings.DefaultPartitionName.Get(e.Settings),
		"_INTERMEDIATE_ORIGINAL", "_INTERMEDIATE_ARCHIVED", "_INTERMEDIATE_EXTRACTED"} {
		if i := slices.IndexFunc(values, func(value string) bool { return strings.Contains(value, reserved) }); i >= 0 {
			return nil, diag.Semanticf(diag.ReservedPartitionValue, diag.Pos{},
				"Partition value contains a reserved substring (User value: %s Reserved substring: %s)", values[i], reserved)
		}
	}
	return values, e.Tx.CheckPartitionValues(values)
}

func addPartitions(e command.Env, table *catalog.Table, a *syntax.AddPartitions) (err error) {
	values := make([][]string, len(a.Partitions))
	for i, added := range a.Partitions {
		if values[i], err = newValues(e, table, added.Spec); err != nil {
			return err
		}
	}
	existing, err := e.Tx.Partitions(table, values)
	if err != nil {
		return err
	}
	var partitions []*catalog.Partition
	seen := map[string]bool{}
	for i, added := range a.Partitions {
		partition := warehouse.NewPartition(table, values[i])
		name := command.PartitionName(table, partition)
		if existing[i] != nil || seen[name] {
			if a.IfNotExists {
				continue
			}
			return diag.Executionf("Partition already exists: %s of %s", name, table.Name)
		}
		seen[name] = true
		if err := placePartition(e, table, partition, added.Location); err != nil {
			return err
		}
		partitions = append(partitions, partition)
	}
	e.Tx.PutPartitions(table, partitions...)
	return nil
}

// placePartition gives a new partition its folder. As in Hive, a relative location starts at the table's.
func placePartition(e command.Env, table *catalog.Table, partition *catalog.Partition, location *string) (err error) {
	switch {
	case table.Kind == catalog.View && location != nil:
		return command.Refuse("LOCATION clause illegal for view partition")
	case table.Kind == catalog.View:
		return checkViewPartition(e, table, partition)
	case location == nil:
	case *location != "" && storage.Scheme(*location) == "" && !strings.HasPrefix(*location, "/"):
		partition.Location = storage.Join(table.Location, *location)
	default:
		if partition.Location, err = e.Resolve(*location, false); err != nil {
			return err
		}
	}
	e.Tx.MakeFolder(partition.Location)
	// As in Hive, a folder that the user chose is not vouched for, since another tool may be about to fill it.
	return gatherFileStatistics(e, partition.Location, partition.Properties, table.Kind == catalog.Managed && location == nil)
}

// checkViewPartition plans a read of the partition, so that one which strict mode would refuse is not added.
func checkViewPartition(e command.Env, view *catalog.Table, partition *catalog.Partition) error {
	where := &syntax.Logical{Op: syntax.And, Terms: []syntax.Expr{&syntax.Literal{Type: types.Boolean, Text: "true"}}}
	for i, key := range view.PartitionKeys {
		value := &syntax.Cast{Operand: &syntax.Literal{Type: types.String, Text: partition.Values[i]}, Type: key.Type}
		where.Terms = append(where.Terms, &syntax.Binary{Op: syntax.Equal, Left: &syntax.Column{Name: key.Name}, Right: value})
	}
	bound, err := e.Binder().Query(command.SelectAll(view.Name, where))
	if err == nil {
		_, err = optimize.New(e.Functions).Normalize(bound.Plan)
	}
	return err
}

func dropPartitions(e command.Env, table *catalog.Table, a *syntax.DropPartitions) error {
	all, err := e.Tx.PartitionValues(table)
	if err != nil {
		return err
	}
	specs := make([]command.Spec, len(a.Partitions))
	for i, clause := range a.Partitions {
		if specs[i], err = e.Spec(table, clause); err != nil {
			return err
		}
		if len(specs[i].Terms) < len(clause) {
			return command.Refuse("DROP PARTITION needs a value for each column that it names")
		}
	}
	matching, found := command.MatchingAny(all, specs)
	if absent := slices.Index(found, false); absent >= 0 && !e.MayBeAbsent(a.IfExists) {
		return specs[absent].NotFound()
	}
	partitions, err := e.Tx.Partitions(table, matching)
	if len(partitions) == 0 {
		return err
	}
	if err := checkReplica(e, a.Replication, table, partitions...); err != nil {
		return err
	}
	removePartitions(e, table, partitions, ownsFiles(e, table, a.Partitions[0][0].Column.Pos), a.Purge)
	return nil
}

func removePartitions(e command.Env, table *catalog.Table, partitions []*catalog.Partition, withFiles, purge bool) {
	removal := warehouse.Removal{Operation: DropPartitionOperation, Manner: warehouse.Dropping, Table: table, Partitions: partitions, Purge: purge}
	for _, partition := range partitions {
		e.Logf("Dropped the partition %s", command.PartitionName(table, partition))
		// One whose folder is the table's, or holds it, would take the other partitions along.
		if withFiles && !storage.Within(partition.Location, table.Location) {
			removal.Paths = append(removal.Paths, partition.Location)
			e.Tx.Prune(table.Location, partition.Location)
		}
	}
	e.Tx.Remove(removal)
	e.Tx.DropPartitions(table, partitions...)
}

func renamePartition(e command.Env, table *catalog.Table, from syntax.PartitionSpec, a *syntax.RenamePartition) error {
	old, err := e.OnePartition(table, from)
	if err != nil {
		return err
	}
	partition := old.Clone()
	if partition.Values, err = newValues(e, table, a.To); err != nil {
		return err
	}
	name := command.PartitionName(table, partition)
	existing, err := e.Tx.Partitions(table, [][]string{partition.Values})
	if err != nil {
		return err
	}
	if existing[0] != nil {
		return diag.Executionf("Unable to rename partition. Partition already exists: %s of %s", name, table.Name)
	}
	if table.ActsManaged() {
		movePartition(e, table, table, old, partition)
	}
	stamp(e, partition.Properties)
	e.Tx.DropPartitions(table, old)
	e.Tx.PutPartitions(table, partition)
	return nil
}

// movePartition moves a partition's folder to its usual place in a table. Its record was old.
func movePartition(e command.Env, from, to *catalog.Table, old, partition *catalog.Partition) {
	usual := storage.Join(to.Location, command.PartitionName(to, partition))
	if usual != partition.Location {
		e.Tx.Move(partition.Location, usual, from, old)
		e.Tx.Prune(from.Location, partition.Location)
		partition.Location = usual
	}
}

// exchangePartitions moves the partitions that have some leading values from one table to another.
func exchangePartitions(e command.Env, table *catalog.Table, a *syntax.ExchangePartition) error {
	source, err := e.RequireTable(a.Source)
	if err != nil {
		return err
	}
	if kinds.Capabilities(table).Transactional || kinds.Capabilities(source).Transactional {
		return command.Refuse("Exchange partition is not allowed with transactional tables. Alternatively, shall use load data or insert overwrite to move partitions.")
	}
	if source.Temporary != table.Temporary {
		return command.Refuse("Exchanging partitions between temporary and non-temporary tables is not supported.")
	}
	if source.Kind == catalog.View || source.Kind == catalog.MaterializedView || !command.SameColumns(source.Columns, table.Columns) ||
		!command.SameColumns(source.PartitionKeys, table.PartitionKeys) {
		return diag.Semanticf(diag.IncompatibleTables, a.Source.Pos,
			"Tables have incompatible schemas and their partitions cannot be exchanged.")
	}
	clause, err := e.Spec(table, a.Partition)
	if err != nil {
		return err
	}
	if len(clause.Terms) < len(a.Partition) || slices.ContainsFunc(clause.Terms, func(t command.Term) bool { return t.Key >= len(clause.Terms) }) {
		return command.Refuse("Partition values specified are not continuous. A subpartition value is specified without specifying the parent partition's value %s", clause)
	}
	partitions, err := e.Matching(source, a.Partition)
	if err != nil {
		return err
	}
	taken, err := e.MatchingValues(table, clause)
	if err != nil {
		return err
	}
	if len(taken) > 0 {
		return diag.Semanticf(diag.PartitionExists, diag.Pos{},
			"Partition already exists: %s of %s", catalog.PartitionName(table.PartitionKeys, taken[0]), table.Name)
	}
	for _, partition := range partitions {
		movePartition(e, source, table, partition, partition)
	}
	e.Tx.DropPartitions(source, partitions...)
	e.Tx.PutPartitions(table, partitions...)
	return nil
}

func touchPartitions(e command.Env, table *catalog.Table, clauses []syntax.PartitionSpec) error {
	for _, clause := range clauses {
		partition, err := e.OnePartition(table, clause)
		if err != nil {
			return err
		}
		stamp(e, partition.Properties)
		e.Tx.PutPartitions(table, partition)
	}
	return nil
}
