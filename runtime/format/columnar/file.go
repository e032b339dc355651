// Package columnar holds what Parquet and ORC have in common: files with footers, the cutting of their row groups into
// pieces, the gate that statistics pass and the test of a filter against them, and the dictionaries and bounds that
// writers keep. Avro shares its knowledge of writers' calendars and zones, and of the types that Hive lacks.
package columnar

import (
	"errors"
	"fmt"
	"math/bits"
	"sync"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
)

const (
	// tailSize is how much of a file's end is read at once, in the hope that it holds the footer.
	tailSize = 64 << 10
	// smallFile is the size up to which a file is one piece, which Cut need not open.
	smallFile = 1 << 20
	// PieceRows is the most rows of one row group that one worker reads.
	PieceRows = 256 << 10
	// Padding is the capacity past their end of the bytes that a File gives, for decoders that load whole words.
	Padding = 32
)

// Corrupt is an error in a file's contents.
func Corrupt(what string, args ...any) error {
	return fmt.Errorf("the file is corrupt: "+what, args...)
}

// Padded returns buffer with length n, stale contents and [Padding].
func Padded(buffer []byte, n int) []byte { return vector.Sized(buffer, n+Padding)[:n] }

// File is an open file that keeps its last bytes. It can be opened again, and then reuses their memory.
type File struct {
	storage.File
	Size int64
	tail []byte
}

// Open opens a piece's file.
func (f *File) Open(files storage.FileSystem, piece format.Piece) (err error) {
	f.Size, f.tail = piece.Size, f.tail[:0]
	f.File, err = files.Open(piece.Path)
	return err
}

// Close closes the file, if it is open.
func (f *File) Close() (err error) {
	if f.File != nil {
		err = f.File.Close()
	}
	f.File = nil
	return err
}

// Tail returns the last bytes, which are all of a small file.
func (f *File) Tail() ([]byte, error) {
	f.tail = Padded(f.tail, int(min(f.Size, tailSize)))
	return f.tail, format.ReadAt(f.File, f.tail, f.Size-int64(len(f.tail)))
}

// Holds reports whether a range lies in the file.
func (f *File) Holds(offset, n int64) bool { return offset >= 0 && n >= 0 && n <= f.Size-offset }

// Read returns a range of the file, in buffer if that is large enough.
func (f *File) Read(buffer []byte, offset, n int64) ([]byte, error) {
	if !f.Holds(offset, n) {
		return nil, Corrupt("it refers to %d bytes at offset %d, outside its %d", n, offset, f.Size)
	}
	buffer = Padded(buffer, int(n))
	return buffer, f.fill(buffer, offset)
}

func (f *File) fill(p []byte, offset int64) error {
	if inTail := offset - (f.Size - int64(len(f.tail))); inTail >= 0 {
		copy(p, f.tail[inTail:])
		return nil
	}
	return format.ReadAt(f.File, p, offset)
}

// Section reads a range of a file from front to back, in few calls and little memory.
type Section struct {
	file           *File
	next, end      int64 // the part that has not been read from the file
	buffer, unread []byte
}

// Open starts a range.
func (s *Section) Open(file *File, offset, n int64) error {
	s.file, s.next, s.end, s.unread = file, offset, offset+n, nil
	if !file.Holds(offset, n) {
		s.end = offset
		return Corrupt("it refers to %d bytes at offset %d, outside its %d", n, offset, file.Size)
	}
	return nil
}

// Len is how many bytes are left.
func (s *Section) Len() int64 { return int64(len(s.unread)) + s.end - s.next }

// Peek returns the next n bytes or more. They are valid until the next Peek or Take.
func (s *Section) Peek(n int) ([]byte, error) {
	readAhead := 16 << 10
	if _, distant := s.file.File.(storage.Distant); distant {
		readAhead = 512 << 10
	}
	if n < 0 || int64(n) > s.Len() {
		return nil, Corrupt("a block of %d bytes runs past the end of its column", n)
	}
	if kept := len(s.unread); kept < n {
		more := int(min(int64(n-kept+readAhead), s.end-s.next))
		s.buffer = Padded(s.buffer, kept+more)
		copy(s.buffer, s.unread)
		if err := s.file.fill(s.buffer[kept:], s.next); err != nil {
			return nil, err
		}
		s.next, s.unread = s.next+int64(more), s.buffer
	}
	return s.unread, nil
}

// Take is Peek and Skip for exactly n bytes.
func (s *Section) Take(n int) ([]byte, error) {
	data, err := s.Peek(n)
	if err != nil {
		return nil, err
	}
	s.unread = data[n:]
	return data[:n], nil
}

// Skip passes over up to n bytes.
func (s *Section) Skip(n int) {
	buffered := min(n, len(s.unread))
	s.unread, s.next = s.unread[buffered:], min(s.next+int64(n-buffered), s.end)
}

// Extent is a row group or stripe. Its rows count as spread evenly over its bytes, so that a piece can name any of them.
// A file's extents are not empty and do not overlap.
type Extent struct {
	Start, End  int64
	First, Rows int64 // First counts the rows before it
}

// RowsOf returns the rows that a piece has of e, from from up to, but not including, to. Inner bounds are multiples of step.
func (e Extent) RowsOf(piece format.Piece, step int64) (from, to int64) {
	row := func(offset int64) int64 {
		if offset >= e.End {
			return e.Rows
		}
		high, low := bits.Mul64(uint64(max(offset-e.Start, 0)), uint64(e.Rows))
		row, _ := bits.Div64(high, low, uint64(e.End-e.Start))
		return int64(row) / step * step
	}
	return row(piece.Start), row(piece.End)
}

// Footer is what a file says of itself. It is immutable.
type Footer interface{ Extents() []Extent }

// Footers parses each large file's footer once for all the workers of a scan.
type Footers[F Footer] struct {
	Files storage.FileSystem
	Parse func(file *File) (F, error)
	known sync.Map // from a path to its F
}

// Of returns the footer of an open file.
func (c *Footers[F]) Of(path string, file *File) (F, error) {
	if known, ok := c.known.Load(path); ok {
		return known.(F), nil
	}
	footer, err := c.Parse(file)
	if err == nil && file.Size > smallFile {
		c.known.Store(path, footer)
	}
	return footer, format.FileError(path, err)
}

// Read is Of for a file that is not open.
func (c *Footers[F]) Read(piece format.Piece) (footer F, err error) {
	var file File
	if err = file.Open(c.Files, piece); err == nil {
		footer, err = c.Of(piece.Path, &file)
	}
	return footer, errors.Join(err, file.Close())
}

// Cut implements [format.Scanner]. An extent goes to the split that holds its middle.
func (c *Footers[F]) Cut(split format.Piece) (pieces []format.Piece, err error) {
	if split.Size <= smallFile {
		return split.Whole(), nil
	}
	footer, err := c.Read(split)
	if err != nil {
		return nil, err
	}
	for _, e := range footer.Extents() {
		if middle := (e.Start + e.End) / 2; middle < split.Start || middle >= split.End || e.Rows == 0 {
			continue
		}
		const maxParts = 1 << 10
		whole := format.Piece{Path: split.Path, Size: split.Size, Start: e.Start, End: e.End}
		pieces = append(pieces, whole.Divide((e.End-e.Start)/min((e.Rows-1)/PieceRows+1, maxParts)+1)...)
	}
	return pieces, nil
}

// BatchRows is how many of the rows that are left make a batch. Very wide rows come a few at a time.
func BatchRows(most int, left, rowSize int64) int {
	return int(min(int64(most), left, 2*vector.BatchBytes/max(rowSize, 1)+1))
}

// Peek opens a file only to read its footer.
func Peek[F Footer](files storage.FileSystem, info storage.Info, readFooter func(*File) (F, error)) (footer F, err error) {
	var file File
	if err := file.Open(files, format.Piece{Path: info.Path, Size: info.Size}); err != nil {
		return footer, err
	}
	footer, err = readFooter(&file)
	return footer, format.FileError(info.Path, errors.Join(err, file.Close()))
}
