package iceberg

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/table"
	"github.com/hivesh/hivesh/runtime/table/iceberg/inspect"
	"github.com/hivesh/hivesh/runtime/table/iceberg/schema"
)

// scanner reads the live rows of data files, each in its own format.
type scanner struct {
	spec    format.ScanSpec
	fields  []schema.Field // the table's columns, and then those that only deletes need
	files   map[string]*dataFile
	formats map[string]format.Scanner
	deletes deleteCache
}

// dataFile is one file of a scan.
type dataFile struct {
	*fileDetail
	part    *partDetail
	deleted func() (*deleted, error) // read once, by the first worker to need it
}

// NewScanner implements [table.Kind].
func (Kind) NewScanner(t *catalog.Table, spec format.ScanSpec, parts []logical.Part) (format.Scanner, error) {
	if t.Properties[describesProperty] != "" {
		return inspect.Scanner(spec, parts[0].Detail.(*partDetail).Rows), nil
	}
	columns, _, err := layoutOf(t)
	mapping, mappingErr := schema.ParseMapping(t.Properties[schema.MappingProperty])
	if err = errors.Join(err, mappingErr); err != nil {
		return nil, err
	}
	s := &scanner{spec: spec, fields: columns.Fields, files: map[string]*dataFile{}, formats: map[string]format.Scanner{}}
	s.spec.Needed = slices.Clone(spec.Needed)
	filled := map[int]bool{} // the columns that need not be in a file, whose statistics then do not speak for them
	for _, part := range parts {
		s.add(part)
		for column := range part.Detail.(*partDetail).Constants {
			filled[column] = true
		}
	}
	for _, i := range s.spec.Needed {
		filled[i] = filled[i] || s.fields[i].HasInitial()
		if err := s.fields[i].CheckReadable(); err != nil {
			return nil, err
		}
	}
	s.spec.Filter = slices.DeleteFunc(slices.Clone(spec.Filter), func(term *eval.Expr) bool {
		return slices.ContainsFunc(term.Columns(), func(column eval.ColumnID) bool { return filled[int(column)] })
	})
	if slices.ContainsFunc(s.spec.Needed, func(i int) bool { return filled[i] }) {
		s.spec.Latest = nil
	}
	s.spec.Table, s.spec.Numbered = schema.Columns(s.fields), schema.Numbered(s.fields, mapping)
	s.spec.Columns, s.spec.OnlyCounts = s.spec.Table, false
	for _, file := range s.files {
		if s.formats[file.Format] == nil {
			f, err := fileFormat(file.Format)
			if err == nil {
				s.formats[file.Format], err = f.NewScanner(s.spec)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// add notes a part's files, and the columns that its equality deletes compare.
func (s *scanner) add(part logical.Part) {
	detail := part.Detail.(*partDetail)
	for _, f := range detail.Dropped {
		if _, path := schema.Find(s.fields, f.ID); path == nil {
			s.fields = append(s.fields, f)
		}
	}
	for _, file := range part.Deletes {
		for _, id := range file.Detail.(*fileDetail).EqualityIDs {
			if _, path := schema.Find(s.fields, int(id)); !slices.Contains(s.spec.Needed, path[0]) {
				s.spec.Needed = append(s.spec.Needed, path[0])
			}
		}
	}
	for _, file := range part.Files {
		data := &dataFile{fileDetail: file.Detail.(*fileDetail), part: detail}
		data.deleted = sync.OnceValues(func() (*deleted, error) { return s.deletedFrom(data, part.Deletes) })
		s.files[file.Path] = data
	}
}

func (s *scanner) Cut(split format.Piece) ([]format.Piece, error) {
	return s.formats[s.files[split.Path].Format].Cut(split)
}

// Describe implements [format.Describer]. Deleted rows make its count an estimate.
func (s *scanner) Describe(path string, size int64) (format.Statistics, error) {
	file := s.files[path]
	describer, ok := s.formats[file.Format].(format.Describer)
	if !ok {
		return format.Statistics{}, errors.ErrUnsupported
	}
	statistics, err := describer.Describe(path, size)
	statistics.Exact = statistics.Exact && len(file.Deletes) == 0
	return statistics, err
}

// reader is a [table.VirtualReader].
type reader struct {
	table.LiveReader
	scanner *scanner
	stored  stored
	formats map[string]format.NumberedReader
	deleted *deleted
	place   []*vector.Vector
	key     []byte
}

func (s *scanner) NewReader() format.Reader {
	r := &reader{scanner: s, formats: map[string]format.NumberedReader{}, stored: stored{fields: s.fields}}
	for _, column := range s.spec.Table {
		r.stored.columns = append(r.stored.columns, storedColumn{made: vector.New(column.Type), chosen: vector.New(column.Type)})
	}
	for _, column := range placeColumns {
		r.place = append(r.place, vector.New(column.Type))
	}
	r.Reader, r.FindDeleted = &r.stored, r.findDeleted
	return r
}

func (r *reader) Open(piece format.Piece) (err error) {
	file := r.scanner.files[piece.Path]
	if r.deleted, err = file.deleted(); err != nil {
		return err
	}
	if r.formats[file.Format] == nil {
		r.formats[file.Format] = r.scanner.formats[file.Format].NewReader().(format.NumberedReader)
	}
	r.stored.NumberedReader, r.stored.file = r.formats[file.Format], file
	return r.stored.Open(piece)
}

func (r *reader) Virtual(column int, rows []int32) (*vector.Vector, error) {
	v, file, rows := r.place[column], r.stored.file, r.Stored(rows)
	n := r.stored.count(rows)
	switch column {
	case pathColumn:
		v.Fill(vector.StringValue(file.Recorded), n)
	case numberColumn:
		v.Fill(vector.IntValue(v.Type, int64(file.Number)), n)
	case specColumn:
		v.Fill(vector.IntValue(v.Type, int64(file.part.SpecID)), n)
	case positionColumn:
		v.Reset(n)
		first := r.stored.Position()
		for i := range v.Ints {
			if v.Ints[i] = first + int64(i); rows != nil {
				v.Ints[i] = first + int64(rows[i])
			}
		}
	}
	return v, nil
}

// stored reads all the rows of a file, deleted ones too, and fills in what it lacks.
type stored struct {
	format.NumberedReader
	file    *dataFile
	fields  []schema.Field
	columns []storedColumn
	rows    int
}

type storedColumn struct {
	whole        *vector.Vector // all of the batch's rows, if a delete has needed them
	made, chosen *vector.Vector
}

func (r *stored) Next() (_ int, err error) {
	for i := range r.columns {
		r.columns[i].whole = nil
	}
	r.rows, err = r.NumberedReader.Next()
	return r.rows, err
}

func (r *stored) count(rows []int32) int {
	if rows == nil {
		return r.rows
	}
	return len(rows)
}

// whole keeps a column for the scan too, since a format decodes it only once.
func (r *stored) whole(index int) (_ *vector.Vector, err error) {
	r.columns[index].whole, err = r.Column(index, nil)
	return r.columns[index].whole, err
}

func (r *stored) Column(index int, rows []int32) (*vector.Vector, error) {
	c, f := &r.columns[index], r.fields[index]
	switch constant, isConstant := r.file.part.Constants[index]; {
	case c.whole != nil && rows == nil:
		return c.whole, nil
	case c.whole != nil:
		c.chosen.Gather(c.whole, rows)
		return c.chosen, nil
	case isConstant:
		c.made.Fill(constant, r.count(rows))
		return c.made, nil
	}
	v, err := r.NumberedReader.Column(index, rows)
	if err != nil || !f.Any(r.defaults) {
		return v, err
	}
	c.made.Reset(0)
	c.made.AppendRange(v, 0, v.Len())
	return c.made, r.fillDefaults(c.made, f)
}

func (r *stored) defaults(f schema.Field) bool {
	return f.HasInitial() && r.Lacks(f.ID)
}

func (r *stored) fillDefaults(v *vector.Vector, f schema.Field) (err error) {
	if r.defaults(f) {
		value, err := f.InitialValue()
		if err == nil {
			v.Fill(value, v.Len())
		}
		return err
	}
	for i := 0; i < len(f.Type.Fields) && err == nil; i++ {
		if err = r.fillDefaults(v.Children[i], f.Type.Fields[i]); f.Type.Name == schema.Struct {
			v.Children[i].Nulls.Or(&v.Nulls)
			v.Children[i].Const = false
		}
	}
	return err
}

// formatName is how a manifest names the format of a table's new files.
func formatName(properties map[string]string) string {
	if name := properties[formatProperty]; name != "" {
		return strings.ToUpper(name)
	}
	return "PARQUET"
}
