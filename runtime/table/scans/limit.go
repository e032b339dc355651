package scans

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/logical"
)

// firstPartitions is how many partitions a LIMIT is first tried on, and by what that is multiplied while they are too few.
const firstPartitions = 16

// planLimit spares a LIMIT the records and listings of partitions that it would never reach. A limit takes rows in the
// order of the partitions, so if the first few are seen to fill it, the others make no difference.
func (p *planner) planLimit(limit *logical.Limit) logical.Node {
	for first := firstPartitions; ; first *= firstPartitions {
		planned := p.visit(limit, nil, first).(*logical.Limit)
		if p.err != nil || !streamedScan(planned.Input).Partial || p.Filled(planned) {
			return planned
		}
	}
}

// streamedScan returns the scan whose rows reach n one by one, and the same ones each time, if there is one.
func streamedScan(n logical.Node) *logical.Scan {
	switch n := n.(type) {
	case *logical.Scan:
		if n.Sample == nil {
			return n
		}
		return nil
	case *logical.Project, *logical.Filter:
	case *logical.Generate:
		if functions.Find(n.Name) == nil { // a user's own may hold rows back
			return nil
		}
	default:
		return nil
	}
	if !lists.All(logical.Exprs(n), (*eval.Expr).Deterministic) {
		return nil
	}
	return streamedScan(n.Inputs()[0])
}
