package hms

import (
	"maps"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/hms/wire"
)

// object is a kind of record. Its number is stored.
type object int

const (
	aDatabase object = iota
	aFunction
	aTable
	aPartition
)

// key names a record.
type key struct {
	object
	catalog.TableName
	name string // of a function or a partition
}

func (k key) String() string {
	switch k.object {
	case aDatabase:
		return "the database " + k.Database
	case aFunction:
		return "the function " + k.Database + "." + k.name
	case aPartition:
		return "the partition " + k.name + " of " + k.TableName.String()
	}
	return "the table " + k.TableName.String()
}

func tableKey(name catalog.TableName) key { return key{object: aTable, TableName: name} }

// edit is a change to one record. It has both versions, so that it can be made again or taken back, and so that the
// record can tell whether it was made.
type edit struct {
	key
	before, after wire.Record // nil where there is none
	// implied says that a partition goes with its table. The edit has no call, and is there to be taken back.
	implied bool
}

type verb int

const (
	creates verb = iota
	alters
	drops
)

func (e edit) verb() verb {
	switch {
	case e.before == nil:
		return creates
	case e.after == nil:
		return drops
	}
	return alters
}

// target is the record's key once the edit is made.
func (e edit) target() key {
	if e.object != aTable || e.after == nil {
		return e.key
	}
	return tableKey(catalog.TableName{Database: e.after[wire.TableDatabase].Text, Table: e.after[wire.TableName].Text})
}

func (e edit) renames() bool { return e.target() != e.key }

// swapsPointer reports whether the edit commits to a table whose record points to its metadata. Another engine may
// build on that at once.
func (e edit) swapsPointer() bool {
	return e.verb() == alters && e.pointer(e.before) != "" && e.pointer(e.after) != e.pointer(e.before)
}

// The fields that the kinds of record with files have under different numbers.
var (
	storageField    = map[object]int16{aTable: wire.TableStorage, aPartition: wire.PartitionStorage}
	propertiesField = map[object]int16{aTable: wire.TableProperties, aPartition: wire.PartitionProperties}
	createdField    = map[object]int16{aTable: wire.TableCreated, aPartition: wire.PartitionCreated}
)

func (o object) hasFiles() bool { return o == aTable || o == aPartition }

func (o object) properties(r wire.Record) map[string]string { return r[propertiesField[o]].TextMap() }
func (o object) pointer(r wire.Record) string               { return o.properties(r)[catalog.PointerProperty] }

func (o object) location(r wire.Record) string {
	return wire.PathOf(r[storageField[o]].Fields[wire.StorageLocation].Text)
}

// isSuccessor reports whether a record is that of another table or partition, made since in the place of an old one.
func (o object) isSuccessor(r, old wire.Record) bool {
	return !o.hasFiles() || r[createdField[o]].Number != old[createdField[o]].Number ||
		o == aTable && len(r[wire.TablePartitionKeys].Items) != len(old[wire.TablePartitionKeys].Items)
}

// isUnwritten reports whether nobody has written to a table or partition since its record was sent as another one.
// The service adds to what it is sent, but keeps these properties, and a write changes one of them.
func (o object) isUnwritten(r, sent wire.Record) bool {
	now, then := o.properties(r), o.properties(sent)
	return o.location(r) == o.location(sent) &&
		!slices.ContainsFunc([]string{catalog.LastDDLTime, catalog.TotalSize, catalog.PointerProperty}, func(name string) bool {
			return then[name] != "" && now[name] != then[name]
		})
}

// sameRecord ignores the order within maps, which the service does not keep.
func sameRecord(a, b wire.Record) bool {
	return (a == nil) == (b == nil) && maps.EqualFunc(a, b, sameValue)
}

func sameValue(a, b wire.Value) bool {
	if a.Kind == thrift.MAP && a.Key == thrift.STRING {
		return maps.Equal(a.TextMap(), b.TextMap())
	}
	return a.Number == b.Number && a.Text == b.Text && maps.EqualFunc(a.Fields, b.Fields, sameValue) && slices.EqualFunc(a.Items, b.Items, sameValue)
}

// batches divides edits into those that share a call.
func batches(edits []edit) (all [][]edit) {
	for len(edits) > 0 {
		first, n := edits[0], 1
		for first.object == aPartition && n < min(len(edits), partitionsPerCall) && edits[n].object == aPartition &&
			edits[n].TableName == first.TableName && edits[n].verb() == first.verb() && edits[n].implied == first.implied {
			n++
		}
		all, edits = append(all, edits[:n]), edits[n:]
	}
	return all
}

// callFor is the method and the arguments that make a batch. Files are package warehouse's to delete, and statistics its to count.
func callFor(batch []edit, checksPointer bool) (method string, args []wire.Value) {
	e, keepFiles := batch[0], wire.Boolean(false)
	database, table, after := wire.Text(e.Database), wire.Text(e.Table), wire.Structure(e.after)
	options := map[string]string{"DO_NOT_UPDATE_STATS": "true"}
	if pointer := e.pointer(e.before); checksPointer && e.object == aTable && pointer != "" { // older services ignore this
		options["expected_parameter_key"], options["expected_parameter_value"] = catalog.PointerProperty, pointer
	}
	context := wire.Structure(wire.Record{1: wire.TextMap(options)})
	partitions := wire.List(thrift.STRUCT, batch, func(e edit) wire.Value { return wire.Structure(e.after) })
	type action struct {
		object
		verb
	}
	switch (action{e.object, e.verb()}) {
	case action{aDatabase, creates}:
		return "create_database", []wire.Value{after}
	case action{aDatabase, alters}:
		return "alter_database", []wire.Value{database, after}
	case action{aDatabase, drops}:
		return "drop_database", []wire.Value{database, keepFiles, wire.Boolean(false)}
	case action{aFunction, creates}:
		return "create_function", []wire.Value{after}
	case action{aFunction, drops}:
		return "drop_function", []wire.Value{database, wire.Text(e.name)}
	case action{aTable, creates}:
		return "create_table", []wire.Value{after}
	case action{aTable, alters}:
		return "alter_table_with_environment_context", []wire.Value{database, table, after, context}
	case action{aTable, drops}:
		return "drop_table", []wire.Value{database, table, keepFiles}
	case action{aPartition, creates}:
		return "add_partitions", []wire.Value{partitions}
	case action{aPartition, alters}:
		return "alter_partitions_with_environment_context", []wire.Value{database, table, partitions, context}
	}
	const inDatabase, inTable, named, deleteData, ifExists, needResult = 1, 2, 3, 4, 5, 8
	names := wire.List(thrift.STRING, batch, func(e edit) wire.Value { return wire.Text(e.name) })
	return "drop_partitions_req", []wire.Value{wire.Structure(wire.Record{
		inDatabase: database, inTable: table, named: wire.Structure(wire.Record{1: names}),
		deleteData: keepFiles, ifExists: wire.Boolean(true), needResult: wire.Boolean(false),
	})}
}
