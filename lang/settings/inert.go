package settings

import "github.com/hivesh/hivesh/lang/dialect"

const inert Area = "Accepted, with no effect"

// These matter only to a JVM or to Hadoop. They are declared so that SET shows Hive's defaults and the manual says why.
var (
	_ = inert.text("mapreduce.job.jvm.numtasks", "", "There is no JVM to reuse.").alias("mapred.job.reuse.jvm.num.tasks")
	_ = inert.fraction("hive.map.aggr.hash.percentmemory", "0.5", "Hash tables share one budget: see hivesh.memory.limit.")
	_ = inert.fraction("hive.map.aggr.hash.force.flush.memory.threshold", "0.9", "Hash tables share one budget: see hivesh.memory.limit.")
	_ = inert.boolean("hive.mapred.reduce.tasks.speculative.execution", true, "See mapreduce.reduce.speculative.").
		where(dialect.RetunedPlans, "false")
	_ = inert.boolean("mapreduce.output.fileoutputformat.compress", false, "As in Hive, hive.exec.compress.output decides.").alias("mapred.output.compress")
	_ = inert.size("mapreduce.input.fileinputformat.split.minsize.per.node", "1", "Splits take no account of nodes.").alias("mapred.min.split.size.per.node")
	_ = inert.size("mapreduce.input.fileinputformat.split.minsize.per.rack", "1", "Splits take no account of racks.").alias("mapred.min.split.size.per.rack")
	_ = inert.boolean("mapreduce.input.fileinputformat.input.dir.recursive", false, "A table's sub-folders are always read.").alias("mapred.input.dir.recursive")
	_ = inert.boolean("hive.vectorized.execution.enabled", true, "Execution is always vectorized.")
	_ = inert.boolean("hive.enforce.bucketing", true, "As in Hive 3, an insert always fills the buckets.")
	_ = inert.boolean("hive.enforce.sorting", true, "As in Hive 3, an insert always sorts the buckets.")
	_ = inert.boolean("hive.merge.tezfiles", false, "See hive.merge.mapredfiles.")
	_ = inert.boolean("hive.stats.column.autogather", true, "Only ANALYZE TABLE gathers column statistics.")
	_ = inert.boolean("hive.compute.query.using.stats", true, "A count always reads the files.")
)
