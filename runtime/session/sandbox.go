package session

import (
	"context"
	"errors"
	"maps"
	"path/filepath"

	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/storage/sandbox"
	"github.com/hivesh/hivesh/lang/settings"
)

// Sandbox is a folder that stands in for a cluster. It takes every write, whatever the path, and holds the metastore.
type Sandbox struct {
	Dir string // empty for no sandbox
	// Overlay leaves fs.defaultFS as it is, so that a path with no scheme may be a local one, whose reads fall through
	// to the real file. Without Under, HDFS is then that same tree.
	Overlay bool
	// Under, if it is set, is the engine to whose files reads fall through.
	Under *Engine
	// Writable lists local folders that really are changed.
	Writable []string
	// Hint, if it is set, is told where the first write to another local folder went.
	Hint func(text string)
}

const (
	sandboxFS        = "hdfs:///"
	sandboxWarehouse = "/user/hive/warehouse"
)

// openSandbox also gives the engine the settings of a cluster, where it has none.
func (e *Engine) openSandbox(box Sandbox) (err error) {
	config := sandbox.Config{Dir: box.Dir, LocalHDFS: box.Overlay && box.Under == nil, Writable: box.Writable}
	if box.Hint != nil && settings.Hints.Get(e.settings) {
		config.Diverted = func(folder, real string) {
			box.Hint("What is written to " + folder + " stays in the sandbox, in " + real + ". To write there really, add --sandbox-writable.")
		}
	}
	if box.Under != nil {
		config.Under = box.Under.Files()
	}
	if e.sandbox, err = sandbox.Open(config); err != nil {
		return err
	}
	if scheme := storage.Scheme(settings.DefaultFS.Get(e.settings)); (scheme == "" || scheme == "file") && !box.Overlay {
		e.settings[settings.DefaultFS.Name] = sandboxFS
	}
	if !settings.WarehouseDir.IsSet(e.settings) {
		e.settings[settings.WarehouseDir.Name] = sandboxWarehouse
	}
	delete(e.settings, settings.SparkMaster.Name)
	delete(e.settings, settings.Cluster.Name)
	e.settings[settings.LocalScratchDir.Name] = e.sandbox.TempDir()
	return nil
}

// pins reports whether a setting must stay as it is, because it could lead out of the sandbox.
func (e *Engine) pins(name string) bool {
	name = settings.MainName(name)
	return e.sandbox != nil && (name == settings.SparkMaster.Name || name == settings.Cluster.Name || name == settings.LocalScratchDir.Name)
}

// furnishSandbox puts the warehouse into the sandbox, with the folders that a cluster starts with.
func (e *Engine) furnishSandbox(box Sandbox) error {
	c := &e.config
	c.Files, c.Disposable = e.sandbox, "" // no file outside it is ever moved
	if dir, err := filepath.Abs(box.Dir); err != nil || storage.Within(dir, c.Root) {
		return err
	}
	// The records keep whole paths, since the site files of another run may name another folder for the warehouse.
	c.Own = e.sandbox.OwnDir()
	c.Store = metastore.NewSQL(metastore.SQLite(storage.Join(c.Own, "metastore.db"), !e.throwaway), "")
	if box.Overlay {
		return nil
	}
	return errors.Join(c.Files.MkdirAll(c.Root), c.Files.MkdirAll(sandboxFS+"tmp"))
}

// isAway reports whether jobs are tried away from their cluster, and so without its jars and other systems.
func (e *Engine) isAway() bool { return e.sandbox != nil || e.rehearsal }

// Sandbox is the engine's, or nil.
func (e *Engine) Sandbox() *sandbox.Files { return e.sandbox }

// Files is the file system for every path.
func (e *Engine) Files() storage.FileSystem { return e.warehouse.Files() }

// Fork returns a throw-away engine that starts with e's tables and files, and with e's settings but for the overrides.
// All that it changes goes into a sandbox in dir, which the caller deletes. It must be closed before e.
func (e *Engine) Fork(ctx context.Context, dir string, overrides settings.Values) (*Engine, error) {
	values := e.settings.Clone()
	maps.Copy(values, overrides)
	fork, err := Open(Config{
		Settings: values, Warehouse: e.warehouse.Root(), WorkDir: e.workDir, Throwaway: true,
		Sandbox: Sandbox{Dir: dir, Overlay: true, Under: e},
	})
	if err != nil {
		return nil, err
	}
	if err := fork.warehouse.Adopt(ctx, e.warehouse); err != nil {
		return nil, errors.Join(err, fork.Close())
	}
	return fork, nil
}
