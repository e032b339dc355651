package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

// This file finds the extensions that only names and types reveal. Package lint finds those that show in the text.

// allowCall gates the arguments of a call that the user wrote.
func (c clause) allowCall(call *syntax.Call, args []*eval.Expr) error {
	if f := c.function(call); !c.dialect(call.Pos).Gated() || f == nil || f != functions.Find(call.Name) {
		return nil
	}
	return c.allowArguments(call.Pos, call.Name, lists.Map(args, c.knownValue))
}

// allowArguments gates the arguments of a built-in function or operator.
func (b *binder) allowArguments(pos diag.Pos, name string, args []*eval.Expr) (err error) {
	d := b.dialect(pos)
	if !d.Gated() || slices.ContainsFunc(args, func(arg *eval.Expr) bool { return arg.Type.IsUnknown() }) {
		return nil
	}
	for i, arg := range args {
		e := dialect.Argument{Function: name, Index: i, Arity: len(args), Kind: arg.Type.Kind, Constant: arg.Kind == eval.ConstantKind}.Extension()
		err = cmp.Or(err, d.AllowIf(e != nil, e))
	}
	e := combination(name, lists.Map(args, func(arg *eval.Expr) types.Type { return arg.Type }))
	return cmp.Or(err, d.AllowIf(e != nil, e), d.AllowIf(name == "stack" && stacksDiffer(args), dialect.MixedStack))
}

// stacksDiffer reports whether one of the columns that stack(rows, …) makes has values of two types.
func stacksDiffer(args []*eval.Expr) bool {
	if len(args) < 2 || args[0].Kind != eval.ConstantKind || args[0].Value.Int < 1 {
		return false
	}
	values := args[1:]
	columns := make([]types.Type, (len(values)-1)/int(args[0].Value.Int)+1)
	for i, value := range values {
		switch column := &columns[i%len(columns)]; {
		case column.Kind == types.VoidKind:
			*column = value.Type
		case value.Type.Kind != types.VoidKind && !sameType(*column, value.Type):
			return true
		}
	}
	return false
}

// combination is the extension that arguments of these types are together, or nil.
func combination(name string, args []types.Type) *dialect.Extension {
	if name == "posexplode" && len(args) == 1 && args[0].Kind == types.MapKind {
		return dialect.PositionsOfMap
	}
	isVoid := func(t types.Type) bool { return t.Kind == types.VoidKind }
	if (name == eval.And || name == eval.Or || name == eval.Not) && slices.ContainsFunc(args, isVoid) {
		return dialect.NonBooleanTerm
	}
	if len(args) < 2 {
		return nil
	}
	first, second := args[0], args[1]
	switch {
	case name == eval.Index && first.Kind == types.ArrayKind && !types.Implicit(second, types.Int),
		name == eval.Index && first.Kind == types.MapKind && second.IsNumeric() && !types.Implicit(second, first.Key()):
		return dialect.WideIndex
	case name == eval.When && first.Kind == types.VoidKind:
		return dialect.NullCondition
	case name == "nullif" && isVoid(first):
		return dialect.NullIfOfNull
	case (name == "array_contains" || name == "array_remove") && first.Kind == types.ArrayKind && !sameElement(first.Element(), second):
		return dialect.OtherElementType
	case (name == "lag" || name == "lead") && second.Kind != types.IntKind:
		return dialect.WideOffset
	case name == "between" && first.IsComplex():
		return dialect.ComplexOrder
	case name == "case" && casesDiffer(args):
		return dialect.MixedCases
	case complexesDiffer(alternatives(name, args)):
		return dialect.MixedComplexTypes
	}
	return nil
}

// sameElement reports whether array_contains takes two types for one.
func sameElement(a, b types.Type) bool {
	return a.Kind == b.Kind && (a.Kind != types.DecimalKind || a.Equal(b))
}

// casesDiffer reports whether CASE x WHEN … looks for a value that has no type in common with x.
func casesDiffer(args []types.Type) bool {
	for i := 1; i+1 < len(args); i += 2 {
		if _, ok := types.Common(args[0], args[i]); !ok {
			return true
		}
	}
	return false
}

// alternatives lists those of a call's arguments that must come to one type.
func alternatives(name string, args []types.Type) (results []types.Type) {
	switch name {
	case eval.Coalesce, eval.In, "nvl", "array", "array_union":
		return args
	case "case":
		return alternatives(eval.When, args[1:])
	case eval.When, "if", "map":
		for i, t := range args {
			if i%2 == 1 || i == len(args)-1 {
				results = append(results, t)
			}
		}
	}
	return results
}

// complexesDiffer reports whether there are complex types that Hive does not widen to one. It widens only a struct's fields.
func complexesDiffer(list []types.Type) bool {
	first := slices.IndexFunc(list, types.Type.IsComplex)
	return slices.ContainsFunc(list, func(t types.Type) bool {
		if t.Kind == types.StructKind {
			return !slices.EqualFunc(t.Fields, list[first].Fields, func(a, b types.Field) bool { return strings.EqualFold(a.Name, b.Name) })
		}
		return t.IsComplex() && !sameType(t, list[first])
	})
}

func sameType(a, b types.Type) bool { return a.Lowered().Equal(b.Lowered()) }

// allowComparison gates the operands of a comparison, before a literal takes the other side's type.
func (c clause) allowComparison(e *syntax.Binary, left, right *eval.Expr) error {
	d, equality := c.dialect(e.Pos), e.Op == syntax.Equal || e.Op == syntax.NullSafeEqual
	switch complexes := left.Type.IsComplex() && right.Type.IsComplex(); {
	case !d.Gated():
		return nil
	case equality && c.joinKeys:
		return d.AllowIf(c.name == "ON" && c.scope.sourcesDiffer(left, right) && keysDiffer(left.Type, right.Type), dialect.MixedJoinKeys)
	case left.Type.IsComplex() && right.Type.Kind == types.VoidKind, right.Type.IsComplex() && left.Type.Kind == types.VoidKind:
		return d.Allow(dialect.ComplexBesideNull)
	case complexes && (equality || e.Op == syntax.NotEqual):
		return cmp.Or(d.Allow(dialect.ComplexEquality), d.AllowIf(complexesDiffer([]types.Type{left.Type, right.Type}), dialect.MixedComplexTypes))
	case complexes:
		return d.Allow(dialect.ComplexOrder)
	case !settings.Strict(settings.StrictTypeSafety, c.Settings):
		return nil
	}
	if right.Type.IsExact() {
		left, right = right, left
	}
	return d.AllowIf(left.Type.Kind == types.BigIntKind && left.Kind == eval.ConstantKind && right.Type.Kind == types.StringKind,
		dialect.TextBesideBigint)
}

// keysDiffer reports whether Hive has no one type to shuffle the two sides of a join by.
func keysDiffer(a, b types.Type) bool {
	kinds := []types.Kind{a.Kind, b.Kind}
	return a.Kind != b.Kind && !slices.Contains(kinds, types.VoidKind) &&
		(slices.Contains(kinds, types.BooleanKind) || slices.Contains(kinds, types.BinaryKind))
}

// sourcesDiffer reports whether two expressions read columns, and no table gives columns to both.
func (s scope) sourcesDiffer(a, b *eval.Expr) bool {
	left, right := a.Columns(), b.Columns()
	gives := func(table *source, columns []eval.ColumnID) bool {
		return slices.ContainsFunc(table.fields, func(f *field) bool { return f.expr != nil && slices.Contains(columns, f.expr.Column) })
	}
	return len(left) > 0 && len(right) > 0 && !slices.ContainsFunc(s.sources, func(table *source) bool { return gives(table, left) && gives(table, right) })
}

// allowWindow gates a call's window, with the named ones that it extends filled in.
func (c clause) allowWindow(call *syntax.Call, over *syntax.Window, spec *logical.Window) error {
	d := c.dialect(call.Pos)
	if !d.Gated() {
		return nil
	}
	f, frameless := c.function(call).(*functions.Window)
	frameless = frameless && !strings.HasSuffix(call.Name, "_value")
	frame := cmp.Or(over.Frame, &syntax.Frame{Range: true})
	bounded := frame.Start.Kind != syntax.UnboundedPreceding || frame.End.Kind != syntax.UnboundedFollowing
	order := lists.Map(spec.OrderBy, func(key eval.SortKey) *eval.Expr { return key.Expr })
	hasMap := slices.ContainsFunc(slices.Concat(spec.PartitionBy, order), func(key *eval.Expr) bool { return key.Type.Contains(types.MapKind) })
	complexOrder := slices.ContainsFunc(order, func(key *eval.Expr) bool { return key.Type.IsComplex() })
	return cmp.Or(
		d.AllowIf(frameless && over.Frame != nil && bounded, dialect.NeedlessFrame),
		d.AllowIf(frameless && f.IgnoresArgs && len(call.Args) > 0, dialect.RankArguments),
		d.AllowIf(hasMap, dialect.MapAsWindowKey),
		d.AllowIf(!frameless && !hasMap && frame.Range && complexOrder, dialect.ComplexRangeKey),
		d.AllowIf(c.correlated, dialect.CorrelatedWindow),
		c.allowAliases(&syntax.Call{Args: call.Args, Over: over}))
}

// allowAliases gates the names in a window that only the select list gives.
func (c clause) allowAliases(window syntax.Expr) (err error) {
	syntax.Walk(window, func(e syntax.Expr) bool {
		if column, ok := e.(*syntax.Column); ok {
			name := strings.ToLower(column.Name)
			onlyAlias := c.aliases[name] != nil && !slices.Contains(c.scope.columnNames(), name)
			err = cmp.Or(err, c.dialect(column.Pos).AllowIf(onlyAlias, dialect.AliasInWindow))
		}
		_, qualified := e.(*syntax.Field)
		return !qualified
	})
	return err
}

// allowAggregate gates the call of an aggregate in a grouped block.
func (c clause) allowAggregate(call *syntax.Call, args []*eval.Expr) error {
	ofKey := c.group.node.Sets != nil && slices.ContainsFunc(args, func(arg *eval.Expr) bool {
		_, isKey := c.group.keys.get(arg)
		return isKey && !slices.ContainsFunc(c.where, func(term *eval.Expr) bool { return fixes(term, arg) })
	})
	return cmp.Or(c.dialect(call.Pos).AllowIf(ofKey, dialect.KeyInAggregate), c.allowCall(call, args))
}

// fixes reports whether a term of WHERE equates e with a constant, which Hive's optimizer then puts in its place.
func fixes(term, e *eval.Expr) bool {
	return (term.IsCall(eval.Equal) || term.IsCall(eval.In)) && len(term.Args) == 2 && slices.ContainsFunc(term.Args, e.Equal) &&
		slices.ContainsFunc(term.Args, func(arg *eval.Expr) bool { return len(arg.Columns()) == 0 })
}

// allowHaving gates HAVING in a correlated subquery. Hive 3.1 joins to its groups, so they must have the correlated columns.
func (k *block) allowHaving(having syntax.Expr) error {
	if having == nil || !k.correlated || k.group == nil {
		return nil
	}
	own := map[eval.ColumnID]bool{}
	for _, column := range k.input.Columns() {
		own[column.ID] = true
	}
	isOuter := func(id eval.ColumnID) bool { return !own[id] }
	ungrouped := k.group.node.Keys != nil && slices.ContainsFunc(k.where, func(term *eval.Expr) bool {
		return slices.ContainsFunc(term.Columns(), isOuter) && !lists.All(substitute(term, &k.group.keys).Columns(), isOuter)
	})
	return k.dialect(having.Position()).AllowIf(k.scalar || ungrouped, dialect.CorrelatedHaving)
}

// allowSourceNames gates the bare names in a WHEN NOT MATCHED clause that the target has too.
func (c *change) allowSourceNames(both scope, when syntax.MergeClause) (err error) {
	for _, e := range append([]syntax.Expr{when.Condition}, when.Values...) {
		syntax.Walk(e, func(e syntax.Expr) bool {
			if column, ok := e.(*syntax.Column); ok {
				_, ambiguous := both.find(strings.ToLower(column.Name), column.Pos)
				err = cmp.Or(err, c.dialect(column.Pos).AllowIf(ambiguous != nil, dialect.AmbiguousInMerge))
			}
			_, qualified := e.(*syntax.Field)
			return !qualified
		})
	}
	return err
}

// allowOuterRead gates a reference to the query around this clause, from a clause that lies so many subqueries deeper.
func (c clause) allowOuterRead(depth int, pos diag.Pos) error {
	c.correlated = true
	switch d := c.dialect(pos); {
	case depth > 0 && d.Quiet().Has(dialect.HidesFarQueries):
		return diag.Semanticf(diag.InvalidTableOrColumn, pos, "Invalid table alias or column reference: %s", dialect.HidesFarQueries.Summary).
			WithHint("%s", dialect.HidesFarQueries.Fix)
	case depth > 0:
		return d.Allow(dialect.DeepCorrelation)
	case c.nested:
		return d.Allow(dialect.NestedCorrelation)
	case c.joinKeys:
		return d.Allow(dialect.CorrelationInOn)
	default:
		return d.AllowIf(c.name != "WHERE", dialect.CorrelationOutsideWhere)
	}
}

// allowSample gates a sample of whole pieces of files, which needs an input format that is not the default of Hive 4.
func (b *binder) allowSample(sample *syntax.Sample) error {
	bySize := sample.Kind == syntax.SamplePercent || sample.Kind == syntax.SampleBytes
	return b.dialect(sample.Pos).AllowIf(bySize && !strings.Contains(b.Settings["hive.tez.input.format"], "Combine"), dialect.SampleBySize)
}

// allowStore gates the conversion of a value to its column's type.
func (b *binder) allowStore(from, to types.Type, pos diag.Pos) error {
	return cmp.Or(b.checkTimeCast(from, to, pos), b.dialect(pos).AllowIf(to.IsComplex() && !sameType(from, to), dialect.ComplexConversion))
}

// AllowTable gates any use of a table's rows.
func AllowTable(d dialect.Dialect, values settings.Values, table *catalog.Table) error {
	if !d.Gated() || !table.Enabled(catalog.Transactional) {
		return nil
	}
	return d.AllowIf(!HasTransactionManager(values), dialect.NoTransactionManager)
}

// HasTransactionManager reports whether Hive would run transactions with these settings.
func HasTransactionManager(values settings.Values) bool {
	return settings.SupportConcurrency.Get(values) && strings.HasSuffix(settings.TransactionManager.Get(values), ".DbTxnManager")
}
