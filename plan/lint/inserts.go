package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

// Writes finds the traps in what a statement stores in a table's columns.
func Writes(statement syntax.Statement, plan *logical.Plan) (traps []Trap) {
	if !slices.ContainsFunc(plan.Outputs, fillsTable) {
		return nil
	}
	from := originsOf(plan)
	for i, output := range plan.Outputs {
		if !fillsTable(output) {
			continue
		}
		w := write{Output: output, plan: plan, from: from, pos: statement.Position()}
		if insert, ok := statement.(*syntax.Insert); ok {
			w.body, w.pos = insert.Branches[i].Query.Body, insert.Branches[i].Target.Table.Pos
		}
		traps = slices.Concat(traps, w.swappedColumns(), w.lossyColumns())
	}
	return traps
}

// fillsTable reports whether an output goes to columns that were declared apart from its query.
func fillsTable(output logical.Output) bool {
	return output.Given != nil && !output.Target.Directory && !output.Target.Create && !output.Target.Deletes
}

// write is one output of a statement.
type write struct {
	logical.Output
	plan *logical.Plan
	from origins
	body syntax.QueryBody // of an INSERT, and otherwise nil
	pos  diag.Pos
}

// place is where the value for a column is written, as nearly as that is known.
func (w write) place(column int) diag.Pos {
	s, ok := w.body.(*syntax.Select)
	item := w.Given[column].Item
	if !ok || item == 0 || item > len(s.Items) || slices.ContainsFunc(s.Items[:item], isStar) {
		return w.pos
	}
	return s.Items[item-1].Expr.Position()
}

func isStar(item syntax.SelectItem) bool {
	_, star := item.Expr.(*syntax.Star)
	return star
}

// swappedColumns finds the values that go to one column and are named like another. That alone is common, as when id goes
// to parent_id. So the first column's namesake must be astray too, or the value's type must suit only its namesake.
func (w write) swappedColumns() []Trap {
	if _, literal := w.body.(*syntax.Values); literal || w.mirrors() {
		return nil
	}
	unmet, astray := map[string]int{}, map[string]bool{}
	for i, given := range w.Given {
		if name := w.Columns[i].Name; given.Name != name {
			unmet[name], astray[given.Name] = i, true
		}
	}
	var moves []string
	var pos diag.Pos
	for i, given := range w.Given {
		column := w.Columns[i]
		namesake, found := unmet[given.Name]
		if !found || given.Name == column.Name {
			continue
		}
		if t := given.Value.Type; astray[column.Name] || alike(t, w.declared(namesake)) && !alike(t, w.declared(i)) {
			moves, pos = append(moves, given.Name+" goes into "+column.Name), cmp.Or(pos, w.place(i))
		}
	}
	if moves == nil {
		return nil
	}
	return []Trap{{Name: "swapped-columns", Pos: pos, Message: fmt.Sprintf(
		"Columns are inserted by position, so in %s, %s. Put them in the table's order, or name them with AS if that is meant.",
		w.Target.Table.Name, sentence(moves))}}
}

// mirrors reports whether a table's own rows are added to it, as when each edge of a graph is given its reverse.
func (w write) mirrors() bool {
	return !w.Target.Overwrite && !slices.ContainsFunc(w.Given, func(given logical.Given) bool {
		scan := w.from.scanned[given.Value.Column].scan
		return scan == nil || scan.Table.Name != w.Target.Table.Name
	})
}

// declared is a column's type. That of a dynamic partition key is not the output's, which is always STRING.
func (w write) declared(column int) types.Type {
	table := w.Target.Table
	if key := column - len(table.Columns); key >= 0 {
		return table.PartitionKeys[len(w.Target.Static)+key].Type
	}
	return table.Columns[column].Type
}

func alike(a, b types.Type) bool {
	_, ok := types.CommonForUnion(a, b)
	return ok
}

// sentence joins the first few of some clauses.
func sentence(clauses []string) string {
	const most = 4
	if len(clauses) > most {
		clauses = append(clauses[:most-1:most-1], fmt.Sprintf("%d more like these", len(clauses)-most+1))
	}
	last := len(clauses) - 1
	if last == 0 {
		return clauses[0]
	}
	return strings.Join(clauses[:last], ", ") + " and " + clauses[last]
}
