//go:build cluster

package clustertest

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is far more than anything here takes on an idle machine.
const patience = 5 * time.Minute

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func idsIn(path string) (ids []int) {
	text, _ := os.ReadFile(path) // a process may end at any time
	for word := range strings.FieldsSeq(string(text)) {
		if id, err := strconv.Atoi(word); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func children(parents ...int) (ids []int) {
	for _, parent := range parents {
		lists, _ := filepath.Glob("/proc/" + strconv.Itoa(parent) + "/task/*/children")
		for _, list := range lists {
			ids = append(ids, idsIn(list)...)
		}
	}
	return ids
}

func descendants(parents ...int) (ids []int) {
	for next := children(parents...); len(next) > 0; next = children(next...) {
		ids = append(ids, next...)
	}
	return ids
}

// containers lists all that runs below the workers and node managers that scripts/cluster started.
func containers() []int {
	return descendants(append(idsIn(os.Getenv("CLUSTER_DATA")+"/spark/pids"), idsIn(os.Getenv("CLUSTER_DATA")+"/yarn/pids")...)...)
}

func awaitEnd(t *testing.T, what string, ids []int) {
	t.Helper()
	for _, id := range ids {
		eventually(t, what+" has ended", func() bool {
			_, err := os.Readlink("/proc/" + strconv.Itoa(id) + "/cwd") // a zombie has none
			return err != nil
		})
	}
}

// runs reports whether one of a process's arguments ends in one of the words.
func runs(id int, words ...string) bool {
	command, _ := os.ReadFile("/proc/" + strconv.Itoa(id) + "/cmdline")
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(string(command), word+"\x00") })
}

// killAll kills those of the containers' processes that run one of the programs.
func killAll(programs ...string) {
	for _, id := range containers() {
		if runs(id, programs...) {
			_ = syscall.Kill(id, syscall.SIGKILL) // one whose task is done may have ended
		}
	}
}

func hasTask(container int) bool {
	return slices.ContainsFunc(children(container), func(id int) bool { return runs(id, "cluster-task") })
}

// withKills runs work, and meanwhile kills a container in the middle of a task, up to three times.
func withKills(t *testing.T, work func()) {
	const most, pause = 3, 10 * time.Second
	done, kills := make(chan struct{}), make(chan int)
	go func() {
		count := 0
		defer func() { kills <- count }()
		for wait := time.Duration(0); count < most; {
			select {
			case <-done:
				return
			case <-time.After(wait):
			}
			wait = 20 * time.Millisecond
			for _, id := range containers() {
				if hasTask(id) && syscall.Kill(id, syscall.SIGKILL) == nil {
					count, wait = count+1, time.Duration(count+2)*pause
					break
				}
			}
		}
	}()
	defer func() {
		close(done)
		if count := <-kills; count == 0 {
			t.Error("no container was killed")
		} else {
			t.Log("containers killed:", count)
		}
	}()
	work()
}
