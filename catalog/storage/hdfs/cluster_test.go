//go:build cluster

package hdfs

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func isUp(server string) bool {
	return slices.Contains(strings.Fields(os.Getenv("CLUSTER_SERVERS")), server)
}

// secured are the settings of one of the KDC's users.
func secured(t *testing.T, user string) settings.Values {
	kdc := os.Getenv("CLUSTER_DATA") + "/kdc/"
	t.Setenv("KRB5_CONFIG", kdc+"krb5.conf")
	return settings.Values{
		"hadoop.security.authentication": "kerberos", "hadoop.rpc.protection": "privacy", "dfs.data.transfer.protection": "privacy",
		"dfs.namenode.kerberos.principal": "hdfs/_HOST", "hivesh.kerberos.keytab": kdc + user + ".keytab",
	}
}

func open(t *testing.T, config Config) *Client {
	client, err := NewClient(config)
	must(t, err)
	t.Cleanup(func() { must(t, client.Close()) })
	return client
}

// eachCluster runs a test in a new folder of each HDFS that is up. Each call of connect gives a client of its own.
func eachCluster(t *testing.T, test func(t *testing.T, connect func() *Client, dir string)) {
	for _, server := range []string{"hdfs", "hadoop"} {
		root, values := os.Getenv("CLUSTER_"+strings.ToUpper(server)), settings.Values{}
		if server == "hadoop" && isUp("kdc") {
			values = secured(t, "alice")
		}
		if isUp(server) {
			t.Run(server, func(t *testing.T) {
				test(t, func() *Client { return open(t, Configure(strings.TrimPrefix(root, "hdfs://"), values)) }, root+"/tmp/"+rand.Text())
			})
		}
	}
}

func TestOnlyOneOfManyRenamesTakesAName(t *testing.T) {
	eachCluster(t, func(t *testing.T, connect func() *Client, dir string) {
		var writers []storage.FileSystem
		for range 8 {
			writers = append(writers, connect().Files(t.Context()))
		}
		for round := range 5 {
			to, errs := dir+"/taken"+strconv.Itoa(round), make([]error, len(writers))
			source := func(i int) string { return to + "-" + strconv.Itoa(i) }
			for i, files := range writers {
				must(t, storage.WriteFile(files, source(i), nil))
			}
			var group sync.WaitGroup
			for i, files := range writers {
				group.Go(func() { errs[i] = files.Rename(source(i), to) })
			}
			group.Wait()
			if lost := slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return !errors.Is(err, fs.ErrExist) }); len(lost) != len(writers)-1 {
				t.Errorf("got %v", errs)
			}
		}
		if names, err := writers[0].Names(dir); len(names) != 5*len(writers) {
			t.Errorf("left %v, %v", names, err)
		}
	})
}

func TestNothingIsReplacedOrRemovedByMistake(t *testing.T) {
	eachCluster(t, func(t *testing.T, connect func() *Client, dir string) {
		fsys := connect().Files(t.Context()).(files)
		must(t, storage.WriteFile(fsys, dir+"/file", nil))
		must(t, storage.WriteFile(fsys, dir+"/full/file", nil))
		must(t, fsys.MkdirAll(dir+"/empty"))
		for _, pair := range [][2]string{{"file", "full/file"}, {"file", "empty"}, {"full", "empty"}, {"full", "file"}, {"empty", "full"}} {
			if err := fsys.Rename(dir+"/"+pair[0], dir+"/"+pair[1]); !errors.Is(err, fs.ErrExist) {
				t.Errorf("%v: %v", pair, err)
			}
		}
		if err := fsys.Rename(dir+"/absent", dir+"/file"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a source that is absent: %v", err)
		}
		if err := fsys.RemoveEmpty(dir + "/full"); !errors.Is(err, fs.ErrExist) {
			t.Errorf("a folder that is full: %v", err)
		}
		must(t, fsys.RemoveEmpty(dir+"/empty"))
	})
}

func TestOpenFilesOutliveTheirConnectionsTurn(t *testing.T) {
	eachCluster(t, func(t *testing.T, connect func() *Client, dir string) {
		client := connect()
		files := client.Files(t.Context())
		out, err := files.Create(dir + "/file")
		must(t, err)
		old := client.active
		old.made = old.made.Add(-2 * connectionLife)
		must(t, files.MkdirAll(dir))
		_, err = out.Write([]byte("row"))
		must(t, errors.Join(err, out.Close()))
		if content, err := storage.ReadFile(files, dir+"/file"); string(content) != "row" || client.active == old || old.users.Load() != 0 {
			t.Errorf("got %q, %v, and the old connection has %d users", content, err, old.users.Load())
		}
	})
}

func TestBlocksCoverAFile(t *testing.T) {
	eachCluster(t, func(t *testing.T, connect func() *Client, dir string) {
		const mib = 1 << 20 // the servers' size of a block
		client := connect()
		files := storage.Interruptible(t.Context(), storage.Router{Remote: func(string) (storage.FileSystem, error) { return client.Files(t.Context()), nil }})
		must(t, storage.WriteFile(files, dir+"/file", make([]byte, 2*mib+5)))
		must(t, storage.WriteFile(files, dir+"/empty", nil))
		blocks, err := storage.Blocks(files, dir+"/file")
		if err != nil || len(blocks) != 3 {
			t.Fatalf("got %v, %v", blocks, err)
		}
		for i, block := range blocks {
			if start := int64(i * mib); block.Start != start || block.End != min(start+mib, 2*mib+5) || !slices.Contains(block.Hosts, "localhost") {
				t.Errorf("block %d is %v", i, block)
			}
		}
		if _, err := storage.Blocks(files, dir+"/absent"); !storage.Missing(err) {
			t.Errorf("a file that is absent: %v", err)
		}
		must(t, client.line.node.Close()) // as a name node does to an idle client
		if blocks, err := storage.Blocks(files, dir+"/empty"); err != nil || blocks != nil {
			t.Errorf("an empty file: %v, %v", blocks, err)
		}
	})
}
