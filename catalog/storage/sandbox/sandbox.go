// Package sandbox is a file system that keeps every path, of whatever scheme, in one folder:
//
//	hdfs://any/p, viewfs://any/p   FOLDER/p
//	s3a://bucket/p, gs://bucket/p  FOLDER/_fs/s3/bucket/p, FOLDER/_fs/gs/bucket/p
//	the local path /p              FOLDER/_fs/file/p, unless it lies in FOLDER itself
//
// It lies over another file system, which it reads and never changes. What the folder lacks is read from there. Such
// a file is copied into the folder before it is renamed, and its removal is only a mark that hides it.
//
// The folder is reached through an [os.Root], so neither ".." nor a symbolic link leads out of it.
package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/hivesh/hivesh/catalog/storage"
)

// The sandbox's own folders, which no URL reaches.
const (
	ownFolder      = ".hivesh"
	schemesFolder  = "_fs"
	localFolder    = schemesFolder + "/file"
	marksFolder    = schemesFolder + "/.removed"
	programsFolder = schemesFolder + "/.bin"
	tempFolder     = schemesFolder + "/.tmp"
)

// Config describes a sandbox.
type Config struct {
	Dir string // is made if it is missing
	// Under is what reads fall through to. By default that is the local disk, for local paths alone.
	Under storage.FileSystem
	// LocalHDFS makes hdfs://any/p another name for the local path /p.
	LocalHDFS bool
	// Writable lists local folders that really are changed.
	Writable []string
	// Diverted, if it is set, is told of the first local folder whose new files are not really there, and where they are.
	Diverted func(folder, real string)
}

// Files is a [storage.FileSystem].
type Files struct {
	config Config
	folder *os.Root   // named by its real path
	real   []*os.Root // that one, and then the writable folders
	told   sync.Once
}

// Open opens a sandbox, which must be closed.
func Open(config Config) (_ *Files, err error) {
	f := &Files{config: config}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("cannot open the sandbox %s: %w", config.Dir, err), f.Close())
		}
	}()
	if err := os.MkdirAll(config.Dir, 0o777); err != nil {
		return nil, err
	}
	for _, dir := range append([]string{config.Dir}, config.Writable...) {
		root, err := openReal(dir)
		if err != nil {
			return nil, err
		}
		f.real = append(f.real, root)
	}
	f.folder = f.real[0]
	return f, cmp.Or(f.makeOwn(tempFolder), f.makeOwn(ownFolder))
}

func openReal(dir string) (_ *os.Root, err error) {
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	return os.OpenRoot(dir)
}

// makeOwn makes a folder that others write to by its path, and so without the care of an [os.Root].
func (f *Files) makeOwn(name string) error {
	if err := f.folder.MkdirAll(name, 0o777); err != nil {
		return failure("mkdir", name, err)
	}
	entries, err := fs.ReadDir(f.folder.FS(), name)
	for _, entry := range entries {
		if name == ownFolder && entry.Type() == fs.ModeSymlink {
			return failure("open", path.Join(name, entry.Name()), errLeadsOut)
		}
	}
	return err
}

// Close lets go of the folder, and leaves it as it is.
func (f *Files) Close() (err error) {
	for _, root := range f.real {
		err = errors.Join(err, root.Close())
	}
	return err
}

// Dir is the folder's real path.
func (f *Files) Dir() string { return f.folder.Name() }

// OwnDir is a local folder in the sandbox for a warehouse's metastore, locks, staging and trash.
func (f *Files) OwnDir() string { return path.Join(f.Dir(), ownFolder) }

// TempDir is a local folder in the sandbox for temporary files and caches.
func (f *Files) TempDir() string { return path.Join(f.Dir(), tempFolder) }

// Programs returns a local folder in the sandbox in which each of some names is a link to one program.
func (f *Files) Programs(program string, names ...string) (string, error) {
	for _, name := range names {
		link := path.Join(programsFolder, name)
		if target, _ := f.folder.Readlink(link); target == program {
			continue
		}
		if err := f.writeWhole(link, func(draft string) error { return f.folder.Symlink(program, draft) }); err != nil {
			return "", err
		}
	}
	return path.Join(f.Dir(), programsFolder), nil
}

// Real is where on the local disk a write to a path lands.
func (f *Files) Real(p string) (string, error) {
	at, err := f.locate(p, true)
	if err != nil {
		return "", err
	}
	return path.Join(at.root.Name(), at.name), nil
}

// place is where a path is kept.
type place struct {
	path  string // as it was asked for
	root  *os.Root
	name  string // within root
	under string // its path in the file system underneath, or "" if it has none
}

var (
	errLeadsOut = errors.New("a symbolic link leads out of the sandbox")
	errReserved = errors.New("that name is the sandbox's own")
)

// locate finds a path's place. With follow, that of a symbolic link on the local disk is its target's.
func (f *Files) locate(p string, follow bool) (place, error) {
	scheme := family(storage.Scheme(p))
	authority, rest := storage.Split(p)
	rest = path.Clean("/" + rest)
	at := place{path: p, root: f.folder}
	switch {
	case scheme == "" || scheme == "file" || scheme == "hdfs" && f.config.LocalHDFS:
		real, err := f.resolveLinks(rest, follow, 0)
		at = f.localPlace(real)
		at.path = p
		return at, failure("open", p, err)
	case scheme == "hdfs":
		at.name = cmp.Or(rest[1:], ".")
		if first, _, _ := strings.Cut(at.name, "/"); isReserved(first) {
			return at, failure("open", p, errReserved)
		}
	case strings.HasPrefix(scheme, ".") || strings.HasPrefix(bucket(authority), "."):
		return at, failure("open", p, fs.ErrInvalid)
	default:
		at.name = path.Join(schemesFolder, scheme, bucket(authority), rest)
	}
	if f.config.Under != nil {
		at.under = p
	}
	return at, nil
}

// family gives one name to the schemes that reach the same files.
func family(scheme string) string {
	switch scheme {
	case "viewfs", "webhdfs", "swebhdfs", "maprfs":
		return "hdfs"
	case "s3a", "s3n":
		return "s3"
	case "abfss", "wasbs":
		return strings.TrimSuffix(scheme, "s")
	}
	return scheme
}

// bucket is an authority without the key:secret@ that it may start with.
func bucket(authority string) string {
	if login, host, found := strings.Cut(authority, "@"); found && strings.Contains(login, ":") {
		authority = host
	}
	return cmp.Or(authority, "_")
}

// isReserved ignores letter case, as some disks do.
func isReserved(name string) bool {
	return slices.Contains([]string{ownFolder, schemesFolder}, strings.ToLower(name))
}

func (f *Files) localPlace(real string) place {
	for _, root := range f.real {
		if name, inside := storage.Rel(root.Name(), real); inside {
			return place{path: real, root: root, name: name}
		}
	}
	return place{path: real, root: f.folder, name: path.Join(localFolder, real), under: real}
}

// resolveLinks follows the links of the local disk that the sandbox has not replaced, so that a file has one place
// whichever way it is reached. Links within the sandbox are left to its root.
func (f *Files) resolveLinks(p string, follow bool, followed int) (string, error) {
	const mostLinks = 40
	if p == "/" || storage.Within(f.Dir(), p) {
		return p, nil
	}
	parent, err := f.resolveLinks(path.Dir(p), true, followed)
	p = path.Join(parent, path.Base(p))
	if err != nil || !follow {
		return p, err
	}
	target, err := os.Readlink(p)
	if at := f.localPlace(p); err != nil || at.under == "" || f.isHidden(at) {
		return p, nil
	}
	if followed == mostLinks {
		return p, syscall.ELOOP
	}
	if !path.IsAbs(target) {
		target = path.Join(parent, target)
	}
	return f.resolveLinks(path.Clean(target), true, followed+1)
}

// failure names a path as the user knows it.
func failure(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: cause(err)}
}

func cause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if err.Error() == "path escapes from parent" { // os.Root does not export it
		return errLeadsOut
	}
	return err
}
