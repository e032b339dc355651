package builtin

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/formattest"
)

const errOutage = storage.Outage("the server does not answer")

// flaky is a file of which one read or write fails.
type flaky struct {
	storage.FileSystem
	content []byte
	calls   int // until the one that fails
}

func (f *flaky) Open(string) (storage.File, error) { return f, nil }
func (*flaky) Close() error                        { return nil }

func (f *flaky) ReadAt(p []byte, offset int64) (int, error) {
	if f.calls--; f.calls == 0 {
		return 0, errOutage
	}
	return bytes.NewReader(f.content).ReadAt(p, offset)
}

func (f *flaky) Write(p []byte) (int, error) {
	if f.calls--; f.calls == 0 {
		return 0, errOutage
	}
	return len(p), nil
}

// served reads through a file system of the test's choice.
type served struct {
	format.Format
	files storage.FileSystem
}

func (s served) NewScanner(spec format.ScanSpec) (format.Scanner, error) {
	spec.Files = s.files
	return s.Format.NewScanner(spec)
}

// failEach fails the first few calls to a file in turn, and then ever fewer, until the work makes no more.
func failEach(t *testing.T, content []byte, work func(*flaky) error) {
	t.Helper()
	blame := regexp.MustCompile(`(?i)damaged|corrupt|truncated|not an? `)
	for nth := 1; ; nth += 1 + nth/6 {
		file := &flaky{content: content, calls: nth}
		err := work(file)
		if file.calls > 0 && nth > 1 && err == nil {
			return
		}
		if !errors.Is(err, storage.ErrOutage) || blame.MatchString(err.Error()) {
			t.Fatalf("call %d fails, and the error is: %v", nth, err)
		}
	}
}

// A cluster tries a task again after an outage, and never for a damaged file.
func TestOutageIsNeitherLostNorTakenForDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 5))
	var texts []string
	for range 3000 {
		texts = append(texts, strconv.FormatUint(random.Uint64(), 36)+strconv.FormatUint(random.Uint64(), 36))
	}
	plain := formattest.Layout("a:string", "field.delim", ",")
	rows := formattest.Rows(plain, texts...)
	for i, j := range writable() {
		codecs := []string{"", "snappy"}
		if i == 0 { // only text has a codec read straight from the file
			codecs = append(codecs, "deflate", "gzip", "bzip2", "zstd", "lz4", "lzop")
		}
		for _, codec := range codecs {
			layout := plain
			if codec != "" {
				layout = formattest.Compressed(plain, codec)
			}
			extension, err := j.Format.Extension(layout)
			if err != nil {
				t.Fatal(err)
			}
			t.Run(title(j)+" "+codec, func(t *testing.T) {
				content := formattest.Write(t, j.Format, layout, rows)
				failEach(t, content, func(file *flaky) error {
					_, err := formattest.Scan{
						Format: served{j.Format, file}, ScanSpec: format.ScanSpec{Layout: layout},
						File: content, Path: "/table/file" + extension, SplitSize: int64(len(content)/2 + 1),
					}.Lines()
					return err
				})
				failEach(t, nil, func(file *flaky) error {
					w, err := j.Format.NewWriter(file, layout)
					if err != nil {
						return err
					}
					return errors.Join(w.Write(rows), w.Close())
				})
			})
		}
	}
}

func TestOutageIsNotTakenForAnotherFormat(t *testing.T) {
	layout := formattest.Layout("a:string", "field.delim", ",")
	for _, j := range writable() {
		if _, marked := j.Format.(format.Recognizer); !marked {
			continue
		}
		content := formattest.Write(t, j.Format, layout, formattest.Rows(layout, "x"))
		failEach(t, content, func(file *flaky) error {
			return Formats.Check(j.Classes(j.SerDe.Classes[0]), file, storage.Info{Path: "/file", Size: int64(len(content))})
		})
	}
}
