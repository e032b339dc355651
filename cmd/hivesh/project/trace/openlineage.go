package trace

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/lineage"
)

const (
	producer     = "https://github.com/hivesh/hivesh"
	eventSchema  = "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/JobEvent"
	columnSchema = "https://openlineage.io/spec/facets/1-2-0/ColumnLineageDatasetFacet.json#/$defs/ColumnLineageDatasetFacet"
	fieldsSchema = "https://openlineage.io/spec/facets/1-2-0/SchemaDatasetFacet.json#/$defs/SchemaDatasetFacet"
)

// jobEvent is OpenLineage's event for lineage that belongs to no run.
type jobEvent struct {
	EventTime time.Time  `json:"eventTime"`
	Producer  string     `json:"producer"`
	SchemaURL string     `json:"schemaURL"`
	Job       identity   `json:"job"`
	Inputs    []*dataset `json:"inputs"`
	Outputs   []*dataset `json:"outputs"`
}

type identity struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type dataset struct {
	identity
	Facets struct {
		Schema  *schemaFacet `json:"schema,omitempty"`
		Columns *columnFacet `json:"columnLineage,omitempty"`
	} `json:"facets"`
}

type facet struct {
	Producer  string `json:"_producer"`
	SchemaURL string `json:"_schemaURL"`
}

type schemaFacet struct {
	facet
	Fields []schemaField `json:"fields"`
}

type schemaField struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

type columnFacet struct {
	facet
	Fields  map[string]inputFields `json:"fields"`
	Dataset []inputField           `json:"dataset,omitempty"`
}

type inputFields struct {
	InputFields []inputField `json:"inputFields"`
}

type inputField struct {
	identity
	Field           string           `json:"field"`
	Transformations []transformation `json:"transformations"`
}

type transformation struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
}

func transformationOf(use lineage.Use) transformation {
	return [...]transformation{
		lineage.Copied: {"DIRECT", "IDENTITY"}, lineage.Computed: {"DIRECT", "TRANSFORMATION"}, lineage.Aggregated: {"DIRECT", "AGGREGATION"},
		lineage.Windowed: {"INDIRECT", "WINDOW"}, lineage.Sorted: {"INDIRECT", "SORT"}, lineage.Grouped: {"INDIRECT", "GROUP_BY"},
		lineage.Joined: {"INDIRECT", "JOIN"}, lineage.Filtered: {"INDIRECT", "FILTER"},
	}[use]
}

// openLineage writes a line for each script. What only the script sees is passed through, since no catalog would know it.
func (p *Picture) openLineage(out io.Writer) error {
	var jobs []string
	edges, intoScoped := map[string][]graph.Edge{}, map[graph.Field][]graph.Edge{}
	all := p.edges
	if p.roots == nil {
		all = slices.Concat(all, p.flow.Sourceless)
	}
	for _, e := range all {
		if isScoped(e.To) && !e.To.IsResult() {
			intoScoped[e.To] = append(intoScoped[e.To], e)
			continue
		}
		job := cmp.Or(e.Script, e.To.String())
		if edges[job] == nil {
			jobs = append(jobs, job)
		}
		edges[job] = append(edges[job], e)
	}
	for _, job := range jobs {
		event := &jobEvent{
			EventTime: time.Now().UTC().Truncate(time.Second), Producer: producer, SchemaURL: eventSchema, Job: identity{"hivesh", job},
			Inputs: []*dataset{}, Outputs: []*dataset{},
		}
		for _, e := range withoutScoped(edges[job], intoScoped) {
			p.addEdge(event, e)
		}
		if err := json.NewEncoder(out).Encode(event); err != nil {
			return err
		}
	}
	return nil
}

func isScoped(f graph.Field) bool { return f.Scope != graph.Place{} }

// withoutScoped replaces each edge from a temporary table by edges from what that is made of.
func withoutScoped(queue []graph.Edge, into map[graph.Field][]graph.Edge) (direct []graph.Edge) {
	seen := map[graph.Edge]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if seen[e] {
			continue
		}
		if seen[e] = true; !isScoped(e.From) {
			direct = append(direct, e)
		}
		for _, earlier := range into[e.From] {
			queue = append(queue, graph.Edge{From: earlier.From, To: e.To, Use: max(e.Use, earlier.Use)})
		}
	}
	return direct
}

func (p *Picture) addEdge(event *jobEvent, e graph.Edge) {
	var from *dataset
	if e.From != (graph.Field{}) {
		from = p.enlist(&event.Inputs, e.From.Node)
	}
	if e.To.IsResult() {
		return
	}
	facets := &p.enlist(&event.Outputs, e.To.Node).Facets
	if e.From.Column == "" {
		return
	}
	if facets.Columns == nil {
		facets.Columns = &columnFacet{facet: facet{producer, columnSchema}, Fields: map[string]inputFields{}}
	}
	input := inputField{from.identity, e.From.Column, []transformation{transformationOf(e.Use)}}
	if e.To.Column == "" {
		facets.Columns.Dataset = withField(facets.Columns.Dataset, input)
	} else {
		facets.Columns.Fields[e.To.Column] = inputFields{withField(facets.Columns.Fields[e.To.Column].InputFields, input)}
	}
}

// withField adds a field or, if it is there, its one transformation.
func withField(fields []inputField, added inputField) []inputField {
	at := slices.IndexFunc(fields, func(f inputField) bool { return f.identity == added.identity && f.Field == added.Field })
	if at < 0 {
		return append(fields, added)
	}
	if !slices.Contains(fields[at].Transformations, added.Transformations[0]) {
		fields[at].Transformations = append(fields[at].Transformations, added.Transformations[0])
	}
	return fields
}

// enlist finds a node in a list of datasets, or adds it.
func (p *Picture) enlist(list *[]*dataset, n graph.Node) *dataset {
	added := &dataset{identity: p.identity(n)}
	if at := slices.IndexFunc(*list, func(d *dataset) bool { return d.identity == added.identity }); at >= 0 {
		return (*list)[at]
	}
	if table := p.graph.Tables[n.Table]; table != nil {
		added.Facets.Schema = &schemaFacet{facet: facet{producer, fieldsSchema}}
		for _, column := range table.AllColumns() {
			added.Facets.Schema.Fields = append(added.Facets.Schema.Fields, schemaField{column.Name, column.Type.String()})
		}
	}
	*list = append(*list, added)
	return added
}

// identity follows OpenLineage's conventions for names.
func (p *Picture) identity(n graph.Node) identity {
	switch n.Path = settings.Redact(n.Path); {
	case n.Path == "":
		return identity{p.Namespace, n.Table.String()}
	case storage.Scheme(n.Path) == "":
		return identity{"file", n.Path}
	}
	authority, path := storage.Split(n.Path)
	if storage.InObjectStore(n.Path) {
		return identity{"s3://" + strings.TrimPrefix(authority, storage.Scheme(n.Path)+"://"), strings.TrimPrefix(path, "/")}
	}
	return identity{authority, path}
}
