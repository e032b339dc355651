package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/stage"
)

// step is one thing that the query asked for.
type step struct {
	stage *stage.Stage
	text  string
	stage.Cost
	in, out, spilled int64
	computes         []computation
	judge            func() // gives its advice, once all steps are known; may be nil
	advised          bool
}

// computation is expressions that a step evaluates.
type computation struct {
	over  columns
	exprs []*eval.Expr
}

func (s *step) stageName() string { return fmt.Sprintf("Stage-%d", s.stage.ID) }

func (s *step) charge(m stage.Measure) { s.Cost, s.spilled = s.And(m.Cost), s.spilled+m.Spilled }

func (s *step) evaluates(over columns, exprs ...*eval.Expr) {
	s.computes = append(s.computes, computation{over, exprs})
}

// flow is the rows between two steps.
type flow struct {
	columns
	rows   int64
	tables []*stage.Scan // that they come from, up to one more than are ever named
	from   *step
	// scanned is set while the rows are one table's, at most filtered and computed from.
	scanned  *stage.Input
	alias    string // of the subquery that they are, if a join has told it
	groupsOf string // what they were last grouped by, if they are groups
	united   bool   // they come straight from a union
	expanded bool   // they are repeated for grouping sets
	ranked   bool   // a sort has kept only the first few of each partition
}

const namedTables = 3

// merged is what rows that come from several flows have of those.
func merged(flows []flow) (all flow) {
	for _, f := range flows {
		all.rows, all.groupsOf = all.rows+f.rows, cmp.Or(all.groupsOf, f.groupsOf)
		for _, scan := range f.tables {
			if len(all.tables) <= namedTables && !slices.ContainsFunc(all.tables, func(s *stage.Scan) bool { return title(s) == title(scan) }) {
				all.tables = append(all.tables, scan)
			}
		}
	}
	return all
}

// title is a table as FROM has it.
func title(scan *stage.Scan) string {
	if table := scan.Table.Name.Table; table != scan.Alias {
		return table + " " + scan.Alias
	}
	return scan.Alias
}

// title names the rows by their tables.
func (f flow) title() string {
	titles := lists.Map(f.tables, title)
	switch {
	case len(titles) == 0:
		return "constant rows"
	case len(titles) == 1 && f.alias != "":
		return f.tables[0].Table.Name.Table + " " + f.alias
	case len(titles) == 1:
		return titles[0]
	case len(titles) > namedTables:
		titles[namedTables] = "…"
	}
	return "(" + strings.Join(titles, ", ") + ")"
}

func (f flow) described() Rows { return Rows{f.title(), f.groupsOf} }

// walk is the place of [analysis.walkStage] in a stage.
type walk struct {
	*analysis
	stage *stage.Stage
	sent  map[int]sent // by tag
}

// sent is what a ReduceSink took.
type sent struct {
	flow
	stage.Measure
}

func (a *analysis) walkStage(s *stage.Stage) {
	w := walk{a, s, map[int]sent{}}
	for _, in := range s.Inputs {
		w.input(in)
	}
	if s.Shuffle != nil {
		f := w.shuffle(s.Shuffle)
		s.Shuffle.Columns = w.label(f.columns, s.Shuffle.Columns)
		w.ops(s.Reduce, f)
	}
}

// add makes a step of what was measured under an ID, and has it yield the flow.
func (w walk) add(f *flow, id int, format string, args ...any) *step {
	m := w.Measures[id]
	s := &step{stage: w.stage, text: fmt.Sprintf(format, args...), in: f.rows, out: m.Rows}
	s.charge(m)
	w.steps, f.rows, f.from = append(w.steps, s), m.Rows, s
	return s
}

// input returns the rows at the end of an input's chain.
func (w walk) input(in *stage.Input) flow {
	var f flow
	switch source := in.Source.(type) {
	case *stage.Scan:
		f = w.scan(in, source)
	case *stage.Temp:
		f = w.temps[source.ID]
		f.columns, f.rows = slices.Clone(f.columns), w.Measures[in.ID].Rows
	case *stage.BucketJoin:
		f = w.bucketJoin(in, source)
	case *stage.Union:
		branches := lists.Map(source.Inputs, w.input)
		f = merged(branches)
		f.united = true
		for i, c := range in.Columns {
			if united := branches[0].columns[i]; lists.All(branches, func(b flow) bool { return b.columns[i].phrase == united.phrase }) {
				f.columns = append(f.columns, column{phrase: united.phrase, operand: united.operand})
			} else {
				f.columns = append(f.columns, w.derived(c, united.phrase))
			}
		}
	default:
		f.rows = w.Measures[in.ID].Rows
		f.columns = lists.Map(in.Columns, func(c stage.Column) column { return w.derived(c, exact("a constant")) })
	}
	in.Columns = w.label(f.columns, in.Columns)
	f = w.ops(in.Tree, f)
	w.Yields[in.ID] = f.described()
	return f
}

func (w walk) ops(ops []*stage.Op, in flow) (end flow) {
	end = in
	for _, op := range ops {
		f := w.op(op, in)
		f.columns = slices.Clone(f.columns)
		op.Columns = w.label(f.columns, op.Columns)
		end = w.ops(op.Next, f)
	}
	return end
}

func (w walk) op(op *stage.Op, in flow) flow {
	f, m := in, w.Measures[op.ID]
	w.Takes[op.ID] = in.described()
	switch do := op.Step.(type) {
	case *stage.Filter:
		w.add(&f, op.ID, "filter %s", in.condition(do.Terms)).evaluates(in.columns, do.Terms...)
		f.united = false
	case *stage.Select:
		f.columns = lists.Map(do.Exprs, in.computed)
		if calls, _ := lists.Partition(do.Exprs, func(e *eval.Expr) bool { return e.Kind == eval.CallKind }); len(calls) > 0 {
			w.add(&f, op.ID, "compute %s", in.list(calls)).evaluates(in.columns, calls...)
		}
	case *stage.Expand:
		f.columns, f.expanded, f.scanned = expanded(in.columns, do), true, nil
		w.add(&f, op.ID, "repeat rows for %d grouping sets", len(do.Lists))
	case *stage.Limit:
		f.scanned, f.united = nil, false
		w.add(&f, op.ID, "limit %d", do.Count)
	case *stage.MapJoin:
		return w.mapJoin(op, do, in)
	case *stage.Generate:
		call := phrasef("%s(%s)", exact(do.Name), in.list(do.Args))
		f.columns, f.scanned, f.united = append(lists.Pick(in.columns, do.Keep), w.allDerived(op.Columns[len(do.Keep):], call)...), nil, false
		w.add(&f, op.ID, "%s", call).evaluates(in.columns, do.Args...)
	case *stage.Transform:
		f = flow{columns: w.allDerived(op.Columns, exact("the script's output")), rows: in.rows, tables: in.tables}
		w.add(&f, op.ID, "transform using %s", exact(do.Command))
	case *stage.Window:
		return w.window(op, do, in)
	case *stage.ReduceSink:
		w.sent[do.Tag] = sent{in, m}
	case *stage.TempSink:
		w.temps[do.ID] = in
		if in.from != nil {
			in.from.charge(m)
		}
	case *stage.FileSink:
		target := do.Into.Table.Name.String()
		if do.Into.Directory {
			target = do.Into.Table.Location
		}
		w.add(&f, op.ID, "write %s", target).out = in.rows
	}
	return f
}

func (w walk) allDerived(all []stage.Column, description phrase) columns {
	return lists.Map(all, func(c stage.Column) column { return w.derived(c, description) })
}

// expanded names each column after a grouping set that has it.
func expanded(in columns, expand *stage.Expand) columns {
	out := make(columns, len(expand.Lists[0]))
	for i := range out {
		out[i] = atom(phrase{"grouping__id", true})
		for _, list := range expand.Lists {
			if list[i].Kind != eval.ConstantKind {
				out[i] = in.computed(list[i])
			}
		}
	}
	return out
}

func (w walk) shuffle(shuffle *stage.Shuffle) flow {
	in := w.sent[0]
	f := in.flow
	f.columns, f.scanned, f.united = slices.Clone(f.columns), nil, false
	var s *step
	switch work := shuffle.Work.(type) {
	case *stage.ReduceJoin:
		return w.reduceJoin(shuffle, work)
	case *stage.Group:
		return w.group(shuffle, work)
	case *stage.Sort:
		s, f.ranked = w.add(&f, shuffle.ID, "sort by %s", w.order(in.columns, work.Keys)), work.Limit > 0
		if len(work.Keys) == 0 {
			s.text = "gather rows for a window"
		}
		s.evaluates(in.columns, lists.Map(work.Keys, func(key eval.SortKey) *eval.Expr { return key.Expr })...)
		s.judge = func() { w.judgeSort(s, in, shuffle, work) }
	case *stage.Distribute:
		s = w.add(&f, shuffle.ID, "distribute by %s", in.list(work.By))
		if len(work.By) == 0 {
			s.text = "gather rows"
		}
		s.evaluates(in.columns, work.By...)
		s.judge = func() { w.judgeDistribution(s, in, shuffle, work.By) }
	}
	s.charge(in.Measure)
	return f
}
