package scalar

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func TestCaseAgreesWithTheFullRules(t *testing.T) {
	for first, newCaser := range map[byte]func(language.Tag, ...cases.Option) cases.Caser{'a': cases.Upper, 'A': cases.Lower} {
		mapper, full := newCaseMapper(first, newCaser), newCaser(language.Und)
		check := func(text string) {
			if got, err := mapper.append(nil, []byte(text)); err != nil || string(got) != full.String(text) {
				t.Fatalf("%q gives %q, %v; want %q", text, got, err, full.String(text))
			}
		}
		for c := range rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi + 1) {
			check("a" + string(c))
		}
		random, letters := rand.New(rand.NewPCG(1, 1)), strings.Split("a z A Z @ [ ` { 1 é É я Я ß İ Σ σ 数 ， Ａ ａ 😀", " ")
		for range 5000 {
			var text strings.Builder
			for range random.IntN(20) {
				text.WriteString(letters[random.IntN(1+random.IntN(len(letters)))])
			}
			check(text.String())
		}
	}
}
