package runner

import (
	"strings"
	"testing"
)

func TestRanges(t *testing.T) {
	for text, want := range map[string]string{
		"dt=2024-02-28..2024-03-01":    "2024-02-28 2024-02-29 2024-03-01",
		"dt=20231231..20240101":        "20231231 20240101",
		"month=2023-11..2024-01":       "2023-11 2023-12 2024-01",
		"month=202312..202401":         "202312 202401",
		"hour=2024030123..2024030201":  "2024030123 2024030200 2024030201",
		"hr=08..10":                    "08 09 10",
		"n=9..10, 12":                  "9 10 12",
		"region=us,eu":                 "us eu",
		"dt":                           "missing",
		"dt=20240230..20240301":        "no range",
		"dt=2024-03-01..20240302":      "spelt like",
		"dt=0001-01-01..9999-12-31":    "more than 10000",
		"dt=2024-03-01,2024-03-01":     "twice",
		"dt=2024-03-01;drop table any": "takes NAME=",
	} {
		r, err := ParseRange(text)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && strings.Join(r.Values, " ") != want {
			t.Errorf("%s gave %q and %v, want %s", text, r.Values, err, want)
		}
	}
}
