// Package driver reaches a real cluster through a JVM, which it starts. An engine's own package says how that is compiled
// and started, and adds its subclass of Driver.java.
package driver

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster"
)

// Kind is one engine.
type Kind struct {
	Name  string
	Grain cluster.Grain
	// ForDriver starts the names of the settings that a driver is started with, and ForJob of those that each statement has.
	ForDriver, ForJob []string
	// Prepare compiles the driver. It sees only the settings of ForDriver and of every driver.
	Prepare func(ctx context.Context, values settings.Values) (Launch, error)
}

// Launch is how to start a driver.
type Launch struct {
	Command  []string
	Env      []string        // beside the shell's
	Settings settings.Values // they pass through a pipe, since other users can read a command line
	Place    string          // of the cluster, for a message
}

// forEveryDriver says which binary is shipped, and who the user is.
var forEveryDriver = []string{settings.ClusterBinary.Name, settings.HadoopAuthentication.Name, settings.Keytab.Name, settings.Principal.Name}

func chosen(values settings.Values, prefixes []string) settings.Values {
	own := values.Clone()
	maps.DeleteFunc(own, func(name, _ string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	return own
}
