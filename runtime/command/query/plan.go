package query

import (
	"cmp"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/table/index"

	"github.com/hivesh/hivesh/plan/explain"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/optimize"
	"github.com/hivesh/hivesh/plan/physical"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/table/scans"
)

// optimizePlan runs the optimizer's two phases, and between them finds and measures what the scans read.
func optimizePlan(e command.Env, bound *logical.Plan, blocks scans.ChooseBlocks, forExplain bool) (*logical.Plan, *optimize.Optimizer, error) {
	optimizer := optimize.New(e.Functions)
	plan, err := optimizer.Normalize(bound)
	if err != nil {
		return nil, nil, err
	}
	if blocks == nil && settings.IndexFilter.Get(e.Settings) {
		blocks = index.Chooser{Context: e.Context, Tx: e.Tx, Env: e.Functions, Formats: e.Formats, Hint: e.Hint}.Blocks
	}
	options := scans.Options{Blocks: blocks}
	if !forExplain {
		options.Filled = func(limit *logical.Limit) bool { return isFilled(e, bound.IDs, limit) }
	}
	if plan, err = scans.Plan(e.Tables, plan, options); cmp.Or(err, e.StrictError()) != nil {
		return nil, nil, cmp.Or(err, e.StrictError())
	}
	measurements := optimize.Measurements(plan, e.Settings, forExplain)
	scans.Measure(e.Tables, measurements)
	plan, err = optimizer.Choose(plan, measurements)
	return plan, optimizer, err
}

// planStages optimizes a bound plan and cuts it into stages.
func planStages(e command.Env, bound *logical.Plan, blocks scans.ChooseBlocks, forExplain bool) (*stage.Plan, error) {
	optimized, optimizer, err := optimizePlan(e, bound, blocks, forExplain)
	if err != nil {
		return nil, err
	}
	plan, err := physical.Stages(optimized, physical.Options{
		Interrupted: e.Functions.Interrupted, Settings: e.Settings, Estimate: optimizer.Estimate, Unique: optimizer.Unique,
		MemoryLimit: e.Session.MemoryLimit(e.Settings), Explain: forExplain,
	})
	if err == nil {
		explain.NumberStages(plan, e.Settings)
		plan.Code, plan.Serial = e.Code.Code(), plan.Serial || e.Code.Serial()
	}
	return plan, err
}
