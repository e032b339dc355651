package bind

import (
	"slices"
	"strconv"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

// Insert binds an INSERT or a multi-insert.
func (env Env) Insert(insert *syntax.Insert) (*Statement, error) {
	b, f := env.start()
	f, err := f.with(insert.With)
	if err != nil {
		return nil, err
	}
	if insert.From != nil {
		k := b.newBlock(f, scope{})
		if s, ok := insert.Branches[0].Query.Body.(*syntax.Select); ok {
			k.hints = s.Hints
		}
		from, err := k.from(insert.From)
		if err != nil {
			return nil, err
		}
		f.common = &commonInput{b.newShare(from.node), from.scope}
	}
	outputs := make([]logical.Output, len(insert.Branches))
	for i, branch := range insert.Branches {
		if outputs[i], err = b.branch(branch, f); err != nil {
			return nil, err
		}
		for _, earlier := range outputs[:i] {
			if collide(earlier.Target, outputs[i].Target) {
				if err := b.checkRepeated(earlier.Target, outputs[i].Target, branch.Target.Pos); err != nil {
					return nil, err
				}
			}
		}
	}
	return b.finish(outputs...), nil
}

// checkRepeated refuses a second write to a folder if one would undo the other. Hive refuses any, but to an Iceberg table.
func (b *binder) checkRepeated(earlier, later *logical.Target, pos diag.Pos) error {
	if earlier.Overwrite || later.Overwrite {
		return diag.Semanticf(diag.RepeatedOutput, pos, "The same output cannot be present multiple times: %s", targetName(later))
	}
	return b.dialect(pos).AllowIf(b.Catalog.Capabilities(later.Table).PartitionColumns == nil, dialect.RepeatedTarget)
}

// collide reports whether two branches write the very same folder.
func collide(a, b *logical.Target) bool {
	if a == nil || b == nil || a.Directory != b.Directory {
		return false
	}
	if a.Directory {
		return a.Table.Location == b.Table.Location
	}
	return a.Table.Name == b.Table.Name && slices.Equal(a.Static, b.Static) && len(a.Static) == len(a.Table.PartitionKeys)
}

func targetName(target *logical.Target) string {
	switch {
	case target.Directory:
		return target.Table.Location
	case len(target.Static) > 0:
		return target.Table.Name.String() + "@" + catalog.PartitionName(target.Table.PartitionKeys, target.Static)
	}
	return target.Table.Name.String()
}

func (b *binder) branch(branch syntax.InsertBranch, f frame) (logical.Output, error) {
	if branch.Target != nil && branch.Target.Directory == nil {
		return b.intoTable(branch.Target, branch.Query, f)
	}
	rows, err := b.outermost(branch.Query, f)
	if err != nil {
		return logical.Output{}, err
	}
	if branch.Target == nil {
		return b.printed(rows), nil
	}
	storage, err := b.Catalog.Directory(branch.Target.Directory)
	if err != nil {
		return logical.Output{}, err
	}
	storage.Columns = rows.schema()
	for i := range storage.Columns {
		column := &storage.Columns[i]
		column.Name = "_col" + strconv.Itoa(i)
		if column.Type.Kind == types.VoidKind {
			column.Type = types.String
		}
	}
	target := &logical.Target{
		Table: &catalog.Table{Storage: storage}, Directory: true, Local: branch.Target.Directory.Local, Overwrite: true,
	}
	return b.write(rows.node, rows.refs(), target, branch.Target.Pos)
}

func (b *binder) intoTable(written *syntax.Target, query *syntax.Query, f frame) (logical.Output, error) {
	target, err := b.tableTarget(written, f)
	if err != nil {
		return logical.Output{}, err
	}
	slots := writtenColumns(target)
	given, err := givenColumns(written, target, slots)
	fixed := make([]*eval.Expr, len(slots))
	if err == nil && b.Catalog.Capabilities(target.Table).PartitionColumns != nil {
		fixed, given, err = b.fixedColumns(written, target.Table, given)
	}
	if err != nil {
		return logical.Output{}, err
	}
	var rows result
	if values, ok := query.Body.(*syntax.Values); ok && query.Limit == nil && len(values.Rows[0]) == len(given) {
		columns := make([]catalog.Column, len(given))
		for i, slot := range given {
			columns[i] = slots[slot]
		}
		rows, err = b.valuesFor(values, target.Table, columns)
	} else {
		rows, err = b.outermost(query, f)
	}
	if err != nil {
		return logical.Output{}, err
	}
	if len(rows.columns) != len(given) {
		return logical.Output{}, columnCountError(written, target, len(given), len(rows.columns))
	}
	values := fixed
	for i, slot := range given {
		values[slot] = rows.columns[i].Ref()
		if err := b.allowStore(values[slot].Type, slots[slot].Type, written.Table.Pos); err != nil {
			return logical.Output{}, err
		}
	}
	for i, column := range slots {
		if values[i] == nil {
			e, err := defaultValue(target.Table, column)
			if err == nil {
				values[i], err = b.Expr(e, nil)
			}
			if err != nil {
				return logical.Output{}, err
			}
		}
	}
	output, err := b.write(rows.node, values, target, written.Table.Pos)
	if err != nil {
		return output, err
	}
	for i, slot := range given {
		output.Given[slot].Name, output.Given[slot].Item = rows.columns[i].Name, i+1
	}
	return output, nil
}

// writtenColumns lists what each row must supply: the table's columns, then its dynamic partition keys as text.
func writtenColumns(target *logical.Target) []catalog.Column {
	columns := slices.Clone(target.Table.Columns)
	for _, key := range target.Table.PartitionKeys[len(target.Static):] {
		columns = append(columns, catalog.Column{Name: key.Name, Type: types.String})
	}
	return columns
}

// givenColumns returns, for each column of the query, its position among the slots.
func givenColumns(written *syntax.Target, target *logical.Target, slots []catalog.Column) ([]int, error) {
	var given []int
	names := make([]string, len(slots))
	free := make(map[string]int, len(slots))
	for i, slot := range slots {
		names[i], free[slot.Name] = slot.Name, i
		if written.Columns == nil {
			given = append(given, i)
		}
	}
	for _, name := range written.Columns {
		slot, found := free[name.Lower()]
		switch {
		case found:
			delete(free, name.Lower())
			given = append(given, slot)
		case slices.Contains(names, name.Lower()):
			return nil, diag.Semanticf(diag.DuplicateColumn, name.Pos,
				"Duplicate column name detected in %s table schema specification: %s", target.Table.Name, name.Name)
		default:
			err := diag.Semanticf(0, name.Pos,
				"'%s' in insert schema specification is not found among regular columns of %s nor dynamic partition columns",
				name.Name, target.Table.Name)
			return nil, err.Suggest(name.Lower(), names)
		}
	}
	return given, nil
}

func columnCountError(written *syntax.Target, target *logical.Target, want, got int) error {
	err := diag.Semanticf(diag.TargetMismatch, written.Table.Pos,
		"Cannot insert into target table because column number/types are different '%s': "+
			"Table %s has %d columns, but query has %d columns.", written.Table.Name, target.Table.Name, want, got)
	switch static := len(target.Static); {
	case written.Columns != nil:
		err.Message = "Expected " + strconv.Itoa(want) + " columns for " + target.Table.Name.String() +
			"; select produces " + strconv.Itoa(got) + " columns"
	case static < len(target.Table.PartitionKeys) && got < want:
		return err.WithHint("The values of dynamic partition columns come last in the select list.")
	case static > 0 && got == want+static:
		return err.WithHint("Leave out of the select list the partition columns to which PARTITION gives a value.")
	}
	return err
}

// write converts the values to the types of the target's columns, and enforces the table's constraints on them.
func (b *binder) write(input logical.Node, values []*eval.Expr, target *logical.Target, pos diag.Pos) (logical.Output, error) {
	p := b.newProjection(input)
	output := logical.Output{Target: target}
	for i, column := range writtenColumns(target) {
		e, err := eval.CastTo(values[i], column.Type)
		if err != nil {
			return logical.Output{}, conversionError(values[i].Type, column, pos)
		}
		output.Columns, output.Given = append(output.Columns, p.add(column.Name, e)), append(output.Given, logical.Given{Value: values[i]})
	}
	checks, err := b.constraintChecks(target.Table, output.Columns)
	output.Input = filter(p.orInput(), checks)
	return output, err
}

func conversionError(from types.Type, column catalog.Column, pos diag.Pos) error {
	return diag.Semanticf(diag.TargetMismatch, pos, "Cannot insert into target table because column number/types are different: "+
		"Cannot convert column %s from %s to %s.", column.Name, from, column.Type)
}
