package optimize

import (
	"cmp"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// orderTerms tests first the terms that drop the most rows for their cost. Terms on the same columns stay together,
// since the first of them pays for decoding those.
//
//	Filter(comment RLIKE '…' AND id = 7) => Filter(id = 7 AND comment RLIKE '…')
func (o *Optimizer) orderTerms(n logical.Node) logical.Node {
	f, ok := n.(*logical.Filter)
	if !ok || len(f.Terms) < 2 || !lists.All(f.Terms, movable) {
		return n
	}
	in := &profile{} // not worth opening a file for, but what a join has learnt is used
	if scan, ok := f.Input.(*logical.Scan); ok && o.tables[keyOf(scan)] != nil {
		in = o.profile(scan)
	}
	groups := groupTerms(f.Terms)
	for i, group := range groups {
		groups[i].rank = exprsCost(group.terms) / max(1e-3, 1-o.selectivity(in, group.terms))
	}
	slices.SortStableFunc(groups, func(a, b termGroup) int { return cmp.Compare(a.rank, b.rank) })
	sorted := slices.Concat(lists.Map(groups, func(g termGroup) []*eval.Expr { return g.terms })...)
	return &logical.Filter{Input: f.Input, Terms: withGuards(sorted, f.Terms)}
}

// withGuards puts before each term that may fail all those that were written before it, since they may be its guards.
func withGuards(sorted, written []*eval.Expr) []*eval.Expr {
	var terms []*eval.Expr
	for _, term := range sorted {
		if term.MayFail() {
			if i := slices.Index(written, term); i >= 0 {
				terms, written = append(terms, written[:i]...), written[i:]
			}
		}
		terms = append(terms, term)
	}
	return withoutRepeats(terms)
}

type termGroup struct {
	reads logical.Set
	terms []*eval.Expr
	rank  float64
}

func groupTerms(terms []*eval.Expr) (groups []termGroup) {
	for _, term := range terms {
		reads := logical.Reads(term)
		i := slices.IndexFunc(groups, func(g termGroup) bool { return slices.Equal(g.reads, reads) })
		if i < 0 {
			i, groups = len(groups), append(groups, termGroup{reads: reads})
		}
		groups[i].terms = append(groups[i].terms, term)
	}
	return groups
}

// exprsCost is the rough work for a row, in units of comparing two numbers.
func exprsCost(exprs []*eval.Expr) float64 {
	const decoding, searching, calling = 4, 8, 20
	cost := float64(decoding * len(logical.Reads(exprs...)))
	for _, e := range exprs {
		e.Walk(func(part *eval.Expr) bool {
			_, compares := eval.Opposite(part.Name)
			switch {
			case part.Kind != eval.CallKind || len(part.Args) == 0:
			case vector.LayoutOf(part.Args[0].Type) < vector.BytesLayout:
				cost++
			case compares || part.IsCall(eval.In):
				cost += 2
			case part.IsCall(eval.Like):
				cost += searching
			default:
				cost += calling
			}
			return true
		})
	}
	return cost
}
