// Package diff compares the rows of two tables, queries or files, and what two runs of a job write.
//
// The engine does the work, so a comparison spills as any query does. Columns are matched by name, and brought to one type.
// A first query counts each side's rows and repeated keys. A second pairs the rows and yields only those that differ:
//
//	keys are unique:  A FULL JOIN B ON the keys
//	otherwise:        equal rows cancel out in a GROUP BY, and the nth that is left of a key in A meets its nth in B
//
// Those rows stream past a tally, which keeps counts and a few samples.
package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/project/ask"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/runtime/session"
)

// Options says how to compare.
type Options struct {
	Key       []string // with none, rows can only be added or removed
	Ignore    []string // columns
	Tolerance float64  // the share by which two FLOATs or DOUBLEs may differ
	Samples   int      // of each kind
}

// SumTolerance covers what the order of a sum does to its last digits.
const SumTolerance = 1e-12

// Compare compares two inputs in a session.
func Compare(s ask.Session, a, b Input, options Options) (*Result, error) {
	c := comparison{Options: options}
	result := &Result{Key: options.Key}
	for i, input := range []Input{a, b} {
		columns, err := s.Columns(input.Query)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input.Label, err)
		}
		if input.declared == nil {
			input.declared = columns
		}
		c.sides[i], result.Sides[i] = side{input, columns}, Side{Label: input.Label, Absent: input.absent}
	}
	if err := c.match(result); err != nil {
		return nil, err
	}
	for i := range c.sides {
		counts, err := s.Values(c.census(i))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.sides[i].Label, err)
		}
		result.Sides[i].Rows, result.Sides[i].RepeatedKeys = counts[0][0].Int, counts[0][1].Int
	}
	if len(c.columns) == 0 {
		result.Removed, result.Added = result.Sides[0].Rows, result.Sides[1].Rows
		return result, nil
	}
	t := newTally(&c, result)
	unique := len(c.Key) > 0 && result.Sides[0].RepeatedKeys+result.Sides[1].RepeatedKeys == 0
	if err := s.Run(c.differences(unique), ask.Result{Begin: t.begin, Rows: t.add}); err != nil {
		return nil, err
	}
	t.finish()
	return result, nil
}

type comparison struct {
	Options
	sides   [2]side
	columns []pair // the keys, and then the others
}

type side struct {
	Input
	columns []session.Column
}

// pair is a column that both sides have.
type pair struct {
	name   string
	at     [2]int     // in each side
	common types.Type // in which it is compared
	isJSON bool       // its text spells a complex value
}

// match pairs the columns, and notes how the two schemas differ. Of several with one name, the nth meets the nth.
func (c *comparison) match(result *Result) error {
	a, b := c.sides[0].declared, c.sides[1].declared
	waiting := map[string][]int{}
	for j, column := range b {
		waiting[column.Name] = append(waiting[column.Name], j)
	}
	for i, column := range a {
		found := waiting[column.Name]
		if c.ignores(column.Name) {
			continue
		} else if len(found) == 0 {
			result.Schema = append(result.Schema, SchemaChange{Column: column.Name, Before: column.Type.String()})
			continue
		}
		waiting[column.Name] = found[1:]
		other := b[found[0]].Type
		if !column.Type.Equal(other) {
			result.Schema = append(result.Schema, SchemaChange{column.Name, column.Type.String(), other.String()})
		}
		common := commonType(c.sides[0].columns[i].Type, c.sides[1].columns[found[0]].Type)
		c.columns = append(c.columns, pair{column.Name, [2]int{i, found[0]}, common, column.Type.IsComplex() || other.IsComplex()})
	}
	for j, column := range b {
		if !c.ignores(column.Name) && slices.Contains(waiting[column.Name], j) {
			result.Schema = append(result.Schema, SchemaChange{Column: column.Name, After: column.Type.String()})
		}
	}
	if len(c.columns)+len(result.Schema) == 0 {
		return errors.New("every column is ignored")
	}
	result.Reordered = !slices.IsSortedFunc(c.columns, func(x, y pair) int { return cmp.Compare(x.at[1], y.at[1]) })
	return c.leadWithKeys()
}

func (c *comparison) ignores(name string) bool {
	return slices.Contains(c.Ignore, name) && !slices.Contains(c.Key, name)
}

func (c *comparison) leadWithKeys() error {
	for n, key := range c.Key {
		for _, s := range c.sides {
			if names := Names(s.columns); !slices.Contains(names, key) {
				return fmt.Errorf("%s has no column %s for the key: it has %s", s.Label, key, strings.Join(names, ", "))
			}
		}
		at := slices.IndexFunc(c.columns[n:], func(p pair) bool { return p.name == key })
		if at < 0 {
			return fmt.Errorf("the key names %s twice", key)
		}
		column := c.columns[n+at]
		c.columns = slices.Insert(slices.Delete(c.columns, n+at, n+at+1), n, column)
	}
	return nil
}

// Names lists the names of some columns.
func Names(columns []session.Column) []string {
	return lists.Map(columns, func(column session.Column) string { return column.Name })
}

// commonType is the wider of two numbers or times. All else is compared as text, as are decimals that no type holds both of.
func commonType(a, b types.Type) types.Type {
	t, ok := types.CommonForUnion(a, b)
	switch {
	case !ok, t.IsComplex(), t.IsText(), t.Kind == types.VoidKind, t.Kind == types.DecimalKind && t.Scale < max(a.Scale, b.Scale):
		return types.String
	}
	return t
}

// SplitNames reads a list such as "id, `order date`".
func SplitNames(list string) (names []string) {
	for name := range strings.SplitSeq(strings.ToLower(list), ",") {
		if name = strings.TrimSpace(name); len(name) > 2 && name[0] == '`' && name[len(name)-1] == '`' {
			name = strings.ReplaceAll(name[1:len(name)-1], "``", "`")
		}
		names = append(names, name)
	}
	return names
}
