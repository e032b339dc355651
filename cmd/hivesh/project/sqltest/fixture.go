package sqltest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/project/ask"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/runtime/session"
)

// loadFixture adds a file's rows to a table. They go through an INSERT, so the table may be in any format.
func loadFixture(s ask.Session, table string, source rowFile, spare string) error {
	columns, err := s.Columns("select * from " + table)
	if err != nil {
		return err
	}
	file, err := source.open(s, columns, spare)
	if err != nil || file.from == "" {
		return err
	}
	values := make([]string, len(columns))
	for i, column := range columns {
		if values[i], err = file.valueFor(s, column); err != nil {
			return err
		}
	}
	return s.Run(fmt.Sprintf("insert into table %s select %s from %s", table, strings.Join(values, ", "), file.from), ask.Result{})
}

// valueFor is the expression that fills a table's column. It fails if the column would change one of the file's values.
func (f openFile) valueFor(s ask.Session, column session.Column) (string, error) {
	at := slices.IndexFunc(f.columns, func(c fileColumn) bool { return c.table.Name == column.Name })
	if at < 0 {
		return "null", nil
	}
	given, t := f.columns[at], column.Type
	stored := fmt.Sprintf("cast(%s as %s)", given.name, t)
	changed := stored + " is null"
	switch {
	case given.read.Equal(t):
		return given.name, nil
	case t.IsComplex():
		return "", fmt.Errorf("column %s is %s, which a CSV file cannot hold: write the fixture as JSON", column.Name, t)
	case t.Kind == types.DecimalKind:
		changed += fmt.Sprintf(" or %s <> %s", stored, given.name)
	case t.IsText():
		changed = fmt.Sprintf("length(rtrim(%s)) > %d", given.name, t.Length)
	}
	misfits, err := s.Values(fmt.Sprintf("select cast(%[1]s as string) from %s where %[1]s is not null and (%[3]s) limit 1", given.name, f.from, changed))
	if len(misfits) > 0 {
		return "", fmt.Errorf("column %s holds %s, which does not fit a %s", column.Name, syntax.QuoteText(misfits[0][0].Text), t)
	}
	return stored, err
}
