package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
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

func cascades(action syntax.Alteration) bool {
	switch a := action.(type) {
	case *syntax.AddColumns:
		return a.Cascade
	case *syntax.ChangeColumn:
		return a.Cascade
	case *syntax.UpdateColumns:
		return a.Cascade
	}
	return false
}

func alterParts(e command.Env, table *catalog.Table, s *syntax.AlterTable) error {
	if len(s.Partition) > 0 {
		return alterPartitions(e, table, s)
	}
	before := table.Clone()
	if err := alterPart(e, table, command.TablePart(table), s.Action); err != nil {
		return err
	}
	FollowExternalProperty(table)
	if err := cmp.Or(judgeKind(e, before, table), checkTypeChanges(e, before, table)); err != nil {
		return err
	}
	if err := alterConstraints(e, table, s.Action); err != nil {
		return err
	}
	hintAtRenamedColumns(e, before, table)
	askConversions(e, before, table, s.Pos)
	e.Tx.PutTable(table)
	if !cascades(s.Action) {
		return nil
	}
	if len(table.PartitionKeys) == 0 {
		return e.Dialect(s.Pos).Allow(dialect.NeedlessCascade)
	}
	partitions, err := e.Matching(table, nil)
	for _, partition := range partitions {
		partition.Columns = table.Columns
	}
	e.Tx.PutPartitions(table, partitions...)
	return err
}

func alterPartitions(e command.Env, table *catalog.Table, s *syntax.AlterTable) error {
	clause, err := e.Spec(table, s.Partition)
	if err != nil {
		return err
	}
	if _, full := clause.Values(); !full {
		switch s.Action.(type) {
		case *syntax.SetLocation, *syntax.SetBuckets:
			return command.Refuse("Alter table partition type does not support partial partition spec")
		}
		if !settings.DynamicPartition.Get(e.Settings) {
			return diag.Semanticf(diag.DynamicDisabled, diag.Pos{},
				"Dynamic partition is disabled. Either enable it by setting hive.exec.dynamic.partition=true or specify partition column values")
		}
	}
	partitions, err := e.Matching(table, s.Partition)
	for _, partition := range partitions {
		if err == nil {
			err = alterPart(e, table, command.PartitionPart(partition), s.Action)
		}
	}
	e.Tx.PutPartitions(table, partitions...)
	return cmp.Or(err, judgeKind(e, table, table, partitions...))
}

func alterPart(e command.Env, table *catalog.Table, p command.Part, action syntax.Alteration) (err error) {
	stamp(e, p.Properties)
	switch a := action.(type) {
	case *syntax.SetLocation:
		return setLocation(e, table, p, a.Location)
	case *syntax.SetSkewedLocations:
		return setSkewedLocations(e, p, a)
	case *syntax.SetBuckets:
		return alterBuckets(p.Storage, a)
	case *syntax.UpdateStatistics:
		return updateStatistics(p, a)
	case *syntax.SetProperties:
		keepFilesIfAsked(e, table, p, a.Properties)
		err = setProperties(p.Properties, a.Properties)
	case *syntax.UnsetProperties:
		err = unsetProperties(table, p, a)
	case *syntax.SetSerDe:
		err = setSerDe(e, p, a)
	case *syntax.SetFileFormat:
		err = setFileFormat(e, p, a)
	case *syntax.AddColumns:
		err = cmp.Or(checkOwnSchema(e, table, p), checkFields(e, a.Schema.Columns), addColumns(e, table, p, a))
	case *syntax.ChangeColumn:
		err = cmp.Or(checkOwnSchema(e, table, p), checkFields(e, a.Schema.Columns), changeColumn(e, p, a))
	}
	if err != nil || table.Kind == catalog.View {
		return err
	}
	if err := e.ApplySerDe(p.Storage, table.Properties); err != nil {
		return err
	}
	return CheckColumns(&catalog.Table{Storage: *p.Storage, PartitionKeys: table.PartitionKeys})
}

// keepFilesIfAsked gives 'EXTERNAL'='TRUE' its meaning in Hive 3 for a table that Hive 4's metastore has made external
// already: a later DROP is to leave the files.
func keepFilesIfAsked(e command.Env, table *catalog.Table, p command.Part, set syntax.Properties) {
	if table.Purged && table.ActsManaged() && strings.EqualFold(set.Map()[ExternalProperty], "true") &&
		!e.Dialect(diag.Pos{}).Has(dialect.PurgesExternalFiles) {
		delete(p.Properties, catalog.Translated)
		delete(p.Properties, catalog.ExternalPurge)
	}
}

func setLocation(e command.Env, table *catalog.Table, p command.Part, location string) (err error) {
	if storage.Scheme(location) == "" && !strings.HasPrefix(location, "/") {
		return diag.Executionf("%s is not absolute. Please specify a complete absolute uri.", location)
	}
	if p.Location, err = e.Resolve(location, false); err != nil {
		return err
	}
	if p.Storage == &table.Storage && len(table.PartitionKeys) > 0 {
		return nil
	}
	return gatherFileStatistics(e, p.Location, p.Properties, false)
}

func alterBuckets(layout *catalog.Storage, a *syntax.SetBuckets) error {
	switch {
	case a.Buckets != nil:
		return setBuckets(layout, a.Buckets)
	case a.NotClustered:
		layout.Buckets, layout.BucketColumns, layout.SortColumns = 0, nil, nil
	case a.NotSorted:
		layout.SortColumns = nil
	case layout.Buckets == 0:
		return command.Refuse("Alter Table bucket number only works for bucketized table")
	default:
		layout.Buckets = a.Count
		return checkBucketCount(a.Count)
	}
	return nil
}

func setProperties(properties map[string]string, set syntax.Properties) error {
	for _, property := range set {
		if property.Key != catalog.NumRows && property.Key != catalog.RawDataSize {
			continue
		}
		if _, err := strconv.ParseInt(property.Value, 10, 64); err != nil {
			return command.Refuse("AlterTable %s failed with value %s", property.Key, property.Value)
		}
		delete(properties, catalog.StatisticsAreTrue)
	}
	maps.Copy(properties, set.Map())
	return nil
}

func unsetProperties(table *catalog.Table, p command.Part, a *syntax.UnsetProperties) error {
	properties := p.Properties
	if a.SerDe {
		properties = p.Format.Properties
	}
	for _, property := range a.Properties {
		if _, ok := properties[property.Key]; !ok && !a.IfExists && !a.SerDe {
			return command.Refuse("Please use the following syntax if not sure whether the property existed or not: "+
				"ALTER TABLE tableName UNSET TBLPROPERTIES IF EXISTS (key1, key2, ...). The following property %s does not exist in %s",
				property.Key, table.Name)
		}
	}
	for _, property := range a.Properties {
		delete(properties, property.Key)
	}
	return nil
}

// evolves reports whether a layout's files are read by ORC's rules of schema evolution, which forbid some changes.
func evolves(e command.Env, layout *catalog.Storage) bool {
	return e.Traits(layout.Format).Evolves && settings.SchemaEvolution.Get(e.Settings)
}

// ownInputs names the container that a format's serde is meant for, if there is one.
func ownInputs(e command.Env, f catalog.Format) catalog.Classes {
	if serDe := e.Formats.SerDe(f.SerDe); serDe != nil && serDe.In != nil && !serDe.Loaded {
		return serDe.In.Inputs
	}
	return nil
}

func setSerDe(e command.Env, p command.Part, a *syntax.SetSerDe) error {
	maps.Copy(p.Format.Properties, a.Properties.Map())
	if a.Class == "" {
		return nil
	}
	if evolves(e, p.Storage) && !e.Traits(p.Format).Classes.Include(a.Class) {
		return diag.Executionf("Changing SerDe (from OrcSerde) is not supported. File format may be incompatible")
	}
	p.Format.SerDe = a.Class
	return e.CheckSerDe(p.Format)
}

func setFileFormat(e command.Env, p command.Part, a *syntax.SetFileFormat) error {
	format, err := e.NamedFormat(&a.Format)
	if err != nil {
		return err
	}
	if own := ownInputs(e, p.Format); evolves(e, p.Storage) && own.Include(p.Format.Input) && !own.Include(format.Input) {
		return diag.Executionf("Changing file format (from ORC) is not supported")
	}
	p.Format.Input, p.Format.Output = format.Input, format.Output
	if format.SerDe != "" {
		p.Format.SerDe = format.SerDe
	}
	return nil
}
