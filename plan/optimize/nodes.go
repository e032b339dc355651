package optimize

import (
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/logical"
)

// This file builds nodes, and proves things about them.

// filter tests terms on a node's rows, after any that it tests already.
func filter(n logical.Node, terms ...*eval.Expr) logical.Node {
	if len(terms) == 0 {
		return n
	}
	var earlier []*eval.Expr
	if f, ok := n.(*logical.Filter); ok {
		n, earlier = f.Input, f.Terms
	}
	terms = merge(earlier, terms)
	if len(terms) == 0 {
		return n
	}
	return &logical.Filter{Input: n, Terms: terms}
}

// extend adds computed columns to a node's own.
func extend(n logical.Node, columns []logical.Column, exprs []*eval.Expr) *logical.Project {
	own := n.Columns()
	return &logical.Project{Input: n, Outputs: slices.Concat(own, columns), Exprs: slices.Concat(logical.Refs(own), exprs)}
}

// keep drops all but the given columns.
func keep(n logical.Node, columns []logical.Column) logical.Node {
	return &logical.Project{Input: n, Outputs: columns, Exprs: logical.Refs(columns)}
}

func definitions(p *logical.Project) logical.Substitution {
	return logical.Substitute(p.Outputs, p.Exprs)
}

func position(columns []logical.Column, id eval.ColumnID) int {
	return slices.IndexFunc(columns, func(c logical.Column) bool { return c.ID == id })
}

// renewed returns columns like the given ones, with new IDs.
func (o *Optimizer) renewed(columns []logical.Column) []logical.Column {
	return lists.Map(columns, func(c logical.Column) logical.Column { return o.plan.IDs.New(c.Name, c.Type) })
}

// columnsFor returns a new column for each expression.
func (o *Optimizer) columnsFor(exprs []*eval.Expr) []logical.Column {
	return lists.Map(exprs, func(e *eval.Expr) logical.Column { return o.plan.IDs.New("_key", e.Type) })
}

// distinct yields each combination of the expressions' values once.
func (o *Optimizer) distinct(n logical.Node, exprs []*eval.Expr) *logical.Aggregate {
	return &logical.Aggregate{Input: n, Keys: exprs, KeyOutputs: o.columnsFor(exprs)}
}

// isScalar reports whether an aggregate has no GROUP BY, and so yields one row whatever its input.
func isScalar(a *logical.Aggregate) bool { return len(a.Keys) == 0 && a.Sets == nil }

// hasTotalRow reports whether an aggregate yields a row even for no input.
func hasTotalRow(a *logical.Aggregate) bool {
	return isScalar(a) || slices.ContainsFunc(a.Sets, func(set []int) bool { return len(set) == 0 })
}

// preservesLeft reports whether each row of a join of this kind has a real row of Left in it, not one of NULLs.
func preservesLeft(kind logical.JoinKind) bool {
	return kind != logical.RightJoin && kind != logical.FullJoin
}

func preservesRight(kind logical.JoinKind) bool {
	return kind != logical.LeftJoin && kind != logical.FullJoin && kind != logical.SingleJoin
}

// leftward turns a right join of any kind into the left one.
func leftward(j *logical.Join) (_ *logical.Join, flipped bool) {
	if j.Kind == logical.RightJoin || j.Kind == logical.RightSemiJoin || j.Kind == logical.RightAntiJoin {
		return j.Flipped()
	}
	return j, false
}

// origin follows one of a node's columns one step down, to an input that holds all of its values.
func origin(n logical.Node, column *eval.Expr) (input logical.Node, source *eval.Expr) {
	switch n := n.(type) {
	case *logical.Project:
		return n.Input, n.Exprs[position(n.Outputs, column.Column)]
	case *logical.Aggregate:
		if i := position(n.KeyOutputs, column.Column); i >= 0 && n.Sets == nil {
			return n.Input, n.Keys[i]
		}
	case *logical.Filter, *logical.Sort, *logical.Limit:
		return n.Inputs()[0], column
	case *logical.Window:
		if position(n.Outputs, column.Column) < 0 {
			return n.Input, column
		}
	case *logical.Generate:
		if position(n.Outputs, column.Column) < 0 {
			return n.Input, column
		}
	case *logical.Join:
		switch onRight := logical.Yields(n.Right).Has(column.Column); {
		case onRight && preservesRight(n.Kind):
			return n.Right, column
		case !onRight && preservesLeft(n.Kind) && (n.Kind != logical.MarkJoin || n.Mark.ID != column.Column):
			return n.Left, column
		}
	}
	return nil, nil
}

// Unique reports whether no two of a node's rows agree on the columns. With none, it has at most one row.
func (o *Optimizer) Unique(n logical.Node, columns logical.Set) bool {
	switch n := n.(type) {
	case *logical.Values:
		return len(n.Rows) <= 1
	case *logical.Aggregate:
		return n.Sets == nil && lists.All(logical.Refs(n.KeyOutputs), columns.Covers)
	case *logical.Limit:
		return n.Count <= 1 || o.Unique(n.Input, columns)
	case *logical.Filter, *logical.Sort, *logical.Window:
		return o.Unique(n.Inputs()[0], columns)
	case *logical.Project:
		return o.Unique(n.Input, sourcesOf(columns, n.Outputs, n.Exprs))
	case *logical.ShareScan:
		return o.uniqueInShare(o.plan.Shares[n.ID], sourcesOf(columns, n.Outputs, logical.SourceRefs(n.Sources, n.Outputs)))
	case *logical.Join:
		switch n.Kind {
		case logical.SemiJoin, logical.AntiJoin, logical.MarkJoin, logical.SingleJoin:
			return o.Unique(n.Left, columns)
		case logical.InnerJoin, logical.LeftJoin:
			return o.Unique(n.Left, columns) && o.matchesOnce(n)
		}
	}
	return false
}

type shareColumns struct {
	share   logical.Node
	columns string
}

// uniqueInShare remembers its answers, since a chain of shares that each read the last twice would double the questions.
func (o *Optimizer) uniqueInShare(share logical.Node, columns logical.Set) bool {
	question := shareColumns{share, fmt.Sprint(columns)}
	unique, known := o.uniques[question]
	if !known {
		unique = o.Unique(share, columns)
		o.uniques[question] = unique
	}
	return unique
}

// sourcesOf returns the columns of which the wanted outputs are copies.
func sourcesOf(wanted logical.Set, outputs []logical.Column, exprs []*eval.Expr) logical.Set {
	var sources []*eval.Expr
	for i, e := range exprs {
		if isColumn(e) && wanted.Has(outputs[i].ID) {
			sources = append(sources, e)
		}
	}
	return logical.Reads(sources...)
}

// matchesOnce reports whether no row of Left can match two rows of Right.
func (o *Optimizer) matchesOnce(j *logical.Join) bool {
	keys, _ := j.Keys()
	columns, _ := lists.Partition(lists.Map(keys, func(k logical.JoinKey) *eval.Expr { return k.Right }), isColumn)
	return o.Unique(j.Right, logical.Reads(columns...))
}

// oneRow reports whether a node yields exactly one row.
func oneRow(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Values:
		return len(n.Rows) == 1
	case *logical.Aggregate:
		return isScalar(n)
	case *logical.Project:
		return oneRow(n.Input)
	}
	return false
}

// repeatable reports whether two copies of a tree are sure to yield the same rows. A LIMIT may pick other rows, and a
// sum of doubles may end in other digits.
func repeatable(n logical.Node) bool {
	return !logical.Any(n, func(n logical.Node) bool {
		switch n := n.(type) {
		case *logical.Generate: // a user's table function promises nothing
			return functions.Find(n.Name) == nil || !lists.All(n.Args, movable)
		case *logical.Scan, *logical.Values, *logical.ShareScan, *logical.Filter, *logical.Project, *logical.Join,
			*logical.Union, *logical.Sort:
			return !lists.All(logical.Exprs(n), movable)
		}
		return true
	})
}

// freeColumns returns the columns of enclosing queries that a tree reads.
func freeColumns(root logical.Node) logical.Set {
	var defined []logical.Column
	var exprs []*eval.Expr
	collect := logical.Mapping{
		Expr:   func(e *eval.Expr) *eval.Expr { exprs = append(exprs, e); return e },
		Column: func(c logical.Column) logical.Column { defined = append(defined, c); return c },
	}
	logical.Walk(root, func(n logical.Node) { n.Map(collect) })
	return slices.DeleteFunc(logical.Reads(exprs...), logical.SetOf(defined...).Has)
}
