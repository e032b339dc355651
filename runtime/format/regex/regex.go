// Package regex is RegexSerDe: each column is a group of input.regex, which must match a whole record.
package regex

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/hivesh/hivesh/functions/javaregex"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/serde"
)

// SerDe is RegexSerDe.
type SerDe struct {
	Writes bool // by output.format.string, as that of Hive's contrib package does
}

func compile(layout format.Layout) (*javaregex.Regexp, error) {
	pattern, _ := layout.Property("input.regex")
	if _, err := javaregex.Compile(pattern); err != nil { // so that an error speaks of the user's own text
		return nil, fmt.Errorf("input.regex: %w", err)
	}
	flags := "s"
	if value, _ := layout.Property("input.regex.case.insensitive"); strings.EqualFold(value, "true") {
		flags = "si"
	}
	return javaregex.Compile(`\A(?` + flags + `:` + pattern + `)\z`)
}

// Validate implements [format.Validator].
func (SerDe) Validate(layout format.Layout) error {
	_, err := compile(layout)
	return err
}

// NewDecoder implements [format.Records].
func (SerDe) NewDecoder(spec format.ScanSpec) (func() format.RecordDecoder, error) {
	re, err := compile(spec.Layout)
	if err != nil {
		return nil, err
	}
	if re.Groups() != len(spec.Columns) {
		return nil, fmt.Errorf("Number of matching groups doesn't match the number of columns: input.regex has %d, for %d columns",
			re.Groups(), len(spec.Columns))
	}
	hinter := &serde.Hinter{To: spec.Hint}
	return func() format.RecordDecoder {
		re, _ := compile(spec.Layout) // it has compiled once
		return &rows{serde.NewColumns(spec), re, hinter, len(spec.Needed) > 0}
	}, serde.Check(spec)
}

type rows struct {
	*serde.Columns
	re     *javaregex.Regexp
	hinter *serde.Hinter
	needed bool
}

func (r *rows) Load(path string, data []byte, records []vector.Span) error {
	r.Reset(len(records))
	if !r.needed {
		return nil
	}
	for row, span := range records {
		record := data[span.Start:span.End()]
		match, err := r.re.First(record)
		if err != nil {
			return err
		}
		if match != nil {
			r.store(row, record, match)
		} else {
			r.SetNull(row)
			r.hinter.Hint("input.regex does not match the whole of the line %.60q of %s, so its columns are NULL.", record, path)
		}
	}
	return nil
}

// store parses as Java's valueOf methods do, which differ a little from delimited text.
func (r *rows) store(row int, record []byte, m javaregex.Match) {
	for i, v := range r.Vectors {
		if v == nil {
			continue
		}
		start, end, ok := m.Group(i + 1)
		if !ok {
			v.SetNull(row)
			continue
		}
		switch field := record[start:end]; {
		case v.Type.Kind == types.BooleanKind:
			v.Ints[row] = vector.Bit(bytes.EqualFold(field, []byte("true")))
		case v.Type.IsInteger() && bytes.IndexByte(field, '.') >= 0:
			v.SetNull(row)
		default:
			v.SetText(row, field)
		}
	}
}

// encoder fills in a format string of Java's.
type encoder struct {
	literals []string // before each column, and at the end
	columns  []int
	layout   format.Layout
	re       *javaregex.Regexp // that each record must match, if the write is checked
	text     []byte
}

// NewEncoder implements [format.Records].
func (s SerDe) NewEncoder(layout format.Layout) (format.RecordEncoder, error) {
	rest, ok := layout.Property("output.format.string")
	if !ok || !s.Writes {
		return nil, errors.New("Regex SerDe doesn't support the serialize() method: load files into the table, or insert into another")
	}
	e, next := &encoder{literals: []string{""}, layout: layout}, 1
	if layout.Checked() {
		var err error
		if e.re, err = compile(layout); err != nil {
			return nil, err
		}
	}
	for {
		literal, after, found := strings.Cut(rest, "%")
		e.literals[len(e.columns)] += literal
		if !found {
			return e, nil
		}
		if rest, found = strings.CutPrefix(after, "%"); found {
			e.literals[len(e.columns)] += "%"
			continue
		}
		var specifier string
		column := next
		specifier, rest, found = strings.Cut(after, "s")
		if specifier == "" {
			next++
		} else if _, err := fmt.Sscanf(specifier+"s", "%d$s", &column); err != nil {
			found = false
		}
		if !found || column < 1 || column > len(layout.Columns) {
			return nil, fmt.Errorf("output.format.string may hold only %%s, %%%% and %%1$s to %%%d$s, and not %%%.10s", len(layout.Columns), after)
		}
		e.literals, e.columns = append(e.literals, ""), append(e.columns, column-1)
	}
}

func (e *encoder) AppendRow(dst []byte, rows *vector.Batch, row int) ([]byte, error) {
	start := len(dst)
	for i, column := range e.columns {
		dst = append(dst, e.literals[i]...)
		if rows.Columns[column].IsNull(row) {
			dst = append(dst, "null"...)
		} else {
			dst = vector.AppendText(dst, rows.Columns[column], row)
		}
	}
	dst = append(dst, e.literals[len(e.columns)]...)
	if e.re == nil {
		return dst, nil
	}
	return dst, e.check(dst[start:], rows, row)
}

// check refuses a row unless input.regex finds each of the values that were written in its column's group.
func (e *encoder) check(record []byte, rows *vector.Batch, row int) error {
	const holds, fix = "text that input.regex takes for a delimiter", "change input.regex or output.format.string"
	match, err := e.re.First(record)
	if match == nil {
		return errors.Join(err, format.Refusal(fmt.Sprintf("the row %.200q", record), holds, fix))
	}
	for _, column := range e.columns {
		if v := rows.Columns[column]; !v.IsNull(row) && column < e.re.Groups() {
			e.text = vector.AppendText(e.text[:0], v, row)
			if start, end, ok := match.Group(column + 1); !ok || !bytes.Equal(record[start:end], e.text) {
				return e.layout.Unreadable(rows, column, row, holds, fix)
			}
		}
	}
	return nil
}
