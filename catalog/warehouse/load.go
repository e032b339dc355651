package warehouse

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
)

// delivery is one staged folder on its way to one destination.
type delivery struct {
	staging *Staging
	folder  stagedFolder
	*Loaded
	before *catalog.Partition // as it was, if it existed
}

// deliveries pairs the staged folders with their destinations, as the metastore has them now.
// Those with one destination share a record.
func (tx committer) deliveries() ([]delivery, error) {
	var all []delivery
	for _, staging := range tx.stagings {
		if staging.listedIn != "" {
			continue
		}
		if staging.directory != "" {
			all = append(all, delivery{
				staging: staging, folder: stagedFolder{path: staging.Dir}, Loaded: &Loaded{Location: staging.directory},
			})
			continue
		}
		some, err := tx.tableDeliveries(staging)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	// A folder must be emptied before anything is put in a folder below it.
	slices.SortStableFunc(all, func(a, b delivery) int { return strings.Compare(a.Location, b.Location) })
	for i := 1; i < len(all); i++ {
		if a, b := all[i-1], all[i]; a.Location == b.Location && a.sameRecord(b) {
			all[i].Loaded = a.Loaded
		}
	}
	return all, nil
}

func (d delivery) sameRecord(e delivery) bool {
	return d.Table != nil && e.Table != nil && d.Table.Name == e.Table.Name && slices.Equal(d.folder.values, e.folder.values)
}

func (tx committer) tableDeliveries(staging *Staging) (deliveries []delivery, err error) {
	write := staging.write
	table, err := tx.destination(write)
	if table == nil {
		return nil, err
	}
	partitioned := len(table.PartitionKeys) > 0
	if !partitioned {
		table = table.Clone()
		deliveries = []delivery{{staging: staging, folder: stagedFolder{path: staging.Dir}, Loaded: &Loaded{Location: table.Location}}}
	} else if deliveries, err = tx.partitionDeliveries(staging, table); err != nil {
		return nil, err
	}
	if partitioned && write.Whole {
		if err := tx.dropUnwritten(table, deliveries); err != nil {
			return nil, err
		}
	}
	after := table
	if write.Commit != nil {
		after, err = write.Commit(table, lists.Map(deliveries, func(d delivery) Move { return Move{d.folder.path, d.Location} }))
		if err != nil {
			return nil, err
		}
	}
	for _, d := range deliveries {
		d.Table = after
	}
	if partitioned && (write.Create || after != table) {
		tx.PutTable(after)
	}
	if partitioned && write.Create {
		tx.MakeFolder(table.Location)
	}
	return deliveries, nil
}

func (tx committer) dropUnwritten(table *catalog.Table, deliveries []delivery) error {
	written := map[string]bool{}
	for _, d := range deliveries {
		written[d.Location] = true
	}
	partitions, err := tx.AllPartitions(table)
	removal := Removal{Operation: "OVERWRITE", Manner: Dropping, Table: table}
	for _, partition := range partitions {
		if !written[partition.Location] {
			removal.Partitions, removal.Paths = append(removal.Partitions, partition), append(removal.Paths, partition.Location)
			tx.Prune(table.Location, partition.Location)
		}
	}
	if len(removal.Paths) > 0 {
		tx.Remove(removal)
		tx.DropPartitions(table, removal.Partitions...)
	}
	return err
}

func (tx committer) partitionDeliveries(staging *Staging, table *catalog.Table) ([]delivery, error) {
	folders, existing, err := tx.stagedPartitions(staging, table)
	if err != nil {
		return nil, err
	}
	var deliveries []delivery
	for i, before := range existing {
		if before != nil && staging.write.IfNotExists {
			continue
		}
		partition, err := tx.partitionAfter(staging.write, table, folders[i].values, before)
		if err != nil {
			return nil, err
		}
		deliveries = append(deliveries, delivery{
			staging, folders[i], &Loaded{Partition: partition, Location: partition.Location}, before,
		})
	}
	return deliveries, nil
}

// stagedPartitions returns the staged folders, each with the partition that it is for, or nil if that is new.
func (tx committer) stagedPartitions(staging *Staging, table *catalog.Table) ([]stagedFolder, []*catalog.Partition, error) {
	folders, err := staging.folders(tx.Files())
	if err != nil {
		return nil, nil, err
	}
	values := make([][]string, len(folders))
	for i, folder := range folders {
		values[i] = folder.values
	}
	existing, err := tx.Partitions(table, values)
	return folders, existing, err
}

// present reads a table again under its exclusive lock. It returns nil if there is nothing to do.
func (tx committer) present(write TableWrite) (*catalog.Table, error) {
	planned := write.Table
	table, err := tx.TableOfKind(planned.Name, planned.Temporary)
	switch missing := errors.Is(err, ErrNotFound); {
	case missing && write.Create:
		if _, err := tx.Database(planned.Name.Database); err != nil {
			return nil, fmt.Errorf("database %s: %w", planned.Name.Database, err)
		}
		return planned, nil
	case missing:
		return nil, fmt.Errorf("table %s was dropped while the statement ran", planned.Name)
	case err != nil || (write.Create && write.IfNotExists):
		return nil, err
	case write.Create:
		return nil, fmt.Errorf("table %s already exists", planned.Name)
	}
	return table, nil
}

// destination is present for a table that must still have the layout in which its files were written.
func (tx committer) destination(write TableWrite) (*catalog.Table, error) {
	table, err := tx.present(write)
	if table == nil || write.Create {
		return table, err
	}
	planned := write.Table
	sameType := func(a, b catalog.Column) bool { return a.Type.Equal(b.Type) }
	if !SameFormat(table.Format, planned.Format) || table.Buckets != planned.Buckets ||
		len(table.Columns) != len(planned.Columns) && !HasSchemaFile(table) ||
		!slices.EqualFunc(table.PartitionKeys, planned.PartitionKeys, sameType) {
		return nil, fmt.Errorf("table %s was altered while the statement ran", planned.Name)
	}
	return table, nil
}

// HasSchemaFile reports whether a table's columns are in a file, which may have changed since they were recorded.
func HasSchemaFile(table *catalog.Table) bool {
	const key = "avro.schema.url"
	return table.Properties[key] != "" || table.Format.Properties[key] != ""
}

// CheckSparkFormat refuses a table that Spark has made, if its record says nothing true of its files.
func CheckSparkFormat(table *catalog.Table) error {
	if provider := table.Properties["spark.sql.sources.provider"]; provider != "" && strings.Contains(table.Format.Input, "SequenceFile") {
		return fmt.Errorf("Spark keeps %s as %s in a way of its own, which Hive cannot read either", table.Name, provider)
	}
	return nil
}

// SameFormat reports whether two formats read files alike.
func SameFormat(a, b catalog.Format) bool {
	return a.SameClasses(b) && maps.Equal(a.Properties, b.Properties)
}

// NewPartition returns the record of a partition in its usual folder, with the table's present layout.
func NewPartition(table *catalog.Table, values []string) *catalog.Partition {
	now := time.Now().Unix()
	partition := &catalog.Partition{
		Values: values, Storage: table.Storage, Created: now,
		Properties: map[string]string{catalog.LastDDLTime: strconv.FormatInt(now, 10)},
	}
	partition.SkewedLocations = nil
	if table.Kind != catalog.View {
		partition.Location = storage.Join(table.Location, catalog.PartitionName(table.PartitionKeys, values))
	}
	return partition
}

// CheckPartitionValues refuses values for a new partition that the settings do not allow.
func (tx *Tx) CheckPartitionValues(values []string) error {
	pattern := settings.PartitionWhitelist.Get(tx.values)
	if pattern == "" {
		return nil
	}
	for _, value := range values {
		if allowed, err := regexp.MatchString("^(?:"+pattern+")$", value); err != nil {
			return fmt.Errorf("%s: %w", settings.PartitionWhitelist.Name, err)
		} else if !allowed {
			return fmt.Errorf("partition value '%s' contains a character not matched by whitelist pattern '%s'", value, pattern)
		}
	}
	return nil
}

// ArchivedProperty is "true" for a partition that takes no writes.
const ArchivedProperty = "is_archived"

// IsArchived reports whether a partition has [ArchivedProperty].
func IsArchived(partition *catalog.Partition) bool {
	return partition.Properties[ArchivedProperty] == "true"
}

// partitionAfter is a partition's record after a write. As in Hive, one that exists takes the format that was
// written and the table's buckets, and keeps its own columns and location.
func (tx committer) partitionAfter(
	write TableWrite, table *catalog.Table, values []string, before *catalog.Partition,
) (*catalog.Partition, error) {
	if before == nil {
		return NewPartition(table, values), tx.CheckPartitionValues(values)
	}
	if IsArchived(before) {
		return nil, fmt.Errorf("cannot write to the archived partition %s of %s: UNARCHIVE it first", catalog.PartitionName(table.PartitionKeys, values), table.Name)
	}
	after := before.Clone()
	if write.Rewrite || write.KeepFormat {
		return after, nil
	}
	after.Format = table.Format
	if own, ok := write.Spellings[catalog.PartitionName(table.PartitionKeys[len(write.Static):], values[len(write.Static):])]; ok {
		after.Format.Properties = own
	}
	if !write.Overwrite && (!before.Format.SameClasses(table.Format) || write.Spellings != nil && !SameFormat(before.Format, after.Format)) {
		files, err := storage.DataFiles(tx.Files(), before.Location)
		if err != nil {
			return nil, err
		}
		if len(files) > 0 {
			return nil, fmt.Errorf("cannot add to partition %s of %s, whose files have another format than the table now has: overwrite it",
				catalog.PartitionName(table.PartitionKeys, values), table.Name)
		}
	}
	after.Buckets, after.BucketColumns, after.SortColumns = table.Buckets, table.BucketColumns, table.SortColumns
	return after, nil
}

// planDeliveries plans the moves of all staged files, and the records that describe them.
func (tx committer) planDeliveries(p *plan, deliveries []delivery) ([]Loaded, error) {
	// Destinations are emptied first, so that a file which is loaded over itself is in the trash with the others.
	for i, d := range deliveries {
		if d.replaces() && (i == 0 || deliveries[i-1].Location != d.Location) {
			var err error
			if d.Replaced, err = p.remove(d.removal()); err != nil {
				return nil, err
			}
		}
	}
	for _, staging := range tx.stagings {
		if _, err := p.remove(staging.sources(staging.taken...)); err != nil {
			return nil, err
		}
	}
	p.appends = len(deliveries) == 1 && len(tx.edits.lasting) == 0 && deliveries[0].onlyAppends()
	for _, d := range deliveries {
		if err := tx.planDelivery(p, d); err != nil {
			return nil, err
		}
	}
	var loaded []Loaded
	partitions := map[*catalog.Table][]*catalog.Partition{}
	for i, d := range deliveries {
		if i > 0 && d.Loaded == deliveries[i-1].Loaded {
			continue
		}
		loaded = append(loaded, *d.Loaded)
		if d.Partition != nil {
			partitions[d.Table] = append(partitions[d.Table], d.Partition)
		} else if d.Table != nil {
			tx.PutTable(d.Table)
		}
	}
	for table, written := range partitions {
		tx.PutPartitions(table, written...)
	}
	return loaded, nil
}

// replaces reports whether the destination is emptied first. As in Hive, that of a table made from a query is.
func (d delivery) replaces() bool {
	return !d.staging.adds && (d.Table == nil || d.staging.write.Overwrite || d.staging.write.Create)
}

func (d delivery) removal() Removal {
	removal := Removal{Operation: "OVERWRITE", Paths: []string{d.Location}, KeepFolder: true}
	if d.staging.write.Create {
		removal.Manner = Creating
		return removal
	}
	removal.Table = d.staging.write.Table
	if d.before != nil {
		removal.Partitions = []*catalog.Partition{d.before}
	} else if d.Partition != nil {
		removal.Added = []*catalog.Partition{d.Partition.Clone()}
	}
	return removal
}

func (tx committer) planDelivery(p *plan, d delivery) error {
	if err := p.stageStranded(d.staging, d.Location); err != nil {
		return err
	}
	target, first := p.target(d.Location)
	believed := d.properties()
	if tx.w.config.Foreign { // other engines replace files and leave the counts
		believed = nil
	}
	if err := p.survey(target, believed); err != nil {
		return err
	}
	wasEmpty := target.files == 0
	if d.Table != nil && d.Table.Enabled("immutable") && !wasEmpty && first {
		return diag.Semanticf(diag.ImmutableTable, diag.Pos{}, "Inserting into a non-empty immutable table is not allowed %s", d.Table.Name)
	}
	added, err := p.deliver(d.folder.path, d.staging.direct, target)
	if err != nil || d.Table == nil {
		return err
	}
	tx.recordStatistics(d, target, added, wasEmpty)
	return nil
}

// properties are those that hold the destination's statistics.
func (d delivery) properties() map[string]string {
	switch {
	case d.Partition != nil:
		return d.Partition.Properties
	case d.Table != nil:
		return d.Table.Properties
	}
	return nil
}

func (tx committer) recordStatistics(d delivery, target *target, added int64, wasEmpty bool) {
	write, properties := d.staging.write, d.properties()
	counts, counted := d.staging.countsOf(d.folder)
	statistics := &d.Table.Statistics
	if d.Partition != nil {
		statistics = &d.Partition.Statistics
	}
	*statistics = catalog.Statistics{}
	if write.Rewrite {
		counts, counted = RowCounts(properties, d.Replaced)
	} else if !wasEmpty {
		old, known := RowCounts(properties, target.size-added)
		counts, counted = Counts{counts.Rows + old.Rows, counts.RawBytes + old.RawBytes}, counted && known
	}
	SetFileStatistics(properties, target.files, target.size)
	if write.Bucketed && wasEmpty {
		statistics.Buckets = d.Table.SealBuckets(target.files, target.size, time.Now())
	}
	if counted && settings.StatsAutogather.Get(tx.values) {
		SetRowStatistics(properties, counts)
	} else {
		delete(properties, catalog.StatisticsAreTrue)
	}
}
