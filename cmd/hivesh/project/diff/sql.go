package diff

import (
	"fmt"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/project/ask"
	"github.com/hivesh/hivesh/lang/types"
)

// This file writes the queries. No name of the user's is in them: a side's columns are c0, c1 and so on, and those that
// are compared are v0, v1 and so on.

// numbered fills each of some numbers into a format, in which # stands for it, and joins the results.
func numbered(format string, numbers []int, separator string) string {
	parts := make([]string, len(numbers))
	for i, n := range numbers {
		parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(n))
	}
	return strings.Join(parts, separator)
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// rows reads a side's compared columns, after a constant named n.
func (c *comparison) rows(side, n int) string {
	s, items := c.sides[side], []string{fmt.Sprintf("%d as n", n)}
	for i, column := range c.columns {
		at := column.at[side]
		items = append(items, fmt.Sprintf("%s as v%d", Converted(fmt.Sprint("c", at), s.columns[at].Type, column.common), i))
	}
	return fmt.Sprintf("select %s from %s t(%s)", strings.Join(items, ", "), ask.Enclosed(s.Query), numbered("c#", upTo(len(s.columns)), ", "))
}

// Converted is the expression that brings a value to the type in which it is compared.
func Converted(value string, from, to types.Type) string {
	switch {
	case from.IsComplex():
		return "to_sorted_json(" + value + ")"
	case from.Kind == types.BooleanKind && to.IsText():
		return "lower(cast(" + value + " as string))"
	case from.Kind == types.FloatKind && to.Kind == types.DoubleKind: // so that 0.1 stays 0.1
		return "cast(cast(" + value + " as string) as double)"
	case from.Equal(to):
		return value
	}
	return fmt.Sprintf("cast(%s as %s)", value, to)
}

// census counts a side's rows, and the keys that several of them have.
func (c *comparison) census(side int) string {
	if len(c.Key) == 0 {
		return fmt.Sprintf("select count(*), 0 from (%s) s", c.rows(side, 1))
	}
	return fmt.Sprintf("select coalesce(sum(n), 0), count(if(n > 1, 1, null)) from (select count(*) as n from (%s) s group by %s) k",
		c.rows(side, 1), numbered("v#", upTo(len(c.Key)), ", "))
}

// differences yields, for each row or pair that differs: how often it is in A and in B, A's values, B's values, and for
// each column whether the two are the same.
func (c *comparison) differences(uniqueKeys bool) string {
	all := upTo(len(c.columns))
	values := numbered("v#", all, ", ")
	keys, others := c.pairing()
	if uniqueKeys {
		return c.joined(c.rows(0, 1), c.rows(1, 1), numbered("a.v# <=> b.v#", keys, " and "))
	}
	unmatched := fmt.Sprintf("with hivesh_unmatched as (select sum(n) as n, %[1]s from (%s union all %s) u group by %[1]s having sum(n) <> 0)\n",
		values, c.rows(0, -1), c.rows(1, 1))
	if len(others) == 0 {
		return unmatched + fmt.Sprintf("select greatest(-n, 0), greatest(n, 0), %[1]s, %[1]s, %s from hivesh_unmatched", values, numbered("true", all, ", "))
	}
	window, on := "order by "+numbered("v#", others, ", "), "a.n = b.n"
	if len(keys) > 0 {
		window, on = "partition by "+numbered("v#", keys, ", ")+" "+window, numbered("a.v# <=> b.v#", keys, " and ")+" and "+on
	}
	counted := func(test string) string {
		return fmt.Sprintf("select row_number() over (%s) as n, %[2]s from "+
			"(select replicate_rows(abs(n), %[2]s) as (copies, %[2]s) from hivesh_unmatched where %s) r", window, values, test)
	}
	return unmatched + c.joined(counted("n < 0"), counted("n > 0"), on)
}

// pairing parts the columns by which rows are paired from the others. With no key, those are all that must be just equal.
func (c *comparison) pairing() (keys, others []int) {
	for i := range c.columns {
		if i < len(c.Key) || len(c.Key) == 0 && !c.tolerates(i) {
			keys = append(keys, i)
		} else {
			others = append(others, i)
		}
	}
	return keys, others
}

func (c *comparison) tolerates(column int) bool {
	return c.Tolerance > 0 && column >= len(c.Key) && c.columns[column].common.IsFloating()
}

func (c *comparison) joined(a, b, on string) string {
	all := upTo(len(c.columns))
	same := make([]string, len(all))
	for i := range all {
		format := "a.v# <=> b.v#"
		if c.tolerates(i) {
			format += fmt.Sprintf(" or coalesce(abs(a.v# - b.v#) <= %e * least(abs(a.v#), abs(b.v#)) and abs(a.v# - b.v#) < double('Infinity'), false)", c.Tolerance)
		}
		same[i] = numbered("("+format+")", []int{i}, "")
	}
	return fmt.Sprintf("select if(a.n is null, 0, 1), if(b.n is null, 0, 1), %s, %s, %s\nfrom (%s) a full join (%s) b on %s\n"+
		"where a.n is null or b.n is null or not (%s)",
		numbered("a.v#", all, ", "), numbered("b.v#", all, ", "), strings.Join(same, ", "), a, b, on,
		strings.Join(append(same[len(c.Key):], "true"), " and "))
}
