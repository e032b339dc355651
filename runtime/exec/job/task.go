package job

import (
	"time"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/operator"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
)

// Task makes a run one task of many on a cluster. It has one worker, so that every attempt gives the same rows in the
// same order.
type Task struct {
	Number       int // the mapper or reducer that all its rows belong to
	FilterBuilds []stage.FilterBuild
	Receive      func(edge int, schema []types.Type) pipeline.Source
	// Send takes an encoded block of rows, which is valid until it returns.
	Send func(edge, partition, rows int, block []byte) error
}

// tasksOf returns how a source's rows are numbered.
func (j *job) tasksOf(tasks pipeline.Tasks) pipeline.Tasks {
	if j.Task != nil {
		return pipeline.Tasks{First: j.Task.Number, Merged: true}
	}
	return tasks
}

// fillFilterBuilds builds the tables that only filter a task's scans.
func (j *job) fillFilterBuilds() error {
	if j.Task == nil {
		return nil
	}
	for _, build := range j.Task.FilterBuilds {
		schema := stage.Types(build.Input.Columns)
		plan := stage.Join{Kind: logical.SemiJoin, LeftKeys: build.Keys, RightKeys: build.Keys, NullSafe: make([]bool, len(build.Keys))}
		join := operator.NewMapJoin(j.runner, &pipeline.Stats{}, plan, schema, schema)
		if err := j.fill(j.stages[0], 0, plan, join, build.Input); err != nil {
			return err
		}
		j.joins[build.ID] = join
	}
	return nil
}

func (j *job) tally(id int, step *stage.Tally) pipeline.Operator {
	keys, dealt := shuffleKeys(step.Shuffle.Work, step.Tag)
	j.censuses[id] = operator.NewCensus(keys, step.Shuffle.Reducers, step.Shuffle.HashVersion, dealt)
	return j.censuses[id]
}

// Submission is how far a cluster has got with a job of MapReduce, a DAG of Tez or a stage of Spark.
type Submission struct {
	Number, Total int
	Stage         *stage.Stage // with which its last vertex begins
	ID, URL, Kill string       // empty if it runs on the shell's machine
	Vertices      []VertexProgress
	CPU           time.Duration
	Read, Written int64 // bytes of tables
	Done          bool
	Failed        bool // and the next job does its work again
}

// VertexProgress counts the tasks of one vertex.
type VertexProgress struct {
	Name        string
	Reduces     bool
	Done, Tasks int
}

// ClusterReport is the report of a plan whose tasks ran in other processes, and took so much of their processors' time.
func ClusterReport(measures stage.Measures, cpu time.Duration) *Report {
	return &Report{RemoteCPU: cpu, remote: measures}
}
