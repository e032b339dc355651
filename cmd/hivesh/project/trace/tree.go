package trace

import (
	"fmt"
	"io"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
)

// deepest is the level past which a branch starts again at the margin.
const deepest = 20

func (p *Picture) tree(out io.Writer) {
	if p.roots == nil {
		p.list(out)
	}
	for i, direction := range p.directions {
		if i > 0 {
			fmt.Fprintln(out)
		}
		t := tree{Picture: p, out: out, direction: direction, pending: p.roots, seen: map[graph.Field]bool{}}
		for n := 0; n < len(t.pending); n++ {
			t.root(t.pending[n])
		}
	}
}

// list shows each dataset with what it is made from directly.
func (p *Picture) list(out io.Writer) {
	into := map[graph.Node][]*graph.Edge{}
	for i, e := range p.edges {
		into[e.To.Node] = append(into[e.To.Node], &p.edges[i])
	}
	for _, n := range p.nodes {
		printLine(out, "", p.label(graph.Field{Node: n}), p.origin(n))
		for i, e := range into[n] {
			branch, _ := branches(i, len(into[n]))
			printLine(out, branch, strings.TrimPrefix(e.To.Column+" ← ", " ")+p.label(e.From), use(*e), e.At.String())
		}
	}
}

func (p *Picture) origin(n graph.Node) string {
	if place, defined := p.flow.Defined[n]; defined && place != n.Scope {
		return "defined at " + place.String()
	}
	return ""
}

// tree follows the edges in one direction. It shows what lies beyond a field only once.
type tree struct {
	*Picture
	out       io.Writer
	direction graph.Direction
	pending   []graph.Field
	seen      map[graph.Field]bool
}

func (t *tree) root(field graph.Field) {
	heading := map[graph.Direction]string{graph.Up: " comes from", graph.Down: " goes to"}[t.direction]
	if len(t.flow.Next(field, t.direction)) == 0 {
		heading += " no other table or column"
	}
	printLine(t.out, "", t.label(field)+heading)
	t.seen[field] = true
	t.branch(field, "", 1)
}

func (t *tree) branch(field graph.Field, margin string, depth int) {
	edges := t.flow.Next(field, t.direction)
	for i, e := range edges {
		end, remark := e.End(t.direction), ""
		switch {
		case len(t.flow.Next(end, t.direction)) == 0:
		case t.seen[end]:
			remark = "(shown elsewhere)"
		case depth == deepest:
			remark, t.pending = "(continued below)", append(t.pending, end)
		}
		t.seen[end] = true
		branch, below := branches(i, len(edges))
		printLine(t.out, margin+branch, t.label(end), use(e), e.At.String(), remark)
		if remark == "" {
			t.branch(end, margin+below, depth+1)
		}
	}
}

// branches draws the start of one of some lines, and the margin of the lines that belong to it.
func branches(i, of int) (start, margin string) {
	if i == of-1 {
		return "└─ ", "   "
	}
	return "├─ ", "│  "
}

func printLine(out io.Writer, margin, first string, others ...string) {
	for _, part := range others {
		if part != "" {
			first += "  " + part
		}
	}
	fmt.Fprintln(out, margin+output.Escape(first, ""))
}
