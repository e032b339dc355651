package show

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/command/ddl"
)

// escapeControls keeps a value within its cell, with Java's escapes. Unlike Hive, it leaves other scripts readable.
func escapeControls(text string) string {
	var b strings.Builder
	for _, c := range text {
		switch at := strings.IndexRune("\n\r\t", c); {
		case at >= 0:
			b.WriteString(`\` + "nrt"[at:at+1])
		case c < ' ':
			fmt.Fprintf(&b, `\u%04X`, c)
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}

func javaDate(seconds int64) string {
	return time.Unix(seconds, 0).Format("Mon Jan 02 15:04:05 MST 2006")
}

func (s *sheet) properties(title string, properties map[string]string) {
	if len(properties) > 0 {
		s.row(title)
	}
	quotes := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for _, key := range sortedKeys(properties) {
		s.row("", pad(key), pad(escapeControls(quotes.Replace(settings.Shown(key, properties[key])))))
	}
}

func tableDetails(e command.Env, s *sheet, table *catalog.Table) error {
	s.heading("# Detailed Table Information")
	s.field("Database:", table.Name.Database)
	s.field("OwnerType:", "USER")
	s.field("Owner:", table.Owner)
	s.field("CreateTime:", javaDate(table.Created))
	s.field("LastAccessTime:", "UNKNOWN")
	s.field("Retention:", "0")
	if table.Kind != catalog.View {
		s.field("Location:", shownLocation(table.Location))
	}
	s.field("Table Type:", string(table.Kind))
	properties, err := withPartitionTotals(e, table)
	s.properties("Table Parameters:", properties)
	s.storageDetails(table.Storage)
	if table.ViewText != "" {
		s.heading("# View Information")
		for _, name := range []string{"View Original Text:", "View Expanded Text:"} {
			first, rest, _ := strings.Cut(settings.Redact(table.ViewText), "\n")
			s.field(name, escapeControls(first))
			for line := range strings.Lines(rest) {
				s.field("", escapeControls(strings.TrimRight(line, "\r\n")))
			}
		}
		s.field("View Rewrite Enabled:", map[bool]string{true: "Yes", false: "No"}[table.Enabled(ddl.RewriteProperty)])
	}
	s.constraints(table)
	return err
}

// withPartitionTotals returns a table's properties, with the sums of its partitions' statistics.
func withPartitionTotals(e command.Env, table *catalog.Table) (map[string]string, error) {
	if len(table.PartitionKeys) == 0 {
		return table.Properties, nil
	}
	partitions, err := e.Tx.AllPartitions(table)
	properties := map[string]string{"numPartitions": strconv.Itoa(len(partitions))}
	maps.Copy(properties, table.Properties)
	for _, key := range []string{catalog.NumFiles, catalog.NumRows, catalog.RawDataSize, catalog.TotalSize} {
		var sum int64
		for _, partition := range partitions {
			n, _ := strconv.ParseInt(partition.Properties[key], 10, 64) // one that is unknown counts as none
			sum += max(n, 0)
		}
		properties[key] = strconv.FormatInt(sum, 10)
	}
	if !slices.ContainsFunc(partitions, func(p *catalog.Partition) bool { return !catalog.RowsAreCounted(p.Properties) }) {
		properties[catalog.StatisticsAreTrue] = catalog.BasicStatistics
	}
	return properties, err
}

func (s *sheet) partitionDetails(table *catalog.Table, partition *catalog.Partition) {
	s.heading("# Detailed Partition Information")
	s.field("Partition Value:", command.JavaList(partition.Values))
	s.field("Database:", table.Name.Database)
	s.field("Table:", table.Name.Table)
	s.field("CreateTime:", javaDate(partition.Created))
	s.field("LastAccessTime:", "UNKNOWN")
	s.field("Location:", orNull(shownLocation(partition.Location)))
	s.properties("Partition Parameters:", partition.Properties)
	if table.Kind != catalog.View {
		s.storageDetails(partition.Storage)
	}
}

func (s *sheet) storageDetails(layout catalog.Storage) {
	s.heading("# Storage Information")
	s.field("SerDe Library:", orNull(layout.Format.SerDe))
	s.field("InputFormat:", layout.Format.Input)
	s.field("OutputFormat:", layout.Format.Output)
	s.field("Compressed:", "No")
	s.field("Num Buckets:", bucketCount(layout))
	s.field("Bucket Columns:", command.JavaList(layout.BucketColumns))
	s.field("Sort Columns:", thriftOrders(layout.SortColumns))
	if layout.SkewedAsDirectories {
		s.field("Stored As SubDirectories:", "Yes")
	}
	if len(layout.SkewedColumns) > 0 {
		s.field("Skewed Columns:", command.JavaList(layout.SkewedColumns))
		s.field("Skewed Values:", command.SkewedValues(layout))
	}
	if len(layout.SkewedLocations) > 0 {
		s.field("Skewed Value to Path:", javaMap(layout.SkewedLocations))
	}
	s.properties("Storage Desc Params:", layout.Format.Properties)
}

var constraintHeadings = []struct {
	kind  catalog.ConstraintKind
	title string
}{
	{catalog.PrimaryKey, "# Primary Key"}, {catalog.ForeignKey, "# Foreign Keys"}, {catalog.Unique, "# Unique Constraints"},
	{catalog.NotNull, "# Not Null Constraints"}, {catalog.Default, "# Default Constraints"}, {catalog.Check, "# Check Constraints"},
}

func (s *sheet) constraints(table *catalog.Table) {
	if len(table.Constraints) > 0 {
		s.heading("# Constraints")
	}
	for _, heading := range constraintHeadings {
		first := true
		for _, c := range table.Constraints {
			if c.Kind != heading.kind {
				continue
			}
			if first {
				s.heading(heading.title)
				s.field("Table:", table.Name.String())
			} else {
				s.row("")
			}
			first = false
			s.constraint(c)
		}
	}
}

func (s *sheet) constraint(c catalog.Constraint) {
	s.field("Constraint Name:", c.Name)
	if c.Kind == catalog.Check {
		s.field("Column Name:"+orNull(strings.Join(c.Columns, ",")), "Check Value:"+escapeControls(c.Expression))
		return
	}
	if c.Kind == catalog.PrimaryKey {
		s.field("Column Names:", strings.Join(c.Columns, ", "))
		return
	}
	for i, column := range c.Columns {
		sequence := "Key Sequence:" + strconv.Itoa(i+1)
		switch c.Kind {
		case catalog.ForeignKey:
			s.row(pad("Parent Column Name:"+c.Parent.String()+"."+c.ParentColumns[i]), pad("Column Name:"+column), pad(sequence))
		case catalog.Unique:
			s.field("Column Name:"+column, sequence)
		case catalog.Default:
			s.field("Column Name:"+column, "Default Value:"+escapeControls(c.Expression))
		default:
			s.field("Column Name:", column)
		}
	}
}

// columnMeasures are the statistics of a column, in the order in which they are shown.
var columnMeasures = []catalog.Measure{
	catalog.Minimum, catalog.Maximum, catalog.Nulls, catalog.Distinct,
	catalog.AverageLength, catalog.MaximumLength, catalog.Trues, catalog.Falses, "bitVector",
}

func (s *sheet) columnStatistics(column catalog.Column, values catalog.ColumnStatistics) {
	s.field("col_name", column.Name)
	s.field("data_type", column.Type.String())
	for _, measure := range columnMeasures {
		s.field(string(measure), values[measure])
	}
	s.field("comment", settings.Redact(column.Comment))
}
