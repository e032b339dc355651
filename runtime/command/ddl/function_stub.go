package ddl

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
)

// ParseStub reads what follows the name in CREATE TEMPORARY MACRO, or in the CREATE FUNCTION of a function in Starlark.
// That of an aggregate starts with AGGREGATE. A file of code is looked for from dir.
func ParseStub(class, text, dir string) (stub command.Stub, err error) {
	text = strings.TrimSuffix(strings.TrimSpace(text), ";")
	word, rest, ok := strings.Cut(text, "(")
	if word = strings.ToUpper(strings.TrimSpace(word)); !ok || word != "" && word != "AGGREGATE" {
		return stub, errors.New("a stub starts with its parameters, as in (s string) upper(s)")
	}
	start := "CREATE TEMPORARY MACRO"
	if word != "" || regexp.MustCompile(`(?i)\)\s*returns\b`).MatchString(text) {
		start = "CREATE " + word + " FUNCTION"
	}
	tree, err := syntax.Parse(start + " `" + catalog.ClassName(class) + "`(" + rest)
	switch s := tree.(type) {
	case *syntax.CreateMacro:
		stub.Function, err = macroOf(s)
		stub.Body = s.Body.Expr
	case *syntax.CreateFunction:
		stub.Function, err = starlarkFunction(s, func(path string) ([]byte, error) {
			if !filepath.IsAbs(path) {
				path = filepath.Join(dir, path)
			}
			return os.ReadFile(path)
		})
	}
	if wrong, ok := errors.AsType[*diag.Error](err); ok { // its place is in a text that nobody wrote
		err = errors.New(wrong.Message)
	}
	stub.Class = class
	return stub, err
}
