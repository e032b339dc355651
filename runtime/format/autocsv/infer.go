package autocsv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/inferred"
	"github.com/hivesh/hivesh/runtime/format/lines"
)

// maxNotes keeps one odd row of a wide file from filling the screen.
const maxNotes = 3

// Sample is some files whose first rows are to give a table's columns.
type Sample struct {
	Files   storage.FileSystem
	Infos   []storage.Info
	Rows    int // of each
	Options map[string]string
	Types   map[string]types.Type // of the columns that the user has typed
}

// Schema is what a sample shows.
type Schema struct {
	Columns    []catalog.Column
	Properties map[string]string // the options, with what was settled for all files
	Spellings  map[string]string // for [inferred.Columns]
	Notes      []string          // on each choice that may not be what was meant
}

// example is a sampled field.
type example struct {
	file  *shape
	place lines.Place
	text  string
	first bool // of its file's rows
}

func (e example) String() string { return fmt.Sprintf("%.40q at %s", e.text, e.file.name(e.place)) }

type inference struct {
	Sample
	options
	tallies   []*tally
	byName    map[string]*tally
	separator byte // of the first file
	notes     []string
}

// Infer chooses the columns of some files, or says why it cannot.
func Infer(ctx context.Context, sample Sample) (Schema, error) {
	o, err := optionsOf(format.Layout{Properties: sample.Options})
	if err != nil {
		return Schema{}, err
	}
	in := &inference{Sample: sample, options: o, byName: map[string]*tally{}}
	files, err := in.sniffAll(ctx)
	for i := 0; i < len(files) && err == nil; i++ {
		err = in.addFile(ctx, files[i])
	}
	if err != nil {
		return Schema{}, err
	}
	in.tallies = slices.DeleteFunc(in.tallies, func(c *tally) bool { return c.spare && c.values == 0 })
	if len(in.tallies) == 0 {
		return Schema{}, fmt.Errorf("%s has no rows and no header", sample.Infos[0].Path)
	}
	number, numberErr := in.chooseNumbers()
	date, dateErr := in.chooseDates()
	schema := Schema{Properties: with(with(with(sample.Options, "header", in.header), "decimal.separator", in.point),
		"date.order", in.order), Spellings: in.chosen.Spellings}
	for _, c := range in.tallies {
		t := in.typeOf(c, boolean, number, date)
		schema.Columns = append(schema.Columns, catalog.Column{Name: c.name, Type: t})
		if _, typed := in.Types[c.name]; !typed {
			in.noteLookalike(c, t)
		}
	}
	schema.Notes = in.notes[:min(len(in.notes), maxNotes)]
	return schema, cmp.Or(numberErr, dateErr)
}

// sniffAll finds the files' shapes, and the names in their headers that must stay apart.
func (in *inference) sniffAll(ctx context.Context) (files []*shape, err error) {
	var headers inferred.Siblings
	var namer inferred.Namer
	for _, info := range in.Infos {
		file, err := sniff(in.Files, info.Path, info.Size, in.options)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		files = append(files, file)
		headers.Record()
		for _, spelling := range file.header {
			headers.Add(spelling)
			namer.Reserve(spelling)
		}
	}
	namer.Fields(&headers)
	in.chosen.Spellings = namer.Spellings
	return files, nil
}

func (in *inference) addFile(ctx context.Context, file *shape) (err error) {
	var tallies []*tally
	for i, name := range file.names(in.chosen, slices.Collect(maps.Keys(in.chosen.Spellings))) {
		if in.byName[name] == nil {
			in.byName[name] = &tally{name: name, spare: true}
			in.tallies = append(in.tallies, in.byName[name])
		}
		_, typed := in.Types[name]
		in.byName[name].spare = in.byName[name].spare && i >= file.named && !typed
		tallies = append(tallies, in.byName[name])
	}
	if in.separator == 0 && len(tallies) > 0 { // the first file speaks for the others
		in.separator, in.header = file.separator, strconv.FormatBool(file.header != nil)
		if file.guessed != "" {
			in.notes = append(in.notes, file.guessed)
		}
	}
	var c cursor
	if err := c.open(file, 0, file.size); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.in.Close()) }()
	for read := 0; read < in.Rows; {
		n, err := c.next(min(in.Rows-read, 1024))
		if n == 0 || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		in.addBatch(&c, tallies, read == 0)
		read += n
	}
	return nil
}

func (in *inference) addBatch(c *cursor, tallies []*tally, first bool) {
	for column, t := range tallies {
		if given, typed := in.Types[t.name]; typed && !given.IsNumeric() && !given.IsTemporal() { // those show how the file spells them
			continue
		}
		for row, start := range c.starts {
			value, null := c.value(row, column)
			text := bytes.Trim(c.data[value.Start:value.End()], " ")
			if !null && !in.meansNull(text) {
				t.add(text, in.order != "", func() example { return example{c.shape, c.place(start), string(text), first && row == 0} })
			}
		}
	}
}

// only finds a column that is all of one kind, and not of its rival.
func (in *inference) only(k, rival kind) *tally {
	return in.find(func(c *tally) bool { return c.all(k) && !c.all(rival) })
}

func (in *inference) find(test func(*tally) bool) *tally {
	if at := slices.IndexFunc(in.tallies, test); at >= 0 {
		return in.tallies[at]
	}
	return nil
}

const doubtfulNumber = "column %s holds %s, which may have a fraction or thousands. Add ('decimal.separator'='.') or ('decimal.separator'=',')"

// chooseNumbers settles the decimal separator. A file with semicolons is from where a comma is usual.
func (in *inference) chooseNumbers() (kind, error) {
	point := in.only(pointNumber, commaNumber)
	comma := in.find(func(c *tally) bool {
		return c.all(commaNumber) && !c.all(pointNumber) && c.fraction&(1<<commaNumber) != 0
	})
	doubtful := in.find(func(c *tally) bool {
		return c.all(pointNumber) && c.doubt.file != nil && (in.separator == ';' || strings.Contains(c.doubt.text, ","))
	})
	switch {
	case in.point != "":
	case comma != nil && in.separator == ';':
		in.point = ","
	case comma != nil && point == nil:
		in.point = ","
		in.notes = append(in.notes,
			fmt.Sprintf("Numbers are read with a decimal comma, because of %s. If it is none, add ('decimal.separator'='.').",
				comma.misses[pointNumber]))
	case point == nil && doubtful != nil:
		return pointNumber, fmt.Errorf(doubtfulNumber, doubtful.name, doubtful.doubt)
	case point != nil:
		in.point = "."
	}
	if in.point == "," {
		return commaNumber, nil
	}
	return pointNumber, nil
}

// chooseDates settles whether the day or the month comes first.
func (in *inference) chooseDates() (kind, error) {
	const fix = "Add ('date.order'='dmy') or ('date.order'='mdy')"
	day, month := in.only(dayFirstDate, monthFirstDate), in.only(monthFirstDate, dayFirstDate)
	doubtful := in.find(func(c *tally) bool { return c.all(dayFirstDate) && c.doubt.file != nil })
	switch {
	case in.order != "":
	case day != nil && month != nil:
		return dayFirstDate, fmt.Errorf("%s has the day first, and %s the month. %s",
			day.misses[monthFirstDate], month.misses[dayFirstDate], fix)
	case day != nil:
		in.order = dayFirst
	case month != nil:
		in.order = monthFirst
	case doubtful != nil:
		return dayFirstDate, fmt.Errorf("column %s holds %s, which may have the day or the month first. %s",
			doubtful.name, doubtful.doubt, fix)
	}
	if in.order == monthFirst {
		return monthFirstDate, nil
	}
	return dayFirstDate, nil
}

// typeOf gives a column the first of some kinds that all its values have. It notes one that half of them have.
func (in *inference) typeOf(c *tally, kinds ...kind) types.Type {
	if given, typed := in.Types[c.name]; typed {
		return given
	}
	if at := slices.IndexFunc(kinds, c.all); at >= 0 {
		t := c.typeAs(kinds[at])
		if t.Kind == types.DoubleKind && c.long.file != nil {
			t, in.notes = types.String, append(in.notes, LongNumberNote(c.name, c.long.String()))
		}
		return t
	}
	near := slices.IndexFunc(kinds, func(k kind) bool { return c.counts[k] > 0 && 2*c.counts[k] >= c.values })
	if near >= 0 && !c.code {
		miss, fix := c.misses[kinds[near]], "If that stands for NULL, add ('null'='…')."
		if miss.first && c.counts[kinds[near]] == c.values-1 {
			fix += " If its line is part of the header, as one of units is, add ('skip.below'='1')."
		}
		in.notes = append(in.notes,
			fmt.Sprintf("Column %s is string and not %s, because of %s. %s", c.name, c.typeAs(kinds[near]), miss, fix))
	}
	return types.String
}

// LongNumberNote says why a column of numbers is text.
func LongNumberNote(column, example string) string {
	return fmt.Sprintf("Column %s is string, because a DOUBLE would not keep the digits of %s. "+
		"Add ('types'='%[1]s decimal(38,10)'), or ('types'='%[1]s double') to round.", column, example)
}

func (in *inference) noteLookalike(c *tally, t types.Type) {
	for i, like := range lookalikes {
		if c.values > 0 && !c.unlike[i] && slices.Contains(like.kinds, t.Kind) {
			in.notes = append(in.notes,
				fmt.Sprintf("Column %s is %s, and its values, such as %s, seem to be %s", c.name, t, c.first, like.advice))
		}
	}
}
