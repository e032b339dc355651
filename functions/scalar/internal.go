package scalar

import (
	"fmt"
	"slices"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
)

// internalFunctions are those that Hive lists, but has for its own plans and tests.
var internalFunctions = []fn.Scalar{{
	Name: "validate_acid_sort_order", Volatile: true, Seeded: true, Bind: bindSortOrderCheck,
	Doc: "validate_acid_sort_order(write, bucket, row) is 0. It fails the statement unless all rows are of one bucket, " +
		"and come in ascending order.",
	Examples: fn.Examples{{"validate_acid_sort_order(1L, 0, 7L)", "0"}},
}, {
	Name: "bloom_filter",
	Aliases: []string{
		"in_bloom_filter", "internal_interval", "toarray", "tomap", "tostruct", "windowingtablefunction", "get_splits", "get_llap_splits",
		"assert_true_oom", "exception_in_vertex_udf", "exception_in_vertex_udaf",
	},
	Doc: "bloom_filter(…) and the others here need Hive's own planner, its LLAP daemons, its test mode or a Tez vertex. A call is refused.",
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return fn.Impl{}, c.Errorf("it is one of the functions that work only inside Hive's planner, LLAP or tests")
	},
}}

func bindSortOrderCheck(c *fn.Call) (fn.Impl, error) {
	var last []int64
	return checked(c, fn.Rows([]types.Type{types.BigInt, types.Int, types.BigInt}, types.BigInt, func(out column, args []column, i int) error {
		id := []int64{args[0].Ints[i], args[1].Ints[i], args[2].Ints[i]}
		if last != nil && (id[1] != last[1] || slices.Compare(id, last) <= 0) {
			return fmt.Errorf("the row %v cannot follow %v in one bucket's file", id, last)
		}
		out.Ints[i], last = 0, id
		return nil
	}), aPrimitive)
}
