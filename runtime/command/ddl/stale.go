package ddl

import (
	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/lint"
	"github.com/hivesh/hivesh/runtime/command"
)

// warnIfStale has a rehearsal compare the table that IF NOT EXISTS has found with the statement. A run skips such a
// statement, so no fault in it is an error.
func warnIfStale(e command.Env, s *syntax.CreateTable, existing *catalog.Table) {
	if !e.Rehearsing || existing == nil {
		return
	}
	var stated *catalog.Table
	var err error
	if s.As == nil {
		stated, err = define(e, s, declaredColumns(s.Schema.Columns), declaredColumns(s.PartitionedBy.Columns))
	} else {
		_, err = e.Binder().CreateAs(s.As, func(columns []catalog.Column) (*catalog.Table, error) {
			stated, err = defineAs(e, s, columns)
			return stated, err
		})
	}
	if err == nil && len(stated.Columns) > 0 { // with none, they come from the table's own metadata
		e.WarnOf(lint.StaleTable(s, existing, stated))
	}
}
