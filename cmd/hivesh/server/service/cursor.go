package service

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// pageBytes ends a page of wide rows early.
const pageBytes = 16 << 20

// Cursor is a place in an operation's result. It is safe for concurrent use.
type Cursor struct {
	op *Operation

	mu sync.Mutex
	position
}

type position struct {
	offset  int64         // of the next block
	row     int64         // in the result
	batch   *vector.Batch // the block in hand
	taken   int           // of its rows
	block   []byte
	decoder vector.BlockDecoder
}

// Cursor is the place of the client that started the operation.
func (op *Operation) Cursor() *Cursor { return op.cursor }

// NewCursor returns another place, at the first row.
func (op *Operation) NewCursor() *Cursor { return &Cursor{op: op} }

// Rewind goes back to the first row.
func (c *Cursor) Rewind() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.position = position{}
}

// Next waits for up to n rows, and returns them with the number of the first. At the end there are none.
// The result must have been announced.
func (c *Cursor) Next(ctx context.Context, n int) (page *vector.Batch, first int64, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.op.Touch()
	var schema []types.Type
	if result := c.op.Status().Result; result != nil {
		for _, column := range result.Columns {
			schema = append(schema, column.Type)
		}
	}
	page = vector.NewBatch(schema)
	for page.Len < n && page.Size() < pageBytes {
		if c.batch == nil || c.taken == c.batch.Len {
			if err := c.advance(ctx, schema); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				if errors.Is(err, ctx.Err()) { // a client that gave up waiting may ask again
					c.batch, c.taken = page, 0
				}
				return nil, 0, err
			}
		}
		to := min(c.batch.Len, c.taken+n-page.Len)
		page.AppendRange(c.batch, c.taken, to)
		c.taken = to
	}
	first, c.row = c.row, c.row+int64(page.Len)
	return page, first, nil
}

func (c *Cursor) advance(ctx context.Context, schema []types.Type) error {
	block, rows, err := c.op.spool.next(ctx, c.offset, c.block)
	if err != nil {
		c.batch, c.block = nil, nil
		return err
	}
	if c.batch == nil {
		c.batch = vector.NewBatch(schema)
	}
	c.batch.Reset(0)
	c.decoder.Append(c.batch, block, rows)
	c.block, c.offset, c.taken = block, c.offset+headerBytes+int64(len(block)), 0
	return nil
}
