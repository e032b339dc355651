package cluster

import (
	"slices"

	"github.com/hivesh/hivesh/plan/tasks"
)

// batch is vertices that are submitted together, each after those that it needs.
type batch struct {
	vertices []*tasks.Vertex
	done     chan struct{}
}

func (b *batch) last() *tasks.Vertex { return b.vertices[len(b.vertices)-1] }

// layout is a plan's vertices as one engine takes them.
type layout struct {
	batches []*batch // each after those that it needs
	batchOf map[*tasks.Vertex]*batch
	readers map[*tasks.Edge][]*tasks.Vertex
	edges   map[*tasks.Vertex][]*tasks.Edge // that each writes
}

// arrange leaves out the shell's vertices.
func arrange(vertices []*tasks.Vertex, grain Grain) *layout {
	l := &layout{
		batchOf: map[*tasks.Vertex]*batch{}, readers: map[*tasks.Edge][]*tasks.Vertex{}, edges: map[*tasks.Vertex][]*tasks.Edge{},
	}
	vertices = inOrder(vertices)
	firstReader := map[*tasks.Vertex]*tasks.Vertex{}
	for _, v := range vertices {
		for _, edge := range v.Edges() {
			l.readers[edge] = append(l.readers[edge], v)
			for _, sender := range edge.Senders {
				if firstReader[sender.Vertex] == nil {
					firstReader[sender.Vertex] = v
				}
				if len(l.readers[edge]) == 1 {
					l.edges[sender.Vertex] = append(l.edges[sender.Vertex], edge)
				}
			}
		}
	}
	vertices = slices.DeleteFunc(vertices, func(v *tasks.Vertex) bool { return v.InShell })
	waiting := map[*tasks.Vertex][]*tasks.Vertex{} // by the vertex whose batch they join
	for _, v := range vertices {
		last := v
		// Nothing can need a mapper's rows before its first reader does.
		if reader := firstReader[v]; grain == ByShuffle && reader != nil && !reader.InShell && !reduces(v) && shuffles(v, reader) {
			last = reader
		} else if grain == ByPlan {
			last = vertices[len(vertices)-1]
		}
		if waiting[last] = append(waiting[last], v); last == v {
			l.add(waiting[v])
		}
	}
	return l
}

func (l *layout) add(vertices []*tasks.Vertex) {
	b := &batch{vertices, make(chan struct{})}
	l.batches = append(l.batches, b)
	for _, v := range vertices {
		l.batchOf[v] = b
	}
}

// inOrder puts each vertex after those that it needs.
func inOrder(vertices []*tasks.Vertex) (ordered []*tasks.Vertex) {
	seen := make([]bool, len(vertices))
	var visit func([]*tasks.Vertex)
	visit = func(some []*tasks.Vertex) {
		for _, v := range some {
			if !seen[v.ID] {
				seen[v.ID] = true
				visit(v.Needs())
				ordered = append(ordered, v)
			}
		}
	}
	visit(vertices)
	return ordered
}

// reduces reports whether a vertex begins with a shuffle.
func reduces(v *tasks.Vertex) bool {
	return slices.ContainsFunc(v.Inputs, func(edge *tasks.Edge) bool { return !edge.BySender })
}

func shuffles(from, to *tasks.Vertex) bool {
	return slices.ContainsFunc(to.Inputs, func(edge *tasks.Edge) bool {
		return !edge.BySender && slices.ContainsFunc(edge.Senders, func(s tasks.Sender) bool { return s.Vertex == from })
	})
}

// together reports whether some of an edge's rows are written in the batch of a vertex, and so cannot be counted first.
func (l *layout) together(edge *tasks.Edge, v *tasks.Vertex) bool {
	return slices.ContainsFunc(edge.Senders, func(s tasks.Sender) bool { return l.batchOf[s.Vertex] == l.batchOf[v] })
}

// kept lists the partitions of a vertex that are read outside its batch.
func (l *layout) kept(v *tasks.Vertex) (partitions []int) {
	for _, edge := range l.edges[v] {
		if !slices.ContainsFunc(l.readers[edge], func(reader *tasks.Vertex) bool { return l.batchOf[reader] != l.batchOf[v] }) {
			continue
		}
		for _, sender := range edge.Senders {
			for i := 0; i < edge.Partitions && sender.Vertex == v; i++ {
				partitions = append(partitions, sender.Partition+i)
			}
		}
	}
	return partitions
}

// isChore reports whether a batch is no stage of Hive's: it only reads the small side of map joins, or sorts a few groups.
func (l *layout) isChore(b *batch) bool {
	v := b.last()
	isInput := func(edge *tasks.Edge) bool {
		return slices.ContainsFunc(l.readers[edge], func(reader *tasks.Vertex) bool { return slices.Contains(reader.Inputs, edge) })
	}
	return len(b.vertices) == 1 && !reduces(v) && (v.Few > 0 || len(l.edges[v]) > 0 && !slices.ContainsFunc(l.edges[v], isInput))
}
