package analysis

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// This file writes parts of a plan as SQL that parses, where EXPLAIN's own spelling has UDFToString and the like.

// phrase is a piece of SQL.
type phrase struct {
	text  string
	vague bool // a person can follow it, and the query could not hold it
}

const (
	shownRunes = 80
	// longestPhrase bounds the text of columns that are made of one another, which could double with each subquery.
	longestPhrase = 2000
)

func exact(text string) phrase { return phrase{text: text} }

// String is the phrase for prose, cut short if it is long.
func (p phrase) String() string { return shorten(p.text, shownRunes) }

func shorten(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// phrasef fills each %s of a format with a phrase.
func phrasef(format string, parts ...phrase) phrase {
	texts := lists.Map(parts, func(p phrase) any { return p.text })
	return made(fmt.Sprintf(format, texts...), parts)
}

func joined(parts []phrase, separator string) phrase {
	return made(strings.Join(lists.Map(parts, func(p phrase) string { return p.text }), separator), parts)
}

func made(text string, parts []phrase) phrase {
	short := shorten(text, longestPhrase)
	return phrase{short, short != text || slices.ContainsFunc(parts, func(p phrase) bool { return p.vague })}
}

var plainName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_]*$`)

func name(text string) phrase {
	if plainName.MatchString(text) && dialect.ReservedWord(text) == nil {
		return exact(text)
	}
	return exact(syntax.QuoteName(text))
}

func isFile(table *catalog.Table) bool {
	return strings.HasPrefix(table.Name.Database, logical.FileDatabase)
}

// tableName is how a statement in any database names a table.
func tableName(table *catalog.Table) phrase {
	if isFile(table) {
		return literal(vector.StringValue(table.Location))
	}
	full := phrasef("%s.%s", name(table.Name.Database), name(table.Name.Table))
	full.vague = table.Aspect != nil
	return full
}

func literal(value vector.Value) phrase {
	switch t := value.Type; {
	case value.Null:
		return exact("null")
	case t.IsText():
		// A variable is replaced inside quotes too.
		return made(strings.ReplaceAll(syntax.QuoteText(value.Text), "${", `\u0024{`), nil)
	case t.IsComplex() || t.IsInterval() || t.Kind == types.BinaryKind:
		return phrase{eval.Constant(value).String(), true}
	case t.Kind == types.DateKind || t.Kind == types.TimestampKind:
		return exact(t.String() + " '" + value.String() + "'")
	case t.IsTemporal() || t.Kind == types.FloatKind || math.IsNaN(value.Float) || math.IsInf(value.Float, 0):
		return exact("cast('" + value.String() + "' as " + t.String() + ")")
	}
	return exact(value.String())
}

// spell writes an expression over the columns.
func (c columns) spell(e *eval.Expr) phrase {
	if e.Kind == eval.ColumnKind {
		return c[e.Column].phrase
	}
	p := c.operand(e)
	if isEnclosed(p.text) && !e.IsCall(eval.In) {
		p.text = p.text[1 : len(p.text)-1]
	}
	return p
}

// isEnclosed reports whether text is within one pair of parentheses.
func isEnclosed(text string) bool {
	if !strings.HasPrefix(text, "(") {
		return false
	}
	depth, tokens := 0, syntax.Tokens(text)
	for i, token := range tokens {
		if token.Is("(") {
			depth++
		} else if token.Is(")") {
			depth--
		}
		if depth == 0 {
			return i == len(tokens)-1
		}
	}
	return false
}

// operand is [columns.spell] for a place beside an operator.
func (c columns) operand(e *eval.Expr) phrase {
	switch {
	case e.Kind == eval.ColumnKind:
		return c[e.Column].operand
	case e.Kind == eval.ConstantKind:
		return constant(e.Value)
	case e.IsCall(eval.Cast):
		return phrasef("cast(%s as %s)", c.spell(e.Args[0]), exact(e.Type.String()))
	case e.IsCall(eval.When):
		parts, args, last := []phrase{exact("case")}, plainArgs(e), len(e.Args)-1
		for i := 0; i < last; i += 2 {
			parts = append(parts, phrasef("when %s then %s", c.spell(args[i]), c.spell(args[i+1])))
		}
		return joined(append(parts, phrasef("else %s end", c.spell(args[last]))), " ")
	case e.IsCall(eval.Field):
		return phrasef("%s.%s", c.operand(e.Args[0]), name(e.Args[1].Value.Text))
	}
	args, places := lists.Map(plainArgs(e), c.operand), make([]*eval.Expr, len(e.Args))
	for i, arg := range e.Args {
		places[i] = eval.Column(eval.ColumnID(i), arg.Type)
	}
	text := e.WithArgs(places).Text(func(i eval.ColumnID) string { return args[i].text })
	if len(args) > 0 && strings.HasPrefix(text, args[0].text+" ") { // such as x is null
		text = "(" + text + ")"
	}
	return made(text, args)
}

func (c columns) list(exprs []*eval.Expr) phrase { return joined(lists.Map(exprs, c.spell), ", ") }

func (c columns) condition(terms []*eval.Expr) phrase { return c.spell(eval.AndOf(terms...)) }

func (c columns) call(call eval.Aggregate) phrase {
	args := c.list(plainAggregateArgs(call))
	if call.Distinct {
		args = phrasef("distinct %s", args)
	} else if call.Name == eval.CountRows().Name && len(call.Args) == 0 {
		args = exact("*")
	}
	return phrasef("%s(%s)", exact(call.Name), args)
}

// order says where the NULLs go if the session would put them elsewhere.
func (a *analysis) order(c columns, keys []eval.SortKey) phrase {
	session := dialect.Dialect{Release: settings.HiveVersion.Get(a.Settings)}
	nullsAreLargest := settings.DefaultNullsLast.Get(a.Settings) && session.Has(dialect.NullsSortLast)
	return joined(lists.Map(keys, func(key eval.SortKey) phrase {
		p := c.spell(key.Expr)
		if key.Descending {
			p = phrasef("%s desc", p)
		}
		switch {
		case key.NullsLast == (key.Descending != nullsAreLargest):
			return p
		case key.NullsLast:
			return phrasef("%s nulls last", p)
		}
		return phrasef("%s nulls first", p)
	}), ", ")
}

// is tests keys for the given values, or with negated for any others, NULL included.
func is(keys []phrase, values []vector.Value, negated bool) phrase {
	terms := make([]phrase, len(keys))
	for i, key := range keys {
		switch {
		case values[i].Null && negated && len(keys) == 1:
			return phrasef("%s is not null", key)
		case values[i].Null:
			terms[i] = phrasef("%s is null", key)
		case negated:
			terms[i] = phrasef("%s <=> %s", key, literal(values[i]))
		default:
			terms[i] = phrasef("%s = %s", key, literal(values[i]))
		}
	}
	if negated {
		return phrasef("not (%s)", joined(terms, " and "))
	}
	return joined(terms, " and ")
}

// among tests a key for some values.
func among(key phrase, values []vector.Value) phrase {
	nulls, others := lists.Partition(values, func(v vector.Value) bool { return v.Null })
	switch {
	case len(values) == 1:
		return is([]phrase{key}, values, false)
	case len(nulls) > 0:
		return phrasef("(%s or %s is null)", among(key, others), key)
	}
	return phrasef("%s in (%s)", key, joined(lists.Map(values, literal), ", "))
}

func uncast(e *eval.Expr) *eval.Expr {
	for e.IsCall(eval.Cast) {
		e = e.Args[0]
	}
	return e
}
