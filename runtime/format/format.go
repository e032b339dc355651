// Package format is the interface between the engine and file formats. Each format is a package below this one,
// which declares it in descriptors. A [Registry] of those finds a [Format] by the classes that a table records.
//
// A scan makes one [Scanner] for each distinct [Layout], has it cut splits into pieces, and gives each worker a
// [Reader]. A reader decodes a column only when asked, and only for the rows that the filters have left.
package format

import (
	"io"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/vector"
)

// Format reads and writes one kind of file.
type Format interface {
	NewScanner(spec ScanSpec) (Scanner, error)
	NewWriter(out io.Writer, layout Layout) (Writer, error)
	// Extension ends the names of the files that NewWriter writes, such as ".gz". Most often it is empty.
	Extension(layout Layout) (string, error)
}

// Layout is all that decides how a table's or a partition's rows lie in its files.
type Layout struct {
	Format     catalog.Format
	Formats    *Registry         // the session's, in which Format's classes are looked up
	Columns    []catalog.Column  // the partition's own
	Properties map[string]string // the table's
	Settings   map[string]string // the session's, where they differ from the defaults
	// SchemaFiles is where a writer reads a schema that a property names.
	SchemaFiles storage.FileSystem
	// Export says that no table of this layout will read the files, so that a writer gives Hive's bytes, whatever they hold.
	Export bool
	// Numbered, if it is set, describes the row of a table whose files know their fields by number.
	Numbered *Numbered
	// Metadata is for the header of an Avro file that is written.
	Metadata map[string]string
}

// ScanSpec says what a scan wants.
type ScanSpec struct {
	Layout
	Files storage.FileSystem
	// Table holds the table's columns. A reader numbers and types its columns by these, whatever the files hold.
	Table []catalog.Column
	// TableFormat is the table's, where the Layout's is a partition's.
	TableFormat catalog.Format
	Needed      []int // the only columns that will be asked for
	// Filter's terms, over Table, let a reader skip rows that cannot match. The scan still tests the others.
	Filter []*eval.Expr
	// Latest, if set, gives further such terms, which grow stricter as the scan goes on.
	Latest    func() []*eval.Expr
	BatchRows int
	Dialect   dialect.Dialect
	// OnlyCounts says that no column, not even a virtual one, will be asked for, so it does not matter which rows are left out.
	OnlyCounts bool
	// Hint tells the user why values were read as NULL. It may be called from any worker.
	Hint func(message string)
}

// Terms is Filter and the latest terms.
func (s *ScanSpec) Terms() []*eval.Expr {
	if s.Latest == nil {
		return s.Filter
	}
	return slices.Concat(s.Filter, s.Latest())
}

// Piece is the rows that start in a range of a file's bytes.
type Piece struct {
	Path             string
	Size, Start, End int64
}

// Scanner is what the workers of one scan share, such as footers. It is safe for concurrent use.
type Scanner interface {
	// Cut divides a split into pieces, in order, that each take a worker some milliseconds. It should not open a small
	// file. A file that cannot be divided is read whole by the split that starts at 0, and gives the others nothing.
	Cut(split Piece) ([]Piece, error)
	NewReader() Reader
}

// Reader reads one piece after another for one worker, and keeps its buffers between them.
type Reader interface {
	Open(piece Piece) error
	// Next moves to the next batch and returns its number of rows, at most BatchRows, or 0 at the end of the piece.
	Next() (int, error)
	// Column decodes the given rows, which ascend, of a column of this batch; nil means all rows. It is called at most
	// once for each column and batch. The vector is valid until Next.
	Column(index int, rows []int32) (*vector.Vector, error)
	// Offset is BLOCK__OFFSET__INSIDE__FILE for a row of this batch.
	Offset(row int) int64
	// Close ends the piece.
	Close() error
}

// Writer writes one file, for one goroutine at a time.
type Writer interface {
	Write(rows *vector.Batch) error
	// Close ends the file, but does not close what it writes to.
	Close() error
}

// RowFormat is a Format in which a row's bytes do not depend on the other rows, so that all workers can encode at once.
type RowFormat interface {
	Format
	NewEncoder(layout Layout) (Encoder, error)
	// NewStream frames encoded rows as a file, for instance by compressing them. Closing it does not close out.
	NewStream(out io.Writer, layout Layout) (io.WriteCloser, error)
}

// Encoder turns rows into bytes for one worker.
type Encoder interface {
	Append(dst []byte, rows *vector.Batch) ([]byte, error)
}
