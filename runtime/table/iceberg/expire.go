package iceberg

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/table"
	"github.com/hivesh/hivesh/runtime/table/iceberg/manifest"
	"github.com/hivesh/hivesh/runtime/table/iceberg/metadata"
)

// reachable is the paths of all the files that some snapshots need.
func (o *opened) reachable(snapshots []*metadata.Snapshot) (map[string]bool, error) {
	paths := map[string]bool{}
	var manifests []manifest.Manifest
	for _, s := range snapshots {
		some, err := o.List(s)
		if err != nil {
			return nil, err
		}
		paths[o.Resolve(cmp.Or(s.ManifestList, o.file))] = true
		for _, m := range some {
			if path := o.Resolve(m.Path); !paths[path] {
				paths[path], manifests = true, append(manifests, m)
			}
		}
	}
	entries, err := o.Entries(manifests, nil, manifest.IsLive)
	for _, e := range slices.Concat(entries...) {
		paths[o.Resolve(e.Path)] = true
	}
	return paths, err
}

// remove sends files to the trash, but for those outside the table's folder, which may be another's too.
func (d *draft) remove(env *table.Env, operation string, paths []string) error {
	if strings.EqualFold(d.Properties["gc.enabled"], "false") {
		return errors.New("Cannot remove files: gc.enabled is false, which says that other tables may share them")
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !storage.Within(d.record.Location, path) })
	if len(paths) > 0 {
		env.Tx.Remove(warehouse.Removal{Operation: operation, Manner: warehouse.Dropping, Table: d.record.Clone(), Paths: paths})
	}
	return nil
}

func (d *draft) expire(env *table.Env, a *syntax.ExecuteProcedure) error {
	before := slices.Clone(d.Snapshots)
	if err := d.dropSnapshots(env, a); err != nil {
		return err
	}
	lost, err := d.reachable(slices.DeleteFunc(before, func(s *metadata.Snapshot) bool { return d.Snapshot(s.ID) != nil }))
	if len(lost) == 0 || err != nil {
		return err
	}
	kept, err := d.reachable(d.Snapshots)
	if err != nil {
		return err
	}
	if isLocationBased(d.record) { // so that RESTORE finds this version
		d.record.Properties[catalog.PreviousPointerProperty] = recorded(d.file)
	}
	maps.DeleteFunc(lost, func(path string, _ bool) bool { return kept[path] || path == d.file })
	return d.remove(env, "EXPIRE SNAPSHOTS", slices.Collect(maps.Keys(lost)))
}

func (d *draft) dropSnapshots(env *table.Env, a *syntax.ExecuteProcedure) (err error) {
	retention := d.Retention(d.now)
	switch {
	case a.RetainLast > 0:
		retention = metadata.Retention{Since: d.now, Last: a.RetainLast}
	case len(a.Arguments) == 2:
		from, fromErr := millisOf(env, a.Arguments[0])
		to, toErr := millisOf(env, a.Arguments[1])
		d.Drop(func(s *metadata.Snapshot) bool { return s.Time >= from && s.Time <= to && d.NameOf(s) == "" })
		return cmp.Or(fromErr, toErr)
	case len(a.Arguments) == 1 && strings.Trim(a.Arguments[0], "0123456789, ") == "":
		for id := range strings.SplitSeq(a.Arguments[0], ",") {
			chosen, err := d.Find(strings.TrimSpace(id))
			if err != nil {
				return err
			}
			if name := d.NameOf(chosen); name != "" {
				return fmt.Errorf("Cannot expire %d. Still referenced by refs: %s", chosen.ID, name)
			}
			d.Drop(func(s *metadata.Snapshot) bool { return s == chosen })
		}
		return nil
	case len(a.Arguments) == 1:
		retention.Since, err = millisOf(env, a.Arguments[0])
	}
	d.Expire(retention, d.now)
	return err
}

// deleteOrphans removes the files of the two folders that no snapshot needs. By default it leaves those of the last
// three days, which another engine may be about to commit.
func (d *draft) deleteOrphans(env *table.Env, a *syntax.ExecuteProcedure) (err error) {
	before := d.now - (3 * 24 * time.Hour).Milliseconds()
	if len(a.Arguments) > 0 {
		before, err = millisOf(env, a.Arguments[0])
	}
	reached, reachErr := d.reachable(d.Snapshots)
	if err = cmp.Or(err, reachErr); err != nil {
		return err
	}
	// Names are unique, while one folder may be spelt with several schemes, hosts or links.
	kept := map[string]bool{metadata.VersionHint: true, storage.Base(d.file): true}
	for path := range reached {
		kept[storage.Base(path)] = true
	}
	for _, entry := range d.Log {
		kept[storage.Base(entry.File)] = true
	}
	for _, s := range slices.Concat(d.Statistics, d.PartitionStats) {
		kept[storage.Base(s.Path())] = true
	}
	var orphans []string
	for _, folder := range []string{metadata.DataFolder, metadata.Folder} {
		files, err := storage.DataFiles(d.Files, storage.Join(d.record.Location, folder))
		if err != nil {
			return err
		}
		for _, file := range files {
			if !kept[storage.Base(file.Path)] && file.Modified.UnixMilli() < before {
				orphans = append(orphans, file.Path)
			}
		}
	}
	return d.remove(env, "DELETE ORPHAN-FILES", orphans)
}

// Restore brings back those of the old metadata's snapshots that will have all of their files.
func (Kind) Restore(env *table.Env, t *catalog.Table, entry metastore.TrashContents) error {
	old, err := read(env, pathOf(cmp.Or(entry.Table.Pointer(), entry.Table.Properties[catalog.PreviousPointerProperty]), t.Location))
	if err != nil {
		return err
	}
	inTrash := map[string]string{}
	for _, move := range entry.Moves {
		inTrash[move.From] = move.To
	}
	old.redirect(inTrash)
	return commit{env: env, table: t, apply: func(d *draft) error {
		if d.UUID != old.UUID {
			return fmt.Errorf("the trash entry is of an earlier table that was also named %s", t.Name)
		}
		for _, s := range old.Snapshots {
			if d.Snapshot(s.ID) != nil {
				continue
			}
			if err := old.checkWhole(s); err == nil {
				d.Snapshots = append(d.Snapshots, s)
			} else if !storage.Missing(err) {
				return err
			}
		}
		slices.SortStableFunc(d.Snapshots, func(a, b *metadata.Snapshot) int { return cmp.Compare(a.Time, b.Time) })
		d.History = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(old.History, d.History)), func(a, b metadata.HistoryEntry) int {
			return cmp.Compare(a.Time, b.Time)
		}))
		for i, entry := range slices.Backward(d.History) {
			if d.Snapshot(entry.Snapshot) == nil {
				d.History = d.History[i+1:]
				break
			}
		}
		return nil
	}}.ask()
}

// checkWhole looks for each of a snapshot's files.
func (o *opened) checkWhole(s *metadata.Snapshot) error {
	paths, err := o.reachable([]*metadata.Snapshot{s})
	for path := range paths {
		if err == nil {
			_, err = o.Files.Stat(path)
		}
	}
	return err
}
