package shell

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

// export is a file that the next result goes to. The rows are written beside it, so that it appears whole or not at all.
type export struct {
	typed, path, format string
	overwrites          bool
	partial             *os.File // while a result is written
}

var (
	outputArgs = regexp.MustCompile(`(?is)^(overwrite\s+)?(?:'([^']+)'|"([^"]+)"|([^\s'"]\S*))(?:\s+(\w+))?$`)

	formatsByExtension = map[string]string{
		".csv": "csv", ".tsv": "tsv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".md": "markdown", ".txt": "table",
		".parquet": "parquet", ".orc": "orc", ".avro": "avro",
	}

	// typedFormats are those of tables whose files name and type their own columns.
	typedFormats = []string{"parquet", "orc", "avro"}
)

// chooseOutput is the command output. With no file, it takes back an earlier one.
func (s *Shell) chooseOutput(args string) error {
	if s.sitting.export = nil; args == "" {
		s.tell("The next result goes to the screen.")
		return nil
	}
	parts := outputArgs.FindStringSubmatch(args)
	if parts == nil {
		return errors.New("write output [overwrite] FILE [FORMAT], and quote a name that has spaces")
	}
	x := &export{typed: parts[2] + parts[3] + parts[4], overwrites: parts[1] != ""}
	x.format = cmp.Or(strings.ToLower(parts[5]), formatsByExtension[strings.ToLower(filepath.Ext(x.typed))])
	formats := slices.DeleteFunc(slices.Concat(settings.OutputFormat.Choices(), typedFormats), func(f string) bool { return f == "auto" })
	if !slices.Contains(formats, x.format) {
		return fmt.Errorf("name one of these formats after the file: %s", strings.Join(formats, ", "))
	}
	if x.path = x.typed; strings.HasPrefix(x.path, "~/") {
		x.path = filepath.Join(os.Getenv("HOME"), x.path[1:])
	} else if !filepath.IsAbs(x.path) {
		x.path = filepath.Join(s.Session.WorkDir(), x.path)
	}
	if target, err := filepath.EvalSymlinks(x.path); err == nil {
		x.path = target
	}
	// A file that cannot be made is refused now, and not after a long query.
	if err := x.open(); err != nil {
		return err
	}
	x.discard()
	s.sitting.export = x
	s.tell(fmt.Sprintf("The next result goes to %s, as %s.", x.typed, x.format))
	return nil
}

// tell prints a line of the shell's own on standard error.
func (s *Shell) tell(text string) {
	fmt.Fprintln(s.Err, s.Err.screen().Paint(output.Faint, output.Escape(text, "")))
}

// replaced returns the file that is to be replaced, if there is one and that is allowed.
func (x *export) replaced() (fs.FileInfo, error) {
	info, err := os.Lstat(x.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", x.typed)
	case !x.overwrites:
		return nil, fmt.Errorf("%s exists: to replace it, write output overwrite before its name", x.typed)
	}
	return info, nil
}

func (x *export) open() error {
	old, err := x.replaced()
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	x.partial, err = os.OpenFile(filepath.Join(filepath.Dir(x.path), ".hivesh-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", x.typed, failure.Err)
	}
	return err
}

// newWriter returns what writes a result to the open file.
func (x *export) newWriter(s *session.Session, result session.Result) (output.Writer, error) {
	if slices.Contains(typedFormats, x.format) {
		return output.NewTyped(x.partial, s, x.format, result)
	}
	values := s.Settings().Clone()
	values[settings.OutputFormat.Name] = x.format
	return output.New(x.partial, output.Screen{}, values, result), nil
}

func (x *export) commit() error {
	_, appeared := x.replaced()
	if err := cmp.Or(x.partial.Sync(), appeared); err != nil {
		return err
	}
	return os.Rename(x.partial.Name(), x.path)
}

// discard closes the rows' file, and removes it unless it was committed.
func (x *export) discard() {
	_, _ = x.partial.Close(), os.Remove(x.partial.Name())
}
