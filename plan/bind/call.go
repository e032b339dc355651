package bind

import (
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/logical"
)

// dialect is the statement's, for a question about one place in it.
func (b *binder) dialect(pos diag.Pos) dialect.Dialect {
	if b.Functions == nil {
		return dialect.Dialect{}
	}
	return b.Functions.Dialect.At(b.place(pos))
}

// callAt applies a built-in function or operator.
func (b *binder) callAt(pos diag.Pos, name string, args ...*eval.Expr) (*eval.Expr, error) {
	e, err := eval.Binder{Dialect: b.dialect(pos)}.Call(name, args...)
	if err != nil {
		return nil, at(pos, err)
	}
	return e, b.allowArguments(pos, name, args)
}

// composer nests calls of built-in functions and keeps the first error.
type composer struct{ err error }

func (c *composer) call(name string, args ...*eval.Expr) (e *eval.Expr) {
	if c.err == nil {
		e, c.err = eval.Call(name, args...)
	}
	return e
}

// binderOf binds a call that the user wrote, which may be of one of the session's own functions.
func (k *block) binderOf(call *syntax.Call) eval.Binder {
	b := eval.Binder{Dialect: k.dialect(call.Pos)}
	if k.Functions != nil && k.Functions.Resolve != nil {
		b.Functions = func(name string) functions.Function { return k.Functions.Resolve(k.database, name) }
	}
	return b
}

// function finds what a call names, or returns nil.
func (k *block) function(call *syntax.Call) functions.Function {
	return k.binderOf(call).Functions.Find(call.Name)
}

func (c clause) call(call *syntax.Call) (*eval.Expr, error) {
	if call.Nulls != "" || call.WithinGroup != nil {
		plain, err := c.withoutClauses(call)
		if err != nil {
			return nil, err
		}
		return c.expr(plain)
	}
	if call.Over != nil {
		return c.windowCall(call, call.Over)
	}
	if c.function(call) == functions.Find("grouping") {
		return c.groupingBits(call)
	}
	switch c.function(call).(type) {
	case *functions.Aggregate:
		return c.aggregate(call)
	case *functions.Unknown:
		return c.unknownCall(call)
	case *functions.Table:
		return nil, lateralHint(diag.Semanticf(diag.GeneratorMisplaced, call.Pos,
			"UDTF's are not supported outside the SELECT clause, nor nested in expressions"), call)
	case *functions.Window:
		if c.window != nil && (call.Name == "lead" || call.Name == "lag") { // these borrow the window around them
			return c.windowCall(call, &syntax.Window{At: call.At, PartitionBy: c.window.PartitionBy, OrderBy: c.window.OrderBy})
		}
		return nil, diag.Semanticf(diag.MissingOver, call.Pos, "Missing over clause for function : %s", call.Name)
	case *functions.Scalar:
		if call.Distinct {
			return nil, diag.Semanticf(diag.DistinctNotSupported, call.Pos,
				"Distinct keyword is not supported in %s, which is not an aggregate", call.Name)
		}
	}
	c.zoneCancels = c.zoneCancels || isRoundTrip(call)
	args, err := c.arguments(call)
	if err != nil {
		return nil, err
	}
	if len(args) == 2 && len(call.Args) == 2 && args[0].Type.IsText() == args[1].Type.IsText() && c.function(call) == functions.Find("nullif") {
		args[1] = c.toMatch(args[0], args[1], call.Args[1])
	}
	binder := c.binderOf(call)
	if binder.Dialect.Gated() {
		binder.Dialect = binder.Dialect.QuietAbout(c.harmless(call)...)
	}
	e, err := withConstants(c, args, func(args []*eval.Expr) (*eval.Expr, error) { return binder.Call(call.Name, args...) })
	if err != nil {
		return nil, at(call.Pos, err)
	}
	return e, c.allowCall(call, args)
}

// withConstants binds a call. If the function refuses, perhaps for want of a constant, it tries again with the known values.
func withConstants[T any](c clause, args []*eval.Expr, bind func([]*eval.Expr) (T, error)) (T, error) {
	bound, err := bind(args)
	if err != nil {
		if known, retried := bind(lists.Map(args, c.knownValue)); retried == nil {
			return known, nil
		}
	}
	return bound, err
}

// knownValue makes a constant of an expression that depends only on the session, or on what a subquery in FROM selects
// as a constant. Hive takes those for constants too.
func (c clause) knownValue(e *eval.Expr) *eval.Expr {
	if project, ok := c.input.(*logical.Project); ok && (!c.overGroups || c.group.node.Sets == nil) {
		e = e.Rewrite(func(node *eval.Expr) *eval.Expr {
			i := slices.IndexFunc(project.Outputs, func(output logical.Column) bool { return output.ID == node.Column })
			if node.Kind == eval.ColumnKind && i >= 0 && project.Exprs[i].Kind == eval.ConstantKind {
				return project.Exprs[i]
			}
			return node
		})
	}
	return eval.Fold(e, c.Functions)
}

// arguments binds a call's arguments, with each * spelt out.
func (c clause) arguments(call *syntax.Call) ([]*eval.Expr, error) {
	written := call.Args
	if call.Star {
		written = []syntax.Expr{&syntax.Star{At: call.At}}
	}
	args := make([]*eval.Expr, 0, len(written))
	for _, arg := range written {
		fields, many, err := c.expand(arg)
		if err != nil {
			return nil, err
		}
		for _, f := range fields {
			if !f.partitionKey || call.Distinct {
				args = append(args, c.read(f, arg.Position()))
			}
		}
		if !many {
			e, err := c.expr(arg)
			if err != nil {
				return nil, err
			}
			args = append(args, e)
		}
	}
	return args, nil
}
