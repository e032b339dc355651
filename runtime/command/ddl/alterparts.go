package ddl

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
)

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
