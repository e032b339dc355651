package lint

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/plan/logical"
)

// origins knows what each column of a plan is made of. It needs no tree, because IDs are unique in a statement.
type origins struct {
	scanned map[eval.ColumnID]scanned
	made    map[eval.ColumnID][]*eval.Expr // one for each branch of a UNION. An aggregate stands as a call
}

type scanned struct {
	scan   *logical.Scan
	column logical.ScanColumn
}

func originsOf(plan *logical.Plan) origins {
	o := origins{map[eval.ColumnID]scanned{}, map[eval.ColumnID][]*eval.Expr{}}
	plan.Walk(func(n logical.Node) {
		switch n := n.(type) {
		case *logical.Scan:
			for _, output := range n.Outputs {
				o.scanned[output.ID] = scanned{n, output}
			}
		case *logical.Project:
			o.define(n.Outputs, func(i int) *eval.Expr { return n.Exprs[i] })
		case *logical.Aggregate:
			o.define(n.KeyOutputs, func(i int) *eval.Expr { return n.Keys[i] })
			o.define(n.CallOutputs, func(i int) *eval.Expr { return asCall(n.Calls[i]) })
		case *logical.Window:
			o.define(n.Outputs, func(i int) *eval.Expr { return asCall(n.Calls[i].Aggregate) })
		case *logical.ShareScan:
			o.define(n.Outputs, func(i int) *eval.Expr { return eval.Column(n.Sources[i], n.Outputs[i].Type) })
		case *logical.Union:
			for _, sources := range n.Sources {
				o.define(n.Outputs, func(i int) *eval.Expr { return eval.Column(sources[i], n.Outputs[i].Type) })
			}
		}
	})
	return o
}

func asCall(a eval.Aggregate) *eval.Expr {
	return &eval.Expr{Kind: eval.CallKind, Type: a.Type, Name: a.Name, Args: a.Args}
}

func (o origins) define(columns []logical.Column, source func(i int) *eval.Expr) {
	for i, column := range columns {
		if e := source(i); e.Kind != eval.ColumnKind || e.Column != column.ID {
			o.made[column.ID] = append(o.made[column.ID], e)
		}
	}
}

// leaves follows e down through columns, and through each call for which operands gives any. It lists where that ends.
func (o origins) leaves(e *eval.Expr, operands func(call *eval.Expr) []*eval.Expr) (found []*eval.Expr) {
	seen := map[eval.ColumnID]bool{}
	var visit func(e *eval.Expr)
	visit = func(e *eval.Expr) {
		var below []*eval.Expr
		switch {
		case e.Kind == eval.CallKind:
			below = operands(e)
		case e.Kind == eval.ColumnKind && seen[e.Column]:
			return
		case e.Kind == eval.ColumnKind:
			below, seen[e.Column] = o.made[e.Column], true
		}
		if len(below) == 0 {
			found = append(found, e)
		}
		for _, next := range below {
			visit(next)
		}
	}
	visit(e)
	return found
}

func arguments(call *eval.Expr) []*eval.Expr { return call.Args }

// choices lists the arguments of which a call gives one as it is.
func choices(call *eval.Expr) (args []*eval.Expr) {
	switch call.Name {
	case eval.Coalesce, "greatest", "least":
		return call.Args
	case "min", "max", "first_value", "last_value", "lead", "lag":
		return call.Args[:1]
	case eval.When:
		for pair := range slices.Chunk(call.Args, 2) {
			args = append(args, pair[len(pair)-1])
		}
	}
	return args
}
