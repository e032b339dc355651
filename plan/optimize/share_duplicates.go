package optimize

import (
	"maps"
	"reflect"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// shareDuplicates computes an aggregate once if the statement spells it out twice, as two uses of one view do.
//
//	Join(Aggregate(a), Aggregate(a)) => Join(ShareScan(0), ShareScan(0)), where share 0 is Aggregate(a)
//
// Nothing else is shared: reading a table again costs less than holding its rows.
func (o *Optimizer) shareDuplicates() error {
	originals := o.findTwins()
	if len(originals) == 0 {
		return nil
	}
	var replace func(logical.Node) logical.Node
	replace = func(n logical.Node) logical.Node {
		original := originals[n]
		if original == nil || original.uses < 2 {
			return logical.MapInputs(n, replace)
		}
		if original.reader == nil {
			original.reader = o.share(logical.MapInputs(original.first, replace))
		}
		return &logical.ShareScan{ID: original.reader.ID, Sources: original.reader.Sources, Outputs: n.Columns()}
	}
	o.replaceTrees(replace)
	return nil
}

// twins stands for trees that differ only in their columns' IDs and in names.
type twins struct {
	first, shape logical.Node
	uses         int
	reader       *logical.ShareScan
}

// outline tells most trees apart, at far less cost than their shapes.
type outline struct {
	nodes int
	hash  uint64 // of the tables, calls and constants
}

// outlineOf also files each aggregate of the tree under its outline.
func outlineOf(n logical.Node, aggregates map[outline][]logical.Node) outline {
	own := outline{nodes: 1}
	for _, input := range n.Inputs() {
		below := outlineOf(input, aggregates)
		own = outline{own.nodes + below.nodes, eval.MixHash(own.hash, below.hash)}
	}
	for _, e := range logical.Exprs(n) {
		e.Walk(func(part *eval.Expr) bool {
			if !isColumn(part) {
				own.hash = eval.MixHash(own.hash, part.OwnHash())
			}
			return true
		})
	}
	switch n := n.(type) {
	case *logical.Scan:
		own.hash = eval.Constant(vector.StringValue(n.Table.Name.Table)).OwnHash()
	case *logical.Aggregate:
		aggregates[own] = append(aggregates[own], n)
	}
	return own
}

// findTwins compares the aggregates that have one outline, the largest first, and none within a tree that repeats another.
func (o *Optimizer) findTwins() map[logical.Node]*twins {
	aggregates := map[outline][]logical.Node{}
	o.replaceTrees(func(tree logical.Node) logical.Node { outlineOf(tree, aggregates); return tree })
	found, repeated := map[logical.Node]*twins{}, map[logical.Node]bool{}
	for _, key := range slices.SortedFunc(maps.Keys(aggregates), func(a, b outline) int { return b.nodes - a.nodes }) {
		trees := slices.DeleteFunc(aggregates[key], func(tree logical.Node) bool { return repeated[tree] })
		byDrawing := map[string][]*twins{}
		for _, tree := range trees {
			logical.Interrupt(o.env.Interrupted())
			if len(trees) < 2 || len(freeColumns(tree)) > 0 || logical.Any(tree, isVolatile) {
				continue
			}
			shape := shapeOf(tree)
			drawing := logical.Draw(shape)
			i := slices.IndexFunc(byDrawing[drawing], func(t *twins) bool { return reflect.DeepEqual(t.shape, shape) })
			if i < 0 {
				i = len(byDrawing[drawing])
				byDrawing[drawing] = append(byDrawing[drawing], &twins{first: tree, shape: shape})
			} else {
				logical.Walk(tree, func(n logical.Node) { repeated[n] = true })
			}
			found[tree] = byDrawing[drawing][i]
			found[tree].uses++
		}
	}
	return found
}

func isVolatile(n logical.Node) bool {
	_, script := n.(*logical.Transform)
	return script || !lists.All(logical.Exprs(n), movable)
}

// shapeOf numbers a tree's columns from 1, and blanks what is only for display.
func shapeOf(tree logical.Node) logical.Node {
	tree, _ = logical.Clone(tree, new(logical.IDs))
	unnamed := logical.Mapping{Column: func(c logical.Column) logical.Column { c.Name = ""; return c }}
	return logical.Rewrite(tree, func(n logical.Node) logical.Node {
		n = n.Map(unnamed) // a copy, which may be changed
		switch n := n.(type) {
		case *logical.Scan:
			n.Alias, n.Pos = "", diag.Pos{}
		case *logical.Join:
			n.Pos = diag.Pos{}
		}
		return n
	})
}
