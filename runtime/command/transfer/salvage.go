package transfer

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/command/ddl"
)

// salvage is the part of a trash entry that a statement brings back.
type salvage struct {
	entry       metastore.TrashEntry
	taken, left metastore.TrashContents
}

func (s salvage) wholeTable() bool {
	return s.entry.Operation == ddl.DropTableOperation || s.entry.Operation == ddl.DropViewOperation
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
