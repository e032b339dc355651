package bind

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

type testCatalog map[string]*catalog.Table

func (c testCatalog) Table(name catalog.TableName) (*catalog.Table, error) { return c[name.Table], nil }
func (testCatalog) DatabaseNames() ([]string, error)                       { return nil, nil }
func (c testCatalog) TableNames(string) ([]string, error)                  { return slices.Sorted(maps.Keys(c)), nil }

func (testCatalog) Capabilities(*catalog.Table) logical.Capabilities { return logical.Capabilities{} }

func (c testCatalog) Directory(d *syntax.Directory) (catalog.Storage, error) {
	return catalog.Storage{Location: d.Path}, nil
}

func (c testCatalog) Script(t *syntax.Transform) (logical.Script, error) {
	return logical.Script{Command: t.Command}, nil
}

func columnsOf(list string) (columns []catalog.Column) {
	for entry := range strings.FieldsSeq(list) {
		name, spelling, _ := strings.Cut(entry, ":")
		t, err := types.Parse(spelling)
		if err != nil {
			panic(err)
		}
		columns = append(columns, catalog.Column{Name: name, Type: t})
	}
	return columns
}

func (c testCatalog) add(name, columns string) *catalog.Table {
	table := &catalog.Table{Name: catalog.TableName{Database: "default", Table: name}, Kind: catalog.Managed}
	table.Columns = columnsOf(columns)
	c[name] = table
	return table
}

func (c testCatalog) addView(name, columns, text string) {
	view := c.add(name, columns)
	view.Kind, view.ViewText = catalog.View, text
}

func newCatalog() testCatalog {
	c := testCatalog{}
	c.add("staff", "id:int name:string dept:int salary:bigint tags:array<string> home:struct<city:string>")
	c.add("depts", "dept:int name:string")
	c.add("visits", "id:int").PartitionKeys = columnsOf("day:date slot:int")
	c.addView("names", "who:string", "select name from staff")
	c.addView("stale", "dept:int floor:int name:string", "select * from depts")
	c.addView("ping", "x:int", "select x from pong")
	c.addView("pong", "x:int", "select x from ping")
	return c
}

// bindScript binds the last of its statements. Those before it are settings, as in "key=value; select 1".
func bindScript(c testCatalog, script string) (*Statement, error) {
	env := Env{Catalog: c, Database: "default", Settings: settings.Values{}}
	parts := strings.Split(script, "; ")
	for _, setting := range parts[:len(parts)-1] {
		key, value, _ := strings.Cut(setting, "=")
		env.Settings[key] = value
	}
	statement, err := syntax.Parse(parts[len(parts)-1])
	if err != nil {
		return nil, err
	}
	if insert, ok := statement.(*syntax.Insert); ok {
		return env.Insert(insert)
	}
	return env.Query(statement.(*syntax.Query))
}

func mustBind(t testing.TB, c testCatalog, script string) *logical.Plan {
	t.Helper()
	statement, err := bindScript(c, script)
	if err != nil {
		t.Fatalf("%.200s: %v", script, err)
	}
	return statement.Plan
}

func TestHeaders(t *testing.T) {
	for script, want := range map[string]string{
		"select * from depts":                                                                      "depts.dept:int depts.name:string",
		"select d.*, 1, d.NAME, Dept, 2 As X from depts d":                                         "d.dept:int d.name:string _c2:int d.name:string dept:int x:int",
		"select home.city, tags[0] from staff":                                                     "city:string _c1:string",
		"select * from (select 1, 1.50) q":                                                         "q._c0:int q._c1:decimal(2,1)",
		"select 1 + sum(id) over (), 2, rank() over () from staff":                                 "_c0:bigint _c1:int rank_window_1:int",
		"select name from (select * from depts a, depts b) q":                                      "name:string",
		"select sum(sum(id)) over () from staff":                                                   "_c0:bigint",
		"select * from names":                                                                      "names.who:string",
		"select dept from depts union all select salary from staff":                                "_u1.dept:bigint",
		"select * from depts a full join depts b using (name)":                                     "a.name:string a.dept:int b.dept:int",
		"select * from depts a left semi join staff using (dept)":                                  "a.dept:int a.name:string",
		"select * from (values (1, 'a'), (2.5, null)) v(n)":                                        "v.n:decimal(11,1) v.col2:string",
		"select posexplode(tags) from staff":                                                       "pos:int val:string",
		"hive.resultset.use.unique.column.names=false; select * from names":                        "who:string",
		"hive.support.quoted.identifiers=none; select `(dept)?+.+` from depts":                     "depts.name:string",
		"hive.autogen.columnalias.prefix.includefuncname=true; select max(d.dept), 1 from depts d": "max_d_dept_0:int _c1:int",
	} {
		var got []string
		for _, column := range mustBind(t, newCatalog(), script).Outputs[0].Columns {
			got = append(got, column.Name+":"+column.Type.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %s\nwant %s", script, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for script, want := range map[string]string{
		"select * from staf":                                           "10001]: Line 1:14 Table not found 'staf' | Did you mean staff?",
		"select salry from staff":                                      "10004]: Line 1:7 Invalid table alias or column reference 'salry': (possible column names are: id, name, dept, salary, tags, home) | Did you mean salary?",
		"select s.nme from staff s":                                    "Invalid column reference 'nme' | Did you mean name?",
		"select staff.id from staff s":                                 "10004]",
		"select x.* from staff":                                        "10009]",
		"select cuont(id) from staff":                                  "Did you mean count?",
		"select name from staff, depts":                                "Column name Found in more than One Tables/Subqueries | Write staff.name or depts.name.",
		"select 1 from staff, staff":                                   "10008]",
		"select a from (select id a, dept a from staff) q":             "10007]",
		"select id from staff left semi join depts d where d.dept = 1": "10004]",
		"select * from staff join depts using (id)":                    "USING needs it on both sides",
		"select dept, name from staff group by dept":                   "10025]: Line 1:13 Expression not in GROUP BY key 'name'",
		"select id, count(*) from staff group by 1":                    "unless you set hive.groupby.position.alias=true",
		"select id + 1 n from staff group by n":                        "GROUP BY cannot use an alias",
		"select dept from staff group by dept having id > 1":           "10025]",
		"select dept from staff group by dept having exists (select 1 from depts where depts.dept = id)": "10025]",
		"select id from staff having id > 1":                                                     "HAVING specified without GROUP BY",
		"select id from staff where max(id) > 1":                                                 "10128]",
		"select max(sum(id)) from staff":                                                         "10128]",
		"select sum(*) from staff":                                                               "only count takes *",
		"select id from staff group by id grouping sets (dept)":                                  "10213]",
		"select grouping(id) from staff group by rollup(dept)":                                   "not present in GROUP BY",
		"select grouping__id from staff":                                                         "10004]",
		"select id from staff order by 2":                                                        "10221]",
		"select distinct dept from staff order by id":                                            "With SELECT DISTINCT",
		"select dept from staff sort by id":                                                      "see only the select list",
		"select id from staff order by id sort by id":                                            "10049]",
		"hive.mapred.mode=strict; select id from staff order by id":                              "Order by-s without limit",
		"select 1 from staff where salary = name":                                                "Unsafe compares",
		"select rank() from staff":                                                               "10247]",
		"select id from staff where rank() over () = 1":                                          "QUALIFY",
		"select sum(id) over w from staff":                                                       "unknown source",
		"select sum(id) over a from staff window a as (b), b as (a)":                             "Cycle in Window references",
		"select sum(id) over (order by id, dept range 1 preceding) from staff":                   "only 1 Sort Key",
		"select sum(id) over (rows between 1 following and 1 preceding) from staff":              "Window range invalid",
		"select id, explode(tags) from staff":                                                    "10081]",
		"select explode(tags), id from staff":                                                    "10075]",
		"select 1 from staff lateral view explode(tags) t as a, b":                               "10083]",
		"select (select * from depts)":                                                           "must have one column",
		"select 1 from staff where id in (select * from depts)":                                  "10250]",
		"select 1 from staff left join depts on id in (select 1)":                                "10249]",
		"select 1 union all select 1, 2":                                                         "Schema of both sides of union should match",
		"select 1 union all select 'a'":                                                          "of type int on first table and type string on second",
		"with r as (select * from r) select * from r":                                            "cannot read itself",
		"select * from ping":                                                                     "cycle: default.ping -> default.pong -> default.ping",
		"select 1,\n2 from stale":                                                                "Line 2:7 Invalid column reference 'floor' in definition of VIEW default.stale",
		"select date '2024/01/01'":                                                               "Unable to convert date literal",
		"select 300Y":                                                                            "10029]",
		"select * from staff tablesample (bucket 1 out of 2)":                                    "10060]",
		"insert into names values ('a')":                                                         "10090]",
		"insert into depts select 1":                                                             "10044]",
		"insert into depts values (1, 'a'), (2)":                                                 "Row 2 of VALUES has 1 values",
		"insert into depts select tags, name from staff":                                         "Cannot convert column dept from array<string> to int",
		"insert into depts (nme) values ('a')":                                                   "Did you mean name?",
		"insert into visits partition (day, slot) select 1, '2024-01-01', 2":                     "10096]",
		"insert into visits partition (day, slot=1) select 1, 2":                                 "10094]",
		"insert into visits partition (day='soon', slot=1) select 1":                             "10248]",
		"insert into depts partition (day='x') select 1, 'a'":                                    "10098]",
		"from depts insert overwrite table depts select * insert overwrite table depts select *": "10087]",
	} {
		_, err := bindScript(newCatalog(), script)
		refusal, ok := errors.AsType[*diag.Error](err)
		if !ok || refusal.Kind != diag.Semantic || !strings.Contains(refusal.Error()+" | "+refusal.Hint, want) {
			t.Errorf("%s\n got %#v\nwant %s", script, err, want)
		}
	}
}

func TestStaticPartitionValuesAreNormalized(t *testing.T) {
	plan := mustBind(t, newCatalog(), "insert into visits partition (slot='07', day='2024-1-2') select 1")
	if got := plan.Outputs[0].Target.Static; !slices.Equal(got, []string{"2024-01-02", "7"}) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyCostlyRepeatedCTEsAreShared(t *testing.T) {
	const totals = "with a as (select dept, count(*) n from staff group by dept)"
	for script, want := range map[string]int{
		totals + " select * from a":                                          0,
		totals + " select * from a, a b":                                     1,
		totals + ", b as (select distinct n from a) select * from b, b c, a": 2,
		"with a as (select id from staff) select * from a, a b":              0,
	} {
		plan := mustBind(t, newCatalog(), script)
		if len(plan.Shares) != want {
			t.Errorf("%s: %d shares, want %d", script, len(plan.Shares), want)
		}
		for id, share := range plan.Shares {
			eachNode(share, func(node logical.Node) {
				if reader, ok := node.(*logical.ShareScan); ok && reader.ID >= id {
					t.Errorf("%s: share %d reads share %d", script, id, reader.ID)
				}
			})
		}
	}
}

func eachNode(node logical.Node, visit func(logical.Node)) {
	visit(node)
	for _, input := range node.Inputs() {
		eachNode(input, visit)
	}
}

func repeated(n int, separator string, part func(i int) string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, separator)
}

func TestDoublingCTEsStaySmall(t *testing.T) {
	const depth = 60
	chain := repeated(depth, ", ", func(i int) string {
		return fmt.Sprintf("c%d as (select x from c%d union all select x from c%[2]d)", i+1, i)
	})
	plan := mustBind(t, newCatalog(), fmt.Sprintf("with c0 as (select 1 x), %s select * from c%d", chain, depth))
	nodes := 0
	for _, root := range append(plan.Shares, plan.Outputs[0].Input) {
		eachNode(root, func(logical.Node) { nodes++ })
	}
	if nodes > 50*depth {
		t.Errorf("%d nodes", nodes)
	}
}

func TestViewExpansionIsBounded(t *testing.T) {
	for want, text := range map[string]string{
		"nested more than":            "select x from v%d",
		"once its views are expanded": "select x from v%d union all select x from v%[1]d",
	} {
		c, top := testCatalog{}, maxViewDepth+1
		if strings.Contains(text, "union") {
			top = 40
		}
		c.add("v0", "x:int")
		for i := range top {
			c.addView(fmt.Sprint("v", i+1), "x:int", fmt.Sprintf(text, i))
		}
		if _, err := bindScript(c, fmt.Sprint("select * from v", top)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkLargeStatements(b *testing.B) {
	c := newCatalog()
	wide := c.add("wide", "")
	for i := range 1000 {
		wide.Columns = append(wide.Columns, catalog.Column{Name: fmt.Sprint("c", i), Type: types.Int})
	}
	each := func(n int, separator, format string) string {
		return repeated(n, separator, func(i int) string { return fmt.Sprintf(format, i) })
	}
	for name, script := range map[string]string{
		"columns": "select " + each(1000, ",", "c%d+1, sum(c%[1]d)") + " from wide group by " + each(1000, ",", "c%d+1"),
		"union":   each(200, " union all ", "select * from staff where id = %d"),
		"in":      "select id from staff where id in (" + each(10_000, ",", "%d") + ")",
		"values":  "insert into depts values " + each(50_000, ",", "(-%d, 'n%[1]d')"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustBind(b, c, script)
			}
		})
	}
}
