package sqltest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/project/ask"
	"github.com/hivesh/hivesh/cmd/hivesh/project/diff"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

// expectedTable is a table or a query, and the file whose rows it must have in the columns that the file has.
type expectedTable struct {
	s       ask.Session
	actual  diff.Input
	columns []session.Column // those that are compared
	file    rowFile
	label   string // of the file
}

// shownRows is how many rows of each kind a failure lists.
const shownRows = 20

// checkExpected says how a table differs from its file. With update it rewrites the file instead, and reports that.
func checkExpected(s ask.Session, a action, file rowFile, spare string, update bool) (updated bool, err error) {
	e := expectedTable{s: s, file: file, label: a.file}
	if e.actual, err = diff.NewInput(a.table); err != nil {
		return false, err
	}
	if e.columns, err = s.Columns(e.actual.Query); err != nil {
		return false, err
	}
	result, err := e.compare(spare)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case update && (missing || err == nil && result.RowsDiffer()):
		err = e.rewrite()
		return err == nil, err
	case missing:
		return false, fmt.Errorf("%w (--update writes it)", err)
	case err == nil && result.RowsDiffer():
		result.Schema = nil // the file's types are only those that it was read in
		return false, errors.New("the rows differ (-want +got):\n" + strings.TrimSpace(result.Text(output.Screen{})))
	}
	return false, err
}

func (e *expectedTable) compare(spare string) (*diff.Result, error) {
	file, err := e.file.open(e.s, e.columns, spare)
	if err != nil {
		return nil, err
	}
	want := diff.Input{Label: e.label, Query: e.selected(sameValue) + " where false"}
	options := diff.Options{Tolerance: doubleTolerance, Samples: shownRows}
	if file.from != "" {
		e.columns = lists.Map(file.columns, func(c fileColumn) session.Column { return c.table })
		items := lists.Map(file.columns, func(c fileColumn) string { return c.name + " as " + syntax.QuoteName(c.table.Name) })
		want.Query = "select " + strings.Join(items, ", ") + " from " + file.from
		rows, err := e.s.Values(want.Query)
		if err != nil {
			return nil, err
		}
		options.Key = diff.Names(leadingKey(e.columns, rows))
	}
	return diff.Compare(e.s, want, diff.Input{Label: e.actual.Label, Query: e.selected(sameValue)}, options)
}

// leadingKey is the fewest first columns that tell some rows apart, by which a wrong row is then named. It is none if that
// takes them all, or a number that is compared loosely.
func leadingKey(columns []session.Column, rows [][]vector.Value) []session.Column {
	keys := make([]string, len(rows))
	for n, column := range columns[:len(columns)-1] {
		if column.Type.IsFloating() {
			break
		}
		for i, row := range rows {
			keys[i] += row[n].String() + "\x00"
		}
		if len(slices.Compact(slices.Sorted(slices.Values(keys)))) == len(rows) {
			return columns[:n+1]
		}
	}
	return nil
}

func sameValue(name string, _ session.Column) string { return name }

// selected is the query for the compared columns of the table.
func (e *expectedTable) selected(value func(name string, column session.Column) string) string {
	items := lists.Map(e.columns, func(column session.Column) string {
		name := syntax.QuoteName(column.Name)
		return value(name, column) + " as " + name
	})
	return "select " + strings.Join(items, ", ") + " from " + ask.Enclosed(e.actual.Query) + " t"
}

// rewrite saves the table's rows in the order of their values, so that the file changes only when they do.
func (e *expectedTable) rewrite() error {
	style := strings.ToLower(strings.TrimPrefix(filepath.Ext(e.file.path), "."))
	if style == "ndjson" {
		style = "jsonl"
	}
	if !e.file.isSheet() && !e.file.isJSON() || e.file.options != "" {
		return errors.New("--update writes only CSV, TSV and JSON files that need no options")
	}
	query := e.selected(func(name string, column session.Column) string {
		if read := e.file.readAs(column.Type); read.IsText() {
			return diff.Converted(name, column.Type, read)
		}
		return name
	})
	order := lists.Map(e.columns, func(column session.Column) string {
		return diff.Converted(syntax.QuoteName(column.Name), column.Type, column.Type)
	})
	var content bytes.Buffer
	var out output.Writer
	err := e.s.Run(fmt.Sprintf("select * from (%s) t order by %s", query, strings.Join(order, ", ")), ask.Result{
		Begin: func(result session.Result) error {
			out = output.New(&content, output.Screen{}, settings.Values{settings.OutputFormat.Name: style}, result)
			return nil
		},
		Rows: func(batch *vector.Batch) error { return out.Rows(batch) },
	})
	if err != nil {
		return err
	}
	if err := errors.Join(out.Close(), os.MkdirAll(filepath.Dir(e.file.path), 0o777)); err != nil {
		return err
	}
	return replaceFile(e.file.path, content.String())
}
