package acid

import (
	"io"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/orc"
	"github.com/hivesh/hivesh/runtime/table"
)

// BeginWrite gives the outputs the next write id, and each a folder. As in Hive, the deletes of an UPDATE or a MERGE
// share the statement of its first updates. A base would hide the deltas of its own write, so outputs that share a
// table all make deltas. What they overwrite is removed in any case.
func (Kind) BeginWrite(env *table.Env, targets []*logical.Target) (err error) {
	id := int64(1)
	if !targets[0].Create {
		if id, err = nextWrite(env.Tx, targets[0].Table); err != nil {
			return err
		}
	}
	inserts := len(slices.DeleteFunc(slices.Clone(targets), func(target *logical.Target) bool { return target.Changes }))
	for i, target := range targets {
		name := folderName{kind: delta, first: id, last: id, statement: i}
		if target.Deletes {
			name.kind, name.statement = deleteDelta, inserts
		} else if target.Overwrite && !target.Create && len(targets) == 1 {
			name.kind = base
		}
		target.Write = logical.Write{ID: id, Statement: name.statement, Folder: name.String()}
	}
	return nil
}

// nextWrite gives the folders the last word, since they may come from elsewhere. But it lists those of all partitions
// only if there is no count, or the count has just proved wrong.
func nextWrite(tx *warehouse.Tx, t *catalog.Table) (int64, error) {
	last, locations := t.LastWrite, []string{t.Location}
	if len(t.PartitionKeys) > 0 {
		locations = nil
		if last == 0 || tx.Retrying() {
			partitions, err := tx.AllPartitions(t)
			if err != nil {
				return 0, err
			}
			for _, partition := range partitions {
				locations = append(locations, partition.Location)
			}
		}
	}
	for _, location := range locations {
		found, err := lastWriteAt(tx.Files(), location)
		if err != nil {
			return 0, err
		}
		last = max(last, found)
	}
	return last + 1, nil
}

func lastWriteAt(files storage.FileSystem, location string) (int64, error) {
	names, err := files.Names(location)
	if storage.Missing(err) {
		return 0, nil
	}
	return lastWrite(names), err
}

// Commit records the write id, and marks a full table's folders with Hive's version file. It fails if a destination
// has a folder of this write or a later one, as a partition that was copied in may: the new folder would collide with
// that, or be hidden by it.
func (Kind) Commit(env *table.Env, target *logical.Target, t *catalog.Table, moves []warehouse.Move) (*catalog.Table, error) {
	files, id := env.Tx.Files(), target.Write.ID
	for _, move := range moves {
		if id > 0 && !target.Overwrite {
			if last, err := lastWriteAt(files, move.To); err != nil {
				return nil, err
			} else if last >= id {
				return nil, env.Tx.Conflict(t.Name)
			}
		}
		if isFull(t) {
			if err := markFolders(files, move.From); err != nil {
				return nil, err
			}
		}
	}
	if id > 0 { // a compaction is no write
		t = t.Clone()
		t.LastWrite = id
	}
	return t, nil
}

func markFolders(files storage.FileSystem, staged string) error {
	names, err := files.Names(staged)
	for _, name := range names {
		if err == nil {
			err = storage.WriteFile(files, storage.Join(staged, name, versionFile), []byte(orc.EventVersion))
		}
	}
	return err
}

// CheckLoaded refuses files of events, whose rows mean nothing without their table's other files.
func (Kind) CheckLoaded(env *table.Env, into *catalog.Table, files []storage.Info) (err error) {
	if !holdsRowIDs(into.Storage) {
		return nil
	}
	watch := &format.Watch{FileSystem: env.Tx.Files()}
	defer watch.Overrule(&err)
	for _, file := range files {
		if contents, _, err := orc.Inspect(watch, file); contents > orc.PlainRows {
			return diag.Semanticf(0, diag.Pos{}, "%s in Load Data statement cannot be used: it is a file of a transactional table", file.Path).
				WithHint("INSERT from that table. If it is not in this warehouse, create one with its folder as the LOCATION.")
		} else if err != nil && isFull(into) { // the others take any file, if the check of formats is off
			return err
		}
	}
	return nil
}

// AddFiles loads files as they are, into a delta or a base. In a full table, a file's name gives its rows their ids.
func (Kind) AddFiles(env *table.Env, target *logical.Target, staging *warehouse.Staging, sources []storage.Info, take bool) error {
	t, files := target.Table, env.Tx.Files()
	if err := files.MkdirAll(storage.Join(staging.Dir, target.Write.Folder)); err != nil {
		return err
	}
	for i, source := range sources {
		name := storage.Base(source.Path)
		if isFull(t) {
			if t.Buckets > 0 {
				i, _ = bucketOf(source.Path)
			}
			name = table.FileName(i % maxBuckets)
		}
		if err := staging.AddFileAs(source, target.Write.Folder+"/"+name, take); err != nil {
			return err
		}
	}
	return nil
}

// NewFiles implements [table.Kind].
func (k Kind) NewFiles(target *logical.Target, layout format.Layout) (table.Files, error) {
	files, err := k.Kind.NewFiles(target, layout)
	if !isFull(target.Table) {
		return files, err
	}
	write := target.Write
	files.Name = eventFile
	files.NewWriter = func(out io.Writer, layout format.Layout, number int) (format.Writer, error) {
		events, err := orc.NewEventWriter(out, layout, target.Deletes)
		switch {
		case target.Deletes:
			return deleter{events, write.ID}, err
		case target.File != "":
			return copier{events}, err
		}
		return &inserter{EventWriter: events, writer: writer{write.ID, codeOf(number, write.Statement)}, ids: newIDs()}, err
	}
	return files, err
}

// inserter gives new rows the next ids.
type inserter struct {
	*orc.EventWriter
	writer writer
	next   int64
	ids    orc.RowIDs
}

func (w *inserter) Write(rows *vector.Batch) error {
	w.writer.count(w.ids, w.next, rows.Len)
	w.next += int64(rows.Len)
	return w.Insert(w.ids, rows.Columns)
}

// copier writes rows that keep their ids, which are their last columns.
type copier struct{ *orc.EventWriter }

func (w copier) Write(rows *vector.Batch) error {
	width := len(rows.Columns) - len(orc.RowIDs{})
	return w.Insert(orc.RowIDs(rows.Columns[width:]), rows.Columns[:width])
}

// deleter writes the ids of the rows that one write deleted.
type deleter struct {
	*orc.EventWriter
	write int64
}

func (w deleter) Write(ids *vector.Batch) error { return w.Delete(orc.RowIDs(ids.Columns), w.write) }
