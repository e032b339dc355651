package spark

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster/driver"
)

// fakeHome is an installation whose compiler does nothing, and whose spark-submit is the given script.
func fakeHome(t *testing.T, submit string) string {
	home := t.TempDir()
	for name, content := range map[string]string{"jars/none.jar": "", "bin/spark-class": "true", "bin/spark-submit": submit} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+content), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestAFailedStartNamesItsCause(t *testing.T) {
	t.Setenv("SPARK_HOME", "")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for home, want := range map[string]string{
		"":          "set spark.home or SPARK_HOME",
		t.TempDir(): "is not an installation of Spark",
		fakeHome(t, "echo 'Error: Master must start with spark'; echo 'Run with --help'; exit 1"): "on nowhere: the driver of Spark has ended (exit status 1): Error: Master must start with spark",
		// Settings pass through, and secrets are not among the arguments.
		fakeHome(t, `echo "$@"`): "--conf spark.executor.cores=3 --conf spark.home=",
	} {
		values := settings.Values{
			"hive.execution.engine": "spark", "spark.master": "nowhere", "spark.home": home, "spark.executor.cores": "3", "spark.authenticate.secret": "hush",
		}
		drivers := driver.Pool{Kinds: map[string]*driver.Kind{"spark": Kind}}
		_, _, err := drivers.Connect(t.Context(), values, func() {})
		drivers.Close()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v, not %q", err, want)
		}
	}
}
