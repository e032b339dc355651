package sqltest

import (
	"os"
	"path/filepath"
	"strconv"

	"github.com/hivesh/hivesh/runtime/session"
)

// In a case's folder: its warehouse, and the mark of one that was kept, which says whether it lies over the local disk.
const (
	warehouseFolder = "warehouse"
	keptMark        = ".kept-test"
)

func markKept(home string, overlay bool) error {
	return os.WriteFile(filepath.Join(home, keptMark), []byte(strconv.FormatBool(overlay)), 0o666)
}

// Reopen makes a sandbox that is a case's kept folder have the tables and paths that the case saw.
func Reopen(config *session.Config) {
	if config.Sandbox.Dir == "" {
		return
	}
	if mark, err := os.ReadFile(filepath.Join(config.Sandbox.Dir, keptMark)); err == nil {
		config.Warehouse, config.Sandbox.Overlay = filepath.Join(config.Sandbox.Dir, warehouseFolder), string(mark) == "true"
	}
}
