package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const meaningTables = `create table t stored as orc as
select i, 2000000000 - i big, cast(i as double) d, cast(i / 7 as decimal(9,2)) price, if(i % 5 < 2, null, i) n, cast(null as int) absent
from (select posexplode(split(space(59999), ' ')) as (i, blank)) t`

func (u *tuner) firstClause(query string) string {
	u.t.Helper()
	advice := u.findings(query).Advice
	if len(advice) != 1 || advice[0].Fixes[0].Clause == "" {
		u.t.Fatalf("%s: want a clause, and got %s", query, said(advice))
	}
	return advice[0].Fixes[0].Clause
}

func TestAdviceKeepsTheConversionsThatMatter(t *testing.T) {
	u := newTuner(t)
	u.run(meaningTables)
	for written, want := range map[string]string{
		"sum(i)":                                  "sum(i)",
		"max(i / 2 + sqrt(i) * 1.5)":              "max((i / 2) + (sqrt(i) * 1.5))",
		"max(if(price > 5, d, 0))":                "max(case when price > 5 then d else 0 end)",
		"max(if(d > -1, d, null))":                "max(case when d > -1 then d else null end)",
		"sum(cast(big as bigint) * i)":            "sum(cast(big as bigint) * cast(i as bigint))",
		"max(big * 1000L)":                        "max(cast(big as bigint) * cast(1000 as bigint))",
		"max(i * 0.1D)":                           "max(cast(i as double) * cast(0.1 as double))",
		"max(cast(i as double))":                  "max(cast(i as double))",
		"max(cast(cast(i as double) as string))":  "max(cast(cast(i as double) as string))",
		"max(if(i > 5, cast(i as double), null))": "max(case when i > 5 then cast(i as double) else null end)",
	} {
		query := "select " + written + " over () from t"
		clause := u.firstClause(query)
		if !strings.Contains(clause, "(select "+want+" as ") {
			t.Errorf("%s became %s", written, clause)
		}
		if got, want := u.run("select totals.* from t "+clause+" limit 1"), u.run(query+" limit 1"); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, and %s gives %q", written, want, clause, got)
		}
	}
}

func TestAdviceKeepsThePlaceOfNulls(t *testing.T) {
	u := newTuner(t)
	u.run(meaningTables)
	for _, c := range []struct{ settings, order string }{
		{"", "n"}, {"", "n desc"}, {"", "n nulls last"}, {"", "n desc nulls first"},
		{"hivesh.hive.version=4", "n"}, {"hivesh.hive.version=4", "n nulls first"}, {"hivesh.hive.version=4", "n desc nulls last"},
	} {
		u.reset(c.settings)
		rank := "rank() over (order by " + c.order + ")"
		if got := u.firstClause("select " + rank + " from t"); got != "qualify "+rank+" <= 100" {
			t.Errorf("with %q, %s became %s", c.settings, rank, got)
		}
	}
}

func TestSpreadingNullKeysKeepsTheMatches(t *testing.T) {
	u := newTuner(t)
	u.run(meaningTables)
	u.reset(large)
	const join = "select count(b.i) from t a left join t b on %s"
	for _, c := range []struct{ kept, replaced string }{{"", "a.n = b.d"}, {"a.absent <=> b.absent and ", "a.n = b.i"}} {
		query := fmt.Sprintf(join, c.kept+c.replaced)
		clause := u.firstClause(query)
		if got, want := u.run(fmt.Sprintf(join, c.kept+clause)), u.run(query); !slices.Equal(got, want) {
			t.Errorf("%s has %q matches, and %s has %q", c.replaced, want, clause, got)
		}
	}
}
