package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// pruneColumns stops each node from computing what nothing reads. It also removes projections that only drop columns,
// which would keep joins apart.
//
//	Project(a, Aggregate(a = sum(x), b = max(y), Scan(x, y, z))) => Aggregate(a = sum(x), Scan(x))
func (o *Optimizer) pruneColumns() error { return (&pruner{Optimizer: o}).run() }

// narrowInputs is [Optimizer.pruneColumns] that then drops each column before the first node that would carry it for nothing.
//
//	Join(Filter(x > 1, Scan(k, x)), R) => Join(Project(k, Filter(x > 1, Scan(k, x))), R)
func (o *Optimizer) narrowInputs() error { return (&pruner{Optimizer: o, narrow: true}).run() }

// trimScans drops the scanned columns that nothing reads. It is sound while there are subqueries, and spares the passes
// before [Optimizer.pruneColumns] the whole width of every table.
func (o *Optimizer) trimScans() error {
	var reads []*eval.Expr
	for _, output := range o.plan.Outputs {
		reads = append(reads, logical.Refs(output.Columns)...)
	}
	o.plan.Walk(func(n logical.Node) {
		reads = append(reads, logical.Exprs(n)...)
		if s, ok := n.(*logical.ShareScan); ok {
			reads = append(reads, logical.SourceRefs(s.Sources, s.Outputs)...)
		}
	})
	need := logical.Reads(reads...)
	o.rewrite(func(n logical.Node) logical.Node {
		if scan, ok := n.(*logical.Scan); ok {
			return trimScan(scan, need)
		}
		return n
	})
	return nil
}

func trimScan(scan *logical.Scan, need logical.Set) *logical.Scan {
	c := *scan
	c.Outputs = needed(scan.Outputs, scan.Columns(), need)
	return &c
}

type pruner struct {
	*Optimizer
	narrow  bool
	wanted  []logical.Set // of each share
	carried int           // the columns that enter a node which holds or copies rows, over all such nodes
}

// maxCarried bounds the size of a plan, in which each of n joins or windows may carry the results of all before it.
const maxCarried = 2_000_000

func (p *pruner) run() error {
	p.wanted = make([]logical.Set, len(p.plan.Shares))
	for i, output := range p.plan.Outputs {
		p.plan.Outputs[i].Input = p.exactly(output.Input, logical.SetOf(output.Columns...))
	}
	for id, share := range slices.Backward(p.plan.Shares) {
		p.plan.Shares[id] = p.exactly(share, p.wanted[id])
	}
	if p.carried > maxCarried {
		return diag.Semanticf(0, diag.Pos{}, "The statement's joins, windows and lateral views carry more than %d columns between them", maxCarried).
			WithHint("Compute some of its columns in a statement of their own.")
	}
	return p.tidyShares()
}

// exactly prunes the input of a node that holds or copies rows.
func (p *pruner) exactly(n logical.Node, need logical.Set) logical.Node {
	n = p.prune(n, need)
	logical.Interrupt(p.env.Interrupted())
	wanted, idle := lists.Partition(logical.Yields(n), need.Has)
	if p.carried += len(wanted); p.narrow && len(idle) > 0 {
		return keep(n, need.Of(n))
	}
	return n
}

// needed keeps the items whose column, in the same position, is needed.
func needed[T any](items []T, columns []logical.Column, need logical.Set) []T {
	var kept []T
	for i, column := range columns {
		if need.Has(column.ID) {
			kept = append(kept, items[i])
		}
	}
	return kept
}

// prune returns a node that yields at least those of the needed columns that n does.
func (p *pruner) prune(n logical.Node, need logical.Set) logical.Node {
	logical.Interrupt(p.env.Interrupted())
	n = p.trim(n, need)
	reads := logical.Reads(logical.Exprs(n)...)
	input := p.prune
	switch n := n.(type) {
	case *logical.Project:
		if n.OnlyPicks() {
			return p.prune(n.Input, reads)
		}
	case *logical.Aggregate, *logical.Union:
	case *logical.ShareScan:
		p.wanted[n.ID] = p.wanted[n.ID].Union(logical.Reads(logical.SourceRefs(n.Sources, n.Outputs)...))
	case *logical.Filter, *logical.Limit:
		reads = reads.Union(need)
	default:
		reads, input = reads.Union(need), p.exactly
	}
	return logical.MapInputs(n, func(in logical.Node) logical.Node { return input(in, reads) })
}

// trim drops a node's own outputs that are not needed, and the node itself if it is then idle.
func (p *pruner) trim(n logical.Node, need logical.Set) logical.Node {
	switch n := n.(type) {
	case *logical.Scan:
		return trimScan(n, need)
	case *logical.Values:
		if outputs := need.Pick(n.Outputs); len(outputs) < len(n.Outputs) {
			rows := lists.Map(n.Rows, func(row []vector.Value) []vector.Value { return needed(row, n.Outputs, need) })
			return &logical.Values{Outputs: outputs, Rows: rows}
		}
	case *logical.Project:
		return &logical.Project{Input: n.Input, Outputs: need.Pick(n.Outputs), Exprs: needed(n.Exprs, n.Outputs, need)}
	case *logical.ShareScan:
		return &logical.ShareScan{ID: n.ID, Outputs: need.Pick(n.Outputs), Sources: needed(n.Sources, n.Outputs, need)}
	case *logical.Union:
		sources := lists.Map(n.Sources, func(ids []eval.ColumnID) []eval.ColumnID { return needed(ids, n.Outputs, need) })
		return &logical.Union{Branches: n.Branches, Sources: sources, Outputs: need.Pick(n.Outputs)}
	case *logical.Aggregate:
		c := *n
		c.Calls, c.CallOutputs = needed(n.Calls, n.CallOutputs, need), need.Pick(n.CallOutputs)
		if isScalar(n) && len(c.Calls) == 0 {
			return &logical.Values{Rows: [][]vector.Value{{}}}
		}
		return &c
	case *logical.Window:
		c := *n
		c.Calls, c.Outputs = needed(n.Calls, n.Outputs, need), need.Pick(n.Outputs)
		if len(c.Calls) == 0 {
			return p.trim(n.Input, need)
		}
		return &c
	case *logical.Join:
		if p.idle(n, need) {
			return p.trim(n.Left, need)
		}
	}
	return n
}

// idle reports whether a join yields each left row once, and adds nothing that is needed.
func (p *pruner) idle(j *logical.Join, need logical.Set) bool {
	return j.Kind == logical.MarkJoin && !need.Has(j.Mark.ID) ||
		j.Kind == logical.LeftJoin && len(need.Of(j.Right)) == 0 && p.matchesOnce(j)
}
