package warehouse

import (
	"fmt"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
)

// TableWrite is a table that a statement writes files to.
type TableWrite struct {
	Table       *catalog.Table
	Static      []string // values of the leading partition keys; the other keys are dynamic
	Overwrite   bool
	IfNotExists bool // leave alone a partition that exists, or with Create a table
	AlsoRead    bool // the rows depend on the table's own, so Commit may fail with a [ConflictError]
	Create      bool // the table is new, and is recorded with its files
	Whole       bool // the partitions that get no rows are dropped
	// Rewrite says that the files are those of the existing table or partition, rewritten in its own format.
	Rewrite bool
	// KeepFormat says that the files are in the format of the partition, if it exists, and not in the table's.
	KeepFormat bool
	// Spellings is not nil if the files can be read only with the serde properties that they were written with. Those
	// are the table's, but for the partitions that it lists, each under the name of its folder in the staging folder.
	Spellings map[string]map[string]string
	// Bucketed says that each row is in the file of its bucket.
	Bucketed bool
	// Versioned says that the files must not appear without the table's new record.
	Versioned bool
	// Commit, if it is set, is the part of the table's kind. It is called with the table locked and before any file has
	// moved, and returns the table's record or a changed copy.
	Commit func(table *catalog.Table, moves []Move) (*catalog.Table, error)
}

// Move is a staged folder, and the folder that its entries are about to join.
type Move struct{ From, To string }

// Counts is how much was written to a table or partition.
type Counts struct{ Rows, RawBytes int64 }

// Staging is a hidden folder whose files go to one destination at Commit.
type Staging struct {
	// Dir exists and is empty. Files go directly in it, or under key=value folders for the dynamic keys alone,
	// as catalog.PartitionName spells them. Commit finds the partitions by listing it.
	Dir string

	tx        *Tx
	write     TableWrite
	directory string            // the destination, if it is no table
	listedIn  string            // see [Tx.StageListed]
	adds      bool              // to what is in that folder
	counts    map[string]Counts // nil if unknown
	names     Names             // of the files from AddFile
	taken     []string          // their sources, which go when they arrive
	direct    []storage.Info    // files that go to the destination from where they are
}

// Count adds to the statistics of the rows in a folder, given relative to Dir ("" for Dir itself).
// A destination that is never counted, as after a LOAD, has no row count.
func (s *Staging) Count(folder string, counts Counts) {
	if s.counts == nil {
		s.counts = map[string]Counts{}
	}
	sum := s.counts[folder]
	s.counts[folder] = Counts{sum.Rows + counts.Rows, sum.RawBytes + counts.RawBytes}
}

// Loaded is a destination that a commit wrote to.
type Loaded struct {
	Table     *catalog.Table     // nil for a directory
	Partition *catalog.Partition // nil unless the table is partitioned
	Location  string
	Replaced  int64 // bytes
}

// Loaded lists the destinations that the statement has committed to.
func (tx *Tx) Loaded() []Loaded { return tx.loaded }

// StageTable makes a staging folder for a table, or for some of its partitions.
func (tx *Tx) StageTable(write TableWrite) (*Staging, error) {
	table := write.Table
	if write.Overwrite && len(table.PartitionKeys) == 0 {
		if err := tx.checkDelete(table.Location); err != nil {
			return nil, err
		}
	}
	return tx.stage(&Staging{write: write}, table.Location)
}

// StageDirectory makes a staging folder whose files will replace all that is in the folder at a resolved path.
func (tx *Tx) StageDirectory(path string) (*Staging, error) {
	if err := tx.checkDelete(path); err != nil {
		return nil, err
	}
	return tx.stage(&Staging{directory: path}, path)
}

// StageAddition makes a staging folder whose files will be added to the folder of a table that the caller has locked
// exclusively, and whose records it puts itself.
func (tx *Tx) StageAddition(path string) (*Staging, error) {
	return tx.stage(&Staging{directory: path, adds: true}, path)
}

func (tx *Tx) stage(staging *Staging, near string) (*Staging, error) {
	err := tx.withRoom(func() (err error) {
		if staging.Dir, err = tx.scratch.folder(tx.ctx, near); err != nil || len(staging.write.Static) == 0 {
			return err
		}
		return shield(staging.Dir, storage.Join(near, catalog.PartitionName(staging.write.Table.PartitionKeys, staging.write.Static)))
	})
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", near, err)
	}
	staging.tx, tx.stagings = tx, append(tx.stagings, staging)
	return staging, nil
}

// AddFile copies a file into a staging folder, under its own name unless that is taken.
// With take, Commit removes the source in the same step, so that the file has moved, unless it would then be deleted with
// the session or the warehouse, or its [Manner] spares it.
func (s *Staging) AddFile(source storage.Info, take bool) error {
	if s.takes(source, take) && storage.Scheme(source.Path) != "" {
		// A remote file has no second name, so it stays where it is until Commit moves it.
		s.direct = append(s.direct, source)
		return s.tx.checkDelete(source.Path)
	}
	return s.AddFileAs(source, storage.Base(source.Path), take)
}

func (s *Staging) takes(source storage.Info, asked bool) bool {
	return asked && !s.tx.session.Endangers(source.Path, s.write.Table.Location)
}

// sources is the removal of files whose rows the staged ones hold.
func (s *Staging) sources(paths ...string) Removal {
	return Removal{Manner: loading, Table: s.write.Table, Paths: paths, Purge: true}
}

// stageStranded copies those of a staging's remote files that cannot simply be moved into their destination.
func (p *plan) stageStranded(staging *Staging, destination string) error {
	var direct []storage.Info
	for _, source := range staging.direct {
		s := p.newSieve(staging.sources())
		if err := s.sift(source.Path); err != nil {
			return err
		}
		if len(s.taken) > 0 && p.tx.Files().SameVolume(source.Path, destination) && !storage.Within(destination, source.Path) {
			direct = append(direct, source)
			continue
		}
		if err := staging.AddFileAs(source, storage.Base(source.Path), false); err != nil {
			return err
		}
		if _, err := p.remove(staging.sources(source.Path)); err != nil {
			return err
		}
	}
	staging.direct = direct
	return nil
}

// AddFileAs is [Staging.AddFile] under another name, which may lead into a folder that exists.
func (s *Staging) AddFileAs(source storage.Info, name string, take bool) error {
	to := storage.Join(s.Dir, s.names.Free(name))
	if s.takes(source, take) {
		s.taken = append(s.taken, source.Path)
		if err := s.tx.checkDelete(source.Path); err != nil || s.tx.Files().Link(source.Path, to) == nil {
			return err
		}
	}
	return s.tx.withRoom(func() error { return storage.Copy(s.tx.ctx, s.tx.Files(), source, to) })
}

// stagedFolder is the files for one table or partition.
type stagedFolder struct {
	path   string
	values []string // of all the partition keys
}

// folders finds the folder of each partition that was written.
func (s *Staging) folders(files storage.FileSystem) ([]stagedFolder, error) {
	found := []stagedFolder{{s.Dir, s.write.Static}}
	for _, key := range s.write.Table.PartitionKeys[len(s.write.Static):] {
		var below []stagedFolder
		for _, parent := range found {
			entries, err := files.List(parent.path)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				name := storage.Base(entry.Path)
				if entry.IsDir && strings.HasPrefix(name, catalog.EscapePathName(key.Name)+"=") {
					values := append([]string(nil), parent.values...)
					below = append(below, stagedFolder{entry.Path, catalog.AppendPartitionValues(values, name)})
				} else if !storage.Hidden(name) {
					return nil, fmt.Errorf("staged %s is no partition by %s", entry.Path, key.Name)
				}
			}
		}
		found = below
	}
	return found, nil
}

// countsOf returns what was counted for a folder, and whether anything was counted at all.
func (s *Staging) countsOf(folder stagedFolder) (Counts, bool) {
	return s.counts[strings.TrimPrefix(strings.TrimPrefix(folder.path, s.Dir), "/")], s.counts != nil
}
