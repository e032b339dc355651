package remote

import (
	"bytes"
	"encoding/gob"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/storage/s3/s3test"
	"github.com/hivesh/hivesh/lang/settings"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTaskGetsTheSecretsOfItsRootsAlone(t *testing.T) {
	s3test.Isolate(t)
	t.Setenv("HADOOP_USER_NAME", "ann")
	sent := make(chan http.Header, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { sent <- r.Header }))
	defer server.Close()
	values := settings.Values{
		"fs.s3a.endpoint": server.URL, "fs.s3a.access.key": "other-key", "fs.s3a.secret.key": "other-secret",
		"fs.s3a.bucket.b.access.key": "own-key", "fs.s3a.bucket.b.secret.key": "own-secret", "fs.s3a.bucket.b.session.token": "own-token",
		"fs.s3a.encryption.algorithm": "SSE-KMS", "fs.s3a.bucket.b.encryption.key": "own-kms", "fs.s3a.encryption.key": "other-kms",
	}
	var shell, task Pool
	defer func() { must(t, errors.Join(task.Close(), shell.Close())) }()
	nameNode := "hdfs://" + server.Listener.Addr().String() // nothing connects to it
	var grants, received []Grant
	for _, root := range []string{"s3a://b", nameNode} {
		grant, err := shell.Grant(t.Context(), values, root)
		must(t, err)
		grants = append(grants, grant)
	}
	var wire bytes.Buffer
	must(t, gob.NewEncoder(&wire).Encode(grants))
	if strings.Contains(wire.String(), "other") || grants[1].HDFS.User != "ann" {
		t.Errorf("granted %+v", grants)
	}
	must(t, gob.NewDecoder(&wire).Decode(&received))
	maps.DeleteFunc(values, settings.IsCredential)
	task.Accept(received)
	must(t, storage.WriteFile(task.Files(t.Context(), values), "s3://b/file", nil))
	if header := <-sent; !strings.Contains(header.Get("Authorization"), "own-key") || header.Get("X-Amz-Security-Token") != "own-token" ||
		header.Get("X-Amz-Server-Side-Encryption-Aws-Kms-Key-Id") != "own-kms" {
		t.Errorf("sent %v", header)
	}
	_, err := task.At(t.Context(), values, nameNode)
	must(t, err)

	task.Accept(nil)
	if _, err := task.At(t.Context(), values, nameNode); !errors.Is(err, errNoGrant) || Transient(err) {
		t.Errorf("HDFS with no grant: %v", err)
	}
	t.Setenv("AWS_ACCESS_KEY_ID", "worker")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "s")
	must(t, storage.WriteFile(task.Files(t.Context(), values), "s3a://b/file", nil))
	if header := <-sent; !strings.Contains(header.Get("Authorization"), "worker") {
		t.Errorf("S3 with no grant: sent %v", header)
	}
}
