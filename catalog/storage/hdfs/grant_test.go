//go:build cluster

package hdfs

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

func ownerOf(t *testing.T, files storage.FileSystem, path string) string {
	t.Helper()
	access, err := storage.AccessOf(files, path)
	must(t, err)
	return access.Owner
}

func TestTaskIsTheSubmitter(t *testing.T) {
	eachCluster(t, func(t *testing.T, connect func() *Client, dir string) {
		t.Setenv("HADOOP_USER_NAME", "")
		shell := connect()
		must(t, shell.Files(t.Context()).MkdirAll(dir))
		grant, err := shell.Grant(t.Context(), dir)
		must(t, err)
		t.Setenv("HADOOP_USER_NAME", "worker")
		values := settings.Values{"dfs.data.transfer.protection": "privacy"}
		task := open(t, Configure("lake", values).With(grant)).Files(t.Context())
		must(t, storage.WriteFile(task, dir+"/file", []byte("row")))
		if got, want := ownerOf(t, task, dir+"/file"), ownerOf(t, task, dir); got != want {
			t.Errorf("the task is %s, and the shell is %s", got, want)
		}
	})
}

// shellOf is a user's client of the name service, whose standby comes first or last.
func shellOf(t *testing.T, user, nameNodes string) *Client {
	if !isUp("kdc") || !isUp("hadoop") {
		t.Skip("needs kdc and hadoop")
	}
	values := secured(t, user)
	values["dfs.ha.namenodes.lake"], values["dfs.namenode.kerberos.principal"] = nameNodes, "hdfs/_HOST@HIVESH.TEST"
	values["dfs.namenode.rpc-address.lake.one"], values["dfs.namenode.rpc-address.lake.two"] = "localhost:9820", "localhost:9821"
	return open(t, Configure("lake", values))
}

func grantOf(t *testing.T, shell *Client) Grant {
	t.Helper()
	grant, err := shell.Grant(t.Context(), "hdfs://lake")
	must(t, err)
	return grant
}

// taskOf has no keytab, and no name of a principal.
func taskOf(t *testing.T, grant Grant, protection string) storage.FileSystem {
	values := settings.Values{"hadoop.rpc.protection": protection, "dfs.data.transfer.protection": "privacy"}
	return open(t, Configure("lake", values).With(grant)).Files(t.Context())
}

func expectRefusal(t *testing.T, grant Grant, want string) {
	t.Helper()
	task := taskOf(t, grant, "privacy")
	_, statErr := task.Stat("hdfs://lake/tmp")
	_, blocksErr := storage.Blocks(task, "hdfs://lake/tmp")
	for _, err := range []error{statErr, blocksErr} {
		if !strings.Contains(fmt.Sprint(err), want) || errors.Is(err, storage.ErrOutage) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTokenServesEachProtectionUntilTheShellCloses(t *testing.T) {
	content := bytes.Repeat([]byte("row\n"), 300_000)
	for user, nameNodes := range map[string]string{"alice": "one,two", "bob": "two,one"} {
		shell := shellOf(t, user, nameNodes)
		grant := grantOf(t, shell)
		for _, protection := range []string{"authentication", "integrity", "privacy"} {
			task, path := taskOf(t, grant, protection), "hdfs://lake/tmp/"+rand.Text()
			must(t, storage.WriteFile(task, path, content))
			if got, err := storage.ReadFile(task, path); !bytes.Equal(got, content) || ownerOf(t, task, path) != user {
				t.Errorf("%s with %s: read %d bytes, %v", user, protection, len(got), err)
			}
			if blocks, err := storage.Blocks(task, path); len(blocks) != 2 {
				t.Errorf("%s with %s: %v, %v", user, protection, blocks, err)
			}
			if _, err := task.Stat(path + strings.Repeat("long/", 20_000) + "name"); !storage.Missing(err) { // a call of several messages
				t.Errorf("%s with %s: %.200v", user, protection, err)
			}
			if err := task.MkdirAll("hdfs://lake/forbidden"); !errors.Is(err, fs.ErrPermission) || errors.Is(err, storage.ErrOutage) {
				t.Errorf("%s with %s: %v", user, protection, err)
			}
		}
		if grantOf(t, shell) != grant {
			t.Error("a second grant has another token")
		}
		wrong := grant
		wrong.Token.Password = "wrong"
		expectRefusal(t, wrong, "DIGEST-MD5")
		must(t, shell.Close())
		expectRefusal(t, grant, "can't be found in cache")
	}
}

func TestTokenThatIsReplacedStillServes(t *testing.T) {
	shell := shellOf(t, "alice", "one,two")
	first := grantOf(t, shell)
	shell.tokens.replace = time.Now()
	second := grantOf(t, shell)
	if _, err := taskOf(t, first, "privacy").Stat("hdfs://lake/tmp"); err != nil || first == second {
		t.Errorf("got %v, and the tokens are equal: %v", err, first == second)
	}
	must(t, shell.Close())
	expectRefusal(t, first, "can't be found in cache")
	expectRefusal(t, second, "can't be found in cache")
}

// The keeper is told that the token expires soon. Only a renewal keeps it there to cancel the token after that.
func TestTokenIsRenewed(t *testing.T) {
	shell := shellOf(t, "alice", "one,two")
	conn, err := shell.connection()
	must(t, err)
	defer conn.release()
	token, err := conn.GetDelegationToken(conn.User())
	must(t, err)
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Second)
	defer stop()
	shell.keep(ctx, token, time.Now().Add(time.Second))
	if _, err := conn.RenewDelegationToken(token); ctx.Err() == nil || err == nil {
		t.Errorf("the keeper has left early: %v", err)
	}
}
