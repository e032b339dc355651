package lint

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/lists"

	"github.com/hivesh/hivesh/lang/types"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
)

func (g *gate) exprNode(node any) {
	switch e := node.(type) {
	case *syntax.Is:
		_, arithmetic := e.Operand.(*syntax.Binary)
		_, tests := e.Operand.(*syntax.Is)
		g.pass(arithmetic && g.bare(e.Operand, e), e.Pos, dialect.TestOfArithmetic)
		_, lists := e.Operand.(*syntax.In)
		g.pass(tests && g.bare(e.Operand, e), e.Pos, dialect.TestOfTest)
		g.pass(lists && g.bare(e.Operand, e), e.Pos, dialect.TestOfIn)
	case *syntax.Literal:
		g.pass(e.Type.Kind == types.TimestampKind && !endsInSeconds(e.Text), e.Pos, dialect.ShortTimestamp)
	case *syntax.Interval:
		amount, ok := e.Value.(*syntax.Literal)
		g.pass(ok && strings.Contains(amount.Text, ".") && e.Unit != syntax.Seconds && e.Unit != syntax.DayToSecond, e.Pos, dialect.FractionInInterval)
	case *syntax.Binary:
		_, tests := e.Left.(*syntax.Is)
		g.pass(tests && !g.near(e.Pos, 0).Is("is") && g.bare(e.Left, e), e.Pos, dialect.TestAsOperand)
		g.pass(g.near(e.Pos, 0).Is("mod"), e.Pos, dialect.ModKeyword)
		g.pass(!g.near(e.Pos, 0).Word && g.near(e.Pos, 1).Is("not"), e.Pos, dialect.NotAsOperand)
	case *syntax.Unary:
		inner, repeated := e.Operand.(*syntax.Unary)
		g.pass(repeated && inner.Op == e.Op && g.near(e.Pos, 1).Is(g.near(e.Pos, 0).Text), e.Pos, dialect.RepeatedPrefix)
	case *syntax.Cast:
		g.pass(e.Type.IsComplex(), e.Pos, dialect.ComplexCast)
		g.pass(g.readsAny(g.index(e.Pos), "integer", "decimal", "dec", "numeric"), e.Pos, dialect.CastAsCall)
	case *syntax.Star:
		g.pass(e.Table.Database != "", e.Pos, dialect.DatabaseStar)
	case *syntax.Call:
		g.pass(e.Distinct && (e.Star || slices.ContainsFunc(e.Args, isBareStar)), e.Pos, dialect.DistinctStar)
		g.pass(g.readsAny(g.index(e.Pos), "like", "rlike", "regexp") && g.startsOperand(g.index(e.Pos)), e.Pos, dialect.OperatorAsCall)
		if e.Over != nil || isCallOf[*functions.Aggregate](e) {
			g.subqueries(dialect.SubqueryInAggregate, e)
		}
		if e.Over != nil {
			nested := func(inner *syntax.Call) bool { return inner.Over != nil && (isNeighbour(inner) || isNeighbour(e)) }
			g.calls(dialect.NeighbourInWindow, nested, e.Args...)
		}
	case *syntax.Window:
		g.pass(e.Frame != nil && (isZero(e.Frame.Start) || isZero(e.Frame.End)), e.Pos, dialect.ZeroBound)
	case *syntax.InQuery:
		row, isCall := e.Operand.(*syntax.Call)
		g.pass(isCall && g.near(row.Pos, 0).Is("("), e.Pos, dialect.TupleInSubquery)
		g.subqueries(dialect.SubqueryBeforeIn, e.Operand)
	}
	if q := subqueryOf(node); q != nil {
		g.fromFirst(q)
		if s, ok := q.Body.(*syntax.Select); ok {
			g.pass(isLateral(s.From), s.Pos, dialect.LateralViewInSubquery)
		}
	}
	if e, ok := node.(syntax.Expr); ok && isPredicate(e) {
		left := syntax.Operands(e)[0]
		g.pass(isPredicate(left) && g.bare(left, e), e.Position(), dialect.ChainedPredicate)
	}
}

func isBareStar(e syntax.Expr) bool {
	star, ok := e.(*syntax.Star)
	return ok && star.Table.Name == ""
}

// startsOperand reports whether token i plainly follows no operand, and so is no binary operator.
func (g *gate) startsOperand(i int) bool {
	if g.reads(i-1, "not") {
		i--
	}
	return g.readsAny(i-1, "select", "where", "having", "on", "when", "and", "or", "(", ",")
}

// isCallOf reports whether e calls a built-in function of the kind F, with no OVER.
func isCallOf[F functions.Function](e syntax.Expr) (is bool) {
	if call, ok := e.(*syntax.Call); ok && call.Over == nil {
		_, is = functions.Find(call.Name).(F)
	}
	return is
}

func holdsAggregate(e syntax.Expr) (found bool) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		found = found || isCallOf[*functions.Aggregate](e)
		return !found
	})
	return found
}

// isPredicate reports whether e has the precedence of <, of which Hive's grammar takes one at a time.
func isPredicate(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Binary:
		return slices.Contains([]syntax.Operator{syntax.Less, syntax.LessOrEqual, syntax.Greater, syntax.GreaterOrEqual}, e.Op)
	case *syntax.In, *syntax.Between:
		return true
	}
	return false
}

// endsInSeconds reports whether the text of a timestamp has them, and no zone. After a T, minutes are enough.
func endsInSeconds(text string) bool {
	parts := strings.Split(strings.TrimSpace(text), ":")
	return (len(parts) == 3 || len(parts) == 2 && strings.Contains(text, "T")) && strings.Trim(parts[len(parts)-1], "0123456789.") == ""
}

func isNeighbour(call *syntax.Call) bool { return call.Name == "lag" || call.Name == "lead" }

func isZero(b syntax.Bound) bool {
	return b.Offset == 0 && (b.Kind == syntax.Preceding || b.Kind == syntax.Following)
}

// bare reports whether an operation has no parentheses around it, as the left operand of the next.
func (g *gate) bare(operand, next syntax.Expr) bool {
	depth := 0
	for i, end := g.index(operand.Position()), g.index(next.Position()); i < end; i++ {
		if g.reads(i, "(") {
			depth++
		} else if g.reads(i, ")") {
			depth--
		}
	}
	return depth == 0
}

func subqueryOf(node any) *syntax.Query {
	switch e := node.(type) {
	case *syntax.Subquery:
		return e.Query
	case *syntax.Exists:
		return e.Query
	case *syntax.InQuery:
		return e.Query
	case *syntax.Quantified:
		return e.Query
	}
	return nil
}

// subqueries passes each subquery in a place where it is an extension.
func (g *gate) subqueries(extension *dialect.Extension, exprs ...syntax.Expr) {
	for _, e := range exprs {
		syntax.Walk(e, func(e syntax.Expr) bool {
			g.pass(subqueryOf(e) != nil, e.Position(), extension)
			return true
		})
	}
}

// calls passes each of some calls in a place where they are an extension.
func (g *gate) calls(extension *dialect.Extension, matches func(*syntax.Call) bool, exprs ...syntax.Expr) {
	for _, e := range exprs {
		syntax.Walk(e, func(e syntax.Expr) bool {
			call, ok := e.(*syntax.Call)
			g.pass(ok && matches(call), e.Position(), extension)
			return true
		})
	}
}

// fromFirst passes a query that starts with FROM, in a place where none may.
func (g *gate) fromFirst(q *syntax.Query) {
	if s, ok := q.Body.(*syntax.Select); ok && s.From != nil {
		g.pass(before(s.From.Position(), s.Pos), s.Pos, dialect.LateFrom)
	}
}

func (g *gate) queryNode(node any) {
	switch n := node.(type) {
	case *syntax.Query:
		enclosed := g.near(n.Pos, 0).Is("(") || g.near(n.Pos, -1).Is("(")
		g.pass(n.With != nil && enclosed && !g.placed[n], n.Pos, dialect.MisplacedWith)
		for _, key := range n.OrderBy {
			g.subqueries(dialect.SubqueryInKey, key.Expr)
			g.calls(dialect.GroupingInOrder, func(call *syntax.Call) bool { return call.Name == "grouping" }, key.Expr)
		}
		if s, ok := n.Body.(*syntax.Select); ok {
			g.groupKeys(s, n.OrderBy...)
			g.orderOfUsing(s, n.OrderBy)
		}
	case *syntax.SetOp:
		g.branches(n.Inputs[1:], n.Inputs[0])
	case *syntax.CTE:
		g.commonTable(n)
	case *syntax.Values:
		g.pass(!g.placed[n], n.Pos, dialect.ValuesQuery)
	case *syntax.Select:
		g.selectList(n)
		g.groupKeys(n)
		g.having(n)
		g.pass(n.Windows != nil && !slices.ContainsFunc(g.tokens, func(t syntax.Token) bool { return t.Is("over") }), n.Pos, dialect.UnusedWindow)
		for _, hint := range n.Hints {
			g.pass(!slices.Contains([]string{"MAPJOIN", "STREAMTABLE", "SEMI", "PKFK_JOIN"}, hint.Name), n.Pos, dialect.ForeignHint)
		}
	case *syntax.GroupBy:
		g.subqueries(dialect.SubqueryInKey, n.Keys...)
		g.pass(n.Keys == nil && n.Sets != nil, n.Pos, dialect.BareGroupingSets)
	case *syntax.Table:
		g.pass(n.Sample != nil && n.Alias.Name != "" && before(n.Alias.Pos, n.Sample.Pos), n.Pos, dialect.SampleAfterAlias)
	case *syntax.Derived:
		isTable := g.near(n.Pos, 0).Is("table")
		g.placed[n.Query], g.placed[n.Query.Body] = true, isTable || n.Columns != nil
		g.pass(n.Columns != nil && !isTable, n.Alias.Pos, dialect.SubqueryColumns)
		g.firstBranch(n.Query)
		i := g.index(n.Pos)
		g.pass(g.reads(i, "(", "(") && !g.readsAny(g.closing(i+1)+1, "union", "intersect", "except", "minus"), n.Pos, dialect.DoubleParentheses)
	case *syntax.Join:
		_, nested := n.Right.(*syntax.Join)
		left, chained := n.Left.(*syntax.Join)
		g.pass(chained && left.Using != nil && n.Using != nil, n.Pos, dialect.ChainedUsing)
		g.pass(n.Kind == syntax.LeftSemiJoin && n.Using != nil, n.Pos, dialect.SemiJoinUsing)
		g.pass(nested, n.Pos, dialect.NestedJoin)
		g.pass(n.Kind == syntax.LeftAntiJoin, n.Pos, dialect.AntiJoin)
		g.pass(n.On != nil && g.near(n.Pos, 0).Is(","), n.Pos, dialect.CommaWithOn)
		g.pass(isLateral(n.Left) || isLateral(n.Right), n.Pos, dialect.LateralViewInJoin)
		g.subqueries(dialect.SubqueryInOn, n.On)
	case *syntax.LateralView:
		_, joined := n.Input.(*syntax.Join)
		g.pass(joined, n.Pos, dialect.LateralViewInJoin)
	}
}

// orderOfUsing passes a key of ORDER BY that is a column of USING which only * selects.
func (g *gate) orderOfUsing(s *syntax.Select, order []syntax.OrderItem) {
	join, ok := s.From.(*syntax.Join)
	if !ok || len(s.Items) != 1 || !isBareStar(s.Items[0].Expr) {
		return
	}
	for _, key := range order {
		column, bare := key.Expr.(*syntax.Column)
		g.pass(bare && slices.Contains(syntax.Lowered(join.Using), lastName(column)), key.Expr.Position(), dialect.OrderByUsingColumn)
	}
}

// branches passes those branches of a set operation that repeat a name, where another gives each column a name of its own.
func (g *gate) branches(branches []syntax.QueryBody, other syntax.QueryBody) {
	if names := itemNames(other); names == nil || slices.Contains(names, "") || repeats(names) {
		return
	}
	for _, branch := range branches {
		g.pass(repeats(itemNames(branch)), branch.Position(), dialect.RepeatedNameInBranch)
	}
}

// firstBranch is for a query whose rows are not printed. Only then does Hive read the names of the first branch too.
func (g *gate) firstBranch(q *syntax.Query) {
	if op, ok := q.Body.(*syntax.SetOp); ok {
		g.branches(op.Inputs[:1], op.Inputs[1])
	}
}

// itemNames is blank for a column that is computed and has no alias.
func itemNames(body syntax.QueryBody) []string {
	s, ok := body.(*syntax.Select)
	if !ok {
		return nil
	}
	return lists.Map(s.Items, func(item syntax.SelectItem) string { return cmp.Or(item.Alias.Lower(), lastName(item.Expr)) })
}

func repeats(names []string) bool {
	given := slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return name == "" })
	return len(given) > len(slices.Compact(given))
}

func isLateral(ref syntax.TableRef) bool {
	_, is := ref.(*syntax.LateralView)
	return is
}

func (g *gate) commonTable(cte *syntax.CTE) {
	g.placed[cte.Query] = true
	g.pass(cte.Columns != nil, cte.Name.Pos, dialect.WithColumns)
	g.pass(cte.Query.With != nil, cte.Query.Pos, dialect.WithInWith)
	eachNode(reflect.ValueOf(cte.Query.Body), func(node any) {
		if derived, ok := node.(*syntax.Derived); ok {
			g.pass(derived.Query.With != nil, derived.Query.Pos, dialect.MisplacedWith)
		}
	})
}

func (g *gate) selectList(s *syntax.Select) {
	grouped := s.GroupBy != nil
	for _, item := range s.Items {
		generates := isCallOf[*functions.Table](item.Expr)
		g.pass(generates && isLateral(s.From), item.Expr.Position(), dialect.GeneratorBesideLateralView)
		if s.Distinct {
			grouped = grouped || holdsAggregate(item.Expr)
			g.pass(generates, item.Expr.Position(), dialect.DistinctGenerator)
			g.subqueries(dialect.SubqueryInDistinct, item.Expr)
		}
	}
	g.pass(s.Distinct && grouped, s.Pos, dialect.DistinctOfGroups)
}
