package physical

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

const (
	// maxSearches bounds the indexes of one join. A term that would need more is only tested.
	maxSearches = 32
	// maxSearchSteps bounds the terms that are looked into, which nested CASEs could multiply.
	maxSearchSteps = 10_000
)

// searches returns ways to find right rows that between them find each pair which passes a join's residual terms, or
// nil if nothing is better than trying all.
//
//	l.ip BETWEEN r.low AND r.high  =>  r.low <= l.ip and r.high >= l.ip
//	l.a = r.a OR l.b = r.b         =>  the key a; the key b
//
// Each step only weakens the condition, and a term that is not understood is left out. So a search may find too much,
// which the terms then drop, and never too little.
func searches(j *join) []stage.Search {
	if len(j.residual) == 0 {
		return nil
	}
	p := &searchPlanner{left: logical.Yields(j.Left), right: logical.Yields(j.Right)}
	// Nearly all pairs differ, so <> is worth a search only where a row needs just one match and nothing else helps.
	p.splitsNotEqual = len(j.residual) == 1 && !j.Kind.YieldsPairs()
	found := p.allOf(j.residual)
	if found == nil || len(p.exceptions) == 0 {
		return found
	}
	if others := p.anyOf(p.exceptions); others != nil {
		return append(found, others...)
	}
	return nil
}

// searchPlanner turns conditions into searches. In its results, nil stands for all pairs.
type searchPlanner struct {
	left, right    logical.Set
	splitsNotEqual bool
	steps          int
	exceptions     []*eval.Expr // are true of the pairs for which some step does not hold
}

func (p *searchPlanner) allOf(terms []*eval.Expr) (all []stage.Search) {
	for _, term := range terms {
		switch own := p.of(term); {
		case all == nil:
			all = own
		case own != nil && len(all)*len(own) <= maxSearches:
			var product []stage.Search
			for _, a := range all {
				product = append(product, lists.Map(own, func(b stage.Search) stage.Search { return both(a, b) })...)
			}
			all = product
		}
	}
	return all
}

func both(a, b stage.Search) stage.Search {
	return stage.Search{
		LeftTerms: slices.Concat(a.LeftTerms, b.LeftTerms), RightTerms: slices.Concat(a.RightTerms, b.RightTerms),
		LeftKeys: slices.Concat(a.LeftKeys, b.LeftKeys), RightKeys: slices.Concat(a.RightKeys, b.RightKeys),
		NullSafe: slices.Concat(a.NullSafe, b.NullSafe), Bounds: slices.Concat(a.Bounds, b.Bounds),
	}
}

func (p *searchPlanner) anyOf(terms []*eval.Expr) (found []stage.Search) {
	// The alternatives that read one side make one search.
	onLeft, terms := lists.Partition(terms, p.left.Covers)
	onRight, terms := lists.Partition(terms, p.right.Covers)
	for _, side := range [][]*eval.Expr{onLeft, onRight} {
		if side != nil {
			terms = append(terms, eval.OrOf(side...))
		}
	}
	for _, term := range terms {
		own := p.of(term)
		if found = append(found, own...); own == nil || len(found) > maxSearches {
			return nil
		}
	}
	return found
}

func (p *searchPlanner) of(term *eval.Expr) []stage.Search {
	p.steps++
	switch {
	case p.steps > maxSearchSteps || !term.Deterministic():
		return nil
	case p.left.Covers(term):
		return []stage.Search{{LeftTerms: []*eval.Expr{term}}}
	case p.right.Covers(term):
		return []stage.Search{{RightTerms: []*eval.Expr{term}}}
	}
	switch term.Name {
	case eval.And:
		return p.allOf(term.Args)
	case eval.Or:
		return p.anyOf(term.Args)
	case eval.When, eval.Coalesce:
		return p.byCases(term, func(result *eval.Expr) *eval.Expr { return result })
	case eval.In:
		return p.anyOf(lists.Map(term.Args[1:], func(item *eval.Expr) *eval.Expr { return eval.Predicate(eval.Equal, term.Args[0], item) }))
	case eval.Not:
		// Comparisons put NaN above all numbers, so of two values that are not NULL one of a test and its opposite holds.
		if opposite, ok := eval.Opposite(term.Args[0].Name); ok {
			return p.of(eval.Predicate(opposite, term.Args[0].Args...))
		}
	case eval.NotEqual:
		if p.splitsNotEqual {
			return p.anyOf([]*eval.Expr{eval.Predicate(eval.Less, term.Args...), eval.Predicate(eval.Greater, term.Args...)})
		}
	case eval.Equal, eval.NullSafe, eval.Less, eval.LessEqual, eval.Greater, eval.GreaterEqual:
		return p.ofComparison(term)
	}
	return nil
}

func (p *searchPlanner) ofComparison(term *eval.Expr) []stage.Search {
	a, b := term.Args[0], term.Args[1]
	if !a.Type.Equal(b.Type) {
		return nil
	}
	if key, ok := logical.AsKey(term, p.left, p.right); ok {
		return []stage.Search{{LeftKeys: []*eval.Expr{key.Left}, RightKeys: []*eval.Expr{key.Right}, NullSafe: []bool{key.NullSafe}}}
	}
	for i, arg := range term.Args {
		if (arg.IsCall(eval.When) || arg.IsCall(eval.Coalesce)) && p.readsBoth(arg) {
			return p.byCases(arg, func(result *eval.Expr) *eval.Expr {
				return term.WithArgs(slices.Replace(slices.Clone(term.Args), i, i+1, result))
			})
		}
	}
	switch term.Name {
	case eval.Equal:
		return p.allOf([]*eval.Expr{eval.Predicate(eval.LessEqual, a, b), eval.Predicate(eval.LessEqual, b, a)})
	case eval.Less, eval.LessEqual:
		return p.ofOrder(term.Name, a, b)
	case eval.Greater:
		return p.ofOrder(eval.Less, b, a)
	case eval.GreaterEqual:
		return p.ofOrder(eval.LessEqual, b, a)
	}
	return nil
}

func (p *searchPlanner) readsBoth(e *eval.Expr) bool { return p.left.Touches(e) && p.right.Touches(e) }

// ofOrder handles low < high, or low <= high.
func (p *searchPlanner) ofOrder(name string, low, high *eval.Expr) []stage.Search {
	strict := name == eval.Less
	switch {
	case vector.LayoutOf(low.Type) > vector.BytesLayout:
		return nil
	case p.right.Covers(low) && p.left.Covers(high):
		return []stage.Search{{Bounds: []stage.Bound{{Right: low, Left: high, Upper: true, Strict: strict}}}}
	case p.left.Covers(low) && p.right.Covers(high):
		return []stage.Search{{Bounds: []stage.Bound{{Right: high, Left: low, Strict: strict}}}}
	case low.Type.IsFloating(): // greatest and least have their own ways with NaN
	case low.IsCall(eval.Greatest) && p.readsBoth(low):
		return p.allOf(lists.Map(low.Args, func(arg *eval.Expr) *eval.Expr { return eval.Predicate(name, arg, high) }))
	case high.IsCall(eval.Least) && p.readsBoth(high):
		return p.allOf(lists.Map(high.Args, func(arg *eval.Expr) *eval.Expr { return eval.Predicate(name, low, arg) }))
	}
	return p.ofBand(low, high)
}

// byCases takes a term apart by the branches of a CASE or COALESCE in it. with puts a result in that call's place.
//
//	l.a = coalesce(r.a, l.a)  =>  (r.a IS NOT NULL AND l.a = r.a) OR (r.a IS NULL AND l.a = l.a)
func (p *searchPlanner) byCases(choice *eval.Expr, with func(result *eval.Expr) *eval.Expr) []stage.Search {
	if len(choice.Args) > 2*maxSearches {
		return nil
	}
	var alternatives, passed []*eval.Expr
	args := choice.Args
	for ; len(args) > 1; args = args[1:] {
		test := eval.Predicate(eval.IsNotNull, args[0])
		if choice.IsCall(eval.When) {
			test, args = args[0], args[1:]
		}
		alternatives = append(alternatives, eval.AndOf(append(slices.Clip(passed), test, with(args[0]))...))
		passed = append(passed, eval.Predicate(eval.Not, eval.Predicate(eval.Coalesce, test, eval.Bool(false))))
	}
	return p.anyOf(append(alternatives, eval.AndOf(append(passed, with(args[0]))...)))
}

// byPosition makes a search read columns by their positions in each side.
func byPosition(s stage.Search, left, right layout) stage.Search {
	s.LeftTerms, s.RightTerms = left.exprs(s.LeftTerms), right.exprs(s.RightTerms)
	s.LeftKeys, s.RightKeys = left.exprs(s.LeftKeys), right.exprs(s.RightKeys)
	s.Bounds = lists.Map(s.Bounds, func(b stage.Bound) stage.Bound {
		b.Left, b.Right = left.expr(b.Left), right.expr(b.Right)
		return b
	})
	return s
}
