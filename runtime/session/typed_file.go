package session

import (
	"fmt"
	"io"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
)

// TypedFile writes a result as a table's file would hold it.
type TypedFile struct {
	writer     format.Writer
	converters []*format.Converter
	stored     vector.Batch
}

// NewTypedFile starts a file in a format that STORED AS names, under the session's settings.
func (s *Session) NewTypedFile(out io.Writer, storedAs string, columns []Column) (*TypedFile, error) {
	classes, known := s.formats.StoredAs(storedAs, s.settings)
	if !known {
		return nil, fmt.Errorf("%s is no format of tables", storedAs)
	}
	files, err := s.formats.For(classes)
	if err != nil {
		return nil, err
	}
	f, layout := &TypedFile{}, format.Layout{Format: classes, Formats: s.formats, Settings: s.settings, Export: true}
	for _, column := range columns {
		stored := withoutVoid(column.Type)
		converter, err := format.NewConverter(column.Type, stored, format.CastConversion)
		if err != nil {
			return nil, err
		}
		f.converters = append(f.converters, converter)
		layout.Columns = append(layout.Columns, catalog.Column{Name: column.Name, Type: stored})
	}
	if f.writer, err = files.NewWriter(out, layout); err != nil {
		return nil, err
	}
	return f, nil
}

// withoutVoid makes a STRING of the type of a bare NULL, which files do not have.
func withoutVoid(t types.Type) types.Type {
	if t.Kind == types.VoidKind {
		return types.String
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = withoutVoid(t.Fields[i].Type)
	}
	return t
}

// Rows adds a batch of the result.
func (f *TypedFile) Rows(batch *vector.Batch) error {
	f.stored.Len, f.stored.Columns = batch.Len, f.stored.Columns[:0]
	for i, converter := range f.converters {
		f.stored.Columns = append(f.stored.Columns, converter.Convert(batch.Columns[i]))
	}
	return f.writer.Write(&f.stored)
}

// Close ends the file, but does not close what it writes to.
func (f *TypedFile) Close() error { return f.writer.Close() }
