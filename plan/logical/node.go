// Package logical is a statement as relational algebra, with names and types resolved.
//
// Columns are known by IDs that are unique in the statement, so that a rewrite never renumbers. Nodes are immutable:
// a rewrite makes new ones. A plan is a tree, except that every [ShareScan] with one ID stands for the same rows.
//
// A new kind of node needs only the methods of [Node]. The optimizer moves nothing through a node that it does not know.
package logical

import (
	"math"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Column is an output of a node. Its name is only for display.
type Column struct {
	ID   eval.ColumnID
	Name string
	Type types.Type
}

// Ref is the expression that reads c.
func (c Column) Ref() *eval.Expr { return eval.Column(c.ID, c.Type) }

// IDs hands out the column IDs of one statement.
type IDs struct{ last eval.ColumnID }

// New returns a column with an unused ID.
func (ids *IDs) New(name string, t types.Type) Column {
	ids.last++
	return Column{ID: ids.last, Name: name, Type: t}
}

// Node is a relational operator.
type Node interface {
	Columns() []Column
	Inputs() []Node
	// WithInputs returns a copy that reads other inputs.
	WithInputs(inputs []Node) Node
	// Map returns a copy with the same inputs, whose own expressions and columns have gone through m.
	Map(m Mapping) Node
	// String describes the node, without its inputs, on one line.
	String() string
}

// Scan reads a table.
type Scan struct {
	Table   *catalog.Table
	Alias   string
	Pos     diag.Pos
	Outputs []ScanColumn
	Sample  *Sample
	Folders []Folder // of FROM 'path', whose table is in no catalog
	// Named, unless it is nil, holds the values of the only partitions to read.
	Named [][]string
	// PartitionFilter holds the terms that read only partition keys, which they know by position and not by ID. They are
	// applied here and nowhere else.
	PartitionFilter []*eval.Expr

	// The rest is filled in between the optimizer's two phases, by the table's kind and its indexes.

	// Filter is the terms above the scan that read only the table's columns, which they know by position. A kind may
	// leave out files that they rule out.
	Filter []*eval.Expr
	// First, if not 0, lets a kind give just so many partitions, where they are a small share of those that are left.
	// It then sets Partial.
	First   int
	Partial bool
	Parts   []Part // the folders that PartitionFilter leaves
	Pruned  int    // how many partitions it does not leave
	Blocks  *Blocks
}

// ScanColumn is an output of a scan and where it comes from.
type ScanColumn struct {
	Column
	Origin Origin
	Index  int // in the table's Columns or PartitionKeys
}

// Origin says what a scanned column holds.
type Origin uint8

// The origins.
const (
	FromFile Origin = iota
	FromPartition
	FileName      // INPUT__FILE__NAME
	BlockOffset   // BLOCK__OFFSET__INSIDE__FILE
	FromKind      // the one of its table's [Capabilities] with the column's Index
	PartitionText // a partition key as the catalog spells it
)

// Sample is TABLESAMPLE. One of OutOf, Percent, Bytes and Rows is set. For a bucket sample the binder also adds the
// filter on the hash, so that here it only lets the planner skip files.
type Sample struct {
	Bucket, OutOf int
	OnBuckets     bool // the sample is on the table's own bucket columns
	Percent       float64
	Bytes, Rows   int64
}

// Values is constant rows. A SELECT with no FROM reads one row of no columns.
type Values struct {
	Outputs []Column
	Rows    [][]vector.Value
}

// Filter keeps the rows for which every term is true.
type Filter struct {
	Input Node
	Terms []*eval.Expr
}

// Project computes its outputs and drops all else. A column that passes through keeps its ID.
type Project struct {
	Input   Node
	Outputs []Column
	Exprs   []*eval.Expr
}

// OnlyPicks reports whether it does nothing but drop columns.
func (n *Project) OnlyPicks() bool { return slices.EqualFunc(n.Exprs, n.Outputs, passesThrough) }

func passesThrough(e *eval.Expr, output Column) bool {
	return e.Kind == eval.ColumnKind && e.Column == output.ID
}

// JoinKind says which rows a join yields.
type JoinKind uint8

// The kinds of join. The first four and SingleJoin yield the columns of both sides.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin      // left rows that have a match
	AntiJoin      // left rows that have none
	RightSemiJoin // right rows that have a match
	RightAntiJoin // right rows that have none
	MarkJoin      // all left rows, and a BOOLEAN that tells whether each has a match
	SingleJoin    // a LeftJoin that fails if a row has two matches: a scalar subquery
)

// YieldsPairs reports whether matching rows come out side by side.
func (k JoinKind) YieldsPairs() bool { return k <= FullJoin || k == SingleJoin }

// TracksRight reports whether right rows come out by whether any left row matched them.
func (k JoinKind) TracksRight() bool {
	return k == RightJoin || k == FullJoin || k == RightSemiJoin || k == RightAntiJoin
}

// Join pairs the rows for which every term of On is true. After optimization Right is the side to hold in memory.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	On          []*eval.Expr
	Mark        Column // of a MarkJoin
	// Subquery is set by the binder, which plans a subquery as a MarkJoin or SingleJoin whose Right may read the
	// columns of Left and of enclosing queries. The optimizer always rewrites that away, and In with it.
	Subquery bool
	// In holds the comparisons of `x IN (SELECT y …)`, which are terms like On's. Where no pair passes them, the mark is
	// NULL if one passes the terms of Unknown in their place.
	In, Unknown []*eval.Expr
	// MapJoinHint and StreamHint list the aliases that the query's hints name.
	MapJoinHint, StreamHint []string
	Pos                     diag.Pos
}

// Aggregate groups rows. It yields its keys, then GroupingID if it has Sets, then its calls.
type Aggregate struct {
	Input       Node
	Keys        []*eval.Expr
	KeyOutputs  []Column
	Calls       []eval.Aggregate
	CallOutputs []Column
	Sets        [][]int // GROUPING SETS, as positions in Keys
	GroupingID  Column  // Hive 3's GROUPING__ID: a bit is set for each key left out, the first key's being highest
}

// Window adds the calls that share one partitioning and order to its input's columns.
type Window struct {
	Input       Node
	PartitionBy []*eval.Expr
	OrderBy     []eval.SortKey
	Calls       []eval.WindowCall
	Outputs     []Column
	// TopRank, if not 0, says that a filter above drops every row whose rank() would be higher.
	TopRank int64
}

// Sort is ORDER BY if Total, and otherwise DISTRIBUTE BY, SORT BY or both.
type Sort struct {
	Input        Node
	Keys         []eval.SortKey
	Total        bool
	DistributeBy []*eval.Expr
}

// Limit skips Offset rows and keeps the next Count.
type Limit struct {
	Input         Node
	Offset, Count int64
}

// End is how many rows of the input are read at most.
func (n *Limit) End() int64 { return n.Offset + min(n.Count, math.MaxInt64-n.Offset) }

// Union is UNION ALL. Output i is column Sources[b][i] of branch b, which has the same type.
type Union struct {
	Branches []Node
	Sources  [][]eval.ColumnID
	Outputs  []Column
}

// Generate is LATERAL VIEW: each input row beside each row of a table function.
type Generate struct {
	Input   Node
	Name    string
	Args    []*eval.Expr
	Outer   bool
	Outputs []Column
}

// Transform pipes the values of Args through a script, and yields just what that prints.
type Transform struct {
	Input   Node
	Args    []*eval.Expr
	Script  Script
	Outputs []Column
}

// Script is a command and the formats of its input and output.
type Script struct {
	Command string
	In, Out catalog.Format
}

// ShareScan reads rows that are computed once for several readers: a multi-insert's source, or a CTE. Output i is column
// Sources[i] of the plan's Shares[ID].
type ShareScan struct {
	ID      int
	Sources []eval.ColumnID
	Outputs []Column
}
