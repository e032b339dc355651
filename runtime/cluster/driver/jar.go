package driver

import (
	"archive/zip"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hivesh/hivesh/runtime/exec/jdk"
)

//go:embed java/*.java
var common embed.FS

const jarName = "hivesh-driver.jar"

// Jar returns an engine's driver as compiled for one installation, from the user's cache if it is there. Its sources are
// in folders named java. compile is given their names below dir, and puts the classes in dir.
func Jar(installation string, sources []fs.FS, compile func(dir string, names []string) error) (string, error) {
	dir, err := jdk.Cached("driver", installation, append(sources, common), func(dir string) error {
		names, _ := fs.Glob(os.DirFS(dir), "java/*.java") // the pattern is valid
		if err := errors.Join(compile(dir, names), os.RemoveAll(filepath.Join(dir, "java"))); err != nil {
			return err
		}
		return pack(dir)
	})
	return filepath.Join(dir, jarName), err
}

func pack(dir string) error {
	draft, err := os.CreateTemp(filepath.Dir(dir), "draft-")
	if err != nil {
		return err
	}
	archive := zip.NewWriter(draft)
	err = errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close(), draft.Sync(), draft.Close())
	return errors.Join(err, os.Rename(draft.Name(), filepath.Join(dir, jarName)))
}
