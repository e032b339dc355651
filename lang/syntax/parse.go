package syntax

import (
	"reflect"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/hivesh/hivesh/lang/diag"
)

// The limits on one statement, which bound the memory and the stack of everything that handles its tree.
const (
	maxTokens  = 8_000_000 // a string counts twice
	maxNesting = 1000      // of parentheses, CASE, prefix operators and types
	maxChain   = 5000      // levels in an expression, tables in a join, and changes of set operator
)

// Parse reads one statement, which may end in a semicolon. Its error is a *[diag.Error].
func Parse(text string) (Statement, error) {
	return parseAll(text, func(p *parser) Statement {
		statement := parseStatement(p)
		p.accept(";")
		return statement
	})
}

// ParseExpr reads one expression.
func ParseExpr(text string) (Expr, error) { return parseAll(text, (*parser).expression) }

// failure is what the parser panics with. The grammar never backtracks, so the first error is the last.
type failure struct{ err *diag.Error }

func fail(err *diag.Error) { panic(failure{err}) }

func parseAll[T any](text string, parse func(*parser) T) (tree T, err error) {
	tokens, err := lexer.Upgrade(newScanner(text))
	if err != nil {
		return tree, blameQuote(text, err)
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = blameQuote(text, r.err)
		default:
			panic(r)
		}
	}()
	p := enter(tokens)
	parsed := parse(p)
	if !p.Peek().EOF() {
		p.unexpected("")
	}
	return parsed, nil
}

// grammars holds the participle parser of each type that has been needed so far.
var grammars sync.Map

// production parses a T by its struct tags.
func production[T any](p *parser) *T {
	node, err := grammar[T]().ParseFromLexer(p.PeekingLexer, participle.AllowTrailing(true))
	if err != nil {
		p.reword(err)
	}
	return node
}

func grammar[T any]() *participle.Parser[T] {
	key := reflect.TypeFor[T]()
	if built, ok := grammars.Load(key); ok {
		return built.(*participle.Parser[T])
	}
	built := participle.MustBuild[T](
		participle.Lexer(definition{}), participle.CaseInsensitive("Word"), participle.UseLookahead(0),
		byHand((*parser).expression), byHand((*parser).joins), byHand(parseAlteration), byHand(parseStatement))
	grammars.Store(key, built)
	return built
}

// byHand gives participle the function that parses an interface.
func byHand[T any](parse func(*parser) T) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (T, error) { return parse(enter(tokens)), nil })
}
