package lineage

import (
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/plan/logical"
)

// Add adds what a bound statement reads and writes.
func (e *Effects) Add(bound *bind.Statement) {
	if e == nil {
		return
	}
	for _, table := range bound.Reads {
		e.Read(table)
	}
	t := newTracer(bound)
	for _, output := range bound.Plan.Outputs {
		e.Writes = append(e.Writes, t.output(output))
	}
	for _, file := range t.files {
		e.Read(file)
	}
	e.Views = append(e.Views, t.defined...)
}

// AddView adds the definition of a view, which reads no rows.
func (e *Effects) AddView(view *catalog.Table, query *bind.Statement) {
	if e == nil {
		return
	}
	t, rows := newTracer(query), query.Plan.Outputs[0]
	w := Write{Dataset: DatasetOf(view), Verb: Define}
	t.walk(rows.Input, &w)
	w = t.finish(w, view.AllColumns(), rows.Columns)
	e.Views = slices.Concat(e.Views, t.defined, []Write{w})
	e.Writes = append(e.Writes, Write{Dataset: w.Dataset, Verb: Define})
}

// tracer walks a plan from its leaves up, and knows the sources of each column that it has passed.
type tracer struct {
	sources map[eval.ColumnID][]Source
	views   map[logical.Node][]bind.View
	shares  []Write
	defined []Write
	files   []*catalog.Table
}

func newTracer(bound *bind.Statement) *tracer {
	t := &tracer{sources: map[eval.ColumnID][]Source{}, views: map[logical.Node][]bind.View{}}
	for _, view := range bound.Views {
		t.views[view.Rows] = append(t.views[view.Rows], view)
	}
	for _, share := range bound.Plan.Shares {
		var w Write
		t.walk(share, &w)
		t.shares = append(t.shares, t.finish(w, nil, nil))
	}
	return t
}

func writeOf(target *logical.Target) Write {
	w := Write{Dataset: DatasetOf(target.Table), Verb: Append, Location: target.Table.Location}
	switch {
	case target.Create:
		w.Verb = CreateAs
	case target.Changes:
		w.Verb = Change
	case target.Overwrite:
		w.Verb = Overwrite
	}
	for i, value := range target.Static {
		w.Partition = append(w.Partition, Bound{target.Table.PartitionKeys[i].Name, eval.Equal, value})
	}
	return w
}

func (t *tracer) output(output logical.Output) Write {
	var w Write
	var names []catalog.Column
	switch target := output.Target; {
	case target == nil:
		for _, column := range output.Columns {
			names = append(names, catalog.Column{Name: column.Name})
		}
	case target.Deletes:
		w = writeOf(target)
	default:
		w, names = writeOf(target), slices.Concat(target.Table.Columns, target.Table.PartitionKeys[len(target.Static):])
	}
	t.walk(output.Input, &w)
	return t.finish(w, names, output.Columns)
}

// finish gives a write its columns, and drops what it has twice.
func (t *tracer) finish(w Write, names []catalog.Column, columns []logical.Column) Write {
	for i, name := range names {
		w.Columns = append(w.Columns, Column{name.Name, t.sources[columns[i].ID]})
	}
	slices.SortFunc(w.From, compareDatasets)
	w.From, w.Conditions = slices.Compact(w.From), distinct(w.Conditions)
	return w
}

// walk adds to w what a tree reads. Above a view's rows, only the view and its columns are seen.
func (t *tracer) walk(n logical.Node, w *Write) {
	views := t.views[n]
	if len(views) == 0 {
		t.visit(n, w)
		return
	}
	var inner Write
	t.visit(n, &inner)
	for _, view := range views { // one that only passes on another's rows has the same node
		inner.Dataset, inner.Verb = DatasetOf(view.Table), Define
		names := view.Table.AllColumns()
		t.defined = append(t.defined, t.finish(inner, names, view.Columns))
		for i, column := range view.Columns {
			t.sources[column.ID] = []Source{{Dataset: inner.Dataset, Column: names[i].Name}}
		}
		inner = Write{From: []Dataset{inner.Dataset}}
	}
	w.From = append(w.From, inner.From...)
}

func (t *tracer) visit(node logical.Node, w *Write) {
	for _, input := range node.Inputs() {
		t.walk(input, w)
	}
	decides := func(use Use, exprs ...*eval.Expr) { w.Conditions = append(w.Conditions, t.of(use, exprs...)...) }
	switch n := node.(type) {
	case *logical.Scan:
		t.scan(n, w)
	case *logical.ShareScan:
		w.From, w.Conditions = append(w.From, t.shares[n.ID].From...), append(w.Conditions, t.shares[n.ID].Conditions...)
		for i, column := range n.Outputs {
			t.sources[column.ID] = t.sources[n.Sources[i]]
		}
	case *logical.Filter:
		decides(Filtered, n.Terms...)
	case *logical.Sort:
		decides(Sorted, logical.Exprs(n)...)
	case *logical.Join:
		decides(Joined, logical.Exprs(n)...)
		if n.Kind == logical.MarkJoin {
			t.sources[n.Mark.ID] = t.of(Computed, n.In...)
		}
	case *logical.Project:
		t.assign(n.Outputs, n.Exprs)
	case *logical.Aggregate:
		decides(Grouped, n.Keys...)
		t.aggregate(n)
	case *logical.Window:
		frame := logical.Exprs(&logical.Sort{Keys: n.OrderBy, DistributeBy: n.PartitionBy})
		for i, call := range n.Calls {
			t.sources[n.Outputs[i].ID] = distinct(append(t.of(Aggregated, call.Args...), t.of(Windowed, frame...)...))
		}
	case *logical.Union:
		for i, column := range n.Outputs {
			var sources []Source
			for _, branch := range n.Sources {
				sources = append(sources, t.sources[branch[i]]...)
			}
			t.sources[column.ID] = distinct(sources)
		}
	case *logical.Generate:
		t.assignAll(n.Outputs, n.Args)
	case *logical.Transform:
		t.assignAll(n.Outputs, n.Args)
	}
}

func (t *tracer) scan(n *logical.Scan, w *Write) {
	dataset := DatasetOf(n.Table)
	if dataset.Path != "" {
		t.files = append(t.files, n.Table)
	}
	w.From = append(w.From, dataset)
	for _, column := range n.Outputs {
		switch column.Origin {
		case logical.FromFile, logical.FromPartition:
			t.sources[column.ID] = []Source{{Dataset: dataset, Column: column.Name}}
		case logical.PartitionText:
			t.sources[column.ID] = []Source{{Dataset: dataset, Column: n.Table.PartitionKeys[column.Index].Name}}
		}
	}
}

func (t *tracer) aggregate(n *logical.Aggregate) {
	t.assign(n.KeyOutputs, n.Keys)
	for i, call := range n.Calls {
		t.sources[n.CallOutputs[i].ID] = t.of(Aggregated, call.Args...)
	}
	if n.Sets != nil {
		t.sources[n.GroupingID.ID] = t.of(Grouped, n.Keys...)
	}
}

func (t *tracer) assign(columns []logical.Column, exprs []*eval.Expr) {
	for i, e := range exprs {
		if e.Kind == eval.ColumnKind {
			t.sources[columns[i].ID] = t.sources[e.Column]
		} else {
			t.sources[columns[i].ID] = t.of(Computed, e)
		}
	}
}

// assignAll is for code that may make any of its columns from any of its arguments.
func (t *tracer) assignAll(columns []logical.Column, args []*eval.Expr) {
	sources := t.of(Computed, args...)
	for _, column := range columns {
		t.sources[column.ID] = sources
	}
}

// of lists the sources of what expressions read, after one more step.
func (t *tracer) of(use Use, exprs ...*eval.Expr) (sources []Source) {
	for _, id := range logical.Reads(exprs...) {
		for _, source := range t.sources[id] {
			source.Use = max(source.Use, use)
			sources = append(sources, source)
		}
	}
	return distinct(sources)
}
