package cluster

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/plan/tasks"
)

// describe turns a vertex into bytes. Those that it needs are done, or have been described.
func (r *run) describe(v *tasks.Vertex) (d Vertex, err error) {
	p := r.program(v)
	broadcast, fetched, err := r.broadcast(v, p)
	if err != nil {
		return d, err
	}
	if p.Zone, err = localZone(); err != nil {
		return d, err
	}
	if p.Grants, err = r.grants(v, p); err != nil {
		return d, err
	}
	shared, err := r.seal(p)
	if err != nil {
		return d, err
	}
	count, links := r.inputs(v)
	d = Vertex{
		ID: v.ID, Name: vertexName(v), Partitions: max(v.Partitions, 1), Shared: append(shared, broadcast...),
		Links: append(links, fetched...), Kept: r.layout.kept(v), Tasks: make([]Task, count),
	}
	for i := range d.Tasks {
		if d.Tasks[i].Input, err = encode(&assignment{v.Task(i), v.ID, i}); err != nil {
			return d, err
		}
	}
	r.place(d.Tasks, v.Sources)
	r.ledger.start(v, count)
	return d, nil
}

func (r *run) program(v *tasks.Vertex) *program {
	p := &program{
		Plan: v.Plan, Query: r.Env.Query, Code: r.plan.Code, Shipped: r.shipped, Staging: map[int]string{}, Few: map[int]int64{}, Timed: r.Timed,
	}
	p.Query.Settings = p.Query.Settings.Clone()
	maps.DeleteFunc(p.Query.Settings, func(name, value string) bool {
		return settings.IsCredential(name, value) || name == settings.LocalScratchDir.Name // a task spills in its container
	})
	for _, sink := range v.Plan.Writes() {
		p.Staging[sink.Target] = r.Destinations[sink.Target].Dir
	}
	for _, edge := range r.layout.edges[v] {
		if reader := r.layout.readers[edge][0]; reader.Few > 0 && slices.Contains(reader.Inputs, edge) && r.layout.together(edge, reader) {
			p.Few[edge.ID] = reader.Few
		}
	}
	return p
}

// bytes is what a vertex reads of tables and of earlier batches.
func (v Vertex) bytes() (sum int64) {
	for _, task := range v.Tasks {
		sum += task.Bytes
	}
	for _, link := range v.Links {
		sum += link.Bytes
	}
	return sum
}

// vertexName is as Hive on Tez names one.
func vertexName(v *tasks.Vertex) string {
	if v.Sources != nil {
		return fmt.Sprint("Map ", v.ID+1)
	}
	return fmt.Sprint("Reducer ", v.ID+1)
}

func stageName(s *stage.Stage) string { return fmt.Sprint("Stage-", s.ID) }

// scansOf lists the scans that a task's source is made of.
func scansOf(source stage.Source) (scans []*stage.Scan) {
	(&stage.Input{Source: source}).Walk(func(in *stage.Input) {
		if scan, ok := in.Source.(*stage.Scan); ok {
			scans = append(scans, scan)
		}
	})
	return scans
}

func splitsOf(source stage.Source) (splits []stage.Split) {
	for _, scan := range scansOf(source) {
		splits = append(splits, slices.Concat(scan.Mappers...)...)
	}
	return splits
}
