package metaserver

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var sampleKeys = partitionKeys{
	keys: []catalog.Column{
		{Name: "ds", Type: types.Date}, {Name: "hr", Type: types.Int}, {Name: "kind", Type: types.String},
		{Name: "b", Type: types.BigInt}, {Name: "s", Type: types.SmallInt}, {Name: "t", Type: types.TinyInt},
		{Name: "o", Type: types.Boolean}, {Name: "v", Type: types.Varchar(9)}, {Name: "c", Type: types.Char(3)},
		{Name: "d", Type: types.Decimal(38, 9)}, {Name: "d2", Type: types.Decimal(5, 0)},
		{Name: "f", Type: types.Float}, {Name: "g", Type: types.Double}, {Name: "ts", Type: types.Timestamp},
	},
	null: catalog.DefaultPartition, parsed: map[spelling]*vector.Vector{},
}

// chosenBy gives a letter for each of some partitions that passes, or the error.
func chosenBy(passes test, err error) (letters string) {
	if err != nil {
		return err.Error()
	}
	for i, values := range [][]string{
		{"2024-01-30", "9", "a/b", "5000000000", "300", "4", "true", "vé", "c", "1.50", "100", "0.1", "-2.4", "2024-01-31 10:20:30.123456789"},
		{"2024-1-31", "010", `it's (a+b)`, "2", "299", "4", "true", "vé", "c  ", "-12345678901234567890.12345679", "100", "0.1", "-2.5", "2024-02-01 09:05:07.0"},
		{"2024-02-01", "-3", "né", "2", "300", "4", "true", "v", "c", "-12345678901234567890.123456789", "100", "0.2", "0", "2024-02-01 10:00:00"},
		slices.Repeat([]string{catalog.DefaultPartition}, 14),
	} {
		if passes(values) {
			letters += string(rune('A' + i))
		}
	}
	return letters
}

func TestFilters(t *testing.T) {
	for filter, want := range map[string]string{
		``:                                        "ABCD",
		`ds = 2024-01-31`:                         "B",
		`DS >= date '2024-01-31' AND 10 > hr`:     "C",
		`hr = 10 or hr < -2 and kind != "x"`:      "BC",
		`(hr = 10 or hr < -2) and kind<>'né'`:     "B",
		`hr < 5000000000`:                         "ABC",
		`hr between 9 and 10 and ds < 2024-01-31`: "A",
		`hr not between 0 and 9`:                  "BC",
		`((hr) IN (9, -3))`:                       "AC",
		`hr not in (9, -3)`:                       "B",
		`kind like ".*(a+b).*"`:                   "B",
		`kind = "it's (a+b)"`:                     "B",
		`kind < 'b'`:                              "AD",
		`hr = '__HIVE_DEFAULT_PARTITION__'`:       "D",
		`n = 1`:                                   `Error parsing partition filter: "n" is not a partitioning key for the table`,
		`hr = `:                                   `Error parsing partition filter: "" is no string, number or date`,
		`hr ~ 1`:                                  `Error parsing partition filter: "~" is no comparison`,
		`(hr = 1`:                                 `Error parsing partition filter: ) is missing before ""`,
		`hr = 1 kind`:                             `Error parsing partition filter: kind is not expected`,
		strings.Repeat("(", 5000):                 `Error parsing partition filter: it is nested more than 1000 deep`,
	} {
		if got := chosenBy(sampleKeys.parseFilter(filter)); got != want {
			t.Errorf("%.50s gave %s, want %s", filter, got, want)
		}
	}
}

func TestExpressions(t *testing.T) {
	recorded, err := os.ReadFile("testdata/expressions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for number, line := range strings.Split(strings.TrimSpace(string(recorded)), "\n") {
		want, quoted, _ := strings.Cut(line, " ")
		if want == "#" {
			continue
		}
		data, err := strconv.Unquote(quoted)
		if got := chosenBy(sampleKeys.readExpression(data)); err != nil || got != strings.Replace(want, "-", errUnknown.Error(), 1) {
			t.Errorf("line %d gave %s (%v)", number+1, got, err)
		}
		for at := range len(data) {
			if passes, _ := sampleKeys.readExpression(data[:at]); passes != nil {
				t.Fatalf("line %d is read from its first %d bytes", number+1, at)
			}
			chosenBy(sampleKeys.readExpression(data[:at] + "\xff" + data[at+1:])) // it may mean something else, but may not panic
		}
	}
}
