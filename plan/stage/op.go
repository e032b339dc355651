package stage

import (
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/plan/logical"
)

// Op is a step, the columns that it yields, and the operators that each get all of its rows. A sink yields nothing,
// and its Columns are those that it takes.
type Op struct {
	ID      int
	Step    Step
	Columns []Column
	Next    []*Op
	Size    Size
}

// Step is what an operator does: a pointer to one of the types of this file.
type Step interface{ isStep() }

// Filter keeps the rows for which every term is true.
type Filter struct{ Terms []*eval.Expr }

// Select computes new columns.
type Select struct{ Exprs []*eval.Expr }

// Expand yields each row once for each list of expressions, for GROUPING SETS.
type Expand struct{ Lists [][]*eval.Expr }

// Limit skips Offset rows and keeps the next Count, in order. In one process it counts across all tasks.
type Limit struct{ Offset, Count int64 }

// MapJoin joins its input, on the left, with a build.
type MapJoin struct {
	Build int
	Join
	Hinted bool
	// Conditional marks a join that shows with its backup: any map join moves to reducers if its build outgrows memory.
	Conditional bool
	MaxBytes    int64 // if not 0, it also does if the build outgrows this
}

// Join matches left rows with right rows. Expressions over both number the left columns first, then the right ones,
// or for a MarkJoin's Outputs the mark.
type Join struct {
	Kind                logical.JoinKind
	LeftKeys, RightKeys []*eval.Expr // each pair has one type; none for a cross or non-equi join
	NullSafe            []bool       // for each pair, whether NULL matches NULL
	Residual            []*eval.Expr // further terms of ON, over both sides
	Outputs             []int        // over both sides
	// Searches, if there are any, between them find every pair that passes Residual. They spare a key with many right rows,
	// or a join with no keys, the test of all its pairs.
	Searches []Search
}

// Search finds the pairs that pass all its parts. Each expression reads one side, and numbers that side's columns from 0.
type Search struct {
	LeftTerms, RightTerms []*eval.Expr
	LeftKeys, RightKeys   []*eval.Expr
	NullSafe              []bool
	Bounds                []Bound
}

// Bound says that Right is at least Left, which has the same type. That is not complex.
type Bound struct {
	Left, Right *eval.Expr
	Upper       bool // it is at most Left instead
	Strict      bool // it is not equal to Left
}

// Generate yields the Keep columns of each row beside each row of a table function.
type Generate struct {
	Name  string
	Args  []*eval.Expr
	Outer bool
	Keep  []int
}

// Transform pipes each task's rows through a process of its own.
type Transform struct{ logical.Script }

// Window adds a column for each call. Its input comes from a [Sort] whose GroupKeys are PartitionBy, in OrderBy's order.
type Window struct {
	PartitionBy []*eval.Expr
	OrderBy     []eval.SortKey
	Calls       []eval.WindowCall
}

// ReduceSink sends rows to the stage's shuffle. Tag numbers the sides of a join from 0.
type ReduceSink struct{ Tag int }

// TempSink hands rows to later stages.
type TempSink struct{ ID int }

// ResultSink hands rows to the user, in order.
type ResultSink struct{}

// FileSink writes the rows of task t, in order, to the file numbered t modulo Files in a staging folder.
type FileSink struct {
	Target int // the position of the statement's output, which picks the folder
	Into   *logical.Target
	// DynamicKeys names the partition keys whose values are the last columns, as STRING.
	DynamicKeys []string
	Files       int
	// EmptyFiles makes a file for each task that has no rows too, as reducers and buckets need.
	EmptyFiles bool
	// Merges is the number of tasks, if hive.merge.* made Files less than that.
	Merges int
}

func (*Filter) isStep()     {}
func (*Select) isStep()     {}
func (*Expand) isStep()     {}
func (*Limit) isStep()      {}
func (*MapJoin) isStep()    {}
func (*Generate) isStep()   {}
func (*Transform) isStep()  {}
func (*Window) isStep()     {}
func (*ReduceSink) isStep() {}
func (*TempSink) isStep()   {}
func (*ResultSink) isStep() {}
func (*FileSink) isStep()   {}
