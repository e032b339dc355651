package bind

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
)

// item is one column of a select list.
type item struct {
	name, table string
	pos         diag.Pos
	written     syntax.Expr // or nil, for a field that * or a pattern stands for
	field       *field
	expr        *eval.Expr // once bound
	byWindow    bool       // it is named after its window function
}

// expandItems names the columns of a select list, with each * and pattern spelt out.
func (k *block) expandItems(s *syntax.Select) ([]item, error) {
	items := make([]item, 0, len(s.Items))
	windows := 0
	for _, w := range s.Items {
		windows += countWindows(w.Expr)
		if len(w.Aliases) > 1 {
			return nil, diag.Semanticf(diag.InvalidAs, w.Aliases[0].Pos, "AS clause has an invalid number of aliases").
				WithHint("Only a table function takes several.")
		}
		alias := w.Alias
		if len(w.Aliases) == 1 {
			alias = w.Aliases[0]
		}
		fields, many, err := k.expand(w.Expr)
		if err != nil {
			return nil, err
		}
		for _, f := range fields {
			items = append(items, item{name: f.name, table: f.table, pos: w.Expr.Position(), field: f})
		}
		if !many {
			it := item{name: alias.Lower(), pos: w.Expr.Position(), written: w.Expr}
			if call, ok := w.Expr.(*syntax.Call); ok && it.name == "" && call.Over != nil &&
				(!k.holdsAggregate(call) || k.dialect(diag.Pos{}).Has(dialect.NamesWindowOfAggregate)) {
				it.name, it.byWindow = call.Name+"_window_"+strconv.Itoa(windows-1), true
			} else if it.name == "" {
				it.table, it.name = k.defaultName(w.Expr, len(items))
				it.table = cmp.Or(it.table, groupedStruct(w.Expr, s))
			}
			items = append(items, it)
		}
	}
	return items, nil
}

// renameEarlierWindows gives plain names to the bound calls that are not over the last window.
func renameEarlierWindows(k *block, items []item) {
	for i, it := range items {
		if it.byWindow && k.windows.layer[it.expr.Column] < len(k.windows.nodes)-1 && k.dialect(diag.Pos{}).Has(dialect.NamesOnlyLastWindow) {
			items[i].name = k.generatedName(i)
		}
	}
}

func countWindows(e syntax.Expr) (n int) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		if call, ok := e.(*syntax.Call); ok && call.Over != nil {
			n++
		}
		return true
	})
	return n
}

// expand returns the fields that e stands for, if it is a * or a pattern.
func (k *block) expand(e syntax.Expr) (fields []*field, many bool, err error) {
	switch e := e.(type) {
	case *syntax.Star:
		fields, err = k.star(e.Table.Name, e.Pos)
		return fields, true, err
	case *syntax.Column:
		if k.isPattern(e.Name) {
			fields, err = k.matching("", e.Name, e.Pos)
			return fields, true, err
		}
	case *syntax.Field:
		if table := k.qualifier(e); table != "" && k.isPattern(e.Name) {
			fields, err = k.matching(table, e.Name, e.Pos)
			return fields, true, err
		}
	}
	return nil, false, nil
}

// star returns the fields of table.*, or of * if table is empty.
func (k *block) star(table string, pos diag.Pos) ([]*field, error) {
	if table == "" {
		fields := k.scope.star()
		if len(fields) == 0 {
			return nil, diag.Semanticf(diag.InvalidColumn, pos, "Invalid column reference '*': the query has no FROM clause")
		}
		return fields, nil
	}
	source := k.scope.source(strings.ToLower(table))
	if source == nil {
		err := diag.Semanticf(diag.InvalidTableAlias, pos, "Invalid table alias '%s'", table)
		return nil, err.Suggest(strings.ToLower(table), k.scope.aliases())
	}
	return scopeOf(source).star(), nil
}

func isWordCharacter(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

func (k *block) isPattern(name string) bool {
	return strings.ContainsFunc(name, func(c rune) bool { return !isWordCharacter(c) }) &&
		settings.QuotedIdentifiers.Get(k.Settings) == "none"
}

// matching returns the fields whose whole names match a Java regular expression.
func (k *block) matching(table, pattern string, pos diag.Pos) ([]*field, error) {
	fields, err := k.star(table, pos)
	if err != nil {
		return nil, err
	}
	matches, err := compileColumnPattern(pattern)
	if err != nil {
		return nil, diag.Semanticf(diag.InvalidColumn, pos, "Invalid column reference '%s': %v", pattern, err)
	}
	var found []*field
	for _, f := range fields {
		match, err := matches(f.name)
		if err != nil {
			return nil, diag.Semanticf(diag.InvalidColumn, pos, "Invalid column reference '%s': %v", pattern, err)
		}
		if match {
			found = append(found, f)
		}
	}
	if found == nil {
		return nil, diag.Semanticf(diag.InvalidColumn, pos, "Invalid column reference '%s': no column matches the pattern", pattern)
	}
	return found, nil
}

// qualifier returns the alias in alias.column, or "" if e is the field of a struct.
func (k *block) qualifier(e *syntax.Field) string {
	if alias := structName(e); alias != "" && k.scope.source(alias) != nil {
		return alias
	}
	return ""
}

// groupedStruct returns the s of a field s.f that is a key of GROUP BY or DISTINCT, or "". Hive takes it for a table's alias.
func groupedStruct(e syntax.Expr, s *syntax.Select) string {
	name := structName(e)
	if name != "" && (s.Distinct || s.GroupBy != nil && slices.ContainsFunc(s.GroupBy.Keys, func(key syntax.Expr) bool { return structName(key) == name })) {
		return name
	}
	return ""
}

func structName(e syntax.Expr) string {
	if field, ok := e.(*syntax.Field); ok {
		if column, ok := field.Operand.(*syntax.Column); ok {
			return strings.ToLower(column.Name)
		}
	}
	return ""
}

// defaultName is Hive's name for an item that has no alias.
func (k *block) defaultName(e syntax.Expr, position int) (table, name string) {
	switch e := e.(type) {
	case *syntax.Column:
		return "", strings.ToLower(e.Name)
	case *syntax.Field:
		return k.qualifier(e), strings.ToLower(e.Name)
	case *syntax.Call, *syntax.Cast:
		if settings.ColumnAliasFunctionName.Get(k.Settings) {
			return "", functionLabel(e) + "_" + strconv.Itoa(position)
		}
	}
	return "", k.generatedName(position)
}

// functionLabel is the first words of a call, joined by underscores.
func functionLabel(call syntax.Expr) string {
	const length = 20
	var words []string
	var collect func(syntax.Expr) bool
	collect = func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Call:
			words = append(words, e.Name)
		case *syntax.Column:
			words = append(words, e.Name)
		case *syntax.Literal:
			words = append(words, e.Text)
		case *syntax.Field:
			syntax.Walk(e.Operand, collect)
			words = append(words, e.Name)
			return false
		}
		return len(words) < length
	}
	syntax.Walk(call, collect)
	words = strings.FieldsFunc(strings.Join(words, " "), func(c rune) bool { return c > unicode.MaxASCII || !isWordCharacter(c) })
	label := strings.ToLower(strings.Join(words, "_"))
	return label[:min(len(label), length)]
}

// item binds one column of the select list.
func (c clause) item(it item) (*eval.Expr, error) {
	if it.written == nil {
		return c.read(it.field, it.pos), nil
	}
	return c.expr(it.written)
}

func (k *block) bindItems(items []item, subqueries *subqueryList) error {
	c := k.afterGrouping("SELECT", subqueries)
	k.aliases = map[string][]*eval.Expr{}
	for i := range items {
		e, err := c.item(items[i])
		if err != nil {
			return err
		}
		if items[i].expr, err = c.regroup(e); err != nil {
			return err
		}
		k.aliases[items[i].name] = append(k.aliases[items[i].name], items[i].expr) // for the windows of later items
	}
	k.offerAliases(items)
	return nil
}

// offerAliases lets the later clauses name the items. An alias hides a table.column of the same name.
func (k *block) offerAliases(items []item) {
	k.aliases = make(map[string][]*eval.Expr, len(items))
	bare := map[string]bool{}
	for _, it := range items {
		bare[it.name] = bare[it.name] || it.table == ""
	}
	for _, it := range items {
		if it.table == "" || !bare[it.name] {
			k.aliases[it.name] = append(k.aliases[it.name], it.expr)
		}
	}
}

// position returns the item that a number in GROUP BY or ORDER BY stands for, or nil if e is no such number.
func position(e syntax.Expr, items []item, code diag.Code, clause string) (*item, error) {
	literal, ok := e.(*syntax.Literal)
	if !ok || !literal.Type.IsInteger() {
		return nil, nil
	}
	n, err := strconv.Atoi(literal.Text)
	if err != nil || n < 1 || n > len(items) {
		return nil, diag.Semanticf(code, literal.Pos,
			"Invalid position alias in %s: %s does not exist, as the select list is indexed from 1 to %d",
			clause, literal.Text, len(items))
	}
	return &items[n-1], nil
}
