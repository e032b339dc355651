// Package physical turns an optimized logical plan into a physical one: the stages that Hive on MapReduce would run.
//
// [Stages] makes three passes, and each returns a value of its own:
//
//   - choose picks the method of each join and aggregate, from settings, file sizes and estimates;
//   - rewrite splits a skewed join in two, and merges the joins that can share a shuffle;
//   - cut lays the operators out in stages, which end wherever rows are shuffled.
//
// The package opens no file. The numbers by which users know the stages come from package explain.
package physical

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/optimize"
	"github.com/hivesh/hivesh/plan/stage"
)

// Options is what the choices depend on, beside the plan.
type Options struct {
	Interrupted func() error // fails once the statement is cancelled
	Settings    settings.Values
	Estimate    func(logical.Node) optimize.Size
	Unique      func(logical.Node, logical.Set) bool // may be nil
	MemoryLimit int64                                // in bytes
	Explain     bool                                 // estimate every operator's rows, though no choice depends on them
}

// Stages plans how an optimized plan runs.
func Stages(plan *logical.Plan, options Options) (_ *stage.Plan, err error) {
	defer logical.Recover(&err)
	roots, err := choose(plan, options)
	if err != nil {
		return nil, err
	}
	stages := cut(plan, rewrite(roots, plan.IDs, options.Settings), options)
	convertToFetch(stages, options.Settings)
	chooseLocalMode(stages, options.Settings)
	plan.Walk(func(n logical.Node) {
		stages.Serial = stages.Serial || slices.ContainsFunc(logical.Exprs(n), (*eval.Expr).Seeded)
	})
	return stages, nil
}

// node is an operator of the physical plan before that is cut: a logical node, with its method and its inputs.
type node struct {
	logical.Node
	inputs []*node      // of a join, in the order that runs; of a [logical.ShareScan], its share
	rows   logical.Node // what is estimated for it: Node, or what a rewrite put that in place of
	shared bool         // it is computed once, for several readers

	joins []*join    // of a join: itself, after any that share its shuffle. Each has one input, and the first has two
	first firstStage // of an aggregate
}

func newNode(n logical.Node, inputs ...*node) *node { return &node{Node: n, rows: n, inputs: inputs} }
