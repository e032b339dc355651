// Package hadoop is what the drivers of Tez and MapReduce share. They find Hadoop as Hive does, and pass plans, reports
// and the rows that outlast a job through a scratch folder on the cluster's file system.
package hadoop

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/kerberos"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster/driver"
	"github.com/hivesh/hivesh/runtime/exec/child"
	"github.com/hivesh/hivesh/runtime/exec/jdk"
)

//go:embed java/*.java
var sources embed.FS

// ForDriver returns what starts the names of the settings that say where the cluster is, and then more.
func ForDriver(more ...string) []string {
	return append([]string{"fs.", "dfs.", "hadoop.", "ipc.", "yarn.", settings.ScratchDir.Name, settings.Framework.Name, settings.JavaHome.Name}, more...)
}

// Engine is what one engine adds.
type Engine struct {
	Class     string // its driver
	Sources   fs.FS
	ClassPath []string
	Advice    string // on how its jars are found
}

// Prepare is a [driver.Kind]'s.
func Prepare(ctx context.Context, values settings.Values, engine Engine) (l driver.Launch, err error) {
	java, err := jdk.Find(values, "Tez and MapReduce")
	if err != nil {
		return l, err
	}
	classPath, err := classPath(ctx, engine.ClassPath)
	if err != nil {
		return l, err
	}
	jar, err := driver.Jar(java+classPath, []fs.FS{sources, engine.Sources}, func(dir string, names []string) error {
		// The cluster's Java may be older than the shell's.
		err := jdk.Compile(ctx, java, dir, classPath, append([]string{"-source", "8", "-target", "8", "-Xlint:-options"}, names...)...)
		if refused, ok := errors.AsType[jdk.Refusal](err); ok {
			return diag.Semanticf(0, diag.Pos{}, "%s is true, and the cluster's jars were not found: %s", settings.Cluster.Name, refused).
				WithHint("Set HADOOP_HOME or HADOOP_CLASSPATH.%s The class path is %s.", engine.Advice, cmp.Or(classPath, "empty"))
		}
		return err
	})
	if err != nil {
		return l, err
	}
	login, err := kerberos.ForJava(values)
	if err != nil {
		return l, err
	}
	l = driver.Launch{Settings: values.Clone(), Env: login.Env, Place: "YARN"}
	// A job's settings are there for anybody who may see the job.
	maps.DeleteFunc(l.Settings, func(name, value string) bool {
		return settings.IsSecret(name, value) || strings.HasPrefix(name, "hivesh.")
	})
	if login.Keytab != "" {
		l.Settings["principal"], l.Settings["keytab"] = login.Principal, login.Keytab
	}
	l.Command = slices.Concat(
		[]string{java, "-XX:TieredStopAtLevel=1"}, // the driver does little, so a quick start is worth more
		login.Options, strings.Fields(os.Getenv("HADOOP_OPTS")+" "+os.Getenv("HADOOP_CLIENT_OPTS")),
		[]string{"-cp", jar + ":" + classPath, "hivesh." + engine.Class})
	return l, nil
}

// classPath asks Hadoop's own command, if there is one.
func classPath(ctx context.Context, more []string) (string, error) {
	entries := append([]string{os.Getenv("HADOOP_CONF_DIR")}, more...)
	command, missing := exec.LookPath("hadoop")
	if home := os.Getenv("HADOOP_HOME"); home != "" {
		command, missing = filepath.Join(home, "bin", "hadoop"), nil
	}
	if missing == nil {
		printed, err := child.Command(ctx, command, "classpath").Output()
		if err != nil {
			return "", fmt.Errorf("%s classpath: %w", command, err)
		}
		entries = append(entries, filepath.SplitList(strings.TrimSpace(string(printed)))...)
	}
	entries = slices.DeleteFunc(append(entries, filepath.SplitList(os.Getenv("HADOOP_CLASSPATH"))...), func(entry string) bool { return entry == "" })
	for i, entry := range entries {
		var err error
		if entries[i], err = filepath.Abs(entry); err != nil { // the compiler runs in another folder
			return "", err
		}
	}
	return strings.Join(entries, ":"), nil
}
