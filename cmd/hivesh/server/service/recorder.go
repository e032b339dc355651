package service

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

const (
	// earlyBytes of a result make it readable before it is complete. A smaller one fails, if it does, before any row is seen.
	earlyBytes  = 8 << 20
	maxLogLines = 500
	// maxRawLine is where a line that dfs prints is broken, so that a file with no line ends is not held whole.
	maxRawLine = 16 << 20
)

// recorder is the [session.Client] of an operation.
type recorder struct {
	*Operation
	ctx    context.Context
	padded bool
	line   []byte // the unfinished one that dfs has printed

	stopTimer func() bool // of the statement that is running
}

func (r *recorder) Begin(result session.Result) error {
	r.padded = result.Shape == session.Padded || result.Shape == session.Report && len(result.Columns) > 1
	r.update(func(s *Status) { s.Result = &result })
	r.planned.fire()
	return nil
}

func (r *recorder) Rows(batch *vector.Batch) error {
	if r.padded {
		batch = unpad(batch)
	}
	size, err := r.spool.write(r.ctx, batch)
	if err != nil {
		return err
	}
	r.update(func(s *Status) { s.Rows += int64(batch.Len) })
	if size >= min(earlyBytes, r.spool.window/2) {
		r.readable.fire()
	}
	return nil
}

// unpad gives DESCRIBE's cells as HiveServer2 does: with no padding, and NULL where the shell prints one space.
func unpad(batch *vector.Batch) *vector.Batch {
	trimmed := output.Unpad(batch)
	for c, column := range batch.Columns {
		for i := range batch.Len {
			if string(column.Bytes(i)) == " " {
				trimmed.Columns[c].SetNull(i)
			}
		}
	}
	return trimmed
}

// Raw makes a row of each line, as HiveServer2 does.
func (r *recorder) Raw() io.Writer {
	result := session.Result{Columns: []session.Column{{Name: "DFS Output", Type: types.String}}, Shape: session.Listing}
	_ = r.Begin(result) // never fails
	return r
}

func (r *recorder) Write(text []byte) (int, error) {
	batch := vector.NewBatch([]types.Type{types.String})
	for part := range bytes.Lines(text) {
		part, ends := bytes.CutSuffix(part, []byte{'\n'})
		r.line = append(r.line, part...)
		if ends || len(r.line) >= maxRawLine {
			batch.AppendValues([]vector.Value{vector.StringValue(string(r.line))})
			r.line = r.line[:0]
		}
	}
	return len(text), r.Rows(batch)
}

func (r *recorder) flush() (err error) {
	if len(r.line) > 0 {
		_, err = r.Write([]byte{'\n'})
	}
	return err
}

// Report adds what a statement has done to the status of the operation whose [Task] was given the client.
func Report(client session.Client, summary session.Summary) {
	if summary.Writes {
		client.(*recorder).update(func(s *Status) { s.Modified = &summary.Written })
	}
}

func (r *recorder) Progress(stages []session.StageProgress) {
	r.update(func(s *Status) { s.Stages = stages })
	r.planned.fire()
}

func (r *recorder) Notify(notice session.Notice) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for line := range strings.SplitSeq(notice.Text, "\n") {
		r.log.add(session.Notice{Kind: notice.Kind, Text: clip(line, maxText)})
	}
}

// logBook is the latest lines of a log.
type logBook struct {
	lines []session.Notice
	taken int // of those lines
}

func (b *logBook) add(line session.Notice) {
	if len(b.lines) == maxLogLines {
		b.lines, b.taken = b.lines[1:], max(b.taken-1, 0)
	}
	b.lines = append(b.lines, line)
}

// Log is the latest lines of the operation's log.
func (op *Operation) Log() []session.Notice {
	op.mu.Lock()
	defer op.mu.Unlock()
	return slices.Clone(op.log.lines)
}

// TakeLog returns up to n lines of the log that no earlier call took, unless it is told to start again.
func (op *Operation) TakeLog(n int, again bool) []session.Notice {
	op.mu.Lock()
	defer op.mu.Unlock()
	if again {
		op.log.taken = 0
	}
	from := op.log.taken
	op.log.taken = min(from+n, len(op.log.lines))
	return slices.Clone(op.log.lines[from:op.log.taken])
}
