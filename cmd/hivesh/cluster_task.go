package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/runtime/cluster"
	"github.com/hivesh/hivesh/runtime/exec/job"
	"github.com/hivesh/hivesh/runtime/exec/memory"
)

// taskThreads is a task's one worker, and one for the collector and the pipes.
const taskThreads = 2

func newClusterTaskCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "cluster-task SHIPPED_DIR MEGABYTES",
		Short:  "Run one task for Spark, Tez or MapReduce",
		Hidden: true,
		Args:   operands(cobra.ExactArgs(2)),
		RunE: func(_ *cobra.Command, args []string) error {
			megabytes, err := strconv.ParseInt(args[1], 10, 32)
			if err != nil {
				return usageError{err}
			}
			runtime.GOMAXPROCS(taskThreads)
			ctx, stop := untilSignal(os.Interrupt)
			defer stop()
			log := func(line string) { fmt.Fprintln(os.Stderr, line) }
			return cluster.Serve(ctx, os.Stdin, os.Stdout, cluster.Host{
				Shipped: args[0], Memory: megabytes << 20, Log: log, LimitMemory: memory.LimitHeap, AdoptZone: cluster.Zone.Adopt, CPU: job.ProcessCPU,
			})
		},
	}
}
