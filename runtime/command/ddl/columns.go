package ddl

import (
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/runtime/command"
)

// virtualColumns are the names that Hive keeps for itself.
var virtualColumns = []string{
	"input__file__name", "block__offset__inside__file", "row__offset__inside__block", "raw__data__size", "row__id",
}

func declaredColumns(definitions []syntax.ColumnDef) []catalog.Column {
	var columns []catalog.Column
	for _, d := range definitions {
		columns = append(columns, catalog.Column{Name: d.Name.Lower(), Type: d.Type, Comment: d.Comment})
	}
	return columns
}

// CheckColumns checks the columns and partition keys of a table or view.
func CheckColumns(table *catalog.Table) error {
	if len(table.Columns) == 0 {
		return diag.Semanticf(diag.NoColumns, diag.Pos{}, "Either list of columns or a custom serializer should be specified")
	}
	seen := map[string]int{}
	for i, column := range table.AllColumns() {
		isKey := i >= len(table.Columns)
		earlier, repeated := seen[column.Name]
		seen[column.Name] = i
		switch {
		case repeated && isKey && earlier < len(table.Columns):
			return diag.Semanticf(diag.PartitionKeyAmongColumns, diag.Pos{}, "Column repeated in partitioning columns: %s", column.Name).
				WithHint("A partition key is declared in PARTITIONED BY alone.")
		case repeated:
			return diag.Semanticf(diag.DuplicateColumn, diag.Pos{}, "Duplicate column name: %s", column.Name)
		case table.Kind != catalog.View && slices.Contains(virtualColumns, column.Name):
			return diag.Semanticf(diag.ReservedColumn, diag.Pos{}, "Invalid column name %s", column.Name)
		case isKey && column.Type.IsComplex():
			return diag.Semanticf(diag.ComplexPartitionKey, diag.Pos{},
				"Partition column must be of primitive type. Found %s of type: %s", column.Name, column.Type)
		}
		// The metastore keeps a type by its name, which a field's own name could make unreadable.
		if readBack, err := types.Parse(column.Type.String()); err != nil || !readBack.Equal(column.Type) && !column.Type.HoldsUnknown() {
			return command.Refuse("Invalid type of column %s: a field's name in %s cannot hold a colon, or start or end with a space",
				column.Name, column.Type)
		}
	}
	return nil
}

// checkFields refuses a STRUCT with two fields of one name, in a release that does.
func checkFields(e command.Env, columns []syntax.ColumnDef) error {
	for _, column := range columns {
		if name := repeatedField(column.Type); name != "" && e.Dialect(column.Name.Pos).Has(dialect.RefusesRepeatedFields) {
			return diag.Semanticf(0, column.Name.Pos, "Attribute \"%s\" specified more than once in structured type.", name)
		}
	}
	return nil
}

func repeatedField(t types.Type) string {
	seen := map[string]bool{}
	for _, field := range t.Fields {
		if t.Kind == types.StructKind && seen[field.Name] {
			return field.Name
		}
		if name := repeatedField(field.Type); name != "" {
			return name
		}
		seen[field.Name] = true
	}
	return ""
}

const maxBuckets = 100_000

func checkBucketCount(count int) error {
	if count <= 0 || count > maxBuckets {
		return command.Refuse("The number of buckets must be greater than zero, and at most the limit of %d", maxBuckets)
	}
	return nil
}

func setBuckets(layout *catalog.Storage, buckets *syntax.Buckets) error {
	if err := checkBucketCount(buckets.Count); err != nil {
		return err
	}
	layout.Buckets, layout.BucketColumns, layout.SortColumns = buckets.Count, syntax.Lowered(buckets.Columns), nil
	named := slices.Clone(buckets.Columns)
	for _, sort := range buckets.SortedBy {
		if (sort.Descending && sort.NullsFirst) || (!sort.Descending && sort.NullsLast) {
			return command.Refuse("create/alter table: not supported NULLS LAST for ORDER BY in ASC order, or NULLS FIRST in DESC order")
		}
		named = append(named, sort.Name)
		layout.SortColumns = append(layout.SortColumns, catalog.SortColumn{Name: sort.Name.Lower(), Descending: sort.Descending})
	}
	return command.RequireColumns(layout.Columns, named)
}

func setSkew(layout *catalog.Storage, skew *syntax.Skew) error {
	layout.SkewedColumns, layout.SkewedValues, layout.SkewedAsDirectories = syntax.Lowered(skew.Columns), nil, skew.Directories
	if len(slices.Compact(slices.Sorted(slices.Values(layout.SkewedColumns)))) < len(skew.Columns) {
		return diag.Semanticf(diag.DuplicateColumn, diag.Pos{}, "Duplicate column name in SKEWED BY")
	}
	for _, value := range skew.Values {
		if len(value) != len(skew.Columns) {
			return command.Refuse("Skewed column name is empty or the number of skewed values does not match the number of skewed columns")
		}
		layout.SkewedValues = append(layout.SkewedValues, value)
	}
	return command.RequireColumns(layout.Columns, skew.Columns)
}
