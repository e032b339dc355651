package physical

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

// This file cuts the nodes that need no shuffle.

func (c *cutter) filter(n *logical.Filter, input *node, w want) *flow {
	terms := n.Terms
	var f *flow
	// A term such as rand(1) < 0.5, and a sample of n rows, depend on which rows came before.
	if scan, ok := n.Input.(*logical.Scan); ok && (scan.Sample == nil || scan.Sample.Rows == 0) {
		fused := slices.IndexFunc(terms, func(e *eval.Expr) bool { return !e.Deterministic() })
		if fused < 0 {
			fused = len(terms)
		}
		f, terms = c.scan(scan, terms[:fused], w.reading(terms[fused:]...)), terms[fused:]
	} else {
		f = c.cut(input, w.reading(terms...))
	}
	if len(terms) > 0 {
		c.add(f, &stage.Filter{Terms: f.exprs(terms)}, f.layout)
	}
	return f
}

func (c *cutter) project(n *logical.Project, input *node, w want) *flow {
	var outputs []logical.Column
	var exprs []*eval.Expr
	for i, output := range n.Outputs {
		if w.columns.Has(output.ID) {
			outputs, exprs = append(outputs, output), append(exprs, n.Exprs[i])
		}
	}
	w.columns, w.keys = logical.Reads(exprs...), keysThrough(w.keys, outputs, exprs)
	f := c.cut(input, w)
	if slices.ContainsFunc(exprs, func(e *eval.Expr) bool { return e.Kind != eval.ColumnKind }) {
		c.add(f, &stage.Select{Exprs: f.exprs(exprs)}, numbered(outputs))
	} else {
		f.rename(outputs, exprs)
	}
	return f
}

// rename knows columns by new IDs, which takes no operator.
func (f *flow) rename(columns []logical.Column, refs []*eval.Expr) {
	at := make(map[eval.ColumnID]int, len(columns))
	for i, column := range columns {
		at[column.ID] = f.position(refs[i].Column)
	}
	f.at = at
}

func (c *cutter) generate(n *logical.Generate, input *node, w want) *flow {
	kept := w.columns.Of(n.Input)
	f := c.cut(input, w.reading(n.Args...))
	step := &stage.Generate{Name: n.Name, Args: f.exprs(n.Args), Outer: n.Outer, Keep: f.positions(kept)}
	c.add(f, step, numbered(slices.Concat(kept, n.Outputs)))
	return f
}

func (c *cutter) transform(n *logical.Transform, input *node) *flow {
	f := c.cut(input, want{order: true}.reading(n.Args...))
	args := lists.Map(n.Args, func(e *eval.Expr) logical.Column { return logical.Column{ID: e.Column, Type: e.Type} })
	if f.atScan() || !f.holdsJust(args) || slices.ContainsFunc(n.Args, func(e *eval.Expr) bool { return e.Kind != eval.ColumnKind }) {
		c.add(f, &stage.Select{Exprs: f.exprs(n.Args)}, numbered(args))
	}
	c.add(f, &stage.Transform{Script: n.Script}, numbered(n.Outputs))
	return f
}

func (c *cutter) union(n *logical.Union, branches []*node, w want) *flow {
	outputs := w.columns.Pick(n.Outputs)
	source := &stage.Union{}
	all := c.startAt(source, numbered(outputs))
	all.tasks = 0
	for b, branch := range branches {
		var columns []logical.Column
		for i, output := range n.Outputs {
			if w.columns.Has(output.ID) {
				columns = append(columns, logical.Column{ID: n.Sources[b][i], Type: output.Type})
			}
		}
		keys := keysThrough(w.keys, outputs, logical.Refs(columns))
		f := c.cut(branch, want{columns: logical.SetOf(columns...), order: w.order, keys: keys})
		c.narrow(f, columns)
		f = c.loose(f)
		source.Inputs = append(source.Inputs, f.input)
		all.builds, all.earlier = append(all.builds, f.builds...), append(all.earlier, f.earlier...)
		all.tasks += f.tasks
		if b == 0 {
			all.hashVersion = f.hashVersion
		}
	}
	return all
}
