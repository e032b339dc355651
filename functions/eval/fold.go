package eval

import (
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/vector"
)

// Fold computes the parts of e that read no column, and drops the branches that constants rule out. A part that fails
// is left to fail if a row reaches it. With a nil env, so is whatever depends on the session. It returns e itself if
// nothing changed.
func Fold(e *Expr, env *functions.Env) *Expr {
	return e.Rewrite(func(node *Expr) *Expr {
		if node.Kind != CallKind {
			return node
		}
		return computed(pruned(node), env)
	})
}

// Evaluate computes an expression that reads no column.
func Evaluate(e *Expr, env *functions.Env) (vector.Value, error) {
	if e.Kind == ConstantKind {
		return e.Value, nil
	}
	p, err := compile([]*Expr{e}, env)
	if err != nil {
		return vector.Value{}, err
	}
	return p.value()
}

func (p *program) value() (vector.Value, error) {
	v, err := p.first(&vector.Batch{Len: 1}, nil, 0)
	if err != nil {
		return vector.Value{}, err
	}
	return v.Value(0), nil
}

// computed returns the value of a call on constants, or else e.
func computed(e *Expr, env *functions.Env) *Expr {
	if e.Kind != CallKind || e.Volatile || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Kind != ConstantKind }) {
		return e
	}
	p, err := compile([]*Expr{e}, env)
	if err != nil || (env == nil && p.usedEnv()) {
		return e
	}
	v, err := p.first(&vector.Batch{Len: 1}, nil, 0)
	if err != nil || (env == nil && p.usedEnv()) || v.Layout == vector.ListLayout && v.Children[0].Len() > max(maxFoldedItems, len(e.Args)) {
		return e
	}
	value := v.Value(0)
	value.Type = e.Type
	return Constant(value)
}

// maxFoldedItems keeps a list such as split(space(10000000), ' ') out of the plan, where an element takes twenty times
// the memory that it does in a vector.
const maxFoldedItems = 10_000

// pruned drops the arguments of AND, OR, CASE and COALESCE that can have no effect.
func pruned(e *Expr) *Expr {
	switch e.Name {
	case And, Or:
		if slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.IsBool(true) || arg.IsBool(false) || arg.IsCall(e.Name) }) {
			return connect(e.Name, e.Args)
		}
	case When:
		return withBranches(e, liveCases(e.Args))
	case Coalesce:
		return withBranches(e, liveAlternatives(e.Args))
	}
	return e
}

func withBranches(e *Expr, args []*Expr) *Expr {
	switch len(args) {
	case 1:
		return args[0]
	case len(e.Args):
		return e
	}
	return e.WithArgs(args)
}

func liveCases(args []*Expr) (live []*Expr) {
	for ; len(args) > 1; args = args[2:] {
		if args[0].IsBool(true) {
			return append(live, args[1])
		}
		if args[0].Kind != ConstantKind {
			live = append(live, args[0], args[1])
		}
	}
	return append(live, args...)
}

func liveAlternatives(args []*Expr) (live []*Expr) {
	for _, arg := range args {
		if arg.IsNullConstant() {
			continue
		}
		live = append(live, arg)
		if arg.Kind == ConstantKind {
			break
		}
	}
	if live == nil {
		return args[:1]
	}
	return live
}
