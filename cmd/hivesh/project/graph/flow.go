package graph

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/plan/lineage"
)

// Node is a dataset. One that only its own script sees is told from others of its name by the statement that makes it:
// a temporary table, a table that the script removes again, or a query's result.
type Node struct {
	lineage.Dataset
	Scope Place
}

// IsResult reports whether it stands for the rows that a query prints.
func (n Node) IsResult() bool { return n.Dataset == lineage.Dataset{} }

// Field is a column or, with no Column, a whole dataset.
type Field struct {
	Node
	Column string
}

// Edge says that a statement makes something from something else. It leads from dataset to dataset, from column to
// column, or from a column to the dataset whose rows that chooses or arranges.
type Edge struct {
	From, To Field
	Use      lineage.Use // of a column
	At       Place
	Script   string // empty for a view that only the warehouse defines
}

// Flow is the lineage of a folder.
type Flow struct {
	Nodes   []Node // sources before what is made from them
	Columns map[Node][]string
	Defined map[Node]Place
	Edges   []Edge
	// Sourceless holds an edge from nothing for each write of rows that reads none.
	Sourceless []Edge

	known    map[Edge]bool   // of the statements that may come twice
	into, of map[Field][]int // made on first use
}

// Lineage gives the tables and columns that the scripts read and write, and how they flow into each other.
func (g *Graph) Lineage() *Flow {
	f := &Flow{Columns: map[Node][]string{}, Defined: map[Node]Place{}, known: map[Edge]bool{}}
	private, viewed := g.privateNames(), map[catalog.TableName]bool{}
	for _, s := range g.Scripts {
		t := tracer{Flow: f, graph: g, script: s.Name, scopes: map[lineage.Dataset]Place{}}
		scoped := scopedWrites(s, private)
		for _, statement := range s.Statements {
			t.repeats = statement.File != s.File || len(statement.Effects.Writes) > 1
			t.statement(statement, scoped, viewed)
		}
	}
	t := tracer{Flow: f, graph: g, repeats: true}
	for _, view := range g.Views {
		if !viewed[view.Table] {
			viewed[view.Table] = true
			t.write(view, Node{Dataset: view.Dataset}, Place{})
		}
	}
	for _, files := range sharedFiles(append(slices.Clip(g.Scripts), g.readerOfAll())) {
		t.script = files.Writer.Name
		t.sharedFiles(files)
	}
	return f
}

// readerOfAll is a script that reads every table, so that one which no job reads is still seen to share files.
func (g *Graph) readerOfAll() *Script {
	all := &Script{}
	for _, table := range g.Tables {
		all.Reads = append(all.Reads, Read{Read: lineage.Read{Dataset: lineage.DatasetOf(table), Location: table.Location}})
	}
	slices.SortFunc(all.Reads, func(a, b Read) int { return strings.Compare(a.Location, b.Location) })
	return all
}

// privateNames finds the tables that several scripts make anew, each for itself, since none reads another's.
func (g *Graph) privateNames() map[lineage.Dataset]bool {
	makers, private := map[lineage.Dataset]*Script{}, map[lineage.Dataset]bool{}
	for _, s := range g.Scripts {
		for _, w := range s.Writes {
			if w.Verb == lineage.CreateAs {
				private[w.Dataset] = private[w.Dataset] || makers[w.Dataset] != nil && makers[w.Dataset] != s
				makers[w.Dataset] = s
			}
		}
	}
	for _, s := range g.Scripts {
		for _, r := range s.Reads {
			delete(private, r.Dataset)
		}
	}
	return private
}

func makes(verb lineage.Verb) bool {
	return verb == lineage.Create || verb == lineage.CreateAs || verb == lineage.Rename || verb == lineage.Define
}

// scopedWrites finds the statements that make a table which only their own script sees.
func scopedWrites(s *Script, private map[lineage.Dataset]bool) map[*Statement]bool {
	scoped, madeBy := map[*Statement]bool{}, map[lineage.Dataset]*Statement{}
	for _, statement := range s.Statements {
		for _, w := range statement.Effects.Writes {
			switch w.Verb {
			case lineage.Drop:
				scoped[madeBy[w.Dataset]] = true
			case lineage.Rename:
				scoped[madeBy[w.From[0]]] = true
			}
			if makes(w.Verb) {
				madeBy[w.Dataset], scoped[statement] = statement, w.Temporary || private[w.Dataset]
			}
		}
	}
	return scoped
}

// tracer adds one script to a flow.
type tracer struct {
	*Flow
	graph  *Graph
	script string
	scopes map[lineage.Dataset]Place
	// repeats says that an edge may come twice: from a file that several scripts source, or from two clauses of a MERGE.
	repeats bool
}

func (t tracer) statement(statement *Statement, scoped map[*Statement]bool, viewed map[catalog.TableName]bool) {
	at := statement.Place()
	for _, w := range statement.Effects.Writes {
		to := Node{w.Dataset, t.scopes[w.Dataset]}
		switch {
		case w.Verb == lineage.Drop:
			delete(t.scopes, w.Dataset)
			continue
		case w.Verb == lineage.Print && len(w.From) == 0:
			continue
		case w.Verb == lineage.Print || scoped[statement]:
			to.Scope = at
		case makes(w.Verb):
			to.Scope = Place{}
		}
		if views := statement.Effects.Views; w.Verb == lineage.Define && len(views) > 0 {
			w, viewed[w.Table] = views[len(views)-1], to.Scope == Place{}
		}
		t.write(w, to, at)
		if makes(w.Verb) {
			t.scopes[w.Dataset], t.Defined[to] = to.Scope, at
		}
	}
}

func (t tracer) node(dataset lineage.Dataset) Node { return t.list(Node{dataset, t.scopes[dataset]}) }

// list makes sure that a node is among the flow's.
func (t tracer) list(n Node) Node {
	if _, listed := t.Columns[n]; listed {
		return n
	}
	t.Nodes, t.Columns[n] = append(t.Nodes, n), nil
	if table := t.graph.Tables[n.Table]; table != nil && n.Scope == (Place{}) {
		for _, column := range table.AllColumns() {
			t.Columns[n] = append(t.Columns[n], column.Name)
		}
	}
	return n
}

func (t tracer) write(w lineage.Write, to Node, at Place) {
	add := func(from, to Field, use lineage.Use) { t.add(Edge{from, to, use, at, t.script}) }
	for _, from := range w.From {
		add(Field{Node: t.node(from)}, Field{Node: to}, lineage.Copied)
	}
	if t.list(to); w.From == nil && w.Verb.Fills() {
		t.Sourceless = append(t.Sourceless, Edge{To: Field{Node: to}, At: at, Script: t.script})
	}
	unlisted := t.Columns[to] == nil
	for _, column := range w.Columns {
		if unlisted {
			t.Columns[to] = append(t.Columns[to], column.Name)
		}
		for _, source := range column.Sources {
			add(Field{t.node(source.Dataset), source.Column}, Field{to, column.Name}, source.Use)
		}
	}
	for _, source := range w.Conditions {
		add(Field{t.node(source.Dataset), source.Column}, Field{Node: to}, source.Use)
	}
}

// sharedFiles leads from what is written to what reads the same files. Their columns go by position.
func (t tracer) sharedFiles(files SharedFiles) {
	if _, used := t.Columns[Node{Dataset: files.Read.Dataset}]; !used && files.Read.Path != "" {
		return
	}
	from, to := t.node(files.Write.Dataset), t.node(files.Read.Dataset)
	edge := Edge{From: Field{Node: from}, To: Field{Node: to}, At: files.Write.By.Place(), Script: t.script}
	t.add(edge)
	if table := t.graph.Tables[to.Table]; table != nil {
		for i := range min(len(files.Write.Columns), len(table.Columns)) {
			edge.From.Column, edge.To.Column = files.Write.Columns[i].Name, table.Columns[i].Name
			t.add(edge)
		}
	}
}

func (t tracer) add(edge Edge) {
	if key := edge; t.repeats {
		if key.Script = ""; t.known[key] {
			return
		}
		t.known[key] = true
	}
	t.Edges = append(t.Edges, edge)
}

// Direction is against the flow, or with it.
type Direction bool

// The directions.
const (
	Up   Direction = false
	Down Direction = true
)

// Next lists the edges that lead on from a field.
func (f *Flow) Next(field Field, direction Direction) (edges []Edge) {
	if f.of == nil {
		f.into, f.of = map[Field][]int{}, map[Field][]int{}
		for i, edge := range f.Edges {
			f.into[edge.To], f.of[edge.From] = append(f.into[edge.To], i), append(f.of[edge.From], i)
		}
	}
	positions := f.of[field]
	if direction == Up {
		positions = f.into[field]
	}
	for _, at := range positions {
		if edge := f.Edges[at]; direction == Down || (edge.From.Column == "") == (field.Column == "") {
			edges = append(edges, edge)
		}
	}
	return edges
}

// End is where an edge leads.
func (e Edge) End(direction Direction) Field {
	if direction == Up {
		return e.From
	}
	return e.To
}

// Follow lists all the edges that lead on from some fields, however far.
func (f *Flow) Follow(fields []Field, direction Direction) (edges []Edge) {
	reach(fields, func(field Field) (ends []Field) {
		next := f.Next(field, direction)
		for _, edge := range next {
			ends = append(ends, edge.End(direction))
		}
		edges = append(edges, next...)
		return ends
	})
	return edges
}
