package logical

import "slices"

// This file makes each operator a Node.

// eachColumn visits a node's columns with no list for each node below it, which would take a long chain quadratic time.
func eachColumn(n Node, visit func(*Column)) {
	var own []Column
	switch n := n.(type) {
	case *Scan:
		for i := range n.Outputs {
			visit(&n.Outputs[i].Column)
		}
	case *Filter:
		eachColumn(n.Input, visit)
	case *Window:
		eachColumn(n.Input, visit)
		own = n.Outputs
	case *Generate:
		eachColumn(n.Input, visit)
		own = n.Outputs
	case *Join:
		rightOnly := n.Kind == RightSemiJoin || n.Kind == RightAntiJoin
		if !rightOnly {
			eachColumn(n.Left, visit)
		}
		if rightOnly || n.Kind.YieldsPairs() {
			eachColumn(n.Right, visit)
		} else if n.Kind == MarkJoin {
			visit(&n.Mark)
		}
	default:
		own = n.Columns()
	}
	for i := range own {
		visit(&own[i])
	}
}

func listColumns(n Node) []Column {
	count := 0
	eachColumn(n, func(*Column) { count++ })
	columns := make([]Column, 0, count)
	eachColumn(n, func(c *Column) { columns = append(columns, *c) })
	return columns
}

func (n *Aggregate) Columns() []Column {
	if n.Sets != nil {
		return slices.Concat(n.KeyOutputs, []Column{n.GroupingID}, n.CallOutputs)
	}
	return slices.Concat(n.KeyOutputs, n.CallOutputs)
}

func (n *Scan) Columns() []Column      { return listColumns(n) }
func (n *Join) Columns() []Column      { return listColumns(n) }
func (n *Values) Columns() []Column    { return n.Outputs }
func (n *Filter) Columns() []Column    { return n.Input.Columns() }
func (n *Project) Columns() []Column   { return n.Outputs }
func (n *Window) Columns() []Column    { return listColumns(n) }
func (n *Sort) Columns() []Column      { return n.Input.Columns() }
func (n *Limit) Columns() []Column     { return n.Input.Columns() }
func (n *Union) Columns() []Column     { return n.Outputs }
func (n *Generate) Columns() []Column  { return listColumns(n) }
func (n *ShareScan) Columns() []Column { return n.Outputs }

func (n *Scan) Inputs() []Node      { return nil }
func (n *Values) Inputs() []Node    { return nil }
func (n *ShareScan) Inputs() []Node { return nil }
func (n *Filter) Inputs() []Node    { return []Node{n.Input} }
func (n *Project) Inputs() []Node   { return []Node{n.Input} }
func (n *Join) Inputs() []Node      { return []Node{n.Left, n.Right} }
func (n *Aggregate) Inputs() []Node { return []Node{n.Input} }
func (n *Window) Inputs() []Node    { return []Node{n.Input} }
func (n *Sort) Inputs() []Node      { return []Node{n.Input} }
func (n *Limit) Inputs() []Node     { return []Node{n.Input} }
func (n *Union) Inputs() []Node     { return n.Branches }
func (n *Generate) Inputs() []Node  { return []Node{n.Input} }

func (n *Scan) WithInputs([]Node) Node         { return n }
func (n *Values) WithInputs([]Node) Node       { return n }
func (n *ShareScan) WithInputs([]Node) Node    { return n }
func (n *Filter) WithInputs(in []Node) Node    { c := *n; c.Input = in[0]; return &c }
func (n *Project) WithInputs(in []Node) Node   { c := *n; c.Input = in[0]; return &c }
func (n *Join) WithInputs(in []Node) Node      { c := *n; c.Left, c.Right = in[0], in[1]; return &c }
func (n *Aggregate) WithInputs(in []Node) Node { c := *n; c.Input = in[0]; return &c }
func (n *Window) WithInputs(in []Node) Node    { c := *n; c.Input = in[0]; return &c }
func (n *Sort) WithInputs(in []Node) Node      { c := *n; c.Input = in[0]; return &c }
func (n *Limit) WithInputs(in []Node) Node     { c := *n; c.Input = in[0]; return &c }
func (n *Union) WithInputs(in []Node) Node     { c := *n; c.Branches = in; return &c }
func (n *Generate) WithInputs(in []Node) Node  { c := *n; c.Input = in[0]; return &c }

func (n *Transform) Columns() []Column         { return n.Outputs }
func (n *Transform) Inputs() []Node            { return []Node{n.Input} }
func (n *Transform) WithInputs(in []Node) Node { c := *n; c.Input = in[0]; return &c }
