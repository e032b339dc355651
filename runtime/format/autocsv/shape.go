package autocsv

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/lines"
)

const (
	headBytes   = 64 << 10
	headRecords = 100
)

// shape is what the first lines of a file show. It is immutable.
type shape struct {
	options
	*dialect
	files  storage.FileSystem
	path   string
	size   int64
	lines  lines.Options // which skip all above the first row
	header []string      // the columns' names in their own letter case, or nil
	// A record has width fields. It may also end after the named ones, or go on with empty ones up to padded.
	named, width, padded int
	// skipped tells of lines that were dropped unasked, and guessed of a header that may be a row or the reverse.
	skipped, guessed string
}

// headRow is a record among the first.
type headRow struct {
	start, end int
	cells      []string
	filled     int
}

// reading is the first records in one dialect.
type reading struct {
	*dialect
	rows         []headRow
	width, score int // the usual number of fields, and how many rows have it
	broken       bool
}

func sniff(files storage.FileSystem, path string, size int64, o options) (*shape, error) {
	s := &shape{options: o, files: files, path: path, size: size}
	head, whole, err := s.readHead()
	if err != nil {
		return nil, err
	}
	skipped := max(s.skip, 0)
	if n, next := lines.First(head); n == len("sep=;") && bytes.EqualFold(head[:4], []byte("sep=")) { // Excel's
		s.delimiter, head, skipped = cmp.Or(s.delimiter, string(head[4:5])), head[next:], skipped+1
	}
	best, err := s.chooseDialect(head, whole)
	if err != nil {
		return nil, err
	}
	s.dialect = best.dialect
	body := s.findHeader(best, func(offset int) string { return fmt.Sprintf("%s:%d", path, skipped+1+s.lines.Count(head[:offset])) })
	s.lines, err = s.lineOptions(skipped + s.lines.Count(head[:body]) + s.skipBelow)
	return s, err
}

// readHead returns the first lines, and whether they are all.
func (s *shape) readHead() (head []byte, whole bool, err error) {
	if s.encoding, err = Encoding(s.files, s.path, s.encoding); err != nil {
		return nil, false, err
	}
	if s.lines, err = s.lineOptions(max(s.skip, 0)); err != nil {
		return nil, false, err
	}
	in := s.lines.NewReader(s.files)
	if err := in.Open(format.Piece{Path: s.path, Size: s.size, End: s.size}); err != nil {
		return nil, false, err
	}
	for !whole && len(head) < headBytes {
		var window []byte
		window, err = in.Next()
		head, whole = append(head, window...), len(window) == 0
	}
	return head, whole, errors.Join(err, in.Close())
}

// Encoding is the character set that is given for a file, or else the one that its byte order mark names.
func Encoding(files storage.FileSystem, path, given string) (string, error) {
	if given != "" {
		return given, nil
	}
	file, err := files.Open(path)
	if err != nil {
		return "", err
	}
	var mark [2]byte
	if err := format.ReadAt(file, mark[:], 0); err != nil && !errors.Is(err, format.ErrTruncated) {
		return "", errors.Join(err, file.Close())
	}
	if mark == [2]byte{0xff, 0xfe} || mark == [2]byte{0xfe, 0xff} {
		given = "UTF-16"
	}
	return given, file.Close()
}

// chooseDialect takes the separator that gives most records the same number of fields.
func (s *shape) chooseDialect(head []byte, whole bool) (best reading, err error) {
	if s.delimiter != "" {
		return s.readQuoted(head, whole, s.delimiter[0]), nil
	}
	var rival byte
	for _, separator := range []byte("\x01\t,;|") {
		if separator != ',' && bytes.IndexByte(head, separator) < 0 {
			continue
		}
		r := s.readQuoted(head, whole, separator)
		switch {
		case r.width <= 1 && (separator != ',' || best.dialect != nil):
		case best.width <= 1 || r.score > best.score:
			best, rival = r, 0
		case r.score == best.score && best.separator > ' ': // a control character is hardly part of a value
			rival = separator
		}
	}
	if rival != 0 {
		return best, fmt.Errorf("both %q and %q could part the fields of %s: choose with ('delimiter'=%[2]q)",
			best.separator, rival, s.path)
	}
	if best.width == 1 && best.score > 1 &&
		!slices.ContainsFunc(best.rows, func(r headRow) bool { return r.filled > 0 && !strings.Contains(r.cells[0], "，") }) {
		return best, fmt.Errorf("each line of %s has the full-width comma ， and no delimiter: replace it, or read one column with ('delimiter'=',')", s.path)
	}
	return best, nil
}

// readQuoted tries the other ways of quoting only if the usual one fails.
func (s *shape) readQuoted(head []byte, whole bool, separator byte) reading {
	quote := cmp.Or(s.options.quote, `"`)[0]
	if s.options.quote == "none" || s.options.quote == "" && separator == '\x01' {
		quote = 0
	}
	read := func(quote byte, backslash bool) reading {
		return readRecords(newDialect(separator, quote, backslash, s.options.trim), head, whole)
	}
	usual := read(quote, s.escape == `\`)
	if !usual.broken {
		return usual
	}
	if other := read(quote, true); s.escape == "" && !other.broken {
		return other
	}
	if s.options.quote == "" && separator == '\t' {
		return read(0, false)
	}
	return usual
}

func readRecords(d *dialect, head []byte, whole bool) reading {
	r, head := reading{dialect: d}, bytes.Clone(head)
	counts := map[int]int{}
	var fields []vector.Span
	for at := 0; at < len(head) && len(r.rows) < headRecords; {
		var err error
		row := headRow{start: at}
		if fields, row.end, err = d.record(fields[:0], head, at); err != nil {
			r.broken = whole || errors.Is(err, errStrayQuote)
			break
		}
		for _, field := range fields {
			value, _ := d.unquote(head, field)
			cell := string(bytes.TrimSpace(head[value.Start:value.End()]))
			row.cells, row.filled = append(row.cells, cell), row.filled+int(vector.Bit(cell != ""))
		}
		r.rows, at = append(r.rows, row), row.end
		if row.filled == 0 {
			continue
		}
		// A wide row counts for more, so that a long title does not outvote a short table.
		n := len(fields)
		counts[n]++
		if counts[n]*n > r.score*r.width {
			r.width, r.score = n, counts[n]
		}
	}
	return r
}
