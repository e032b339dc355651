package show

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/runtime/table/kinds"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/command/ddl"
)

// impliedProperties are left out of SHOW CREATE TABLE: another clause gives them, or they describe the files.
var impliedProperties = []string{
	ddl.ExternalProperty, catalog.CommentProperty, catalog.NumFiles, catalog.NumRows,
	catalog.TotalSize, catalog.RawDataSize, catalog.StatisticsAreTrue,
}

func spellEach(texts []string, spell func(string) string, separator string) string {
	spelt := lists.Map(texts, spell)
	return strings.Join(spelt, separator)
}

// typeText spells a type as CREATE TABLE takes it.
func typeText(t types.Type) string {
	if !t.IsComplex() {
		return t.String()
	}
	parts := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		parts[i] = typeText(field.Type)
		if t.Kind == types.StructKind {
			parts[i] = command.NameText(field.Name) + ":" + parts[i]
		}
	}
	return t.Kind.String() + "<" + strings.Join(parts, ",") + ">"
}

func columnsText(columns []catalog.Column) string {
	lines := make([]string, len(columns))
	for i, column := range columns {
		lines[i] = "  " + syntax.QuoteName(column.Name) + " " + typeText(column.Type)
		if column.Comment != "" {
			lines[i] += " COMMENT " + syntax.QuoteText(settings.Redact(column.Comment))
		}
	}
	return strings.Join(lines, ", \n")
}

func propertiesText(properties map[string]string, keys []string) string {
	lines := make([]string, len(keys))
	for i, key := range keys {
		lines[i] = "  " + syntax.QuoteText(key) + "=" + syntax.QuoteText(settings.Shown(key, properties[key]))
	}
	return strings.Join(lines, ", \n")
}

func statementResult(column, text string) command.Text {
	return command.List(column, strings.Split(text, "\n"))
}

// CreateTable is SHOW CREATE TABLE.
func CreateTable(e command.Env, s *syntax.ShowCreateTable) (command.Text, error) {
	table, err := e.RequireTable(s.Table)
	if err != nil {
		return command.Text{}, err
	}
	name := syntax.QuoteName(s.Table.String())
	if s.Table.Database != "" && e.Dialect(s.Pos).Has(dialect.ShowQuotesNamesApart) {
		name = syntax.QuoteName(s.Table.Database) + "." + syntax.QuoteName(s.Table.Name)
	}
	if table.Kind == catalog.View {
		return statementResult("createtab_stmt", "CREATE VIEW "+name+viewClauses(table)+" AS "+settings.Redact(table.ViewText)), nil
	}
	var b strings.Builder
	b.WriteString("CREATE ")
	if table.Temporary {
		b.WriteString("TEMPORARY ")
	}
	if table.Kind == catalog.External {
		b.WriteString("EXTERNAL ")
	}
	fmt.Fprintf(&b, "TABLE %s(\n%s)\n", name, columnsText(describedColumns(e, table, table.Storage)))
	if comment, ok := table.Properties[catalog.CommentProperty]; ok {
		fmt.Fprintf(&b, "COMMENT %s\n", syntax.QuoteText(settings.Redact(comment)))
	}
	if len(table.PartitionKeys) > 0 {
		fmt.Fprintf(&b, "PARTITIONED BY ( \n%s)\n", columnsText(table.PartitionKeys))
	}
	writeBuckets(&b, table.Storage)
	if keeper := kinds.All.Keeper(table); keeper == nil {
		writeFormat(&b, table)
	} else {
		if transforms := keeper.PartitionClause(table); transforms != nil {
			fmt.Fprintf(&b, "PARTITIONED BY SPEC ( \n%s)\n", strings.Join(transforms, ", \n"))
		}
		fmt.Fprintf(&b, "STORED BY %s\n", strings.ToUpper(keeper.Capabilities(table).Name))
	}
	keys := slices.DeleteFunc(sortedKeys(table.Properties), func(key string) bool { return slices.Contains(impliedProperties, key) })
	fmt.Fprintf(&b, "LOCATION\n  %s\nTBLPROPERTIES (\n%s)", syntax.QuoteText(shownLocation(table.Location)),
		propertiesText(table.Properties, keys))
	return statementResult("createtab_stmt", b.String()), nil
}

// viewClauses names a view's columns, which its text alone may not.
func viewClauses(view *catalog.Table) string {
	quoted := func(columns []catalog.Column) string {
		return "(" + spellEach(command.ColumnNames(columns), syntax.QuoteName, ", ") + ")"
	}
	clauses := " " + quoted(view.AllColumns())
	if len(view.PartitionKeys) > 0 {
		clauses += " PARTITIONED ON " + quoted(view.PartitionKeys)
	}
	return clauses
}

func writeBuckets(b *strings.Builder, layout catalog.Storage) {
	if layout.Buckets > 0 {
		fmt.Fprintf(b, "CLUSTERED BY ( \n  %s) \n", spellEach(layout.BucketColumns, command.NameText, ", \n  "))
		var sorted []string
		for _, column := range layout.SortColumns {
			order := " ASC"
			if column.Descending {
				order = " DESC"
			}
			sorted = append(sorted, command.NameText(column.Name)+order)
		}
		if len(sorted) > 0 {
			fmt.Fprintf(b, "SORTED BY ( \n  %s) \n", strings.Join(sorted, ", \n  "))
		}
		fmt.Fprintf(b, "INTO %d BUCKETS\n", layout.Buckets)
	}
	if len(layout.SkewedColumns) == 0 {
		return
	}
	var tuples []string
	for _, values := range layout.SkewedValues {
		tuples = append(tuples, "("+spellEach(values, syntax.QuoteText, ",")+")")
	}
	fmt.Fprintf(b, "SKEWED BY (%s)\n  ON (%s)\n", spellEach(layout.SkewedColumns, command.NameText, ","), strings.Join(tuples, ","))
	if layout.SkewedAsDirectories {
		b.WriteString("  STORED AS DIRECTORIES\n")
	}
}

func writeFormat(b *strings.Builder, table *catalog.Table) {
	format, handler := table.Format, cmp.Or(table.Properties[catalog.HandlerProperty], table.Format.SerDe)
	if format.Input != "" || format.SerDe != handler {
		fmt.Fprintf(b, "ROW FORMAT SERDE \n  '%s' \n", format.SerDe)
	}
	if format.Input == "" {
		fmt.Fprintf(b, "STORED BY \n  '%s' \n", handler)
	}
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(format.Properties)), func(key string) bool {
		return key == "serialization.format" && format.Properties[key] == "1"
	})
	if len(keys) > 0 {
		fmt.Fprintf(b, "WITH SERDEPROPERTIES ( \n%s) \n", propertiesText(format.Properties, keys))
	}
	if format.Input != "" {
		fmt.Fprintf(b, "STORED AS INPUTFORMAT \n  '%s' \nOUTPUTFORMAT \n  '%s'\n", format.Input, format.Output)
	}
}

// CreateDatabase is SHOW CREATE DATABASE.
func CreateDatabase(e command.Env, s *syntax.ShowCreateDatabase) (command.Text, error) {
	database, err := e.FindDatabase(s.Database)
	if err != nil {
		return command.Text{}, err
	}
	text := "CREATE DATABASE " + syntax.QuoteName(database.Name)
	if database.Comment != "" {
		text += "\nCOMMENT\n  " + syntax.QuoteText(settings.Redact(database.Comment))
	}
	text += "\nLOCATION\n  " + syntax.QuoteText(shownLocation(database.Location))
	if database.ManagedLocation != "" {
		text += "\nMANAGEDLOCATION\n  " + syntax.QuoteText(shownLocation(database.ManagedLocation))
	}
	if len(database.Properties) > 0 {
		text += "\nWITH DBPROPERTIES (\n" + propertiesText(database.Properties, sortedKeys(database.Properties)) + ")"
	}
	return statementResult("createdb_stmt", text), nil
}
