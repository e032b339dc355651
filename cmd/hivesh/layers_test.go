package main

import (
	"cmp"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders of a folder from the highest down. A package may import those of its own line or below.
// The packages directly in a folder are ".".
var layers = map[string][]string{
	".":               {"cmd", "runtime", "plan", "functions", "catalog", "lang"},
	"cmd/hivesh":      {". clustertest randomsql", "beeline", "server project", "shell siteconf"},
	"runtime":         {"session", "command", "cluster", "udf", "exec", "table", "format", "keys"},
	"runtime/command": {"commands", "access maintain show transfer", "ddl", "query", ". dfs", "infoschema"},
	"runtime/exec":    {"job", "operator script", "shuffle", "pipeline jdk", "memory child"},
	"runtime/cluster": {"spark tez mapreduce standin", "hadoop", "driver", "."},
	"plan":            {"plantest", "explain lineage lint tasks", "physical", "stage", "bind optimize", "logical"},
	"catalog":         {"backend faulttest", "hms jdbc", "warehouse", "metastore", "storage", ". kerberos network"},
}

// private lists the packages that only some others may import, so that no other code can ask for a kind or a format.
var private = map[string][]string{
	"runtime/table/acid":    {"runtime/table/kinds", "runtime/table/adhoc/infer"},
	"runtime/table/symlink": {"runtime/table/kinds"},
	"runtime/table/adhoc":   {"runtime/table/kinds"},
	"runtime/table/iceberg": {"runtime/table/kinds"},
}

// place finds the folder of a package within a folder, and its line in the layers. The line is -1 if it is not listed.
func place(pkg, folder string) (child string, line int, within bool) {
	rest, within := strings.CutPrefix(path.Join("/", pkg)+"/", strings.TrimSuffix(path.Join("/", folder), "/")+"/")
	child, _, _ = strings.Cut(rest, "/")
	child = cmp.Or(child, ".")
	return child, slices.IndexFunc(layers[folder], func(line string) bool { return slices.Contains(strings.Fields(line), child) }), within
}

func TestImportsOnlyPointDown(t *testing.T) {
	for _, top := range layers["."] {
		err := fs.WalkDir(os.DirFS("../.."), top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/hivesh/hivesh/"); ours {
					checkImport(t, name, imported)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// checkImport holds a test only to the top folders, since it may drive its package from above.
func checkImport(t *testing.T, file, imported string) {
	pkg, isTest := path.Dir(file), strings.HasSuffix(file, "_test.go")
	if allowed := private[imported]; allowed != nil && !isTest && !slices.Contains(allowed, pkg) {
		t.Errorf("%s imports %s, which only %v may", file, imported, allowed)
	}
	for folder := range layers {
		child, from, fromWithin := place(pkg, folder)
		_, to, toWithin := place(imported, folder)
		switch {
		case !fromWithin || isTest && folder != ".":
		case from < 0:
			t.Errorf("%s is not among the layers of %s", child, folder)
		case toWithin && to < from:
			t.Errorf("%s imports %s, which is above it", file, imported)
		}
	}
}
