package storage

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// Access is who may use a file or folder, and how many copies of it are kept.
type Access struct {
	Mode         fs.FileMode // the permissions and [fs.ModeSticky]
	Owner, Group string
	Replicas     int
}

// Owned is a [FileSystem] whose files have an [Access].
type Owned interface {
	Access(path string) (Access, error)
	// SetAccess changes what differs from the present one.
	SetAccess(path string, to Access) error
}

// AccessOf gives what Hadoop shows for an object store, if files have no access of their own.
func AccessOf(fsys FileSystem, path string) (Access, error) {
	if owned, ok := fsys.(Owned); ok {
		return owned.Access(path)
	}
	return Access{Mode: fs.ModePerm, Owner: "-", Group: "-", Replicas: 1}, nil
}

// SetAccess does nothing where files have no access of their own, as in Hadoop.
func SetAccess(fsys FileSystem, path string, to Access) error {
	if owned, ok := fsys.(Owned); ok {
		return owned.SetAccess(path, to)
	}
	return nil
}

// Access implements [Owned].
func (r Router) Access(path string) (Access, error) { return routed(r, path, AccessOf) }

// SetAccess implements [Owned].
func (r Router) SetAccess(path string, to Access) error {
	return r.do(path, func(fsys FileSystem, path string) error { return SetAccess(fsys, path, to) })
}

// Access implements [Owned].
func (Local) Access(path string) (Access, error) {
	info, err := os.Stat(path)
	if err != nil {
		info, err = os.Lstat(path) // a broken link
	}
	if err != nil {
		return Access{}, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	a := Access{info.Mode() & (fs.ModePerm | fs.ModeSticky), strconv.Itoa(int(stat.Uid)), strconv.Itoa(int(stat.Gid)), 1}
	if u, err := user.LookupId(a.Owner); err == nil {
		a.Owner = u.Username
	}
	if g, err := user.LookupGroupId(a.Group); err == nil {
		a.Group = g.Name
	}
	return a, nil
}

// SetAccess implements [Owned]. A local file has one copy, whatever is asked for.
func (l Local) SetAccess(path string, to Access) error {
	was, err := l.Access(path)
	if err == nil && to.Mode != was.Mode {
		err = os.Chmod(path, to.Mode)
	}
	if err != nil || to.Owner == was.Owner && to.Group == was.Group {
		return err
	}
	if u, err := user.Lookup(to.Owner); err == nil {
		to.Owner = u.Uid
	}
	if g, err := user.LookupGroup(to.Group); err == nil {
		to.Group = g.Gid
	}
	owner, ownerErr := localID("user", to.Owner)
	group, groupErr := localID("group", to.Group)
	if err := cmp.Or(ownerErr, groupErr); err != nil {
		return err
	}
	return os.Chown(path, owner, group)
}

func localID(kind, name string) (int, error) {
	id, err := strconv.Atoi(name)
	if err != nil {
		return 0, fmt.Errorf("this machine has no %s %s", kind, name)
	}
	return id, nil
}
