package bind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
)

// maxViewDepth bounds views that read views.
const maxViewDepth = 200

func (b *binder) checkViewCycle(name catalog.TableName, pos diag.Pos) error {
	start := slices.Index(b.views, name)
	if start < 0 {
		return nil
	}
	var cycle []string
	for _, view := range b.views[start:] {
		cycle = append(cycle, view.String())
	}
	return diag.Semanticf(0, pos, "Recursive view %s detected (cycle: %s -> %[1]s)", name, strings.Join(cycle, " -> "))
}

// place is pos, unless that lies in a view's text, which the user cannot see: then it is where they named the view.
func (b *binder) place(pos diag.Pos) diag.Pos { return cmp.Or(b.viewPos, pos) }

// view binds a view's query anew, as the tables below it are today.
func (k *block) view(view *catalog.Table, ref *syntax.Table, alias string) (relation, error) {
	if ref.Sample != nil {
		return relation{}, diag.Semanticf(0, ref.Sample.Pos, "TABLESAMPLE needs a table, and %s is a view", view.Name)
	}
	if len(k.views) >= maxViewDepth {
		return relation{}, diag.Semanticf(0, ref.Pos, "Views are nested more than %d deep", maxViewDepth)
	}
	outerPos := k.viewPos
	k.views, k.viewPos = append(k.views, view.Name), k.place(ref.Pos)
	rows, err := k.viewRows(view)
	k.views, k.viewPos = k.views[:len(k.views)-1], outerPos
	if inner, ok := errors.AsType[*diag.Error](err); ok && outerPos == (diag.Pos{}) {
		placed := *inner
		placed.Kind, placed.Pos = diag.Semantic, ref.Pos
		placed.Message = fmt.Sprintf("%s in definition of VIEW %s", inner.Message, view.Name)
		return relation{}, &placed
	}
	if err != nil {
		return relation{}, err
	}
	node, columns := oneIDForEachName(k.ids, rows.node, rows.logicalColumns())
	k.bodies = append(k.bodies, View{view, node, columns})
	for i, column := range columns {
		rows.node, rows.columns[i].Column = node, column
	}
	return rows.as(k.ids, alias, nil)
}

func (b *binder) viewRows(view *catalog.Table) (result, error) {
	if view.ViewText == "" && b.List != nil {
		return b.listedRows(view)
	}
	statement, err := syntax.Parse(view.ViewText)
	if err != nil {
		return result{}, err
	}
	query, ok := statement.(*syntax.Query)
	if !ok {
		return result{}, diag.Semanticf(0, diag.Pos{}, "The text is not a query")
	}
	rows, err := b.query(query, frame{database: cmp.Or(view.ViewDatabase, view.Name.Database)})
	if err != nil {
		return result{}, err
	}
	declared := view.AllColumns()
	if len(rows.columns) != len(declared) || strings.Contains(view.ViewText, "*") {
		if rows.columns, err = originalColumns(rows.columns, view); err != nil {
			return result{}, err
		}
	}
	for i, column := range declared {
		rows.columns[i].Name, rows.columns[i].partitionKey = column.Name, false
	}
	return rows, nil
}

// originalColumns picks a view's columns by name, since a table under its * may have gained, lost or moved some.
func originalColumns(now []resultColumn, view *catalog.Table) ([]resultColumn, error) {
	names := lists.Map(view.AllColumns(), func(column catalog.Column) string { return column.Name })
	if len(view.QueryColumns) == len(names) {
		names = view.QueryColumns
	}
	byName := make(map[string][]resultColumn, len(now))
	for _, column := range now {
		name := lastingName(column.Name)
		byName[name] = append(byName[name], column)
	}
	picked := make([]resultColumn, len(names))
	for i, name := range names {
		left := byName[lastingName(name)]
		switch {
		case len(left) > 0:
			picked[i], byName[lastingName(name)] = left[0], left[1:]
		case len(now) == len(names): // a column was only renamed
			return now, nil
		default:
			return nil, diag.Semanticf(diag.InvalidColumn, diag.Pos{}, "Invalid column reference '%s'", name)
		}
	}
	return picked, nil
}

// lastingName leaves the position out of a name such as _c3, which changes as a * before it grows.
func lastingName(name string) string {
	if stem := strings.TrimRight(name, "0123456789"); stem == "_c" {
		return stem
	}
	return name
}
