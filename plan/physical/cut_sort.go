package physical

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

// sortInput cuts the input of a shuffle that distributes and sorts, and returns its expressions by position. w.order says
// whether the order of rows that tie can be seen.
func (c *cutter) sortInput(input *node, by []*eval.Expr, keys []eval.SortKey, w want) (*flow, *stage.Sort) {
	exprs := slices.Concat(by, lists.Map(keys, func(key eval.SortKey) *eval.Expr { return key.Expr }))
	w = want{columns: w.columns, order: w.order, keys: w.keys}.reading(exprs...)
	f := c.cut(input, w)
	exprs = c.carry(f, w.columns.Of(input.Node), exprs)
	sort := &stage.Sort{By: exprs[:len(by):len(by)], Keys: slices.Clone(keys)}
	for i := range sort.Keys {
		sort.Keys[i].Expr = exprs[len(by)+i]
	}
	return f, sort
}

// mayTie reports whether two rows could agree on all keys. If not, a sort gives the same rows whatever their order was,
// and a GROUP BY below it need not sort its own.
func (c *cutter) mayTie(input logical.Node, by []*eval.Expr, keys []eval.SortKey) bool {
	exprs := slices.Concat(by, lists.Map(keys, func(key eval.SortKey) *eval.Expr { return key.Expr }))
	columns, _ := lists.Partition(exprs, func(e *eval.Expr) bool { return e.Kind == eval.ColumnKind })
	return c.Unique == nil || !settings.OptimizerEnabled.Get(c.Settings) || !deterministic(exprs) || !c.Unique(input, logical.Reads(columns...))
}

// seesTies reports whether a call's values may depend on the order of rows that tie. A frame of whole ranges has all or none.
func seesTies(call eval.WindowCall) bool {
	return !call.Range && (!call.Start.Unbounded || !call.End.Unbounded) || !deterministic(call.Args) || eval.OrderSensitive(call.Aggregate)
}

// sort orders rows, of which only the first limit are read unless that is 0.
func (c *cutter) sort(n *logical.Sort, input *node, limit int64, w want) *flow {
	w.order = !n.Total || c.mayTie(n.Input, nil, n.Keys)
	f, sort := c.sortInput(input, n.DistributeBy, n.Keys, w)
	sort.Limit = limit
	if n.Total {
		return c.shuffle(sort, f.layout, 1, f)
	}
	f = c.shuffle(sortOrDistribute(sort), f.layout, anyReducers, f)
	if limit > 0 && len(sort.Keys) > 0 && !f.inOneReducer() {
		// As in Hive, SORT BY with LIMIT sorts what each reducer kept once more.
		return c.shuffle(&stage.Sort{Keys: sort.Keys, Limit: limit}, f.layout, 1, f)
	}
	f.place()
	return f
}

func sortOrDistribute(sort *stage.Sort) stage.Work {
	if len(sort.Keys) == 0 {
		return &stage.Distribute{By: sort.By}
	}
	return sort
}

func (c *cutter) limit(n *logical.Limit, input *node, w want) *flow {
	end := n.End()
	below := want{columns: w.columns, order: true}
	var f *flow
	if sort, ok := n.Input.(*logical.Sort); ok {
		f = c.sort(sort, input.inputs[0], end, below)
	} else {
		f = c.cut(input, below)
	}
	if f.atScan() {
		c.narrow(f, w.columns.Of(n))
	}
	if !w.result && !f.inOneReducer() {
		// Each task keeps enough rows, and one reducer takes the first of all those.
		f.size = c.size(n)
		c.add(f, &stage.Limit{Count: end}, f.layout)
		f.node = n
		f = c.shuffle(&stage.Distribute{}, f.layout, 1, f)
	}
	c.add(f, &stage.Limit{Offset: n.Offset, Count: n.Count}, f.layout)
	return f
}

func (c *cutter) window(n *logical.Window, input *node, w want) *flow {
	for _, call := range n.Calls {
		w = w.reading(call.Args...)
	}
	w.order = (w.order || slices.ContainsFunc(n.Calls, seesTies)) && c.mayTie(n.Input, n.PartitionBy, n.OrderBy)
	f, sort := c.sortInput(input, n.PartitionBy, n.OrderBy, w)
	step := &stage.Window{PartitionBy: sort.By, OrderBy: sort.Keys}
	for _, call := range n.Calls {
		call.Aggregate = f.call(call.Aggregate)
		step.Calls = append(step.Calls, call)
	}
	sort.Keys = append(lists.Map(sort.By, func(e *eval.Expr) eval.SortKey { return eval.SortKey{Expr: e} }), sort.Keys...)
	sort.GroupKeys, sort.Limit, sort.Ranked = len(sort.By), n.TopRank, n.TopRank > 0
	if !f.sortedFor(sort) || !settings.OptimizerEnabled.Get(c.Settings) {
		f = c.shuffle(sort, f.layout, reducersFor(sort.By), f)
	}
	c.add(f, step, f.beside(named(n.Outputs)))
	return f
}

// reducersFor gives rows that have no keys one reducer.
func reducersFor(keys []*eval.Expr) int {
	if len(keys) == 0 {
		return 1
	}
	return anyReducers
}
