// Package cluster runs a stage plan on a cluster. An engine schedules, retries and shuffles; hivesh does the rows' work.
//
//	shell ── pipes ── Java driver ── Spark, Tez or MapReduce ── container ── pipes ── hivesh cluster-task
//
// [Run] has package tasks cut the plan into vertices, and submits them in batches, each once those before it are done.
// For every attempt at a task, the engine starts the hivesh binary, which is [Serve]: it reads the task and its shuffled
// rows, runs them through package job, and writes frames of rows and then one report. The shell sees only the reports
// of attempts that have finished, and takes the files of the first for each task.
//
// An [Engine] moves bytes that it does not understand. Package driver has what the real ones share, and package standin
// has one that needs no JVM.
package cluster

import (
	"context"
	"errors"

	"github.com/hivesh/hivesh/lang/settings"
)

// Connector finds the engine that some settings name.
type Connector interface {
	// Connect calls starting if the caller will have to wait for a new driver. Call release after the statement.
	Connect(ctx context.Context, values settings.Values, starting func()) (_ Engine, release func(), _ error)
}

// Engine is a cluster that has been reached. It is safe for concurrent use.
type Engine interface {
	Grain() Grain
	// Key is what the engine gives each child first. It never travels beside a [Vertex].
	Key() []byte
	// Ship puts a file under the given name in the folder that [Serve] is given. It calls content only for a new name.
	Ship(ctx context.Context, name string, content func() ([]byte, error)) error
	Begin(ctx context.Context, s Statement) (Job, error)
}

// Grain is how many vertices an engine takes at once.
type Grain uint8

// The grains.
const (
	ByVertex  Grain = iota // as Spark's stages
	ByShuffle              // reducers with their mappers, as a job of MapReduce
	ByPlan                 // all, as a DAG of Tez
)

// Statement is what an engine knows of one.
type Statement struct {
	Files    []string // the shipped ones that its tasks need
	Settings settings.Values
	// Report takes, from any goroutine, the report of an attempt that has finished, before that attempt's batch ends.
	// A task whose rows were lost may report again.
	Report func([]byte)
}

// Job is the batches of one statement. It is safe for concurrent use.
type Job interface {
	// Slots is how many tasks are worth running at once.
	Slots() int
	// Run runs a batch, and with it any earlier task whose rows it needs and are lost. It calls started once the
	// cluster has taken the batch, and again if it submits anew one that has failed.
	Run(ctx context.Context, batch Batch, started func(Handle)) error
	// Read brings the shell what the links hold for one task, in any order. It fails with [ErrLost] if some is gone.
	Read(ctx context.Context, links []Link, task int, take func(frame []byte) error) error
	// End stops the tasks that still run, and frees the rows.
	End()
}

// ErrLost says that a machine has gone with rows that it held.
var ErrLost = errors.New("an executor was lost with its rows")

// Handle is how a user finds a batch on the cluster. It is empty for one that runs on the shell's machine.
type Handle struct{ ID, URL, Kill string }

// Batch is vertices that read only those before them, and those of earlier batches.
type Batch struct {
	Name     string
	Local    bool // it is to run on the shell's machine
	Vertices []Vertex
}

// Vertex is tasks that each write frames to the same partitions.
type Vertex struct {
	ID         int
	Name       string // no other in the batch has it
	Partitions int
	Shared     []byte // whole frames, which every task gets
	Links      []Link
	Kept       []int // the partitions that a later batch or the shell reads
	Tasks      []Task
}

// Task is what one child reads: the key and Input as frames, the vertex's Shared, the frames of its Links, and an empty frame.
type Task struct {
	Input []byte
	Bytes int64    // of the files that it reads
	Hosts []string // which hold most of those
}

// Link is some partitions of an earlier vertex, and who reads them.
type Link struct {
	Kind          LinkKind
	From, Senders int // the vertex, and its count of tasks
	Partition     int // the first
	Partitions    int
	First         int   // the task that reads the first sender, if the kind is BySender
	Bytes         int64 // if the senders are done
}

// LinkKind is how a link's rows are divided among the tasks that read it.
type LinkKind uint8

// The kinds of link. Link.java has the same numbers.
const (
	ByPartition LinkKind = iota // task i reads partition i of each sender, if there is one
	BySender                    // task First+i reads sender i
	Whole                       // each task reads all
)
