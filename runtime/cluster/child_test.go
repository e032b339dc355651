package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
)

type keyed struct{ Engine }

func (keyed) Key() []byte { return make([]byte, KeyBytes) }

// Wherever a JVM dies, its child ends with no report.
func TestInputThatStopsShortEndsAChild(t *testing.T) {
	task, err := encode(&assignment{})
	shared, alsoErr := (&run{engine: keyed{}}).seal(&program{Plan: &stage.Plan{Stages: []*stage.Stage{{}}}})
	if err = errors.Join(err, alsoErr); err != nil {
		t.Fatal(err)
	}
	rows := append(label{edge: 1, rows: 1}.append(nil), "block"...)
	input := AppendFrame(AppendFrame(append(AppendFrame(AppendFrame(nil, keyed{}.Key()), task), shared...), rows), nil)
	host := Host{LimitMemory: func(int64) {}, CPU: func() time.Duration { return 0 }}
	for _, size := range []int{0, 2, len(task), len(task) + 60, len(input) - len(rows), len(input) - 4, len(input) - 1} {
		var output bytes.Buffer
		if err := Serve(t.Context(), bytes.NewReader(input[:size]), &output, host); err == nil || output.Len() > 0 {
			t.Errorf("after %d of %d bytes it wrote %d: %v", size, len(input), output.Len(), err)
		}
	}
}

func TestALateAttemptCreatesNothing(t *testing.T) {
	staging := filepath.Join(t.TempDir(), "staging")
	to := newAttempt(storage.Local{}, map[int]string{0: staging}).destinations[0]
	_, err := to.Files.Create(storage.Join(to.Dir, "000000_0"))
	if _, missing := os.Stat(staging); !errors.Is(err, errClosed) || missing == nil {
		t.Errorf("got %v and %v", err, missing)
	}
}

func TestOnlyAMachinesFaultsAreRetried(t *testing.T) {
	for err, want := range map[error]bool{
		&fs.PathError{Err: syscall.ENOSPC}:        true,
		fmt.Errorf("read: %w", storage.ErrOutage): true,
		&fs.PathError{Err: syscall.ENOENT}:        false,
		&fs.PathError{Err: syscall.EACCES}:        false,
		&diag.Error{Message: "more than one row"}: false,
		io.ErrUnexpectedEOF:                       false,
	} {
		if isTransient(err) != want {
			t.Errorf("%v: transient is not %t", err, want)
		}
	}
}

func TestAContainerBoundsATasksMemory(t *testing.T) {
	for _, c := range []struct {
		share int64
		asked string
		want  int64
	}{{1600 << 20, "", 1200 << 20}, {1600 << 20, "16g", 1200 << 20}, {1600 << 20, "100m", 100 << 20}, {0, "16g", 16 << 30}} {
		values := settings.Values{}
		if c.asked != "" {
			values[settings.MemoryLimit.Name] = c.asked
		}
		if got := (&server{Host: Host{Memory: c.share}}).memoryLimit(values); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestATaskIsPlacedWhereMostOfItsBytesAre(t *testing.T) {
	blocks := []storage.Block{{End: 100, Hosts: []string{"a", "b"}}, {Start: 100, End: 200, Hosts: []string{"b", "c"}}, {Start: 200, End: 250, Hosts: []string{"d"}}}
	held := map[string]int64{}
	addHeld(held, stage.Split{Start: 90, End: 200}, blocks)
	if want := map[string]int64{"a": 10, "b": 110, "c": 100}; !maps.Equal(held, want) {
		t.Errorf("got %v", held)
	}
}
