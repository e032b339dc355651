package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
)

// StaleTable compares the table that a CREATE TABLE IF NOT EXISTS finds with the one that it would have made. What the
// statement leaves to a default, which may have changed since, is not compared.
func StaleTable(s *syntax.CreateTable, existing, stated *catalog.Table) []Trap {
	if existing.Kind == catalog.View {
		return stale(s.Name, existing, "it is a view")
	}
	differences := slices.Concat(
		columnDifferences("column", existing.Columns, stated.Columns),
		columnDifferences("partition column", existing.PartitionKeys, stated.PartitionKeys))
	note := func(differs bool, format string, args ...any) {
		if differs {
			differences = append(differences, fmt.Sprintf(format, args...))
		}
	}
	note(s.External && existing.Kind != catalog.External, "it is not external")
	note(s.Location != nil && existing.Location != stated.Location, "its location is %s", existing.Location)
	note(s.Buckets != nil && (existing.Buckets != stated.Buckets || !slices.Equal(existing.BucketColumns, stated.BucketColumns)),
		"it has other buckets")
	if format := existing.Format; (s.StoredAs != nil || s.RowFormat != nil) && !format.SameClasses(stated.Format) {
		note(true, "it is stored with %s and %s", catalog.ClassName(format.Input), catalog.ClassName(format.SerDe))
	} else if s.RowFormat != nil {
		for _, key := range slices.Sorted(maps.Keys(stated.Format.Properties)) {
			note(key != "serialization.format" && format.Properties[key] != stated.Format.Properties[key], "it has another %s", key)
		}
	}
	return stale(s.Name, existing, differences...)
}

// StaleView is [StaleTable] for CREATE VIEW IF NOT EXISTS.
func StaleView(s *syntax.CreateView, existing, stated *catalog.Table) []Trap {
	if existing.Kind != catalog.View {
		return stale(s.Name, existing, "it is not a view")
	}
	differences := columnDifferences("column", existing.AllColumns(), stated.AllColumns())
	if differences == nil && !slices.EqualFunc(syntax.Tokens(existing.ViewText), syntax.Tokens(stated.ViewText), sameToken) {
		differences = []string{"it has another query"}
	}
	return stale(s.Name, existing, differences...)
}

func sameToken(a, b syntax.Token) bool {
	return a.Text == b.Text || a.Word && strings.EqualFold(a.Text, b.Text)
}

func columnDifferences(noun string, existing, stated []catalog.Column) (differences []string) {
	for _, column := range stated {
		if at := catalog.ColumnIndex(existing, column.Name); at < 0 {
			differences = append(differences, fmt.Sprintf("it has no %s %s", noun, column.Name))
		} else if t := existing[at].Type; !t.Equal(column.Type) {
			differences = append(differences, fmt.Sprintf("its %s %s is %s (not %s)", noun, column.Name, t, column.Type))
		}
	}
	for _, column := range existing {
		if catalog.ColumnIndex(stated, column.Name) < 0 {
			differences = append(differences, fmt.Sprintf("it also has the %s %s", noun, column.Name))
		}
	}
	name := func(column catalog.Column) string { return column.Name }
	if names := lists.Map(existing, name); differences == nil && !slices.Equal(names, lists.Map(stated, name)) {
		return []string{fmt.Sprintf("its %ss are in the order %s", noun, strings.Join(names, ", "))}
	}
	return differences
}

func stale(name syntax.Name, existing *catalog.Table, differences ...string) []Trap {
	if len(differences) == 0 {
		return nil
	}
	return []Trap{{Name: "stale-create", Pos: name.Pos, Message: fmt.Sprintf(
		"%s exists and no longer matches this statement, which IF NOT EXISTS skips: %s. ALTER it, or mend the statement.",
		existing.Name, sentence(differences))}}
}
