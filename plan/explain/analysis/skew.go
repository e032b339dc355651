package analysis

import (
	"fmt"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

// A key is heavy if it has so large a share of the rows, so many times the mean of the next heaviest, and so many rows.
const (
	heavyShare = 0.25
	heavyRatio = 3
	heavyRows  = 100
)

const (
	skew         = "skew"
	harmlessSkew = "harmless skew"
)

func heavyKey(census *stage.Census) (stage.KeyCount, bool) {
	if census == nil || len(census.Heaviest) == 0 {
		return stage.KeyCount{}, false
	}
	top, others := census.Heaviest[0], census.Heaviest[1:]
	return top, top.Rows >= heavyRows && float64(top.Rows) >= heavyShare*float64(census.Rows) &&
		top.Rows*int64(len(others)) >= heavyRatio*sumOf(others)
}

// unit says what a count of these rows counts, since a group may stand for any number of a table's.
func (f flow) unit() string {
	if f.groupsOf != "" {
		return "groups by " + f.groupsOf
	}
	return "rows"
}

func shareOf(key stage.KeyCount, census *stage.Census, f flow) string {
	return fmt.Sprintf("%s of %s %s (%s)", count(key.Rows), count(census.Rows), f.unit(), percent(key.Rows, census.Rows))
}

// tooFew reports a heavy key that is too small to matter. If it counts groups, it says nothing of the table's rows either.
func (a *analysis) tooFew(s *step, f flow, key stage.KeyCount, finding string) bool {
	if key.Rows < manyRows && f.groupsOf == "" {
		a.note(s, harmlessSkew, finding+" That is too few to hold anything up.")
	}
	return key.Rows < manyRows
}

// adviseOfReducers is for skew that the cores here share, and that a cluster gives to one reducer.
func (a *analysis) adviseOfReducers(s *step, reducers int, finding string, fix Fix) {
	if reducers > 1 {
		a.advise(s, skew, finding+fmt.Sprintf(" On a cluster one of the %d reducers gets them all. On one machine the cores share them.", reducers), fix)
		return
	}
	finding += " The cores share them, and a cluster would have just one reducer for this much data."
	if remedy := strings.TrimSpace(strings.Join(fix.Statements, " ") + " " + fix.Clause); remedy != "" {
		finding += " With more, this would spread them: " + remedy
	}
	a.note(s, harmlessSkew, finding)
}

// heavyKey finds the heaviest key of any side.
func (j *join) heavyKey() (side int, key stage.KeyCount, found bool) {
	for i, s := range j.sides {
		if heavy, ok := heavyKey(s.census); ok && heavy.Rows > key.Rows && heavyShare*float64(j.in) <= 2*float64(heavy.Rows) {
			side, key, found = i, heavy, true
		}
	}
	return side, key, found
}

func (j *join) skewFinding(side int, key stage.KeyCount) string {
	s := j.sides[side]
	return fmt.Sprintf("In the %s, %s has %s.", j.text, is(s.operands(), key.Values, false), shareOf(key, s.census, s.flow))
}

func (a *analysis) judgeMapJoinSkew(j *join, heldBytes int64) {
	side, key, ok := j.heavyKey()
	if !ok || side > 0 || j.sides[side].groupsOf != "" {
		return
	}
	finding := j.skewFinding(side, key) + " It ran as a map join, which sends no row to a reducer."
	if heldBytes > hiveMapJoinBytes && !settings.OnCluster(a.Settings) {
		finding += fmt.Sprintf(" Hive would not hold %s, and one reducer would get them all: set %s=false to see what helps then.",
			j.sides[1].title(), settings.AutoConvertJoin.Name)
	}
	a.note(j.step, harmlessSkew, finding)
}

func (a *analysis) judgeJoinSkew(j *join) {
	side, key, ok := j.heavyKey()
	if ok && !a.tooFew(j.step, j.sides[side].flow, key, j.skewFinding(side, key)) {
		a.adviseOfReducers(j.step, j.reducers, j.skewFinding(side, key), a.joinSkewFix(j, side, key))
	}
}

func (a *analysis) joinSkewFix(j *join, side int, key stage.KeyCount) Fix {
	s, kind := j.sides[side], j.joinOf(side).Kind
	k := j.unmatchedNull(key)
	if k >= 0 && isWritten(kind) {
		if kept := kind == logical.FullJoin || kind != logical.InnerJoin && (side == 0) == (kind == logical.LeftJoin); !kept {
			return rewrite("NULL matches nothing, so drop those rows first. Add to the join's condition:",
				phrasef("and %s is not null", s.operands()[k]))
		}
		other := j.sides[1-min(side, 1)]
		return rewrite(fmt.Sprintf("NULL matches nothing, so any reducer will do for those rows. Write in place of %s:", j.equality(max(side, 1), k)),
			phrasef("coalesce(%s, concat('null_', rand())) = %s", s.asText(s.keys[k]), other.asText(other.keys[k])))
	}
	if kind == logical.InnerJoin && side == 0 {
		return Fix{
			How:        "Give the heavy keys to a map join:",
			Statements: append(a.ensure(settings.SkewJoin), set(settings.SkewJoinKey.Name, key.Rows/2)),
		}
	}
	isStored := func(e *eval.Expr) bool {
		return e.Kind == eval.ColumnKind && catalog.ColumnIndex(s.tables[0].Table.Columns, s.columns[e.Column].stored) >= 0
	}
	if s.scanned == nil || isFile(s.tables[0].Table) || !lists.All(s.keys, isStored) || k >= 0 {
		return Fix{How: "Join the rows of that key apart from the others, and put the two results together with UNION ALL."}
	}
	values := joined(lists.Map(key.Values, func(v vector.Value) phrase { return literal(vector.StringValue(v.String())) }), ", ")
	if len(key.Values) > 1 {
		values = phrasef("(%s)", values)
	}
	declare := phrasef("alter table %s skewed by (%s) on (%s);", tableName(s.tables[0].Table),
		joined(lists.Map(s.keys, func(e *eval.Expr) phrase { return name(s.columns[e.Column].stored) }), ", "), values)
	return Fix{How: "Declare the key, so that a map join takes it:", Statements: append([]string{declare.text}, a.ensure(settings.SkewJoinCompileTime)...)}
}

func (c columns) asText(e *eval.Expr) phrase {
	if e.Type.IsText() {
		return c.operand(e)
	}
	return phrasef("cast(%s as string)", c.spell(e))
}

// judgeDistribution finds a heavy key of DISTRIBUTE BY, or of a table's buckets.
func (a *analysis) judgeDistribution(s *step, in sent, shuffle *stage.Shuffle, by []*eval.Expr) {
	key, ok := heavyKey(in.Keys)
	if !ok || shuffle.Reducers == 1 {
		return
	}
	finding := fmt.Sprintf("%s has %s.", is(lists.Map(by, in.operand), key.Values, false), shareOf(key, in.Keys, in.flow))
	switch {
	case a.tooFew(s, in.flow, key, finding):
	case shuffle.Reason == stage.FromQuery:
		a.note(s, skew, finding+" They all go to one bucket. Only other bucket columns would spread them.")
	default:
		a.advise(s, skew, finding+fmt.Sprintf(" One of the %d reducers gets them all.", shuffle.Reducers),
			rewrite("If the rows of one key need not meet, spread them:",
				phrasef("distribute by %s, floor(rand() * %s)", in.list(by), exact(fmt.Sprint(10*shuffle.Reducers)))))
	}
}
