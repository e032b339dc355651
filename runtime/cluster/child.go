package cluster

import (
	"bufio"
	"context"
	"errors"
	"io"
	"runtime"
	"time"

	"github.com/hivesh/hivesh/catalog/storage/remote"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/exec/job"
	"github.com/hivesh/hivesh/runtime/exec/memory"
	"github.com/hivesh/hivesh/runtime/format/builtin"
	"github.com/hivesh/hivesh/runtime/udf"
)

const pipeBytes = 64 << 10

var errOrphaned = errors.New("the JVM that started the task has gone")

// Host is what a child needs of its process.
type Host struct {
	Shipped     string            // the folder of the files that were shipped
	Memory      int64             // the task's share of its container, or 0 where there is none
	Log         func(line string) // takes what the user's code prints; may be nil
	LimitMemory func(bytes int64)
	AdoptZone   func(Zone) error
	CPU         func() time.Duration
}

// Serve is one attempt at a task. It stops when its input is closed. It fails only where another attempt may succeed:
// a fault of the statement is in the report that it writes.
func Serve(ctx context.Context, input io.Reader, output io.Writer, host Host) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &server{Host: host, in: bufio.NewReaderSize(input, pipeBytes), out: bufio.NewWriterSize(output, pipeBytes), abort: cancel}
	p, a, err := c.readTask()
	if err != nil {
		return err
	}
	r, err := c.run(ctx, p, a)
	last := ReportPartition
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if isTransient(err) {
		return err
	} else if err != nil {
		r, last = &report{Vertex: a.Vertex, Index: a.Index, Failure: diagnosis(err)}, FailurePartition
	}
	r.CPU = host.CPU()
	body, err := encode(r)
	if err != nil {
		return err
	}
	_, _ = c.out.Write(AppendFrame(AppendNumber(nil, last), body)) // Flush has the error
	return c.out.Flush()
}

// server is the state of one call of [Serve].
type server struct {
	Host
	in    *bufio.Reader
	out   *bufio.Writer
	abort context.CancelCauseFunc
	head  []byte
}

func (c *server) readTask() (p *program, a *assignment, err error) {
	var frames [3][]byte // the key, the assignment and the program
	for i := range frames {
		if frames[i], err = ReadFrame(c.in, nil); err != nil {
			return nil, nil, err
		}
	}
	if a, err = decode[assignment](frames[1]); err == nil {
		p, err = unseal(frames[0], frames[2])
	}
	return p, a, err
}

// memoryLimit leaves a quarter of a container's share for the program itself, and for scripts.
func (c *server) memoryLimit(values settings.Values) int64 {
	asked, share := settings.MemoryLimit.Get(values), c.Memory/4*3
	switch {
	case share > 0 && (asked <= 0 || asked > share):
		return share
	case asked > 0:
		return asked
	}
	return memory.DefaultLimit() / int64(runtime.NumCPU()) // there may be a task for each core
}

func (c *server) run(ctx context.Context, p *program, a *assignment) (*report, error) {
	if len(p.Plan.Stages) == 0 {
		return &report{Vertex: a.Vertex}, c.readRows(func([]byte) error { return nil })
	}
	limit := c.memoryLimit(p.Query.Settings)
	c.LimitMemory(limit)
	var pool remote.Pool
	defer func() { _ = pool.Close() }() // every file has been closed by then
	pool.Accept(p.Grants)
	options := job.Options{
		Env: functions.Env{Query: p.Query}, Memory: memory.NewBudget(limit), Files: pool.Files(ctx, p.Query.Settings),
	}
	in := newInbox(ctx, options.Env, options.Memory)
	defer in.close()
	if err := c.readRows(in.add); err != nil {
		return nil, err
	}
	if err := c.AdoptZone(p.Zone); err != nil {
		return nil, err
	}
	paths, err := unpack(p.Shipped, c.Shipped)
	if err != nil {
		return nil, err
	}
	defer paths.remove()
	paths.relocate(p)
	var code udf.Host
	defer func() { _ = code.Close() }() // at worst, copies stay in the temporary folder
	scope := code.Begin(ctx, udf.Config{Code: p.Code, Settings: p.Query.Settings, Files: options.Files, Log: c.Log})
	defer scope.Close()
	options.Env.Query, options.Env.Functions, options.Scripts = p.Query, scope.Find, scope.Scripts()
	options.Formats = scope.Formats(builtin.Formats)
	return execute(ctx, p, a, in, options, c.send)
}

// readRows reads to the empty frame, and then watches for the end of the input.
func (c *server) readRows(take func([]byte) error) (err error) {
	for frame := []byte(nil); ; {
		if frame, err = ReadFrame(c.in, frame); err != nil {
			c.abort(errOrphaned)
			return err
		}
		if len(frame) == 0 {
			break
		}
		if err := take(frame); err != nil {
			c.abort(err) // the JVM is still writing, and would not read a report
			return err
		}
	}
	go func() {
		_, _ = c.in.ReadByte() // nothing more is sent
		c.abort(errOrphaned)
	}()
	return nil
}

func (c *server) send(partition int, l label, block []byte) error {
	c.head = l.append(AppendNumber(AppendNumber(c.head[:0], partition), labelBytes+len(block)))
	_, _ = c.out.Write(c.head) // the next write has the error
	_, err := c.out.Write(block)
	return err
}
