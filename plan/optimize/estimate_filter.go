package optimize

import (
	"cmp"
	"math"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// The shares of rows that a term is thought to keep when nothing better is known.
const (
	guessedRange = 1.0 / 3
	guessedMatch = 0.1
)

func (o *Optimizer) filtered(in *profile, terms []*eval.Expr) *profile {
	share := o.selectivity(in, terms)
	p := in.thinned(share)
	stretch := 1.0 // of the table, to which terms on its sorted columns confine the rows
	narrowed, byColumn := map[eval.ColumnID]bool{}, termsByColumn(slices.Concat(terms, impliedOnSorted(in, terms)))
	for _, id := range logical.Reads(terms...) {
		s, known := p.columns[id]
		own := byColumn[id]
		if !known || len(own) == 0 {
			continue
		}
		if logical.RejectsNulls(eval.AndOf(own...), logical.Set{id}) {
			s.nulls = 0
		}
		kept := o.selectivity(in, own)
		s.domain = max(1, s.domain*kept)
		s.distinct = min(s.distinct, s.domain)
		p.columns[id], narrowed[id] = s, true
		if s.sorted {
			stretch = min(stretch, kept)
		}
	}
	for id, s := range p.columns {
		if s.sorted && !narrowed[id] {
			s.domain = max(1, s.domain*stretch)
			s.distinct = min(s.distinct, s.domain)
			p.columns[id] = s
		}
	}
	return p
}

// impliedOnSorted returns what the terms on several columns say of each sorted one, such as the years of a calendar.
func impliedOnSorted(p *profile, terms []*eval.Expr) (weaker []*eval.Expr) {
	const mostColumns = 8
	for _, term := range terms {
		if reads := logical.Reads(term); len(reads) > 1 && len(reads) <= mostColumns {
			for _, id := range reads {
				if e := implied(term, logical.Set{id}); e != nil && p.columns[id].sorted {
					weaker = append(weaker, e)
				}
			}
		}
	}
	return weaker
}

// selectivity estimates the share of rows that pass all the terms. It tries them on the table's sample where it can,
// which sees what formulas cannot: patterns, skew, and terms that go together.
func (o *Optimizer) selectivity(p *profile, terms []*eval.Expr) float64 {
	sampled, rest := lists.Partition(terms, p.sampled)
	share, ok := o.shareOfSample(p, sampled)
	if !ok {
		rest = terms
	}
	type span struct{ from, to float64 } // as shares of a column's range
	var spans []span
	var subjects []*eval.Expr
	listed := map[eval.ColumnID]float64{}
	for _, term := range rest {
		subject, at, upper, ok := p.cut(term)
		if !ok {
			own := o.termSelectivity(p, term)
			// Two lists of one column's values mostly say the same, as when one is copied from another table's filter.
			if reads := logical.Reads(term); len(reads) == 1 && (term.IsCall(eval.In) || term.IsCall(eval.Or) || term.IsCall(eval.Equal)) {
				before := cmp.Or(listed[reads[0]], 1)
				own = min(1, own/before)
				listed[reads[0]] = before * own
			}
			share *= own
			continue
		}
		if !contains(subjects, subject) {
			subjects, spans = append(subjects, subject), append(spans, span{0, 1})
		}
		if s := &spans[indexOf(subjects, subject)]; upper {
			s.to = min(s.to, at)
		} else {
			s.from = max(s.from, at)
		}
	}
	for i, s := range spans {
		share *= min(1, max(0, s.to-s.from)+1/p.of(subjects[i]).distinct)
	}
	return share
}

func (p *profile) sampled(term *eval.Expr) bool {
	reads := logical.Reads(term)
	return len(reads) > 0 && movable(term) && lists.All(reads, func(id eval.ColumnID) bool { return p.columns[id].sample != nil })
}

func (o *Optimizer) shareOfSample(p *profile, terms []*eval.Expr) (share float64, ok bool) {
	if len(terms) == 0 {
		return 1, true
	}
	batch := &vector.Batch{}
	positions := logical.Substitution{}
	for i, id := range logical.Reads(terms...) {
		sample := p.columns[id].sample
		batch.Len, batch.Columns = sample.Len(), append(batch.Columns, sample)
		positions[id] = eval.Column(eval.ColumnID(i), sample.Type)
	}
	test, err := eval.CompileFilter(positions.Exprs(terms), o.env)
	if err != nil {
		return 1, false
	}
	rows, err := test.Select(batch)
	if err != nil {
		return 1, false
	}
	return max(0.5, float64(len(rows))) / float64(batch.Len), true
}

// cut reads a term as a bound on a column whose range is known, at some share of that range.
func (p *profile) cut(term *eval.Expr) (column *eval.Expr, at float64, upper, ok bool) {
	column, name, bound, ok := asBound(term)
	if !ok || name == eval.Equal || name == eval.NotEqual {
		return nil, 0, false, false
	}
	if column.IsCall(eval.Cast) && column.Type.IsNumeric() && column.Args[0].Type.IsNumeric() {
		column = column.Args[0]
	}
	s := p.of(column)
	x, ok := number(bound)
	if !ok || s.high <= s.low {
		return nil, 0, false, false
	}
	return column, max(0, min(1, (x-s.low)/(s.high-s.low))), name == eval.Less || name == eval.LessEqual, true
}

// number places a value on a line, if its type has one.
func number(v vector.Value) (x float64, ok bool) {
	switch layout := vector.LayoutOf(v.Type); {
	case v.Null:
		return 0, false
	case layout == vector.IntLayout:
		return float64(v.Int) / math.Pow10(v.Type.Scale), true
	case layout == vector.FloatLayout:
		return v.Float, !math.IsNaN(v.Float) && !math.IsInf(v.Float, 0)
	}
	return 0, false
}

func (o *Optimizer) termSelectivity(p *profile, term *eval.Expr) float64 {
	of := func(e *eval.Expr) float64 { return o.selectivity(p, eval.Conjuncts(e)) }
	switch term.Name {
	case eval.Or:
		none := 1.0
		for _, alternative := range term.Args {
			none *= 1 - of(alternative)
		}
		return 1 - none
	case eval.Not:
		return max(guessedMatch, 1-of(term.Args[0]))
	case eval.Equal, eval.NullSafe:
		return p.equalOdds(term)
	case eval.NotEqual:
		return max(guessedMatch, 1-p.equalOdds(term))
	case eval.In:
		return min(1, float64(len(term.Args)-1)*p.equalOdds(term))
	case eval.IsNull:
		return max(guessedMatch, p.of(term.Args[0]).nulls)
	case eval.IsNotNull:
		return 1 - p.of(term.Args[0]).nulls
	case eval.Like, "rlike", "regexp":
		return guessedMatch
	}
	return guessedRange
}

func (p *profile) equalOdds(term *eval.Expr) float64 {
	a, b := p.of(term.Args[0]), p.of(term.Args[1])
	if a.source == nil && b.source == nil {
		return guessedMatch // a computed value, such as a count or a rank, is seldom unique
	}
	return 1 / max(a.domain, b.domain)
}
