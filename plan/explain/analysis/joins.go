package analysis

import (
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

// hiveMapJoinBytes is Hive's default for the side that a map join holds.
const hiveMapJoinBytes = 25_000_000

var joinWords = map[logical.JoinKind]string{
	logical.InnerJoin: "join", logical.LeftJoin: "left join", logical.RightJoin: "right join", logical.FullJoin: "full join",
	logical.SemiJoin: "semi join", logical.AntiJoin: "anti join", logical.RightSemiJoin: "semi join", logical.RightAntiJoin: "anti join",
	logical.MarkJoin: "subquery test", logical.SingleJoin: "subquery lookup",
}

// join is a step that joins two sides or, in reducers, several on one key.
type join struct {
	*step
	joins    []stage.Join // of sides[0] with sides[1], of the result with sides[2], and so on
	sides    []side
	reducers int // 0 unless the sides are shuffled
}

// side is a join's input, whose columns are named as its ON names them.
type side struct {
	flow
	keys   []*eval.Expr
	census *stage.Census // may be nil
}

func (s side) operands() []phrase { return lists.Map(lists.Map(s.keys, unwidened), s.operand) }

func (s side) keyColumns() (read columns) {
	for _, key := range s.keys {
		for _, id := range key.Columns() {
			read = append(read, s.columns[id])
		}
	}
	return read
}

// joinOf is the join in which a side comes in.
func (j *join) joinOf(side int) stage.Join { return j.joins[max(side-1, 0)] }

// isWritten tells the kinds of join that have an ON from those that stand for subqueries.
func isWritten(kind logical.JoinKind) bool { return kind <= logical.FullJoin }

// equality is one pair of keys: of the first side, and of a later one.
func (j *join) equality(side, key int) phrase {
	format := "%s = %s"
	if nullSafe := j.joinOf(side).NullSafe; key < len(nullSafe) && nullSafe[key] {
		format = "%s <=> %s"
	}
	written := func(s int) phrase {
		if e := j.sides[s].keys[key]; e.Type.IsNumeric() {
			return j.sides[s].operand(uncast(e))
		}
		return j.sides[s].operand(j.sides[s].keys[key])
	}
	return phrasef(format, written(0), written(side))
}

func (w walk) join(id int, joins []stage.Join, sides []side) (*join, flow) {
	f := merged(lists.Map(sides, func(s side) flow { return s.flow }))
	j := &join{step: w.add(&f, id, ""), joins: joins, sides: sides}
	w.nameAsInOn(sides)
	for _, s := range sides {
		j.evaluates(s.columns, s.keys...)
	}
	var terms []phrase
	f.columns = sides[0].columns
	for i, join := range joins {
		for key := range join.RightKeys {
			terms = append(terms, j.equality(i+1, key))
		}
		both := slices.Concat(f.columns, sides[i+1].columns)
		if len(terms) == 0 && len(join.Residual) > 0 {
			terms = append(terms, both.condition(join.Residual))
		} else {
			terms = append(terms, lists.Map(join.Residual, both.operand)...)
		}
		j.evaluates(both, join.Residual...)
		if join.Kind == logical.MarkJoin {
			both = append(slices.Clone(f.columns), atom(phrase{"the subquery's answer", true}))
		}
		f.columns = lists.Pick(both, join.Outputs)
	}
	j.text = joinWords[joins[0].Kind] + " of " + inWords(lists.Map(sides, side.title))
	if len(terms) > 0 {
		j.text += " on " + joined(terms, " and ").String()
	}
	return j, f
}

func (w walk) mapJoin(op *stage.Op, do *stage.MapJoin, left flow) flow {
	build := w.stage.Builds[slices.IndexFunc(w.stage.Builds, func(b *stage.Build) bool { return b.ID == do.Build })]
	m := w.Measures[op.ID]
	j, f := w.join(op.ID, []stage.Join{do.Join}, []side{{left, do.LeftKeys, m.Keys}, {w.input(build.Input), do.RightKeys, m.Held}})
	j.judge = func() {
		if !w.judgeKeyTypes(j) && !w.judgePairs(j) && !do.Hinted {
			w.judgeMapJoinSkew(j, m.Memory)
		}
	}
	return f
}

func (w walk) bucketJoin(in *stage.Input, do *stage.BucketJoin) flow {
	m := w.Measures[in.ID]
	sides := []side{{w.input(do.Left.Input), do.LeftKeys, nil}, {w.input(do.Right.Input), do.RightKeys, m.Held}}
	j, f := w.join(in.ID, []stage.Join{do.Join}, sides)
	j.judge = func() {
		w.judgePairs(j)
		if m.Fallback != "" {
			w.advise(j.step, "unused buckets", fmt.Sprintf("The %s could not use its buckets, because %s.", j.text, m.Fallback), Fix{
				How:        "Rewrite the tables, which buckets and sorts their rows:",
				Statements: slices.Compact(slices.Concat(w.overwrite(sides[0].tables[0]), w.overwrite(sides[1].tables[0]))),
			})
		}
	}
	return f
}

func (w walk) reduceJoin(shuffle *stage.Shuffle, work *stage.ReduceJoin) flow {
	sides := make([]side, len(work.Joins)+1)
	for tag := range sides {
		sides[tag] = side{w.sent[tag].flow, work.KeysOf(tag), w.sent[tag].Keys}
	}
	j, f := w.join(shuffle.ID, work.Joins, sides)
	j.reducers = shuffle.Reducers
	for tag := range sides {
		j.charge(w.sent[tag].Measure)
	}
	j.judge = func() {
		if !w.judgeKeyTypes(j) && !w.judgePairs(j) && !work.Skew && !w.judgeShuffledSides(j) {
			w.judgeJoinSkew(j)
		}
	}
	return f
}

// judgeKeyTypes finds a string that is compared as a number: all that are none become one NULL key.
func (a *analysis) judgeKeyTypes(j *join) (found bool) {
	for other := 1; other < len(j.sides); other++ {
		for key, compared := range j.sides[0].keys {
			text, number := j.sides[0], j.sides[other]
			if uncast(number.keys[key]).Type.IsText() {
				text, number = number, text
			}
			textKey, numberKey := uncast(text.keys[key]), uncast(number.keys[key])
			if !compared.Type.IsFloating() || !textKey.Type.IsText() || !numberKey.Type.IsExact() {
				continue
			}
			finding := fmt.Sprintf("%s is %s and %s is %s, so they are compared as %s. That loses the digits past the 15th, "+
				"and makes one NULL key of every string that is no number.",
				text.spell(textKey), textKey.Type, number.spell(numberKey), numberKey.Type, compared.Type)
			if heavy, ok := heavyKey(text.census); ok && heavy.Values[key].Null {
				finding += fmt.Sprintf(" It has %s.", shareOf(heavy, text.census, text.flow))
			}
			found = true
			a.advise(j.step, "keys of different types", finding, rewrite(
				fmt.Sprintf("Unless the strings have leading zeros or spaces, write in place of %s:", j.equality(other, key)),
				phrasef("%s = cast(%s as string)", text.operand(textKey), number.spell(numberKey))))
		}
	}
	return found
}

// judgeShuffledSides finds a table that the settings kept from being held in memory.
func (a *analysis) judgeShuffledSides(j *join) (found bool) {
	var small *side
	bytes := func(s *side) int64 { return a.Measures[s.scanned.ID].Bytes }
	for i := range j.sides {
		s, kind := &j.sides[i], j.joinOf(i).Kind
		holdable := kind == logical.InnerJoin || kind != logical.FullJoin && (i == 0) == kind.TracksRight()
		if s.scanned != nil && holdable && 2*s.rows < j.in && (small == nil || bytes(s) < bytes(small)) {
			small = s
		}
	}
	if small == nil || j.in-small.rows < manyRows || bytes(small) > hiveMapJoinBytes {
		return false
	}
	statements := a.ensure(settings.AutoConvertJoin)
	scan, limit := small.tables[0], settings.SmallTableFileSize
	if _, all := scan.Volume(); limit.Get(a.Settings) < all+scan.SkippedBytes {
		statements = append(statements, set(limit.Name, max(hiveMapJoinBytes, all+scan.SkippedBytes)))
	}
	if len(statements) == 0 {
		return false
	}
	finding := fmt.Sprintf("The %s shuffled %s rows, though %s is only %s.", j.text, count(j.in), small.title(), size(bytes(small)))
	if i, heavy, ok := j.heavyKey(); ok {
		s := j.sides[i]
		finding += fmt.Sprintf(" It is also skewed: %s has %s.", is(s.operands(), heavy.Values, false), shareOf(heavy, s.census, s.flow))
	}
	a.advise(j.step, "missed map join", finding, Fix{How: "Hold the small table in memory, so that neither is shuffled:", Statements: statements})
	return true
}
