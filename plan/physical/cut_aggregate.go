package physical

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

func (c *cutter) aggregate(n *logical.Aggregate, first firstStage, input *node, w want) *flow {
	below := want{order: slices.ContainsFunc(n.Calls, eval.OrderSensitive), keys: w.keys}.reading(logical.Exprs(n)...)
	f := c.cut(input, below)
	if f.input == nil {
		c.narrow(f, below.columns.Of(n.Input))
		f = c.handOn(f)
	} else if f.atScan() {
		columns := below.columns.Of(n.Input)
		c.add(f, &stage.Select{Exprs: f.exprs(logical.Refs(columns))}, named(columns))
	}
	group := &stage.Group{MapSide: settings.MapAggr.Get(c.Settings), KeyOrder: w.order}
	switch {
	case first == allKeys:
		return c.setsOfGroups(f, n, group)
	case n.Sets != nil:
		var read want
		for _, call := range n.Calls {
			read = read.reading(call.Args...)
		}
		group.Keys, group.Defaults = c.expand(f, n, n.Keys, read.columns.Of(n.Input))
	case len(n.Keys) == 0:
		group.Defaults = [][]vector.Value{{}}
	default:
		group.Keys = f.exprs(n.Keys)
	}
	group.Calls = lists.Map(n.Calls, f.call)
	if first == anyReducer {
		f = c.spread(f, n, group)
	}
	return c.shuffle(group, numbered(n.Columns()), reducersFor(group.Keys), f)
}

func (c *cutter) setsOfGroups(f *flow, n *logical.Aggregate, final *stage.Group) *flow {
	final.Calls, final.FromStates = lists.Map(n.Calls, f.call), true
	first := &stage.Group{Keys: f.exprs(n.Keys), Calls: final.Calls, MapSide: final.MapSide, ToStates: true}
	keys := lists.Map(n.Keys, func(key *eval.Expr) logical.Column { return c.ids.New("", key.Type) })
	states := lists.Map(n.Calls, func(call eval.Aggregate) logical.Column { return c.ids.New("", eval.StateType(call)) })
	f = c.shuffle(first, numbered(slices.Concat(keys, states)), anyReducers, f)
	f.node = n
	f.setSize(c.size(n))
	final.Keys, final.Defaults = c.expand(f, n, logical.Refs(keys), states)
	return c.shuffle(final, numbered(n.Columns()), reducersFor(final.Keys), f)
}

// expand yields each row once for each grouping set: the set's keys, its GROUPING__ID, and what the calls read.
// It returns the keys to group by, and those of the empty set, which has a row even if there is no input.
func (c *cutter) expand(
	f *flow, n *logical.Aggregate, all []*eval.Expr, args []logical.Column,
) (keys []*eval.Expr, defaults [][]vector.Value) {
	inputs := f.exprs(all)
	if slices.ContainsFunc(all, func(e *eval.Expr) bool { return e.Kind == eval.CallKind }) {
		computed := lists.Map(all, func(e *eval.Expr) logical.Column { return c.ids.New("", e.Type) })
		c.add(f, &stage.Select{Exprs: slices.Concat(inputs, f.exprs(logical.Refs(args)))}, numbered(slices.Concat(computed, args)))
		inputs = f.exprs(logical.Refs(computed))
	}
	step := &stage.Expand{}
	for _, set := range n.Sets {
		list, id := slices.Clone(inputs), int64(0)
		for i, key := range inputs {
			id <<= 1
			if !slices.Contains(set, i) {
				list[i], id = eval.Constant(vector.Null(key.Type)), id|1
			}
		}
		list = append(list, eval.Constant(vector.IntValue(n.GroupingID.Type, id)))
		if len(set) == 0 && defaults == nil {
			defaults = [][]vector.Value{lists.Map(list, func(e *eval.Expr) vector.Value { return e.Value })}
		}
		step.Lists = append(step.Lists, append(list, f.exprs(logical.Refs(args))...))
	}
	// A key's output may have the ID of a column that a call reads, and here the two differ.
	columns := lists.Map(n.Columns()[:len(n.Keys)+1], func(key logical.Column) logical.Column { return c.ids.New("", key.Type) })
	c.add(f, step, numbered(slices.Concat(columns, args)))
	return f.exprs(logical.Refs(columns)), defaults
}

// spread adds hive.groupby.skewindata's first stage, in which a key's rows go to any reducer, and makes final merge
// what that stage yields.
func (c *cutter) spread(f *flow, n *logical.Aggregate, final *stage.Group) *flow {
	columns := slices.Clone(n.Columns())
	for i, call := range final.Calls {
		columns[len(final.Keys)+i].Type = eval.StateType(call)
	}
	first := &stage.Group{Keys: final.Keys, Calls: final.Calls, MapSide: final.MapSide, ToStates: true}
	f = c.shuffle(first, numbered(columns), anyReducers, f)
	f.node = n
	f.setSize(c.size(n))
	final.Keys, final.FromStates = f.exprs(logical.Refs(columns[:len(final.Keys)])), true
	return f
}
