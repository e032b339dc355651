package remote

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/storage/s3/s3test"
	"github.com/hivesh/hivesh/lang/settings"
)

type fault struct {
	name      string
	transient bool
}

// expect lists, reads and writes below a root, and checks each failure.
func (f fault) expect(t *testing.T, root string, values settings.Values) {
	var pool Pool
	defer func() { must(t, pool.Close()) }()
	files := pool.Files(t.Context(), values)
	_, listErr := files.List(root + "/dir")
	file, readErr := files.Open(root + "/file")
	if readErr == nil {
		_, readErr = file.ReadAt(make([]byte, 9), 0)
	}
	errs := []error{listErr, readErr}
	if f.name != "cut short" { // the answer to a write has no body
		errs = append(errs, storage.WriteFile(files, root+"/file", []byte("row")))
	}
	if !storage.InObjectStore(root) {
		_, err := storage.Blocks(files, root+"/file")
		errs = append(errs, err)
	}
	for _, err := range errs {
		if err == nil || Transient(err) != f.transient || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: %v is transient: %v", f.name, err, Transient(err))
		}
	}
}

// patience is short only where the server never answers.
func (f fault) patience() string {
	if f.name == "silent" {
		return "20ms"
	}
	return "60s"
}

func TestFaultsOfS3(t *testing.T) {
	s3test.Isolate(t)
	refuse := func(status int, code string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
		}
	}
	for f, handler := range map[fault]http.HandlerFunc{
		{"stopped", true}: nil,
		{"dropped", true}: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		{"silent", true}: func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		},
		{"cut short", true}: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "99")
			fmt.Fprint(w, "<List")
		},
		{"failing", true}:    refuse(500, "InternalError"),
		{"throttling", true}: refuse(503, "SlowDown"),
		{"no bucket", false}: refuse(404, "NoSuchBucket"),
		{"no file", false}:   refuse(404, "NoSuchKey"),
		{"denied", false}:    refuse(403, "AccessDenied"),
		{"expired", false}:   refuse(400, "ExpiredToken"),
	} {
		server := httptest.NewServer(handler)
		if handler == nil {
			server.Close()
		}
		f.expect(t, "s3a://b", settings.Values{
			"fs.s3a.endpoint": server.URL, "fs.s3a.access.key": "a", "fs.s3a.secret.key": "s",
			"fs.s3a.retry.limit": "1", "fs.s3a.retry.interval": "1ms", "fs.s3a.connection.timeout": f.patience(),
		})
		server.Close()
	}
}

// throwing is a name node that answers each call with one exception.
func throwing(class, text string) func(net.Conn) {
	return func(conn net.Conn) {
		frames := network.Frames{ReadWriter: conn}
		_, _ = io.CopyN(io.Discard, conn, 7) // the greeting
		_, _ = frames.ReadFrame()            // who the user is
		for call := byte(1); ; call++ {
			if _, err := frames.ReadFrame(); err != nil {
				return
			}
			header := []byte{1 << 3, call, 2 << 3, 1} // the call's number, and the status of an error
			header = protowire.AppendString(protowire.AppendTag(header, 4, protowire.BytesType), class)
			header = protowire.AppendString(protowire.AppendTag(header, 5, protowire.BytesType), text)
			_ = frames.WriteFrame(protowire.AppendBytes(nil, header))
		}
	}
}

func TestFaultsOfHDFS(t *testing.T) {
	t.Setenv("HADOOP_USER_NAME", "ann")
	const hadoop = "org.apache.hadoop."
	for f, serve := range map[fault]func(net.Conn){
		{"stopped", true}:       nil,
		{"dropped", true}:       func(net.Conn) {},
		{"silent", true}:        func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) },
		{"cut short", true}:     func(conn net.Conn) { _ = binary.Write(conn, binary.BigEndian, uint32(99)) },
		{"standby", true}:       throwing(hadoop+"ipc.StandbyException", "Operation category READ is not supported in state standby"),
		{"busy", true}:          throwing(hadoop+"ipc.RetriableException", "Server too busy"),
		{"starting", true}:      throwing(hadoop+"hdfs.server.namenode.SafeModeException", "Name node is in safe mode."),
		{"no data nodes", true}: throwing("java.io.IOException", "File /file could only be written to 0 of the 1 minReplication nodes."),
		{"no file", false}:      throwing("java.io.FileNotFoundException", "File does not exist: /file"),
		{"denied", false}:       throwing(hadoop+"security.AccessControlException", "Permission denied"),
		{"quota", false}:        throwing(hadoop+"hdfs.protocol.DSQuotaExceededException", "The DiskSpace quota of / is exceeded"),
	} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		if serve == nil {
			must(t, listener.Close())
		}
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				go func() {
					serve(conn)
					_ = conn.Close()
				}()
			}
		}()
		f.expect(t, "hdfs://"+listener.Addr().String(), settings.Values{
			"ipc.client.connect.max.retries": "1", "ipc.client.connect.retry.interval": "1ms", "dfs.client.socket-timeout": f.patience(),
		})
		_ = listener.Close()
	}
}
