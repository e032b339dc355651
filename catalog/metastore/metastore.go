// Package metastore keeps the records of package catalog.
//
// A [Store] is read piece by piece, and changed only by [Store.Apply], which makes a whole statement's changes or
// none. It checks nothing: callers hold the locks and have judged the statement. A [Journal] also keeps what
// package warehouse needs to tie files to those changes: the intents of unfinished commits, and the trash's index.
//
// [SQL] is both, in a database. [Memory] holds temporary tables. Nothing here touches a table's files.
// A store with Hive's records keeps the fields that those lack through [PackTable] and [PackPartition].
package metastore

import (
	"context"
	"errors"
	"time"

	"github.com/hivesh/hivesh/catalog"
)

// ErrNotFound says that a database, table or trash entry does not exist.
var ErrNotFound = errors.New("not found")

// ErrChanged says that another engine has moved a table's pointer since it was read, and that nothing was changed.
var ErrChanged = errors.New("another engine committed to the table first")

// ErrPartial says that a part of the changes stands and cannot be taken back, so that their files must stay too.
var ErrPartial = errors.New("a part of the statement may have taken effect")

// TableEntry is a line in a list of tables.
type TableEntry struct {
	Name string
	Kind catalog.TableKind
}

// Store is safe for concurrent use. Lists are in byte order of names. The records that it returns may share
// memory: clone one to change it.
type Store interface {
	// Databases leaves out the default database until it has been altered.
	Databases(ctx context.Context) ([]string, error)
	Database(ctx context.Context, name string) (*catalog.Database, error)
	Tables(ctx context.Context, database string) ([]TableEntry, error)
	Table(ctx context.Context, name catalog.TableName) (*catalog.Table, error)
	// PartitionNames lists a table's partitions as [catalog.PartitionName] spells them.
	PartitionNames(ctx context.Context, table catalog.TableName) ([]string, error)
	// Partitions returns a record for each name, in the same order, with nil for one that does not exist.
	Partitions(ctx context.Context, table catalog.TableName, names []string) ([]*catalog.Partition, error)
	// Claims lists the tables and partitions whose locations, as they are spelt, are, hold or lie in one of the paths,
	// and the tables that [catalog.Format.ListsFiles]. It may list others, and some twice. With no paths, it lists every table.
	Claims(ctx context.Context, paths []string) ([]Claim, error)
	// Apply makes the changes in order, all or none.
	Apply(ctx context.Context, changes []Change) error
}

// Journal is a [Store] that also applies [PutIntent], [DropIntent], [PutTrash] and [DropTrash].
type Journal interface {
	Store
	Intents(ctx context.Context) ([]Intent, error)
	// Trash lists the trash from oldest to newest, without each entry's Contents.
	Trash(ctx context.Context) ([]TrashEntry, error)
	TrashContents(ctx context.Context, id string) (TrashContents, error)
	Close() error
}

// Move is the renaming of a file or folder to a path where there is nothing.
type Move struct{ From, To string }

// Intent records a commit before it touches a file. While it exists, the commit has not happened.
type Intent struct {
	ID      string
	Locks   []string // held exclusively by the commit, and by whoever undoes it
	Folders []string // made for the moves, parents first
	Removed []Move   // what is set aside, before anything is added
	Added   []Move
	Objects ObjectMoves // those within object stores, which are in neither list above
	// Stamps tell what Added moves, and the files in its staged folders, from what other writers put under those names.
	Stamps []Stamp
	// Scratch is the inode of the commit's scratch folder. If it has another, the warehouse is a copy, with new times and inodes.
	Scratch uint64
	// Calls is set once all of the moves are made, by a store that cannot change its records in one step. Only that
	// store can read it, and tell whether the commit has happened.
	Calls []byte
	// Flagged is the tables whose records may tell of the commit, for the users of such a store who have other journals.
	Flagged []catalog.TableName
}

// Stamp is a file or folder as a commit found it.
type Stamp struct {
	Path           string
	Size, Modified int64 // in bytes and Unix nanoseconds
	Inode          uint64
	Tag            string
}

// ObjectMoves are moves that are made by copying and deleting, and how far they have got.
type ObjectMoves struct {
	Removed []Move
	Staged  []Move // additions whose sources need not be deleted
	Renamed []Move // the other additions
	Step    Step   // the last that may have started
	Marked  bool   // the copies carry the intent's mark, as they do unless an earlier release made them
	// Purged is what a commit that has happened has yet to delete. An intent that lists any is finished, and not undone.
	Purged []Stamp
}

// IsZero reports whether there are no moves.
func (o ObjectMoves) IsZero() bool { return len(o.Removed)+len(o.Staged)+len(o.Renamed) == 0 }

// Step is a part of a commit to an object store. Its number is stored.
type Step int

// The steps in order. Package warehouse describes them.
const (
	Saving Step = iota
	Replacing
	Releasing
)

// TrashEntry is what one statement dropped or overwrote in one table or folder.
type TrashEntry struct {
	ID        string
	Name      string // a table's qualified name, or a folder's path
	Operation string // such as DROP TABLE
	Time      time.Time
	Size      int64
}

// TrashContents is what it takes to bring a [TrashEntry] back.
type TrashContents struct {
	Folders    []string // hold the entry's files, and go with it
	Moves      []Move   // from where each file or folder was, to where it is kept
	Table      *catalog.Table
	Partitions []*catalog.Partition // those that were dropped or overwritten
	Added      []*catalog.Partition // those that the statement made
	Spared     []string             // what it left in their folders for other tables
	Bounds     TrashBounds          // those of the statement's session; zero if they are unknown
}

// TrashBounds say how long an entry is kept: up to an age, and until newer entries pass a size.
type TrashBounds struct {
	Age  time.Duration `json:"age"`
	Size int64         `json:"size"`
}

// Change is one of the types below.
type Change interface{ change() }

// The changes. A put adds or replaces, and dropping what is absent does nothing.
type (
	// PutDatabase records a database.
	PutDatabase struct{ Database *catalog.Database }
	// DropDatabase forgets a database, whose tables must have been dropped.
	DropDatabase struct{ Name string }
	// PutTable records a table, and leaves its partitions as they are.
	PutTable struct{ Table *catalog.Table }
	// DropTable forgets a table and its partitions.
	DropTable struct{ Name catalog.TableName }
	// PutPartitions records partitions of a table.
	PutPartitions struct {
		Table      *catalog.Table
		Partitions []*catalog.Partition
	}
	// DropPartitions forgets partitions by name.
	DropPartitions struct {
		Table catalog.TableName
		Names []string
	}
	// Expendable changes nothing. As the first of a list, it says that the others need not survive a loss of power.
	Expendable struct{}
	// PutIntent begins a commit.
	PutIntent struct{ Intent Intent }
	// DropIntent ends a commit, or its undoing.
	DropIntent struct{ ID string }
	// PutTrash adds to the trash's index.
	PutTrash struct {
		Entry    TrashEntry
		Contents TrashContents
	}
	// DropTrash removes from the trash's index.
	DropTrash struct{ ID string }
)

func (PutDatabase) change()    {}
func (DropDatabase) change()   {}
func (PutTable) change()       {}
func (DropTable) change()      {}
func (PutPartitions) change()  {}
func (DropPartitions) change() {}
func (Expendable) change()     {}
func (PutIntent) change()      {}
func (DropIntent) change()     {}
func (PutTrash) change()       {}
func (DropTrash) change()      {}
