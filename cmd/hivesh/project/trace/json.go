package trace

import (
	"encoding/json"
	"io"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
)

type jsonDataset struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Kind    string   `json:"kind"`
	Columns []string `json:"columns"`
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line,omitempty"`
}

type jsonField struct {
	Dataset string `json:"dataset"`
	Column  string `json:"column,omitempty"`
}

type jsonEdge struct {
	From jsonField `json:"from"`
	To   jsonField `json:"to"`
	Use  string    `json:"use,omitempty"`
	File string    `json:"file,omitempty"`
	Line int       `json:"line,omitempty"`
}

// idOf tells a node from all others.
func idOf(n graph.Node) string {
	if n.Scope == (graph.Place{}) {
		return n.String()
	}
	return n.String() + "@" + n.Scope.String()
}

func (p *Picture) json(out io.Writer) error {
	all := struct {
		Datasets []jsonDataset `json:"datasets"`
		Edges    []jsonEdge    `json:"edges"`
	}{make([]jsonDataset, len(p.nodes)), make([]jsonEdge, len(p.edges))}
	for i, n := range p.nodes {
		at := p.flow.Defined[n]
		all.Datasets[i] = jsonDataset{idOf(n), n.String(), p.kind(n), append([]string{}, p.flow.Columns[n]...), at.File, at.Line}
	}
	for i, e := range p.edges {
		all.Edges[i] = jsonEdge{jsonField{idOf(e.From.Node), e.From.Column}, jsonField{idOf(e.To.Node), e.To.Column}, use(e), e.At.File, e.At.Line}
	}
	return json.NewEncoder(out).Encode(all)
}
