package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
)

// groupKeys judges how a block refers to its keys. Hive finds a key by its spelling, and hivesh by its meaning.
func (g *gate) groupKeys(s *syntax.Select, order ...syntax.OrderItem) {
	if s.GroupBy == nil {
		return
	}
	keys, first := s.GroupBy.Keys, g.index(s.GroupBy.Pos)
	enclosed := len(keys) > 1 && g.reads(first, "(") && g.closing(first) > g.index(keys[1].Position())
	spelt, meant := lists.Map(keys, g.spelt), lists.Map(keys, g.meant)
	uses := append(selected(s), s.Having)
	for _, key := range order {
		if aliasesIn(key.Expr, s) == nil {
			uses = append(uses, key.Expr)
		}
	}
	for _, e := range uses {
		syntax.Walk(e, func(e syntax.Expr) bool {
			if isCallOf[*functions.Aggregate](e) {
				return false
			}
			if !slices.Contains(meant, g.meant(e)) {
				return true
			}
			g.pass(enclosed, s.GroupBy.Pos, dialect.KeysInParentheses) // which make one key of them, a struct
			g.pass(!slices.Contains(spelt, g.spelt(e)) && g.readsOtherThan(e, meant), e.Position(), dialect.RespelledKey)
			return false
		})
	}
}

func selected(s *syntax.Select) []syntax.Expr {
	return lists.Map(s.Items, func(item syntax.SelectItem) syntax.Expr { return item.Expr })
}

// aliasesIn lists the names in e that the select list gives with AS.
func aliasesIn(e syntax.Expr, s *syntax.Select) (names []string) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		column, ok := e.(*syntax.Column)
		if ok && slices.ContainsFunc(s.Items, func(item syntax.SelectItem) bool { return item.Alias.Name == column.Name }) {
			names = append(names, lastName(column))
		}
		return true
	})
	return names
}

func keysOf(s *syntax.Select) []syntax.Expr {
	if s.GroupBy == nil {
		return nil
	}
	return s.GroupBy.Keys
}

// hasKey reports whether a block groups by a column of that name.
func hasKey(s *syntax.Select, name string) bool {
	return slices.Contains(lists.Map(keysOf(s), lastName), name)
}

func (g *gate) having(s *syntax.Select) {
	syntax.Walk(s.Having, func(e syntax.Expr) bool {
		if in, ok := e.(*syntax.InQuery); ok && isCallOf[*functions.Aggregate](in.Operand) {
			g.pass(!slices.Contains(lists.Map(selected(s), g.spelt), g.spelt(in.Operand)), in.Pos, dialect.AggregateBeforeIn)
		}
		if column, ok := e.(*syntax.Column); ok {
			g.pass(g.namesComputedItem(column, s), column.Pos, dialect.ComputedAliasInHaving)
		}
		return !isPerhapsAggregate(e)
	})
}

// namesComputedItem reports whether a name in HAVING is the alias of something other than an aggregate or a key, as that is spelt.
func (g *gate) namesComputedItem(column *syntax.Column, s *syntax.Select) bool {
	return !hasKey(s, lastName(column)) && slices.ContainsFunc(s.Items, func(item syntax.SelectItem) bool {
		return item.Alias.Lower() == lastName(column) && lastName(item.Expr) != "grouping__id" && !isPerhapsAggregate(item.Expr) &&
			!slices.Contains(lists.Map(keysOf(s), g.spelt), g.spelt(item.Expr))
	})
}

// isPerhapsAggregate reports whether e calls an aggregate, or a function of the user's, whose kind the text does not show.
func isPerhapsAggregate(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	return ok && (isCallOf[*functions.Aggregate](e) || functions.Find(call.Name) == nil)
}

// readsOtherThan reports whether e reads a column that is not itself among the keys.
func (g *gate) readsOtherThan(e syntax.Expr, keys []string) (found bool) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		isColumn := lastName(e) != ""
		found = found || isColumn && !slices.Contains(keys, g.meant(e))
		return !isColumn
	})
	return found
}

// spelt is the same for expressions that are written alike, but for letter case and parentheses.
func (g *gate) spelt(e syntax.Expr) string { return g.outline(e, false) }

// meant is also the same whatever table stands before a column, and whichever name a function or an operator goes by.
func (g *gate) meant(e syntax.Expr) string { return g.outline(e, true) }

func (g *gate) outline(e syntax.Expr, loosely bool) string {
	var text strings.Builder
	syntax.Walk(e, func(e syntax.Expr) bool {
		label := fmt.Sprintf("%T", e)
		switch e := e.(type) {
		case *syntax.Column, *syntax.Field:
			label = lastName(e)
		case *syntax.Literal:
			label = e.Text
		case *syntax.Binary:
			label = string(e.Op)
		case *syntax.Call:
			label = e.Name
			if loosely && e.Name == "nvl" {
				label = "coalesce"
			} else if f := functions.Find(e.Name); loosely && f != nil {
				label = f.About().Name
			}
		}
		if !loosely && isLiteralOrOperator(e) { // 'a' is not "a", and != is not <>
			label += strings.ToLower(g.near(e.Position(), 0).Text)
		}
		text.WriteString(label + " ")
		return !loosely || lastName(e) == ""
	})
	return text.String()
}

func isLiteralOrOperator(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Literal, *syntax.Binary:
		return true
	}
	return false
}
