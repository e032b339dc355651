package session_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/plan/explain/analysis"
	"github.com/hivesh/hivesh/plan/plantest"
	"github.com/hivesh/hivesh/plan/stage"
)

// shopTables has 60,000 visits. Two in five are a robot's, two in five have no member, and one in a hundred has no sku.
const shopTables = `
set hive.exec.dynamic.partition.mode=nonstrict;
create table visits stored as orc as
select i id, if(i % 5 < 2, 7, i % 3001) user_id, if(i % 5 < 2, null, i % 3001) member_id, if(i % 100 = 0, 'n/a', concat('s', i % 2000)) sku,
  if(i % 5 < 2, concat('x', i), cast(i % 3001 as string)) ref, i % 997 amount, i % 50 shop_id,
  case when i % 100 < 22 then 'US' else concat('c', i % 17) end country, concat('2024-01-', 10 + i div 5000) day
from (select posexplode(split(space(59999), ' ')) as (i, blank)) t;
create table users stored as orc as select id, concat('u', id) name, if(id = 7, 'robot', concat('t', id % 4)) tier from visits where id < 3001;
create table items stored as orc as select if(id < 2000, concat('s', id), 'n/a') sku, amount price from visits where id < 2900;
create table stock stored as orc as select id % 10 shelf, id % 50 shop_id, amount from visits where id < 1500;
create table logs (id int, seen string, amount int) partitioned by (day string);
insert into logs partition (day) select id, concat(day, ' 12:00:00'), amount, day from visits;
create table piles (id int) partitioned by (day string);
set mapreduce.job.reduces=12;
create table crumbs as select id, amount from visits where id < 120 distribute by id;
insert into piles partition (day='mon') select id from crumbs distribute by id;
insert into piles partition (day='tue') select id from crumbs distribute by id;`

type findings struct {
	Advice []analysis.Finding `json:"ADVICE"`
	Notes  []analysis.Finding `json:"NOTES"`
}

// findings leaves out the only advice that goes by the clock.
func (u *tuner) findings(query string) (found findings) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.run("explain analyze summary formatted " + query)[0]), &found); err != nil {
		u.t.Fatal(err)
	}
	found.Advice = slices.DeleteFunc(found.Advice, func(f analysis.Finding) bool { return f.Kind == "costly expression" })
	return found
}

func said(findings []analysis.Finding) (text string) {
	for _, f := range findings {
		text += f.Kind + ": " + f.Text
		for _, fix := range f.Fixes {
			text += " => " + strings.TrimSpace(strings.Join(fix.Statements, " ")+" "+fix.Clause)
		}
		text += "\n"
	}
	return text
}

// The work that a fix must at least halve: the largest number that the pattern finds in the measured plan.
const (
	anyOperator     = `Actual: rows: (\d+)`
	rowsOfScan      = `Actual: rows: (\d+) time: \S+ ms\n +Read:`
	rowsOfWindow    = `(?s)PTF Operator.*?Actual: rows: (\d+)`
	rowsToReducers  = `Actual: rows: (\d+) time: \S+ ms\n +Rows per reducer:`
	rowsShuffled    = `Rows shuffled: (\d+)`
	fullestReducer  = `\d{6} #+ +(\d+)`
	fullestOfJoin   = `ms\n +Rows per reducer:\n(?: +\d{6} .*\n)*? +\d{6} #{30} (\d+)`
	heaviestKeyRows = `Heaviest keys:\n.* rows: (\d+)`
	filesRead       = `Read: files: (\d+)`
)

func (u *tuner) work(pattern, query string) (most int) {
	u.t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(u.analysis(query), -1) {
		n, _ := strconv.Atoi(match[1])
		most = max(most, n)
	}
	return most
}

const (
	shuffled = "hive.auto.convert.join=false "
	// large makes every table too large for a map join, on a cluster of eight reducers.
	large = shuffled + "mapreduce.job.reduces=8 "
)

// paste is how a fix is taken up: its clause goes in place of the %s of a query, which gives the same rows unless it changes them.
type paste struct {
	query, work string
	changes     bool
}

func TestEachLineOfAdviceHelps(t *testing.T) {
	u := newTuner(t)
	u.run(shopTables)
	const others = "(select id, name from users group by id, name) u" // which Hive could hold only once it knew its size
	for _, c := range []struct {
		name, settings, query, advice string
		pastes                        []paste
	}{
		{"one key multiplies", "", "select max(v.amount * i.price) from visits v join items i on v.sku = i.sku",
			`^multiplying join: The join of visits v and items i on v.sku = i.sku took 62,900 rows and gave 599,400 pairs. ` +
				`The key v.sku = 'n/a' pairs 600 rows of visits v with 900 rows of items i, which makes 540,000. => and v.sku <> 'n/a' => \(select`,
			[]paste{
				{"select max(v.amount * i.price) from visits v join items i on v.sku = i.sku %s", anyOperator, true},
				{"select max(v.amount * i.price) from visits v join %s on v.sku = i.sku", anyOperator, true},
			}},
		{"one key multiplies in reducers, under a subquery's names", shuffled,
			"select max(a * price) from (select sku code, amount a from visits) x left join items on code = sku",
			`^multiplying join: The left join of visits x and items on x.code = items.sku .* => and x.code <> 'n/a' => \(select`,
			[]paste{
				{"select max(a * price) from (select sku code, amount a from visits) x left join items on code = sku %s", anyOperator, true},
				{"select max(a * price) from (select sku code, amount a from visits) x left join %s on code = sku", anyOperator, true},
			}},
		{"a key is missing", "", "select max(a.amount * b.amount) from stock a join stock b on a.shelf = b.shelf",
			`^multiplying join: .* Its keys repeat on both sides.* => and a.shop_id = b.shop_id => \(select shelf, max\(amount\)`,
			[]paste{
				{"select max(a.amount * b.amount) from stock a join stock b on a.shelf = b.shelf %s", anyOperator, true},
				{"select max(a.amount * b.amount) from %s join stock b on a.shelf = b.shelf", anyOperator, true},
			}},
		{"no condition", "", "select max(v.amount * u.id) from visits v, users u where v.id < 500 and u.id < 400",
			`^cross product: .* gave 200,000 rows .* => (v.user_id = u.id|u.id = v.user_id)\n`,
			[]paste{{"select max(v.amount * u.id) from visits v join users u on %s where v.id < 500 and u.id < 400", anyOperator, true}}},
		{"NULL keys of an outer join", large, "select v.id, name from visits v left join " + others + " on v.member_id = u.id",
			`^skew: .* v.member_id is null has 24,000 of 60,000 rows \(40%\).* => coalesce\(cast\(v.member_id as string\), concat\('null_', rand\(\)\)\)`,
			[]paste{{"select v.id, name from visits v left join " + others + " on %s", fullestOfJoin, false}}},
		{"a heavy key of an inner join", large, "select v.id, name from visits v join " + others + " on v.user_id = u.id",
			`^skew: .* v.user_id = 7 has 24,012 of 60,000 rows .* => set hive.optimize.skewjoin=true; set hive.skewjoin.key=12006;`,
			[]paste{{work: fullestOfJoin}}},
		{"a heavy key of an outer join", large, "select v.id, name from visits v left join " + others + " on v.user_id = u.id",
			`^skew: .* => alter table default.visits skewed by \(user_id\) on \('7'\); set hive.optimize.skewjoin.compiletime=true;`,
			[]paste{{work: fullestOfJoin}}},
		{"a string against a number", large, "select v.id, name from visits v left join users u on v.ref = u.id",
			`^keys of different types: v.ref is string and u.id is int.* It has 24,000 of 60,000 rows .* => v.ref = cast\(u.id as string\)\n`,
			[]paste{{"select v.id, name from visits v left join users u on %s", fullestOfJoin, false}}},
		{"map joins are off", shuffled, "select v.id, name from visits v join users u on v.user_id = u.id",
			`^missed map join: .* though users u is only .* v.user_id = 7 has .* => set hive.auto.convert.join=true;\n`, []paste{{work: rowsToReducers}}},
		{"their threshold is low", "hive.mapjoin.smalltable.filesize=10", "select v.id, name from visits v join users u on v.id = u.id",
			`^missed map join: .* => set hive.mapjoin.smalltable.filesize=25000000;\n`, []paste{{work: rowsToReducers}}},
		{"a distinct count of a heavy key", large, "select user_id, count(distinct id) from visits group by user_id",
			`^skew: .* user_id = 7 has .* count\(distinct id\).* => set hive.groupby.skewindata=true;`, []paste{{work: fullestReducer}}},
		{"mappers give up aggregating", large + "hive.groupby.mapaggr.checkinterval=1000",
			"select if(id % 5 < 2, null, id), sum(amount) from visits group by if(id % 5 < 2, null, id)",
			`^skew: .* is null has 24,000 .* gave up .* => set hive.groupby.skewindata=true;`, []paste{{work: fullestReducer}}},
		{"mappers do not aggregate", "hive.map.aggr=false", "select user_id, sum(amount) from visits group by user_id",
			`^no map-side aggregation: .* user_id = 7 has .* => set hive.map.aggr=true;`, []paste{{work: rowsShuffled}}},
		{"a heavy key of DISTRIBUTE BY", large, "select id, user_id from visits distribute by user_id",
			`^skew: user_id = 7 has .* => distribute by user_id, floor`, []paste{{"select id, user_id from visits %s", fullestReducer, false}}},
		{"a rank of all rows", "", "select id, rank() over (order by amount desc) from visits",
			`^window with no PARTITION BY: rank\(\) over \(order by amount desc\) makes one partition of all 60,000 rows.* => qualify .* => over \(partition by user_id `,
			[]paste{
				{"select id, rank() over (order by amount desc) from visits %s", rowsOfWindow, true},
				{"select id, rank() %s from visits", heaviestKeyRows, true},
			}},
		{"a total beside each row", "", "select id, amount / sum(amount) over () from visits where amount > 5",
			`^window with no PARTITION BY: .* => cross join \(select sum\(amount\) as total_sum from default.visits where amount > 5\) totals`,
			[]paste{
				{"select id, amount / total_sum from visits %s where amount > 5", rowsOfWindow, false},
				{"select id, amount / sum(amount) %s from visits where amount > 5", heaviestKeyRows, true},
			}},
		{"a heavy partition of a window", "", "select id, lag(id) over (partition by if(id % 10 > 0, null, id) order by id) from visits",
			`^skew: .* is null has 54,000 of 60,000 rows`,
			[]paste{{"select id, lag(id) over (partition by if(id %% 10 > 0, null, id) order by id) from visits where true %s", rowsOfWindow, true}}},
		{"a filter that partitions could serve", "", "select sum(amount) from logs where seen like '2024-01-13%'",
			`^missing partition filter: .* 12 partitions of logs.* => and day = '2024-01-13'\n`,
			[]paste{{"select sum(amount) from logs where seen like '2024-01-13%%' %s", rowsOfScan, false}}},
		{"UNION of rows that differ", "", "select id from visits union select -1 - id from users",
			`^needless distinct: .* 63,001 rows`, []paste{{"select id from visits %s select -1 - id from users", rowsShuffled, false}}},
		{"small files", "", "select sum(id) from crumbs", `^small files: .* 12 files of crumbs`, []paste{{work: filesRead}}},
		{"small files of a partition", "hive.merge.mapfiles=false", "select sum(id) from piles where day = 'mon'",
			`^small files: .* from default.piles where day = 'mon';`, []paste{{work: filesRead}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			u.t = t
			u.reset(c.settings)
			advice := u.findings(c.query).Advice
			if !regexp.MustCompile(c.advice).MatchString(said(advice)) || len(advice) != 1 || len(advice[0].Fixes) != len(c.pastes) {
				t.Fatalf("want one piece of advice with %d fixes, matching %s\ngot %s", len(c.pastes), c.advice, said(advice))
			}
			for i, fix := range advice[0].Fixes {
				p, query := c.pastes[i], c.query
				u.reset(c.settings)
				rows, before := u.sorted(query), u.work(p.work, query)
				if before == 0 { // rows that no key divides have no heaviest one
					before = u.work(anyOperator, query)
				}
				if u.run(strings.Join(fix.Statements, "\n")); fix.Clause != "" {
					query = fmt.Sprintf(p.query, fix.Clause)
				}
				if after := u.work(p.work, query); 2*after > before {
					t.Errorf("%+v took the work only from %d to %d", fix, before, after)
				}
				if !p.changes && !slices.Equal(u.sorted(query), rows) {
					t.Errorf("%+v changed the rows", fix)
				}
			}
		})
	}
}

func TestHealthyQueriesGetNoAdvice(t *testing.T) {
	u := newTuner(t)
	u.run(shopTables)
	for _, c := range []struct{ settings, query, notes string }{
		{"", "select * from visits where id = 5", `^$`},
		{large, "select country, count(*), avg(amount) from visits group by country", `^$`},
		{large, "select country, count(distinct user_id) from visits group by country", `^$`},
		{large, "select country, shop_id, sum(amount) from visits group by country, shop_id with rollup", `^$`},
		{"", "select v.id, u.name from visits v join users u on v.id = u.id", `^$`},
		{"", "select u.name, v.amount from users u left join visits v on v.shop_id = u.id", `^$`},
		{"", "select max(amount * n) from visits cross join (select explode(array(1, 2, 3, 4, 5, 6, 7)) n) days", `^$`},
		{"", "select count(*) from visits where amount > (select avg(amount) from visits)", `^$`},
		{"", "select count(*) from stock where shelf in (select shelf from stock where amount > 5)", `^$`},
		{"", "select count(*) from users u join users w on w.id between u.id and u.id + 2", `^$`},
		{"", "select id, sum(amount) over (partition by shop_id order by id) from visits", `^$`},
		{"", "select country, rank() over (order by sum(amount)) from visits group by country", `^$`},
		{"", "select * from (select id, row_number() over (order by amount) n from visits) t where n <= 10", `^$`},
		{"", "select id from visits order by amount limit 10", `^$`},
		{"", "select sku from visits union select sku from items", `^$`},
		{"", "select sum(amount) from logs where day >= '2024-01-18'", `^$`},
		{"", "select sum(amount) from logs where day >= '2024-01-14' and id = 59000", `^$`},
		{"", "select day, sum(amount) from logs group by day", `^$`},
		{"", "insert overwrite table logs partition (day='x') select id, sku, amount from visits", `^$`},
		{shuffled, "select count(*) from items i join items j on i.price = j.price", `^$`},

		{"", "select sum(amount) from logs where amount > 5", `^no partition filter: All 12 partitions of logs .* day = '2024-01-21'`},
		{"", "select lag(id) over (partition by if(id % 10 > 0, 'US', cast(shop_id as string)) order by id) from visits",
			`^skew: .* case when \(id % 10\) > 0 then 'US' else cast\(shop_id as string\) end = 'US' has 54,000`},
		{large, "select user_id, sum(amount) from visits group by user_id", `^harmless skew: .* user_id = 7 has 24,012 .* Mappers aggregate them`},
		{"", "select v.id, name from visits v left join users u on v.member_id = u.id", `^harmless skew: .* is null has 24,000 .* map join`},
		{"", "select user_id, count(distinct id) from visits group by user_id", `^harmless skew: .* set hive.groupby.skewindata=true;`},
		{large, "select sku, count(distinct price) from items group by sku", `^harmless skew: .* 'n/a' has 900 .* too few`},
		// Visits are grouped by user before the join. Most of those groups are not the robot's, though most visits are.
		{"hivesh.optimizer.min.input.size=0", "select tier = 'robot', count(*) from visits v join users u on v.user_id = u.id group by tier = 'robot'",
			`^harmless skew: In the grouping by v.user_id, v.user_id = 7 has 24,012 of 60,000 rows[^\n]*\n$`},
	} {
		u.reset(c.settings)
		found := u.findings(c.query)
		if len(found.Advice) > 0 || !regexp.MustCompile(c.notes).MatchString(said(found.Notes)) {
			t.Errorf("%s: want no advice, and notes that match %s\ngot %s%s", c.query, c.notes, said(found.Advice), said(found.Notes))
		}
		if plan := u.analysis(c.query); regexp.MustCompile(`_col\d|KEY|VALUE|Join 0 to`).MatchString(plan) {
			t.Errorf("%s: the plan has names of its own:\n%s", c.query, plan)
		}
	}
}

func TestAdviceMendsBuckets(t *testing.T) {
	u := newTuner(t)
	u.run(tuningTables)
	if err := os.WriteFile(filepath.Join(u.warehouse, "db", "000000_0"), []byte("9\x01a\n2\x01b\n3\x01c\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	const query = "select id, name from fb join db on fb.k = db.k"
	rows, advice := u.sorted(query), u.findings(query).Advice
	if len(advice) != 1 || advice[0].Kind != "unused buckets" {
		t.Fatalf("got %s", said(advice))
	}
	u.run(strings.Join(advice[0].Fixes[0].Statements, "\n"))
	if plan := u.analysis(query); strings.Contains(plan, "ran as a map join") || !slices.Equal(u.sorted(query), rows) {
		t.Errorf("after %s the plan is\n%s", said(advice), plan)
	}
}

// The advice is a script, whatever the names and values in it.
func TestAdviceKeepsValuesAsText(t *testing.T) {
	u := newTuner(t)
	const odd = `'it\'s\; \u0024{x} \n-- \\'`
	u.run("create table `order` stored as orc as select " + odd + " `from`, i from (select posexplode(split(space(499), ' ')) as (i, b)) t")
	const query = "select count(a.i * `b c`.i) from `order` a join `order` `b c` on a.`from` = `b c`.`from`"
	_, advice, _ := strings.Cut(strings.Join(u.run("explain analyze summary "+query), "\n"), "ADVICE:")
	if rows := u.run(advice); len(rows) > 0 || !strings.Contains(advice, odd) {
		t.Errorf("running the advice gave %q:%s", rows, advice)
	}
	clause := u.findings(query).Advice[0].Fixes[0].Clause
	if got := u.run("set hivevar:x=1; " + query + " " + clause); !slices.Equal(got, []string{"0"}) {
		t.Errorf("%s left %q pairs", clause, got)
	}
}

// The times here are given, so that the test does not depend on the clock.
func TestAdviceOnACostlyFunction(t *testing.T) {
	const test = "cast(v as string) rlike '.*a+b'"
	advice := func(rows int64, function, reading time.Duration) []analysis.Finding {
		c := plantest.Parse(t, "select count(*) from l where "+test)
		plan, err := c.Stages()
		if err != nil {
			t.Fatal(err)
		}
		filter := stage.Cost{Time: function, Calls: map[string]stage.Calls{"rlike": {Rows: rows, Time: function}}}
		measures := stage.Measures{plan.Stages[0].Inputs[0].ID: {RowsRead: rows, Cost: stage.Cost{Time: reading}, Filter: filter}}
		return analysis.Of(analysis.Run{Bound: &bind.Statement{Plan: c.Plan}, Plan: plan, Measures: measures}).Advice
	}
	for why, none := range map[string][]analysis.Finding{
		"soon over": advice(1e4, 50*time.Millisecond, 0), "quick for each": advice(1e8, time.Second, 0), "a small share": advice(1e6, time.Second, time.Minute),
	} {
		if len(none) > 0 {
			t.Errorf("%s, and yet: %s", why, said(none))
		}
	}
	found := advice(1e6, 3*time.Second, time.Second)
	if !strings.Contains(said(found), "'.*a+b' took 75% of the time: 1,000,000 values, at 3µs each. => create table ") {
		t.Fatalf("got %s", said(found))
	}
	u := newTuner(t)
	u.run("create table l stored as orc as select explode(array('xaab', 'ba', 'x\\nab', null)) v;" + found[0].Fixes[0].Statements[0])
	if got, want := u.run("select computed from l_computed"), u.run("select "+test+" from l"); !slices.Equal(got, want) {
		t.Errorf("the stored values are %q, not %q", got, want)
	}
}
