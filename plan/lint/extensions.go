package lint

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
)

// Extensions takes through the dialect's gate each extension that shows in a statement's text. Those that need names or
// types are the binder's.
func Extensions(d dialect.Dialect, text string, statement syntax.Statement) error {
	if !d.Gated() {
		return nil
	}
	g := &gate{dialect: d, tokens: syntax.Tokens(text), names: map[int]bool{}, placed: map[any]bool{}}
	eachNode(reflect.ValueOf(statement), func(node any) {
		g.nameNode(node)
		g.exprNode(node)
		g.queryNode(node)
		g.writeNode(node)
		g.definitionNode(node)
		g.statementNode(node)
	})
	g.unoptimized(statement, worstObstacle(statement))
	g.hints(syntax.HintComments(text))
	for i := range g.tokens {
		g.spelling(i)
	}
	return g.refusal
}

type gate struct {
	dialect dialect.Dialect
	tokens  []syntax.Token
	names   map[int]bool // the tokens that are names
	placed  map[any]bool // the nodes that their parents have judged
	inView  bool         // the text is a view's, whose places the user cannot see
	refusal error        // the first
}

func (g *gate) pass(used bool, pos diag.Pos, e *dialect.Extension) {
	if g.inView {
		pos = diag.Pos{}
	}
	if used && g.refusal == nil {
		g.refusal = g.dialect.At(pos).Allow(e)
	}
}

func before(a, b diag.Pos) bool { return comparePlaces(a, b) < 0 }

func comparePlaces(a, b diag.Pos) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

// index finds the token at a place.
func (g *gate) index(pos diag.Pos) int {
	i, _ := slices.BinarySearchFunc(g.tokens, pos, func(t syntax.Token, pos diag.Pos) int { return comparePlaces(t.Pos, pos) })
	return i
}

// token is blank before the first and after the last.
func (g *gate) token(i int) syntax.Token {
	if i < 0 || i >= len(g.tokens) {
		return syntax.Token{}
	}
	return g.tokens[i]
}

// near is the token n places after the one at pos.
func (g *gate) near(pos diag.Pos, n int) syntax.Token { return g.token(g.index(pos) + n) }

// reads reports whether these keywords or symbols start at token i.
func (g *gate) reads(i int, sequence ...string) bool {
	for n, text := range sequence {
		if !g.token(i + n).Is(text) {
			return false
		}
	}
	return true
}

// closing finds the parenthesis that matches the one at token i.
func (g *gate) closing(i int) int {
	for depth := 0; i < len(g.tokens); i++ {
		if g.reads(i, "(") {
			depth++
		} else if g.reads(i, ")") {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return i
}

// readsAny reports whether token i is one of these keywords or symbols.
func (g *gate) readsAny(i int, choices ...string) bool {
	return slices.ContainsFunc(choices, g.token(i).Is)
}

func (g *gate) nameNode(node any) {
	switch n := node.(type) {
	case *syntax.PartitionTransform:
		g.placed[&n.Function] = true // a keyword, such as TRUNCATE
	case *syntax.SetRole:
		g.placed[&n.Name] = n.Name.Lower() == "none"
	case *syntax.Ident:
		if !g.placed[n] {
			g.name(g.index(n.Pos), n.Name)
		}
	case *syntax.Column:
		g.name(g.index(n.Pos), n.Name)
	case *syntax.Field:
		g.name(g.index(n.Pos), n.Name)
	case *syntax.Name:
		i := g.index(n.Pos)
		if g.reads(i+1, ".") && n.Database != "" {
			g.name(i, n.Database)
			i += 2
		}
		g.name(i, n.Name)
	}
}

// name judges token i, if it is that name. The parser makes up some names, and others have backticks.
func (g *gate) name(i int, name string) {
	if t := g.token(i); t.Word && t.Text == name {
		g.names[i] = true
		e := dialect.ReservedWord(name)
		g.pass(e != nil, t.Pos, e)
	}
}

// spelling judges what leaves no trace in the tree. It comes after the names are known.
func (g *gate) spelling(i int) {
	t := g.tokens[i]
	switch {
	case strings.HasPrefix(t.Text, "."):
		g.pass(len(t.Text) > 1, t.Pos, dialect.BareFraction)
	case strings.HasPrefix(t.Text, "$$"):
		g.pass(true, t.Pos, dialect.DollarQuotes)
	case t.Word:
		if g.reads(i+1, ":") { // a field in a STRUCT type
			g.name(i, t.Text)
		}
		g.pass(!isPlainName(t.Text), t.Pos, dialect.WideNames)
		if !g.names[i] && !g.reads(i-1, ".") {
			g.keyword(i)
		}
	}
}

// hints judges the comments that Hive's grammar takes for tokens, which hivesh passes over where they mean nothing.
func (g *gate) hints(comments []syntax.Token) {
	previous := -1
	for _, comment := range comments {
		next := g.index(comment.Pos)
		g.pass(next == previous || !g.readsAny(next-1, "select", "merge"), comment.Pos, dialect.MisplacedHint)
		g.pass(!isHintList(comment.Text), comment.Pos, dialect.MalformedHint)
		previous = next
	}
}

// isHintList reports whether text has the form NAME(arguments), NAME(arguments), …
func isHintList(text string) bool {
	rest := strings.Join(strings.Fields(text), "")
	for more := true; more; {
		hint, after, closed := strings.Cut(rest, ")")
		if _, arguments, _ := strings.Cut(hint, "("); !closed || arguments == "" {
			return false
		}
		rest, more = strings.CutPrefix(after, ",")
	}
	return rest == ""
}

func isPlainName(word string) bool {
	if slices.Contains([]string{"$elem$", "$key$", "$value$"}, word) { // in DESCRIBE
		return true
	}
	return word[0] != '_' && !strings.ContainsFunc(word, func(c rune) bool { return c == '$' || c > unicode.MaxASCII })
}

func (g *gate) keyword(i int) {
	t := g.tokens[i]
	for _, phrase := range phrases[strings.ToLower(t.Text)] {
		g.pass(g.reads(i+1, strings.Fields(phrase.rest)...), t.Pos, phrase.extension)
	}
	if strings.HasSuffix(strings.ToLower(t.Text), "properties") && g.reads(i+1, "(") {
		g.properties(i + 2)
	}
	if g.reads(i, "order", "by", "(") && !g.reads(i+3, "select") {
		g.enclosedOrder(i + 2)
	}
}

// enclosedOrder judges the parentheses that open at token i, straight after ORDER BY.
func (g *gate) enclosedOrder(open int) {
	for i, end := open+1, g.closing(open); i < end; i++ {
		if g.reads(i, "(") {
			i = g.closing(i)
		}
		g.pass(g.readsAny(i, "asc", "desc") && !g.names[i], g.token(open).Pos, dialect.OrderInParentheses)
	}
}

// properties judges the values in a list that starts at token i.
func (g *gate) properties(i int) {
	for ; i < len(g.tokens) && !g.reads(i, ")"); i++ {
		if value := g.token(i + 1); g.reads(i, "=") {
			g.pass(value.Word, value.Pos, dialect.BooleanProperty)
			g.pass(strings.IndexAny(value.Text, "0123456789") == 0, value.Pos, dialect.NumberProperty)
		}
	}
}

// phrases lists, by their first word, the runs of keywords that are extensions wherever they stand.
var phrases = map[string][]struct {
	rest      string
	extension *dialect.Extension
}{
	"fileformat": {{"as", dialect.FileFormatAs}},
	"extract":    {{"( dow", dialect.ExtractDow}},
	"for":        {{"system_time as", dialect.Iceberg}, {"system_version as", dialect.Iceberg}},
	"optimize":   {{"table", dialect.Iceberg}},
	"stored":     {{"by iceberg", dialect.Iceberg}},
	"ignore":     {{"protection", dialect.IgnoreProtection}},
	"interval":   {{"-", dialect.SignedInterval}},
	"is":         {{"unknown", dialect.IsUnknown}, {"not unknown", dialect.IsUnknown}},
	"real":       {{"", dialect.RealType}},
	"reload":     {{"functions", dialect.ReloadFunctions}},
	"show":       {{"create view", dialect.ShowCreateView}},
	"unset":      {{"serdeproperties", dialect.UnsetSerDeProperties}},
}
