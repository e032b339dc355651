// Package tasks cuts a stage plan into the tasks that a cluster runs.
//
// The result is a DAG of vertices. A [Vertex] is a small stage plan that several tasks each run on their share of one
// source: some splits of a table, or some rows of an [Edge] from earlier vertices. Where the whole plan has a shuffle,
// one vertex ends in a [stage.Send], and the next begins with a [stage.Receive] and does the shuffle's work on its
// share. A reduce tree and the map tree that alone reads it stay in one vertex, as they stream in one process.
//
// The stages are walked in order. A flow is the open end of a vertex; rows are a list of flows, one for each branch of
// a union, and an operator is copied onto each. Tasks are numbered on through that list, and a receiver reads its
// senders by those numbers, which keeps the rows' order. The few operators that need all rows in one place get them
// from an edge to a single task.
package tasks

import (
	"slices"

	"github.com/hivesh/hivesh/plan/stage"
)

// Options is what the cutting depends on, beside the plan.
type Options struct {
	Slots int  // tasks that the cluster runs at once
	Timed bool // count the keys of shuffles
	// Unbucketed holds the IDs of the joins by buckets whose files have turned out not to allow that.
	Unbucketed []int
}

// Vertex is some tasks that run one plan. Its operators have the IDs of those that they stand for, or else one below 0.
type Vertex struct {
	ID      int // its position in the DAG
	Plan    *stage.Plan
	Tasks   int
	First   int  // the number of its first task, among those whose rows go the same way
	InShell bool // its rows go to the user or to the shell's own disk
	Phases  []Phase

	Sources      []stage.Source // by task, unless it reads Inputs
	Inputs       []*Edge
	Builds       []*Edge // every task reads all their rows
	FilterBuilds []FilterBuild
	// Few, if not 0, lets one task read all the inputs if they have no more rows than this. Their senders have a
	// spare partition after the edge's.
	Few int64
	// Home is the task that yields the rows of [stage.Group.Defaults].
	Home int

	Partitions int // of all the edges that it writes
}

// Phase is the mappers or the reducers of a stage of the whole plan.
type Phase struct {
	Stage  *stage.Stage
	Reduce bool
}

// FilterBuild is a build that a vertex may use to filter its scan, and can do without.
type FilterBuild struct {
	stage.FilterBuild
	Edge *Edge
}

// Edge is rows that pass between vertices.
type Edge struct {
	ID         int
	Senders    []Sender // in the order of their rows
	Partitions int      // each is read by the task of its number
	BySender   bool     // it has one partition, and each sending task's rows are read by the task of its number
	Group      int      // the ID of the shuffle, if that groups
}

// Sender is a vertex that writes an edge.
type Sender struct {
	*Vertex
	Partition int // the edge's first, among the vertex's
}

// Task is what tells one task of a vertex from the others.
type Task struct {
	Number int
	Source stage.Source // nil unless it reads files or constants
	IsHome bool
}

// Task describes the task with the given position.
func (v *Vertex) Task(i int) Task {
	task := Task{Number: v.First + i, IsHome: i == v.Home}
	if v.Sources != nil {
		task.Source = v.Sources[i]
	}
	return task
}

// Edges lists all that the vertex reads.
func (v *Vertex) Edges() []*Edge {
	edges := slices.Concat(v.Inputs, v.Builds)
	for _, filterBuild := range v.FilterBuilds {
		edges = append(edges, filterBuild.Edge)
	}
	return edges
}

// Needs lists the vertices that must be done before this one's tasks can end.
func (v *Vertex) Needs() (earlier []*Vertex) {
	for _, edge := range v.Edges() {
		for _, sender := range edge.Senders {
			earlier = append(earlier, sender.Vertex)
		}
	}
	return earlier
}

// Adapt changes a copy of a vertex's plan into the task's own.
func (t Task) Adapt(plan *stage.Plan) {
	first := plan.Stages[0]
	if t.Source != nil {
		first.Inputs[0].Source = t.Source
	} else if first.Shuffle != nil && !t.IsHome {
		if group, ok := first.Shuffle.Work.(*stage.Group); ok {
			group.Defaults = nil
		}
	}
}

// Cut returns the vertices of a plan, which it leaves as it is.
func Cut(plan *stage.Plan, options Options) []*Vertex {
	c := &cutter{
		Options: options, plan: plan, readers: map[int]int{}, temps: map[int]temp{},
		builds: map[int]*stage.Build{}, filterBuilds: map[int]FilterBuild{},
	}
	for _, s := range plan.Stages {
		c.survey(s)
	}
	for _, s := range plan.Stages {
		c.stage(s)
	}
	for _, v := range c.vertices {
		c.addFilterBuilds(v)
	}
	return c.vertices
}

type cutter struct {
	Options
	plan     *stage.Plan
	vertices []*Vertex
	lastID   int

	readers      map[int]int // by temp
	temps        map[int]temp
	builds       map[int]*stage.Build
	filterBuilds map[int]FilterBuild // by build

	phase    Phase   // that is being cut
	shuffled []*Edge // by tag, to its reducers
}

// temp is rows for later stages: still in their vertices if those can go on with the reader's work, or else in an edge.
type temp struct {
	flows []flow
	edge  *Edge
}

func (c *cutter) survey(s *stage.Stage) {
	for _, build := range s.Builds {
		c.builds[build.ID] = build
	}
	s.WalkInputs(func(in *stage.Input) {
		if source, ok := in.Source.(*stage.Temp); ok {
			c.readers[source.ID]++
		}
	})
}

func (c *cutter) stage(s *stage.Stage) {
	c.phase, c.shuffled = Phase{Stage: s}, make([]*Edge, len(s.Inputs))
	var tags [][]stage.Column
	for _, input := range s.Inputs {
		c.rows(input, !c.plan.Serial && countsNoMappers(input.Tree))
		stage.WalkTree(input.Tree, func(op *stage.Op) {
			if _, ok := op.Step.(*stage.ReduceSink); ok {
				tags = append(tags, op.Columns)
			}
		})
	}
	if s.Shuffle != nil {
		c.phase.Reduce = true
		c.apply([]flow{c.reducers(s.Shuffle, tags)}, s.Reduce)
	}
}

// newID returns an ID that the whole plan does not use.
func (c *cutter) newID() int {
	c.lastID--
	return c.lastID
}
