package operator

import (
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
)

// This file yields the rows that a user's table function gives at the end of a task. As in Hive, a lateral view puts
// them beside the last row of input.

// prepare ends the last task if a new one has begun, and shows the function a batch of arguments.
func (g *generator) prepare(batch, args *vector.Batch) error {
	if g.function.Rest != nil {
		if g.task != g.w.Env.Task {
			if err := g.pushRest(g.next); err != nil {
				return err
			}
		}
		g.task, g.last = g.w.Env.Task, g.last[:0]
		for _, column := range batch.Columns[:len(g.step.Keep)] {
			g.last = append(g.last, column.Value(batch.Len-1))
		}
	}
	return g.function.Prepare(args)
}

func (g *generator) pushRest(next pipeline.Consumer) error {
	rest, err := g.function.Rest()
	if err != nil || rest.Len == 0 {
		return err
	}
	all := &vector.Batch{Len: rest.Len}
	for _, value := range g.last {
		column := vector.New(value.Type)
		column.Fill(value, rest.Len)
		all.Columns = append(all.Columns, column)
	}
	all.Columns = append(all.Columns, rest.Columns...)
	return pushRows(all, vector.Sequence(nil, 0, all.Len), g.w.BatchRows, next)
}

// Finish implements [pipeline.Finisher].
func (o *generate) Finish(*pipeline.Runner) (pipeline.Source, error) {
	if len(o.unfinished) == 0 {
		return nil, nil
	}
	return source{len(o.unfinished), func(_ *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
		return func(morsel int) error { return o.unfinished[morsel].pushRest(next) }, nil
	}}, nil
}
