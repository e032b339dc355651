package iceberg

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/table"
	"github.com/hivesh/hivesh/runtime/table/iceberg/inspect"
	"github.com/hivesh/hivesh/runtime/table/iceberg/manifest"
	"github.com/hivesh/hivesh/runtime/table/iceberg/metadata"
	"github.com/hivesh/hivesh/runtime/table/iceberg/schema"
)

// opened is a table as one metadata file has it.
type opened struct {
	*manifest.Source
	file  string // empty for a table that has none yet
	moved bool   // its folder is not where its metadata says
}

type (
	fileOf     struct{ pointer, location string }
	metadataIn string
)

// open gives the same metadata throughout a statement.
func open(env *table.Env, t *catalog.Table) (*opened, error) {
	file, err := table.Once(env, fileOf{t.Pointer(), t.Location}, func() (string, error) { return locate(env, t) })
	if err != nil {
		return nil, err
	}
	if file == "" || env.Rehearsing && t.Properties[schemaProperty] != "" {
		return unwritten(env, t)
	}
	return table.Once(env, metadataIn(file), func() (*opened, error) { return read(env, file) })
}

// locate finds a table's current metadata file, if it has one.
func locate(env *table.Env, t *catalog.Table) (string, error) {
	files := env.Tx.Files()
	if t.Pointer() == "" {
		return metadata.Latest(files, t.Location)
	}
	file := pathOf(t.Pointer(), t.Location)
	if !storage.Within(t.Location, file) { // its folder may have been moved, or restored under another name
		beside := storage.Join(t.Location, metadata.Folder, storage.Base(file))
		if there, err := storage.Exists(files, beside); there || err != nil {
			return beside, err
		}
	}
	return file, nil
}

func read(env *table.Env, file string) (*opened, error) {
	data, err := storage.ReadFile(env.Tx.Files(), file)
	if err != nil {
		return nil, format.FileError(file, err)
	}
	meta, err := metadata.Parse(data)
	if err != nil {
		return nil, format.FileError(file, err)
	}
	o := newOpened(env, meta, file)
	if head := meta.Head(metadata.Main); head != nil && storage.Base(storage.Dir(file)) == metadata.Folder {
		// A table that was copied has its list of manifests beside this file, while it says that both are elsewhere.
		from, to := o.Resolve(meta.Location), storage.Dir(storage.Dir(file))
		if below, inside := storage.Rel(from, o.Resolve(head.ManifestList)); inside && storage.Canonical(from) != storage.Canonical(to) {
			if o.moved, err = storage.Exists(o.Files, storage.Join(to, below)); err != nil {
				return nil, err
			} else if o.moved {
				o.redirect(map[string]string{from: to})
			}
		}
	}
	return o, nil
}

func newOpened(env *table.Env, meta *metadata.Table, file string) *opened {
	resolve := func(recorded string) string { return pathOf(recorded, cmp.Or(file, meta.Location)) }
	return &opened{Source: &manifest.Source{Table: meta, Context: env.Context, Files: env.Tx.Files(), Resolve: resolve}, file: file}
}

// redirect has some files or folders read from other places.
func (o *opened) redirect(moves map[string]string) {
	resolve := o.Resolve
	o.Resolve = func(recorded string) string {
		path := resolve(recorded)
		for from := path; from != storage.Dir(from); from = storage.Dir(from) {
			if to, ok := moves[from]; ok {
				return to + path[len(from):]
			}
		}
		return path
	}
}

// pathOf turns a recorded path into a file system's. One with no scheme is on the same system as another.
func pathOf(recorded, near string) string {
	_, path := storage.Split(recorded)
	switch scheme := storage.Scheme(near); {
	case storage.Scheme(recorded) == "file":
		return storage.Join(path)
	case storage.Scheme(recorded) == "" && scheme != "" && scheme != "file":
		authority, _ := storage.Split(near)
		return storage.Join(scheme+"://"+authority, path)
	}
	return storage.Join(recorded)
}

// recorded spells a path as every engine takes it.
func recorded(path string) string {
	if storage.Scheme(path) == "" {
		return "file://" + path
	}
	return path
}

// unwritten makes the first metadata of a table from its record.
func unwritten(env *table.Env, t *catalog.Table) (*opened, error) {
	if t.Properties[snapshotProperty] != "" && !env.Rehearsing {
		return nil, fmt.Errorf("%s has no Iceberg metadata in %s", t.Name, t.Location)
	}
	columns, spec, err := layoutOf(t)
	if err != nil {
		return nil, err
	}
	version, _ := strconv.Atoi(t.Properties[versionProperty]) // which was checked when the table was defined
	meta, err := metadata.New(cmp.Or(version, metadata.MaxWriteVersion), recorded(t.Location), columns, spec)
	maps.Copy(meta.Properties, t.Properties)
	maps.DeleteFunc(meta.Properties, func(key, _ string) bool { return isOfRecord(key) })
	return newOpened(env, meta, ""), err
}

// describe makes a record repeat what some metadata says.
func describe(t *catalog.Table, meta *metadata.Table) {
	for key, value := range meta.Properties {
		if !isOfRecord(key) {
			t.Properties[key] = value
		}
	}
	setLayout(t, meta.CurrentSchema(), meta.CurrentSpec())
	t.Properties[versionProperty], t.Properties["uuid"] = strconv.Itoa(meta.Version), meta.UUID
	t.Properties["snapshot-count"] = strconv.Itoa(len(meta.Snapshots))
	delete(t.Properties, "current-snapshot-summary")
	if head := meta.Head(metadata.Main); head != nil {
		t.Properties[snapshotProperty] = strconv.FormatInt(head.ID, 10)
		t.Properties["current-snapshot-timestamp-ms"] = strconv.FormatInt(head.Time, 10)
		for property, total := range map[string]string{
			catalog.NumFiles: "total-data-files", catalog.NumRows: "total-records", catalog.TotalSize: "total-files-size",
		} {
			if t.Properties[property] = head.Summary.Get(total); t.Properties[property] == "" {
				delete(t.Properties, property)
			}
		}
	}
}

// Refresh implements [table.Keeper].
func (Kind) Refresh(env *table.Env, t *catalog.Table) (*catalog.Table, error) {
	o, err := open(env, t)
	if err != nil {
		return nil, err
	}
	t = t.Clone()
	describe(t, o.Table)
	return t, nil
}

// AtPath implements [table.Keeper].
func (k Kind) AtPath(env *table.Env, path string) (*catalog.Table, error) {
	file := path
	if info, err := env.Tx.Files().Stat(path); err != nil || !info.IsDir && !metadata.IsFile(path) {
		return nil, nil // it may be a pattern
	} else if info.IsDir {
		if below, err := env.Tx.Files().Stat(storage.Join(path, metadata.Folder)); err != nil || !below.IsDir {
			return nil, nil
		}
		if file, err = metadata.Latest(env.Tx.Files(), path); file == "" {
			return nil, err
		}
	}
	t := &catalog.Table{Kind: catalog.External, Properties: map[string]string{catalog.PointerProperty: recorded(file)}}
	t.Location = storage.Dir(storage.Dir(file))
	t.Name.Table = cmp.Or(format.ColumnName(storage.Base(t.Location)), "file")
	markIceberg(t)
	return k.Refresh(env, t)
}

// Aspect implements [table.Keeper]. A branch has the table's current columns, and a tag or an older snapshot its own.
func (Kind) Aspect(env *table.Env, a catalog.Aspect) (*catalog.Table, error) {
	o, err := open(env, a.Of)
	if err != nil {
		return nil, err
	}
	t, version := a.Table(), a.Version
	prefix, ref, _ := strings.Cut(a.Name, "_")
	switch prefix = strings.ToLower(prefix); {
	case a.Name == "":
	case prefix == metadata.Branch || prefix == metadata.Tag:
		if a.Version != "" || !a.Time.IsZero() {
			return nil, errors.New("Cannot read a branch or a tag as of another version or time")
		}
		if version = o.RefNamed(ref); version == "" && prefix == metadata.Branch && ref == metadata.Main {
			return t, nil
		}
		if o.Refs[version].Type != prefix && !env.Rehearsing {
			return nil, fmt.Errorf("Cannot use snapshotRef (does not exist): %s has no %s %s", a.Of.Name, prefix, ref)
		}
	default:
		t.Properties[describesProperty] = strings.ToLower(a.Name)
		if t.Columns, err = inspect.Columns(o.Source, t.Properties[describesProperty]); err != nil {
			return nil, err
		}
	}
	if env.Rehearsing || version == "" && a.Time.IsZero() {
		return t, nil
	}
	s := o.At(a.Time.UnixMilli())
	if version != "" {
		s, err = o.Find(version)
	} else if s == nil {
		err = fmt.Errorf("Cannot find a snapshot older than %s", a.Time.Format(time.DateTime))
	}
	if err != nil {
		return nil, err
	}
	t.Properties[pinnedProperty] = strconv.FormatInt(s.ID, 10)
	if s.SchemaID != nil && o.Refs[o.RefNamed(version)].Type != metadata.Branch && t.Properties[describesProperty] == "" {
		if then := o.Schema(*s.SchemaID); then.Fields != nil {
			setLayout(t, then, o.CurrentSpec())
		}
	}
	return t, nil
}

// snapshotOf is the one that a scan of a table reads, or nil if it is empty.
func (o *opened) snapshotOf(t *catalog.Table) *metadata.Snapshot {
	if id, err := strconv.ParseInt(t.Properties[pinnedProperty], 10, 64); err == nil {
		return o.Snapshot(id)
	}
	return o.Head(metadata.Main)
}

// checkNames refuses columns that a query could not tell apart.
func checkNames(fields []schema.Field) error {
	seen := map[string]bool{}
	for _, f := range fields {
		if seen[strings.ToLower(f.Name)] {
			return fmt.Errorf("Duplicate column name: %s, in one letter case or another", f.Name)
		}
		seen[strings.ToLower(f.Name)] = true
	}
	return nil
}

// PartitionNames implements [table.Keeper].
func (Kind) PartitionNames(env *table.Env, t *catalog.Table) ([]string, error) {
	o, err := open(env, t)
	if err != nil {
		return nil, err
	}
	return inspect.PartitionNames(o.Source)
}

// Examine implements [table.Keeper].
func (Kind) Examine(env *table.Env, t *catalog.Table) error {
	o, err := open(env, t)
	if err != nil {
		return err
	}
	live, err := o.choose(o.Head(metadata.Main), nil, nil)
	for _, e := range append(live.Data, live.Deletes...) {
		if info, err := o.Files.Stat(o.Resolve(e.Path)); err != nil {
			return fmt.Errorf("a file of its current snapshot cannot be read: %w", err)
		} else if info.Size != e.Size {
			return fmt.Errorf("%s holds %d bytes, and held %d when it was written", info.Path, info.Size, e.Size)
		}
	}
	return err
}
