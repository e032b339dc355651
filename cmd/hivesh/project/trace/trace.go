// Package trace picks a part of a folder's lineage, and prints it for people and for other tools.
package trace

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/lang/diag"
)

// Picture is the part of the lineage that was asked for.
type Picture struct {
	Columns   bool   // a drawing shows columns, and not whole datasets
	Namespace string // of tables, in OpenLineage

	graph      *graph.Graph
	flow       *graph.Flow
	roots      []graph.Field // none for all of it
	directions []graph.Direction
	nodes      []graph.Node
	edges      []graph.Edge
}

// All is the whole lineage.
func All(g *graph.Graph) *Picture {
	flow := g.Lineage()
	return &Picture{graph: g, flow: flow, nodes: flow.Nodes, edges: flow.Edges}
}

// Focus keeps only what can be reached from a table, a column or a path. A bare table is one of the database given.
func (p *Picture) Focus(typed, database string, directions ...graph.Direction) (err error) {
	if p.roots, err = p.find(typed, database); err != nil {
		return err
	}
	type step struct {
		from, to graph.Node
		at       graph.Place
	}
	reached, steps, shown := map[graph.Edge]bool{}, map[step]bool{}, map[graph.Node]bool{}
	for _, root := range p.roots {
		shown[root.Node] = true
	}
	for _, direction := range directions {
		for _, edge := range p.flow.Follow(p.roots, direction) {
			reached[edge], steps[step{edge.From.Node, edge.To.Node, edge.At}] = true, true
			shown[edge.From.Node], shown[edge.To.Node] = true, true
		}
	}
	ofColumn := p.roots[0].Column != ""
	p.directions, p.Columns = directions, p.Columns || ofColumn
	p.nodes = slices.DeleteFunc(slices.Clone(p.nodes), func(n graph.Node) bool { return !shown[n] })
	p.edges = slices.DeleteFunc(slices.Clone(p.edges), func(e graph.Edge) bool {
		return !reached[e] && (ofColumn || !steps[step{e.From.Node, e.To.Node, e.At}])
	})
	return nil
}

// find reads a name as db.table, db.table.column, table or table.column, in that order. A temporary table's may be several.
func (p *Picture) find(typed, database string) (fields []graph.Field, _ error) {
	name := strings.ToLower(strings.ReplaceAll(typed, "`", ""))
	var columns []string
	var lacking, lacked string
	for _, qualified := range []string{name, database + "." + name} {
		for _, n := range p.nodes {
			column, ok := strings.CutPrefix(qualified, n.Table.String()+".")
			switch {
			case n.IsResult():
			case n.Path == typed || n.Table.String() == qualified:
				fields = append(fields, graph.Field{Node: n})
			case ok && slices.Contains(p.flow.Columns[n], column):
				fields = append(fields, graph.Field{Node: n, Column: column})
			case ok:
				columns, lacking = p.flow.Columns[n], fmt.Sprintf("%s has no column %s.", n.Table, column)
				lacked = column
			}
		}
		if fields != nil {
			return fields, nil
		}
	}
	if lacking != "" {
		return nil, errors.New(strings.TrimSpace(lacking + " " + new(diag.Error).Suggest(lacked, columns).Hint))
	}
	if !strings.Contains(name, ".") {
		name = database + "." + name
	}
	return nil, p.graph.Unknown(typed, name)
}

// Formats lists the names that [Picture.Print] takes.
func Formats() []string { return []string{"tree", "mermaid", "dot", "json", "openlineage"} }

// Print writes the picture in one of the [Formats].
func (p *Picture) Print(out io.Writer, format string) (err error) {
	w := bufio.NewWriter(out)
	switch format {
	case "mermaid":
		p.mermaid(w)
	case "dot":
		p.dot(w)
	case "json":
		err = p.json(w)
	case "openlineage":
		err = p.openLineage(w)
	default:
		p.tree(w)
	}
	return cmp.Or(err, w.Flush())
}

// kind is a word for what a node is.
func (p *Picture) kind(n graph.Node) string {
	switch table := p.graph.Tables[n.Table]; {
	case n.IsResult():
		return "result"
	case n.Path != "":
		return "path"
	case n.Scope != graph.Place{}:
		return "temporary"
	case table != nil && table.Kind == catalog.View:
		return "view"
	}
	return "table"
}

// label names a field for people.
func (p *Picture) label(f graph.Field) string {
	name, kind := f.String(), p.kind(f.Node)
	if f.IsResult() {
		return strings.TrimPrefix(f.Column+" (query at "+f.Scope.String()+")", " ")
	}
	if f.Column != "" {
		name += "." + f.Column
	}
	switch kind {
	case "temporary":
		return name + " (temporary, " + f.Scope.String() + ")"
	case "view":
		return name + " (view)"
	}
	return name
}

// use is a word for what becomes of an edge's column, or "" if it leads from a whole dataset.
func use(e graph.Edge) string {
	if e.From.Column == "" {
		return ""
	}
	return e.Use.String()
}
