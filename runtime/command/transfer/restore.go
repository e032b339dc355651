package transfer

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/command/ddl"
	"github.com/hivesh/hivesh/runtime/table/kinds"
)

// rehearseRestore records the table that a RESTORE would make, and looks for no files.
func rehearseRestore(e command.Env, s *syntax.Restore) error {
	name := e.Qualify(s.Table)
	// What a table's own entries are depends on rows that were not written.
	table, err := command.Found(e.Tx.TableOfKind(name, false))
	if table == nil && err == nil {
		table, err = droppedTable(e, name)
	}
	if err != nil {
		return err
	}
	table = table.Clone()
	if s.As.Name != "" {
		table.Name = e.Qualify(s.As)
	}
	e.Tx.PutTable(table)
	return nil
}

func droppedTable(e command.Env, name catalog.TableName) (*catalog.Table, error) {
	entries, err := e.Tx.Trash().Entries()
	for _, entry := range slices.Backward(entries) {
		if entry.Name == name.String() {
			contents, err := e.Tx.Trash().Contents(entry.ID)
			return contents.Table, err
		}
	}
	return nil, cmp.Or(err, notInTrash(name))
}

// salvage is the part of a trash entry that a statement brings back.
type salvage struct {
	entry       metastore.TrashEntry
	taken, left metastore.TrashContents
}

func (s salvage) wholeTable() bool {
	return s.entry.Operation == ddl.DropTableOperation || s.entry.Operation == ddl.DropViewOperation
}

// Restore is RESTORE TABLE.
func Restore(e command.Env, s *syntax.Restore) error {
	if e.Rehearsing {
		return rehearseRestore(e, s)
	}
	name := e.Qualify(s.Table)
	to := name
	if s.As.Name != "" {
		to = e.Qualify(s.As)
	}
	if err := e.Tx.Trash().Lock(to); err != nil {
		return err
	}
	chosen, err := chooseSalvage(e, name, s)
	if err != nil {
		return err
	}
	if err := checkSalvage(e, chosen.taken, to); err != nil {
		return err
	}
	current, err := command.Found(e.Tx.TableOfKind(to, true))
	if err == nil && (current == nil || current.Location != chosen.taken.Table.Location) {
		current, err = command.Found(e.Tx.TableOfKind(to, false))
	}
	switch {
	case err != nil:
		return err
	case kinds.All.Keeper(chosen.taken.Table) != nil && !chosen.wholeTable():
		err = restoreKept(e, current, chosen, s)
	case current == nil:
		err = restoreAsNew(e, chosen.taken, to)
	case s.As.Name != "" || (chosen.wholeTable() && len(s.Partition) == 0):
		err = command.Refuse("Table already exists: %s", to).WithHint("Give the restored table a free name: RESTORE TABLE %s AS name.", s.Table)
	default:
		err = restoreInto(e, current.Clone(), chosen)
	}
	if err != nil {
		return err
	}
	e.Logf("Restoring %s from before the %s of %s", to, chosen.entry.Operation, chosen.entry.Time.Format(time.DateTime))
	return e.Tx.Trash().Leave(chosen.entry, chosen.left)
}

// checkSalvage refuses files from a place that the session may not read, which RESTORE … AS would move to one that it
// may, and a table whose database is gone.
func checkSalvage(e command.Env, contents metastore.TrashContents, to catalog.TableName) error {
	for _, move := range contents.Moves {
		if _, err := e.Resolve(move.From, true); err != nil {
			return err
		}
	}
	_, err := e.FindDatabase(syntax.Ident{Name: to.Database})
	if missing, ok := errors.AsType[*diag.Error](err); ok {
		return missing.WithHint("First run CREATE DATABASE %s.", to.Database)
	}
	return err
}

// chooseSalvage finds the newest entry that has what the statement asks for.
func chooseSalvage(e command.Env, name catalog.TableName, s *syntax.Restore) (salvage, error) {
	entries, err := e.Tx.Trash().Entries()
	if err != nil {
		return salvage{}, err
	}
	for _, entry := range slices.Backward(entries) {
		if entry.Name != name.String() || (s.Entry != "" && s.Entry != entry.ID) {
			continue
		}
		if entry.Operation == warehouse.PartialCompaction && s.Entry == "" {
			continue // it took no row away
		}
		if entry.Operation == warehouse.PartialCompaction && s.As.Name == "" {
			return salvage{}, command.Refuse("The trash entry %s holds only those files of %s that a compaction merged", entry.ID, name).
				WithHint("To read them, restore to a new table with AS name.")
		}
		contents, err := e.Tx.Trash().Contents(entry.ID)
		if err != nil {
			return salvage{}, err
		}
		if whole, err := e.Tx.Trash().IsWhole(entry, contents); !whole {
			return salvage{}, cmp.Or[error](err, command.Refuse("Some files of the trash entry %s have been deleted", entry.ID))
		}
		if len(s.Partition) == 0 {
			return salvage{entry, contents, metastore.TrashContents{Folders: contents.Folders}}, nil
		}
		clause, err := e.Spec(contents.Table, s.Partition)
		if err != nil {
			return salvage{}, err
		}
		if chosen := splitEntry(entry, contents, clause); len(partitionsIn(chosen.taken)) > 0 {
			if chosen.wholeTable() {
				return salvage{}, command.Refuse("Table %s was dropped whole, and comes back whole: leave out PARTITION", name)
			}
			if nest(partitionsIn(chosen.taken), partitionsIn(chosen.left)) || nest(partitionsIn(chosen.left), partitionsIn(chosen.taken)) {
				return salvage{}, command.Refuse("Those partitions of %s share files with others, and come back together: leave out PARTITION", name)
			}
			return chosen, nil
		}
	}
	return salvage{}, notInTrash(name)
}

func notInTrash(name catalog.TableName) error {
	return command.Refuse("The trash holds nothing of %s that matches", name).WithHint("SHOW TRASH lists what can be restored.")
}

// partitionsIn lists the partitions that an entry's statement changed.
func partitionsIn(contents metastore.TrashContents) []*catalog.Partition {
	return slices.Concat(contents.Partitions, contents.Added)
}

// folderSet holds locations.
type folderSet map[string]bool

func foldersAt(partitions []*catalog.Partition) folderSet {
	folders := folderSet{}
	for _, partition := range partitions {
		folders[partition.Location] = true
	}
	return folders
}

// holding returns the nearest of the folders that is or holds a path, or "".
func (folders folderSet) holding(path string) string {
	for ; path != storage.Dir(path); path = storage.Dir(path) {
		if folders[path] {
			return path
		}
	}
	return ""
}

// nest reports whether any of the inner partitions lies in the folder of an outer one.
func nest(outer, inner []*catalog.Partition) bool {
	folders := foldersAt(outer)
	return slices.ContainsFunc(inner, func(p *catalog.Partition) bool { return folders.holding(p.Location) != "" })
}

func splitEntry(entry metastore.TrashEntry, contents metastore.TrashContents, clause command.Spec) salvage {
	s := salvage{entry, contents, contents}
	wanted := func(p *catalog.Partition) bool { return clause.Matches(p.Values) }
	s.taken.Partitions, s.left.Partitions = lists.Partition(contents.Partitions, wanted)
	s.taken.Added, s.left.Added = lists.Partition(contents.Added, wanted)
	folders := foldersAt(partitionsIn(s.taken))
	s.taken.Moves, s.left.Moves = lists.Partition(contents.Moves, func(move metastore.Move) bool { return folders.holding(move.From) != "" })
	s.taken.Spared, s.left.Spared = lists.Partition(contents.Spared, func(path string) bool { return folders.holding(path) != "" })
	return s
}

// restoreAsNew makes a table of an entry. Under another name, its files go to that name's folder.
func restoreAsNew(e command.Env, contents metastore.TrashContents, name catalog.TableName) error {
	table := contents.Table.Clone()
	if err := e.CheckNewName(name, diag.Pos{}); err != nil {
		return err
	}
	table.Name = name
	if name != contents.Table.Name && len(contents.Moves) > 0 {
		if err := relocate(e, table, &contents); err != nil {
			return err
		}
	} else if len(contents.Moves) > 0 {
		// What has come to lie in its folders since is no part of it.
		folders := []string{table.Location}
		if len(table.PartitionKeys) > 0 {
			folders = slices.Sorted(maps.Keys(foldersAt(partitionsIn(contents))))
		}
		for _, folder := range folders {
			e.Tx.Remove(warehouse.Removal{Operation: ddl.RestoreOperation, Manner: warehouse.Creating, Paths: []string{folder}, Except: contents.Spared})
		}
	}
	for _, move := range contents.Moves {
		e.Tx.Trash().Recover(move.To, move.From)
	}
	e.Tx.PutTable(table)
	e.Tx.PutPartitions(table, contents.Partitions...)
	return nil
}

// relocate gives a table the folder of its name, and changes an entry to say that its files came from there.
func relocate(e command.Env, table *catalog.Table, contents *metastore.TrashContents) (err error) {
	old := contents.Table
	if table.Location, err = e.Tx.TableLocation(table.Name, false); err != nil {
		return err
	}
	if err := ddl.CheckUnoccupied(e, table); err != nil {
		return err
	}
	for _, path := range append([]string{table.Location}, contents.Spared...) {
		switch files, err := storage.DataFiles(e.Tx.Files(), path); {
		case err != nil:
			return err
		case len(files) > 0 && path == table.Location:
			return command.Refuse("Cannot restore to %s, which is not empty", path)
		case len(files) > 0:
			return command.Refuse("Some of the files of %s stayed in %s for another table, so it comes back only under its own name", old.Name, path)
		}
	}
	moved := map[string]string{old.Location: table.Location}
	for _, partition := range partitionsIn(*contents) {
		if !storage.Within(old.Location, partition.Location) {
			moved[partition.Location] = storage.Join(table.Location, command.PartitionName(table, partition))
		}
	}
	folders := foldersAt(partitionsIn(*contents))
	folders[old.Location] = true
	newPath := func(path string) string {
		outermost := path
		for folder := folders.holding(path); folder != ""; folder = folders.holding(storage.Dir(folder)) {
			if moved[folder] != "" {
				outermost = folder
			}
		}
		below, _ := storage.Rel(outermost, path)
		return storage.Join(cmp.Or(moved[outermost], outermost), below)
	}
	for _, partition := range contents.Partitions {
		partition.Location = newPath(partition.Location)
	}
	for i, move := range contents.Moves {
		contents.Moves[i].From = newPath(move.From)
	}
	return nil
}

// restoreKept brings back files that a table's own metadata had let go of. They replace nothing.
func restoreKept(e command.Env, table *catalog.Table, chosen salvage, s *syntax.Restore) error {
	if table == nil || s.As.Name != "" || kinds.All.Keeper(table) == nil {
		return command.Refuse("The trash entry %s holds only some files of %s, and comes back only into that table", chosen.entry.ID, s.Table)
	}
	for _, move := range chosen.taken.Moves {
		e.Tx.Trash().Recover(move.To, move.From)
	}
	return kinds.All.Keeper(table).Restore(e.Tables, table, chosen.taken)
}

// restoreInto puts an entry's files back in their table, and drops the partitions that its statement made.
// The files that are there now go to the trash in turn.
func restoreInto(e command.Env, table *catalog.Table, s salvage) error {
	contents, old := s.taken, s.taken.Table
	partitioned := len(table.PartitionKeys) > 0
	if kinds.All.Keeper(table) != nil || table.Location != old.Location || !command.SameColumns(table.PartitionKeys, old.PartitionKeys) ||
		(!partitioned && !warehouse.SameFormat(table.Format, old.Format)) {
		return command.Refuse("Cannot restore into %s, whose partition keys, format or location have changed", table.Name).
			WithHint("Restore to a new table: RESTORE TABLE %s AS name.", table.Name)
	}
	// A partition that was dropped may have left all of its files where they are, as an external one does.
	if len(contents.Moves) > 0 || s.entry.Operation != ddl.DropPartitionOperation {
		if err := clearFor(e, table.Clone(), contents); err != nil {
			return err
		}
	}
	for _, move := range contents.Moves {
		e.Tx.Trash().Recover(move.To, move.From)
	}
	if !partitioned {
		warehouse.CopyStatistics(table.Properties, old.Properties)
		table.Statistics = catalog.Statistics{}
	}
	e.Tx.PutTable(table)
	e.Tx.PutPartitions(table, contents.Partitions...)
	return nil
}

// clearFor removes what is now in the parts of a table that an entry brings back.
func clearFor(e command.Env, table *catalog.Table, contents metastore.TrashContents) error {
	changed := partitionsIn(contents)
	current, err := e.Tx.Partitions(table, lists.Map(changed, func(p *catalog.Partition) []string { return p.Values }))
	if err != nil {
		return err
	}
	emptied := warehouse.Removal{Operation: ddl.RestoreOperation, Table: table, Except: contents.Spared, KeepFolder: true}
	folders := foldersAt(changed)
	if len(table.PartitionKeys) == 0 {
		folders[table.Location] = true
	}
	for i, partition := range current {
		if partition == nil {
			emptied.Added = append(emptied.Added, changed[i])
			continue
		}
		folders[partition.Location], emptied.Partitions = true, append(emptied.Partitions, partition)
		if i >= len(contents.Partitions) {
			e.Tx.DropPartitions(table, partition)
			e.Tx.Prune(table.Location, storage.Join(partition.Location, "*"))
		}
	}
	for _, move := range contents.Moves {
		if folders[move.From] { // it comes back whole, with what is hidden in it
			emptied.Whole = append(emptied.Whole, move.From)
		}
	}
	emptied.Paths = slices.Collect(maps.Keys(folders))
	e.Tx.Remove(emptied)
	return nil
}
