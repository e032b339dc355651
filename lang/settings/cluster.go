package settings

import (
	"slices"
	"strings"
)

const cluster Area = "Clusters"

// Settings that send jobs to a cluster.
var (
	ExecutionEngine = cluster.choice("hive.execution.engine", "mr", []string{"mr", "tez", "spark"}, "Every engine runs the same stages. They run on this machine unless hivesh.cluster or spark.master is set.")
	Cluster         = cluster.boolean("hivesh.cluster", false, "Send jobs to MapReduce or Tez on YARN. Every mapreduce.*, tez.* and yarn.* setting then goes there too.")
	ClusterBinary   = cluster.text("hivesh.cluster.binary", "", "The hivesh that tasks run, if the cluster's platform is not the shell's. It must be of the same release.").alias("hivesh.spark.binary")
	ScratchDir      = cluster.text("hive.exec.scratchdir", "/tmp/hive", "Where MapReduce and Tez keep plans, and rows between jobs, on the cluster's file system.")
	Framework       = cluster.text("mapreduce.framework.name", "local", "If it is set to local, the engine mr runs on this machine even with hivesh.cluster.")

	Queue            = cluster.text("mapreduce.job.queuename", "default", "YARN's queue, for Tez too unless tez.queue.name is set.").alias("mapred.job.queue.name")
	TezContainerSize = cluster.text("hive.tez.container.size", "-1", "The megabytes of a container of Tez. By default, tez.task.resource.memory.mb, or else 2048.")
	TezJavaOptions   = cluster.text("hive.tez.java.opts", "", "Options for the JVM in such a container. Its heap is always small.")
	_                = cluster.text("mapreduce.job.name", "", "The name of a job of MapReduce. By default, the start of the statement.").alias("mapred.job.name")
	_                = cluster.text("mapreduce.map.memory.mb", "", "The megabytes of a mapper's container. By default, 2048.")
	_                = cluster.text("mapreduce.reduce.memory.mb", "", "The megabytes of a reducer's container. By default, 2048.")
	_                = cluster.text("mapreduce.map.java.opts", "", "Options for the JVM of a mapper. Its heap is always small.")
	_                = cluster.text("mapreduce.reduce.java.opts", "", "Options for the JVM of a reducer.")
	_                = cluster.text("mapred.child.java.opts", "", "The default of both.")
	_                = cluster.boolean("mapreduce.map.speculative", true, "Let MapReduce repeat a slow mapper. On Spark, spark.speculation decides.").alias("mapred.map.tasks.speculative.execution")
	_                = cluster.boolean("mapreduce.reduce.speculative", true, "Let MapReduce repeat a slow reducer.").alias("mapred.reduce.tasks.speculative.execution")
	_                = cluster.boolean("mapreduce.map.output.compress", false, "Have MapReduce compress its shuffle. See hive.exec.compress.intermediate too.").alias("mapred.compress.map.output")

	SparkMaster = cluster.text("spark.master", "", "The Spark cluster, such as yarn or spark://host:7077. Every other spark.* setting goes to Spark too.")
	SparkHome   = cluster.text("spark.home", "", "Where Spark is installed on the shell's machine. By default, $SPARK_HOME.")
)

// ClusterEngine is mr, tez or spark if jobs run on a cluster, and else empty. Every cluster's site files name an engine and
// YARN, so those alone send nothing there.
func ClusterEngine(values Values) string {
	engine := strings.ToLower(ExecutionEngine.Get(values))
	asked := Cluster.Get(values)
	switch engine {
	case "spark":
		asked = SparkMaster.Get(values) != ""
	case "mr":
		asked = asked && (!Framework.IsSet(values) || !strings.EqualFold(Framework.Get(values), "local"))
	}
	if !asked {
		return ""
	}
	return engine
}

// OnCluster reports whether jobs run on a cluster.
func OnCluster(values Values) bool { return ClusterEngine(values) != "" }

// jobChoices are the settings of a cluster that can name no program, file or server.
var jobChoices = []string{
	"hive.execution.engine", "mapreduce.job.queuename", "tez.queue.name", "mapreduce.job.priority", "mapreduce.job.name", "hive.query.name",
	"mapreduce.map.memory.mb", "mapreduce.reduce.memory.mb", "hive.tez.container.size", "mapreduce.framework.name",
}

// ForRemoteJob is what a cluster gets from a remote session that may run no code: the server's settings, and a few of its own.
func ForRemoteJob(session, server Values) Values {
	values := server.Clone()
	for name, value := range session {
		if slices.Contains(jobChoices, name) && !strings.Contains(value, "${") { // Hadoop would fill in the server's environment
			values[name] = value
		}
	}
	return values
}
