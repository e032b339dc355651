package javaregex

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func oneOf(random *rand.Rand, choices string) string {
	all := strings.Split(choices, " ")
	return all[random.IntN(len(all))]
}

func randomPattern(random *rand.Rand, depth int) string {
	var b strings.Builder
	for range random.IntN(5) {
		switch kind := random.IntN(10); {
		case kind == 0:
			b.WriteString(oneOf(random, `^ $ \A \z \Z \b \B | | (?m) (?s) (?i) (?iu)`))
			continue
		case kind < 3 && depth > 0:
			b.WriteString(oneOf(random, "( ( (?:") + randomPattern(random, depth-1) + oneOf(random, "  | |a |b+") + ")")
		default:
			b.WriteString(oneOf(random, `a a b ab / é 数 . . \d \w \W \s [ab] [^a] [^/é] [а-я数] \p{L} [^\p{IsHan}] \uFFFD \n`))
		}
		if random.IntN(2) == 0 {
			b.WriteString(oneOf(random, "* * + + ? {2} {0,2} {1,3} {2,}") + oneOf(random, "    ? ? +"))
		}
	}
	return b.String()
}

func randomText(random *rand.Rand) []byte {
	var text []byte
	for range random.IntN(1 + random.IntN(24)) {
		text = append(text, oneOf(random, "a a a b b A / 1 é É я 数 据 😀 \n \r \r\n \u0085 \u2028 \u2026 \xff \xe6 \x95 \uFFFD")...)
	}
	return text
}

func TestProgramsAgreeWithTheGeneralEngine(t *testing.T) {
	random, programs := rand.New(rand.NewPCG(1, 1)), 0
	for range 2000 {
		pattern := randomPattern(random, 2)
		re, err := Compile(pattern)
		if err != nil || re.matcher == nil {
			continue
		}
		programs++
		for range 20 {
			text := randomText(random)
			var want, got, remembering string
			note := func(all *string) func(Match) bool {
				return func(m Match) bool {
					*all += fmt.Sprint(m)
					return true
				}
			}
			if err := re.eachGeneral(text, len(text)+1, note(&want)); err != nil {
				t.Fatal(err)
			}
			if err := re.Each(text, note(&got)); err != nil {
				t.Fatal(err)
			}
			if re.matcher.open(text) {
				re.matcher.work = random.IntN(4) - 1
				re.matcher.each(note(&remembering))
			}
			if got != want || remembering != want {
				t.Fatalf("%s in %q: got %s, and %s when remembering; want %s", pattern, text, got, remembering, want)
			}
			if found, err := re.Contains(text); err != nil || found != (want != "") {
				t.Fatalf("%s in %q: Contains gave %v, %v; the matches are %s", pattern, text, found, err, want)
			}
		}
	}
	if programs < 1000 {
		t.Errorf("only %d patterns became programs", programs)
	}
}

func TestContainsSkipsOptionalEnds(t *testing.T) {
	for pattern, want := range map[string]string{`.*x`: "x", `x.*`: "x", `.*?ab\d*.*`: "ab", `(?s)(.*)ab(.*)`: "ab", `.*+x`: "", `^.*x`: "", `.+x`: ""} {
		re, err := Compile(pattern)
		if err != nil {
			t.Fatal(err)
		}
		if got := cmp.Or(re.core, re).Literal(); string(got) != want {
			t.Errorf("%s is sought as the text %q, want %q", pattern, got, want)
		}
	}
}

// Each of these would take a plain backtracking search minutes at least.
func TestTimeIsLinear(t *testing.T) {
	text := []byte(strings.Repeat("a", 1<<17) + "!")
	for pattern, want := range map[string]int{
		`(a+)+$`: 0, `(a|aa)*[bc]`: 0, `.*.*.*[bc]`: 0, `a.*?[bc]`: 0, `a\w*+[bc]`: 0, `a*b|a`: 1 << 17, `(\w+\s?)+$`: 0,
	} {
		re, err := Compile(pattern)
		if err != nil {
			t.Fatal(err)
		}
		got := 0
		err = re.Each(text, func(Match) bool {
			got++
			return true
		})
		if err != nil || got != want {
			t.Errorf("%s has %d matches, %v; want %d", pattern, got, err, want)
		}
	}
}

func TestLongSearchesCanBeInterrupted(t *testing.T) {
	errStop := errors.New("stop")
	for _, pattern := range []string{`(a+)+[bc]`, `(a+)+\1[bc]`} {
		re, err := Compile(pattern)
		if err != nil {
			t.Fatal(err)
		}
		re.Interrupted = func() error { return errStop }
		if _, err := re.Contains([]byte(strings.Repeat("a", 1<<18) + "!b")); !errors.Is(err, errStop) {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}
