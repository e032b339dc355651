package analysis

import (
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
)

const (
	// largePartition is the fewest rows that are worth taking from the one core that computes a window's partition.
	largePartition = 5 * manyRows
	// outlier is how many times the rows of the next key suggest that one stands for no value.
	outlier = 100
)

func (w walk) window(op *stage.Op, do *stage.Window, in flow) flow {
	f, over := in, w.over(in.columns, in.list(do.PartitionBy), do.OrderBy)
	f.columns = slices.Clone(in.columns)
	calls := lists.Map(do.Calls, func(call eval.WindowCall) phrase { return in.call(call.Aggregate) })
	for i, call := range calls {
		f.columns = append(f.columns, w.derived(op.Columns[len(in.columns)+i], phrasef("%s %s", call, over)))
	}
	s := w.add(&f, op.ID, "%s %s", joined(calls, ", "), over)
	for _, call := range do.Calls {
		s.evaluates(in.columns, call.Args...)
	}
	source := w.sent[0]
	if sort, ok := w.stage.Shuffle.Work.(*stage.Sort); !ok || source.list(sort.By) != in.list(do.PartitionBy) {
		source = sent{} // the window makes do with an earlier shuffle, whose keys are others
	}
	switch {
	case in.ranked:
	case len(do.PartitionBy) == 0:
		s.judge = func() { w.judgeWholeWindow(s, in, source.scanned, do) }
	default:
		s.judge = func() { w.judgeWindowSkew(s, in, source.Keys, do) }
	}
	return f
}

func (a *analysis) over(c columns, partitionBy phrase, orderBy []eval.SortKey) phrase {
	var parts []phrase
	if partitionBy.text != "" || partitionBy.vague {
		parts = append(parts, phrasef("partition by %s", partitionBy))
	}
	if len(orderBy) > 0 {
		parts = append(parts, phrasef("order by %s", a.order(c, orderBy)))
	}
	return phrasef("over (%s)", joined(parts, " "))
}

// judgeWholeWindow is for a window with no PARTITION BY. If scanned is set, its rows are just that table's.
func (a *analysis) judgeWholeWindow(s *step, in flow, scanned *stage.Input, do *stage.Window) {
	if s.in < largePartition {
		return
	}
	var top Fix
	if call := do.Calls[0]; call.Ranking() != functions.NotRanking && len(do.OrderBy) > 0 {
		top = rewrite("If only the first rows are wanted, say how many after the WHERE, and the others are never sorted:",
			phrasef("qualify %s %s <= 100", in.call(call.Aggregate), a.over(in.columns, phrase{}, do.OrderBy)))
	}
	a.advise(s, "window with no PARTITION BY", fmt.Sprintf("%s makes one partition of all %s rows, which one core or reducer must hold and compute.",
		s.text, count(s.in)), a.totals(in, scanned, do), top,
		rewrite("If it is meant for each group of rows, name the groups, as in:", a.over(in.columns, a.likelyGroup(in, do), do.OrderBy)),
		Fix{How: "If it is meant for each group of rows, add a PARTITION BY. Otherwise filter or group the rows first."})
}

// totals replaces aggregates over all rows by a join with one row.
func (a *analysis) totals(in flow, scanned *stage.Input, do *stage.Window) Fix {
	whole := func(call eval.WindowCall) bool {
		_, ranks := functions.Find(call.Name).(*functions.Window)
		return !ranks && call.Start.Unbounded && call.End.Unbounded
	}
	if scanned == nil || !lists.All(do.Calls, whole) {
		return Fix{}
	}
	scan := in.tables[0]
	// The subquery must give the same rows, and can repeat only the scan's own terms.
	if !scan.Unpruned || scan.RowsPerSplit > 0 || scan.SkippedBytes > 0 || in.rows != a.Measures[scanned.ID].Rows ||
		!lists.All(scan.Filter, (*eval.Expr).Deterministic) {
		return Fix{}
	}
	var items []phrase
	for _, call := range do.Calls {
		alias := "total_" + call.Name
		if len(do.Calls) > 1 {
			alias += fmt.Sprint("_", len(items)+1)
		}
		items = append(items, phrasef("%s as %s", in.call(call.Aggregate), name(alias)))
	}
	from := a.from(scan)
	if len(scan.Filter) > 0 {
		from = phrasef("%s where %s", from, a.reads(scan).condition(scan.Filter))
	}
	return rewrite("Compute it once, on all cores. Add this to the FROM, and select its column in place of the window:",
		phrasef("cross join (select %s from %s) totals", joined(items, ", "), from))
}

// likelyGroup is a column that the rows may fall into groups by. It is vague if none suggests itself.
func (a *analysis) likelyGroup(in flow, do *stage.Window) phrase {
	var used []eval.ColumnID
	for _, key := range do.OrderBy {
		used = append(used, key.Expr.Columns()...)
	}
	for _, call := range do.Calls {
		used = append(used, eval.Predicate(eval.And, call.Args...).Columns()...)
	}
	isUsed := func(p phrase) bool {
		return slices.ContainsFunc(used, func(id eval.ColumnID) bool { return in.columns[id].phrase == p })
	}
	var candidates []phrase
	for _, c := range in.columns {
		if keyLike.MatchString(c.stored) {
			candidates = append(candidates, c.phrase)
		}
	}
	if len(in.tables) > 0 && in.groupsOf == "" {
		scan := in.tables[0]
		for _, key := range scan.Table.PartitionKeys {
			if len(scan.Parts) > 1 {
				candidates = append(candidates, a.stored(scan, key.Name).phrase)
			}
		}
		for _, c := range scan.Table.Columns {
			if keyLike.MatchString(c.Name) {
				candidates = append(candidates, a.stored(scan, c.Name).phrase)
			}
		}
	}
	if candidates = slices.DeleteFunc(candidates, isUsed); len(candidates) == 0 {
		return phrase{vague: true}
	}
	return candidates[0]
}

func (a *analysis) judgeWindowSkew(s *step, in flow, census *stage.Census, do *stage.Window) {
	key, ok := heavyKey(census)
	if !ok || key.Rows < largePartition {
		return
	}
	keys := lists.Map(do.PartitionBy, in.operand)
	finding := fmt.Sprintf("In %s, %s has %s. One core or reducer must hold and compute them all.",
		s.text, is(keys, key.Values, false), shareOf(key, census, in))
	// A key that is only the largest of its kind, as a country may be, is one whose rows are wanted.
	isNull := func(v vector.Value) bool { return v.Null }
	if len(census.Heaviest) == 1 || !slices.ContainsFunc(key.Values, isNull) && key.Rows < outlier*census.Heaviest[1].Rows {
		a.note(s, skew, finding)
		return
	}
	a.advise(s, skew, finding, rewrite("If that stands for no value, leave those rows out of the window. Add to its query's WHERE:",
		phrasef("and %s", is(keys, key.Values, true))))
}

func (a *analysis) judgeSort(s *step, in sent, shuffle *stage.Shuffle, work *stage.Sort) {
	windowed := false
	stage.WalkTree(s.stage.Reduce, func(op *stage.Op) {
		_, is := op.Step.(*stage.Window)
		windowed = windowed || is
	})
	switch {
	case windowed || work.Limit > 0:
	case len(work.By) > 0:
		a.judgeDistribution(s, in, shuffle, work.By)
	case shuffle.Reason == stage.FromQuery && shuffle.Reducers == 1 && s.in >= manyPairs:
		a.note(s, "one reducer", fmt.Sprintf("Hive would give all %s rows of ORDER BY to one reducer. Here every core sorts. With a LIMIT, few would be sorted.",
			count(s.in)))
	}
}
