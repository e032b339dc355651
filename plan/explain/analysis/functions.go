package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/plan/stage"
)

// A function is costly if it takes so long in all, so long for each value, and so large a share of the run.
const (
	costlyTime  = 100 * time.Millisecond
	costlyValue = 100 * time.Nanosecond
	costlyShare = 0.4
)

func (a *analysis) judgeFunctions(s *step) {
	if len(s.Calls) == 0 {
		return
	}
	function := slices.MaxFunc(slices.Sorted(maps.Keys(s.Calls)), func(x, y string) int { return cmp.Compare(s.Calls[x].Time, s.Calls[y].Time) })
	calls := s.Calls[function]
	each := calls.Time / time.Duration(max(calls.Rows, 1))
	over, call := s.callOf(function)
	if call == nil || calls.Time < costlyTime || each < costlyValue || float64(calls.Time) < costlyShare*float64(a.total) {
		return
	}
	a.advise(s, "costly expression", fmt.Sprintf("%s took %s of the time: %s values, at %v each.",
		over.spell(call), percent(int64(calls.Time), int64(a.total)), count(calls.Rows), each.Round(10*time.Nanosecond)),
		a.computeOnce(over, call),
		Fix{How: "Give it fewer rows: filter by a cheaper test first, or call it after grouping by its arguments."})
}

// callOf finds the step's outermost call of a function.
func (s *step) callOf(function string) (over columns, call *eval.Expr) {
	for _, c := range s.computes {
		for _, e := range c.exprs {
			e.Walk(func(e *eval.Expr) bool {
				if call == nil && e.IsCall(function) {
					over, call = c.over, e
				}
				return call == nil
			})
		}
	}
	return over, call
}

// computeOnce stores the call's values beside the rows of the one table that it reads.
func (a *analysis) computeOnce(over columns, call *eval.Expr) Fix {
	var scan *stage.Scan
	for _, id := range call.Columns() {
		if scan = cmp.Or(scan, over[id].scan); scan == nil || over[id].scan != scan {
			return Fix{}
		}
	}
	if scan == nil || !call.Deterministic() {
		return Fix{}
	}
	from := a.from(scan)
	if scan.SkippedParts > 0 {
		from = phrasef("%s where %s", from, partitionsOf(scan))
	}
	table, column := sibling(scan.Table, "computed"), name("computed")
	create := phrasef("create table %s stored as orc as select *, %s as %s from %s;", table, over.spell(call), column, from)
	if create.vague {
		return Fix{}
	}
	return Fix{
		How:        fmt.Sprintf("If more queries need it, compute it once. They then read %s, and its column %s in place of the call:", table, column),
		Statements: []string{create.text},
	}
}
