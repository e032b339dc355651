package sqltest

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/dlclark/regexp2/v2"
)

// outcome is what a step did.
type outcome struct {
	rows    []string
	failure string // what the shell printed for it, if it failed
}

// difference says how an outcome is not what the step expects, or is empty.
func (s *step) difference(got outcome) string {
	switch {
	case s.kind == fails && got.failure == "":
		return "it must fail, and did not"
	case s.kind == fails:
		first, _, _ := strings.Cut(got.failure, "\n")
		return missingMatch(s.expected, first)
	case got.failure != "":
		return strings.TrimSpace(got.failure)
	case s.kind == anyOutput:
		return ""
	case s.kind == matches:
		return missingMatch(s.expected, strings.Join(got.rows, "\n"))
	case s.kind != rowCount:
		return rowDifference(s.expected, got.rows, s.kind == anyOrder)
	case strings.TrimSpace(s.expected[0]) != strconv.Itoa(len(got.rows)):
		return fmt.Sprintf("want %s rows, got %d", s.expected[0], len(got.rows))
	}
	return ""
}

// accept makes an outcome's rows the expected ones, and reports whether the step is of a kind that allows it.
func (s *step) accept(got outcome) bool {
	switch {
	case got.failure != "" || s.kind == fails || s.kind == matches:
		return false
	case s.kind == rowCount:
		s.expected = []string{strconv.Itoa(len(got.rows))}
	case s.kind == nothing:
		s.kind, s.expected = anyOrder, got.rows
	default:
		s.expected = got.rows
	}
	return true
}

const matchTimeout = 10 * time.Second

func missingMatch(patterns []string, text string) string {
	for _, pattern := range patterns {
		re, err := regexp2.Compile(pattern, regexp2.Multiline)
		found := false
		if err == nil {
			re.MatchTimeout = matchTimeout
			found, err = re.MatchString(text)
		}
		if err != nil {
			return err.Error()
		}
		if !found {
			return "nothing matches " + pattern + " in:\n" + shortened(text)
		}
	}
	return ""
}

func rowDifference(want, got []string, unordered bool) string {
	if unordered {
		want, got = unmatched(want, got), unmatched(got, want)
	}
	if slices.EqualFunc(want, got, sameRow) {
		return ""
	}
	// Only the first differences are shown, so the rest need not be aligned.
	same := 0
	for same < min(len(want), len(got)) && sameRow(want[same], got[same]) {
		same++
	}
	lines := func(rows []string) string {
		rows = rows[max(same-3, 0):min(same+10*maxShownLines, len(rows))]
		return strings.Join(append(slices.Clip(rows), ""), "\n")
	}
	diff := udiff.Unified("want", "got", lines(want), lines(got))
	title := "the rows differ"
	if slices.EqualFunc(want, got, func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }) {
		title += " only in spaces and tabs"
	}
	return title + " (-want +got):\n" + shortened(strings.SplitN(diff, "\n", 4)[3])
}

// unmatched is the rows that are left, in order, when each of others has taken away one equal row.
func unmatched(rows, others []string) (left []string) {
	counts := make(map[string]int, len(others))
	for _, row := range others {
		counts[row]++
	}
	for _, row := range rows {
		counts[row]--
		if counts[row] < 0 {
			left = append(left, row)
		}
	}
	slices.Sort(left)
	return left
}

const maxShownLines = 80

func shortened(text string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) > maxShownLines {
		lines = append(lines[:maxShownLines], "…")
	}
	return strings.Join(lines, "\n")
}

var doubles = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-?\d+\.\d+(?:E-?\d+)?`) })

// sameRow lets long doubles differ as much as the order of a sum makes them.
func sameRow(want, got string) bool {
	return want == got || doubles().ReplaceAllString(want, "#") == doubles().ReplaceAllString(got, "#") &&
		slices.EqualFunc(doubles().FindAllString(want, -1), doubles().FindAllString(got, -1), sameDouble)
}

const doubleTolerance = 1e-9

func sameDouble(want, got string) bool {
	const longerThan = 14
	x, _ := strconv.ParseFloat(want, 64)
	y, _ := strconv.ParseFloat(got, 64)
	sameSpelling := strings.Contains(want, "E") == strings.Contains(got, "E") && strings.TrimRight(want, "0") != strings.TrimRight(got, "0")
	return want == got || max(len(want), len(got)) > longerThan && sameSpelling &&
		math.Abs(x-y) <= doubleTolerance*max(math.Abs(x), math.Abs(y))
}
