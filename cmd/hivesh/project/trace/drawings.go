package trace

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
)

// draw gives the boxes numbers, so that a name is only ever a label. It calls box for each before any arrow uses it.
func (p *Picture) draw(box func(id int, label string), arrow func(from, to int, label string)) {
	ids := map[graph.Field]int{}
	id := func(field graph.Field) int {
		if ids[field] == 0 {
			ids[field] = len(ids) + 1
			box(ids[field], p.label(field))
		}
		return ids[field]
	}
	for _, root := range p.roots {
		id(root)
	}
	for _, n := range p.nodes {
		if !p.Columns {
			id(graph.Field{Node: n})
		}
	}
	for _, e := range p.edges {
		if p.Columns || e.From.Column == "" {
			arrow(id(e.From), id(e.To), strings.TrimSpace(use(e)+" "+e.At.String()))
		}
	}
}

func (p *Picture) mermaid(out io.Writer) {
	fmt.Fprintln(out, "flowchart LR")
	p.draw(func(id int, label string) { fmt.Fprintf(out, "  n%d[%s]\n", id, mermaidText(label)) },
		func(from, to int, label string) {
			fmt.Fprintf(out, "  n%d -->|%s| n%d\n", from, mermaidText(label), to)
		})
}

// mermaidText spells as an entity code whatever Mermaid, Markdown or HTML could take for markup.
func mermaidText(text string) string {
	var quoted strings.Builder
	runes := []rune(output.Escape(text, ""))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		switch {
		case inWord(i), strings.ContainsRune(" ./(),=", r),
			(r == '_' || r == '-') && inWord(i-1) && inWord(i+1),
			r == ':' && i+1 < len(runes) && unicode.IsDigit(runes[i+1]): // elsewhere it may start an icon or a link
			quoted.WriteRune(r)
		default:
			fmt.Fprintf(&quoted, "#%d;", r)
		}
	}
	return `"` + quoted.String() + `"`
}

func (p *Picture) dot(out io.Writer) {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	text := func(label string) string { return `"` + escaper.Replace(output.Escape(label, "")) + `"` }
	fmt.Fprintln(out, "digraph lineage {\n  rankdir=LR;\n  node [shape=box];")
	p.draw(func(id int, label string) { fmt.Fprintf(out, "  n%d [label=%s];\n", id, text(label)) },
		func(from, to int, label string) {
			fmt.Fprintf(out, "  n%d -> n%d [label=%s];\n", from, to, text(label))
		})
	fmt.Fprintln(out, "}")
}
