package command

import (
	"errors"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/stage"
)

// Stub stands in for a Java class. It is a function in Starlark or, if it has a Body, a macro.
type Stub struct {
	catalog.Function
	Body syntax.Expr
}

// Stubbed gives the definition of the stub for a function's class, or the same one if there is none.
func (e Env) Stubbed(d stage.Definition) (stage.Definition, error) {
	stub, ok := e.Session.Stub(d.Class)
	if !ok {
		return d, nil
	}
	if stub.Body == nil {
		return stage.Definition{Function: stub.Function}, nil
	}
	builtIn := *e.Functions // so that a stub means the same in every script, and cannot call itself
	builtIn.Resolve = func(string, string) functions.Function { return nil }
	e.Functions = &builtIn
	body, err := e.Binder().Expr(stub.Body, stub.Parameters)
	if wrong, ok := errors.AsType[*diag.Error](err); ok { // its place is not in the statement
		err = Refuse("The stub for %s is wrong: %s", d.Class, wrong.Message)
	}
	if err != nil {
		return d, err
	}
	return e.Code.Macro(stub.Function, body)
}
