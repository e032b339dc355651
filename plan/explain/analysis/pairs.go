package analysis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

// This file finds the joins that make, or test, far more pairs than they take rows.

const (
	multiplies = 5 // times the rows that a join takes
	manyPairs  = 10 * manyRows
	// manyTests is as much work as manyPairs, since a pair that fails its test is never copied.
	manyTests = 10 * manyPairs
	// fewRows is a side, such as a month's days, that a query pairs with every row on purpose.
	fewRows = 100
	// excludedKeys is the most that are blamed for a join's size.
	excludedKeys = 5
)

func (a *analysis) judgePairs(j *join) (found bool) {
	if len(j.sides[0].keys) == 0 {
		return a.judgeKeyless(j)
	}
	if !lists.All(j.joins, func(join stage.Join) bool { return isWritten(join.Kind) }) {
		return false
	}
	keys, pairs, verb := j.pairsByKey(), j.out, "gave"
	if len(j.joins[0].Residual) > 0 && len(j.joins[0].Searches) == 0 && len(keys) > 0 && keys[0].Rows >= max(manyTests, pairs) {
		pairs, verb = sumOf(keys), "tested"
	}
	if pairs < max(manyPairs, multiplies*j.in) {
		return false
	}
	finding := fmt.Sprintf("The %s took %s rows and %s %s pairs.", j.text, count(j.in), verb, count(pairs))
	for n := 1; n <= min(len(keys), excludedKeys); n++ {
		// The keys to blame are those that stand out from the next.
		if blamed := keys[:n]; 2*sumOf(blamed) >= pairs && (n == len(keys) || keys[n-1].Rows >= heavyRatio*keys[n].Rows) {
			a.advise(j.step, "multiplying join", finding+j.blame(blamed),
				rewrite("If that stands for no value, keep it from matching. Add to the join's condition:", phrasef("and %s", j.exclusion(blamed))),
				a.oneRowForEachKey(j))
			return true
		}
	}
	if len(keys) > 0 {
		finding += " Its keys repeat on both sides." + j.blame(keys[:1])
	}
	a.advise(j.step, "multiplying join", finding,
		rewrite("If a key is missing from its condition, add it. The tables also share:", phrasef("and %s", a.missingKey(j))),
		a.oneRowForEachKey(j), Fix{How: "Join on more columns, or first group one side by the keys so that each comes once."})
	return true
}

// pairsByKey counts the pairs of those keys that are heavy on all sides, the most first.
func (j *join) pairsByKey() (keys []stage.KeyCount) {
	if slices.ContainsFunc(j.sides, func(s side) bool { return s.census == nil }) {
		return nil
	}
	for _, key := range j.sides[0].census.Heaviest {
		pairs := float64(key.Rows)
		for _, s := range j.sides[1:] {
			pairs *= float64(s.census.RowsOf(key.Key))
		}
		if key.Rows = int64(min(pairs, 1<<56)); key.Rows > 0 && j.unmatchedNull(key) < 0 {
			keys = append(keys, key)
		}
	}
	return stage.Heaviest(keys)
}

// unmatchedNull finds the NULL for which a key matches nothing, or returns -1. One that is compared by <=> does match.
func (j *join) unmatchedNull(key stage.KeyCount) int {
	for i, value := range key.Values {
		if nullSafe := j.joins[0].NullSafe; value.Null && (i >= len(nullSafe) || !nullSafe[i]) {
			return i
		}
	}
	return -1
}

func sumOf(keys []stage.KeyCount) (rows int64) {
	for _, key := range keys {
		rows += key.Rows
	}
	return rows
}

func (j *join) blame(keys []stage.KeyCount) (text string) {
	for _, key := range keys {
		sides := lists.Map(j.sides, func(s side) string {
			return fmt.Sprintf("%s %s of %s", count(s.census.RowsOf(key.Key)), s.unit(), s.title())
		})
		text += fmt.Sprintf(" The key %s pairs %s, which makes %s.",
			is(j.sides[0].operands(), key.Values, false), strings.Join(sides, " with "), count(key.Rows))
	}
	return text
}

// exclusion is the condition that the given keys fail.
func (j *join) exclusion(keys []stage.KeyCount) phrase {
	operands := j.sides[0].operands()
	if len(operands) > 1 || slices.Contains(j.joins[0].NullSafe, true) {
		return joined(lists.Map(keys, func(key stage.KeyCount) phrase { return is(operands, key.Values, true) }), " and ")
	}
	values := lists.Map(keys, func(key stage.KeyCount) vector.Value { return key.Values[0] })
	if len(values) == 1 {
		return phrasef("%s <> %s", operands[0], literal(values[0]))
	}
	return phrasef("%s not in (%s)", operands[0], joined(lists.Map(values, literal), ", "))
}

// oneRowForEachKey replaces a table by a subquery in which the join's keys are unique.
func (a *analysis) oneRowForEachKey(j *join) Fix {
	s := slices.MinFunc(j.sides, func(x, y side) int { return cmp.Compare(x.rows, y.rows) })
	switch j.joins[0].Kind {
	case logical.LeftJoin:
		s = j.sides[1]
	case logical.RightJoin:
		s = j.sides[0]
	}
	if s.scanned == nil || len(j.sides) > 2 {
		return Fix{}
	}
	scan := s.tables[0]
	var keys, others []phrase
	for _, key := range s.keys {
		if key.Kind != eval.ColumnKind || s.columns[key.Column].phrase != a.stored(scan, s.columns[key.Column].stored).phrase {
			return Fix{}
		}
		keys = append(keys, name(s.columns[key.Column].stored))
	}
	for i, read := range scan.Reads {
		filtered := slices.ContainsFunc(scan.Filter, func(term *eval.Expr) bool { return slices.Contains(term.Columns(), eval.ColumnID(i)) })
		switch column := name(read.Name); {
		case slices.Contains(keys, column):
		case filtered || read.Type.IsComplex(): // the query's filter would then see another row's value
			return Fix{}
		default:
			others = append(others, phrasef("max(%s) as %s", column, column))
		}
	}
	if !scan.Unpruned {
		return Fix{}
	}
	return rewrite(fmt.Sprintf("If %s should have one row for each key, write in its place:", s.title()),
		phrasef("(select %s from %s group by %s) %s", joined(slices.Concat(keys, others), ", "), tableName(scan.Table), joined(keys, ", "),
			name(scan.Alias)))
}

func (a *analysis) judgeKeyless(j *join) (found bool) {
	left, right, join := j.sides[0], j.sides[1], j.joins[0]
	pairs := int64(min(float64(left.rows)*float64(right.rows), 1<<56))
	if min(left.rows, right.rows) < fewRows {
		return false
	}
	var finding string
	switch {
	case isWritten(join.Kind) && j.out >= max(manyPairs, multiplies*j.in):
		finding = fmt.Sprintf("The %s has no equality, and gave %s rows from %s and %s.", j.text, count(j.out), count(left.rows), count(right.rows))
	case len(join.Residual) > 0 && len(join.Searches) == 0 && pairs >= manyTests:
		finding = fmt.Sprintf("The %s has no equality or range to look rows up by, so it tests up to %s × %s pairs.",
			j.text, count(left.rows), count(right.rows))
	default:
		return false
	}
	a.advise(j.step, "cross product", finding, rewrite("If a key is missing, join on it. The tables suggest:", a.missingKey(j)),
		Fix{How: "Compute a value that matching rows share, such as a word or a prefix, and join on that too."})
	return true
}

var keyLike = regexp.MustCompile(`.(id|key|code|_no|num|number)$|^(sku|email|day|date|dt)$`)

// missingKey guesses an equality that a join lacks from the names of its tables' columns. It is vague if they suggest none.
func (a *analysis) missingKey(j *join) phrase {
	best, score := phrase{vague: true}, 0
	left, right := j.sides[0], j.sides[1]
	for _, l := range left.tables {
		for _, r := range right.tables {
			for _, x := range slices.Concat(l.Table.PartitionKeys, l.Table.Columns) {
				for _, y := range relatives(x.Name, l.Table, r.Table) {
					s := likelihood(x, y, l.Table, r.Table)
					if s > score && x.Type.Equal(y.Type) && !left.isKeyedOn(l, x.Name) && !right.isKeyedOn(r, y.Name) &&
						left.names(l, a.names) && right.names(r, a.names) && l.Alias != r.Alias {
						best, score = phrasef("%s = %s", a.stored(l, x.Name).phrase, a.stored(r, y.Name).phrase), s
					}
				}
			}
		}
	}
	return best
}

// relatives lists the columns of another table that have a column's name, or are related to it as users.id and user_id are.
func relatives(column string, of, other *catalog.Table) []catalog.Column {
	refersTo := func(reference, key string, table *catalog.Table) bool {
		return key == "id" && reference == strings.TrimSuffix(table.Name.Table, "s")+"_id"
	}
	related, _ := lists.Partition(slices.Concat(other.PartitionKeys, other.Columns), func(c catalog.Column) bool {
		return c.Name == column || refersTo(column, c.Name, other) || refersTo(c.Name, column, of)
	})
	return related
}

func likelihood(x, y catalog.Column, left, right *catalog.Table) int {
	switch {
	case x.Name != y.Name:
		return 3
	case keyLike.MatchString(x.Name):
		return 2
	case catalog.ColumnIndex(left.PartitionKeys, x.Name) >= 0 || catalog.ColumnIndex(right.PartitionKeys, y.Name) >= 0:
		return 1
	}
	return 0
}

func (s side) isKeyedOn(scan *stage.Scan, stored string) bool {
	return slices.ContainsFunc(s.keyColumns(), func(c column) bool { return c.scan == scan && c.stored == stored })
}

// names reports whether the join's ON knows a table by its own alias, and not through a subquery.
func (s side) names(scan *stage.Scan, n names) bool {
	return !slices.ContainsFunc(s.columns, func(c column) bool { return c.scan == scan && c.phrase != n.stored(scan, c.stored).phrase })
}
