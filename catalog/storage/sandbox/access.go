package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	"golang.org/x/sys/unix"

	"github.com/hivesh/hivesh/catalog/storage"
)

// A cluster's users and groups are not this machine's. So a file's access is only noted, in an extended attribute,
// which follows the file when it is renamed. Nothing enforces it.
const accessAttribute = "user.hivesh.access"

// Access implements [storage.Owned].
func (f *Files) Access(p string) (storage.Access, error) {
	at, err := f.locate(p, true)
	if err != nil {
		return storage.Access{}, err
	}
	if _, err := at.stat(); errors.Is(err, fs.ErrNotExist) && f.showsUnder(at) {
		return storage.AccessOf(f.under(), at.under)
	} else if errors.Is(err, fs.ErrNotExist) && p == storage.Dir(p) {
		at.name = "."
	}
	real := path.Join(at.root.Name(), at.name)
	const longestNote = 1024
	note, access := make([]byte, longestNote), storage.Access{}
	if n, err := unix.Lgetxattr(real, accessAttribute, note); err == nil {
		return access, failure("stat", p, json.Unmarshal(note[:n], &access))
	}
	access, err = storage.Local{}.Access(real)
	return access, failure("stat", p, err)
}

// SetAccess implements [storage.Owned]. The real file gets the mode too, but stays open to its owner.
func (f *Files) SetAccess(p string, to storage.Access) error {
	at, err := f.locate(p, true)
	if err != nil {
		return err
	}
	if at.root != f.folder {
		return storage.Local{}.SetAccess(path.Join(at.root.Name(), at.name), to)
	}
	info, err := f.Stat(p)
	if err != nil {
		return err
	}
	ownerNeeds := fs.FileMode(0o600)
	if info.IsDir {
		ownerNeeds, err = 0o700, f.MkdirAll(p)
	} else {
		err = f.copyUp(at, info)
	}
	if err == nil {
		err = at.root.Chmod(at.name, to.Mode.Perm()|ownerNeeds)
	}
	if err == nil {
		err = at.note(to)
	}
	return failure("chmod", p, err)
}

func (at place) note(access storage.Access) error {
	note, err := json.Marshal(access)
	if err != nil {
		return err
	}
	file, err := at.root.Open(at.name)
	if err != nil {
		return err
	}
	if err = unix.Fsetxattr(int(file.Fd()), accessAttribute, note, 0); errors.Is(err, errors.ErrUnsupported) {
		err = nil // on such a disk the script goes on, and only the mode shows
	}
	return cmp.Or(err, file.Close())
}
