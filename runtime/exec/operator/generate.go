package operator

import (
	"sync"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
)

// Generate yields some columns of each row beside each row that a table function gives for it.
func Generate(step *stage.Generate, output []types.Type) pipeline.Operator {
	o := &generate{step: step, output: output}
	for i, column := range step.Keep {
		o.exprs = append(o.exprs, eval.Column(eval.ColumnID(column), output[i]))
	}
	o.exprs = append(o.exprs, step.Args...)
	return o
}

type generate struct {
	step   *stage.Generate
	exprs  []*eval.Expr // the columns that are kept, then the arguments
	output []types.Type

	mu         sync.Mutex
	unfinished []*generator // those whose function may give more rows at the end
}

func (o *generate) Open(w *pipeline.Worker, next pipeline.Consumer) (_ pipeline.Consumer, err error) {
	g := &generator{step: o.step, w: w, next: next, out: vector.NewBatch(o.output), made: vector.NewBatch(o.output[len(o.step.Keep):])}
	if g.columns, err = eval.CompileList(o.exprs, w.Env); err != nil {
		return nil, err
	}
	g.function, err = eval.NewTable(o.step.Name, o.step.Args, w.Env)
	if g.function.Rest != nil {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.unfinished = append(o.unfinished, g)
	}
	return g, err
}

type generator struct {
	step      *stage.Generate
	w         *pipeline.Worker
	next      pipeline.Consumer
	columns   *eval.List
	function  functions.TableImpl
	out, made *vector.Batch
	counts    []int64
	task      int            // of the last row of input
	last      []vector.Value // its kept columns

	// The batch that is being gathered.
	sources        []int32 // the input row of each of its rows
	rows, ordinals []int32 // of those that the function makes, which are all but OUTER's
	picks          []int32 // for each of its rows, one of the function's
}

func (g *generator) Push(batch *vector.Batch) error { return g.columns.Each(batch, g.expand) }

func (g *generator) expand(batch *vector.Batch) error {
	args := &vector.Batch{Len: batch.Len, Columns: batch.Columns[len(g.step.Keep):]}
	if g.function.Prepare != nil {
		if err := g.prepare(batch, args); err != nil {
			return err
		}
	}
	g.counts = vector.Sized(g.counts, batch.Len)
	g.function.Count(g.counts, args.Columns)
	least := vector.Bit(g.step.Outer)
	for row, count := range g.counts {
		for ordinal := range max(count, least) {
			g.sources = append(g.sources, int32(row))
			if count > 0 {
				g.rows, g.ordinals = append(g.rows, int32(row)), append(g.ordinals, int32(ordinal))
			}
			if len(g.sources) == g.w.BatchRows {
				if err := g.flush(batch, args); err != nil {
					return err
				}
			}
		}
	}
	return g.flush(batch, args)
}

func (g *generator) flush(batch, args *vector.Batch) (err error) {
	defer func() { g.sources, g.rows, g.ordinals = g.sources[:0], g.rows[:0], g.ordinals[:0] }()
	leading(g.out, len(g.step.Keep)).Gather(batch, g.sources)
	if columns := g.out.Columns[len(g.step.Keep):]; len(g.rows) == len(g.sources) {
		err = g.function.Fill(columns, args.Columns, g.rows, g.ordinals)
	} else {
		err = g.fillOuter(columns, args)
	}
	g.out.Len = len(g.sources)
	if err != nil {
		return err
	}
	return g.next.Push(g.out)
}

// fillOuter spreads the function's rows out, with NULLs for the input rows that gave none.
func (g *generator) fillOuter(columns []*vector.Vector, args *vector.Batch) error {
	if len(g.rows) == 0 {
		g.made.Reset(1) // for the NULLs to pick
	} else if err := g.function.Fill(g.made.Columns, args.Columns, g.rows, g.ordinals); err != nil {
		return err
	}
	g.picks = g.picks[:0]
	made := 0
	for _, row := range g.sources {
		made += int(vector.Bit(g.counts[row] > 0))
		g.picks = append(g.picks, int32(max(made-1, 0)))
	}
	for c, column := range columns {
		column.Gather(g.made.Columns[c], g.picks)
		column.Const = false
		for i, row := range g.sources {
			if g.counts[row] == 0 {
				column.SetNull(i)
			}
		}
	}
	return nil
}
