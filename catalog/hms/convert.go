package hms

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/types"
)

// The numbers of fields in Hive's hive_metastore.thrift.
const (
	columnName, columnType, columnComment = 1, 2, 3
	orderColumn, orderAscending           = 1, 2
	serDeClass, serDeProperties           = 2, 3
	skewColumns, skewValues, skewFolders  = 1, 2, 3

	databaseName, databaseComment, databaseLocation, databaseProperties = 1, 2, 3, 4
	databaseOwner, databaseOwnerType, databaseManagedLocation           = 6, 7, 10

	storageColumns, storageLocation, storageInput, storageOutput         = 1, 2, 3, 4
	storageBuckets, storageSerDe, storageBucketColumns, storageSortOrder = 6, 7, 8, 9
	storageProperties, storageSkew, storageSkewedAsFolders               = 10, 11, 12

	tableName, tableDatabase, tableOwner, tableCreated = 1, 2, 3, 4
	tableStorage, tablePartitionKeys, tableProperties  = 7, 8, 9
	tableViewText, tableExpandedViewText, tableKind    = 10, 11, 12

	entryDatabase, entryName, entryKind = 1, 2, 3

	partitionValues, partitionDatabase, partitionTable, partitionCreated = 1, 2, 3, 4
	partitionStorage, partitionProperties                                = 6, 7
)

// ownerTypes is Hive's enumeration PrincipalType.
var ownerTypes = []string{"", "USER", "ROLE", "GROUP"}

func ownerType(word string) value { return integer(int64(max(slices.Index(ownerTypes, word), 1))) }

// enumerated is the first of the names for a number that it does not know.
func enumerated[T any](names []T, v value) T {
	if v.number < 0 || v.number >= int64(len(names)) {
		return names[0]
	}
	return names[v.number]
}

// pathOf turns Hadoop's spelling of a location into package storage's.
func pathOf(location string) string {
	if location == "" {
		return ""
	}
	if _, path := storage.Split(location); storage.Scheme(location) == "file" {
		return storage.Join(path)
	}
	return storage.Join(location)
}

// locationOf keeps the service's spelling of a location that has not changed, lest it take the table for moved.
func locationOf(path string, old value) value {
	if path == pathOf(old.text) {
		return old
	}
	return optional(storage.URI(path))
}

func decodeDatabase(r record) *catalog.Database {
	return &catalog.Database{
		Name: r[databaseName].text, Comment: r[databaseComment].text, Location: pathOf(r[databaseLocation].text),
		Owner: r[databaseOwner].text, OwnerType: enumerated(ownerTypes, r[databaseOwnerType]), Properties: r[databaseProperties].textMap(),
		ManagedLocation: pathOf(r[databaseManagedLocation].text),
	}
}

func encodeDatabase(d *catalog.Database, old record) record {
	return old.with(record{
		databaseName: text(d.Name), databaseComment: optional(d.Comment), databaseLocation: locationOf(d.Location, old[databaseLocation]),
		databaseProperties: textMap(metastore.PackDatabase(d)), databaseOwner: optional(d.Owner),
		databaseOwnerType: ownerType(d.OwnerType), databaseManagedLocation: locationOf(d.ManagedLocation, old[databaseManagedLocation]),
	})
}

func decodeColumns(v value) (columns []catalog.Column, err error) {
	for _, item := range v.items {
		c := catalog.Column{Name: strings.ToLower(item.fields[columnName].text), Comment: item.fields[columnComment].text}
		if c.Type, err = types.Parse(item.fields[columnType].text); err != nil {
			return nil, unsupported(fmt.Sprintf("its column %s has the type %s", c.Name, item.fields[columnType].text))
		}
		columns = append(columns, c)
	}
	return columns, nil
}

// encodeColumns keeps the service's spelling of columns that have not changed, such as the capitals in a STRUCT.
func encodeColumns(columns []catalog.Column, old value) value {
	if before, err := decodeColumns(old); err == nil && len(before) > 0 && reflect.DeepEqual(before, columns) {
		return old
	}
	return list(thrift.STRUCT, columns, func(c catalog.Column) value {
		return structure(record{}.with(record{
			columnName: text(c.Name), columnType: text(c.Type.String()), columnComment: optional(c.Comment),
		}))
	})
}

func decodeStorage(r record) (s catalog.Storage, err error) {
	serDe, skew := r[storageSerDe].fields, r[storageSkew].fields
	if serDe == nil {
		return s, errors.New("the record has no storage descriptor")
	}
	s = catalog.Storage{
		Location: pathOf(r[storageLocation].text),
		Format: catalog.Format{
			Input: r[storageInput].text, Output: r[storageOutput].text,
			SerDe: serDe[serDeClass].text, Properties: serDe[serDeProperties].textMap(),
		},
		Buckets: int(max(r[storageBuckets].number, 0)), BucketColumns: r[storageBucketColumns].texts(),
		SkewedColumns: skew[skewColumns].texts(), SkewedAsDirectories: r[storageSkewedAsFolders].number != 0,
	}
	for _, order := range r[storageSortOrder].items {
		s.SortColumns = append(s.SortColumns, catalog.SortColumn{
			Name: order.fields[orderColumn].text, Descending: order.fields[orderAscending].number == 0,
		})
	}
	for _, values := range skew[skewValues].items {
		s.SkewedValues = append(s.SkewedValues, values.texts())
	}
	s.Columns, err = decodeColumns(r[storageColumns])
	return s, err
}

func encodeStorage(s catalog.Storage, old record) value {
	noFolders := record{skewFolders: {kind: thrift.MAP, key: thrift.LIST, item: thrift.STRING}}
	return structure(record{storageProperties: textMap(nil)}.with(old).with(record{
		storageColumns: encodeColumns(s.Columns, old[storageColumns]), storageLocation: locationOf(s.Location, old[storageLocation]),
		storageInput: optional(s.Format.Input), storageOutput: optional(s.Format.Output),
		storageSerDe: structure(old[storageSerDe].fields.with(record{serDeClass: optional(s.Format.SerDe),
			serDeProperties: textMap(s.Format.Properties)})),
		storageBuckets: integer(int64(cmp.Or(s.Buckets, -1))), storageBucketColumns: texts(s.BucketColumns),
		storageSortOrder: list(thrift.STRUCT, s.SortColumns, func(c catalog.SortColumn) value {
			return structure(record{orderColumn: text(c.Name), orderAscending: integer(boolean(!c.Descending).number)})
		}),
		storageSkew: structure(noFolders.with(old[storageSkew].fields).with(record{
			skewColumns: texts(s.SkewedColumns), skewValues: list(thrift.LIST, s.SkewedValues, texts),
		})),
		storageSkewedAsFolders: boolean(s.SkewedAsDirectories),
	}))
}

// unsupported says why hivesh must keep its hands off a table.
type unsupported string

func (u unsupported) Error() string { return string(u) }
func (unsupported) Unwrap() error   { return errors.ErrUnsupported }

// checkSupported refuses a table whose rows are not simply those of the files in its folder.
func checkSupported(t *catalog.Table) error {
	provider := t.Properties["spark.sql.sources.provider"]
	switch {
	case t.Kind != catalog.Managed && t.Kind != catalog.External && t.Kind != catalog.View:
		return unsupported("it is a " + string(t.Kind))
	case t.Enabled(catalog.Transactional):
		return unsupported("it is transactional, and hivesh takes no part in Hive's transactions")
	case t.Pointer() != "" || t.Properties["iceberg.catalog"] == "location_based_table": // its metadata says which files it has
		return nil
	case t.Properties[catalog.HandlerProperty] != "":
		return unsupported("it is kept by " + t.Properties[catalog.HandlerProperty])
	case t.Properties["table_type"] != "":
		return unsupported("it is a table of " + t.Properties["table_type"])
	case provider != "" && strings.Contains(t.Format.Input, "SequenceFile"):
		return unsupported("Spark keeps it as " + provider + " in a way of its own, which Hive cannot read either")
	}
	return nil
}

func decodeTable(r record) (t *catalog.Table, err error) {
	t = &catalog.Table{
		Name: catalog.TableName{Database: strings.ToLower(r[tableDatabase].text), Table: strings.ToLower(r[tableName].text)},
		Kind: catalog.TableKind(r[tableKind].text), Properties: r[tableProperties].textMap(),
		Owner: r[tableOwner].text, Created: r[tableCreated].number,
	}
	if t.Storage, err = decodeStorage(r[tableStorage].fields); err != nil {
		return nil, err
	}
	if err := metastore.UnpackTable(t); err != nil {
		return nil, err
	}
	if t.Kind == catalog.View {
		// Hive's expanded text names each table with its database.
		t.ViewText, t.ViewDatabase = cmp.Or(r[tableExpandedViewText].text, r[tableViewText].text), cmp.Or(t.ViewDatabase, t.Name.Database)
	}
	t.PartitionKeys, err = decodeColumns(r[tablePartitionKeys])
	return t, err
}

func encodeTable(t *catalog.Table, old record) record {
	changes := record{
		tableName: text(t.Name.Table), tableDatabase: text(t.Name.Database),
		tableOwner: optional(t.Owner), tableCreated: integer(t.Created),
		tableStorage:       encodeStorage(t.Storage, old[tableStorage].fields),
		tablePartitionKeys: encodeColumns(t.PartitionKeys, old[tablePartitionKeys]),
		tableProperties:    textMap(metastore.PackTable(t)), tableKind: text(string(t.Kind)),
	}
	if t.ViewText != old[tableExpandedViewText].text {
		changes[tableViewText], changes[tableExpandedViewText] = optional(t.ViewText), optional(t.ViewText)
	}
	return old.with(changes)
}

func decodePartition(r record) (p *catalog.Partition, err error) {
	p = &catalog.Partition{
		Values: r[partitionValues].texts(), Properties: r[partitionProperties].textMap(), Created: r[partitionCreated].number,
	}
	if p.Storage, err = decodeStorage(r[partitionStorage].fields); err != nil {
		return nil, err
	}
	return p, metastore.UnpackPartition(p)
}

func encodePartition(table catalog.TableName, p *catalog.Partition, old record) record {
	return old.with(record{
		partitionValues: texts(p.Values), partitionDatabase: text(table.Database),
		partitionTable: text(table.Table), partitionCreated: integer(p.Created),
		partitionStorage: encodeStorage(p.Storage, old[partitionStorage].fields), partitionProperties: textMap(metastore.PackPartition(p)),
	})
}
