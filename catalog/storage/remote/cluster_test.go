//go:build cluster

package remote

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

// eachServer runs a test in a new folder of each file system that is up, and of the local one for comparison.
func eachServer(t *testing.T, test func(t *testing.T, files storage.FileSystem, dir string)) {
	var pool Pool
	defer func() { must(t, pool.Close()) }()
	files := pool.Files(t.Context(), settings.Values{
		"fs.s3a.endpoint": os.Getenv("CLUSTER_S3_ENDPOINT"), "fs.s3a.multipart.size": "5m",
		"fs.s3a.access.key": os.Getenv("CLUSTER_S3_ACCESS_KEY"), "fs.s3a.secret.key": os.Getenv("CLUSTER_S3_SECRET_KEY"),
	})
	for server, root := range map[string]string{"local": t.TempDir(), "s3": "s3a://lake", "hdfs": os.Getenv("CLUSTER_HDFS")} {
		if slices.Contains(strings.Fields("local "+os.Getenv("CLUSTER_SERVERS")), server) {
			t.Run(server, func(t *testing.T) { test(t, files, root+"/"+rand.Text()) })
		}
	}
}

func TestFoldersAndNames(t *testing.T) {
	eachServer(t, func(t *testing.T, files storage.FileSystem, dir string) {
		names := []string{"a", "a b+c", "a-1", "empty", "k=%2F&x?#", "名字"}
		for _, name := range names {
			must(t, storage.WriteFile(files, dir+"/old/"+name, []byte(strings.TrimPrefix(name, "empty"))))
		}
		must(t, files.MkdirAll(dir+"/old/z/hollow"))
		must(t, files.Rename(dir+"/old", dir+"/new"))
		entries, err := files.List(dir + "/new")
		if got, _ := storage.NamesOf(entries, err); err != nil || !slices.Equal(got, slices.Insert(names, 5, "z")) {
			t.Fatalf("got %q, %v", got, err)
		}
		for _, name := range names {
			if content, err := storage.ReadFile(files, dir+"/new/"+name); err != nil || string(content) != strings.TrimPrefix(name, "empty") {
				t.Errorf("%s holds %q, %v", name, content, err)
			}
		}
		if entries, err := files.List(dir + "/new/z/hollow"); err != nil || len(entries) > 0 {
			t.Errorf("an empty folder holds %v, %v", entries, err)
		}
		must(t, files.RemoveAll(dir+"/new/a"))
		must(t, files.RemoveAll(dir+"/new/z"))
		must(t, files.RemoveAll(dir+"/never"))
		for _, gone := range []string{"old", "new/a", "new/z", "new/a-1/below"} {
			_, statErr := files.Stat(dir + "/" + gone)
			if _, listErr := files.List(dir + "/" + gone); !storage.Missing(statErr) || !storage.Missing(listErr) {
				t.Errorf("%s: %v, %v", gone, statErr, listErr)
			}
		}
		if left, err := storage.AllFiles(files, dir); err != nil || len(left) != len(names)-1 {
			t.Errorf("left %v, %v", left, err)
		}
	})
}

func TestLargeFileInPartsAndRanges(t *testing.T) {
	content := make([]byte, 11<<20+7)
	_, _ = rand.Read(content)
	eachServer(t, func(t *testing.T, files storage.FileSystem, dir string) {
		must(t, storage.WriteFile(files, dir+"/f", content[:5<<20])) // exactly one part, or five blocks
		must(t, storage.WriteFile(files, dir+"/f", content))
		file, err := files.Open(dir + "/f")
		must(t, err)
		size := len(content)
		for _, r := range [][2]int{{5<<20 - 3, 10}, {0, size}, {size - 5, 3 << 20}, {size, 1}, {1, 0}} {
			got := make([]byte, r[1])
			n, err := file.ReadAt(got, int64(r[0]))
			if want := content[r[0]:min(r[0]+r[1], size)]; !bytes.Equal(got[:n], want) || (err != nil) != (n < r[1]) || (err != nil && !errors.Is(err, io.EOF)) {
				t.Errorf("%d bytes at %d: got %d, %v", r[1], r[0], n, err)
			}
		}
		must(t, file.Close())
	})
}
