package tasks

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
)

// halves is a GROUP BY divided between mappers and reducers. What passes between them starts with the keys.
type halves struct {
	mapper  *stage.Group // what each mapper aggregates first, or nil
	exprs   []*eval.Expr // failing that, what it computes; nil if it sends its rows as they are
	columns []stage.Column
	reducer stage.Group
}

// halve sends states where it can. Those of a DISTINCT call cannot be merged, so its arguments are sent: each
// different row once for each mapper, unless another call needs them all.
func halve(group *stage.Group) halves {
	h := halves{reducer: *group}
	distinct := func(call eval.Aggregate) bool { return call.Distinct }
	if group.FromStates || group.MapSide && !slices.ContainsFunc(group.Calls, distinct) {
		h.columns = columnsOf(group.Keys)
		for _, call := range group.Calls {
			h.columns = append(h.columns, stage.Column{Type: eval.StateType(call)})
		}
		if !group.FromStates {
			h.mapper = &stage.Group{Keys: group.Keys, Calls: group.Calls, MapSide: true, ToStates: true}
		}
		h.reducer.Keys, h.reducer.FromStates = references(group.Keys), true
		return h
	}
	h.exprs, h.reducer.Keys, h.reducer.Calls = append([]*eval.Expr{}, group.Keys...), references(group.Keys), nil
	for _, call := range group.Calls {
		call.Args = slices.Clone(call.Args)
		for i, arg := range call.Args {
			call.Args[i] = h.carry(arg)
		}
		h.reducer.Calls = append(h.reducer.Calls, call)
	}
	h.columns = columnsOf(h.exprs)
	if group.MapSide && len(h.exprs) > 0 && !slices.ContainsFunc(group.Calls, func(call eval.Aggregate) bool { return !call.Distinct }) {
		h.mapper = &stage.Group{Keys: h.exprs, MapSide: true}
	}
	return h
}

// carry has the mappers compute an argument, and returns what the reducers read in its place.
func (h *halves) carry(arg *eval.Expr) *eval.Expr {
	if arg.Kind == eval.ConstantKind {
		return arg // a function may need to know it when it is bound
	}
	i := slices.IndexFunc(h.exprs, arg.Equal)
	if i < 0 || !arg.Deterministic() {
		i, h.exprs = len(h.exprs), append(h.exprs, arg)
	}
	return eval.Column(eval.ColumnID(i), arg.Type)
}

func columnsOf(exprs []*eval.Expr) (columns []stage.Column) {
	for _, e := range exprs {
		columns = append(columns, stage.Column{Type: e.Type})
	}
	return columns
}

// references reads the first columns of a batch, which hold the values of exprs.
func references(exprs []*eval.Expr) (refs []*eval.Expr) {
	for i, e := range exprs {
		refs = append(refs, eval.Column(eval.ColumnID(i), e.Type))
	}
	return refs
}

func (c *cutter) groupMappers(flows []flow, shuffle *stage.Shuffle, group *stage.Group) *Edge {
	h := halve(group)
	if h.mapper != nil {
		flows = c.within(flows, c.newID(), h.mapper, h.columns)
	} else if h.exprs != nil {
		flows = add(flows, c.newID(), &stage.Select{Exprs: h.exprs}, h.columns)
	}
	send := route(shuffle, h.reducer.Keys)
	if group.ToStates {
		send = spread(shuffle, &h.reducer, number(flows))
	}
	edge := c.send(flows, send)
	edge.Group = shuffle.ID
	return edge
}

// spread is the route of hive.groupby.skewindata's first stage, which shares one key's rows among the reducers.
func spread(shuffle *stage.Shuffle, group *stage.Group, mappers int) stage.Send {
	ordered := slices.ContainsFunc(group.Calls, eval.OrderSensitive)
	first := slices.IndexFunc(group.Calls, func(call eval.Aggregate) bool { return call.Distinct })
	if first < 0 {
		send := route(shuffle, nil)
		if ordered {
			send.Senders = mappers
		}
		return send
	}
	// Equal arguments must meet, for each call.
	args := group.Calls[first].Args
	differs := func(call eval.Aggregate) bool {
		return call.Distinct && !slices.EqualFunc(call.Args, args, (*eval.Expr).Equal)
	}
	if ordered || slices.ContainsFunc(group.Calls, differs) {
		args = nil
	}
	constant := eval.Constant(vector.BoolValue(true)) // rows with no key at all would be dealt out in turn
	return route(shuffle, slices.Concat(group.Keys, args, []*eval.Expr{constant}))
}

func (c *cutter) groupReducers(shuffle *stage.Shuffle, group *stage.Group) flow {
	h := halve(group)
	f := c.receive(c.shuffled[0], c.newID(), h.columns)
	if len(group.Defaults) > 0 && len(group.Keys) > 0 {
		f.Home = reducerOf(group.Defaults[0], route(shuffle, h.reducer.Keys))
	}
	sorted := group.KeyOrder && len(group.Keys) > 0 && f.Tasks > 1 && !shuffle.Placed
	h.reducer.KeyOrder = group.KeyOrder && !sorted
	flows := c.within([]flow{f}, shuffle.ID, &h.reducer, shuffle.Columns)
	if !sorted {
		return flows[0]
	}
	// Few groups come out in key order, whichever reducers made them.
	f = c.receive(c.keep(flows), c.newID(), shuffle.Columns)
	flows[0].Partitions++
	f.Few = stage.SortedGroups
	sort := &stage.Sort{}
	for _, key := range h.reducer.Keys {
		sort.Keys = append(sort.Keys, eval.SortKey{Expr: key})
	}
	return c.within([]flow{f}, c.newID(), sort, shuffle.Columns)[0]
}

// reducerOf finds where the rows of the empty grouping set go. Its keys are NULL but for the last, and so are what
// [hashable] makes of them.
func reducerOf(keys []vector.Value, send stage.Send) int {
	columns := make([]*vector.Vector, len(keys))
	for i, key := range keys {
		columns[i] = vector.New(key.Type)
		columns[i].AppendValue(key)
	}
	hashes := make([]int32, 1)
	vector.BucketHash(send.HashVersion, columns, hashes)
	return stage.Bucket(hashes[0], send.Partitions)
}
