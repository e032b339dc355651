package check

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/plan/lineage"
	"github.com/hivesh/hivesh/plan/lint"
	"github.com/hivesh/hivesh/runtime/session"
)

// mostSpellings bounds the partitions of a table that are compared with. They are spelt in few ways.
const mostSpellings = 100

// spellings holds the partitions that earlier jobs write, which a statement's own rehearsal does not see.
type spellings struct {
	tables  map[catalog.TableName]*catalog.Table
	written map[catalog.TableName][][]string
}

// compare warns of a statement's partitions that are spelt unlike those, unless its rehearsal has.
func (s spellings) compare(statement *graph.Statement) (found []Finding) {
	known := lint.Partitions{Values: func(table *catalog.Table) [][]string { return s.written[table.Name] }}
	judge := func(dataset lineage.Dataset, partitions lineage.Partitions) {
		if s.written[dataset.Table] == nil || dataset.Temporary {
			return
		}
		for _, bound := range partitions {
			for _, trap := range known.Spelling(s.tables[dataset.Table], bound.Key, bound.Value, bound.Op != eval.Equal) {
				warned := slices.ContainsFunc(statement.Notices, func(notice session.Notice) bool { return notice.Name == trap.Name })
				if !warned && !strings.Contains(bound.Value, "${") {
					found = append(found, at(statement, trap.Pos, Warning, trap.Name, trap.Message))
				}
			}
		}
	}
	for _, read := range statement.Effects.Reads {
		judge(read.Dataset, slices.Concat(read.Scans...))
	}
	for _, w := range statement.Effects.Writes {
		judge(w.Dataset, w.Partition)
		if found == nil && !w.Temporary {
			s.note(w)
		}
	}
	return found
}

func (s spellings) note(w lineage.Write) {
	table := s.tables[w.Table]
	if table == nil || w.Partition == nil || len(s.written[w.Table]) == mostSpellings {
		return
	}
	values := slices.Repeat([]string{catalog.DefaultPartition}, len(table.PartitionKeys))
	for _, bound := range w.Partition {
		if key := catalog.ColumnIndex(table.PartitionKeys, bound.Key); key >= 0 {
			values[key] = bound.Value
		}
	}
	s.written[w.Table] = append(s.written[w.Table], values)
}
