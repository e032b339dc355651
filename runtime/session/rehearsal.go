package session

import (
	"context"
	"os"
	"path/filepath"

	"github.com/hivesh/hivesh/catalog/backend"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/runtime/exec/memory"
)

// Rehearsal returns an engine that only rehearses, on a copy of e's catalog. It must be closed before e.
func (e *Engine) Rehearsal(ctx context.Context) (*Engine, error) {
	copied, err := e.warehouse.Rehearsal(ctx)
	if err != nil {
		return nil, err
	}
	return &Engine{
		drivers:  NewDrivers(),
		settings: e.settings, workDir: e.workDir, config: e.config, warehouse: copied, sandbox: e.sandbox, clusters: e.clusters,
		memory: budgets{byLimit: map[int64]*memory.Budget{}}, throwaway: e.throwaway, rehearsal: true, borrows: true,
	}, nil
}

// Catalog is the databases and tables that a new session starts with.
func (e *Engine) Catalog() metastore.Store { return e.warehouse.Records() }

// LocalFolder is where a front end may keep notes about the warehouse on this machine. Other warehouses may share the
// folder, so it also returns the warehouse's root.
func (e *Engine) LocalFolder() (dir, root string, _ error) {
	switch root = e.warehouse.Root(); {
	case e.sandbox != nil:
		return e.sandbox.OwnDir(), root, nil
	case storage.Scheme(root) == "" && e.metastoreOf(e.settings) == backend.Metastore{}:
		return filepath.Join(root, warehouse.OwnFolder), root, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".hivesh"), root, err
}
