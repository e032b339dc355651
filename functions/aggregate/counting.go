package aggregate

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var countingFunctions = []functions.Aggregate{{
	Name: "approx_distinct", Arity: functions.Takes(1, 1),
	Doc:       "approx_distinct(x) counts the different values that are not NULL. Hive estimates that number, and hivesh gives it exactly.",
	Extension: dialect.Hive4Function("approx_distinct", "Write count(DISTINCT x)."),
	Examples:  functions.Examples{{over("approx_distinct(x)", "1, 1, 2, null"), "2"}},
	Bind: func(c *functions.Call) (functions.AggregateImpl, error) {
		t := c.Type(0)
		return functions.AggregateImpl{Args: c.Types(), Result: types.BigInt, NeverNull: true, New: func() functions.Accumulator {
			return &distinctCounter{collector{lists: lists{set: NewSet(t)}, distinct: true}}
		}}, nil
	},
}, {
	Name: "$sum0", Arity: functions.Takes(1, 1), Doc: "$sum0(x) is sum(x), but 0 where that is NULL.",
	Examples: functions.Examples{{over("$sum0(x)", "cast(null AS int)"), "0"}},
	Bind: func(c *functions.Call) (functions.AggregateImpl, error) {
		sum, err := sumImpl(c)
		return functions.AggregateImpl{Args: sum.Args, Result: sum.Result, NeverNull: true, New: func() functions.Accumulator {
			return zeroForNull{sum.New()}
		}}, err
	},
}}

type distinctCounter struct{ collector }

func (a *distinctCounter) Results(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	for i, list := range a.states[from:to] {
		out.Ints[i] = int64(list.length)
	}
	return nil
}

type zeroForNull struct{ functions.Accumulator }

func (a zeroForNull) Results(from, to int, out *vector.Vector) error {
	err := a.Accumulator.Results(from, to, out)
	for i := range out.Len() {
		if out.IsNull(i) {
			out.SetValue(i, vector.Value{Type: out.Type})
		}
	}
	return err
}
