package ddl

import (
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/udf"
)

func createTemporary(e command.Env, s *syntax.CreateFunction) error {
	name := strings.ToLower(s.Name.String())
	if strings.ContainsAny(name, ".:") {
		return diag.Semanticf(0, s.Name.Pos, "Temporary function cannot be created with a qualified name.")
	}
	if _, exists := e.Temporary[name]; exists && s.IfNotExists {
		return nil
	}
	f, err := defineFunction(e, udf.PlanName(name), s)
	if err != nil {
		return err
	}
	for _, r := range f.Resources {
		if err := e.Session.AddResource(r); err != nil {
			return err
		}
	}
	e.Temporary[name] = stage.Definition{Function: f}
	return nil
}

func dropTemporary(e command.Env, name syntax.Name, ifExists bool) error {
	key := strings.ToLower(name.String())
	if _, exists := e.Temporary[key]; !exists {
		return dropMissingFunction(e, name, ifExists)
	}
	delete(e.Temporary, key)
	return nil
}

// CreateMacro makes a temporary macro.
func CreateMacro(e command.Env, s *syntax.CreateMacro) error {
	f, err := macroOf(s)
	if err != nil {
		return err
	}
	body, err := e.Binder().Expr(s.Body.Expr, f.Parameters)
	if err != nil {
		return err
	}
	used := map[string]bool{} // as written, since binding may drop a parameter that cannot change the result
	syntax.Walk(s.Body.Expr, func(e syntax.Expr) bool {
		if column, ok := e.(*syntax.Column); ok {
			used[strings.ToLower(column.Name)] = true
		}
		return true
	})
	for _, p := range s.Parameters {
		if !used[p.Name.Lower()] {
			return diag.Semanticf(0, p.Name.Pos,
				"Expected columns [%s] but found none of that name: a macro must use each parameter", p.Name.Name)
		}
	}
	macro, err := e.Code.Macro(f, body)
	if err == nil {
		e.Temporary[s.Name.Lower()] = macro
	}
	return err
}

func macroOf(s *syntax.CreateMacro) (catalog.Function, error) {
	parameters, err := namedColumns(s.Parameters)
	for i := range parameters {
		parameters[i].Name = strings.ToLower(parameters[i].Name)
	}
	return catalog.Function{Parameters: parameters, Code: s.Body.Text}, err
}

// DropMacro forgets a temporary macro.
func DropMacro(e command.Env, s *syntax.DropMacro) error {
	return dropTemporary(e, syntax.Name{Name: s.Name.Name, Pos: s.Name.Pos}, s.IfExists)
}
