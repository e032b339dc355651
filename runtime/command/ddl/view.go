package ddl

import (
	"maps"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/lint"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/format/serde"
)

// CreateView is CREATE VIEW.
func CreateView(e command.Env, s *syntax.CreateView) error {
	if s.OrReplace && s.IfNotExists {
		return command.Refuse("Can't combine IF NOT EXISTS and OR REPLACE.")
	}
	view, err := defineView(e, s)
	if err != nil {
		return err
	}
	if err := e.Tx.LockTables(view.Name); err != nil {
		return err
	}
	if err := e.CheckNewName(view.Name, s.Name.Pos); err != nil {
		return err
	}
	existing, err := command.Found(e.Tx.TableOfKind(view.Name, false))
	switch {
	case err != nil:
		return err
	case existing != nil && s.IfNotExists:
		if e.Rehearsing {
			e.WarnOf(lint.StaleView(s, existing, view))
		}
		return e.Dialect(s.Name.Pos).Allow(dialect.KeptView)
	case existing != nil && !s.OrReplace:
		return command.Refuse("Table already exists: %s", view.Name)
	case existing != nil:
		return replaceView(e, existing, view)
	}
	e.Tx.PutTable(view)
	return nil
}

func defineView(e command.Env, s *syntax.CreateView) (*catalog.Table, error) {
	view := NewTable(e, e.Qualify(s.Name), catalog.View)
	view.Format = serde.TextFile.Classes("")
	maps.Copy(view.Properties, s.Properties.Map())
	if s.Comment != "" {
		view.Properties[catalog.CommentProperty] = s.Comment
	}
	watched, text := bindingView(e, s.Name, s.As)
	query, err := watched.Binder().ViewQuery(view.Name, s.As.Query)
	if err != nil {
		return nil, err
	}
	columns := query.Plan.Outputs[0].Columns
	view.ViewText, view.ViewDatabase = text.String(), e.Database
	if len(s.Columns) > 0 && len(s.Columns) != len(columns) {
		return nil, diag.Semanticf(diag.ViewColumnCount, s.Name.Pos,
			"The number of columns produced by the SELECT clause does not match the number of column names specified by CREATE VIEW: %d and %d", len(columns), len(s.Columns))
	}
	for _, column := range columns {
		view.Columns = append(view.Columns, catalog.Column{Name: strings.ToLower(column.Name), Type: column.Type})
	}
	if err := CheckColumns(view); err != nil { // the query's own names must differ, too
		return nil, err
	}
	if len(s.Columns) > 0 {
		view.QueryColumns = command.ColumnNames(view.Columns)
	}
	for i, column := range s.Columns {
		view.Columns[i].Name, view.Columns[i].Comment = column.Name.Lower(), column.Comment
	}
	split := len(columns) - len(s.PartitionedOn)
	if split < 0 || !slices.Equal(command.ColumnNames(view.Columns[split:]), syntax.Lowered(s.PartitionedOn)) {
		return nil, diag.Semanticf(diag.ViewKeysNotLast, diag.Pos{}, "Rightmost columns in view output do not match PARTITIONED ON clause")
	}
	if split == 0 {
		return nil, diag.Semanticf(diag.ViewAllPartitioned, diag.Pos{}, "At least one non-partitioning column must be present in view")
	}
	view.Columns, view.PartitionKeys = view.Columns[:split:split], view.Columns[split:]
	e.Effects.AddView(view, query)
	return view, CheckColumns(view)
}

// replaceView gives a view a new query, and keeps its owner, properties and grants.
func replaceView(e command.Env, existing, view *catalog.Table) error {
	if existing.Kind != catalog.View {
		return diag.Semanticf(diag.NotAView, diag.Pos{}, "Existing table is not a view: %s", existing.Name)
	}
	partitions, err := e.Tx.PartitionNames(existing)
	if err != nil {
		return err
	}
	if len(partitions) > 0 && !command.SameColumns(existing.PartitionKeys, view.PartitionKeys) {
		return diag.Semanticf(diag.ViewHasPartitions, diag.Pos{},
			"Cannot replace a view with CREATE VIEW or REPLACE VIEW or ALTER VIEW AS SELECT if the view has partitions: %s", existing.Name)
	}
	properties := existing.Clone().Properties
	maps.Copy(properties, view.Properties)
	view.Properties, view.Owner, view.Created, view.Grants = properties, existing.Owner, existing.Created, existing.Grants
	e.Tx.PutTable(view)
	return nil
}
