package lint

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/bind"
)

// obstacle is a clause that keeps Hive's cost-based optimizer out of a whole statement. The older planner, which then
// takes over, knows fewer forms of query.
type obstacle struct {
	name    string
	inHive4 bool // the optimizer of Hive 4 takes it
}

func obstacleIn(node any) obstacle {
	switch n := node.(type) {
	case *syntax.LateralView:
		if n.Call.Name != "inline" {
			return obstacle{"LATERAL VIEW", true}
		}
	case *syntax.Update, *syntax.Delete, *syntax.Merge:
		return obstacle{"UPDATE, DELETE or MERGE", true}
	case *syntax.Select:
		if slices.ContainsFunc(aliasesIn(n.Having, n), func(name string) bool { return !hasKey(n, name) }) {
			return obstacle{"an alias of the select list in HAVING", false}
		}
	case *syntax.Sample:
		return obstacle{"TABLESAMPLE", false}
	case *syntax.Transform:
		return obstacle{"TRANSFORM", false}
	case *syntax.Ordering:
		if n.DistributeBy != nil || n.ClusterBy != nil {
			return obstacle{"DISTRIBUTE BY or CLUSTER BY", false}
		}
		if n.SortBy != nil {
			return obstacle{"SORT BY", true}
		}
	}
	return obstacle{}
}

// oldPlanner passes the forms that an obstacle rules out.
type oldPlanner struct {
	*gate
	obstacle
}

// worseThan reports whether o keeps the optimizer of more releases out.
func (o obstacle) worseThan(other obstacle) bool {
	return o.name != "" && (other.name == "" || other.inHive4 && !o.inHive4)
}

func worstObstacle(statement syntax.Statement) (worst obstacle) {
	eachNode(reflect.ValueOf(statement), func(node any) {
		if found := obstacleIn(node); found.worseThan(worst) {
			worst = found
		}
	})
	return worst
}

// ViewExtensions passes the forms that an obstacle rules out across the edge of a view, since Hive plans a statement and its
// views as one.
func ViewExtensions(d dialect.Dialect, statement syntax.Statement, views []bind.View) error {
	if !d.Gated() || views == nil {
		return nil
	}
	own := worstObstacle(statement)
	worst := own
	outer, inner := &gate{dialect: d}, &gate{dialect: d, inView: true}
	var queries []syntax.Statement
	for _, view := range views {
		if query, err := syntax.Parse(view.Table.ViewText); err == nil { // a built-in view has no text
			queries = append(queries, query)
			if found := worstObstacle(query); found.worseThan(worst) {
				worst = obstacle{found.name + " in the view " + view.Table.Name.String(), found.inHive4}
			}
		}
	}
	if worst != own {
		outer.unoptimized(statement, worst)
	}
	for _, query := range queries {
		inner.unoptimized(query, worst)
	}
	return cmp.Or(outer.refusal, inner.refusal)
}

func (g *gate) unoptimized(statement syntax.Statement, worst obstacle) {
	eachNode(reflect.ValueOf(statement), func(node any) {
		if worst.name != "" {
			oldPlanner{g, worst}.node(node)
		} else if insert, ok := node.(*syntax.Insert); ok && insert.From != nil { // whose FROM is optimized by itself
			for _, branch := range insert.Branches {
				oldPlanner{g, obstacle{name: "several INSERTs"}}.node(branch.Query.Body)
			}
		}
	})
}

func (p oldPlanner) lacks(used bool, pos diag.Pos, form string) {
	if used {
		p.pass(true, pos, dialect.Unoptimized(form, p.obstacle.name, p.inHive4))
	}
}

func (p oldPlanner) node(node any) {
	switch n := node.(type) {
	case *syntax.SetOp:
		p.lacks(n.Kind != syntax.Union, n.Pos, string(n.Kind))
	case *syntax.Query:
		if s, ok := n.Body.(*syntax.Select); ok && s.Transform == nil {
			for _, key := range slices.Concat(n.OrderBy, n.SortBy) {
				p.lacks(holdsAggregate(key.Expr), key.Expr.Position(), "a sort by an aggregate, and not by its alias,")
			}
			for _, key := range n.OrderBy {
				p.key(key.Expr, s)
			}
			for _, key := range n.SortBy { // whose names even Hive 4 takes from the select list
				oldPlanner{p.gate, obstacle{name: "SORT BY"}}.key(key.Expr, s)
			}
			for _, key := range n.DistributeBy {
				p.key(key, s)
			}
		}
	case *syntax.Select:
		for _, item := range n.Items {
			p.value(item.Expr)
		}
		_, joined := n.From.(*syntax.Join)
		p.condition(n.Where, joined || isLateral(n.From))
		p.condition(n.Having, false)
	case *syntax.Update:
		for _, assignment := range n.Set {
			p.value(assignment.Value)
		}
		p.condition(n.Where, false)
	case *syntax.MergeClause:
		p.condition(n.Condition, false)
	case *syntax.Delete:
		p.condition(n.Where, false)
	}
}

// key passes each column of a key that is not a name of the select list, which is all that the older planner sees there.
func (p oldPlanner) key(key syntax.Expr, s *syntax.Select) {
	if s.GroupBy != nil && lastName(key) == "" { // perhaps a key of the groups, which it finds by its spelling
		return
	}
	syntax.Walk(key, func(e syntax.Expr) bool {
		if lastName(e) == "" {
			return !isCallOf[*functions.Aggregate](e)
		}
		if !slices.ContainsFunc(s.Items, func(item syntax.SelectItem) bool { return offers(item, e, s.GroupBy != nil) }) {
			extension := dialect.Unoptimized("a sort by a column that is not selected under that name", p.obstacle.name, p.inHive4)
			extension.Instead = "Select it, and write its alias, or else its name with no table."
			p.pass(true, e.Position(), extension)
		}
		return false
	})
}

// offers reports whether an item of the select list may give a key its column.
func offers(item syntax.SelectItem, column syntax.Expr, grouped bool) bool {
	name := lastName(column)
	field, qualified := column.(*syntax.Field)
	_, star := item.Expr.(*syntax.Star)
	_, bare := item.Expr.(*syntax.Column)
	switch {
	case star, isCallOf[*functions.Table](item.Expr), strings.HasPrefix(name, "_c"), item.Alias.Lower() == name:
		return true
	case qualified && (lastName(field.Operand) == "" || offers(item, field.Operand, grouped)): // a field of a value that is selected
		return true
	}
	return lastName(item.Expr) == name && (grouped || item.Alias.Name == "" && (!qualified || !bare))
}

// lastName is the name of a column or a field in lower case, or empty for any other expression.
func lastName(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Column:
		return strings.ToLower(e.Name)
	case *syntax.Field:
		return strings.ToLower(e.Name)
	}
	return ""
}

func (p oldPlanner) value(e syntax.Expr) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		p.lacks(subqueryOf(e) != nil, e.Position(), "a subquery as a value, or under OR,")
		return true
	})
}

// condition takes one IN or EXISTS among the terms of an AND.
func (p oldPlanner) condition(e syntax.Expr, severalSources bool) {
	found := false
	syntax.Walk(e, func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Logical:
			if e.Op == syntax.And {
				return true
			}
		case *syntax.Unary:
			if subqueryOf(e.Operand) != nil {
				return true
			}
		case *syntax.InQuery:
			_, bare := e.Operand.(*syntax.Column)
			p.lacks(bare && severalSources, e.Pos, "a column with no table before IN (SELECT …)")
		}
		switch e.(type) {
		case *syntax.InQuery, *syntax.Exists:
			p.lacks(found, e.Position(), "a second subquery in a condition")
			found = true
			p.subquery(e)
		default:
			p.value(e)
		}
		return false
	})
}

// subquery judges the query of an IN or an EXISTS.
func (p oldPlanner) subquery(e syntax.Expr) {
	s, ok := subqueryOf(e).Body.(*syntax.Select)
	if !ok {
		return
	}
	_, exists := e.(*syntax.Exists)
	p.lacks(exists && s.Where == nil, e.Position(), "an EXISTS that is not correlated")
	syntax.Walk(s.Where, func(inner syntax.Expr) bool {
		p.lacks(subqueryOf(inner) != nil, inner.Position(), "a subquery inside another")
		return true
	})
}
