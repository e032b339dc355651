package command

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/lint"
)

// Term is one condition of a PARTITION clause.
type Term struct {
	Key   int
	op    syntax.Operator
	value string
	like  *regexp.Regexp
}

// Spec is a PARTITION clause, checked against its table. A key that is named without a value has no term.
type Spec struct {
	keys       []catalog.Column
	Terms      []Term
	defaultKey string // the name of the partition of NULLs
}

// Spec checks a PARTITION clause against a table's keys.
func (e Env) Spec(table *catalog.Table, clause syntax.PartitionSpec) (Spec, error) {
	s := Spec{keys: table.PartitionKeys, defaultKey: settings.DefaultPartitionName.Get(e.Settings)}
	if len(clause) > 0 && len(s.keys) == 0 {
		return s, diag.Semanticf(diag.NotPartitioned, clause[0].Column.Pos,
			"Table %s is not partitioned but partition spec exists", table.Name)
	}
	for _, item := range clause {
		key := catalog.ColumnIndex(s.keys, item.Column.Name)
		if key < 0 {
			return s, diag.Semanticf(diag.NotPartitionColumn, item.Column.Pos, "Partition spec contains non-partition columns: %s", item.Column.Name).
				WithHint("%s is partitioned by %s.", table.Name, strings.Join(ColumnNames(s.keys), ", "))
		}
		if item.Value == nil {
			continue
		}
		t, err := e.term(s, key, item)
		if err != nil {
			return s, err
		}
		s.Terms = append(s.Terms, t)
	}
	return s, nil
}

func (e Env) term(s Spec, key int, item syntax.PartitionValue) (t Term, err error) {
	t = Term{Key: key, op: item.Op, value: s.defaultKey}
	switch literal, ok := item.Value.(*syntax.Literal); {
	case ok && literal.Text == s.defaultKey:
		if t.op != syntax.Equal && t.op != syntax.NotEqual {
			err = diag.Semanticf(0, item.Column.Pos, "Cannot use %s with the default partition", t.op)
		}
	case t.op != syntax.Like:
		t.value, err = e.Binder().PartitionValue(s.keys[key], item.Value)
	case !ok || !literal.Type.IsText():
		err = diag.Semanticf(0, item.Column.Pos, "LIKE needs a pattern in quotes")
	default:
		t.value = literal.Text
		t.like, err = Like(literal.Text)
		err = cmp.Or(err, e.Dialect(item.Column.Pos).Allow(dialect.PartitionPatterns))
	}
	return t, err
}

var likeWildcards = strings.NewReplacer(`\\_`, "_", `\\%`, "%", "%", ".*", "_", ".")

// Like compiles a pattern of LIKE.
func Like(pattern string) (*regexp.Regexp, error) {
	matcher, err := regexp.Compile("(?s)^" + likeWildcards.Replace(regexp.QuoteMeta(pattern)) + "$")
	if err != nil {
		return nil, Refuse("Invalid pattern '%s': %v", pattern, err)
	}
	return matcher, nil
}

// Values returns the value of each key, and whether the clause gives exactly that.
func (s Spec) Values() ([]string, bool) {
	_, values := s.equalities()
	return values, len(s.Terms) == len(s.keys) && !slices.Contains(values, "")
}

func (s Spec) String() string {
	parts := make([]string, len(s.Terms))
	for i, t := range s.Terms {
		parts[i] = s.keys[t.Key].Name + string(t.op) + t.value
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// NotFound is the error for a clause that matches no partition.
func (s Spec) NotFound() error {
	return diag.Semanticf(diag.PartitionNotFound, diag.Pos{}, "Partition not found %s", s)
}

// Matches tests a partition's values.
func (s Spec) Matches(values []string) bool {
	return !slices.ContainsFunc(s.Terms, func(t Term) bool { return !s.holds(t, values[t.Key]) })
}

// holds compares by the key's type. The default partition is NULL, and so matches only by its name.
func (s Spec) holds(t Term, value string) bool {
	if value == s.defaultKey && t.value != s.defaultKey {
		return false
	}
	if t.like != nil {
		return t.like.MatchString(value)
	}
	order := compareValues(s.keys[t.Key].Type, value, t.value)
	switch t.op {
	case syntax.Less:
		return order < 0
	case syntax.LessOrEqual:
		return order <= 0
	case syntax.Greater:
		return order > 0
	case syntax.GreaterOrEqual:
		return order >= 0
	case syntax.NotEqual:
		return order != 0
	}
	return order == 0
}

// MatchingValues lists the values of the partitions that a clause matches.
func (e Env) MatchingValues(table *catalog.Table, s Spec) ([][]string, error) {
	all, err := e.Tx.PartitionValues(table)
	return slices.DeleteFunc(all, func(values []string) bool { return !s.Matches(values) }), err
}

// Matching returns copies, which may be changed, of the partitions that a clause matches. With no clause, that is all.
// It is an error for a clause with values to match none.
func (e Env) Matching(table *catalog.Table, clause syntax.PartitionSpec) ([]*catalog.Partition, error) {
	s, err := e.Spec(table, clause)
	if err != nil {
		return nil, err
	}
	values, err := e.MatchingValues(table, s)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 && len(s.Terms) > 0 {
		return nil, s.NotFound()
	}
	partitions, err := e.Tx.Partitions(table, values)
	for i, partition := range partitions {
		partitions[i] = partition.Clone()
	}
	return partitions, err
}

// FullValues returns the values of a clause that must name one partition.
func (e Env) FullValues(table *catalog.Table, clause syntax.PartitionSpec) ([]string, error) {
	s, err := e.Spec(table, clause)
	if err != nil {
		return nil, err
	}
	values, full := s.Values()
	if !full {
		return nil, diag.Semanticf(diag.PartitionNotFound, diag.Pos{},
			"partition spec %s doesn't contain all (%d) partition columns, each with one value that is not empty", s, len(s.keys)).
			WithHint("%s is partitioned by %s.", table.Name, strings.Join(ColumnNames(s.keys), ", "))
	}
	return values, nil
}

// OnePartition returns a copy of the partition that a clause names in full.
func (e Env) OnePartition(table *catalog.Table, clause syntax.PartitionSpec) (*catalog.Partition, error) {
	values, err := e.FullValues(table, clause)
	if err != nil {
		return nil, err
	}
	partitions, err := e.Tx.Partitions(table, [][]string{values})
	if err != nil {
		return nil, err
	}
	if partitions[0] != nil {
		return partitions[0].Clone(), nil
	}
	// A folder that MSCK found may spell its value another way, such as month=01.
	if partitions, err = e.Matching(table, clause); err != nil {
		return nil, err
	}
	return partitions[0], nil
}

// PartitionName is "key=value/key=value".
func PartitionName(table *catalog.Table, partition *catalog.Partition) string {
	return catalog.PartitionName(table.PartitionKeys, partition.Values)
}

// KnownPartitions lets a rehearsal compare a statement's values with those of the partitions that exist.
func (e Env) KnownPartitions() lint.Partitions {
	return lint.Partitions{
		Table: func(name syntax.Name) *catalog.Table {
			table, _ := e.Find(e.Qualify(name))
			return table
		},
		Values: func(table *catalog.Table) [][]string {
			values, _ := e.Tx.PartitionValues(table)
			return values
		},
	}
}

// RehearsePartition records a partition that a write would make, so that later statements are checked against it.
func (e Env) RehearsePartition(table *catalog.Table, values []string) error {
	if len(values) == 0 || len(values) < len(table.PartitionKeys) {
		return nil
	}
	found, err := e.Tx.Partitions(table, [][]string{values})
	if err == nil && found[0] == nil {
		e.Tx.PutPartitions(table, warehouse.NewPartition(table, values))
	}
	return err
}
