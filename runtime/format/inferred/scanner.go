package inferred

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
)

// NewScanner is f's own scanner, unless the columns were inferred from files whose schemas differ. It then reads each
// file by its own names and types, converts the values, and checks that they are unchanged.
func NewScanner(f format.Format, spec format.ScanSpec) (format.Scanner, error) {
	stored, ok := f.(storedFormat)
	if columns := Of(spec.Layout); ok && columns.Inferred {
		return &scanner{format: stored, spec: spec, columns: columns}, nil
	}
	return f.NewScanner(spec)
}

type storedFormat interface {
	format.Format
	format.SelfDescribing
}

type scanner struct {
	format           storedFormat
	spec             format.ScanSpec
	columns          Columns
	byPath, bySchema sync.Map // of *variant
}

// variant scans the files of one schema.
type variant struct {
	format.Scanner
	columns []catalog.Column // the table's, as those files name and type them
}

func (s *scanner) variantOf(path string, size int64) (*variant, error) {
	if known, ok := s.byPath.Load(path); ok {
		return known.(*variant), nil
	}
	fields, err := s.format.Fields(s.spec.Files, storage.Info{Path: path, Size: size})
	if err != nil {
		return nil, err
	}
	schema := types.Struct(fields...).String()
	v, ok := s.bySchema.Load(schema)
	if !ok {
		if v, err = s.newVariant(fields); err != nil {
			return nil, format.FileError(path, err)
		}
		v, _ = s.bySchema.LoadOrStore(schema, v)
	}
	s.byPath.Store(path, v)
	return v.(*variant), nil
}

func (s *scanner) newVariant(fields []types.Field) (*variant, error) {
	spec := s.spec
	row := types.Struct(lists.Map(spec.Table, func(c catalog.Column) types.Field { return types.Field{Name: c.Name, Type: c.Type} })...)
	own := s.asWritten(types.Struct(fields...), row).Fields
	spec.Table = lists.Map(own, func(f types.Field) catalog.Column { return catalog.Column{Name: f.Name, Type: f.Type} })
	spec.Columns = spec.Table
	spec.Layout = spec.WithProperty(settings.ORCPositionalEvolution.Name, "false") // these are the file's names, in the table's order
	if slices.ContainsFunc(spec.Needed, func(i int) bool { return !own[i].Type.Equal(row.Fields[i].Type) }) {
		spec.Filter, spec.Latest = nil, nil // they are in the table's types, and the file's statistics are not
	}
	inner, err := s.format.NewScanner(spec)
	return &variant{inner, spec.Table}, err
}

// asWritten is what to ask a file for: the shape of the wanted type, with the file's own names and primitive types.
func (s *scanner) asWritten(written, wanted types.Type) types.Type {
	switch {
	case written.Kind == types.VoidKind, written.IsNumeric() && wanted.IsTemporal(): // only the format knows a number's unit
		return wanted
	case !written.IsComplex() || written.Kind != wanted.Kind:
		return written
	}
	wanted.Fields = slices.Clone(wanted.Fields)
	if wanted.Kind == types.StructKind {
		s.matchFields(written.Fields, wanted.Fields)
		return wanted
	}
	for i := range min(len(written.Fields), len(wanted.Fields)) {
		wanted.Fields[i].Type = s.asWritten(written.Fields[i].Type, wanted.Fields[i].Type)
	}
	return wanted
}

func (s *scanner) matchFields(written, wanted []types.Field) {
	nameOf := s.columns.Lookup(lists.Map(wanted, func(f types.Field) string { return f.Name }))
	byName, taken := map[string]types.Field{}, map[string]bool{}
	for _, field := range written {
		byName[nameOf(field.Name)], taken[strings.ToLower(field.Name)] = field, true
	}
	for i, field := range wanted {
		if own, ok := byName[strings.ToLower(field.Name)]; ok {
			wanted[i] = types.Field{Name: own.Name, Type: s.asWritten(own.Type, field.Type)}
			continue
		}
		for taken[strings.ToLower(wanted[i].Name)] { // a file that has only E must give NULL for e
			wanted[i].Name += "_"
		}
	}
}

func (s *scanner) Cut(split format.Piece) ([]format.Piece, error) {
	v, err := s.variantOf(split.Path, split.Size)
	if err != nil {
		return nil, err
	}
	return v.Cut(split)
}

func (s *scanner) NewReader() format.Reader { return &reader{scanner: s} }

type reader struct {
	format.Reader
	scanner    *scanner
	variant    *variant
	path       string
	converters []*format.Converter
}

func (r *reader) Open(piece format.Piece) error {
	v, err := r.scanner.variantOf(piece.Path, piece.Size)
	if err != nil {
		return err
	}
	if table := r.scanner.spec.Table; v != r.variant {
		converters := make([]*format.Converter, len(table))
		for _, i := range r.scanner.spec.Needed {
			if converters[i], err = format.NewConverter(v.columns[i].Type, table[i].Type, format.ParquetConversion); err != nil {
				return format.FileError(piece.Path, fmt.Errorf("column %s: %w", table[i].Name, err))
			}
		}
		r.Reader, r.variant, r.converters = v.NewReader(), v, converters
	}
	r.path = piece.Path
	return r.Reader.Open(piece)
}

func (r *reader) Column(index int, rows []int32) (*vector.Vector, error) {
	written, err := r.Reader.Column(index, rows)
	if err != nil {
		return nil, err
	}
	name, read := r.scanner.spec.Table[index].Name, r.converters[index].Convert(written)
	if err := unchanged(written, read, r.scanner.columns.Chose(name)); err != nil {
		return nil, format.FileError(r.path,
			fmt.Errorf("column %s %w. Give it another type, as in ('types'='%[1]s string')", name, err))
	}
	return read, nil
}

// unchanged compares values with their conversions. Only a type that the user gave may round a number's last digits.
func unchanged(before, after *vector.Vector, everyDigit bool) error {
	from, to := before.Type, after.Type
	if from.Equal(to) {
		return nil
	}
	if from.IsComplex() {
		for i := range min(len(before.Children), len(after.Children)) {
			if err := unchanged(before.Children[i], after.Children[i], everyDigit); err != nil {
				return err
			}
		}
		return nil
	}
	same := func(int) bool { return true }
	switch {
	case everyDigit && from.IsExact() && to.IsFloating():
		var text []byte
		same = func(row int) bool {
			text = vector.AppendText(text[:0], before, row)
			return DoubleKeeps(text, after.Floats[row])
		}
	case from.IsNumeric() && (to.IsInteger() || everyDigit && to.IsExact()), from.IsTemporal() && to.Kind == types.DateKind:
		back := vector.New(from)
		back.Cast(after, vector.CastRules{})
		same = func(row int) bool { return vector.Compare(before, row, back, row) == 0 }
	}
	for row := range before.Len() {
		if !before.IsNull(row) && (after.IsNull(row) || !same(row)) {
			return fmt.Errorf("holds %.40q, which %s would not keep", vector.AppendText(nil, before, row), to)
		}
	}
	return nil
}

func (r *reader) Close() error {
	if r.Reader == nil {
		return nil
	}
	return r.Reader.Close()
}
