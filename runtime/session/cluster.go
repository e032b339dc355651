package session

import (
	"strings"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/cluster"
	"github.com/hivesh/hivesh/runtime/cluster/driver"
	"github.com/hivesh/hivesh/runtime/cluster/mapreduce"
	"github.com/hivesh/hivesh/runtime/cluster/spark"
	"github.com/hivesh/hivesh/runtime/cluster/tez"
	"github.com/hivesh/hivesh/runtime/exec/job"
)

// NewDrivers returns what reaches real clusters. The caller closes it.
func NewDrivers() *driver.Pool {
	return &driver.Pool{Kinds: map[string]*driver.Kind{"spark": spark.Kind, "tez": tez.Kind, "mr": mapreduce.Kind}}
}

// RunJob runs a plan where hive.execution.engine says.
func (st statement) RunJob(plan *stage.Plan, options job.Options) (*job.Report, error) {
	values := options.Env.Settings
	if !plan.NeedsCluster() || st.engine.sandbox != nil {
		return job.Run(st.ctx, plan, options)
	}
	if !settings.OnCluster(values) {
		if strings.EqualFold(settings.ExecutionEngine.Get(values), "spark") && !st.toldOfNoMaster {
			st.toldOfNoMaster = true
			st.client.Notify(Notice{
				Kind: Warning, Text: "hive.execution.engine is spark and spark.master is not set, so jobs run on this machine.",
			})
		}
		return job.Run(st.ctx, plan, options)
	}
	if r := st.restrictions; r != nil && !r.Code {
		values = settings.ForRemoteJob(values, st.engine.settings)
	}
	engine, release, err := st.engine.clusters.Connect(st.ctx, values, func() {
		st.client.Notify(Notice{Text: map[string]string{
			"spark": "Starting a Spark application on " + settings.SparkMaster.Get(values),
			"tez":   "Opening a Tez session on YARN", "mr": "Connecting to YARN",
		}[settings.ClusterEngine(values)]})
	})
	if err != nil {
		return nil, err
	}
	defer release()
	return cluster.Run(st.ctx, engine, plan, cluster.Options{Options: options, Name: st.jobName(), Settings: values, Remote: &st.engine.remote})
}

// jobNameLength is Hive's default for hive.jobname.length.
const jobNameLength = 50

// jobName is the start of the statement, with no secret in it and nothing that Hadoop would take for a variable.
func (st statement) jobName() string {
	name := []rune(strings.ReplaceAll(strings.Join(strings.Fields(st.Redact(st.text)), " "), "${", "$ {"))
	if len(name) > jobNameLength {
		return string(name[:jobNameLength-3]) + "..."
	}
	return string(name)
}
