package physical

import (
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/stage"
)

// sortedFor reports whether a flow's rows are still as an earlier window's shuffle left them, and that is how sort would.
// A stable sort of rows that are in order changes nothing, and each partition is already within one morsel.
func (f *flow) sortedFor(sort *stage.Sort) bool {
	if f.input != nil {
		return false
	}
	earlier, isSort := f.stage.Shuffle.Work.(*stage.Sort)
	chain := stage.Chain(f.stage.Reduce)
	if !isSort || len(chain) == 0 || chain[len(chain)-1] != f.last || !is[*stage.Window](chain[0]) || f.stage.Shuffle.Placed ||
		earlier.GroupKeys != sort.GroupKeys || len(earlier.Keys) < len(sort.Keys) {
		return false
	}
	keepsOrder := func(op *stage.Op) bool {
		return is[*stage.Window](op) || is[*stage.Select](op) || is[*stage.Filter](op)
	}
	if !lists.All(chain, keepsOrder) {
		return false
	}
	for i, key := range sort.Keys {
		traced, was := stage.Trace(key.Expr, chain, f.stage.Shuffle.Columns), earlier.Keys[i]
		if traced == nil || !traced.Equal(was.Expr) || key.Descending != was.Descending || key.NullsLast != was.NullsLast {
			return false
		}
	}
	return true
}

func is[S stage.Step](op *stage.Op) bool {
	_, ok := op.Step.(S)
	return ok
}
