// Package tez is the driver of Tez sessions. A statement is one DAG.
package tez

import (
	"context"
	"embed"
	"os"
	"path/filepath"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster"
	"github.com/hivesh/hivesh/runtime/cluster/driver"
	"github.com/hivesh/hivesh/runtime/cluster/hadoop"
)

//go:embed java/*.java
var sources embed.FS

// Kind is Tez.
var Kind = &driver.Kind{
	Name: "Tez", Grain: cluster.ByPlan, Prepare: prepare,
	ForDriver: hadoop.ForDriver("tez.", settings.TezContainerSize.Name, settings.TezJavaOptions.Name, settings.Queue.Name),
	ForJob:    []string{"hive.query.name"},
}

func prepare(ctx context.Context, values settings.Values) (driver.Launch, error) {
	classPath := []string{os.Getenv("TEZ_CONF_DIR")}
	if home := os.Getenv("TEZ_HOME"); home != "" {
		classPath = append(classPath, filepath.Join(home, "conf"), filepath.Join(home, "*"), filepath.Join(home, "lib", "*"))
	}
	return hadoop.Prepare(ctx, values, hadoop.Engine{
		Class: "TezDriver", Sources: sources, ClassPath: classPath, Advice: " Set TEZ_HOME, unless that has Tez's jars too.",
	})
}
