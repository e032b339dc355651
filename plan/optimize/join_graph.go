package optimize

import (
	"math/bits"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/logical"
)

// joinGraph is adjacent joins taken apart, so that they can be put together in another order.
//
// Inner joins commute freely. A left, semi, anti, mark or single join commutes with them on its left side, so its
// right side is a relation too, but a dependent one: it joins alone, and only to rows that have all that its ON reads.
type joinGraph struct {
	root      *logical.Join // the topmost
	relations []relation
	owners    map[eval.ColumnID]relations
	terms     []graphTerm // of inner joins, and of filters between joins
}

// relations is a set of positions in a graph.
type relations uint64

const maxRelations = 64

func (s relations) has(t relations) bool { return s&t == t }
func (s relations) single() bool         { return s&(s-1) == 0 }
func (s relations) first() int           { return bits.TrailingZeros64(uint64(s)) }

type relation struct {
	node  logical.Node
	join  *logical.Join // of a dependent relation: the join whose Right it is
	needs relations     // of a dependent relation
}

type graphTerm struct {
	expr  *eval.Expr
	reads relations
	sides [2]relations // of an equality
	odds  float64
}

// reorderable returns n's join, if it may trade places with its neighbours.
func reorderable(n logical.Node) (_ *logical.Join, ok bool) {
	if f, isFilter := n.(*logical.Filter); isFilter && lists.All(f.Terms, movable) {
		n = f.Input
	}
	j, ok := n.(*logical.Join)
	return j, ok && !j.Subquery && j.Kind != logical.FullJoin && lists.All(j.On, movable)
}

// rearrange offers each graph of joins in a tree to arrange, inputs first. If that returns nil the joins stay as they are.
func rearrange(n logical.Node, arrange func(*joinGraph) *joinTree) logical.Node {
	if _, ok := reorderable(n); !ok {
		return logical.MapInputs(n, func(input logical.Node) logical.Node { return rearrange(input, arrange) })
	}
	g := &joinGraph{owners: map[eval.ColumnID]relations{}}
	g.root, _ = reorderable(n)
	written, _ := g.add(n, func(leaf logical.Node) logical.Node { return rearrange(leaf, arrange) })
	if len(g.relations) > maxRelations {
		return written
	}
	tree := arrange(g)
	if tree == nil {
		return written
	}
	return g.build(tree)
}

// add takes a tree apart. It returns the tree with its leaves prepared, and the relations that they became.
func (g *joinGraph) add(n logical.Node, prepare func(logical.Node) logical.Node) (logical.Node, relations) {
	written, ok := reorderable(n)
	if !ok {
		n = prepare(n)
		return n, g.addRelation(relation{node: n}, n.Columns())
	}
	if f, isFilter := n.(*logical.Filter); isFilter {
		input, set := g.add(f.Input, prepare)
		g.addTerms(f.Terms, set)
		return &logical.Filter{Input: input, Terms: f.Terms}, set
	}
	turned, flipped := leftward(written)
	j := *turned
	var left, right relations
	j.Left, left = g.add(j.Left, prepare)
	if j.Kind == logical.InnerJoin {
		j.Right, right = g.add(j.Right, prepare)
		g.addTerms(j.On, left|right)
	} else {
		j.Right = prepare(j.Right)
		needs := g.reads(j.On...)
		if needs == 0 || j.Kind == logical.SingleJoin {
			needs = left // joined any earlier, a single join might fail on a row that a later join would drop
		}
		added := j.WithInputs([]logical.Node{&logical.Values{}, j.Right})
		right = g.addRelation(relation{node: j.Right, join: &j, needs: needs}, added.Columns())
	}
	if flipped {
		back, _ := j.Flipped()
		return back, left | right
	}
	return &j, left | right
}

func (g *joinGraph) addRelation(r relation, columns []logical.Column) relations {
	set := relations(1) << len(g.relations)
	g.relations = append(g.relations, r)
	for _, column := range columns {
		g.owners[column.ID] = set
	}
	return set
}

func (g *joinGraph) addTerms(terms []*eval.Expr, scope relations) {
	for _, e := range terms {
		term := graphTerm{expr: e, reads: g.reads(e)}
		if term.reads == 0 {
			term.reads = scope
		}
		if e.IsEquality() {
			term.sides = [2]relations{g.reads(e.Args[0]), g.reads(e.Args[1])}
		}
		g.terms = append(g.terms, term)
	}
}

func (g *joinGraph) reads(exprs ...*eval.Expr) (set relations) {
	for _, id := range logical.Reads(exprs...) {
		set |= g.owners[id]
	}
	return set
}

// joinTree is an order for some of a graph's relations.
type joinTree struct {
	set         relations
	left, right *joinTree    // nil for one relation
	keys        []*eval.Expr // beyond the graph's terms
	rows, cost  float64
}

func (g *joinGraph) leaves() []*joinTree {
	trees := make([]*joinTree, len(g.relations))
	for i := range trees {
		trees[i] = &joinTree{set: 1 << i}
	}
	return trees
}

// dependent returns the relation that a set is, if it is one dependent relation.
func (g *joinGraph) dependent(set relations) *relation {
	if r := &g.relations[set.first()]; set.single() && r.join != nil {
		return r
	}
	return nil
}

// canJoin reports whether two sets may be joined, in this order.
func (g *joinGraph) canJoin(left, right relations) bool {
	r := g.dependent(right)
	return g.dependent(left) == nil && (r == nil || left.has(r.needs))
}

// due reports whether the join of two sets is the first that can test a term.
func (t *graphTerm) due(left, right relations) bool {
	tested := func(side relations) bool { return side.has(t.reads) && !side.single() }
	return (left | right).has(t.reads) && !tested(left) && !tested(right)
}

// isKey reports whether a term is a key of the join of two sets.
func (t *graphTerm) isKey(left, right relations) bool {
	a, b := t.sides[0], t.sides[1]
	return a != 0 && b != 0 && (left.has(a) && right.has(b) || left.has(b) && right.has(a))
}

func (g *joinGraph) build(t *joinTree) logical.Node {
	if t.left == nil {
		return g.relations[t.set.first()].node
	}
	terms := slices.Clone(t.keys)
	for _, term := range g.terms {
		if term.due(t.left.set, t.right.set) {
			terms = append(terms, term.expr)
		}
	}
	inputs := []logical.Node{g.build(t.left), g.build(t.right)}
	if r := g.dependent(t.right.set); r != nil {
		return filter(r.join.WithInputs(inputs), terms...)
	}
	return &logical.Join{
		Left: inputs[0], Right: inputs[1], On: terms,
		MapJoinHint: g.root.MapJoinHint, StreamHint: g.root.StreamHint, Pos: g.root.Pos,
	}
}
