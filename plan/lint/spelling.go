package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/lang/lists"
)

// otherSpelling returns one of some values if they show that a text is not spelt as it would be among them. A value that is
// only new, such as another day or country, is none of those. A bound may be a prefix, as in dt >= '2024-03'.
func otherSpelling(text string, values []string, bound bool) string {
	if text == "" || slices.Contains(values, text) {
		return ""
	}
	if same := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(bare(value), bare(text)) }); same >= 0 && !bound {
		return values[same]
	}
	numbered, _ := lists.Partition(values, func(value string) bool { return value != "" && isDigit(rune(value[0])) })
	if len(numbered) == 0 {
		return ""
	}
	shape := digitShape
	switch {
	case isDate(text) && lists.All(numbered, isDate):
		if slices.ContainsFunc(numbered, loneDigit().MatchString) { // then the widths vary from day to day
			shape = func(text string) string { return digitRun().ReplaceAllString(text, "9") }
		}
	case isNumber(text) && lists.All(numbered, isNumber) && !bound && slices.ContainsFunc(numbered, isPadded):
	default:
		return ""
	}
	want := shape(text)
	if slices.ContainsFunc(numbered, func(value string) bool {
		return shape(value) == want || bound && strings.HasPrefix(shape(value), want)
	}) {
		return ""
	}
	return numbered[len(numbered)-1]
}

func bare(text string) string {
	if text = strings.TrimSpace(text); isNumber(text) {
		return strings.TrimLeft(text, "0")
	}
	return text
}

func isDigit(c rune) bool       { return c >= '0' && c <= '9' }
func isNumber(text string) bool { return strings.TrimFunc(text, isDigit) == "" }
func isPadded(text string) bool { return len(text) > 1 && text[0] == '0' }
func isDate(text string) bool   { return dateSpelling().MatchString(text) }

func digitShape(text string) string {
	return strings.Map(func(c rune) rune {
		if isDigit(c) {
			return '9'
		}
		return c
	}, text)
}

var (
	digitRun  = pattern(`\d+`)
	loneDigit = pattern(`\b\d\b`)
	// A month or a day, with the year first or last, and perhaps a time.
	dateSpelling = pattern(`^((19|20|99)\d\d((0[1-9]|1[012])([0-3]\d)?|[-/._]\d\d?([-/._]\d\d?)?)|\d\d?[-/.]\d\d?[-/.](19|20)\d\d)([ T_-]?\d\d([:-]?\d\d){0,2})?$`)
)

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}
