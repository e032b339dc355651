// Package lint finds what Hive accepts and its author most likely did not mean. It also finds what Hive would refuse,
// where that shows in a statement's text.
package lint

import (
	"reflect"
	"slices"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

// Trap is a likely mistake.
type Trap struct {
	Name    string // stays the same from release to release, so that a comment can silence it
	Pos     diag.Pos
	Message string
}

// Syntax finds the traps that show in a statement's text.
func Syntax(statement syntax.Statement) (traps []Trap) {
	eachNode(reflect.ValueOf(statement), func(node any) {
		switch e := node.(type) {
		case *syntax.Call:
			traps = append(traps, datePatternTraps(e)...)
		case *syntax.In:
			for _, item := range e.List {
				if e.Not && isNullLiteral(item) {
					traps = append(traps, Trap{"not-in-null", item.Position(), "NOT IN is never true when its list holds a NULL."})
				}
			}
		case *syntax.Binary:
			if (e.Op == syntax.Equal || e.Op == syntax.NotEqual) && (isNullLiteral(e.Left) || isNullLiteral(e.Right)) {
				traps = append(traps, Trap{"null-comparison", e.Pos, "A comparison with NULL is never true. Write IS NULL or IS NOT NULL."})
			}
		}
	})
	return traps
}

func isNullLiteral(e syntax.Expr) bool {
	literal, ok := e.(*syntax.Literal)
	return ok && literal.Type.Kind == types.VoidKind
}

// eachNode visits a pointer to each struct in every kind of statement, which reflection needs no list of.
func eachNode(v reflect.Value, visit func(node any)) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		eachNode(v.Elem(), visit)
	case reflect.Struct:
		if v.CanAddr() {
			visit(v.Addr().Interface())
		}
		for i := range v.NumField() {
			if v.Field(i).CanInterface() {
				eachNode(v.Field(i), visit)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			eachNode(v.Index(i), visit)
		}
	}
}

// Plan finds the traps that need types and tables, in a plan that is bound and not yet optimized.
func Plan(plan *logical.Plan) (traps []Trap) {
	roots := slices.Clone(plan.Shares)
	for _, output := range plan.Outputs {
		roots = append(roots, output.Input)
	}
	for _, root := range roots {
		negated := negatedColumns(root)
		logical.Walk(root, func(n logical.Node) {
			switch n := n.(type) {
			case *logical.Join:
				traps = append(traps, keyTypeTraps(n, slices.Concat(n.On, n.In))...)
				traps = append(traps, notInTraps(plan, n, negated)...)
			case *logical.Filter:
				traps = append(traps, undoneJoinTraps(n.Input, n.Terms)...)
				// A comma join has its keys in WHERE.
				for join, ok := n.Input.(*logical.Join); ok; join, ok = join.Left.(*logical.Join) {
					traps = append(traps, keyTypeTraps(join, n.Terms)...)
				}
			}
		})
	}
	return traps
}
