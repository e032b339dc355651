// Package client is the other side of HiveServer2's protocol: a connection, its session and the calls on those.
package client

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"

	"github.com/apache/thrift/lib/go/thrift"
	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
)

// Client is one connection, and the session that it has opened.
type Client struct {
	*hs2.TCLIServiceClient
	io.Closer
	Session *hs2.TSessionHandle
}

func over(transport thrift.TTransport, closer io.Closer) *Client {
	protocol := thrift.NewTBinaryProtocolConf(transport, configuration())
	return &Client{TCLIServiceClient: hs2.NewTCLIServiceClient(thrift.NewTStandardClient(protocol, protocol)), Closer: closer}
}

// configuration lets a page of long rows through.
func configuration() *thrift.TConfiguration {
	const largest = 1 << 30
	return &thrift.TConfiguration{MaxMessageSize: largest, MaxFrameSize: largest}
}

// NoSASL speaks the binary protocol as it is.
func NoSASL(conn net.Conn) *Client { return over(thrift.NewStreamTransportRW(conn), conn) }

// SASL logs in by PLAIN.
func SASL(conn net.Conn, user, password string) (*Client, error) {
	const start, ok, complete, longestReason = 1, 2, 5, 4096
	message := func(kind byte, payload string) []byte {
		return append(binary.BigEndian.AppendUint32([]byte{kind}, uint32(len(payload))), payload...)
	}
	var header [5]byte
	_, err := conn.Write(append(message(start, "PLAIN"), message(ok, "\x00"+user+"\x00"+password)...))
	if err == nil {
		_, err = io.ReadFull(conn, header[:])
	}
	if err != nil {
		return nil, err
	}
	if header[0] != complete {
		reason, _ := io.ReadAll(io.LimitReader(conn, int64(min(binary.BigEndian.Uint32(header[1:]), longestReason))))
		return nil, errors.New(string(reason))
	}
	return over(thrift.NewTFramedTransportConf(thrift.NewStreamTransportRW(conn), configuration()), conn), nil
}

// HTTP posts to a URL, which may hold a user and password.
func HTTP(url string) (*Client, error) {
	transport, err := thrift.NewTHttpClient(url)
	return over(transport, transport), err
}

// Failure is what a server says went wrong.
type Failure struct {
	Code           int32
	State, Message string
}

func (f *Failure) Error() string { return fmt.Sprintf("%d %s %s", f.Code, f.State, f.Message) }

// Check gives the error of a call, or else the *[Failure] in its status.
func Check[R interface{ GetStatus() *hs2.TStatus }](resp R, err error) (R, error) {
	if err != nil {
		return resp, err
	}
	if status := resp.GetStatus(); status.StatusCode > hs2.TStatusCode_SUCCESS_WITH_INFO_STATUS {
		err = &Failure{status.GetErrorCode(), status.GetSqlState(), status.GetErrorMessage()}
	}
	return resp, err
}

// Open opens the client's session.
func (c *Client) Open(ctx context.Context, req hs2.TOpenSessionReq) error {
	req.ClientProtocol = hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V10
	resp, err := Check(c.OpenSession(ctx, &req))
	if err == nil {
		c.Session = resp.SessionHandle
	}
	return err
}

// Start starts a statement, and does not wait for it.
func (c *Client) Start(ctx context.Context, sql string) (*hs2.TOperationHandle, error) {
	resp, err := Check(c.ExecuteStatement(ctx, &hs2.TExecuteStatementReq{SessionHandle: c.Session, Statement: sql, RunAsync: true}))
	if err != nil {
		return nil, err
	}
	return resp.OperationHandle, nil
}

// Poll asks how an operation stands. The server holds back its answer for a while if that is still running.
func (c *Client) Poll(ctx context.Context, op *hs2.TOperationHandle) (resp *hs2.TGetOperationStatusResp, running bool, err error) {
	if resp, err = Check(c.GetOperationStatus(ctx, &hs2.TGetOperationStatusReq{OperationHandle: op})); err != nil {
		return resp, false, err
	}
	switch resp.GetOperationState() {
	case hs2.TOperationState_INITIALIZED_STATE, hs2.TOperationState_PENDING_STATE, hs2.TOperationState_RUNNING_STATE:
		return resp, true, nil
	}
	return resp, false, nil
}

// Fetching is what a fetch asks for.
type Fetching int16

// The two results of an operation.
const (
	Rows Fetching = iota
	Log
)

// Fetch returns the next page, which has no rows at the end.
func (c *Client) Fetch(ctx context.Context, op *hs2.TOperationHandle, what Fetching) (Page, error) {
	const pageRows = 10_000
	resp, err := Check(c.FetchResults(ctx, &hs2.TFetchResultsReq{OperationHandle: op, MaxRows: pageRows, FetchType: int16(what)}))
	if err != nil || resp.Results == nil {
		return nil, err
	}
	return PageOf(resp.Results), nil
}

// Page is rows as text, column by column.
type Page []Column

// Len is the number of rows.
func (p Page) Len() int {
	if len(p) == 0 {
		return 0
	}
	return len(p[0].Texts)
}

// Column is values as Java prints them.
type Column struct {
	Texts []string
	nulls []byte
}

// IsNull reports whether a row's value is NULL, whatever its text.
func (c Column) IsNull(row int) bool { return row/8 < len(c.nulls) && c.nulls[row/8]>>(row%8)&1 == 1 }

// PageOf prints the values of a set of rows.
func PageOf(rows *hs2.TRowSet) Page {
	page := make(Page, len(rows.Columns))
	for i, c := range rows.Columns {
		switch {
		case c.BoolVal != nil:
			page[i] = printed(c.BoolVal.Values, c.BoolVal.Nulls, strconv.FormatBool)
		case c.ByteVal != nil:
			page[i] = printed(c.ByteVal.Values, c.ByteVal.Nulls, whole)
		case c.I16Val != nil:
			page[i] = printed(c.I16Val.Values, c.I16Val.Nulls, whole)
		case c.I32Val != nil:
			page[i] = printed(c.I32Val.Values, c.I32Val.Nulls, whole)
		case c.I64Val != nil:
			page[i] = printed(c.I64Val.Values, c.I64Val.Nulls, whole)
		case c.DoubleVal != nil:
			page[i] = printed(c.DoubleVal.Values, c.DoubleVal.Nulls, func(x float64) string { return string(vector.AppendFloat(nil, x, 64)) })
		case c.BinaryVal != nil:
			page[i] = printed(c.BinaryVal.Values, c.BinaryVal.Nulls, func(b []byte) string { return string(b) })
		case c.StringVal != nil:
			page[i] = Column{c.StringVal.Values, c.StringVal.Nulls}
		}
	}
	return page
}

func whole[T int8 | int16 | int32 | int64](n T) string { return strconv.FormatInt(int64(n), 10) }

func printed[T any](values []T, nulls []byte, text func(T) string) Column {
	return Column{lists.Map(values, text), nulls}
}
