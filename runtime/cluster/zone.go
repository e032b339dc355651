package cluster

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hivesh/hivesh/lang/datetime"
)

// Zone is the shell's time zone, so that that of a task's machine does not change an answer.
type Zone struct {
	Name  string
	Rules []byte // the zone's file, if it has no name
}

func localZone() (Zone, error) {
	name, file := datetime.LocalSource()
	if name != "" {
		return Zone{Name: name}, nil
	}
	rules, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Zone{Name: "UTC"}, nil
	}
	return Zone{Rules: rules}, err
}

// Adopt makes the zone that of this process, and of the scripts that it starts. It is for a process with a temporary
// folder of its own.
func (z Zone) Adopt() (err error) {
	if z.Name != "" {
		if time.Local, err = time.LoadLocation(z.Name); err != nil {
			time.Local = time.UTC // as it is in the shell
		}
		return os.Setenv("TZ", z.Name)
	}
	if time.Local, err = time.LoadLocationFromTZData("Local", z.Rules); err != nil {
		time.Local = time.UTC
	}
	file := filepath.Join(os.TempDir(), "localtime")
	return errors.Join(os.WriteFile(file, z.Rules, 0o666), os.Setenv("TZ", ":"+file))
}
