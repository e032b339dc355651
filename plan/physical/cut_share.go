package physical

import (
	"slices"

	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

// share is rows that several readers get.
type share struct {
	flow *flow // which has a stage, and stays open for more branches
	temp int   // the ID of its TempSink, once a reader needs one
}

// forkedReaders finds the readers that can be branches of the tree that yields their share, as the outputs of a
// multi-insert are. A reader that meets other rows on its way to an output cannot: those may come from a later stage.
func forkedReaders(plan *logical.Plan) map[logical.Node]bool {
	forks := map[logical.Node]bool{}
	for _, output := range plan.Outputs {
		n := output.Input
		for len(n.Inputs()) == 1 {
			n = n.Inputs()[0]
		}
		if shared, ok := n.(*logical.ShareScan); ok {
			forks[shared] = true
		}
	}
	return forks
}

// fewSharedRows are put in order even for a join, so that a small query's rows come as users know them.
const fewSharedRows = 10_000

// orderedShares tells, for each share, whether the order of its rows can be seen. That of a join's rows is unspecified.
func orderedShares(plan *logical.Plan) []bool {
	ordered := make([]bool, len(plan.Shares))
	var visit func(n logical.Node, seen bool)
	visit = func(n logical.Node, seen bool) {
		switch n := n.(type) {
		case *logical.ShareScan:
			ordered[n.ID] = ordered[n.ID] || seen
		case *logical.Join:
			seen = false
		case *logical.Filter, *logical.Project, *logical.Union:
			seen = seen || !deterministic(logical.Exprs(n))
		default:
			seen = true
		}
		for _, input := range n.Inputs() {
			visit(input, seen)
		}
	}
	for _, output := range plan.Outputs {
		visit(output.Input, true)
	}
	for id, share := range slices.Backward(plan.Shares) {
		visit(share, ordered[id])
	}
	return ordered
}

func (c *cutter) shared(n *logical.ShareScan, share *node) *flow {
	f := c.readShare(share, c.forks[n], c.ordered[n.ID] || c.Estimate(n).Rows < fewSharedRows)
	f.rename(n.Outputs, logical.SourceRefs(n.Sources, n.Outputs))
	return f
}

// readShare returns a flow of n's rows, which are computed only for the first reader.
func (c *cutter) readShare(n *node, fork, order bool) *flow {
	s := c.shares[n]
	if s == nil {
		f := c.compute(n, want{columns: logical.Yields(n.Node), order: order})
		if f.stage == nil {
			c.newStage(f)
		}
		s = &share{flow: f}
		c.shares[n] = s
	}
	branch := *s.flow
	if fork {
		return &branch
	}
	if s.temp == 0 {
		s.temp = c.newID()
		c.end(&branch, &stage.TempSink{ID: s.temp})
	}
	return c.readTemp(s.temp, s.flow)
}
