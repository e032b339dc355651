//go:build cluster

package clustertest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// held is a shell whose INSERT has a reducer waiting in a script.
type held struct {
	shell
	process  *exec.Cmd
	messages bytes.Buffer
}

func hold(t *testing.T, s shell) *held {
	h := &held{shell: s}
	// Of all attempts, only the first waits.
	script := "#!/bin/sh\nif mkdir " + h.home + "/waiting; then sleep 1000; fi\nexec cat\n"
	must(t, os.WriteFile(filepath.Join(h.home, "wait.sh"), []byte(script), 0o666))
	h.process = h.command("-e", `create table t (n int); add file wait.sh; set mapred.reduce.tasks=4;
		insert into t select transform(n) using 'wait.sh' as n from (select n from `+numbers("1000")+` distribute by n) spread`)
	h.process.Stderr = &h.messages
	must(t, h.process.Start())
	t.Cleanup(func() {
		_, _ = h.process.Process.Kill(), h.process.Wait() // it has ended, unless the test failed
		awaitEnd(t, "each container", containers())
	})
	eventually(t, "a reducer waits", func() bool {
		_, err := os.Stat(filepath.Join(h.home, "waiting"))
		return err == nil
	})
	return h
}

func (h *held) expectSuccess() {
	if err := h.process.Wait(); err != nil {
		h.t.Fatalf("%v: %s", err, &h.messages)
	}
	h.locally().expect("select count(*), sum(n), count(distinct input__file__name) from t", "1000 499500 4")
	folder := h.locally().run("select regexp_replace(min(input__file__name), '/[^/]*$', '') from t")
	if listing := h.locally().run("dfs -ls " + folder); !strings.HasPrefix(listing, "Found 4 items") {
		h.t.Errorf("the table's folder holds %s", listing)
	}
}

// On Spark the mappers' rows go with the executors, so those must run again too.
func TestEnginesCommitOnceAfterEveryContainerIsKilled(t *testing.T) {
	eachEngine(t, func(t *testing.T, s shell) {
		h := hold(t, s)
		below := descendants(containers()...)
		killAll("CoarseGrainedExecutorBackend", "TezChild", "YarnChild", "DAGAppMaster", "MRAppMaster")
		for _, id := range below {
			if runs(id, "cluster-task", "wait.sh", "sleep") {
				awaitEnd(t, "each task and script", []int{id})
			}
		}
		h.expectSuccess()
	})
}

// MapReduce itself repeats no task that runs within an application master.
func TestEnginesRepeatAJobThatFailsInItsMaster(t *testing.T) {
	for _, victim := range []string{"cluster-task", "MRAppMaster"} {
		t.Run(victim, func(t *testing.T) {
			h := hold(t, onYARN(t, "mr").without("mapreduce.job.ubertask.enable"))
			if slices.ContainsFunc(containers(), func(id int) bool { return runs(id, "YarnChild") }) {
				t.Fatal("a task has a container of its own")
			}
			killAll(victim)
			h.expectSuccess()
		})
	}
}

func TestEnginesSayOnlyThatALastAttemptWasKilled(t *testing.T) {
	h := hold(t, onYARN(t, "mr").with("mapreduce.reduce.maxattempts=1"))
	killAll("cluster-task")
	if err := h.process.Wait(); err == nil || !strings.HasSuffix(strings.TrimSpace(h.messages.String()), "hivesh ended with status 137.") {
		t.Errorf("%v: %s", err, &h.messages)
	}
}

func TestSparkCommitsASpeculativeTaskOnce(t *testing.T) {
	h := hold(t, onSpark(t).with("spark.speculation=true", "spark.speculation.quantile=0.5"))
	below := descendants(containers()...)
	h.expectSuccess()
	awaitEnd(t, "the slow attempt", below)
}

func TestEnginesLeaveNoProcessAfterTheirShell(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			eachEngine(t, func(t *testing.T, s shell) {
				h := hold(t, s)
				all := append(descendants(h.process.Process.Pid), containers()...)
				must(t, h.process.Process.Signal(signal))
				if err := h.process.Wait(); err == nil {
					t.Error("the shell succeeded")
				}
				awaitEnd(t, "the driver, and each container, task and script", all)
				h.locally().expect("select count(*) from t", "0")
				if isUp("yarn") {
					if left := h.locally().run("dfs -mkdir -p /tmp/hive/alice; dfs -ls /tmp/hive/alice"); strings.Count(left, "/hivesh-") > 1 {
						t.Errorf("the scratch folder holds more than the binary: %s", left)
					}
				}
			})
		})
	}
}
