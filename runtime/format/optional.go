package format

import (
	"context"
	"io"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Describer is a [Scanner] that can tell what a file holds without reading all of it.
type Describer interface {
	// Describe gives the statistics of a whole file, for the scan's Needed columns.
	Describe(path string, size int64) (Statistics, error)
}

// Statistics describes one file. Unless Exact, every figure is an estimate, fit only for choosing a plan.
type Statistics struct {
	Rows    int64
	Exact   bool                     // Rows is; the figures of columns never need be. Rows that a transactional table has deleted count too
	Columns map[int]ColumnStatistics // by position in the table; a column of which nothing is known is absent
}

// ColumnStatistics describes one column of one file.
type ColumnStatistics struct {
	Min, Max vector.Value // NULL if unknown
	Nulls    int64
	Distinct int64 // 0 if unknown
	// PlainBytes is the mean size of strings that the writer left with no dictionary, as it does when most differ. Else 0.
	PlainBytes float64
}

// Auditor is a [Scanner] that keeps count of the values that it had to read as NULL.
type Auditor interface {
	// Audit is called once the readers are done. It returns a hint with the cause and the fix, or nothing.
	Audit(ctx context.Context) string
}

// Recognizer is a [Format] whose files start with a mark.
type Recognizer interface {
	Recognizes(file io.ReaderAt, size int64) bool
}

// Printer is a [Recognizer] whose files can be shown with no table, as hadoop fs -text shows them.
type Printer interface {
	Recognizer
	Print(out io.Writer, files storage.FileSystem, path string, size int64) error
}

// SelfDescribing is a [Recognizer] whose files name and type their own columns.
type SelfDescribing interface {
	Recognizer
	Fields(files storage.FileSystem, info storage.Info) ([]types.Field, error)
}

// Validator is a [Format] that refuses some layouts when a table is made.
type Validator interface {
	Validate(layout Layout) error
}

// Buffering is a [Writer] that holds rows in memory until it has a block of them.
type Buffering interface {
	// Buffered is about how many bytes it holds.
	Buffered() int
	// Flush ends the block early, and frees its memory.
	Flush() error
}

// StartsWith reports whether a file's first bytes are magic.
func StartsWith(file io.ReaderAt, magic string) bool {
	head := make([]byte, len(magic))
	n, _ := file.ReadAt(head, 0) // a failure is for a [Watch] to tell
	return string(head[:n]) == magic
}
