package beeline

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	hs2 "github.com/beltran/gohive/hiveserver"
	"github.com/dustin/go-humanize"

	"github.com/hivesh/hivesh/cmd/hivesh/server/hiveserver/client"
)

var errNoConnection = errors.New("No current connection")

// start starts an operation: a statement, or a question about the catalog.
type start func(ctx context.Context, c *client.Client) (*hs2.TOperationHandle, error)

// execute runs a statement, and prints its result.
func (b *Beeline) execute(ctx context.Context, sql string) error {
	began, outcome := time.Now(), "No rows affected"
	err := b.operate(ctx, statement(sql), func(op operation) error {
		count, err := b.print(op)
		switch count {
		case 0:
			outcome = "No rows selected"
		case 1:
			outcome = "1 row selected"
		default:
			outcome = humanize.Comma(int64(count)) + " rows selected"
		}
		return err
	})
	if err == nil && b.elapsed {
		b.infof("%s (%.3f seconds)", outcome, time.Since(began).Seconds())
	}
	return err
}

func statement(sql string) start {
	return func(ctx context.Context, c *client.Client) (*hs2.TOperationHandle, error) { return c.Start(ctx, sql) }
}

// operation is one that has started. Its calls outlive ctx, since one that is cut short would break the connection.
type operation struct {
	*client.Client
	handle *hs2.TOperationHandle
	ctx    context.Context // whose end cancels the operation
	calls  context.Context
}

// operate waits for an operation, and passes it to use if it has a result.
func (b *Beeline) operate(ctx context.Context, begin start, use func(operation) error) (err error) {
	if b.server == nil {
		return errNoConnection
	}
	if b.timeLimit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(b.timeLimit)*time.Second, fmt.Errorf("Query timed out after %d seconds", b.timeLimit))
		defer cancel()
	}
	op := operation{Client: b.server.Client, ctx: ctx, calls: context.WithoutCancel(ctx)}
	if op.handle, err = begin(op.calls, op.Client); err != nil {
		return err
	}
	defer func() { // which also cancels it
		_, closeErr := client.Check(op.CloseOperation(op.calls, &hs2.TCloseOperationReq{OperationHandle: op.handle}))
		err = cmp.Or(err, closeErr)
	}()
	hasResult, err := b.await(op)
	if err != nil || !hasResult {
		return err
	}
	return use(op)
}

func (b *Beeline) await(op operation) (hasResult bool, _ error) {
	for op.ctx.Err() == nil {
		status, running, err := op.Poll(op.calls, op.handle)
		if err != nil {
			return false, err
		}
		b.printLog(op)
		switch state := status.GetOperationState(); {
		case running:
		case state == hs2.TOperationState_FINISHED_STATE:
			return *cmp.Or(status.HasResultSet, &op.handle.HasResultSet), nil
		default:
			return false, &client.Failure{
				Code: status.GetErrorCode(), State: status.GetSqlState(), Message: cmp.Or(status.GetErrorMessage(), "The query ended as "+state.String()),
			}
		}
	}
	return false, context.Cause(op.ctx)
}

func (b *Beeline) printLog(op operation) {
	for !b.silent {
		page, _ := op.Fetch(op.calls, op.handle, client.Log) // a server may keep no log
		if page.Len() == 0 {
			return
		}
		b.infof("%s", strings.Join(page[0].Texts, "\n"))
	}
}

// result is the rows of an operation, as the formats print them.
type result struct {
	options
	operation
	names []string
	kinds []hs2.TTypeId
	nulls []bool       // of the row in hand
	flush func() error // tells when the reader of the output has gone
	count int
	err   error
}

func (b *Beeline) print(op operation) (count int, _ error) {
	about, err := client.Check(op.GetResultSetMetadata(op.calls, &hs2.TGetResultSetMetadataReq{OperationHandle: op.handle}))
	if err != nil || about.Schema == nil || len(about.Schema.Columns) == 0 {
		return 0, err
	}
	r := &result{options: b.options, operation: op, nulls: make([]bool, len(about.Schema.Columns))}
	for _, column := range about.Schema.Columns {
		kind := hs2.TTypeId_STRING_TYPE
		if entries := column.TypeDesc.Types; len(entries) > 0 && entries[0].PrimitiveEntry != nil {
			kind = entries[0].PrimitiveEntry.Type
		}
		r.names, r.kinds = append(r.names, column.ColumnName), append(r.kinds, kind)
	}
	format, known := formats()[r.format]
	if !known {
		fmt.Fprintf(b.Err, "Unknown output format %q. Possible values: %s\n", r.format, formatNames())
		format = printTable
	}
	out := bufio.NewWriter(b.recorded(b.Out))
	r.flush = out.Flush
	format(out, r)
	return r.count, cmp.Or(r.err, out.Flush())
}

// rows yields each row once, in the same slice. It stops at a failure, which it keeps.
func (r *result) rows(yield func(row []string) bool) {
	row := make([]string, len(r.names))
	for r.err == nil {
		page, err := r.Fetch(r.calls, r.handle, client.Rows)
		if r.err = cmp.Or(err, context.Cause(r.ctx)); r.err != nil || page.Len() == 0 {
			return
		}
		for i := range page.Len() {
			for c := range row {
				r.nulls[c] = page[c].IsNull(i)
				row[c] = r.cell(c, page[c].Texts[i])
			}
			if r.count++; !yield(row) {
				return
			}
		}
		r.err = r.flush()
	}
}

func (r *result) cell(column int, text string) string {
	switch kind := r.kinds[column]; {
	case r.nulls[column] && r.emptyNull:
		return ""
	case r.nulls[column]:
		return "NULL"
	case kind == hs2.TTypeId_BINARY_TYPE && !r.binaryAsText:
		return base64.RawStdEncoding.EncodeToString([]byte(text))
	case kind == hs2.TTypeId_TIMESTAMP_TYPE && !strings.Contains(text, "."): // as java.sql.Timestamp prints
		return text + ".0"
	case r.escapesLineEnds:
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r", `\r`), "\n", `\n`)
	}
	return text
}
