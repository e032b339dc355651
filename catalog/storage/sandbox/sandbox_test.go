package sandbox

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"strconv"
	"testing"

	"github.com/hivesh/hivesh/catalog/storage"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, config Config) *Files {
	config.Dir = t.TempDir()
	f, err := Open(config)
	must(t, err)
	t.Cleanup(func() { must(t, f.Close()) })
	return f
}

// contents lists the files and folders below dir, by their relative names.
func contents(t *testing.T, files storage.FileSystem, dir string) map[string]string {
	found := map[string]string{}
	entries, err := files.List(dir)
	must(t, err)
	for _, entry := range entries {
		name := storage.Base(entry.Path)
		if !entry.IsDir {
			text, err := storage.ReadFile(files, entry.Path)
			must(t, err)
			found[name] = string(text)
			continue
		}
		found[name] = "folder"
		for below, text := range contents(t, files, entry.Path) {
			found[path.Join(name, below)] = text
		}
	}
	return found
}

// randomChange returns a change that can be made in any folder.
func randomChange(random *rand.Rand) (name string, change func(files storage.FileSystem, dir string) error) {
	somePath := func() (p string) {
		for range 1 + random.IntN(3) {
			p = path.Join(p, strconv.Itoa(random.IntN(3)))
		}
		return p
	}
	a, b, text := somePath(), somePath(), strconv.Itoa(random.Int())
	kind := []string{"write", "write", "mkdir", "remove", "rename"}[random.IntN(5)]
	return fmt.Sprint(kind, " ", a, " ", b), func(files storage.FileSystem, dir string) error {
		from, to := storage.Join(dir, a), storage.Join(dir, b)
		switch kind {
		case "write":
			return storage.WriteFile(files, from, []byte(text))
		case "mkdir":
			return files.MkdirAll(from)
		case "remove":
			return files.RemoveAll(from)
		}
		if parent, err := files.Stat(storage.Dir(to)); err != nil || !parent.IsDir {
			return nil
		} else if _, err := files.Stat(to); err == nil {
			return nil // no commit renames onto what exists
		}
		return files.Rename(from, to)
	}
}

// TestOverlayActsAsACopy stacks two sandboxes on a real folder. Each must act as a copy of what is under it would.
func TestOverlayActsAsACopy(t *testing.T) {
	for seed := range uint64(30) {
		random, real, model := rand.New(rand.NewPCG(seed, 0)), t.TempDir(), t.TempDir()
		lower := open(t, Config{})
		layers := []storage.FileSystem{storage.Local{}, lower, open(t, Config{Under: lower})}
		var left []map[string]string
		for _, layer := range layers {
			for range 20 {
				name, change := randomChange(random)
				_, _ = change(layer, real), change(storage.Local{}, model) // what fails must fail in both, which their contents show
				if got, want := contents(t, layer, real), contents(t, storage.Local{}, model); !maps.Equal(got, want) {
					t.Fatalf("seed %d: after %s there is\n%v\nand not\n%v", seed, name, got, want)
				}
			}
			left = append(left, contents(t, layer, real))
		}
		for i, layer := range layers {
			if got := contents(t, layer, real); !maps.Equal(got, left[i]) {
				t.Fatalf("seed %d: layer %d was changed from above, to\n%v\nfrom\n%v", seed, i, got, left[i])
			}
		}
	}
}

func TestRemovedFileShowsOnceItIsMadeAnew(t *testing.T) {
	f, file := open(t, Config{}), path.Join(t.TempDir(), "today.csv")
	must(t, os.WriteFile(file, []byte("old"), 0o666))
	must(t, f.RemoveAll(file))
	if _, err := f.Stat(file); !storage.Missing(err) {
		t.Fatalf("after its removal: %v", err)
	}
	must(t, os.WriteFile(file, []byte("newer"), 0o666))
	if text, err := storage.ReadFile(f, file); string(text) != "newer" {
		t.Errorf("it holds %q (%v)", text, err)
	}
}

func TestRealLinkAndItsTargetAreOnePlace(t *testing.T) {
	f, dir := open(t, Config{}), t.TempDir()
	must(t, os.Mkdir(path.Join(dir, "target"), 0o777))
	must(t, os.Symlink("target", path.Join(dir, "link")))
	must(t, storage.WriteFile(f, path.Join(dir, "link/new"), []byte("text")))
	if got := contents(t, f, path.Join(dir, "target")); got["new"] != "text" || len(contents(t, storage.Local{}, dir)) != 2 {
		t.Errorf("the target holds %v, and the real folder %v", got, contents(t, storage.Local{}, dir))
	}
}
