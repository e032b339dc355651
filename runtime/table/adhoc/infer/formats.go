package infer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/charset"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/codec"
)

// Format is a kind of file, by the name that the option 'format' gives it.
type Format string

// The formats that are text. The others have the names that STORED AS takes.
const (
	CSV  Format = "csv"
	JSON Format = "json"
)

var textExtensions = map[string]Format{"csv": CSV, "tsv": CSV, "json": JSON, "jsonl": JSON, "ndjson": JSON}

// storedFormat is one whose files name and type their own columns.
type storedFormat struct {
	format.SelfDescribing
	name    Format
	classes catalog.Format
}

func storedFormats(formats *format.Registry) (all []storedFormat) {
	for _, n := range formats.Names {
		classes, _ := formats.StoredAs(n.Name, nil)
		f, _ := formats.For(classes)
		if described, ok := f.(format.SelfDescribing); ok {
			all = append(all, storedFormat{described, Format(n.Name), classes})
		}
	}
	return all
}

// formatNamed takes the value of the option 'format', or a file's extension. It gives "" for any other.
func (r *request) formatNamed(name string) Format {
	if slices.ContainsFunc(r.stored, func(f storedFormat) bool { return f.name == Format(name) }) {
		return Format(name)
	}
	return textExtensions[name]
}

// unreadable says what to do with the files that start in these ways.
var unreadable = []struct{ mark, problem string }{
	{"PK\x03\x04", "is a workbook or a ZIP archive. Save it as CSV, or unpack it"},
	{"\xd0\xcf\x11\xe0", "is a workbook. Save it as CSV"},
	{"\x1f\x8b\x08", "is compressed with gzip. Give it a name that ends in .gz"},
	{"\x28\xb5\x2f\xfd", "is compressed with Zstandard. Give it a name that ends in .zst"},
	{"\xfd7zXZ", "is compressed with xz. Unpack it"},
	{"SEQ\x06", "is a sequence file, which does not name its columns. Create a table for it"},
	{"RCF\x01", "is an RC file, which does not name its columns. Create a table for it"},
	{"PAR1\x15", "is a Parquet file that is truncated, or compressed as a whole"},
}

func (r *request) chooseFormat(named Format) (chosen Format, err error) {
	if named != "" {
		chosen = r.formatNamed(string(named))
		if chosen == "" {
			names := append([]string{"csv", "tsv", "json"}, lists.Map(r.stored, func(f storedFormat) string { return string(f.name) })...)
			err = fmt.Errorf("the format '%s' is none of %s and %s", named, strings.Join(names[:len(names)-1], ", "), names[len(names)-1])
		}
		return chosen, err
	}
	for _, info := range r.sample {
		found, err := r.formatOf(info)
		if err != nil {
			return "", err
		}
		chosen = cmp.Or(chosen, found)
		if found != chosen {
			return "", fmt.Errorf("%s is %s, and %s is %s. Choose one kind with a pattern, such as *.%[2]s",
				r.sample[0].Path, chosen, info.Path, found)
		}
	}
	return chosen, nil
}

// formatOf goes by a file's marks, then by its name, and last by its first character.
func (r *request) formatOf(info storage.Info) (_ Format, err error) {
	watch := &format.Watch{FileSystem: r.files}
	defer watch.Overrule(&err)
	file, err := watch.Open(info.Path)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	for _, f := range r.stored {
		if f.Recognizes(file, info.Size) {
			return f.name, nil
		}
	}
	head, err := firstBytes(io.NewSectionReader(file, 0, info.Size), info.Path)
	if err != nil {
		return "", format.FileError(info.Path, err)
	}
	for _, kind := range unreadable {
		if bytes.HasPrefix(head, []byte(kind.mark)) {
			return "", fmt.Errorf("%s %s", info.Path, kind.problem)
		}
	}
	for _, extension := range slices.Backward(strings.Split(strings.ToLower(storage.Base(info.Path)), ".")[1:]) {
		if named := r.formatNamed(extension); named != "" {
			return named, nil
		}
	}
	if strings.HasPrefix(strings.TrimSpace(charset.Text(head)), "{") {
		return JSON, nil
	}
	return CSV, nil
}

func firstBytes(in io.Reader, path string) ([]byte, error) {
	if c := codec.ByExtension(path); c != nil {
		decompressor, err := c.NewReader(in)
		if err != nil {
			return nil, err
		}
		defer func() { _ = decompressor.Close() }() // it only repeats an error that reading gave
		in = decompressor
	}
	return io.ReadAll(io.LimitReader(in, 64))
}
