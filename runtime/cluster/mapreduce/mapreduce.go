// Package mapreduce is the driver of MapReduce jobs. Each shuffle is one, with the mappers that write it.
package mapreduce

import (
	"context"
	"embed"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster"
	"github.com/hivesh/hivesh/runtime/cluster/driver"
	"github.com/hivesh/hivesh/runtime/cluster/hadoop"
)

//go:embed java/*.java
var sources embed.FS

// Kind is MapReduce.
var Kind = &driver.Kind{
	Name: "MapReduce", Grain: cluster.ByShuffle, ForDriver: hadoop.ForDriver(), ForJob: []string{"mapreduce.", "mapred."},
	Prepare: func(ctx context.Context, values settings.Values) (driver.Launch, error) {
		return hadoop.Prepare(ctx, values, hadoop.Engine{Class: "MapReduceDriver", Sources: sources})
	},
}
