package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"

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
			if megabytes > 0 {
				if err := liftAddressLimit(); err != nil {
					return err
				}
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

// liftAddressLimit undoes the limit under which Child.java starts a task in a container.
func liftAddressLimit() error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit); err != nil {
		return err
	}
	limit.Cur = limit.Max
	return syscall.Setrlimit(syscall.RLIMIT_AS, &limit)
}
