package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// decorrelator rewrites one subquery so that it runs once for all rows of the outer query, and not once for each.
//
// Terms that read outer columns are lifted out of it. An equality can be lifted through an aggregate, window or limit,
// by making its inner side a key. Any other use of an outer column is first turned into such an equality, by joining
// the domain: the distinct values that the outer columns take.
//
//	Aggregate(sum(v), Filter(r.t < l.t, R))
//	=> d.t <=> l.t lifted from Aggregate(sum(v) BY d.t, Filter(r.t < d.t, Join(R, Distinct(d.t, L))))
//
// Columns of queries further out count as constants, until their own subquery's turn.
type decorrelator struct {
	*Optimizer
	left    logical.Node
	outer   logical.Set // the columns of left that the subquery reads
	pos     diag.Pos
	domains logical.Node // a repeatable node that holds all values of the outer columns, once one is needed
	err     error
}

// lifted is a tree that reads no outer column. For one outer row, it stands for its rows that pass the terms.
type lifted struct {
	node  logical.Node
	terms []*eval.Expr
}

func (o *Optimizer) newDecorrelator(j *logical.Join) *decorrelator {
	outer, _ := lists.Partition(freeColumns(j.Right), logical.Yields(j.Left).Has)
	return &decorrelator{Optimizer: o, left: j.Left, outer: outer, pos: j.Pos}
}

func (d *decorrelator) readsOuter(n logical.Node) bool {
	return slices.ContainsFunc(logical.Exprs(n), d.outer.Touches)
}

func (d *decorrelator) correlated(n logical.Node) bool {
	return len(d.outer) > 0 && logical.Any(n, d.readsOuter)
}

func (d *decorrelator) flatten(n logical.Node) lifted {
	logical.Interrupt(d.env.Interrupted())
	if !d.correlated(n) {
		return lifted{node: n}
	}
	switch n := n.(type) {
	case *logical.Filter:
		in := d.flatten(n.Input)
		outer, inner := lists.Partition(n.Terms, d.outer.Touches)
		return lifted{filter(in.node, inner...), slices.Concat(in.terms, outer)}
	case *logical.Project:
		return d.flattenProject(n)
	case *logical.Generate, *logical.Sort:
		return d.overInput(n, false)
	case *logical.Aggregate:
		if hasTotalRow(n) {
			return d.flattenTotal(n)
		}
		return d.groups(n)
	case *logical.Window:
		in := d.overInput(n, true)
		w := *in.node.(*logical.Window)
		w.PartitionBy = slices.Concat(w.PartitionBy, innerSides(in.terms, logical.Yields(w.Input)))
		return lifted{&w, in.terms}
	case *logical.Limit:
		return d.flatten(d.limitAsWindow(n, n.Input))
	case *logical.Union:
		return d.flattenUnion(n)
	case *logical.Join:
		return d.flattenJoin(n)
	}
	d.err = diag.Semanticf(diag.UnsupportedSubquery, d.pos, "Unsupported SubQuery Expression: a correlated subquery cannot hold a TRANSFORM")
	return lifted{node: n}
}

// overInput puts a node on its flattened input. If the terms must be keys, each is then an equality or reads no inner column.
func (d *decorrelator) overInput(n logical.Node, keyed bool) lifted {
	in := d.flatten(n.Inputs()[0])
	inner := logical.Yields(in.node)
	liftable := func(term *eval.Expr) bool { return !inner.Touches(term) || d.equatesSides(term, inner) }
	if d.readsOuter(n) || keyed && !lists.All(in.terms, liftable) {
		var domain logical.Substitution
		in, domain = d.bind(in)
		n = n.Map(logical.Mapping{Expr: domain.Expr})
	}
	return lifted{n.WithInputs([]logical.Node{in.node}), in.terms}
}

// equatesSides reports whether a term equates something of the inner columns with something of the outer ones.
func (d *decorrelator) equatesSides(term *eval.Expr, inner logical.Set) bool {
	if !term.IsEquality() || !movable(term) || !term.Args[0].Type.Equal(term.Args[1].Type) {
		return false
	}
	a, b := term.Args[0], term.Args[1]
	return !d.outer.Touches(a) && !inner.Touches(b) || !d.outer.Touches(b) && !inner.Touches(a)
}

// innerSides lists the arguments of the liftable terms that read inner columns.
func innerSides(terms []*eval.Expr, inner logical.Set) []*eval.Expr {
	var sides []*eval.Expr
	for _, term := range terms {
		if i := slices.IndexFunc(term.Args, inner.Touches); i >= 0 && !contains(sides, term.Args[i]) {
			sides = append(sides, term.Args[i])
		}
	}
	return sides
}

// domain returns the distinct values of the outer columns, with the terms that pick an outer row's own, and the
// substitution that reads them in place of the outer columns. It may hold values that no outer row has.
func (d *decorrelator) domain() (lifted, logical.Substitution) {
	outer := d.outer.Of(d.left)
	if d.domains == nil {
		d.domains = narrowest(d.left, logical.Refs(outer))
		if !repeatable(d.domains) && len(freeColumns(d.left)) == 0 {
			d.left = d.share(d.left)
			d.domains = d.left
		}
	}
	source, copies := d.copyOf(d.domains)
	values := d.distinct(source, copies.Exprs(logical.Refs(outer)))
	own := logical.Substitute(outer, logical.Refs(values.KeyOutputs))
	terms := lists.Map(outer, func(c logical.Column) *eval.Expr { return eval.Predicate(eval.NullSafe, own[c.ID], c.Ref()) })
	return lifted{values, terms}, own
}

// withFloatsAsText returns the join with its subquery reading some outer columns from their text, or nil if none needs
// that. A domain holds only one of 0.0 and -0.0, which is wrong for a subquery that tells them apart.
func (d *decorrelator) withFloatsAsText(j *logical.Join) *logical.Join {
	var texts []logical.Column
	var exprs []*eval.Expr
	parsed := logical.Substitution{}
	for _, c := range d.outer.Of(j.Left) {
		tells := func(e *eval.Expr) bool { return tellsEqualsApart(e, logical.Set{c.ID}) }
		if c.Type.IsFloating() && logical.Any(j.Right, func(n logical.Node) bool { return slices.ContainsFunc(logical.Exprs(n), tells) }) {
			text := d.plan.IDs.New(c.Name, types.String)
			texts, exprs, parsed[c.ID] = append(texts, text), append(exprs, castTo(types.String, c.Ref())), castTo(c.Type, text.Ref())
		}
	}
	if texts == nil {
		return nil
	}
	right := logical.Rewrite(j.Right, func(n logical.Node) logical.Node { return n.Map(logical.Mapping{Expr: parsed.Expr}) })
	return j.WithInputs([]logical.Node{extend(j.Left, texts, exprs), right}).(*logical.Join)
}

// narrowest goes down to the one input of n's joins that the columns come from. It keeps that input's filter.
func narrowest(n logical.Node, columns []*eval.Expr) logical.Node {
	var below logical.Node
	for _, column := range columns {
		input, source := origin(n, column)
		if input == nil || !source.Equal(column) || below != nil && input != below {
			return n
		}
		below = input
	}
	if _, joins := n.(*logical.Join); joins || logical.Any(below, isJoin) {
		return narrowest(below, columns)
	}
	return n
}

func isJoin(n logical.Node) bool { _, ok := n.(*logical.Join); return ok }

// bind joins the domain, and tests the terms on it. The last columns of the result are the domain's.
func (d *decorrelator) bind(in lifted) (lifted, logical.Substitution) {
	values, own := d.domain()
	return lifted{&logical.Join{Left: in.node, Right: values.node, On: own.Exprs(in.terms), Pos: d.pos}, values.terms}, own
}

func (d *decorrelator) flattenProject(p *logical.Project) lifted {
	in := d.overInput(p, false)
	c := *in.node.(*logical.Project)
	yields := logical.Yields(&c)
	for _, column := range logical.Reads(in.terms...).Of(c.Input) {
		if !yields.Has(column.ID) {
			c.Outputs, c.Exprs = append(slices.Clip(c.Outputs), column), append(slices.Clip(c.Exprs), column.Ref())
		}
	}
	return lifted{&c, in.terms}
}

// groups also groups by the inner sides of the terms. They go first, where they leave GROUPING__ID as it was.
func (d *decorrelator) groups(a *logical.Aggregate) lifted {
	in := d.overInput(a, true)
	c := *in.node.(*logical.Aggregate)
	keys := innerSides(in.terms, logical.Yields(c.Input))
	outputs := d.columnsFor(keys)
	c.Keys, c.KeyOutputs = slices.Concat(keys, c.Keys), slices.Concat(outputs, c.KeyOutputs)
	if c.Sets != nil {
		added := lists.Map(keys, func(key *eval.Expr) int { return slices.Index(keys, key) })
		c.Sets = lists.Map(c.Sets, func(set []int) []int {
			return slices.Concat(added, lists.Map(set, func(i int) int { return i + len(keys) }))
		})
	}
	return lifted{&c, lists.Map(in.terms, func(term *eval.Expr) *eval.Expr { return replaceParts(term, keys, outputs) })}
}

// optionalGroups groups an aggregate that has a total row. The results stand for its columns after an outer join to the
// groups, where a row with no group is the total of no rows.
func (d *decorrelator) optionalGroups(a *logical.Aggregate) (groups lifted, results []*eval.Expr) {
	c := *a
	c.KeyOutputs, c.CallOutputs = d.renewed(a.KeyOutputs), d.renewed(a.CallOutputs)
	results = logical.Refs(c.KeyOutputs)
	if a.Sets != nil {
		c.GroupingID = d.plan.IDs.New(a.GroupingID.Name, a.GroupingID.Type)
		results = append(results, call(eval.Coalesce, types.BigInt, c.GroupingID.Ref(), bigint(1<<len(a.Keys)-1)))
	}
	var rows *eval.Expr // NULL just where there is no group
	for i, aggregate := range a.Calls {
		result := c.CallOutputs[i].Ref()
		switch empty := d.ofNoRows(aggregate); {
		case empty.IsNullConstant():
		case aggregate.Declared().NeverNull:
			result = call(eval.Coalesce, result.Type, result, empty)
		default:
			if rows == nil {
				count := d.plan.IDs.New("_count", types.BigInt)
				c.Calls, c.CallOutputs, rows = append(slices.Clip(c.Calls), eval.CountRows()), append(c.CallOutputs, count), count.Ref()
			}
			result = call(eval.When, result.Type, eval.Predicate(eval.IsNull, rows), empty, result)
		}
		results = append(results, result)
	}
	return d.groups(&c), results
}

// ofNoRows is an aggregate's value for no rows. If a user's aggregate fails on none, so does each row that needs the value.
func (d *decorrelator) ofNoRows(aggregate eval.Aggregate) *eval.Expr {
	value, err := eval.OfNoRows(aggregate, d.env)
	if err == nil {
		return eval.Constant(value)
	}
	fail := eval.Predicate("enforce_constraint", eval.Bool(false), eval.Constant(vector.StringValue(err.Error())))
	fail.Volatile = true
	return call(eval.When, aggregate.Type, fail, null(aggregate.Type), null(aggregate.Type))
}

// flattenTotal gives each value of the domain its total row, even if it has no group.
func (d *decorrelator) flattenTotal(a *logical.Aggregate) lifted {
	groups, results := d.optionalGroups(a)
	values, own := d.domain()
	joined := &logical.Join{Kind: logical.LeftJoin, Left: values.node, Right: groups.node, On: own.Exprs(groups.terms), Pos: d.pos}
	return lifted{extend(joined, a.Columns(), results), values.terms}
}

// limitAsWindow numbers the rows, since a window can be partitioned by the correlated keys and a limit cannot.
func (d *decorrelator) limitAsWindow(l *logical.Limit, input logical.Node) logical.Node {
	w := &logical.Window{Input: input, Outputs: []logical.Column{d.plan.IDs.New("_row", types.Int)}}
	switch n := input.(type) {
	case *logical.Project:
		return n.WithInputs([]logical.Node{d.limitAsWindow(l, n.Input)})
	case *logical.Sort:
		w.Input, w.OrderBy = n.Input, n.Keys
	}
	whole := eval.Bound{Unbounded: true}
	w.Calls = []eval.WindowCall{{Aggregate: eval.Aggregate{Name: "row_number", Type: types.Int}, Start: whole, End: whole}}
	row := castTo(types.BigInt, w.Outputs[0].Ref())
	return filter(w, eval.Predicate(eval.Greater, row, bigint(l.Offset)), eval.Predicate(eval.LessEqual, row, bigint(l.End())))
}

func (d *decorrelator) flattenUnion(u *logical.Union) lifted {
	outer := d.outer.Of(d.left)
	added := d.renewed(outer)
	c := &logical.Union{Outputs: slices.Concat(u.Outputs, added)}
	for i, branch := range u.Branches {
		bound, own := d.bind(d.flatten(branch))
		sources := lists.Map(outer, func(column logical.Column) eval.ColumnID { return own[column.ID].Column })
		c.Branches, c.Sources = append(c.Branches, bound.node), append(c.Sources, slices.Concat(u.Sources[i], sources))
	}
	return lifted{c, sameAs(added, outer)}
}

func sameAs(inner, outer []logical.Column) []*eval.Expr {
	terms := make([]*eval.Expr, len(inner))
	for i := range terms {
		terms[i] = eval.Predicate(eval.NullSafe, inner[i].Ref(), outer[i].Ref())
	}
	return terms
}

func (d *decorrelator) flattenJoin(j *logical.Join) lifted {
	j, _ = leftward(j)
	left, right := d.flatten(j.Left), d.flatten(j.Right)
	outer, inner := lists.Partition(j.On, d.outer.Touches)
	c := *j
	c.Left, c.Right = left.node, right.node
	switch {
	case j.Kind == logical.InnerJoin:
		c.On = inner
		return lifted{&c, slices.Concat(left.terms, right.terms, outer)}
	case j.Kind == logical.FullJoin:
		return d.flattenFullJoin(&c, left, right)
	case len(outer)+len(right.terms) > 0:
		// What matches a left row depends on the outer row, so the join must see it.
		var own logical.Substitution
		left, own = d.bind(left)
		c.Left, c.On = left.node, own.Exprs(slices.Concat(j.On, right.terms))
	}
	return lifted{&c, left.terms}
}

func (d *decorrelator) flattenFullJoin(j *logical.Join, left, right lifted) lifted {
	left, ownLeft := d.bind(left)
	right, ownRight := d.bind(right)
	j.Left, j.Right, j.On = left.node, right.node, ownLeft.Exprs(j.On)
	outer := d.outer.Of(d.left)
	either := lists.Map(outer, func(c logical.Column) *eval.Expr { return call(eval.Coalesce, c.Type, ownLeft[c.ID], ownRight[c.ID]) })
	for _, id := range d.outer {
		j.On = append(j.On, eval.Predicate(eval.NullSafe, ownLeft[id], ownRight[id]))
	}
	added := d.renewed(outer)
	return lifted{extend(j, added, either), sameAs(added, outer)}
}
