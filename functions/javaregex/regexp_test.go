package javaregex

import (
	"strings"
	"testing"
)

// marked puts brackets around each match.
func marked(re *Regexp, text string) (string, error) {
	var b strings.Builder
	copied := 0
	err := re.Each([]byte(text), func(m Match) bool {
		b.WriteString(text[copied:m.Start()] + "<" + text[m.Start():m.End()] + ">")
		copied = m.End()
		return true
	})
	return b.String() + text[copied:], err
}

var matches = [][3]string{
	{`\|\Q.*\E`, "a|.*b", "a<|.*>b"},
	{`\w+`, "数a_1é", "数<a_1>é"},
	{`(?U)\w+`, "数a é", "<数a> <é>"},
	{`\d|\s`, "1\u0661\u00a0 ", "<1>\u0661\u00a0< >"},
	{`[\W\d]+`, "a数1b", "a<数1>b"},
	{`[^\S]`, "a b", "a< >b"},
	{`.+`, "a\rb\u2028c", "<a>\r<b>\u2028<c>"},
	{`(?s:.).`, "\na\n\n", "<\na>\n\n"},
	{`$`, "a\nb\r\n", "a\nb<>\r\n<>"},
	{`(?m)^`, "a\r\nb\n", "<>a\r\n<>b\n"},
	{`[a-z&&[^aeiou]]+`, "abcde", "a<bcd>e"},
	{`[a[x-z]]`, "aby", "<a>b<y>"},
	{`[]\w-.]+`, "a-.] ", "<a-.]> "},
	{`\p{Alpha}\P{Alpha}\p{IsHan}\p{InHiragana}\pL`, "a1数あé", "<a1数あé>"},
	{`\x41\0101\u0041\x{1F600}\uD83D\uDE00`, "AAA😀😀", "<AAA😀😀>"},
	{`(?<n>a)(b)\2\k<n>\11`, "abbaa1", "<abbaa1>"},
	{`(?i)a(?-i)b`, "Ab AB", "<Ab> AB"},
	{"(?x) a b # note\n c", "abc", "<abc>"},
	{`(?<=a)b++(?!c)`, "abb abbc", "a<bb> abbc"},
	{`a*`, "aab", "<aa><>b<>"},
	{`b`, "\xffb", "\xff<b>"},
	{`[b]`, "数\xffb", "数\xff<b>"},
}

func TestMatchesAsJavaDoes(t *testing.T) {
	for _, test := range matches {
		re, err := Compile(test[0])
		if err != nil {
			t.Error(err)
		} else if got, err := marked(re, test[1]); err != nil || got != test[2] {
			t.Errorf("%s gives %q, %v; want %q", test[0], got, err, test[2])
		}
	}
}

func TestRefusesWhatJavaDoes(t *testing.T) {
	for _, pattern := range []string{`*`, `(`, `)`, `[a`, `{`, `a{,2}`, `\`, `\y`, `[z-a]`, `\p{Nope}`, `(?z)`, `\u12`} {
		if _, err := Compile(pattern); err == nil || !strings.Contains(err.Error(), "'"+pattern+"'") {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, test := range matches {
		f.Add(test[0])
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		const text = "ab 数\n"
		if re, err := Compile(pattern); err == nil {
			if got, err := marked(re, text); err == nil && strings.NewReplacer("<", "", ">", "").Replace(got) != text {
				t.Errorf("the matches of %q overlap: %q", pattern, got)
			}
		}
	})
}
