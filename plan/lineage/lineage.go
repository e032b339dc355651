// Package lineage says what a statement touches, as plain data: the tables and paths that it reads and writes, and the
// columns from which each written column comes.
//
// It reads the plan as it was bound, before the optimizer folds a column away. A view stays a step of its own, though
// the plan holds its query in its place.
package lineage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/logical"
)

// Dataset is a table, a view or a path. The zero value stands for the rows that go to the user.
type Dataset struct {
	Table     catalog.TableName
	Path      string
	Temporary bool
}

// DatasetOf names a table, or the path of a directory or of FROM 'path'.
func DatasetOf(table *catalog.Table) Dataset {
	if table.Aspect != nil {
		table = table.Aspect.Of
	}
	if table.Name.Table == "" || strings.HasPrefix(table.Name.Database, logical.FileDatabase) {
		return Dataset{Path: table.Location}
	}
	return Dataset{Table: table.Name, Temporary: table.Temporary}
}

// String masks any secret in a URL.
func (d Dataset) String() string {
	if d.Table.Table == "" {
		return settings.Redact(d.Path)
	}
	return d.Table.String()
}

// Effects is what one statement touches. The methods that add to it do nothing to nil.
type Effects struct {
	Reads  []Read
	Writes []Write
	Views  []Write // how each view that it reads or defines comes about, inner ones first
}

// Read is a reading of rows or files. What lies below a view is read too.
type Read struct {
	Dataset
	Location string
	// Scans holds, for each time that the table is read, what is known of the partitions. It is empty if nothing is.
	Scans []Partitions
}

// Write is a change to a dataset.
type Write struct {
	Dataset
	Verb      Verb
	Location  string
	Partition Partitions // the keys that have one value
	From      []Dataset  // it stops at views
	Columns   []Column
	// Conditions holds the columns that decide which rows are written, or in what order.
	Conditions []Source
	Rows       int64 // how many a run wrote, if it Counted them
	Counted    bool
}

// Verb is a kind of write.
type Verb uint8

// The verbs.
const (
	Print    Verb = iota // the rows go to the user
	Define               // a view
	Create               // a table, with no rows
	Drop                 // a table or a view
	CreateAs             // a table, with rows
	Rename               // the one dataset of From takes this name
	Overwrite
	Append
	Change // some of the rows or partitions
)

// Fills reports whether the verb changes rows.
func (v Verb) Fills() bool { return v >= CreateAs }

// Replaces reports whether none of the earlier rows stay, in the partitions that are written.
func (v Verb) Replaces() bool { return v == CreateAs || v == Rename || v == Overwrite }

// Column is a written column and the columns that its values come from.
type Column struct {
	Name    string
	Sources []Source
}

// Source is a column that is read, and what for.
type Source struct {
	Dataset
	Column string
	Use    Use
}

// Use is what becomes of a column that is read. Where it passes several steps, the greatest counts.
type Use uint8

// The uses. Only the first three give the values.
const (
	Copied Use = iota
	Computed
	Aggregated
	Windowed // PARTITION BY or ORDER BY of a window
	Sorted
	Grouped
	Joined
	Filtered
)

func (u Use) String() string {
	return [...]string{"copy", "expression", "aggregate", "window", "sort", "group", "join", "filter"}[u]
}

// Read adds a reading of a table's rows.
func (e *Effects) Read(table *catalog.Table) {
	e.ReadDataset(DatasetOf(table), table.Location)
}

// ReadDataset adds a read, unless there is one.
func (e *Effects) ReadDataset(dataset Dataset, location string) {
	if e != nil && !slices.ContainsFunc(e.Reads, func(read Read) bool { return read.Dataset == dataset }) {
		e.Reads = append(e.Reads, Read{Dataset: dataset, Location: location})
	}
}

// Count adds the rows that a run gave a target.
func (e *Effects) Count(target *logical.Target, rows int64) {
	if e == nil {
		return
	}
	counted := writeOf(target)
	at := slices.IndexFunc(e.Writes, func(w Write) bool {
		return w.Dataset == counted.Dataset && slices.Equal(w.Partition, counted.Partition)
	})
	if at >= 0 {
		e.Writes[at].Rows, e.Writes[at].Counted = e.Writes[at].Rows+rows, true
	}
}

// Copy is a write whose columns are those of the same names in another table.
func Copy(verb Verb, from, to *catalog.Table) Write {
	source := DatasetOf(from)
	return Write{
		Dataset: DatasetOf(to), Verb: verb, Location: to.Location, From: []Dataset{source},
		Columns: lists.Map(from.AllColumns(), func(column catalog.Column) Column {
			return Column{column.Name, []Source{{Dataset: source, Column: column.Name}}}
		}),
	}
}

func compareDatasets(a, b Dataset) int {
	return cmp.Or(cmp.Compare(a.Table.Database, b.Table.Database), cmp.Compare(a.Table.Table, b.Table.Table), cmp.Compare(a.Path, b.Path))
}

// distinct sorts sources, and keeps each use of a column once. Of the uses that give values, the greatest stands for all.
func distinct(sources []Source) []Source {
	slices.SortFunc(sources, func(a, b Source) int {
		return cmp.Or(compareDatasets(a.Dataset, b.Dataset), cmp.Compare(a.Column, b.Column), cmp.Compare(b.Use, a.Use))
	})
	return slices.CompactFunc(sources, func(a, b Source) bool {
		return a.Dataset == b.Dataset && a.Column == b.Column && max(a.Use, Aggregated) == max(b.Use, Aggregated)
	})
}
