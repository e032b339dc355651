package operator

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/functions/window"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
)

// Window adds a column for each call. Its input is sorted, and no partition crosses from one morsel to the next.
//
// It holds rows until their partition has ended, and computes all the partitions that end in one batch together.
func Window(step *stage.Window, schema []types.Type, stats *pipeline.Stats) pipeline.Operator {
	return pipeline.OperatorFunc(func(w *pipeline.Worker, next pipeline.Consumer) (_ pipeline.Consumer, err error) {
		columns := widen(schema)
		c := &windower{w: w, next: next, inputs: len(schema), partitionBy: columns.add(step.PartitionBy...)}
		for _, key := range step.OrderBy {
			c.orderBy = append(c.orderBy, columns.add(key.Expr)...)
		}
		calls := make([]window.Call, len(step.Calls))
		for i, call := range step.Calls {
			if calls[i], err = windowCall(call, columns.add(call.Args...), w); err != nil {
				return nil, err
			}
			if len(step.OrderBy) > 0 {
				calls[i].Order = window.Order{
					Column: c.orderBy[0], Descending: step.OrderBy[0].Descending, NullsLast: step.OrderBy[0].NullsLast,
				}
			}
		}
		c.rows = newWindowRows(w, stats, columns.schema())
		c.evaluator = window.NewEvaluator(&c.rows.run, calls)
		c.columns, err = eval.CompileList(columns.exprs, w.Env)
		return c, err
	})
}

func windowCall(call eval.WindowCall, args []int, w *pipeline.Worker) (_ window.Call, err error) {
	env := w.Env
	compiled := window.Call{
		Name: call.Name, Args: args, Type: call.Type, Distinct: call.Distinct, Dialect: env.Dialect,
		Range: call.Range, Start: window.Bound(call.Start), End: window.Bound(call.End), CheckHeld: w.Memory.CheckGroup,
	}
	if _, ok := env.Functions.Find(call.Name).(*functions.Window); !ok {
		compiled.Accumulator, err = eval.NewAccumulator(call.Aggregate, env)
	}
	return compiled, err
}

type windower struct {
	w                    *pipeline.Worker
	next                 pipeline.Consumer
	columns              *eval.List // the input's, then computed keys and arguments
	inputs               int
	partitionBy, orderBy []int
	rows                 *windowRows
	evaluator            *window.Evaluator
	task, envTask        int // of the rows that are held

	starts []uint8 // what each row of the batch in hand begins
	spare  *vector.Batch
}

// What a row can begin.
const (
	beginsPeers uint8 = 1 << iota
	beginsPartition
)

func (c *windower) Push(batch *vector.Batch) error {
	if c.task != c.w.Task {
		if err := c.flushEarlierTask(); err != nil {
			return err
		}
	}
	c.task, c.envTask = c.w.Task, c.w.Env.Task
	return c.columns.Each(batch, func(batch *vector.Batch) error { return batch.InPieces(c.add) })
}

func (c *windower) add(batch *vector.Batch) error {
	c.markStarts(batch)
	open := batch.Len - 1 // the first row of the partition that may go on
	for open >= 0 && c.starts[open]&beginsPartition == 0 {
		open--
	}
	if open >= 0 {
		if err := c.rows.add(batch, c.starts, 0, open); err != nil {
			return err
		}
		if err := c.EndMorsel(); err != nil {
			return err
		}
	}
	return c.rows.add(batch, c.starts, max(open, 0), batch.Len)
}

// flushEarlierTask yields the rows that are held as those of their own task, which decides the file that they go to.
func (c *windower) flushEarlierTask() error {
	task, envTask := c.w.Task, c.w.Env.Task
	defer func() { c.w.Task, c.w.Env.Task = task, envTask }()
	c.w.Task, c.w.Env.Task = c.task, c.envTask
	return c.EndMorsel()
}

func (c *windower) markStarts(batch *vector.Batch) {
	c.starts = vector.Sized(c.starts, batch.Len)
	clear(c.starts)
	before := c.rows.open
	if before.Len == 0 {
		c.starts[0] = beginsPeers | beginsPartition
	}
	mark := func(columns []int, begins uint8) {
		for _, column := range columns {
			if before.Len > 0 && vector.Compare(before.Columns[column], before.Len-1, batch.Columns[column], 0) != 0 {
				c.starts[0] |= begins
			}
			markChanges(c.starts, batch.Columns[column], begins)
		}
	}
	mark(c.partitionBy, beginsPeers|beginsPartition)
	mark(c.orderBy, beginsPeers)
}

// markChanges sets a mark on each row that differs from the one before.
func markChanges(marks []uint8, v *vector.Vector, mark uint8) {
	switch plain := !v.HasNulls(); {
	case plain && v.Layout == vector.IntLayout:
		for i := 1; i < len(marks); i++ {
			marks[i] |= mark * uint8(vector.Bit(v.Ints[i] != v.Ints[i-1]))
		}
	case plain && v.Layout == vector.BytesLayout:
		for i := 1; i < len(marks); i++ {
			marks[i] |= mark * uint8(vector.Bit(string(v.Bytes(i)) != string(v.Bytes(i-1))))
		}
	default:
		for i := 1; i < len(marks); i++ {
			if marks[i] == 0 && vector.Compare(v, i-1, v, i) != 0 {
				marks[i] = mark
			}
		}
	}
}

// EndMorsel yields the rows that are held, which are whole partitions.
func (c *windower) EndMorsel() error {
	defer c.rows.reset()
	if err := c.rows.finish(); err != nil {
		return err
	}
	for i, end := range c.rows.run.PageEnds {
		page, err := c.rows.load(i, &c.spare)
		if err != nil {
			return err
		}
		if err := c.evaluator.Eval(page, end-page.Len, c.inputs, c.next.Push); err != nil {
			return err
		}
	}
	return nil
}
