package web

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestLineageFollowsTheFolderAndRunsNothing(t *testing.T) {
	b := newBrowser(t)
	b.want("GET", "/api/lineage", http.StatusNotFound, "--jobs")
	b.run("create table raw (n int)")
	b.server.config.Jobs = t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(b.server.config.Jobs, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("hivesh.toml", "[variables]\ntarget = 'sums'")
	write("sum.hql", "create table ${target} as select sum(n) total from raw")
	b.want("GET", "/api/lineage", http.StatusOK,
		`{"from":{"dataset":"default.raw","column":"n"},"to":{"dataset":"default.sums","column":"total"},"use":"aggregate"`)
	write("wrong.hql", "\nselect nothing from sums")
	b.want("GET", "/api/lineage", http.StatusOK, `"scripts":2,"failures":1`)
	b.want("GET", "/api/lineage", http.StatusOK, "wrong.hql:2: SemanticException")
	b.want("GET", "/api/databases", http.StatusOK, `"tables":["raw"]`)
}
