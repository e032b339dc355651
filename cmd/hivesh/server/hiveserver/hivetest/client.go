// Package hivetest reads the results of a HiveServer2 client as tests and benchmarks want them.
package hivetest

import (
	"context"
	"net"
	"strings"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/hivesh/hivesh/cmd/hivesh/server/hiveserver/client"
)

// Client is one connection, and the session that it has opened.
type Client struct{ *client.Client }

// NoSASL is [client.NoSASL].
func NoSASL(conn net.Conn) *Client { return &Client{client.NoSASL(conn)} }

// SASL is [client.SASL].
func SASL(conn net.Conn, user, password string) (*Client, error) {
	c, err := client.SASL(conn, user, password)
	return &Client{c}, err
}

// HTTP is [client.HTTP].
func HTTP(url string) (*Client, error) {
	c, err := client.HTTP(url)
	return &Client{c}, err
}

// Check is [client.Check].
func Check[R interface{ GetStatus() *hs2.TStatus }](resp R, err error) (R, error) {
	return client.Check(resp, err)
}

// Wait polls, as JDBC does, until the operation is no longer running.
func (c *Client) Wait(ctx context.Context, op *hs2.TOperationHandle) (*hs2.TGetOperationStatusResp, error) {
	for {
		if resp, running, err := c.Poll(ctx, op); !running {
			return resp, err
		}
	}
}

// Pages hands over each page of a result, up to the first that is empty, and closes the operation.
func (c *Client) Pages(ctx context.Context, op *hs2.TOperationHandle, use func(page [][]string)) error {
	for {
		resp, err := Check(c.FetchResults(ctx, &hs2.TFetchResultsReq{OperationHandle: op, MaxRows: 10_000}))
		if err != nil {
			return err
		}
		page := Cells(resp.Results)
		if len(page) == 0 || len(page[0]) == 0 {
			_, err := Check(c.CloseOperation(ctx, &hs2.TCloseOperationReq{OperationHandle: op}))
			return err
		}
		use(page)
	}
}

// Text is all of a result, with a line for each row and | between its values.
func (c *Client) Text(ctx context.Context, op *hs2.TOperationHandle) (string, error) {
	var lines []string
	err := c.Pages(ctx, op, func(page [][]string) {
		row := make([]string, len(page))
		for i := range page[0] {
			for column := range page {
				row[column] = page[column][i]
			}
			lines = append(lines, strings.Join(row, "|"))
		}
	})
	return strings.Join(lines, "\n"), err
}

// Query runs a statement, and returns its [Client.Text].
func (c *Client) Query(ctx context.Context, sql string) (string, error) {
	op, err := c.Start(ctx, sql)
	if err == nil {
		_, err = c.Wait(ctx, op)
	}
	if err != nil {
		return "", err
	}
	return c.Text(ctx, op)
}

// Cells prints the values of a page, column by column.
func Cells(page *hs2.TRowSet) (columns [][]string) {
	for _, column := range client.PageOf(page) {
		for i := range column.Texts {
			if column.IsNull(i) {
				column.Texts[i] = "NULL"
			}
		}
		columns = append(columns, column.Texts)
	}
	return columns
}
