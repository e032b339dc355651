package lint

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// Partitions knows which partitions exist. What it cannot find is nil, and is left for the statement to report.
type Partitions struct {
	Table  func(syntax.Name) *catalog.Table
	Values func(*catalog.Table) [][]string
}

// Clauses finds the values in PARTITION clauses that are spelt unlike those of the table's partitions.
func (p Partitions) Clauses(statement syntax.Statement) (traps []Trap) {
	var table syntax.Name // every clause follows its table's name
	renames := false
	eachNode(reflect.ValueOf(statement), func(node any) {
		switch n := node.(type) {
		case *syntax.Name:
			table = *n
		case *syntax.RenamePartition: // which is how a spelling is changed
			renames = true
		case *syntax.PartitionValue:
			literal, ok := n.Value.(*syntax.Literal)
			if !ok || renames || n.Op == syntax.Like {
				return
			}
			if found := p.Table(table); found != nil {
				key := p.key(found, catalog.ColumnIndex(found.PartitionKeys, n.Column.Name))
				traps = append(traps, key.misspelt(vector.StringValue(literal.Text), n.Op != syntax.Equal, literal.Pos)...)
			}
		}
	})
	return traps
}

// Filters is [Partitions.Clauses] for the constants that a plan compares with partition keys.
func (p Partitions) Filters(statement syntax.Statement, plan *logical.Plan) (traps []Trap) {
	for _, c := range keyComparisons(plan) {
		key := p.key(c.scan.Table, c.column.Index)
		for _, value := range c.values {
			for _, trap := range key.misspelt(value, c.bounds, c.scan.Pos) {
				trap.Pos = literalPlace(statement, strings.Trim(literalText(value), "'"), trap.Pos)
				traps = append(traps, trap)
			}
		}
	}
	return traps
}

func literalPlace(statement syntax.Statement, text string, otherwise diag.Pos) diag.Pos {
	pos := otherwise
	eachNode(reflect.ValueOf(statement), func(node any) {
		if literal, ok := node.(*syntax.Literal); ok && literal.Text == text {
			pos = literal.Pos // the last, since PARTITION and the select list come before WHERE
		}
	})
	return pos
}

// keyComparison is a condition that compares a partition key with constants.
type keyComparison struct {
	scanned
	values []vector.Value // in the type in which they are compared
	bounds bool           // it is <, <=, > or >=
}

func keyComparisons(plan *logical.Plan) (found []keyComparison) {
	from := originsOf(plan)
	visit := func(e *eval.Expr) bool {
		bounds := slices.ContainsFunc([]string{eval.Less, eval.LessEqual, eval.Greater, eval.GreaterEqual}, e.IsCall)
		if !bounds && !e.IsEquality() && !e.IsCall(eval.NotEqual) && !e.IsCall(eval.In) {
			return true
		}
		constants, others := lists.Partition(e.Args, func(arg *eval.Expr) bool { return arg.Kind == eval.ConstantKind })
		if len(others) != 1 {
			return true
		}
		for _, leaf := range from.leaves(uncast(others[0]), func(*eval.Expr) []*eval.Expr { return nil }) {
			if key := from.scanned[leaf.Column]; leaf.Kind == eval.ColumnKind && key.column.Origin == logical.FromPartition {
				found = append(found, keyComparison{key, lists.Map(constants, func(e *eval.Expr) vector.Value { return e.Value }), bounds})
			}
		}
		return true
	}
	plan.Walk(func(n logical.Node) {
		for _, e := range logical.Exprs(n) {
			e.Walk(visit)
		}
	})
	return found
}

// textKey is a partition key with the values that it has. It has none unless it is text, which alone has spellings.
type textKey struct {
	table  catalog.TableName
	name   string
	values []string // in order
}

func (p Partitions) key(table *catalog.Table, key int) textKey {
	if key < 0 || !table.PartitionKeys[key].Type.IsText() || strings.HasPrefix(table.Name.Database, logical.FileDatabase) {
		return textKey{}
	}
	values := lists.Map(p.Values(table), func(values []string) string { return values[key] })
	values = slices.DeleteFunc(values, func(value string) bool { return value == catalog.DefaultPartition || strings.Contains(value, "${") })
	slices.Sort(values)
	return textKey{table.Name, table.PartitionKeys[key].Name, slices.Compact(values)}
}

// Spelling compares a value of a partition key, given as text, with the partitions that are known.
func (p Partitions) Spelling(table *catalog.Table, key, text string, bounds bool) []Trap {
	return p.key(table, catalog.ColumnIndex(table.PartitionKeys, key)).misspelt(vector.StringValue(text), bounds, diag.Pos{})
}

func (k textKey) misspelt(value vector.Value, bounds bool, pos diag.Pos) []Trap {
	if len(k.values) == 0 || value.Null {
		return nil
	}
	var model string
	if value.Type.IsText() {
		model = otherSpelling(value.Text, k.values, bounds)
	} else if lists.All(k.values, func(text string) bool { return vector.StringValue(text).Cast(value.Type, vector.CastRules{}).Null }) {
		model = k.values[len(k.values)-1]
	}
	if model == "" {
		return nil
	}
	return []Trap{{Name: "partition-spelling", Pos: pos, Message: fmt.Sprintf("%s is spelt unlike the partitions of %s, such as %s=%s.",
		literalText(value), k.table, k.name, syntax.QuoteText(model))}}
}
