package settings

const engine Area = "Engine"

// Settings of hivesh's own engine.
var (
	MemoryLimit      = engine.size("hivesh.memory.limit", "", "Memory for rows, past which operators spill to disk. By default, half of the machine's or container's.")
	Threads          = engine.bounded("hivesh.threads", 0, 0, 4096, "Workers for a statement; 0 is one for each core.")
	BatchRows        = engine.bounded("hivesh.batch.rows", 2048, 1, 1<<15, "Rows in a column batch.")
	OptimizerEnabled = engine.boolean("hivesh.optimizer.enabled", true, "Apply the optional rewrites. The rows are the same either way.")
	PlanValidate     = engine.boolean("hivesh.plan.validate", false, "Check the plan after each of the optimizer's passes. For tests.")
	PlanSerialize    = engine.boolean("hivesh.plan.serialize", false, "Encode and decode each plan before it runs, as a cluster would. For tests.")

	LocalScratchDir = engine.text("hive.exec.local.scratchdir", "", "Where rows spill. By default, the system's temporary folder.")
)
