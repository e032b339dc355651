package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// avoidCrossProducts departs from the written order of joins only as far as it takes to give each a key.
//
//	FROM a, b, c WHERE a.k = c.k AND b.k = c.k => Join(Join(a, c), b)
func avoidCrossProducts(tree logical.Node) logical.Node { return rearrange(tree, keyedOrder) }

// keyedOrder joins at each step the first relation that has a key, or else a condition. It returns nil unless that saves a cross product.
func keyedOrder(g *joinGraph) *joinTree {
	written := crossProducts(g.root)
	if written == 0 {
		return nil
	}
	leaves := g.leaves()
	tree, waiting := leaves[0], leaves[1:]
	for len(waiting) > 0 {
		first := func(links func(term *graphTerm, next relations) bool) int {
			return slices.IndexFunc(waiting, func(t *joinTree) bool {
				linked := slices.ContainsFunc(g.terms, func(term graphTerm) bool { return links(&term, t.set) })
				return g.canJoin(tree.set, t.set) && (linked || g.dependent(t.set) != nil)
			})
		}
		next := first(func(term *graphTerm, next relations) bool { return term.isKey(tree.set, next) })
		if next < 0 {
			// Any condition is better than none, and it may be a range that the join can search.
			next = first(func(term *graphTerm, next relations) bool { return !term.reads.single() && term.due(tree.set, next) })
			written -= int(vector.Bit(next <= 0))
			next = max(next, 0)
		}
		tree = &joinTree{set: tree.set | waiting[next].set, left: tree, right: waiting[next]}
		waiting = slices.Delete(waiting, next, next+1)
	}
	if written <= 0 {
		return nil
	}
	return tree
}

// crossProducts counts the inner joins with no key among those that make one graph.
func crossProducts(n logical.Node) (count int) {
	j, ok := reorderable(n)
	if !ok {
		return 0
	}
	j, _ = leftward(j)
	if j.Kind != logical.InnerJoin {
		return crossProducts(j.Left)
	}
	if !hasKeys(j) {
		count = 1
	}
	return count + crossProducts(j.Left) + crossProducts(j.Right)
}
