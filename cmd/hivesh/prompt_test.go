package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (term *terminal) file(name string) string {
	term.Helper()
	text, err := os.ReadFile(filepath.Join(term.home, name))
	if err != nil {
		term.Fatal(err)
	}
	return string(text)
}

const createNumbers = "create table t as select posexplode(split(space(1199), ' ')) as (n, blank);\r"

func TestPromptGivesOneLine(t *testing.T) {
	t.Parallel()
	term := startTerminal(t, t.TempDir(), "NO_COLOR=1")
	printed := term.run(createNumbers, `1,200 rows written \(`) +
		term.run("select max(n) m from t;\r", `│ +m │\s+│ +int │.*\n1 row, 1,200 read \(`) +
		term.run("create table u (x int);\r", `OK \(`)
	if strings.Contains(printed, "Job") || strings.Contains(printed, "Moving data") {
		t.Errorf("the job log is in %q", printed)
	}
	term.run("set hivesh.prompt.log=true; select max(n) from t;\r", "Total jobs = 1.*OK.*Time taken: .* Fetched: 1 row")
	term.run("help explode\r", `explode\(.*Example`)
	term.run("help hive.map.aggr;\r", "Its default is true")
	term.run("help json\r", "get_json_object .*json_tuple")
	term.run("help explodde\r", "Did you mean explode")
	term.run("history max(n) m\r", ` 2  select max\(n\) m from t;`)
	term.leave(ctrlD)
}

func TestPromptSendsAResultToAFile(t *testing.T) {
	t.Parallel()
	term := startTerminal(t, t.TempDir(), "NO_COLOR=1")
	const name = "$(touch x) `y`.csv"
	term.run("output '"+name+"'\r", "as csv")
	term.run("select 1 n union all select assert_true(false);\r", "FAILED")
	if left, _ := os.ReadDir(term.home); len(left) != 1 {
		t.Errorf("a failure left %v beside .hivesh", left)
	}
	term.run("select 1 n, 'a,b' s;\r", "1 row written to")
	term.run("select 6 * 7;\r", "│ +42 │")
	term.run("output '"+name+"' json\r", "exists")
	if got := term.file(name); got != "n,s\n1,\"a,b\"\n" {
		t.Errorf("got %q", got)
	}
	term.run("output overwrite '"+name+"' jsonl; select 2 n;\r", "1 row written to")
	if got := term.file(name); got != "{\"n\":2}\n" {
		t.Errorf("got %q", got)
	}
	term.run("output rows.xls\r", "name one of these formats")
	term.run("output missing/rows.csv\r", "cannot write missing/rows.csv: no such file")
	term.leave(ctrlD)
}

func TestPromptSendsAResultToATypedFile(t *testing.T) {
	t.Parallel()
	term := startTerminal(t, t.TempDir(), "NO_COLOR=1")
	term.run(createNumbers, done)
	for _, format := range []string{"parquet", "orc", "avro"} {
		file := "rows." + format
		term.run("output "+file+"\r", "as "+format)
		term.run("select interval 1 day;\r", "cannot hold the type interval_day_time")
		term.run("select a.*, b.*, 1.50 a_n, named_struct('x', null) s, null z from t a join t b on a.n = b.n;\r", "1,200 rows written to")
		term.run("describe '"+file+"';\r",
			`a_n +│ int .*a_blank +│ string .*b_n +│ int .*a_n_1 +│ decimal\(\d,\d\) .*s +│ struct<x:string> .*z +│ string `)
		term.run("select sum(a_n + b_n), sum(a_n_1), count(s.x), count(z) from '"+file+"';\r", `│ +1438800 │ +1800.0+ │ +0 │ +0 │`)

		term.run("output overwrite "+file+"; describe t;\r", "2 rows written to")
		term.run("select concat(col_name, '|', data_type) c from '"+file+"';\r", `│ n\|int +│`)
		term.run("output overwrite "+file+"; select n from t where n < 0;\r", "0 rows written to")
		term.run("select count(n) from '"+file+"';\r", `│ +0 │`)
	}
	term.run("output names.csv; select 1 n, 2 n, 3 n_1;\r", "1 row written to")
	if got := term.file("names.csv"); got != "n,n_2,n_1\n1,2,3\n" {
		t.Errorf("got %q", got)
	}
	term.leave(ctrlD)
}

func TestPromptPagesWhatDoesNotFit(t *testing.T) {
	t.Parallel()
	term := startTerminal(t, t.TempDir(), "NO_COLOR=1", "PAGER=head -n 2000 >paged")
	term.run(createNumbers, done)
	term.run("select n from t limit 3;\r", "│ +2 │")
	term.run("select n from t;\r", `1,200 rows`)
	if got := term.file("paged"); strings.Count(got, "\n") != 1205 {
		t.Errorf("the pager got %q", got)
	}
	term.run("select repeat('$(x)', 25) from t limit 2;\r", `2 rows`)
	if got := term.file("paged"); strings.Count(got, "$(x)") != 50 {
		t.Errorf("the pager got %q", got)
	}
	term.run("set hivesh.output.format=csv; select a.n, b.n from t a, t b;\r", "Stopped, since the pager was left")
	term.run("set hivesh.prompt.pager=false; select n from t;\r", `\n1199\r\n1,200 rows`)
	term.leave(ctrlD)

	term = startTerminal(t, term.home, "PAGER=no-such-pager")
	term.run("select n from t;\r", "cannot run the pager no-such-pager")
	term.leave(ctrlD)
}

func TestPromptEditsElsewhere(t *testing.T) {
	t.Parallel()
	term := startTerminal(t, t.TempDir(), "NO_COLOR=1", `EDITOR=f() { ! grep -q keep "$1" && sed s/6/7/ "$1" >new && cat new >"$1"; }; f`)
	term.send("select 6 * 8, '$(touch x)'\x18\x05", `select 7 \* 8`)
	term.run(";\r", `│ +56 │ \$\(touch x\) │`)
	term.run("select 6 * 9;\r", "│ +54 │")
	term.send("edit\r", `hive> select 7 \* 9;`)
	term.run("\r", "│ +63 │")
	term.send("select 'keep'\x18\x05", "nothing was changed.*hive> select 'keep'")
	term.run(ctrlC, `\^C`)
	term.run("edit 99\r", "99 is none")
	term.leave(ctrlD)
}

func TestPromptIgnoresUnboundKeys(t *testing.T) {
	t.Parallel()
	term := startTerminal(t, t.TempDir(), "NO_COLOR=1")
	const home, end, del = "\x1b[1~", "\x1b[4~", "\x1b[3~"
	term.send(del+"\x00xselect\x0f\x11\x16 \x18\x1c6\x1d\x1e\x1f"+home+del+end+" * 7", `hive> select 6 \* 7`)
	// No shell controls this terminal's jobs, so nothing could resume the process.
	term.send("\x1a", `\^Z.*hive> select 6 \* 7`)
	term.run(";\r", "│ +42 │")
	term.leave(ctrlD)
}
