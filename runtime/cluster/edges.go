package cluster

import (
	"context"
	"errors"

	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/plan/tasks"
)

const (
	// broadcastBytes is the most of one map join's table that passes through the shell and the driver.
	broadcastBytes = 64 << 20
	// maxReads is how often the shell asks for rows that keep getting lost.
	maxReads = 4
)

// inputs returns how many tasks a vertex has, and the links of its inputs.
func (r *run) inputs(v *tasks.Vertex) (count int, links []Link) {
	for _, edge := range v.Inputs {
		switch {
		case !edge.BySender:
			links = append(links, r.links(edge, ByPartition)...)
		case v.Few > 0 && r.layout.together(edge, v):
			links = r.links(edge, BySender)
			for _, spare := range r.links(edge, ByPartition) { // see [gatherer]
				spare.Partition++
				links = append(links, spare)
			}
		case v.Few > 0 && r.ledger.volume(edge).Rows <= v.Few:
			return 1, r.links(edge, ByPartition)
		default:
			links = append(links, r.links(edge, BySender)...)
		}
	}
	return v.Tasks, links
}

// links has one for each of an edge's senders.
func (r *run) links(edge *tasks.Edge, kind LinkKind) (links []Link) {
	bytes := r.ledger.volume(edge).Bytes / int64(len(edge.Senders))
	for _, sender := range edge.Senders {
		links = append(links, Link{
			Kind: kind, From: sender.ID, Senders: r.ledger.tasksOf(sender.Vertex),
			Partition: sender.Partition, Partitions: edge.Partitions, First: sender.First, Bytes: bytes,
		})
	}
	return links
}

// broadcast collects the frames of a vertex's builds, and adds its filter builds to the program. A build that is made in
// the same batch, or is larger than the planner thought, is left for each task to fetch. A filter build that is too large
// is dropped.
func (r *run) broadcast(v *tasks.Vertex, p *program) (frames []byte, fetched []Link, err error) {
	var collected []Link
	add := func(edge *tasks.Edge) {
		if r.layout.together(edge, v) || r.ledger.volume(edge).Bytes > broadcastBytes {
			fetched = append(fetched, r.links(edge, Whole)...)
		} else {
			collected = append(collected, r.links(edge, Whole)...)
		}
	}
	for _, edge := range v.Builds {
		add(edge)
	}
	for _, build := range v.FilterBuilds {
		if r.ledger.volume(build.Edge).Bytes <= broadcastBytes {
			add(build.Edge)
			p.FilterBuilds = append(p.FilterBuilds, build.FilterBuild)
		}
	}
	if len(collected) == 0 {
		return nil, fetched, nil
	}
	err = r.read(collected, 0, func() func([]byte) error {
		frames = frames[:0]
		return func(body []byte) error {
			frames = AppendFrame(frames, body)
			return nil
		}
	})
	return frames, fetched, err
}

// read brings one task's frames to the shell. It calls begin before each try, for what takes them.
func (r *run) read(links []Link, task int, begin func() func(frame []byte) error) error {
	for try := 1; ; try++ {
		err := r.job.Read(r.ctx, links, task, begin())
		if !errors.Is(err, ErrLost) || try == maxReads {
			return err
		}
		if err := r.recompute(links, task+1); err != nil {
			return err
		}
	}
}

// recompute has so many tasks fetch the links, since an engine runs their senders again only for a task of its own.
func (r *run) recompute(links []Link, count int) error {
	v := Vertex{ID: int(r.lastVertex.Add(1)), Name: "Recover lost rows", Partitions: 1, Links: links}
	input, err := encode(&assignment{Vertex: v.ID})
	if err != nil {
		return err
	}
	for range count {
		v.Tasks = append(v.Tasks, Task{Input: input})
	}
	if v.Shared, err = r.seal(&program{Plan: &stage.Plan{}}); err != nil {
		return err
	}
	err = r.job.Run(r.ctx, Batch{Name: v.Name, Vertices: []Vertex{v}}, func(Handle) {})
	return errors.Join(err, context.Cause(r.ctx))
}
