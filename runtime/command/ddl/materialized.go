package ddl

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/table/kinds"
)

// RewriteProperty says whether queries may be rewritten to read a materialized view. None ever is, so it is only recorded.
const RewriteProperty = "rewriting.enabled"

// CreateMaterialized binds CREATE MATERIALIZED VIEW, as [CreateAs] does a table.
func CreateMaterialized(e command.Env, s *syntax.CreateMaterializedView, onlyExplain bool) (*bind.Statement, error) {
	if err := e.Dialect(s.Pos).AllowIf(len(s.PartitionedOn)+len(s.ClusteredOn)+len(s.SortedOn) > 0 && s.StoredBy == nil, dialect.ArrangedMaterialized); err != nil {
		return nil, err
	}
	create := &syntax.CreateTable{
		Stmt: s.Stmt, IfNotExists: s.IfNotExists, Name: s.Name, Comment: s.Comment, Storage: s.Storage, As: s.As.Query,
		PartitionSpec: s.PartitionSpec,
	}
	create.PartitionedBy.Columns = lists.Map(s.PartitionedOn, func(key syntax.Ident) syntax.ColumnDef { return syntax.ColumnDef{Name: key} })
	if s.StoredAs == nil && s.RowFormat == nil && s.StoredBy == nil {
		create.StoredAs = &syntax.FileFormat{Name: syntax.Ident{Name: "orc"}}
	}
	watched, text := bindingView(e, s.Name, s.As)
	bound, err := CreateAs(watched, create, onlyExplain)
	if bound == nil {
		return nil, err
	}
	for _, table := range bound.Reads {
		if table.Temporary {
			return nil, command.Refuse("View definition references temporary table %s", table.Name)
		}
	}
	if !s.DisableRewrite {
		if err := allowRewrite(e.Dialect(s.Pos), bound.Reads); err != nil {
			return nil, err
		}
	}
	target := bound.Plan.Outputs[0].Target
	view := target.Table
	view.Kind, view.ViewText, view.ViewDatabase = catalog.MaterializedView, text.String(), e.Database
	delete(view.Properties, ExternalProperty)
	if err := cmp.Or(judgeKind(e, nil, view), recordArrangement(s, view)); err != nil {
		return nil, err
	}
	if s.Location == nil {
		if view.Location, err = managedLocation(e, view, view.Name, view.Location); err != nil {
			return nil, err
		}
	}
	target.Can = kinds.Capabilities(view)
	view.Properties[RewriteProperty] = strconv.FormatBool(!s.DisableRewrite)
	return bound, nil
}

// allowRewrite gates the rewriting of a materialized view that reads the tables.
func allowRewrite(d dialect.Dialect, reads []*catalog.Table) error {
	for _, table := range reads {
		switch {
		case table.Kind == catalog.View || kinds.Capabilities(table).Transactional:
		case d.Quiet().Has(dialect.RefusesRewriteOfPlainTable):
			return diag.Semanticf(0, diag.Pos{}, "Automatic rewriting for materialized view cannot be enabled, as %s is not transactional", table.Name).
				WithHint("%s", dialect.RefusesRewriteOfPlainTable.Fix)
		default:
			return d.Allow(dialect.RewriteOfPlainTable)
		}
	}
	return nil
}

// recordArrangement keeps CLUSTERED, DISTRIBUTED and SORTED ON in Hive's properties. They are only recorded.
func recordArrangement(s *syntax.CreateMaterializedView, view *catalog.Table) error {
	for property, names := range map[string][]syntax.Ident{
		"materializedview.distribute.columns": slices.Concat(s.ClusteredOn, s.DistributedOn),
		"materializedview.sort.columns":       slices.Concat(s.ClusteredOn, s.SortedOn),
	} {
		if len(names) == 0 {
			continue
		}
		text, err := json.Marshal(syntax.Lowered(names))
		if err := cmp.Or(err, command.RequireColumns(view.Columns, names)); err != nil {
			return err
		}
		view.Properties[property] = string(text)
	}
	return nil
}

// RebuildMaterialized binds ALTER MATERIALIZED VIEW … REBUILD.
func RebuildMaterialized(e command.Env, s *syntax.AlterTable, _ bool) (*bind.Statement, error) {
	view, err := e.RequireTable(s.Name)
	if err == nil {
		err = requireMaterialized(view, s.Name)
	}
	if err != nil {
		return nil, err
	}
	return e.Binder().Rebuild(view)
}

func requireMaterialized(view *catalog.Table, name syntax.Name) error {
	if view.Kind != catalog.MaterializedView {
		return diag.Semanticf(0, name.Pos, "%s is not a materialized view", view.Name)
	}
	return nil
}

func alterMaterialized(e command.Env, s *syntax.AlterTable) error {
	rewrite, ok := s.Action.(*syntax.SetRewrite)
	if !ok {
		return command.Refuse("ALTER MATERIALIZED VIEW takes only REBUILD, ENABLE REWRITE and DISABLE REWRITE")
	}
	view, err := e.LockedTable(s.Name)
	if err == nil {
		err = requireMaterialized(view, s.Name)
	}
	if err != nil {
		return err
	}
	if rewrite.Enable {
		bound, err := e.Binder().Rebuild(view)
		if err == nil {
			err = allowRewrite(e.Dialect(s.Pos), bound.Reads)
		}
		if err != nil {
			return err
		}
	}
	view.Properties[RewriteProperty] = strconv.FormatBool(rewrite.Enable)
	e.Tx.PutTable(view)
	return nil
}
