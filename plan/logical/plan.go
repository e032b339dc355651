package logical

import (
	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
)

// Plan is a statement that reads rows: a query, an INSERT or a CREATE TABLE AS SELECT.
type Plan struct {
	IDs     *IDs
	Outputs []Output // several for a multi-insert
	Shares  []Node   // what ShareScan nodes read. One may read only those before it
}

// Walk visits each node of the shares, and then of the outputs.
func (p *Plan) Walk(visit func(Node)) {
	for _, share := range p.Shares {
		Walk(share, visit)
	}
	for _, output := range p.Outputs {
		Walk(output.Input, visit)
	}
}

// Output is rows and where they go.
type Output struct {
	Input Node
	// Columns picks from Input's, and may pick one twice. For a Target they have its types: its columns, then its
	// dynamic partition keys as STRING. Otherwise their names are those of the result's header.
	Columns []Column
	Target  *Target // nil for rows that go to the user
	// Given has what the statement gives each column of a Target. It holds only until the plan is optimized.
	Given []Given
}

// Given is a value on its way into a column.
type Given struct {
	Value *eval.Expr // before it is converted to the column's type
	Name  string     // in the statement, if it has one
	Item  int        // its place in an INSERT's select list or row, from 1, or else 0
}

// Target is a table or directory that a statement writes.
type Target struct {
	// Table is the table to write. For a directory it has no name, and only says where and in which format. For CREATE
	// TABLE AS SELECT it is not in the catalog yet.
	Table     *catalog.Table
	Directory bool
	Local     bool // the directory is on the shell's own disk
	Create    bool
	Overwrite bool
	// Static holds the values of the leading partition keys, spelt as the catalog holds them. The other keys are dynamic.
	Static      []string
	IfNotExists bool
	Can         Capabilities
	// Changes marks an output of an UPDATE or a DELETE, whose partitions all exist.
	Changes bool
	// Verb is "update", "delete" or "merge", and Aspect is the branch that is written, as in db.t.aspect.
	Verb, Aspect string
	// Deletes says that the columns are those of Can.RowID, a BOOLEAN, and the partition keys as STRING. The BOOLEAN is
	// false for a row that is there only to be checked for repeats.
	Deletes bool
	// Unique refuses a row that is deleted twice. It is MERGE's check of cardinality.
	Unique bool
	// File, if it is set, is the one file that takes the rows of older files. Any ids that they have follow their columns.
	File  string
	Write Write
	// Spellings holds the serde properties of the partitions that are added to and whose rows were written with others
	// than the table's. A key is a partition's name without its static keys.
	Spellings map[string]map[string]string
}

// Refs returns the expressions that read the columns.
func Refs(columns []Column) []*eval.Expr {
	refs := make([]*eval.Expr, len(columns))
	for i, column := range columns {
		refs[i] = column.Ref()
	}
	return refs
}
