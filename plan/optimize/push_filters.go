package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// pushFilters tests each term as early as is sound.
//
//	Filter(a AND b, Generate(in)) => Filter(b, Generate(Filter(a, in)))
//
// Only a [movable] term moves: below a lateral view, rand() < 0.5 would sample whole arrays instead of their elements.
// A share gets the OR of its readers' terms.
//
// With pushdown off, each filter stays where it was written. Copies of its terms still travel, but leave a trace only
// where they prune partitions or give a join its keys.
func (o *Optimizer) pushFilters() error {
	p := &pusher{Optimizer: o, move: o.enabled(settings.PredicatePushdown), readers: map[int][]*eval.Expr{}}
	for i := range o.plan.Outputs {
		o.plan.Outputs[i].Input = p.push(o.plan.Outputs[i].Input, nil)
	}
	for id, share := range slices.Backward(o.plan.Shares) {
		wanted := o.simplifyTerms([]*eval.Expr{eval.OrOf(p.readers[id]...)})
		o.plan.Shares[id] = p.push(share, affordable(wanted, callsPerReader*len(p.readers[id])))
	}
	return nil
}

// callsPerReader bounds the filter that a share gets from its readers.
const callsPerReader = 200

// affordable leaves out the terms past a number of calls. The readers of a share test theirs anyway, and a chain of shares
// would otherwise pass on ever more.
func affordable(terms []*eval.Expr, left int) []*eval.Expr {
	kept, _ := lists.Partition(terms, func(term *eval.Expr) bool {
		calls := 0
		term.Walk(func(part *eval.Expr) bool {
			calls += int(vector.Bit(part.Kind == eval.CallKind))
			return calls <= left
		})
		if calls > left {
			return false
		}
		left -= calls
		return true
	})
	return kept
}

type pusher struct {
	*Optimizer
	move    bool
	readers map[int][]*eval.Expr // for each share, what each reader wants of it
}

// push returns the rows of n that pass the terms, which are movable.
func (p *pusher) push(n logical.Node, terms []*eval.Expr) logical.Node {
	logical.Interrupt(p.env.Interrupted())
	switch n := n.(type) {
	case *logical.Filter:
		return p.throughFilter(n, terms)
	case *logical.Scan:
		return p.intoScan(n, terms)
	case *logical.Project:
		return p.through(n, terms, n.Outputs, n.Exprs)
	case *logical.Aggregate:
		return p.throughAggregate(n, terms)
	case *logical.Window:
		keys, _ := lists.Partition(n.PartitionBy, isColumn)
		terms, finer := wholeGroups(terms, logical.Reads(keys...))
		return p.stop(p.past(n, terms, logical.Reads(keys...)), finer)
	case *logical.Sort, *logical.Generate:
		return p.past(n, terms, logical.Yields(n.Inputs()[0]))
	case *logical.Union:
		return p.throughUnion(n, terms)
	case *logical.Join:
		return p.throughJoin(n, terms)
	case *logical.ShareScan:
		wanted, _ := split(terms, logical.Yields(n))
		sources := logical.Substitute(n.Outputs, logical.SourceRefs(n.Sources, n.Outputs))
		p.readers[n.ID] = append(p.readers[n.ID], eval.AndOf(sources.Exprs(wanted)...))
	}
	return p.stop(logical.MapInputs(n, func(input logical.Node) logical.Node { return p.push(input, nil) }), terms)
}

// stop leaves the terms above n.
func (p *pusher) stop(n logical.Node, terms []*eval.Expr) logical.Node {
	if !p.move {
		return n
	}
	return filter(n, terms...)
}

func (p *pusher) throughFilter(f *logical.Filter, terms []*eval.Expr) logical.Node {
	own, pinned := lists.Partition(merge(f.Terms), movable)
	input := p.push(f.Input, merge(own, terms))
	if _, scans := f.Input.(*logical.Scan); p.move && scans && len(pinned) > 0 {
		// Which rows rand(seed) picks depends on the terms before it, so here the written order holds.
		if rest, ok := input.(*logical.Filter); ok {
			return filter(rest.Input, merge(f.Terms, rest.Terms)...)
		}
	}
	if !p.move {
		return filter(input, f.Terms...)
	}
	return filter(input, pinned...)
}

func (p *pusher) intoScan(scan *logical.Scan, terms []*eval.Expr) logical.Node {
	var columns []logical.Column
	positions := logical.Substitution{}
	for _, output := range scan.Outputs {
		if output.Origin == logical.FromPartition {
			columns, positions[output.ID] = append(columns, output.Column), keyAt(output)
		}
	}
	keys := logical.SetOf(columns...)
	pruning, rest := split(terms, keys)
	pruning, constants := lists.Partition(pruning, keys.Touches)
	if len(pruning) > 0 {
		c := *scan
		c.PartitionFilter = merge(scan.PartitionFilter, positions.Exprs(pruning))
		scan = &c
	}
	return p.stop(scan, append(rest, constants...))
}

// keyAt is a partition key as a PartitionFilter reads it.
func keyAt(key logical.ScanColumn) *eval.Expr { return eval.Column(eval.ColumnID(key.Index), key.Type) }

// past pushes the terms on columns that n passes on unchanged, and by which it may be filtered first.
func (p *pusher) past(n logical.Node, terms []*eval.Expr, columns logical.Set) logical.Node {
	below, above := split(terms, columns)
	return p.stop(n.WithInputs([]logical.Node{p.push(n.Inputs()[0], below)}), above)
}

// maxGrowth bounds how much a term may grow when it takes in the definitions of its columns. Layer upon layer of
// SELECT a + a AS a would otherwise double it each time.
const maxGrowth = 500

// through pushes the terms on outputs of n that are the given expressions of its input.
func (p *pusher) through(n logical.Node, terms []*eval.Expr, outputs []logical.Column, exprs []*eval.Expr) logical.Node {
	var below, above []*eval.Expr
	if len(terms) > 0 {
		var open []logical.Column
		for i, e := range exprs {
			if movable(e) && exprSize(e, maxGrowth) <= maxGrowth {
				open = append(open, outputs[i])
			}
		}
		below, above = split(terms, logical.SetOf(open...))
		below, above = p.rewriteTerms(below, above, logical.Substitute(outputs, exprs))
	}
	return p.stop(n.WithInputs([]logical.Node{p.push(n.Inputs()[0], below)}), above)
}

// maxGrown bounds the terms that may grow at one node. In a chain of n filtered layers, each would otherwise rewrite n.
const maxGrown = 16

// rewriteTerms applies s to the terms that go below, but for any that it would grow too much: those join the others.
func (p *pusher) rewriteTerms(below, above []*eval.Expr, s logical.Substitution) (_, _ []*eval.Expr) {
	const huge = 1 << 20
	var rewritten []*eval.Expr
	grown := 0
	for _, term := range below {
		e := s.Expr(term)
		if e == term {
			rewritten = append(rewritten, e)
			continue
		}
		growth := exprSize(e, huge) - exprSize(term, huge)
		grown += int(vector.Bit(growth > 0))
		if growth > 4*maxGrowth || growth > 0 && grown > maxGrown {
			above = append(above, term)
		} else {
			rewritten = append(rewritten, p.simplifyTerms([]*eval.Expr{e})...)
		}
	}
	return merge(rewritten), above
}

// throughAggregate pushes the terms on keys that every grouping set has. With no such key even a constant term stays
// above: an aggregate of no rows may still yield one.
func (p *pusher) throughAggregate(a *logical.Aggregate, terms []*eval.Expr) logical.Node {
	var outputs []logical.Column
	var keys []*eval.Expr
	for i, key := range a.Keys {
		if lists.All(a.Sets, func(set []int) bool { return slices.Contains(set, i) }) {
			outputs, keys = append(outputs, a.KeyOutputs[i]), append(keys, key)
		}
	}
	if len(keys) == 0 {
		return p.stop(p.through(a, nil, nil, nil), terms)
	}
	terms, finer := wholeGroups(terms, logical.SetOf(outputs...))
	return p.stop(p.through(a, terms, outputs, keys), finer)
}

// wholeGroups sets aside the terms that could keep only some of the rows whose keys are equal.
func wholeGroups(terms []*eval.Expr, keys logical.Set) (whole, finer []*eval.Expr) {
	return lists.Partition(terms, func(term *eval.Expr) bool { return !tellsEqualsApart(term, keys) })
}

func (p *pusher) throughUnion(u *logical.Union, terms []*eval.Expr) logical.Node {
	below, above := split(terms, logical.Yields(u))
	branches := make([]logical.Node, len(u.Branches))
	for i, branch := range u.Branches {
		var own []*eval.Expr
		if len(below) > 0 {
			own = logical.Substitute(u.Outputs, logical.SourceRefs(u.Sources[i], u.Outputs)).Exprs(below)
		}
		branches[i] = p.push(branch, own)
	}
	return p.stop(u.WithInputs(branches), above)
}
