// Package stage is the physical plan: a DAG of MapReduce stages, as plain data that can be sent to another process.
//
// Rows are pushed from a [Source] down trees of [Op]s. An expression reads the batch that reaches its operator, by
// position. EXPLAIN prints this plan and package job runs it; neither changes it.
package stage

import (
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// Plan is the stages of one statement, each after those that it reads.
type Plan struct {
	Stages []*Stage
	// Serial runs the plan on one worker, as rand(seed) needs to give its numbers in the order of the rows.
	Serial bool
	// Code is the user's functions that it calls, and the files that they and its scripts need.
	Code UserCode
}

// Fetch reports whether the statement runs with no job.
func (p *Plan) Fetch() bool { return len(p.Stages) == 1 && p.Stages[0].Fetch }

// Write is an operator that writes files, with its step.
type Write struct {
	*FileSink
	Op *Op
}

// Writes lists the operators that write files.
func (p *Plan) Writes() (writes []Write) {
	for _, s := range p.Stages {
		s.WalkOps(func(op *Op) {
			if sink, ok := op.Step.(*FileSink); ok {
				writes = append(writes, Write{sink, op})
			}
		})
	}
	return writes
}

// Size is the planner's estimate of some rows. It is made only for EXPLAIN.
type Size struct{ Rows, Bytes int64 }

// Stage is a map tree for each input and, if it shuffles, a reduce tree.
type Stage struct {
	ID int // as in "Stage-1"; package explain gives it
	// Fetch marks a stage that Hive's shell runs by itself, with no job.
	Fetch   bool
	Builds  []*Build // the hash tables of the map joins anywhere in this stage
	Inputs  []*Input
	Shuffle *Shuffle
	Reduce  []*Op // each gets all that the shuffle yields

	// Conditional marks a stage whose map join Hive would choose, or not, only once it knows the size of the held side.
	Conditional bool
	Mappers     int   // of all the inputs
	InputBytes  int64 // of the inputs' files, or estimated where they are earlier stages' rows
	InputFiles  int
	Local       bool // hive.exec.mode.local.auto found the job small enough
}

// Column describes a column of a batch. Its name, and its ID in the logical plan, are only for display.
type Column struct {
	Name string
	Type types.Type
	ID   eval.ColumnID
}

// Types lists the types of the columns.
func Types(columns []Column) []types.Type {
	schema := make([]types.Type, len(columns))
	for i, column := range columns {
		schema[i] = column.Type
	}
	return schema
}

// Input is a source and the operators that each get all its rows. Where an input has no sink of its own, as in a
// [Union] or a [Build], Tree is at most one chain and the rows of its last operator are the input's.
type Input struct {
	ID      int // unique among the plan's inputs, operators and shuffles; counters use it
	Source  Source
	Columns []Column // of the source
	Tree    []*Op
	Size    Size // before a scan's Filter
}

// Source is a *Scan, *Values, *Temp, *Union or *BucketJoin.
type Source interface{ isSource() }

// Scan reads files. A task is a mapper.
type Scan struct {
	Table   *catalog.Table
	Alias   string
	Parts   []logical.Part // their Files are not used here
	Mappers [][]Split
	// Reads lists the columns that Filter and RuntimeFilters see. The scan yields only the first len(Input.Columns).
	Reads []ScanColumn
	// Filter's terms are applied in order, each to the rows that are left, before the other columns are decoded.
	Filter         []*eval.Expr
	RuntimeFilters []RuntimeFilter
	RowsPerSplit   int64 // TABLESAMPLE (n ROWS), or 0. Hive's split is all that one mapper reads
	SplitOffsets   bool  // BLOCK__OFFSET__INSIDE__FILE is where a row's split starts, as an index records it

	Filtered     Size // after Filter
	Unpruned     bool // no filter reads the partition keys
	Counted      bool // its table's recorded statistics hold for these files
	SkippedParts int
	SkippedFiles int      // by bucket pruning and TABLESAMPLE
	SkippedBytes int64    // of those files, and by indexes
	Indexes      []string // those that chose the splits
}

// ScanColumn is a column that a scan reads.
type ScanColumn struct {
	Column
	Origin logical.Origin
	Index  int
}

// Split is the rows that start in a range of a file's bytes.
type Split struct {
	Part int // in Scan.Parts
	logical.File
	Start, End int64
}

// RuntimeFilter lets a scan drop rows whose column is not among one key of a build, in this stage or a later one. It is
// only a shortcut: the scan may let any row through.
type RuntimeFilter struct {
	Build, Key int
	Column     int // in Scan.Reads
}

// Values is constant rows.
type Values struct{ Rows [][]vector.Value }

// Temp reads what the one [TempSink] with this ID wrote, in its order, as one task. If nothing else reads it and the
// sink ends an unforked tree, the rows stream from one stage to the next.
type Temp struct{ ID int }

// Union yields the rows of its inputs in turn, and numbers their tasks on from one to the next.
type Union struct{ Inputs []*Input }

func (*Scan) isSource()   {}
func (*Values) isSource() {}
func (*Temp) isSource()   {}
func (*Union) isSource()  {}

// Build is the side of one [MapJoin] that is held in memory, or on disk if it outgrows that.
type Build struct {
	ID    int
	Input *Input
}

// Volume counts the files and bytes that the scan's mappers are given.
func (s *Scan) Volume() (files int, bytes int64) {
	for _, splits := range s.Mappers {
		for _, split := range splits {
			if split.Start == 0 {
				files++
			}
			bytes += split.End - split.Start
		}
	}
	return files, bytes
}

// HashVersion is the version of Hive's hash that places a table's rows in buckets.
func HashVersion(table *catalog.Table) int {
	if table.Properties[catalog.BucketingVersion] == "2" {
		return 2
	}
	return 1
}

// NeedsCluster reports whether a plan is more than the shell keeps for itself. Its stages all run in one place.
func (p *Plan) NeedsCluster() bool {
	return slices.ContainsFunc(p.Stages, func(s *Stage) bool { return !s.Fetch && !s.Local })
}
