package physical

import (
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

// cut lays out the tree of each output in stages.
//
// Each tree is walked once. What a node's reader wants of it (columns, order, keys that a later join will drop) goes
// down, and a flow, which is an unfinished chain of operators, comes back up. A node that needs a shuffle ends its
// input's flow in a stage and goes on in that stage's reducers.
func cut(plan *logical.Plan, roots []*node, options Options) *stage.Plan {
	c := &cutter{
		Options: options, ids: plan.IDs, plan: &stage.Plan{},
		shares: map[*node]*share{}, forks: forkedReaders(plan), ordered: orderedShares(plan),
	}
	for i, output := range plan.Outputs {
		c.output(i, output, roots[i])
	}
	orderStages(c.plan)
	return c.plan
}

type cutter struct {
	Options
	ids     *logical.IDs
	plan    *stage.Plan
	lastID  int
	shares  map[*node]*share
	forks   map[logical.Node]bool
	ordered []bool // by share
}

// want is what a reader needs of a node's rows.
type want struct {
	columns    logical.Set // may name more than the node yields
	order      bool        // their order can be seen
	keys       []runtimeFilter
	result     bool // they go to the user through no other shuffle
	wholeFiles bool // each mapper must read one file
}

// reading adds the columns that the expressions read.
func (w want) reading(exprs ...*eval.Expr) want {
	w.columns = w.columns.Union(logical.Reads(exprs...))
	return w
}

func (c *cutter) newID() int {
	c.lastID++
	return c.lastID
}

// cut returns a flow that has at least the wanted columns.
func (c *cutter) cut(n *node, w want) *flow {
	if n.shared {
		return c.readShare(n, false, true)
	}
	return c.compute(n, w)
}

func (c *cutter) compute(n *node, w want) *flow {
	if !settings.ColumnPruning.Get(c.Settings) {
		w.columns = w.columns.Union(logical.Yields(n.Node))
	}
	w.keys = passableKeys(n.Node, w.keys)
	logical.Interrupt(c.Interrupted())
	f := c.dispatch(n, w)
	logical.Interrupt(c.Interrupted())
	f.node = n.rows
	f.setSize(c.size(n.rows))
	return f
}

func (c *cutter) dispatch(n *node, w want) *flow {
	switch op := n.Node.(type) {
	case *logical.Scan:
		return c.scan(op, nil, w)
	case *logical.Values:
		return c.start(&stage.Values{Rows: op.Rows}, op.Outputs)
	case *logical.Filter:
		return c.filter(op, n.inputs[0], w)
	case *logical.Project:
		return c.project(op, n.inputs[0], w)
	case *logical.Generate:
		return c.generate(op, n.inputs[0], w)
	case *logical.Transform:
		return c.transform(op, n.inputs[0])
	case *logical.Union:
		return c.union(op, n.inputs, w)
	case *logical.ShareScan:
		return c.shared(op, n.inputs[0])
	case *logical.Join:
		return c.join(n.joins, n.inputs, w)
	case *logical.Aggregate:
		return c.aggregate(op, n.first, n.inputs[0], w)
	case *logical.Window:
		return c.window(op, n.inputs[0], w)
	case *logical.Sort:
		return c.sort(op, n.inputs[0], 0, w)
	case *logical.Limit:
		return c.limit(op, n.inputs[0], w)
	}
	panic(fmt.Sprintf("no stage can run a %T", n.Node))
}

func (c *cutter) size(n logical.Node) stage.Size {
	if !c.Explain {
		return stage.Size{}
	}
	size := c.Estimate(n)
	return stage.Size{Rows: whole(size.Rows), Bytes: whole(size.Bytes)}
}

// whole rounds an estimate, which a chain of cross joins can take past any integer.
func whole(x float64) int64 { return int64(min(x+0.5, 1<<53)) }

// orderStages puts each stage after those that it reads, left sides first.
func orderStages(plan *stage.Plan) {
	writers := plan.Writers()
	var ordered []*stage.Stage
	done := map[*stage.Stage]bool{}
	var visit func(s *stage.Stage)
	visit = func(s *stage.Stage) {
		if !done[s] {
			done[s] = true
			for _, earlier := range writers.Of(slices.Concat(s.Inputs, s.BuildInputs())...) {
				visit(earlier)
			}
			ordered = append(ordered, s)
		}
	}
	for _, s := range plan.Stages {
		visit(s)
	}
	plan.Stages = ordered
}
