package bind

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
)

// exprMap finds a value by the structure of an expression. The zero value is empty.
type exprMap[V any] struct {
	keys   eval.Numbering
	values []V
}

func (m *exprMap[V]) get(e *eval.Expr) (V, bool) { return m.lookup(e, e.Hash()) }

func (m *exprMap[V]) lookup(e *eval.Expr, hash uint64) (value V, found bool) {
	if i := m.keys.FindHashed(e, hash); i >= 0 {
		return m.values[i], true
	}
	return value, false
}

// add stores a value, unless e has one already.
func (m *exprMap[V]) add(e *eval.Expr, value V) {
	if m.keys.Add(e) == len(m.values) {
		m.values = append(m.values, value)
	}
}

// substitute replaces the largest parts of e that are keys of m. Constants stay, because some functions need them.
func substitute(e *eval.Expr, m *exprMap[*eval.Expr]) *eval.Expr {
	replaced, _ := substituteAndHash(e, m)
	return replaced
}

func substituteAndHash(e *eval.Expr, m *exprMap[*eval.Expr]) (*eval.Expr, uint64) {
	hash, rebuilt := e.OwnHash(), e
	for i, arg := range e.Args {
		replaced, argHash := substituteAndHash(arg, m)
		hash = eval.MixHash(hash, argHash)
		if replaced == arg {
			continue
		}
		if rebuilt == e {
			rebuilt = e.WithArgs(slices.Clone(e.Args))
		}
		rebuilt.Args[i] = replaced
	}
	if replacement, found := m.lookup(e, hash); found && e.Kind != eval.ConstantKind {
		return replacement, hash
	}
	return rebuilt, hash
}

// eachColumn calls visit on every reference to a column in e.
func eachColumn(e *eval.Expr, visit func(*eval.Expr)) {
	e.Walk(func(node *eval.Expr) bool {
		if node.Kind == eval.ColumnKind {
			visit(node)
		}
		return true
	})
}

// signature packs a label and expressions into one key for an exprMap.
func signature(label string, parts ...*eval.Expr) *eval.Expr {
	return &eval.Expr{Kind: eval.CallKind, Name: label, Args: parts}
}
