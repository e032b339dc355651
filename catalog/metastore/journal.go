package metastore

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/lists"
)

// Paths and names are stored as bytes here, because a file's name need not be UTF-8, which JSON's strings are.

type moveRecord [2][]byte

type intentRecord struct {
	Locks   []string      `json:"locks"`
	Folders [][]byte      `json:"folders,omitempty"`
	Removed []moveRecord  `json:"removed,omitempty"`
	Added   []moveRecord  `json:"added,omitempty"`
	Objects objectsRecord `json:"objects,omitzero"`
	Stamps  []stampRecord `json:"stamps,omitempty"`
	Scratch uint64        `json:"scratch,omitempty"`
	Calls   []byte        `json:"calls,omitempty"`
	Flagged [][2]string   `json:"flagged,omitempty"`
}

type stampRecord struct {
	Path     []byte `json:"path"`
	Size     int64  `json:"size,omitempty"`
	Modified int64  `json:"modified,omitempty"`
	Inode    uint64 `json:"inode,omitempty"`
	Tag      string `json:"tag,omitempty"`
}

type objectsRecord struct {
	Removed []moveRecord  `json:"removed,omitempty"`
	Staged  []moveRecord  `json:"staged,omitempty"`
	Renamed []moveRecord  `json:"renamed,omitempty"`
	Step    Step          `json:"step"`
	Marked  bool          `json:"marked,omitempty"`
	Purged  []stampRecord `json:"purged,omitempty"`
}

type trashedPartitionRecord struct {
	Name     []byte       `json:"name"`
	Location []byte       `json:"location"`
	Layout   layoutRecord `json:"layout"`
	partitionRecord
}

type trashRecord struct {
	Folders    [][]byte                 `json:"folders,omitempty"`
	Moves      []moveRecord             `json:"moves,omitempty"`
	Table      *tableRecord             `json:"table,omitempty"`
	Partitions []trashedPartitionRecord `json:"partitions,omitempty"`
	Added      []trashedPartitionRecord `json:"added,omitempty"`
	Spared     [][]byte                 `json:"spared,omitempty"`
	Bounds     TrashBounds              `json:"bounds,omitzero"`
}

func (c codec) encodeBytes(path string) []byte { return []byte(c.encodePath(path)) }
func (c codec) decodeBytes(path []byte) string { return c.decodePath(string(path)) }
func (c codec) encodeMove(m Move) moveRecord {
	return moveRecord{c.encodeBytes(m.From), c.encodeBytes(m.To)}
}
func (c codec) decodeMove(r moveRecord) Move { return Move{c.decodeBytes(r[0]), c.decodeBytes(r[1])} }

func (c codec) encodeStamp(s Stamp) stampRecord {
	return stampRecord{c.encodeBytes(s.Path), s.Size, s.Modified, s.Inode, s.Tag}
}

func (c codec) decodeStamp(r stampRecord) Stamp {
	return Stamp{c.decodeBytes(r.Path), r.Size, r.Modified, r.Inode, r.Tag}
}

func (c codec) encodeIntent(i Intent) intentRecord {
	moves := func(moves []Move) []moveRecord { return lists.Map(moves, c.encodeMove) }
	objects := objectsRecord{
		moves(i.Objects.Removed), moves(i.Objects.Staged), moves(i.Objects.Renamed), i.Objects.Step, i.Objects.Marked,
		lists.Map(i.Objects.Purged, c.encodeStamp),
	}
	return intentRecord{
		Locks: i.Locks, Folders: lists.Map(i.Folders, c.encodeBytes), Removed: moves(i.Removed), Added: moves(i.Added), Objects: objects,
		Stamps: lists.Map(i.Stamps, c.encodeStamp), Scratch: i.Scratch, Calls: i.Calls,
		Flagged: lists.Map(i.Flagged, func(name catalog.TableName) [2]string { return [2]string{name.Database, name.Table} }),
	}
}

func (c codec) decodeIntent(id string, r intentRecord) Intent {
	moves := func(records []moveRecord) []Move { return lists.Map(records, c.decodeMove) }
	objects := ObjectMoves{
		moves(r.Objects.Removed), moves(r.Objects.Staged), moves(r.Objects.Renamed), r.Objects.Step, r.Objects.Marked,
		lists.Map(r.Objects.Purged, c.decodeStamp),
	}
	return Intent{
		ID: id, Locks: r.Locks, Folders: lists.Map(r.Folders, c.decodeBytes), Removed: moves(r.Removed), Added: moves(r.Added), Objects: objects,
		Stamps: lists.Map(r.Stamps, c.decodeStamp), Scratch: r.Scratch, Calls: r.Calls,
		Flagged: lists.Map(r.Flagged, func(name [2]string) catalog.TableName { return catalog.TableName{Database: name[0], Table: name[1]} }),
	}
}

func (c codec) encodeTrash(contents TrashContents) trashRecord {
	r := trashRecord{
		Folders: lists.Map(contents.Folders, c.encodeBytes), Moves: lists.Map(contents.Moves, c.encodeMove),
		Spared: lists.Map(contents.Spared, c.encodeBytes), Bounds: contents.Bounds,
	}
	if contents.Table == nil {
		return r
	}
	r.Table = new(c.encodeTable(contents.Table))
	encode := func(p *catalog.Partition) trashedPartitionRecord {
		name := catalog.PartitionName(contents.Table.PartitionKeys, p.Values)
		return trashedPartitionRecord{[]byte(name), c.encodeBytes(p.Location), encodeLayout(p.Storage), encodePartition(p)}
	}
	r.Partitions, r.Added = lists.Map(contents.Partitions, encode), lists.Map(contents.Added, encode)
	return r
}

// Intents implements [Journal].
func (s *SQL) Intents(ctx context.Context) (intents []Intent, err error) {
	err = s.query(ctx, "SELECT id, record FROM hivesh_v2_intents", nil, func(rows *sql.Rows) error {
		var id string
		var r intentRecord
		err := rows.Scan(&id, asJSON(&r))
		intents = append(intents, s.decodeIntent(id, r))
		return err
	})
	return intents, err
}

// Trash implements [Journal].
func (s *SQL) Trash(ctx context.Context) (entries []TrashEntry, err error) {
	err = s.query(ctx, "SELECT id, name, operation, micros, size FROM hivesh_v2_trash ORDER BY micros, id", nil, func(rows *sql.Rows) error {
		var entry TrashEntry
		var micros int64
		err := rows.Scan(&entry.ID, &entry.Name, &entry.Operation, &micros, &entry.Size)
		entry.Time = time.UnixMicro(micros)
		entries = append(entries, entry)
		return err
	})
	return entries, err
}

// TrashContents implements [Journal].
func (s *SQL) TrashContents(ctx context.Context, id string) (contents TrashContents, err error) {
	var r trashRecord
	if err := s.queryOne(ctx, asJSON(&r), "SELECT record FROM hivesh_v2_trash WHERE id = ?", id); err != nil {
		return contents, err
	}
	s.makeCurrent(&r)
	contents = TrashContents{
		Folders: lists.Map(r.Folders, s.decodeBytes), Moves: lists.Map(r.Moves, s.decodeMove),
		Spared: lists.Map(r.Spared, s.decodeBytes), Bounds: r.Bounds,
	}
	if r.Table == nil {
		return contents, nil
	}
	for _, p := range slices.Concat(r.Partitions, r.Added) {
		layout, err := p.Layout.decode()
		if err != nil {
			return contents, err
		}
		contents.Partitions = append(contents.Partitions, p.decode(string(p.Name), s.decodeBytes(p.Location), layout))
	}
	if n := len(r.Partitions); len(r.Added) > 0 {
		contents.Partitions, contents.Added = contents.Partitions[:n:n], contents.Partitions[n:]
	}
	contents.Table, err = s.decodeTable(*r.Table)
	return contents, err
}
