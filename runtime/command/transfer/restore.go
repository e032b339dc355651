package transfer

import (
	"cmp"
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
