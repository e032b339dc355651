package session

import (
	"fmt"
	"strings"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/cluster/spark"
	"github.com/hivesh/hivesh/runtime/exec/job"
)

// RunJob runs a plan where hive.execution.engine says.
func (st statement) RunJob(plan *stage.Plan, options job.Options) (*job.Report, error) {
	if !strings.EqualFold(settings.ExecutionEngine.Get(options.Env.Settings), "spark") || !plan.NeedsCluster() || st.engine.sandbox != nil {
		return job.Run(st.ctx, plan, options)
	}
	if !settings.OnSpark(options.Env.Settings) {
		if !st.toldOfNoMaster {
			st.toldOfNoMaster = true
			st.client.Notify(Notice{
				Kind: Warning, Text: "hive.execution.engine is spark and spark.master is not set, so jobs run on this machine.",
			})
		}
		return job.Run(st.ctx, plan, options)
	}
	cluster, release, err := st.engine.clusters.Connect(st.ctx, options.Env.Settings, func() {
		st.client.Notify(Notice{Text: fmt.Sprintf("Starting a Spark application on %s", settings.SparkMaster.Get(options.Env.Settings))})
	})
	if err != nil {
		return nil, err
	}
	defer release()
	st.client.Notify(Notice{Text: fmt.Sprintf("Running with Spark application %s", cluster.Name())})
	return spark.Run(st.ctx, cluster, plan, options)
}
