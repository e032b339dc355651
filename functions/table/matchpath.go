package table

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// The marks of the steps of a pattern.
const (
	Once       = '1'
	AnyTimes   = '*'
	OnceOrMore = '+'
)

// The binder calls matchpath once for each partition, with the marks of the steps, an array of the rows, and for each row an
// array that says which steps it fits.
var paths = []functions.Table{{
	Name: "matchpath", Bind: bindMatchPath,
	Doc: "matchpath(ON source PARTITION BY … ORDER BY … arg1('A.B+'), arg2('A'), arg3(condition), …, argN('select list')) stands in FROM. " +
		"It gives a row for each row at which the pattern starts. A pattern is symbols with dots between, each perhaps followed by * or +. " +
		"The select list sees that row, and the array tpath of all the rows that matched. " +
		"As in Hive, a * that reaches the partition's last row always takes it, and a + never does.",
	Examples: functions.Examples{{
		"SELECT * FROM matchpath(ON (SELECT explode(array(1, 2, 3, 4)) AS x) t ORDER BY x " +
			"arg1('low+'), arg2('low'), arg3(x < 3), arg4('x, size(tpath)'))", "1\t2\n2\t1",
	}},
}}

func bindMatchPath(c *functions.Call) (functions.TableImpl, error) {
	marks, ok := c.Constant(0, types.String)
	if !ok || len(c.Args) != 3 || c.Type(1).Kind != types.ArrayKind || !c.Type(2).Equal(types.Array(types.Array(types.Boolean))) {
		return functions.TableImpl{}, c.Errorf("it can stand only in FROM")
	}
	var found [][]vector.Span // for each partition of the batch, its paths among the elements of the arrays of rows
	return functions.TableImpl{
		Args: c.Types(), Columns: []types.Field{{Name: "tpath", Type: c.Type(1)}},
		Count: func(counts []int64, args []*vector.Vector) {
			found = found[:0]
			for i := range counts {
				found = append(found, matchAll(marks.Text, args[2].Children[0], args[2].Spans[i], args[1].Spans[i]))
				counts[i] = int64(len(found[i]))
			}
		},
		Fill: func(out, args []*vector.Vector, rows, ordinals []int32) error {
			out[0].Reset(len(rows))
			out[0].BorrowChildren(args[1].Children)
			for i, row := range rows {
				out[0].Spans[i] = found[row][ordinals[i]]
			}
			return nil
		},
	}, nil
}

// matchAll finds the path from each row of a partition, in time that grows with the rows times the steps.
func matchAll(marks string, fits *vector.Vector, ofFits, ofRows vector.Span) (found []vector.Span) {
	const failed = -1
	n := int(min(ofFits.Len, ofRows.Len))
	ends := vector.Sequence(nil, 0, n) // for each first row, the row after the steps so far
	runs := make([]int32, n+1)         // for each row, the first from it that does not fit the step
	for step, mark := range []byte(marks) {
		runs[n] = int32(n)
		for row := n - 1; row >= 0; row-- {
			steps, flags := fits.Spans[int(ofFits.Start)+row], fits.Children[0]
			if at := int(steps.Start) + step; step < int(steps.Len) && !flags.IsNull(at) && flags.Ints[at] != 0 {
				runs[row] = runs[row+1]
			} else {
				runs[row] = int32(row)
			}
		}
		for first, row := range ends {
			switch last := int32(n - 1); {
			case row == failed:
			case mark == AnyTimes && runs[row] >= last:
				ends[first] = last + 1
			case mark == AnyTimes:
				ends[first] = runs[row]
			case runs[row] == row:
				ends[first] = failed
			case mark == OnceOrMore:
				ends[first] = min(runs[row], last)
			default:
				ends[first]++
			}
		}
	}
	for first, end := range ends {
		if end != failed {
			found = append(found, vector.Span{Start: ofRows.Start + uint32(first), Len: uint32(max(1, int(end)-first))})
		}
	}
	return found
}
