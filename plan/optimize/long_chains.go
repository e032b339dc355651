package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

const (
	longChain   = 64 // links
	branchLinks = 16
	// rowsPerLink is about how many rows take as long to carry through a map join as it takes to set up their column there.
	rowsPerLink = 32
)

// branchLongChains computes a long chain of windows or left joins in short branches. In the chain each of n links carries
// the results of all before it, which makes n² columns. The branches meet in a balanced tree, which carries n log n.
//
//	W3(W2(W1(in))) => W3(Sort(id, Join(S, Join(W1(S), W2(S), id), id))), where the share S numbers the rows of in
//
// That is sound if no link reads another's result. A left join may repeat a row, and so may the join of two branches: either
// way the row comes once for each combination of its matches. A window would see such repeats, so the two kinds do not mix.
//
// One task numbers the rows, which would hold up a cluster.
func (o *Optimizer) branchLongChains(n logical.Node) logical.Node {
	logical.Interrupt(o.env.Interrupted())
	var links []logical.Node
	base := n
	for ; o.isLink(base); base = base.Inputs()[0] {
		links = append(links, base)
	}
	if len(links) < longChain {
		return logical.MapInputs(n, o.branchLongChains)
	}
	slices.Reverse(links)
	for i, link := range links {
		links[i] = logical.MapInputs(stack(&logical.Values{}, link), o.branchLongChains)
	}
	for n = o.branchLongChains(base); len(links) > 0; {
		run := independent(links)
		long := len(run) >= longChain && !settings.OnCluster(o.env.Settings)
		if long && (!isJoin(run[0]) || o.profile(n).rows <= float64(rowsPerLink*len(run))) {
			n = o.branch(n, run)
		} else {
			n = stack(n, run...)
		}
		links = links[len(run):]
	}
	return n
}

// isLink reports whether a node keeps each row of its first input, and adds columns.
func (o *Optimizer) isLink(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Window:
		return n.TopRank == 0 && lists.All(logical.Exprs(n), movable)
	case *logical.Join:
		keeps := n.Kind == logical.LeftJoin || n.Kind == logical.MarkJoin || n.Kind == logical.SingleJoin
		return keeps && !o.hinted(n) && lists.All(n.On, movable)
	}
	return false
}

// stack puts each link on the one before it, in place of its first input.
func stack(n logical.Node, links ...logical.Node) logical.Node {
	for _, link := range links {
		n = link.WithInputs(append([]logical.Node{n}, link.Inputs()[1:]...))
	}
	return n
}

// independent returns the first links that are of one kind and read none of each other's columns. The links have no input.
func independent(links []logical.Node) []logical.Node {
	added := map[eval.ColumnID]bool{}
	for i, link := range links {
		dependent := slices.ContainsFunc(logical.Reads(logical.Exprs(link)...), func(id eval.ColumnID) bool { return added[id] })
		if dependent || isJoin(link) != isJoin(links[0]) {
			return links[:i]
		}
		for _, column := range link.Columns() {
			added[column.ID] = true
		}
	}
	return links
}

// numbered is rows that each have the number of the input row that they come from.
type numbered struct {
	node   logical.Node
	number *eval.Expr
}

// branch leaves the last link on top, so that it still decides the order of the rows.
func (o *Optimizer) branch(input logical.Node, links []logical.Node) logical.Node {
	number := o.plan.IDs.New("_row", types.BigInt)
	rows := o.share(&logical.Window{
		Input: input, Outputs: []logical.Column{number},
		Calls: []eval.WindowCall{{Aggregate: eval.CountRows(), Start: eval.Bound{Unbounded: true}}},
	})
	branches := []numbered{{rows, number.Ref()}}
	for some := range slices.Chunk(links[:len(links)-1], branchLinks) {
		reader, copies := logical.Clone(rows, o.plan.IDs)
		own := lists.Map(some, func(link logical.Node) logical.Node { return link.Map(logical.Mapping{Expr: copies.Expr}) })
		branches = append(branches, numbered{stack(reader, own...), copies[number.ID]})
	}
	all := joinBalanced(branches)
	return stack(&logical.Sort{Input: all.node, Keys: []eval.SortKey{{Expr: all.number}}, Total: true}, links[len(links)-1])
}

func joinBalanced(branches []numbered) numbered {
	if len(branches) == 1 {
		return branches[0]
	}
	left, right := joinBalanced(branches[:len(branches)/2]), joinBalanced(branches[len(branches)/2:])
	same := eval.Predicate(eval.Equal, left.number, right.number)
	return numbered{&logical.Join{Left: left.node, Right: right.node, On: []*eval.Expr{same}}, left.number}
}
