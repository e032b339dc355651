package session

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/kerberos"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/storage/remote"
	"github.com/hivesh/hivesh/catalog/storage/sandbox"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster"
	"github.com/hivesh/hivesh/runtime/cluster/driver"
	"github.com/hivesh/hivesh/runtime/exec/memory"
	"github.com/hivesh/hivesh/runtime/table/kinds"
)

// TemporaryWarehouse stands for a new folder that is deleted when its engine closes.
const TemporaryWarehouse = ":temp:"

// Config is what a process starts with.
type Config struct {
	// Settings are those of the site files and the command line. RESET returns a session to them.
	Settings settings.Values
	// Warehouse is a local folder, a URL or [TemporaryWarehouse]. If it is empty, hive.metastore.warehouse.dir decides.
	Warehouse  string
	Throwaway  bool   // the caller will delete the warehouse, so nothing need be synced
	Disposable string // the folder that the caller will delete with it; by default, the warehouse's own
	WorkDir    string // where relative paths start; by default, the process's current folder
	// Rehearsal checks statements and runs none: DDL changes a copy of the catalog, and no file is written.
	Rehearsal bool
	// OwnsProcess lets hivesh.memory.limit set Go's memory limit too.
	OwnsProcess bool
	// Clusters reaches Spark, Tez and MapReduce. If it is nil, the engine has drivers of its own, which end when it closes.
	Clusters cluster.Connector
	Sandbox  Sandbox
}

// Engine is what the sessions of one process share: a warehouse and a memory budget. It is safe for concurrent use.
type Engine struct {
	settings  settings.Values
	workDir   string
	config    warehouse.Config
	warehouse *warehouse.Warehouse
	remote    remote.Pool
	sandbox   *sandbox.Files // nil if there is none
	memory    budgets
	clusters  cluster.Connector
	drivers   *driver.Pool
	throwaway bool // the warehouse will be deleted
	temporary bool // by Close
	rehearsal bool
	borrows   bool // its sandbox from another engine
}

// Open returns an engine. Unless it has a sandbox or a throw-away warehouse, it touches no file.
func Open(config Config) (_ *Engine, err error) {
	e := &Engine{
		throwaway: config.Throwaway, rehearsal: config.Rehearsal, drivers: NewDrivers(),
		memory: budgets{ownsProcess: config.OwnsProcess, byLimit: map[int64]*memory.Budget{}},
	}
	e.clusters = cmp.Or[cluster.Connector](config.Clusters, e.drivers)
	if e.workDir, err = filepath.Abs(config.WorkDir); err != nil {
		return nil, err
	}
	if e.settings, err = expandSettings(config.Settings, e.workDir); err != nil {
		return nil, err
	}
	if config.Sandbox.Dir != "" {
		if err := e.openSandbox(config.Sandbox); err != nil {
			return nil, err
		}
	}
	if err := e.configureWarehouse(config); err != nil {
		return nil, err
	}
	if e.warehouse, err = e.openWarehouse(e.metastoreOf(e.settings)); err != nil {
		return nil, err
	}
	if config.Rehearsal {
		original := e.warehouse
		e.warehouse, err = original.Rehearsal(context.Background())
		if err = errors.Join(err, original.Close()); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e *Engine) configureWarehouse(config Config) error {
	root, err := e.warehouseRoot(config.Warehouse)
	if err != nil {
		return err
	}
	e.config = warehouse.Config{
		Transactional: func(t *catalog.Table) bool { return kinds.Capabilities(t).Transactional },
		Root:          root, Throwaway: e.throwaway, WorkDir: e.workDir, Files: e.remote.Files(context.Background(), e.settings),
		User: kerberos.User(e.settings),
	}
	if e.throwaway {
		e.config.Disposable = cmp.Or(config.Disposable, root)
	}
	// A script may use the setting as a path, so it must lead to the root under fs.defaultFS too.
	named, _ := e.paths().Resolve(root)
	switch isOurs := config.Warehouse != "" || e.throwaway || !settings.WarehouseDir.IsSet(e.settings); {
	case named == root && (isOurs || e.sandbox == nil):
		e.settings[settings.WarehouseDir.Name] = root
	case isOurs:
		e.settings[settings.WarehouseDir.Name] = "file://" + root
	}
	if e.sandbox != nil {
		return e.furnishSandbox(config.Sandbox)
	}
	return nil
}

func (e *Engine) paths() storage.Resolver {
	return storage.Resolver{DefaultFS: settings.DefaultFS.Get(e.settings), WorkDir: e.workDir}
}

func (e *Engine) warehouseRoot(local string) (string, error) {
	paths := e.paths()
	dir, resolve := settings.WarehouseDir.Get(e.settings), paths.Resolve
	if local != "" {
		dir, resolve = local, paths.Local
	}
	switch dir {
	case TemporaryWarehouse:
		e.throwaway, e.temporary = true, true
		root, err := os.MkdirTemp("", "hivesh-warehouse-")
		if err != nil {
			return "", err
		}
		return paths.Local(root)
	case "":
		home, err := os.UserHomeDir()
		if err != nil {
			return "", errors.New("there is no home folder for the default warehouse: name one with --warehouse")
		}
		return filepath.Join(home, ".hivesh", "warehouse"), nil
	}
	return resolve(dir)
}

// Close closes the warehouse. Close the sessions first.
func (e *Engine) Close() error {
	e.drivers.Close()
	err := errors.Join(e.warehouse.Close(), e.remote.Close())
	if e.sandbox != nil && !e.borrows {
		err = errors.Join(err, e.sandbox.Close())
	}
	if e.temporary {
		err = errors.Join(err, os.RemoveAll(e.warehouse.Root()))
	}
	return err
}
