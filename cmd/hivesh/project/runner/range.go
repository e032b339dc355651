package runner

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// mostValues bounds the values of one range.
const mostValues = 10_000

// Range is a variable and the values for which the scripts run in turn. The zero value runs them once.
type Range struct {
	Name   string
	Values []string
}

// ParseRange reads NAME=FIRST..LAST, or several such ranges and single values with commas between them.
func ParseRange(text string) (r Range, _ error) {
	name, list, _ := strings.Cut(text, "=")
	if r.Name = strings.TrimSpace(name); r.Name == "" || strings.ContainsAny(text, ";\r\n") {
		return r, fmt.Errorf("--for takes NAME=FIRST..LAST, such as dt=2024-03-01..2024-03-30, not %q", text)
	}
	seen := map[string]bool{}
	for part := range strings.SplitSeq(list, ",") {
		first, last, isRange := strings.Cut(part, "..")
		values, err := []string{strings.TrimSpace(first)}, error(nil)
		if isRange {
			values, err = between(strings.TrimSpace(first), strings.TrimSpace(last))
		}
		if err != nil {
			return r, fmt.Errorf("--for %s: %w", text, err)
		}
		for _, value := range values {
			if value == "" || seen[value] {
				return r, fmt.Errorf("--for %s: a value is missing, or is there twice", text)
			}
			seen[value], r.Values = true, append(r.Values, value)
		}
		if len(r.Values) > mostValues {
			return r, fmt.Errorf("--for %s: there are more than %d values", text, mostValues)
		}
	}
	return r, nil
}

// between lists days, months, hours or numbers, spelt as the first is. It stops once it has too many.
func between(first, last string) (values []string, _ error) {
	for _, unit := range []struct {
		layout              string
		months, days, hours int
	}{
		{"2006-01-02", 0, 1, 0}, {"20060102", 0, 1, 0}, {"2006/01/02", 0, 1, 0}, {"2006_01_02", 0, 1, 0}, {"2006.01.02", 0, 1, 0},
		{"2006-01", 1, 0, 0}, {"200601", 1, 0, 0}, {"2006-01-02-15", 0, 0, 1}, {"2006010215", 0, 0, 1},
	} {
		at, err := time.Parse(unit.layout, first)
		if err != nil {
			continue
		}
		end, err := time.Parse(unit.layout, last)
		if err != nil {
			return nil, fmt.Errorf("%s is no date that is spelt like %s", last, first)
		}
		for ; !at.After(end) && len(values) <= mostValues; at = at.AddDate(0, unit.months, unit.days).Add(time.Duration(unit.hours) * time.Hour) {
			values = append(values, at.Format(unit.layout))
		}
		return values, inOrder(values, first, last)
	}
	const mostDigits = 5 // a longer number is more likely a mistyped date
	n, err := strconv.Atoi(first)
	end, endErr := strconv.Atoi(last)
	if err != nil || endErr != nil || max(len(first), len(last)) > mostDigits {
		return nil, fmt.Errorf("%s..%s is no range of dates, such as 2024-03-01..2024-03-30, or of small numbers", first, last)
	}
	for ; n <= end; n++ {
		values = append(values, fmt.Sprintf("%0*d", len(first), n))
	}
	return values, inOrder(values, first, last)
}

func inOrder(values []string, first, last string) error {
	if len(values) == 0 {
		return fmt.Errorf("%s comes after %s", first, last)
	}
	return nil
}

// Other is a value to compare the first with: the last or, if there is only one, a text that differs from it.
func (r Range) Other() string {
	if len(r.Values) == 1 {
		return r.Values[0] + "0"
	}
	return r.Values[len(r.Values)-1]
}
