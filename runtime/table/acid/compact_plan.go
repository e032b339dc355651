package acid

import (
	"maps"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/table"
	"github.com/hivesh/hivesh/runtime/table/directory"
)

// plan adds the outputs that make one folder of a run's rows. A major compaction leaves out the deleted rows, and its
// first folder is a base. As in Hive, a minor one keeps them, and merges the deletes too.
func (c *compaction) plan(rewrite *directory.Rewrite, r writeRun, first bool) error {
	name := covering(r.folders())
	if c.Major && first {
		name.kind = base
		if err := storage.WriteFile(c.Tx.Files(), storage.Join(rewrite.Dir, name.String(), compactedFile), []byte(compactedMark)); err != nil {
			return err
		}
	}
	if !c.snapshot.full {
		return c.planPlain(rewrite, name.String(), filesOf(r.rows))
	}
	files, err := rowFiles(c.Tx.Files(), r.rows, true)
	// A bucket's files follow each other in the order of their ids, so nothing is sorted.
	for bucket, files := range byBucket(files, func(f logical.File) (string, int64) { return f.Path, f.Size }) {
		part := logical.Part{Files: files}
		if c.Major {
			part.Deletes = lists.Map(filesOf(c.snapshot.deletes), logical.FileOf)
		}
		scan := c.scan(rewrite, r.verbatim, part, fileField)
		rewrite.Write(name.String()+"/"+eventFile(bucket), scan.Table, scan)
	}
	if !c.Major && len(r.deletes) > 0 {
		name.kind = deleteDelta
		c.planDeletes(rewrite, name, r.deletes)
	}
	return err
}

// covering is the name of a delta with the writes of all the folders.
func covering(folders []folder) folderName {
	name := folderName{kind: delta, first: folders[0].first, statement: noStatement}
	for _, f := range folders {
		name.first, name.last = min(name.first, f.first), max(name.last, f.last)
	}
	return name
}

// byBucket groups the files that are not empty, and keeps their order.
func byBucket[F any](files []F, describe func(F) (path string, size int64)) map[int][]F {
	buckets := map[int][]F{}
	for _, file := range files {
		if path, size := describe(file); size > 0 {
			bucket, _ := bucketOf(path)
			buckets[bucket] = append(buckets[bucket], file)
		}
	}
	return buckets
}

// scan reads files as a full table, with the first fields of their rows' ids.
func (c *compaction) scan(rewrite *directory.Rewrite, v *format.Verbatim, part logical.Part, fields int) *logical.Scan {
	part.Location = c.snapshot.location
	scan := rewrite.Scan(v, part)
	scan.Table.Kind, scan.Table.Properties = catalog.Managed, maps.Clone(scan.Table.Properties)
	scan.Table.Properties[catalog.Transactional], scan.Table.Properties[modeProperty] = "true", fullMode
	delete(scan.Table.Properties, fetchDeletedProperty)
	for i, field := range idFields[:fields] {
		scan.Read(rewrite.Plan.IDs, logical.FromKind, i, field.Type)
	}
	return scan
}

// planDeletes deletes again, as a DELETE would, the ids that some folders of deletes hold.
func (c *compaction) planDeletes(rewrite *directory.Rewrite, name folderName, deletes []folder) {
	scan := c.scan(rewrite, &format.Verbatim{Layout: c.layout()}, logical.Part{Files: lists.Map(filesOf(deletes), logical.FileOf)}, len(idFields))
	scan.Outputs = slices.Delete(scan.Outputs, 0, len(scan.Table.Columns))
	rows := logical.NewProject(rewrite.Plan.IDs, scan, append(logical.Refs(scan.Columns()), eval.Bool(true)))
	target := c.Target(scan.Table)
	target.Deletes, target.Write = true, logical.Write{ID: name.last, Folder: name.String()}
	rewrite.Plan.Outputs = append(rewrite.Plan.Outputs, logical.Output{Input: rows, Columns: rows.Outputs, Target: target})
}

func (c *compaction) layout() format.Layout {
	return format.Layout{Format: c.Table.Format, Columns: c.Table.Columns, Properties: c.Properties, Settings: c.Functions.Settings}
}

// planPlain gathers the files of an insert-only table in one folder. It joins those of a bucket only where that keeps
// all that is in them: text, say, may hold more than its columns show.
func (c *compaction) planPlain(rewrite *directory.Rewrite, dir string, files []storage.Info) error {
	err := c.Tx.Files().MkdirAll(storage.Join(rewrite.Dir, dir))
	var names warehouse.Names
	if !c.Formats.Traits(c.Partition.Format).Concatenates || len(c.Partition.SortColumns) > 0 {
		for i := 0; i < len(files) && err == nil; i++ {
			err = rewrite.Keep(dir+"/"+names.Free(storage.Base(files[i].Path)), files[i])
		}
		return err
	}
	for bucket, files := range byBucket(files, func(f storage.Info) (string, int64) { return f.Path, f.Size }) {
		var groups []directory.Group
		if err == nil {
			groups, err = directory.Groups(c.Env, c.Partition.Storage, c.Properties, files)
		}
		for i := 0; i < len(groups) && err == nil; i++ {
			err = rewrite.Merge(dir+"/"+names.Free(table.FileName(bucket)), groups[i])
		}
	}
	return err
}
