package operator

import (
	"slices"
	"sync/atomic"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/keys"
)

// join is a plan's join with the shapes of its sides.
type join struct {
	stage.Join
	left, right joinSide
	output      []types.Type
	rowBytes    int // that the indexes take for each right row
}

// joinSide is one side's columns, widened by its computed keys.
type joinSide struct {
	width  int // of the plan's columns
	exprs  []*eval.Expr
	schema []types.Type
	keys   []int
}

func newJoinSide(schema []types.Type, keyExprs []*eval.Expr) joinSide {
	columns := widen(schema)
	keyColumns := columns.add(keyExprs...)
	return joinSide{len(schema), columns.exprs, columns.schema(), keyColumns}
}

func newJoin(plan stage.Join, left, right []types.Type) *join {
	j := &join{Join: plan, left: newJoinSide(left, plan.LeftKeys), right: newJoinSide(right, plan.RightKeys)}
	j.rowBytes = indexBytes
	for _, search := range plan.Searches {
		j.rowBytes += searchBytes(search)
	}
	both := slices.Concat(left, right)
	if plan.Kind == logical.MarkJoin {
		both = slices.Concat(left, []types.Type{types.Boolean})
	}
	for _, column := range plan.Outputs {
		j.output = append(j.output, both[column])
	}
	return j
}

func (j *join) is(kinds ...logical.JoinKind) bool { return slices.Contains(kinds, j.Kind) }

// yieldsPairs reports whether matching rows come out side by side.
func (j *join) yieldsPairs() bool { return j.Kind.YieldsPairs() }

// padsLeft reports whether a left row with no match comes out beside NULLs.
func (j *join) padsLeft() bool { return j.is(logical.LeftJoin, logical.FullJoin, logical.SingleJoin) }

// keepsLeft reports whether anything comes of a left row with no match.
func (j *join) keepsLeft() bool { return j.padsLeft() || j.is(logical.AntiJoin, logical.MarkJoin) }

// tracksRight reports whether right rows come out at the end, by whether they had a match.
func (j *join) tracksRight() bool { return j.Kind.TracksRight() }

// joinTable is right rows, indexed by their keys. Once sealed, workers may share it.
type joinTable struct {
	*join
	rows    *vector.Batch // once sealed, with a last row of NULLs to pad with
	coders  []*keys.Coder // by column, for the strings of a table that is filled only once
	count   int
	index   keys.Index
	matched []atomic.Uint32 // a bit for each row, if tracksRight

	heavy   []int32       // for each row, the number of its key if that has enough rows for the searches; nil if none has
	indexes []searchIndex // for each search
}

func (j *join) newTable() *joinTable {
	return &joinTable{join: j, rows: vector.NewBatch(j.right.schema)}
}

// indexBytes is about what the index takes for each row, apart from a copy of the keys.
const indexBytes = 32

func (t *joinTable) size() int {
	size := t.rows.Size() + t.rowBytes*t.rows.Len
	for _, coder := range t.coders {
		if coder != nil {
			size += coder.Size()
		}
	}
	return size
}

// coded gives the strings that the join yields or tests dictionaries. The table must then be filled with add.
func (t *joinTable) coded() *joinTable {
	t.coders = make([]*keys.Coder, len(t.rows.Columns))
	for i, column := range t.rows.Columns[:t.right.width] {
		if column.Layout == vector.BytesLayout && (len(t.Residual) > 0 || slices.Contains(t.Outputs, t.left.width+i)) {
			t.coders[i] = keys.NewCoder(column.Type)
		}
	}
	return t
}

func (t *joinTable) add(batch *vector.Batch) {
	t.rows.Len += batch.Len
	for i, column := range t.rows.Columns {
		if t.coders[i] != nil {
			t.coders[i].Append(column, batch.Columns[i])
		} else {
			column.AppendRange(batch.Columns[i], 0, batch.Len)
		}
	}
}

func (t *joinTable) seal(r *pipeline.Runner) {
	t.count = t.rows.Len
	t.index.Build(pick(&vector.Batch{}, t.rows, t.right.keys), t.NullSafe)
	if len(t.Searches) > 0 {
		t.heavy, t.indexes = t.index.HeavyKeys(min(2*leafRows, r.BatchRows)), make([]searchIndex, len(t.Searches))
	}
	if t.tracksRight() {
		t.matched = make([]atomic.Uint32, t.count/32+1)
	}
	if t.padsLeft() {
		t.rows.Len++
		for _, column := range t.rows.Columns {
			column.SetNull(column.Grow(1))
		}
	}
	for i, coder := range t.coders {
		if coder != nil {
			coder.Seal(t.rows.Columns[i])
		}
	}
}

func (t *joinTable) isMatched(row int32) bool { return t.matched[row/32].Load()&(1<<(row%32)) != 0 }

func (t *joinTable) markMatched(rows []int32) {
	for _, row := range rows {
		if !t.isMatched(row) { // most are, and a load does not take the line from other cores
			t.matched[row/32].Or(1 << (row % 32))
		}
	}
}

// yieldRight pushes those rows of a range that come out once all left rows have been seen.
func (t *joinTable) yieldRight(from, to, batchRows int, next pipeline.Consumer) error {
	var wanted []int32
	for row := int32(from); row < int32(to); row++ {
		if t.isMatched(row) == (t.Kind == logical.RightSemiJoin) {
			wanted = append(wanted, row)
		}
	}
	out := vector.NewBatch(t.output)
	for rows := range slices.Chunk(wanted, batchRows) {
		out.Len = len(rows)
		for i, column := range t.Outputs {
			if column < t.left.width {
				out.Columns[i].Fill(vector.Null(t.output[i]), len(rows))
			} else {
				out.Columns[i].Gather(t.rows.Columns[column-t.left.width], rows)
			}
		}
		if err := next.Push(out); err != nil {
			return err
		}
	}
	return nil
}
