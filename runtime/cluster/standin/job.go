package standin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/hivesh/hivesh/runtime/cluster"
)

// maxAttempts is the default of every engine.
const maxAttempts = 4

// job runs one thing at a time.
type job struct {
	engine
	cluster.Statement

	turn              sync.Mutex
	vertices          map[int]*vertex
	random            *rand.Rand
	batches, attempts int
}

type vertex struct {
	cluster.Vertex
	written  []partitions // by task; nil where lost
	lostOnce bool
}

// partitions is the frames that one task wrote.
type partitions map[int][][]byte

func newJob(e engine, s cluster.Statement) *job {
	return &job{engine: e, Statement: s, vertices: map[int]*vertex{}, random: rand.New(rand.NewPCG(1, 1))}
}

func (*job) Slots() int { return 4 }

func (*job) End() {}

func (j *job) Run(ctx context.Context, batch cluster.Batch, started func(cluster.Handle)) error {
	j.turn.Lock()
	defer j.turn.Unlock()
	j.batches, j.attempts = j.batches+1, 0
	defer func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.runs = append(j.runs, BatchRun{batch, j.Settings, j.attempts})
	}()
	switch id := fmt.Sprint("job_", j.batches); {
	case batch.Local:
		started(cluster.Handle{})
	case j.grain == cluster.ByVertex:
		started(cluster.Handle{ID: "stand-in"})
	default:
		if j.Unreliable && j.grain == cluster.ByShuffle {
			started(cluster.Handle{ID: id + "_failed"})
		}
		started(cluster.Handle{ID: id, URL: "http://stand-in/" + id, Kill: "kill " + id})
	}
	for _, plan := range batch.Vertices {
		v := &vertex{Vertex: plan, written: make([]partitions, len(plan.Tasks))}
		j.vertices[v.ID] = v
		for _, task := range j.random.Perm(len(v.Tasks)) {
			if err := j.runTask(ctx, v, task); err != nil {
				return err
			}
		}
	}
	for _, v := range batch.Vertices {
		for _, written := range j.vertices[v.ID].written {
			maps.DeleteFunc(written, func(partition int, _ [][]byte) bool { return !slices.Contains(v.Kept, partition) })
		}
	}
	return nil
}

func (j *job) runTask(ctx context.Context, v *vertex, task int) error {
	input, err := j.input(ctx, v, task)
	if err != nil {
		return err
	}
	if j.Unreliable && !v.lostOnce {
		_ = j.attempt(ctx, input, brokenPipe{})
		_ = j.attempt(ctx, input, io.Discard)
	}
	for range maxAttempts {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		var output bytes.Buffer
		if err = j.attempt(ctx, input, &output); err == nil {
			return j.accept(v, task, &output)
		}
	}
	return fmt.Errorf("task %d of %s failed %d times: %w", task, v.Name, maxAttempts, err)
}

// share is what one task of a vertex wrote to one partition.
type share struct {
	*vertex
	task, partition int
}

// shares yields what the links bring to a task.
func (j *job) shares(links []cluster.Link, task int) iter.Seq[share] {
	return func(yield func(share) bool) {
		for _, l := range links {
			for sender := range l.Senders {
				s, read := share{j.vertices[l.From], sender, l.Partition}, true
				switch l.Kind {
				case cluster.ByPartition:
					s.partition, read = l.Partition+task, task < l.Partitions
				case cluster.BySender:
					read = task == l.First+sender
				}
				if read && !yield(s) {
					return
				}
			}
		}
	}
}

// input is all that a task's child reads. It runs the tasks again whose rows are lost.
func (j *job) input(ctx context.Context, v *vertex, task int) ([]byte, error) {
	for s := range j.shares(v.Links, task) {
		if s.written[s.task] != nil {
			continue
		}
		if err := j.runTask(ctx, s.vertex, s.task); err != nil {
			return nil, err
		}
	}
	input := append(cluster.AppendFrame(cluster.AppendFrame(nil, j.Key()), v.Tasks[task].Input), v.Shared...)
	for _, frame := range j.frames(v.Links, task) {
		input = cluster.AppendFrame(input, frame)
	}
	return cluster.AppendFrame(input, nil), nil
}

type brokenPipe struct{}

func (brokenPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func (j *job) attempt(ctx context.Context, input []byte, output io.Writer) error {
	j.attempts++
	open, closer := io.Pipe() // a JVM keeps its child's input open
	host := cluster.Host{
		Shipped: j.Dir, LimitMemory: func(int64) {}, AdoptZone: func(cluster.Zone) error { return nil }, CPU: func() time.Duration { return 0 },
	}
	return errors.Join(cluster.Serve(ctx, io.MultiReader(bytes.NewReader(input), open), output, host), closer.Close())
}

func (j *job) accept(v *vertex, task int, output io.Reader) error {
	v.written[task] = partitions{}
	for {
		partition, err := cluster.ReadNumber(output)
		if err != nil {
			return err
		}
		frame, err := cluster.ReadFrame(output, nil)
		switch {
		case err != nil:
			return err
		case partition < 0:
			j.Report(frame)
			return nil
		case partition >= v.Partitions:
			return fmt.Errorf("%s has %d partitions, and wrote to number %d", v.Name, v.Partitions, partition)
		}
		v.written[task][partition] = append(v.written[task][partition], frame)
	}
}

func (j *job) frames(links []cluster.Link, task int) (frames [][]byte) {
	for s := range j.shares(links, task) {
		frames = append(frames, s.written[s.task][s.partition]...)
	}
	j.random.Shuffle(len(frames), func(a, b int) { frames[a], frames[b] = frames[b], frames[a] })
	return frames
}

func (j *job) Read(_ context.Context, links []cluster.Link, task int, take func([]byte) error) (lost error) {
	j.turn.Lock()
	defer j.turn.Unlock()
	for _, frame := range j.frames(links, task) {
		if err := take(frame); err != nil {
			return err
		}
	}
	for s := range j.shares(links, task) {
		if j.Unreliable && j.grain == cluster.ByVertex && !s.lostOnce {
			s.lostOnce = true
			clear(s.written)
		}
		if s.written[s.task] == nil {
			lost = cluster.ErrLost
		}
	}
	return lost
}
