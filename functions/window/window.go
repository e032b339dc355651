// Package window declares and computes the functions that take OVER.
//
// The caller hands over a [Run]: sorted rows that make up whole partitions, be they thousands of small ones or one too
// large for memory. An [Evaluator] then gives the results page by page. It first turns each row's place in its
// partition into row numbers, and reads values only through cursors that move forward, so a page on disk is read just a
// few times.
package window

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
)

var windowFunctions = []functions.Window{{
	Name: "row_number", Ranking: functions.RowRanking, Bind: noArgs(types.Int), Doc: "row_number() numbers the rows of a partition from 1.",
	Examples: functions.Examples{{over("row_number()"), "1\n2\n3\n4"}},
}, {
	Name: "rank", IgnoresArgs: true, Ranking: functions.RowRanking, Bind: noArgs(types.Int),
	Doc:      "rank() is 1 more than the number of rows that sort before this one.",
	Examples: functions.Examples{{over("rank()"), "1\n2\n2\n4"}},
}, {
	Name: "dense_rank", IgnoresArgs: true, Ranking: functions.DenseRanking, Bind: noArgs(types.Int),
	Doc: "dense_rank() is rank() with no gaps after ties.", Examples: functions.Examples{{over("dense_rank()"), "1\n2\n2\n3"}},
}, {
	Name: "percent_rank", IgnoresArgs: true, Bind: noArgs(types.Double),
	Doc:      "percent_rank() is (rank - 1) / (rows - 1), or 0 for a single row.",
	Examples: functions.Examples{{over("percent_rank()"), "0.0\n0.3333333333333333\n0.3333333333333333\n1.0"}},
}, {
	Name: "cume_dist", IgnoresArgs: true, Bind: noArgs(types.Double),
	Doc:      "cume_dist() is the share of the rows that do not sort after this one.",
	Examples: functions.Examples{{over("cume_dist()"), "0.25\n0.75\n0.75\n1.0"}},
}, {
	Name: "ntile", Bind: bindNtile,
	Doc:      "ntile(n) deals the rows, in order, into n buckets of nearly one size, and gives the bucket's number.",
	Examples: functions.Examples{{over("ntile(3)"), "1\n1\n2\n3"}},
}, {
	Name: "lag", Bind: bindNeighbour,
	Doc:      "lag(x[, n[, default]]) is x from n rows earlier, by default 1. With no such row it is the default, or NULL.",
	Examples: functions.Examples{{over("lag(x)"), "NULL\n10\n20\n20"}},
}, {
	Name: "lead", Bind: bindNeighbour,
	Doc:      "lead(x[, n[, default]]) is x from n rows later, by default 1. With no such row it is the default, or NULL.",
	Examples: functions.Examples{{over("lead(x, 2, 0)"), "20\n30\n0\n0"}},
}, {
	Name: "first_value", Bind: bindEdge, Doc: "first_value(x[, skip_nulls]) is x from the first row of the frame.",
	Examples: functions.Examples{{over("first_value(x)"), "10\n10\n10\n10"}},
}, {
	Name: "last_value", Bind: bindEdge,
	Doc:      "last_value(x[, skip_nulls]) is x from the last row of the frame, which by default ends at this row's last peer.",
	Examples: functions.Examples{{over("last_value(nullif(x, 20), true)"), "10\n10\n10\n30"}},
}}

type binder = func(c *functions.Call) (functions.WindowImpl, error)

func init() { functions.Register(windowFunctions) }

// over is an example query: a call over the ordered values of a column x.
func over(call string) string {
	return "SELECT " + call + " OVER (ORDER BY x) FROM (SELECT explode(array(10, 20, 20, 30)) AS x) t"
}

func noArgs(result types.Type) binder {
	return func(c *functions.Call) (functions.WindowImpl, error) {
		return functions.WindowImpl{Result: result}, c.Arity(0, 0)
	}
}

// requireCount refuses argument i, if there is one, unless it is a constant integer of at least the given value.
func requireCount(c *functions.Call, i int, least int64) error {
	if i >= len(c.Args) {
		return nil
	}
	n, ok := c.Constant(i, types.BigInt)
	if !ok || !c.Type(i).IsInteger() {
		return c.Mismatch(i, "a constant integer")
	}
	if n.Null || n.Int < least {
		return c.Errorf("argument %d must be at least %d, not %s", i+1, least, n)
	}
	return nil
}

func bindNtile(c *functions.Call) (functions.WindowImpl, error) {
	impl := functions.WindowImpl{Args: []types.Type{types.BigInt}, Result: types.Int}
	if len(c.Args) == 1 && c.Args[0].Value == nil {
		return impl, c.Require(0, "an integer", types.Type.IsInteger)
	}
	return impl, requireCount(c, 0, 1)
}

func bindNeighbour(c *functions.Call) (functions.WindowImpl, error) {
	if err := c.Arity(1, 3); err != nil {
		return functions.WindowImpl{}, err
	}
	t := c.Type(0)
	return functions.WindowImpl{Args: []types.Type{t, types.BigInt, t}[:len(c.Args)], Result: t}, requireCount(c, 1, 0)
}

func bindEdge(c *functions.Call) (functions.WindowImpl, error) {
	if err := c.Arity(1, 2); err != nil {
		return functions.WindowImpl{}, err
	}
	if len(c.Args) == 2 && (c.Type(1).Kind != types.BooleanKind || c.Args[1].Value == nil || c.Args[1].Value.Null) {
		return functions.WindowImpl{}, c.Mismatch(1, "the constant TRUE or FALSE")
	}
	return functions.WindowImpl{Args: c.Types(), Result: c.Type(0)}, nil
}
