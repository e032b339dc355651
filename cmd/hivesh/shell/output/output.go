// Package output prints a result in one of the shell's formats.
//
// The formats for programs stream: each turns a row into bytes, and a buffer is written at the ends of rows. The
// table, which must know its widths, holds a bounded number of rows.
package output

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

// Writer prints one result. If it is never closed, what it still holds is never printed.
type Writer interface {
	Rows(*vector.Batch) error
	Close() error
}

// Screen describes a terminal. The zero value stands for a pipe or a file.
type Screen struct {
	Width, Height int
	Color         bool
	Scrolls       bool // a pager shows what does not fit
	Types         bool // a table has them under its columns' names
}

// IsTerminal reports whether a person reads the output as it comes.
func (s Screen) IsTerminal() bool { return s.Width > 0 }

// Paint colours text with the parameters of an SGR escape, if the screen has colours.
func (s Screen) Paint(style, text string) string {
	if !s.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// The styles that the shell uses.
const (
	Bold   = "1"
	Faint  = "2"
	Red    = "31"
	Green  = "32"
	Yellow = "33"
	Blue   = "1;34"
	Purple = "35"
	Cyan   = "36"
)

// New returns a writer for the format that the settings choose.
func New(out io.Writer, screen Screen, values settings.Values, result session.Result) Writer {
	format := formatFor(screen, values)
	writer := newWriter(out, screen, format, values, result)
	if result.Shape == session.Padded && format != "auto" && format != "hive" {
		return unpadded{writer}
	}
	return writer
}

// NewTyped returns a writer of a file that types its own values, such as Parquet.
func NewTyped(out io.Writer, s *session.Session, format string, result session.Result) (Writer, error) {
	names := shortNames(result.Columns)
	for i, name := range names {
		names[i] = strings.ReplaceAll(name, ".", "_") // readers take a dot for a path into a struct
	}
	columns := slices.Clone(result.Columns)
	for i, name := range distinct(names) {
		columns[i].Name = name
	}
	file, err := s.NewTypedFile(out, format, columns)
	switch {
	case err != nil:
		return nil, err
	case result.Shape == session.Padded:
		return unpadded{file}, nil
	}
	return file, nil
}

func formatFor(screen Screen, values settings.Values) string {
	format := settings.OutputFormat.Get(values)
	if format == "auto" && screen.IsTerminal() {
		return "table"
	}
	return format
}

// IsBox reports whether a result is drawn as a table, whose lines must not wrap.
func IsBox(screen Screen, values settings.Values, result session.Result) bool {
	return formatFor(screen, values) == "table" && result.Shape != session.Listing && result.Shape != session.Report
}

// unpadded strips the spaces with which Hive lines up the cells of DESCRIBE and SHOW.
type unpadded struct{ Writer }

func (u unpadded) Rows(batch *vector.Batch) error { return u.Writer.Rows(Unpad(batch)) }

// Unpad returns a batch of a [session.Padded] result without its padding.
func Unpad(batch *vector.Batch) *vector.Batch {
	trimmed := batch.Clone()
	for c, column := range batch.Columns {
		for i := range batch.Len {
			trimmed.Columns[c].SetBytes(i, bytes.TrimRight(column.Bytes(i), " "))
		}
	}
	return trimmed
}

func newWriter(out io.Writer, screen Screen, format string, values settings.Values, result session.Result) Writer {
	s := &stream{printer: printer{result.Zone}, out: out}
	names := shortNames(result.Columns)
	forPeople := format == "table" || format == "vertical"
	switch {
	case result.Shape == session.Listing || result.Shape == session.Report && forPeople:
		s.row = s.hiveRow(false)
		if screen.IsTerminal() {
			s.row = harmless(s.row)
		}
	case format == "table":
		return newTable(out, screen, result, values)
	case format == "vertical":
		s.row = s.verticalRow(screen, names)
	case format == "csv":
		s.startDelimited(names, ',', csvField, settings.CSVSafe.Get(values))
	case format == "tsv":
		s.startDelimited(names, '\t', tsvField, settings.CSVSafe.Get(values))
	case format == "json", format == "jsonl":
		s.startJSON(names, format == "json")
	case format == "markdown":
		s.startMarkdown(names, result.Columns)
	default:
		s.startHive(result.Columns, values)
	}
	return s
}

// shortNames drops the table from each name such as t.id, unless two would then be the same.
func shortNames(columns []session.Column) []string {
	short := func(name string) string { return name[strings.IndexByte(name, '.')+1:] }
	uses := map[string]int{}
	for _, column := range columns {
		uses[short(column.Name)]++
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
		if uses[short(column.Name)] == 1 {
			names[i] = short(column.Name)
		}
	}
	return distinct(names)
}

// distinct numbers, in place, each name that has come before, and passes over numbers that would give another's name.
func distinct(names []string) []string {
	taken, next := map[string]bool{}, map[string]int{}
	for _, name := range names {
		taken[name] = true
	}
	for i, name := range names {
		if next[name] == 0 {
			next[name] = 1
			continue
		}
		for ; taken[names[i]]; next[name]++ {
			names[i] = name + "_" + strconv.Itoa(next[name])
		}
		taken[names[i]] = true
	}
	return names
}

// printer spells values as Hive does.
type printer struct{ zone *time.Location }

func (p printer) appendText(dst []byte, v *vector.Vector, i int) []byte {
	return vector.AppendTextIn(dst, v, i, p.zone)
}

// rowFormat appends row i of a batch, with its line end.
type rowFormat func(dst []byte, batch *vector.Batch, i int) []byte

// stream is a [Writer] for a format in which a row's bytes do not depend on later rows.
type stream struct {
	printer
	out    io.Writer
	buffer []byte // starts with the header
	row    rowFormat
	footer string
}

const bufferBytes = 64 << 10

func (s *stream) Rows(batch *vector.Batch) error {
	for i := range batch.Len {
		s.buffer = s.row(s.buffer, batch, i)
		if len(s.buffer) >= bufferBytes {
			if err := s.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *stream) Close() error {
	s.buffer = append(s.buffer, s.footer...)
	return s.flush()
}

// flush replaces bytes that are not UTF-8, as Hive does when it makes Java strings of them.
func (s *stream) flush() (err error) {
	text := s.buffer
	s.buffer = s.buffer[:0]
	if !utf8.Valid(text) {
		text, err = unicode.UTF8.NewDecoder().Bytes(text)
	}
	if err == nil && len(text) > 0 {
		_, err = s.out.Write(text)
	}
	return err
}
