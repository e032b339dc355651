// Package spark is the driver of one Spark application. Each vertex is a stage of Spark's.
package spark

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/kerberos"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster"
	"github.com/hivesh/hivesh/runtime/cluster/driver"
	"github.com/hivesh/hivesh/runtime/exec/child"
)

//go:embed java/*.java
var sources embed.FS

// Kind is Spark.
var Kind = &driver.Kind{Name: "Spark", Grain: cluster.ByVertex, ForDriver: []string{"spark."}, Prepare: prepare}

func prepare(ctx context.Context, values settings.Values) (l driver.Launch, err error) {
	home := cmp.Or(settings.SparkHome.Get(values), os.Getenv("SPARK_HOME"))
	if home == "" {
		return l, errors.New("spark.master is set, and Spark's own commands are needed to reach it: set spark.home or SPARK_HOME to where Spark is installed")
	}
	if home, err = filepath.Abs(home); err != nil {
		return l, err
	}
	jar, err := compile(ctx, home)
	if err != nil {
		return l, err
	}
	conf := settings.Values{"spark.app.name": "hivesh"}
	maps.Copy(conf, values)
	maps.DeleteFunc(conf, func(name, _ string) bool { return !strings.HasPrefix(name, "spark.") })
	var login kerberos.JavaLogin
	if conf[settings.SparkMaster.Name] == "yarn" { // no other master asks who the user is
		if login, err = kerberos.ForJava(values); err != nil {
			return l, err
		}
	}
	if login.Keytab != "" && conf["spark.kerberos.keytab"] == "" {
		conf["spark.kerberos.principal"], conf["spark.kerberos.keytab"] = login.Principal, login.Keytab
	}
	// The command has the settings too, for those that size or place the JVM.
	command := []string{filepath.Join(home, "bin", "spark-submit"), "--class", "hivesh.SparkDriver", "--deploy-mode", "client"}
	for _, name := range slices.Sorted(maps.Keys(conf)) {
		if settings.Shown(name, conf[name]) == conf[name] {
			command = append(command, "--conf", name+"="+conf[name])
		}
	}
	return driver.Launch{
		Command: append(command, jar), Settings: conf, Place: settings.SparkMaster.Get(values),
		// The driver does little, so a quick start is worth more than its optimizing compiler.
		Env: append(login.Env, "SPARK_HOME="+home,
			"SPARK_SUBMIT_OPTS=-XX:TieredStopAtLevel=1 "+strings.Join(append(login.Options, os.Getenv("SPARK_SUBMIT_OPTS")), " ")),
	}, nil
}

// compile uses the Java compiler that Spark has for its own generated code, so that no JDK is needed.
func compile(ctx context.Context, home string) (string, error) {
	entries, err := os.ReadDir(filepath.Join(home, "jars"))
	if err != nil {
		return "", fmt.Errorf("%s is not an installation of Spark: %w", home, err)
	}
	var jars []string
	for _, entry := range entries {
		jars = append(jars, filepath.Join(home, "jars", entry.Name()))
	}
	classPath := strings.Join(jars, ":")
	return driver.Jar(classPath, []fs.FS{sources}, func(dir string, names []string) error {
		cmd := child.Command(ctx, filepath.Join(home, "bin", "spark-class"),
			append([]string{"org.codehaus.commons.compiler.samples.CompilerDemo", "-classpath", classPath, "-d", "."}, names...)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "SPARK_HOME="+home)
		if output, err := cmd.CombinedOutput(); err != nil {
			return errors.Join(ctx.Err(), fmt.Errorf("cannot compile the driver for the Spark in %s: %w: %s", home, err, driver.WithoutTrace(string(output))))
		}
		return nil
	})
}
