package bind

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

const (
	groupingIDName  = "grouping__id"
	maxGroupingKeys = 64 // the bits of GROUPING__ID
	maxCubeKeys     = 16
)

// grouping is a block's Aggregate while it is being built.
type grouping struct {
	node       logical.Aggregate
	keys       exprMap[*eval.Expr] // to the key's output
	positions  map[eval.ColumnID]int
	spellings  []string // of each key
	twins      bool     // two keys are the same expression, and only their spellings tell them apart
	calls      exprMap[*eval.Expr]
	subqueries subqueryList              // in keys and in aggregates' arguments
	mentions   map[eval.ColumnID]mention // of columns of FROM, outside aggregates
}

type mention struct {
	name string
	pos  diag.Pos
}

// aggregates reports whether the block calls an aggregate function.
func (k *block) aggregates(s *syntax.Select, ordering syntax.Ordering) bool {
	exprs := []syntax.Expr{s.Having, s.Qualify}
	for _, item := range s.Items {
		exprs = append(exprs, item.Expr)
	}
	for _, key := range k.writtenKeys(ordering) {
		exprs = append(exprs, key.written.Expr)
	}
	for _, named := range s.Windows {
		exprs = append(exprs, syntax.Operands(&syntax.Call{Over: named.Window})...)
	}
	return slices.ContainsFunc(exprs, k.holdsAggregate)
}

func (k *block) holdsAggregate(e syntax.Expr) (found bool) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		if call, ok := e.(*syntax.Call); ok && call.Over == nil && !found {
			_, found = k.function(call).(*functions.Aggregate)
			found = found || call.WithinGroup != nil || call.Distinct && k.binderOf(call).IsUnknown(call.Name, nil)
		}
		return !found
	})
	return found
}

// groupBy binds the keys. Without the clause, all rows are one group.
func (k *block) groupBy(by *syntax.GroupBy, items []item) error {
	g := &grouping{positions: map[eval.ColumnID]int{}, mentions: map[eval.ColumnID]mention{}}
	k.group = g
	if by == nil {
		return nil
	}
	var all []int
	for _, written := range by.Keys {
		key, written, err := k.groupKey(written, items)
		if err != nil {
			return err
		}
		// Where keys can be left out, one that is repeated is a key of its own.
		if _, found := g.keys.get(key); !found || by.Rollup || by.Cube || by.Sets != nil {
			all = append(all, k.addKey(key, written))
		}
	}
	var err error
	switch {
	case by.Rollup:
		g.node.Sets = rollup(all)
	case by.Cube && len(all) > maxCubeKeys:
		return diag.Semanticf(diag.TooManyGroupingColumns, by.Pos,
			"CUBE of %d keys has too many grouping sets; the limit is %d keys", len(all), maxCubeKeys)
	case by.Cube:
		g.node.Sets = cube(all)
	case by.Sets != nil:
		g.node.Sets, err = k.groupingSets(by, items)
	}
	if err != nil || g.node.Sets == nil {
		return err
	}
	if len(g.node.Keys) > maxGroupingKeys {
		return diag.Semanticf(diag.TooManyGroupingColumns, by.Pos, "Grouping sets size cannot be greater than %d", maxGroupingKeys)
	}
	g.node.GroupingID = k.ids.New(groupingIDName, types.BigInt)
	return k.dialect(by.Pos).AllowIf(!settings.MapAggr.Get(k.Settings), dialect.SetsWithoutMapAggregation)
}

// groupKey binds a key, and returns what it stands for if it is a position in the select list.
func (k *block) groupKey(written syntax.Expr, items []item) (*eval.Expr, syntax.Expr, error) {
	c := k.clause("GROUP BY")
	c.subqueries = &k.group.subqueries
	if settings.GroupByPositionAlias.Get(k.Settings) || settings.GroupByOrderByPositionAlias.Get(k.Settings) {
		it, err := position(written, items, diag.BadGroupByPosition, "Group By")
		if err != nil {
			return nil, nil, err
		}
		if it != nil {
			key, err := c.item(*it)
			return key, it.written, err
		}
	}
	key, err := c.expr(written)
	isAlias := func(it item) bool {
		return strings.EqualFold(it.name, columnName(written)) && !strings.EqualFold(it.name, columnName(it.written))
	}
	if unknown, ok := errors.AsType[*diag.Error](err); ok && unknown.Code == diag.InvalidTableOrColumn && slices.ContainsFunc(items, isAlias) {
		return nil, nil, unknown.WithHint("GROUP BY cannot use an alias of the select list. Repeat its expression.")
	}
	return key, written, err
}

// addKey returns the new key's position.
func (k *block) addKey(key *eval.Expr, written syntax.Expr) int {
	g := k.group
	_, repeated := g.keys.get(key)
	output := k.ids.New(strings.ToLower(columnName(written)), key.Type)
	g.keys.add(key, output.Ref())
	g.positions[output.ID], g.spellings, g.twins = len(g.node.Keys), append(g.spellings, spelling(written)), g.twins || repeated
	g.node.Keys, g.node.KeyOutputs = append(g.node.Keys, key), append(g.node.KeyOutputs, output)
	return len(g.node.Keys) - 1
}

func (g *grouping) apply(input logical.Node) logical.Node {
	g.node.Input = g.subqueries.apply(input)
	return &g.node
}

// grouped binds an expression and, after GROUP BY, makes it read the groups.
func (c clause) grouped(written syntax.Expr) (*eval.Expr, error) {
	e, err := c.expr(written)
	if err != nil {
		return nil, err
	}
	return c.regroup(e)
}

// regroup makes an expression over the columns of FROM read the keys, if the clause comes after GROUP BY.
func (c clause) regroup(e *eval.Expr) (*eval.Expr, error) {
	if !c.overGroups {
		return e, nil
	}
	if output, found := c.group.keys.get(e); found && c.group.node.Sets != nil {
		return output, nil // even a constant is NULL in the sets that leave it out
	}
	e = substitute(e, &c.group.keys)
	var err error
	eachColumn(e, func(column *eval.Expr) {
		if m, found := c.group.mentions[column.Column]; found && err == nil {
			err = c.ungrouped(m)
		}
	})
	return e, err
}

func (c clause) ungrouped(m mention) error {
	if c.aliasRule == aliasesFirst {
		return diag.Semanticf(diag.InvalidTableOrColumn, m.pos,
			"Invalid table alias or column reference '%s': it is neither selected nor a GROUP BY key", m.name)
	}
	err := diag.Semanticf(diag.NotInGroupBy, m.pos, "Expression not in GROUP BY key '%s'", m.name)
	if slices.ContainsFunc(c.group.node.Keys, func(key *eval.Expr) bool { return key.Kind == eval.ConstantKind && key.Type.IsInteger() }) {
		return err.WithHint("A number in GROUP BY is a constant, unless you set %s=true.", settings.GroupByPositionAlias.Name)
	}
	return err.WithHint("Add %s to GROUP BY, or put it in an aggregate such as max(%[1]s).", m.name)
}

// aggregate binds a call of an aggregate function to an output of the block's Aggregate.
func (c clause) aggregate(call *syntax.Call) (*eval.Expr, error) {
	if !c.overGroups {
		// In the WHERE of a subquery in HAVING, an aggregate is of the enclosing query's groups.
		if c.outer != nil && c.outer.overGroups && !c.inAggregate {
			known := len(c.outer.group.node.Calls)
			if e, err := c.outer.aggregate(call); err == nil {
				return e, c.dialect(call.Pos).AllowIf(len(c.outer.group.node.Calls) > known, dialect.OuterAggregate)
			}
		}
		err := diag.Semanticf(diag.AggregateMisplaced, call.Pos,
			"Not yet supported place for UDAF '%s': an aggregate cannot stand in %s", call.Name, c.name)
		if c.name == "WHERE" {
			return nil, err.WithHint("Filter groups with HAVING.")
		}
		return nil, err
	}
	inner := c.clause("another aggregate")
	inner.subqueries, inner.inAggregate = &c.group.subqueries, true
	args, err := inner.aggregateArguments(call)
	if err != nil {
		return nil, err
	}
	if len(args) == 1 && c.function(call) == functions.Find("avg") && (args[0].Type.Kind == types.DecimalKind || args[0].Type.IsText()) &&
		c.costBased() && c.dialect(call.Pos).Has(dialect.AverageIsSumOverCount) {
		return inner.quotientOfTotals(call, args)
	}
	return inner.addAggregate(call, args)
}

// costBased reports whether Hive's cost-based optimizer plans the block. It gives up on a lateral view or a script.
func (k *block) costBased() bool {
	return settings.CBO.Get(k.Settings) && (k.input == nil || !logical.Any(k.input, func(n logical.Node) bool {
		switch n.(type) {
		case *logical.Generate, *logical.Transform:
			return true
		}
		return false
	}))
}

// quotientOfTotals is avg as Hive's cost-based optimizer rewrites it.
func (c clause) quotientOfTotals(call *syntax.Call, args []*eval.Expr) (*eval.Expr, error) {
	key := signature("avg"+strconv.FormatBool(call.Distinct), args...)
	if quotient, found := c.group.calls.get(key); found {
		return quotient, nil
	}
	_, summed := c.group.calls.get(signature("sum"+strconv.FormatBool(call.Distinct), args...))
	var totals []*eval.Expr
	for _, name := range []string{"sum", "count"} {
		total, err := c.addAggregate(&syntax.Call{At: call.At, Name: name, Distinct: call.Distinct}, args)
		if err != nil {
			return nil, err
		}
		totals = append(totals, total)
	}
	quotient, err := c.callAt(call.Pos, "/", totals...)
	if err == nil && summed && args[0].Type.Kind == types.DecimalKind {
		quotient, err = ofEarlierSum(args[0], totals[0], totals[1], quotient)
	}
	c.group.calls.add(key, quotient)
	return quotient, err
}

// ofEarlierSum is avg where the block has already asked for the sum. Hive casts that to the type of a plain avg, which gives
// the quotient more places. A sum that is too large for it is NULL there, and keeps its plain quotient here.
func ofEarlierSum(arg, sum, count, plain *eval.Expr) (*eval.Expr, error) {
	average, err := eval.Binder{}.Aggregate("avg", []*eval.Expr{arg}, false)
	if err != nil {
		return nil, err
	}
	if sum, err = eval.CastTo(sum, average.Type); err != nil {
		return nil, err
	}
	quotient, err := eval.Call("/", sum, count)
	if err != nil {
		return nil, err
	}
	if plain, err = eval.CastTo(plain, quotient.Type); err != nil {
		return nil, err
	}
	return eval.Call(eval.Coalesce, quotient, plain)
}

// addAggregate returns the output of a call on bound arguments, which an equal call shares.
func (c clause) addAggregate(call *syntax.Call, args []*eval.Expr) (*eval.Expr, error) {
	bound, err := withConstants(c, args, func(args []*eval.Expr) (eval.Aggregate, error) {
		return c.binderOf(call).Aggregate(call.Name, args, call.Distinct)
	})
	if err != nil {
		return nil, at(call.Pos, err)
	}
	if err := c.allowAggregate(call, args); err != nil {
		return nil, err
	}
	key := signature(bound.Name+strconv.FormatBool(bound.Distinct), bound.Args...)
	if output, found := c.group.calls.get(key); found {
		return output, nil
	}
	output := c.ids.New(call.Name, bound.Type)
	c.group.calls.add(key, output.Ref())
	c.group.node.Calls, c.group.node.CallOutputs = append(c.group.node.Calls, bound), append(c.group.node.CallOutputs, output)
	return output.Ref(), nil
}

func (c clause) aggregateArguments(call *syntax.Call) ([]*eval.Expr, error) {
	switch {
	case call.Star && call.Name != "count":
		return nil, diag.Semanticf(0, call.Pos, "The specified syntax for UDAF invocation is invalid: only count takes *")
	case call.Star && !call.Distinct:
		return nil, nil
	case call.Name == "count" && !call.Star && len(call.Args) == 0 && call.Over == nil:
		return nil, diag.Semanticf(diag.WrongArguments, call.Pos, "Wrong arguments: count expects an argument").WithHint("Write count(*).")
	}
	return c.arguments(call)
}

func bigint(n int64) *eval.Expr { return eval.Constant(vector.IntValue(types.BigInt, n)) }

func integer(n int) *eval.Expr { return eval.Constant(vector.IntValue(types.Int, int64(n))) }
