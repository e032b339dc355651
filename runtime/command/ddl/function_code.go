package ddl

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/command"
)

// defineFunction makes and checks the record of a function.
func defineFunction(e command.Env, planName string, s *syntax.CreateFunction) (f catalog.Function, err error) {
	if s.Signature != nil {
		f, err = starlarkFunction(s, func(typed string) ([]byte, error) { return readCode(e, typed) })
	} else {
		f, err = javaFunction(e, s)
	}
	if err != nil {
		return f, err
	}
	d, err := e.Stubbed(stage.Definition{Function: f})
	if err != nil {
		return f, err
	}
	return f, e.Code.Check(planName, d)
}

func javaFunction(e command.Env, s *syntax.CreateFunction) (f catalog.Function, err error) {
	f.Class = strings.TrimSpace(s.As)
	if f.Class == "" || s.Aggregate {
		return f, diag.Semanticf(0, s.Name.Pos, "A function needs AS 'class', or else parameters, RETURNS and LANGUAGE STARLARK")
	}
	for _, r := range s.Using {
		if err := e.Session.RefuseCode("add files, jars or archives"); err != nil {
			return f, err
		}
		path, err := e.Session.ResourcePath(r.Path)
		if err != nil {
			return f, err
		}
		f.Resources = append(f.Resources, catalog.Resource{Kind: catalog.ResourceKind(strings.ToLower(string(r.Kind))), Path: path})
	}
	return f, nil
}

func starlarkFunction(s *syntax.CreateFunction, read func(path string) ([]byte, error)) (f catalog.Function, err error) {
	if f, err = declared(s); err != nil {
		return f, err
	}
	switch {
	case len(s.Using) == 0:
		f.Code = s.As
	case len(s.Using) > 1 || s.Using[0].Kind != "FILE" || s.As != "":
		return f, diag.Semanticf(0, s.Name.Pos, "A function in Starlark has either AS and its code, or one USING FILE")
	default:
		code, err := read(s.Using[0].Path)
		if err != nil {
			return f, err
		}
		f.File, f.Code = storage.Base(s.Using[0].Path), string(code)
	}
	if strings.TrimSpace(f.Code) == "" {
		return f, diag.Semanticf(0, s.Name.Pos, "The code of %s is empty", s.Name)
	}
	return f, nil
}

func readCode(e command.Env, typed string) ([]byte, error) {
	path, err := e.Session.ResourcePath(typed)
	if err != nil {
		return nil, err
	}
	return storage.ReadFile(e.Tx.Files(), path)
}

// declared is a function in Starlark, without its code.
func declared(s *syntax.CreateFunction) (f catalog.Function, err error) {
	signature := s.Signature
	if signature.Language.Lower() != "starlark" {
		return f, diag.Semanticf(0, signature.Language.Pos, "Unknown language %s", signature.Language.Name).
			WithHint("The language is STARLARK, a dialect of Python. For Python itself, use TRANSFORM.")
	}
	if f.Parameters, err = namedColumns(signature.Parameters); err != nil {
		return f, err
	}
	columns, err := namedColumns(signature.ReturnsTable)
	f.Kind, f.Returns = catalog.ScalarFunction, signature.Returns.Type
	switch {
	case err != nil:
		return f, err
	case s.Aggregate && columns != nil:
		return f, diag.Semanticf(0, s.Name.Pos, "An aggregate cannot return a table")
	case s.Aggregate:
		f.Kind = catalog.AggregateFunction
	case columns != nil:
		f.Kind, f.Returns = catalog.TableFunction, types.Struct()
		for _, c := range columns {
			f.Returns.Fields = append(f.Returns.Fields, types.Field{Name: strings.ToLower(c.Name), Type: c.Type})
		}
	}
	hasUnion := func(c catalog.Column) bool { return c.Type.Contains(types.UnionKind) }
	if f.Returns.Contains(types.UnionKind) || slices.ContainsFunc(f.Parameters, hasUnion) {
		return f, diag.Semanticf(0, s.Name.Pos, "A function in Starlark cannot take or return a UNIONTYPE")
	}
	return f, nil
}

// namedColumns keeps the case of the names, which matters to Starlark.
func namedColumns(written []syntax.ColumnDef) (columns []catalog.Column, err error) {
	for _, c := range written {
		if slices.ContainsFunc(columns, func(earlier catalog.Column) bool { return strings.EqualFold(earlier.Name, c.Name.Name) }) {
			return nil, diag.Semanticf(0, c.Name.Pos, "At least one parameter name was used more than once: %s", c.Name.Name)
		}
		columns = append(columns, catalog.Column{Name: c.Name.Name, Type: c.Type})
	}
	return columns, nil
}
