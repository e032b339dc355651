package optimize

import (
	"maps"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/logical"
)

// keyPair is the two sides of a join key.
type keyPair struct{ left, right spread }

// keyOdds estimates the chance that a left and a right row agree on all keys.
//
// Keys between the same two tables are seldom independent. Most often they are one table's composite key, so together
// they have no more values than the smaller table has rows.
func keyOdds(pairs []keyPair) float64 {
	odds := 1.0
	for i, first := range pairs {
		together := func(p keyPair) bool {
			return p.left.source == first.left.source && p.right.source == first.right.source
		}
		if slices.ContainsFunc(pairs[:i], together) {
			continue
		}
		values, most := 1.0, 1.0
		for _, p := range pairs[i:] {
			if together(p) {
				domain := max(p.left.domain, p.right.domain)
				values, most = values*domain, max(most, domain)
				odds *= (1 - p.left.nulls) * (1 - p.right.nulls)
			}
		}
		if first.left.source != nil && first.right.source != nil {
			values = max(most, min(values, first.left.source.rows, first.right.source.rows))
		}
		odds /= values
	}
	return odds
}

// matching is an estimate of what one left row finds in a join.
type matching struct {
	each float64 // the mean number of its matches
	any  float64 // the chance that it has one
}

// leastUnmatched keeps an anti join from being thought empty, which would make all that follows it look free.
const leastUnmatched = 0.1

// growth is the number of rows that a left join of some kind yields for each left row.
func (m matching) growth(kind logical.JoinKind) float64 {
	switch kind {
	case logical.InnerJoin:
		return m.each
	case logical.LeftJoin, logical.FullJoin:
		return m.each + 1 - m.any
	case logical.SemiJoin:
		return m.any
	case logical.AntiJoin:
		return max(leastUnmatched, 1-m.any)
	}
	return 1
}

func (o *Optimizer) match(left, right *profile, keys []logical.JoinKey, residual []*eval.Expr) matching {
	odds := keyOdds(lists.Map(keys, func(k logical.JoinKey) keyPair { return keyPair{left.of(k.Left), right.of(k.Right)} }))
	rest := 1.0
	if len(residual) > 0 {
		rest = o.selectivity(beside(left, right).thinned(1), residual)
	}
	values := right.combinations(lists.Map(keys, func(k logical.JoinKey) *eval.Expr { return k.Right }))
	each := right.rows * odds * rest
	return matching{each: each, any: min(1, each, values*odds)}
}

func (o *Optimizer) joinProfile(j *logical.Join) *profile {
	j, _ = leftward(j)
	left, right := o.profile(j.Left), o.profile(j.Right)
	keys, residual := j.Keys()
	m := o.match(left, right, keys, residual)
	rows := left.rows * m.growth(j.Kind)
	if j.Kind == logical.FullJoin {
		rows = max(rows, right.rows)
	}
	p := beside(left.thinned(rows/max(left.rows, 1)), right.thinned(rows/max(right.rows, 1)))
	p.rows = max(1, rows)
	if !j.Kind.YieldsPairs() { // a long chain of such joins must not collect all their columns
		defer maps.DeleteFunc(p.columns, func(id eval.ColumnID, _ spread) bool { _, dropped := right.columns[id]; return dropped })
	}
	if j.Kind != logical.InnerJoin && j.Kind != logical.SemiJoin {
		return p
	}
	for _, key := range keys {
		a, b := p.of(key.Left), p.of(key.Right)
		for _, side := range []*eval.Expr{key.Left, key.Right} {
			if s, ok := p.columns[side.Column]; ok && isColumn(side) {
				s.distinct, s.domain, s.nulls = min(a.distinct, b.distinct), min(a.domain, b.domain), 0
				p.columns[side.Column] = s
			}
		}
	}
	return p
}
