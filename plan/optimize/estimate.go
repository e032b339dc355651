package optimize

import (
	"maps"
	"math"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// Size is an estimate of what a node yields.
type Size struct {
	Rows  float64
	Bytes float64 // in memory, of the node's columns
}

// Estimate sizes a node of the optimized plan. It may [logical.Interrupt] its caller.
func (o *Optimizer) Estimate(n logical.Node) Size {
	p := o.profile(n)
	width := 0.0
	for _, column := range n.Columns() {
		s, known := p.columns[column.ID]
		if !known {
			s.width = widthOf(column.Type)
		}
		width += s.width
	}
	return Size{Rows: p.rows, Bytes: p.rows * max(width, 1)}
}

// profile is an estimate of a node's rows.
type profile struct {
	rows    float64
	columns map[eval.ColumnID]spread
	bytes   int64 // of the files that are read for them
}

// spread is an estimate of one column's values.
type spread struct {
	distinct float64
	// domain is the number of values among which the distinct ones lie at random. A filter on another column thins
	// the values out but leaves the domain, so a join on this column finds that many fewer matches.
	domain    float64
	nulls     float64 // as a share of the rows
	width     float64
	low, high float64 // both 0 if unknown
	sorted    bool    // the column ascends through its table
	// sample is the column in its table's sample, if that speaks for the table and the node is the scan.
	sample *vector.Vector
	// source tells the columns of one table or aggregate, which together have no more values than it has rows.
	source *source
}

type source struct{ rows float64 }

const guessedTextWidth, guessedListLength = 16, 5

func widthOf(t types.Type) float64 {
	switch vector.LayoutOf(t) {
	case vector.IntLayout, vector.FloatLayout:
		return 8
	case vector.WideLayout:
		return 16
	case vector.BytesLayout:
		return 8 + guessedTextWidth
	}
	return guessedListLength * (8 + guessedTextWidth)
}

// unknownSpread supposes that all values differ.
func unknownSpread(t types.Type, rows float64) spread {
	if t.Kind == types.BooleanKind {
		rows = min(rows, 2)
	}
	return spread{distinct: max(rows, 1), domain: max(rows, 1), width: widthOf(t)}
}

// of estimates the values of an expression.
func (p *profile) of(e *eval.Expr) spread {
	if s, ok := p.columns[e.Column]; ok && isColumn(e) {
		return s
	}
	if isColumn(e) {
		return unknownSpread(e.Type, p.rows)
	}
	if e.IsCall(eval.When) {
		return p.ofCase(e)
	}
	reads := logical.Reads(e)
	if len(reads) == 1 && e.Type.Kind != types.BooleanKind && e.Deterministic() {
		if s, ok := p.columns[reads[0]]; ok {
			return spread{distinct: s.distinct, domain: s.domain, nulls: s.nulls, width: widthOf(e.Type), source: s.source}
		}
	}
	if isConstant(e) {
		return unknownSpread(e.Type, 1)
	}
	return unknownSpread(e.Type, p.rows)
}

func (p *profile) ofCase(e *eval.Expr) spread {
	values := p.of(e.Args[len(e.Args)-1]).distinct
	for i := 1; i < len(e.Args); i += 2 {
		values += p.of(e.Args[i]).distinct
	}
	return unknownSpread(e.Type, min(values, p.rows))
}

// combinations estimates how many different lists of values the expressions take.
func (p *profile) combinations(exprs []*eval.Expr) float64 {
	var sources []*source
	products := map[*source]float64{}
	for _, e := range exprs {
		s := p.of(e)
		if products[s.source] == 0 {
			sources, products[s.source] = append(sources, s.source), 1
		}
		products[s.source] *= s.distinct
	}
	possible := 1.0
	for _, from := range sources {
		if from != nil {
			products[from] = min(products[from], from.rows)
		}
		possible *= products[from]
	}
	return max(1, min(possible, p.rows))
}

// thinned keeps a random share of the rows.
func (p *profile) thinned(share float64) *profile {
	thin := &profile{rows: max(1, p.rows*share), columns: make(map[eval.ColumnID]spread, len(p.columns)), bytes: p.bytes}
	for id, s := range p.columns {
		if share < 1 {
			s.distinct = max(1, s.distinct*(1-math.Pow(1-share, max(1, p.rows/s.distinct))))
		}
		s.sample = nil
		thin.columns[id] = s
	}
	return thin
}

// computing returns the profile of as many rows of other columns.
func (p *profile) computing(outputs []logical.Column, exprs []*eval.Expr) *profile {
	result := &profile{rows: p.rows, columns: make(map[eval.ColumnID]spread, len(outputs)), bytes: p.bytes}
	for i, e := range exprs {
		result.columns[outputs[i].ID] = p.of(e)
	}
	return result
}

func (o *Optimizer) profile(n logical.Node) *profile {
	if o.profiles[n] == nil {
		p := o.newProfile(n)
		logical.Interrupt(o.env.Interrupted())
		p.rows = min(p.rows, 1e30) // a long chain of cross products must not reach infinity
		o.profiles[n] = p
	}
	return o.profiles[n]
}

func (o *Optimizer) newProfile(n logical.Node) *profile {
	switch n := n.(type) {
	case *logical.Scan:
		return o.scanProfile(n)
	case *logical.Values:
		return &profile{rows: float64(len(n.Rows))}
	case *logical.ShareScan:
		return o.profile(o.plan.Shares[n.ID]).computing(n.Outputs, logical.SourceRefs(n.Sources, n.Outputs))
	case *logical.Project:
		return o.profile(n.Input).computing(n.Outputs, n.Exprs)
	case *logical.Filter:
		return o.filtered(o.profile(n.Input), n.Terms)
	case *logical.Limit:
		in := o.profile(n.Input)
		return in.thinned(min(1, float64(n.Count)/max(in.rows, 1)))
	case *logical.Generate:
		return o.profile(n.Input).thinned(guessedListLength)
	case *logical.Aggregate:
		return aggregateProfile(n, o.profile(n.Input))
	case *logical.Union:
		return o.unionProfile(n)
	case *logical.Join:
		return o.joinProfile(n)
	}
	return o.profile(n.Inputs()[0]).thinned(1)
}

func aggregateProfile(a *logical.Aggregate, in *profile) *profile {
	p := in.computing(a.KeyOutputs, a.Keys)
	p.rows = in.combinations(a.Keys)
	if a.Sets != nil {
		p.rows = 0
		for _, set := range a.Sets {
			p.rows += in.combinations(lists.Map(set, func(i int) *eval.Expr { return a.Keys[i] }))
		}
	}
	groups := &source{p.rows}
	for id, s := range p.columns {
		s.source, s.sample, s.distinct = groups, nil, min(s.distinct, p.rows)
		p.columns[id] = s
	}
	return p
}

// unionProfile supposes that the branches draw on the same values.
func (o *Optimizer) unionProfile(u *logical.Union) *profile {
	p := &profile{columns: map[eval.ColumnID]spread{}}
	whole := &source{}
	for b, branch := range u.Branches {
		in := o.profile(branch)
		p.rows, p.bytes = p.rows+in.rows, p.bytes+in.bytes
		for i, ref := range logical.SourceRefs(u.Sources[b], u.Outputs) {
			s, sum := in.of(ref), p.columns[u.Outputs[i].ID]
			if s.distinct == 1 {
				s.distinct, s.domain = sum.distinct+1, sum.domain+1 // most likely a label of the branch
			}
			p.columns[u.Outputs[i].ID] = spread{
				distinct: max(sum.distinct, s.distinct), domain: max(sum.domain, s.domain), width: max(sum.width, s.width), source: whole,
			}
		}
	}
	whole.rows = p.rows
	return p
}

// beside returns a profile with the columns of both, to judge terms that read both.
func beside(a, b *profile) *profile {
	both := &profile{
		rows: max(a.rows, b.rows), columns: make(map[eval.ColumnID]spread, len(a.columns)+len(b.columns)), bytes: a.bytes + b.bytes,
	}
	maps.Copy(both.columns, a.columns)
	maps.Copy(both.columns, b.columns)
	return both
}
