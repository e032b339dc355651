package orc

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/columnar"
)

type scanner struct {
	format.ScanSpec
	columnar.Footers[*footer]
	byPosition bool
	inEvents   bool // a file's rows may lie inside events
}

// NewScanner implements [format.Format].
func (Format) NewScanner(spec format.ScanSpec) (format.Scanner, error) { return newScanner(spec), nil }

func newScanner(spec format.ScanSpec) *scanner {
	parse := func(file *columnar.File) (*footer, error) {
		f, err := readFooter(file)
		if err == nil && f.guessed && f.legacy {
			f.hybrid = !settings.ORCProleptic.Or(spec.Settings, !f.hybrid)
		}
		return f, err
	}
	return &scanner{
		ScanSpec:   spec,
		Footers:    columnar.Footers[*footer]{Files: spec.Files, Parse: parse},
		byPosition: format.Option(spec.Layout, settings.ORCPositionalEvolution),
	}
}

func (s *scanner) NewReader() format.Reader { return &reader{scanner: s} }

// column is one of the table's columns, which is read no further than it is asked to.
type column struct {
	*columnReader
	next   int64 // the row of its stripe that it is at
	blooms [][]byte
}

type reader struct {
	*scanner
	*format.Matcher
	piece   format.Piece
	file    columnar.File
	footer  *footer
	columns []*column // by position in the table, for those that are needed

	number    int     // of the stripe
	stripe    *stripe // read when first needed; kept between pieces, with its dictionaries
	loaded    int     // its number
	first, to int64   // in the stripe, the batch's first row and the piece's end
	checked   int64   // the rows before this may match the filter
	rowSize   int64   // in the stripe, about
	rows      int     // in the batch
}

func (r *reader) Open(piece format.Piece) error {
	r.piece, r.number, r.first, r.to, r.rows = piece, -1, 0, 0, 0
	if err := r.file.Open(r.Footers.Files, piece); err != nil {
		return err
	}
	f, err := r.Of(piece.Path, &r.file)
	if err == nil {
		err = format.FileError(piece.Path, r.bind(f))
	}
	if err != nil {
		return errors.Join(err, r.Close())
	}
	return nil
}

// bind matches the table's columns to a file's. It keeps those of the last file, with their buffers, if it is alike.
func (r *reader) bind(f *footer) error {
	if r.footer != nil && r.footer.schema == f.schema {
		r.footer = f
		return nil
	}
	r.footer, r.columns = nil, make([]*column, len(r.Table))
	row, err := r.rowNode(f)
	if err == nil && r.Numbered != nil {
		r.Matcher, err = format.NewMatcher(r.Numbered, len(row.children), row.identify)
	}
	if err != nil {
		return err
	}
	byPosition := r.byPosition || row.unnamed()
	for _, i := range r.Needed {
		member := row.member(r.Table[i].Name, i, byPosition)
		if r.Numbered != nil {
			member = row.numberedMember(r.Matcher, r.Numbered.Part(i))
		}
		c, err := bind(member, r.Table[i].Type, &r.ScanSpec, r.Matcher, r.Numbered.Part(i))
		if err != nil {
			return fmt.Errorf("column %s: %w", r.Table[i].Name, err)
		}
		r.columns[i] = &column{columnReader: c}
	}
	r.footer = f
	return nil
}

func (r *reader) Next() (int, error) {
	r.first, r.rows = r.first+int64(r.rows), 0
	for r.first >= min(r.to, r.checked) {
		if r.first < r.to {
			if err := r.checkGroup(); err != nil {
				return 0, format.FileError(r.piece.Path, err)
			}
		} else if !r.nextStripe() {
			return 0, nil
		}
	}
	r.rows = columnar.BatchRows(r.BatchRows, min(r.to, r.checked)-r.first, r.rowSize)
	return r.rows, nil
}

// measureRows estimates the size of a row of the stripe. Large values may be compressed or repeated to any degree, so
// their lengths come from the statistics.
func (r *reader) measureRows() int64 {
	info, decoded := r.footer.stripes[r.number], int64(0)
	for _, c := range r.columns {
		if c != nil && c.node != nil && r.number < len(r.footer.stripeStatistics) {
			decoded += decodedSize(c.node, r.footer.stripeStatistics[r.number])
		}
	}
	return max(8*info.dataLength, decoded) / info.rows // as if compressed 8 to 1
}

func (r *reader) nextStripe() bool {
	f := r.footer
	if r.number+1 >= len(f.stripes) {
		return false
	}
	r.number++
	r.first, r.to = f.extents[r.number].RowsOf(r.piece, cmp.Or(f.stride, f.stripes[r.number].rows+1))
	if r.first < r.to && r.number < len(f.stripeStatistics) && !columnar.MayMatch(r.Terms(), r.summarizeStripe) {
		r.to = r.first
	}
	r.checked = r.first
	if r.first < r.to {
		r.rowSize = r.measureRows()
	}
	if len(r.Terms()) == 0 || f.stride == 0 {
		r.checked = r.to
	}
	return true
}

// checkGroup passes over the groups of rows that the index rules out, and lets in those that follow, up to the next such.
func (r *reader) checkGroup() (err error) {
	terms := r.Terms()
	for stride := r.footer.stride; r.checked < r.to && err == nil; r.checked += stride {
		matches := columnar.MayMatch(terms, func(index int) columnar.Summary {
			summary, summaryErr := r.summarizeGroup(index, int(r.checked/stride))
			err = errors.Join(err, summaryErr)
			return summary
		})
		if !matches && r.checked > r.first {
			break
		}
		if !matches {
			r.first += stride
		}
	}
	return err
}

// ready makes sure that a column is in the current stripe, at the batch or before it.
func (r *reader) ready(c *column) (err error) {
	if r.stripe == nil || r.stripe.footer != r.footer || r.loaded != r.number {
		r.loaded = r.number
		if r.stripe, err = r.footer.readStripe(&r.file, r.number); err != nil {
			r.stripe = nil
			return err
		}
	}
	if c.stripe == r.stripe && c.next <= r.first {
		return nil
	}
	c.next, c.blooms = 0, nil
	return c.open(r.stripe)
}

func (r *reader) Column(index int, rows []int32) (*vector.Vector, error) {
	v, err := r.read(r.columns[index], rows)
	return v, format.FileError(r.piece.Path, err)
}

func (r *reader) read(c *column, rows []int32) (*vector.Vector, error) {
	if c.node == nil {
		return c.read(r.rows, rows)
	}
	err := r.ready(c)
	if stride := r.footer.stride; err == nil && c.next < r.first && c.indexed() && c.next/stride < r.first/stride {
		c.next, err = r.first/stride*stride, c.seek(int(r.first/stride))
	}
	for err == nil && c.next < r.first {
		n := columnar.BatchRows(max(r.rows, 1024), r.first-c.next, r.rowSize)
		_, err = c.read(n, nil)
		c.next += int64(n)
	}
	if err != nil {
		return nil, err
	}
	c.next += int64(r.rows)
	return c.read(r.rows, rows)
}

func (r *reader) Offset(int) int64 { return r.footer.stripes[r.number].offset }

func (r *reader) Close() error { return r.file.Close() }
