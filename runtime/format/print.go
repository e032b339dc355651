package format

import (
	"io"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/runtime/format/codec"
)

// Text is what hadoop fs -text shows of a file: its records, what it decompresses to, or else its bytes.
func (r *Registry) Text(files storage.FileSystem, path string, content *io.SectionReader) (io.ReadCloser, error) {
	if printer, err := r.printerOf(files, path, content.Size()); err != nil {
		return nil, err
	} else if printer != nil {
		text, out := io.Pipe()
		go func() { out.CloseWithError(printer.Print(out, files, path, content.Size())) }()
		return text, nil
	}
	if c := codec.ByExtension(path); c != nil {
		return c.NewReader(content)
	}
	return io.NopCloser(content), nil
}

// printerOf is nil for a file that has no printer's mark.
func (r *Registry) printerOf(files storage.FileSystem, path string, size int64) (_ Printer, err error) {
	watch := &Watch{FileSystem: files}
	defer watch.Overrule(&err)
	file, err := watch.Open(path)
	if err != nil {
		return nil, err
	}
	for _, e := range r.All() {
		if printer, ok := e.Format.(Printer); ok && printer.Recognizes(file, size) {
			return printer, file.Close()
		}
	}
	return nil, file.Close()
}
