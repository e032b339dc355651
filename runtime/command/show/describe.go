package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/table/kinds"
)

// fromSerDe is Hive's comment on a column whose serde gives it none.
const fromSerDe = "from deserializer"

func pad(text string) string { return fmt.Sprintf("%-20s", text) }

// sheet collects the three-column rows of DESCRIBE.
type sheet struct{ rows [][]string }

func (s *sheet) row(cells ...string) {
	row := []string{command.Null, command.Null, command.Null}
	copy(row, cells)
	s.rows = append(s.rows, row)
}

func (s *sheet) heading(title string) {
	s.row("")
	s.row(title)
}

func (s *sheet) field(name, value string) { s.row(pad(name), pad(value)) }

func (s *sheet) columnHeader() { s.row("# "+pad("col_name"), pad("data_type"), pad("comment")) }

func (s *sheet) columns(columns []catalog.Column) {
	for _, column := range columns {
		name, typeName := column.Name, column.Type.String()
		for line := range strings.SplitSeq(strings.ReplaceAll(settings.Redact(column.Comment), "\r\n", "\n"), "\n") {
			s.row(pad(name), pad(typeName), pad(strings.ReplaceAll(line, "\t", `\t`)))
			name, typeName = "", ""
		}
	}
}

var sheetHeader = []string{"col_name", "data_type", "comment"}

func (s *sheet) result() command.Text { return command.Text{Columns: sheetHeader, Rows: s.rows} }

// describedColumns gives columns the comments that Hive shows, which some serdes lose.
func describedColumns(e command.Env, table *catalog.Table, layout catalog.Storage) []catalog.Column {
	columns := slices.Clone(layout.Columns)
	if traits := e.Traits(layout.Format); table.Kind != catalog.View && !traits.Native && kinds.All.Keeper(table) == nil && !traits.Comments {
		for i := range columns {
			if columns[i].Comment == "" {
				columns[i].Comment = fromSerDe
			}
		}
	}
	return columns
}

// Describe is DESCRIBE of a table, a partition, a column or a file.
func Describe(e command.Env, s *syntax.Describe) (command.Text, error) {
	if s.File != nil {
		return describeFile(e, s)
	}
	table, err := e.RequireReadable(s.Table)
	if err != nil {
		return command.Text{}, err
	}
	layout, statistics := table.Storage, table.Statistics
	var partition *catalog.Partition
	if len(s.Partition) > 0 {
		if partition, err = e.OnePartition(table, s.Partition); err != nil {
			return command.Text{}, err
		}
		if table.Kind != catalog.View {
			layout, statistics = partition.Storage, partition.Statistics
		}
	}
	if len(s.Column) == 1 && s.Formatted && partition == nil && len(table.PartitionKeys) > 0 && table.Kind != catalog.View {
		name := strings.ToLower(s.Column[0])
		all, err := tableStatistics(e, table, name)
		if err != nil {
			return command.Text{}, err
		}
		if all != nil {
			statistics.Columns = map[string]catalog.ColumnStatistics{name: all}
		}
	}
	if len(s.Column) > 0 {
		return describeColumn(e, s, slices.Concat(layout.Columns, table.PartitionKeys), statistics)
	}
	columns := describedColumns(e, table, layout)
	if !s.Formatted {
		columns = append(columns, table.PartitionKeys...)
	}
	if !wantsJSON(e) {
		return describeTable(e, s, columns, table, partition)
	}
	description := jsonDescription{Columns: jsonColumns(columns)}
	if s.Extended {
		description.addRecord(table, partition)
	}
	return asJSON(description, sheetHeader...)
}

// describeTable lays out the description of a table, or of its partition if that is not nil.
func describeTable(
	e command.Env, s *syntax.Describe, columns []catalog.Column, table *catalog.Table, partition *catalog.Partition,
) (_ command.Text, err error) {
	var out sheet
	if s.Formatted {
		out.columnHeader()
	}
	out.columns(columns)
	if len(table.PartitionKeys) > 0 && (s.Formatted || settings.DisplayPartitionColumnsSeparately.Get(e.Settings)) {
		out.heading("# Partition Information")
		out.columnHeader()
		out.columns(table.PartitionKeys)
	}
	switch {
	case s.Formatted && partition != nil:
		out.partitionDetails(table, partition)
	case s.Formatted:
		err = tableDetails(e, &out, table)
	case s.Extended && partition != nil:
		out.row("")
		out.row("Detailed Partition Information", thriftPartition(table, partition), "")
	case s.Extended:
		out.row("")
		out.row("Detailed Table Information", thriftTable(table), "")
	}
	return out.result(), err
}

// describeColumn describes a column or a part of one. A struct is shown as its fields.
func describeColumn(e command.Env, s *syntax.Describe, columns []catalog.Column, statistics catalog.Statistics) (command.Text, error) {
	column := catalog.Column{Type: types.Struct()}
	for _, c := range columns {
		column.Type.Fields = append(column.Type.Fields, types.Field(c))
	}
	for _, step := range s.Column {
		t := column.Type
		at := slices.IndexFunc(t.Fields, func(field types.Field) bool { return strings.EqualFold(field.Name, step) })
		step = strings.ToLower(step)
		switch {
		case (step == "$elem$" && t.Kind == types.ArrayKind) || (step == "$key$" && t.Kind == types.MapKind):
			at = 0
		case step == "$value$" && t.Kind == types.MapKind:
			at = 1
		case at < 0:
			return command.Text{}, diag.Executionf("cannot find field %s from %s", step, t)
		}
		column = catalog.Column{Name: step, Type: t.Fields[at].Type, Comment: fromSerDe}
	}
	shown := []catalog.Column{column}
	if column.Type.Kind == types.StructKind {
		shown = nil
		for _, field := range column.Type.Fields {
			shown = append(shown, catalog.Column{Name: strings.ToLower(field.Name), Type: field.Type, Comment: fromSerDe})
		}
	}
	var out sheet
	switch {
	case wantsJSON(e):
		return asJSON(jsonDescription{Columns: jsonColumns(shown)}, sheetHeader...)
	case s.Formatted:
		out.columnStatistics(column, statistics.Columns[column.Name])
	default:
		out.columns(shown)
	}
	return out.result(), nil
}

// DescribeDatabase is DESCRIBE DATABASE.
func DescribeDatabase(e command.Env, s *syntax.DescribeDatabase) (command.Text, error) {
	database, err := e.FindDatabase(s.Name)
	if err != nil {
		return command.Text{}, err
	}
	header := []string{"db_name", "comment", "location", "owner_name", "owner_type", "parameters"}
	d := jsonDatabase{database.Name, settings.Redact(database.Comment), shownLocation(database.Location), database.Owner, database.OwnerType, nil}
	var parameters string
	if s.Extended && len(database.Properties) > 0 {
		d.Properties, parameters = shownProperties(database.Properties), javaMap(database.Properties)
	}
	if wantsJSON(e) {
		return asJSON(d, header...)
	}
	row := []string{d.Name, escapeControls(d.Comment), d.Location, d.Owner, d.OwnerType, parameters}
	if e.Dialect(s.Pos).Has(dialect.DescribesManagedPlace) {
		header = []string{"db_name", "comment", "location", "managedlocation", "owner_name", "owner_type", "connector_name", "remote_dbname", "parameters"}
		row = []string{d.Name, row[1], d.Location, shownLocation(cmp.Or(database.ManagedLocation, database.Location)), d.Owner, d.OwnerType, "", "", parameters}
		if !s.Extended {
			header, row = header[:len(header)-1], row[:len(row)-1]
		}
	}
	return command.Text{Columns: header, Rows: [][]string{row}}, nil
}

func describeFile(e command.Env, s *syntax.Describe) (command.Text, error) {
	if s.Formatted || s.Extended || len(s.Partition) > 0 || len(s.Column) > 0 {
		return command.Text{}, command.Refuse("DESCRIBE of a file takes only its path and options")
	}
	table, _, err := e.FileTable(&syntax.File{Path: s.File.Path, Options: s.File.Options})
	if err != nil {
		return command.Text{}, err
	}
	var out sheet
	out.columns(table.AllColumns())
	return out.result(), nil
}
