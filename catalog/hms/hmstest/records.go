package hmstest

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/storage"
)

type records struct {
	hive4     bool
	databases map[string]wire.Record
	tables    map[catalog.TableName]*table
}

type table struct {
	record     wire.Record
	partitions map[string]wire.Record
}

func newRecords(options Options) records {
	root := wire.EncodeDatabase(&catalog.Database{Name: catalog.DefaultDatabase, Location: options.Root}, nil)
	return records{options.Hive4, map[string]wire.Record{catalog.DefaultDatabase: root}, map[catalog.TableName]*table{}}
}

// Edit changes the properties of a table of the default database, or of one of its partitions, and returns them.
func (s *Service) Edit(name, partition string, change func(properties map[string]string)) map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.tables[catalog.TableName{Database: catalog.DefaultDatabase, Table: name}]
	edit := func(r wire.Record, field int16) (wire.Record, map[string]string) {
		properties := r[field].TextMap()
		change(properties)
		return r.With(wire.Record{field: wire.TextMap(properties)}), properties
	}
	var properties map[string]string
	if partition == "" {
		t.record, properties = edit(t.record, wire.TableProperties)
	} else {
		t.partitions[partition], properties = edit(t.partitions[partition], wire.PartitionProperties)
	}
	return properties
}

func nameOf(database, table wire.Value) catalog.TableName {
	return catalog.TableName{Database: database.Text, Table: table.Text}
}

func inField(v wire.Value) wire.Value { return wire.Structure(wire.Record{1: v}) }

func (r records) call(method string, args wire.Record) (none wire.Value, _ error) {
	first := args[1].Fields
	switch method {
	case "set_ugi", "get_functions":
		return wire.Texts(nil), nil
	case "get_all_databases":
		return wire.Texts(slices.Collect(maps.Keys(r.databases))), nil
	case "get_database":
		if r.databases[args[1].Text] == nil {
			return none, Refusal{1, "no such database"}
		}
		return wire.Structure(r.databases[args[1].Text]), nil
	case "create_database":
		r.databases[first[wire.DatabaseName].Text] = first
	case "drop_database":
		delete(r.databases, args[1].Text)
	case "get_table_meta":
		var entries []wire.Record
		for _, t := range r.tables {
			entries = append(entries, wire.Record{1: t.record[wire.TableDatabase], 2: t.record[wire.TableName], 3: t.record[wire.TableKind]})
		}
		return wire.Records(entries), nil
	case "get_table_objects_by_name_req":
		var found []wire.Record
		for _, name := range first[2].Items {
			if t := r.tables[nameOf(first[1], name)]; t != nil {
				found = append(found, t.record)
			}
		}
		return inField(wire.Records(found)), nil
	case "create_table":
		return none, r.createTable(first)
	case "add_partitions":
		p := args[1].Items[0].Fields
		return r.onTable(method, nameOf(p[wire.PartitionDatabase], p[wire.PartitionTable]), args)
	case "get_table_req", "drop_partitions_req":
		return r.onTable(method, nameOf(first[1], first[2]), args)
	case "alter_table_with_environment_context", "drop_table", "get_partition_names", "get_partitions", "get_partitions_by_names",
		"alter_partitions_with_environment_context":
		return r.onTable(method, nameOf(args[1], args[2]), args)
	default:
		return none, errNoMethod
	}
	return none, nil
}

func (r records) createTable(record wire.Record) error {
	name := nameOf(record[wire.TableDatabase], record[wire.TableName])
	if r.tables[name] != nil {
		return Refusal{1, "Table already exists"}
	}
	record[wire.TableCreated] = wire.Integer(time.Now().Unix())
	if properties := record[wire.TableProperties].TextMap(); r.hive4 && record[wire.TableKind].Text == string(catalog.Managed) {
		properties["EXTERNAL"], properties[catalog.ExternalPurge], properties[catalog.Translated] = "TRUE", "TRUE", "TRUE"
		record[wire.TableKind], record[wire.TableProperties] = wire.Text(string(catalog.External)), wire.TextMap(properties)
	}
	if r.hive4 {
		record[25] = wire.Long(1)
	}
	r.tables[name] = &table{record, map[string]wire.Record{}}
	return nil
}

func (r records) onTable(method string, name catalog.TableName, args wire.Record) (none wire.Value, _ error) {
	t := r.tables[name]
	if t == nil {
		return none, Refusal{2, name.String() + " table not found"}
	}
	switch method {
	case "get_table_req":
		return inField(wire.Structure(t.record)), nil
	case "alter_table_with_environment_context":
		if r.hive4 && args[4].Fields[1].TextMap()["expected_parameter_key"] != "" {
			return none, Refusal{2, "ERROR 42818: Comparisons between 'CLOB (UCS_BASIC)' and 'CLOB (UCS_BASIC)' are not supported"}
		}
		return none, r.alterTable(name, t, args[3].Fields)
	case "drop_table":
		delete(r.tables, name)
	case "get_partition_names":
		return wire.Texts(slices.Collect(maps.Keys(t.partitions))), nil
	case "get_partitions":
		return wire.Records(slices.Collect(maps.Values(t.partitions))), nil
	case "get_partitions_by_names":
		var found []wire.Record
		for _, name := range args[3].Texts() {
			if p := t.partitions[name]; p != nil {
				found = append(found, p)
			}
		}
		return wire.Records(found), nil
	case "add_partitions":
		return none, t.put(args[1].Items, false)
	case "alter_partitions_with_environment_context":
		return none, t.put(args[3].Items, true)
	case "drop_partitions_req":
		for _, name := range args[1].Fields[3].Fields[1].Texts() {
			delete(t.partitions, name)
		}
	}
	return none, nil
}

func (t *table) put(partitions []wire.Value, exist bool) error {
	keys, err := wire.DecodeColumns(t.record[wire.TablePartitionKeys])
	named := map[string]wire.Record{}
	for _, p := range partitions {
		name := catalog.PartitionName(keys, p.Fields[wire.PartitionValues].Texts())
		if named[name] = p.Fields; (t.partitions[name] != nil) != exist {
			return Refusal{2, "Partition already exists, or does not: " + name}
		}
	}
	maps.Copy(t.partitions, named)
	return err
}

func locationIn(r wire.Record, field int16) string {
	return wire.PathOf(r[field].Fields[wire.StorageLocation].Text)
}

func movedTo(r wire.Record, field int16, location string) wire.Record {
	return r.With(wire.Record{field: wire.Structure(r[field].Fields.With(wire.Record{wire.StorageLocation: wire.Text(storage.URI(location))}))})
}

// alterTable moves a renamed table's folder if it is in the usual place and stays there, or if Hive 4 made it external.
func (r records) alterTable(name catalog.TableName, t *table, record wire.Record) error {
	renamed := nameOf(record[wire.TableDatabase], record[wire.TableName])
	if renamed != name && r.tables[renamed] != nil {
		return Refusal{1, "new table already exists"}
	}
	usual := func(name catalog.TableName) string {
		return storage.Join(wire.DecodeDatabase(r.databases[name.Database]).Location, name.Table)
	}
	from, to := locationIn(t.record, wire.TableStorage), usual(renamed)
	managed := record[wire.TableKind].Text == string(catalog.Managed) && from == usual(name) && from == locationIn(record, wire.TableStorage)
	if renamed != name && (managed || record[wire.TableProperties].TextMap()[catalog.Translated] != "") {
		if _, err := os.Stat(to); err == nil || os.Rename(from, to) != nil {
			return Refusal{1, "New location for this table already exists"}
		}
		record = movedTo(record, wire.TableStorage, to)
		for key, p := range t.partitions {
			t.partitions[key] = movedTo(p, wire.PartitionStorage, strings.Replace(locationIn(p, wire.PartitionStorage), from, to, 1))
		}
	}
	delete(r.tables, name)
	t.record, r.tables[renamed] = record, t
	return nil
}
