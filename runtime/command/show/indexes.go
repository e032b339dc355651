package show

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/table/index"
)

// Indexes is SHOW INDEXES.
func Indexes(e command.Env, s *syntax.ShowIndexes) (command.Text, error) {
	s.Table.Database = cmp.Or(s.Table.Database, s.Database.Name)
	table, err := e.RequireTable(s.Table)
	if err != nil {
		return command.Text{}, err
	}
	result := command.Text{Columns: []string{"idx_name", "tab_name", "col_names", "idx_tab_name", "idx_type", "comment"}}
	add := func(cells ...string) {
		for i, cell := range cells {
			if cell != "" {
				cells[i] = pad(escapeControls(cell))
			}
		}
		result.Rows = append(result.Rows, cells)
	}
	if s.Formatted {
		add(slices.Clone(result.Columns)...)
		blank := append([]string{""}, slices.Repeat([]string{command.Null}, len(result.Columns)-1)...)
		result.Rows = append(result.Rows, blank, blank)
	}
	for _, defined := range index.Of(table) {
		add(defined.Name, table.Name.Table, strings.Join(defined.Columns, ", "), defined.Table.Table, defined.Kind, settings.Redact(defined.Comment))
	}
	return result, nil
}
