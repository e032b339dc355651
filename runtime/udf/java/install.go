package java

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/exec/jdk"
)

//go:embed host/*.java
var sources embed.FS

// installation is the Java and the Hive that the settings and the environment name.
type installation struct {
	java      string
	classPath string
	hasHive   bool
	options   string
}

func locate(values settings.Values) (installation, error) {
	java, err := jdk.Find(values, "Java functions and serdes")
	if err != nil {
		return installation{}, err
	}
	found := installation{java: java, options: settings.JavaOptions.Get(values)}
	var entries []string
	for _, place := range libraryPlaces(values) {
		if place, err = filepath.Abs(strings.TrimSuffix(place, "*")); err != nil {
			return found, err
		}
		jars, _ := fs.Glob(os.DirFS(place), "hive-exec*.jar") // the pattern is valid
		found.hasHive = found.hasHive || len(jars) > 0 || strings.HasPrefix(filepath.Base(place), "hive-exec")
		entries = append(entries, place)
		if filepath.Ext(place) != ".jar" {
			entries = append(entries, filepath.Join(place, "*"))
		}
	}
	found.classPath = strings.Join(entries, string(filepath.ListSeparator))
	return found, nil
}

// libraryPlaces lists the jars and folders that may hold Hive's and Hadoop's classes.
func libraryPlaces(values settings.Values) (places []string) {
	if given := settings.JavaClassPath.Get(values); given != "" {
		return filepath.SplitList(given)
	}
	below := func(variable string, folders ...string) {
		for _, folder := range folders {
			if home := os.Getenv(variable); home != "" {
				places = append(places, filepath.Join(home, folder))
			}
		}
	}
	below("HIVE_HOME", "lib", "auxlib", "jars")
	below("HADOOP_HOME", "share/hadoop/common", "share/hadoop/common/lib", "share/hadoop/mapreduce", "share/hadoop/hdfs")
	return places
}

// needHive says what is missing, if a class cannot run here.
func (c *Client) needHive(class string) error {
	if in, err := locate(c.Settings); err != nil || in.hasHive {
		return err
	}
	return diag.Semanticf(0, diag.Pos{}, "The class %s needs Hive's jars, and hive-exec.jar was not found", class).
		WithHint("Unpack Apache Hive and Hadoop and set HIVE_HOME and HADOOP_HOME, or name their jars in the setting %s.",
			settings.JavaClassPath.Name)
}

// compile returns the folder of the host's classes, which it compiles once for each installation and keeps in the
// user's cache.
func (in installation) compile(ctx context.Context) (string, error) {
	names, _ := fs.Glob(sources, "host/*.java") // the pattern is valid
	if !in.hasHive {
		names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "host/Hive") })
	}
	return jdk.Cached("java", fmt.Sprint(in.java, in.classPath, names), []fs.FS{sources}, func(dir string) error {
		err := jdk.Compile(ctx, in.java, dir, in.classPath, names...)
		if refused, ok := errors.AsType[jdk.Refusal](err); ok {
			return diag.Semanticf(0, diag.Pos{}, "Cannot compile the host of Java functions: %s", refused).
				WithHint("It needs Hadoop's jars as well as Hive's. The class path is %s.", in.classPath)
		}
		return err
	})
}

// arguments is the JVM's command line.
func (in installation) arguments(classes string) []string {
	args := []string{"-XX:+IgnoreUnrecognizedVMOptions", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"}
	for _, opened := range []string{"java.lang", "java.net", "java.nio", "java.util"} { // Hive looks into these
		args = append(args, "--add-opens=java.base/"+opened+"=ALL-UNNAMED")
	}
	classPath := strings.TrimSuffix(classes+string(filepath.ListSeparator)+in.classPath, string(filepath.ListSeparator))
	return slices.Concat(args, strings.Fields(in.options), []string{"-cp", classPath, "Host"})
}

// HasHive reports whether a JDK and Hive's jars can be found.
func HasHive(values settings.Values) bool {
	in, err := locate(values)
	return err == nil && in.hasHive
}

// HivesJars lists the jars of the class path.
func HivesJars(values settings.Values) (jars []string) {
	for _, place := range libraryPlaces(values) {
		if place = strings.TrimSuffix(place, "*"); filepath.Ext(place) == ".jar" {
			jars = append(jars, place)
			continue
		}
		names, _ := fs.Glob(os.DirFS(place), "*.jar") // the pattern is valid
		for _, name := range names {
			jars = append(jars, filepath.Join(place, name))
		}
	}
	return jars
}
