package physical

import (
	"cmp"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/logical"
)

// choose returns a tree for each of the plan's outputs, in which every join and aggregate has its method.
func choose(plan *logical.Plan, options Options) ([]*node, error) {
	c := &chooser{Options: options, plan: plan, shares: make([]*node, len(plan.Shares))}
	roots := lists.Map(plan.Outputs, func(output logical.Output) *node { return c.choose(output.Input) })
	return roots, c.err
}

type chooser struct {
	Options
	plan   *logical.Plan
	shares []*node
	held   float64 // the memory of the map joins chosen so far
	err    error   // the first
}

func (c *chooser) choose(n logical.Node) *node {
	logical.Interrupt(c.Interrupted())
	chosen, inputs := newNode(n), n.Inputs()
	var err error
	switch n := n.(type) {
	case *logical.ShareScan:
		if c.shares[n.ID] == nil {
			c.shares[n.ID] = c.choose(c.plan.Shares[n.ID])
		}
		return newNode(n, c.shares[n.ID])
	case *logical.Join:
		var j *join
		j, err = c.joinMethod(n)
		if settings.OptimizerEnabled.Get(c.Settings) {
			j.searches = searches(j)
		}
		chosen.joins, inputs = []*join{j}, j.Inputs()
	case *logical.Aggregate:
		chosen.first, err = c.firstStage(n)
	}
	c.err = cmp.Or(c.err, err)
	chosen.inputs = lists.Map(inputs, c.choose)
	return chosen
}

// firstStage is a stage in which an aggregate makes partial states, for a second one to merge.
type firstStage uint8

const (
	noFirstStage firstStage = iota
	allKeys                 // groups by all keys before the rows are multiplied for grouping sets
	anyReducer              // is hive.groupby.skewindata's, in which a key's rows go to any reducer
)

// manyRows is the input from which grouping it once more costs less than multiplying it.
const manyRows = 100_000

func (c *chooser) firstStage(n *logical.Aggregate) (firstStage, error) {
	if settings.SkewInData.Get(c.Settings) {
		switch distincts := len(distinctArgs(n.Calls)); {
		case distincts > 1:
			return noFirstStage, diag.Semanticf(diag.DistinctsWithSkew, diag.Pos{},
				"DISTINCT on different columns not supported with skew in data").WithHint("set hive.groupby.skewindata=false;")
		case distincts > 0 || len(n.Keys) > 0 || n.Sets != nil || !settings.MapAggr.Get(c.Settings):
			return anyReducer, nil
		}
		return noFirstStage, nil
	}
	needsRows := func(call eval.Aggregate) bool { return call.Distinct || eval.OrderSensitive(call) }
	if len(n.Sets) < 2 || len(n.Keys) == 0 || slices.ContainsFunc(n.Calls, needsRows) {
		return noFirstStage, nil
	}
	if len(n.Sets) > settings.GroupingSetCardinality.Get(c.Settings) ||
		settings.OptimizerEnabled.Get(c.Settings) && c.Estimate(n.Input).Rows >= manyRows {
		return allKeys, nil
	}
	return noFirstStage, nil
}

// distinctArgs lists the different argument lists of the DISTINCT calls.
func distinctArgs(calls []eval.Aggregate) [][]*eval.Expr {
	var argLists [][]*eval.Expr
	for _, call := range calls {
		// sum(DISTINCT x) may cast x, where count(DISTINCT x) does not.
		args := lists.Map(call.Args, func(e *eval.Expr) *eval.Expr {
			for e.IsCall(eval.Cast) {
				e = e.Args[0]
			}
			return e
		})
		same := func(list []*eval.Expr) bool { return slices.EqualFunc(list, args, (*eval.Expr).Equal) }
		if call.Distinct && !slices.ContainsFunc(argLists, same) {
			argLists = append(argLists, args)
		}
	}
	return argLists
}
