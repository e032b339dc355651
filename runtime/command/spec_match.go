package command

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
)

// compareValues relies on dates and times being spelt so that their texts sort as they do.
func compareValues(t types.Type, a, b string) int {
	if t.IsNumeric() {
		if x, y, ok := integers(a, b); ok {
			return cmp.Compare(x, y)
		}
		if x, y := number(a), number(b); x != nil && y != nil {
			return x.Cmp(y)
		}
	}
	return cmp.Compare(unpadded(t, a), unpadded(t, b))
}

func integers(a, b string) (x, y int64, ok bool) {
	x, errX := strconv.ParseInt(a, 10, 64)
	y, errY := strconv.ParseInt(b, 10, 64)
	return x, y, errX == nil && errY == nil
}

// number is nil for text that spells none.
func number(text string) *big.Float {
	const bits = 256 // enough to tell apart any two decimals
	x, _, err := big.ParseFloat(text, 10, bits, big.ToNearestEven)
	if err != nil {
		return nil
	}
	return x
}

func unpadded(t types.Type, value string) string {
	if t.Kind == types.CharKind {
		return strings.TrimRight(value, " ")
	}
	return value
}

// canonical is the same for all spellings that compareValues finds equal.
func canonical(t types.Type, value string) string {
	if t.IsNumeric() {
		if x := number(value); x != nil {
			return x.Abs(x).Text('p', 0) // with no sign, for the sake of -0
		}
	}
	return unpadded(t, value)
}

// equalities gives the keys that a clause holds to one value each, and those values in their keys' places.
func (s Spec) equalities() (keys []int, values []string) {
	values = make([]string, len(s.keys))
	for _, t := range s.Terms {
		if t.op == syntax.Equal {
			keys, values[t.Key] = append(keys, t.Key), t.value
		}
	}
	return keys, values
}

// digest is the same for any two partitions that are equal in some keys.
func (s Spec) digest(keys []int, values []string) string {
	return strings.Join(lists.Map(keys, func(key int) string { return canonical(s.keys[key].Type, values[key]) }), "/")
}

// MatchingAny keeps the partitions that any of a table's clauses matches, and tells of each clause whether it matches one.
// A clause is tested only against the partitions that agree with its equalities.
func MatchingAny(partitions [][]string, specs []Spec) (matching [][]string, found []bool) {
	matched, found := make([]bool, len(partitions)), make([]bool, len(specs))
	indexes := map[string]map[string][]int{} // for each list of keys, the partitions by their digests
	for i, s := range specs {
		keys, values := s.equalities()
		name := fmt.Sprint(keys)
		if indexes[name] == nil {
			indexes[name] = map[string][]int{}
			for p, partition := range partitions {
				digest := s.digest(keys, partition)
				indexes[name][digest] = append(indexes[name][digest], p)
			}
		}
		for _, p := range indexes[name][s.digest(keys, values)] {
			if (!matched[p] || !found[i]) && s.Matches(partitions[p]) {
				matched[p], found[i] = true, true
			}
		}
	}
	for p, partition := range partitions {
		if matched[p] {
			matching = append(matching, partition)
		}
	}
	return matching, found
}
