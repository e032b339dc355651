package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hivesh/hivesh/cmd/hivesh/project/sqltest"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster/standin"
)

var update = flag.Bool("update", false, "write what was printed into the test scripts")

// configurations must all give the same rows. A script that asserts plans opts out with "-- variants: none",
// and one that is too large for a configuration with "-- variants: not NAME".
var configurations = []struct {
	name   string
	values settings.Values
}{
	{"default", nil},
	{"tiny_batches", settings.Values{settings.BatchRows.Name: "3"}},
	{"spilling", settings.Values{settings.MemoryLimit.Name: "1"}},
	{"weighed", settings.Values{settings.OptimizerMinInput.Name: "0", settings.PlanValidate.Name: "true"}},
	{"no_rules", settings.Values{settings.OptimizerEnabled.Name: "false", settings.PlanValidate.Name: "true"}},
	{"serialized_common_joins", settings.Values{settings.AutoConvertJoin.Name: "false", settings.PlanSerialize.Name: "true"}},
	{"cluster", settings.Values{settings.ExecutionEngine.Name: "spark", settings.SparkMaster.Name: "stand-in"}},
	{"cluster_yarn", settings.Values{settings.Cluster.Name: "true"}},
}

// TestSQL runs each script as TestSQL/AREA/NAME/CONFIGURATION.
func TestSQL(t *testing.T) {
	const root = "testdata/sql/"
	paths, err := sqltest.Find(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(path, root), filepath.Ext(path)), func(t *testing.T) {
			t.Parallel()
			runInEachConfiguration(t, path)
		})
	}
}

func runInEachConfiguration(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, configuration := range configurations {
		if bytes.Contains(content, []byte("-- variants: not "+strings.TrimSuffix(configuration.name, "_yarn"))) {
			continue
		}
		passed := t.Run(configuration.name, func(t *testing.T) {
			runner := sqltest.Runner{Settings: configuration.values, Update: *update && i == 0, Timeout: 5 * time.Minute}
			runner.NoSandbox = settings.OnCluster(configuration.values) // a sandbox reaches no cluster
			runner.Clusters = &standin.Cluster{Dir: t.TempDir()}
			if result := runner.Run(t.Context(), path); result.Problem != "" {
				t.Error(result.Problem)
			}
		})
		if !passed || bytes.Contains(content, []byte("-- variants: none")) {
			return
		}
	}
}
