package scalar

import (
	"bytes"
	"strings"
	"unicode"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var languageFunctions = []fn.Scalar{{
	Name:     "levenshtein",
	Doc:      "levenshtein(a, b) counts the characters that must be inserted, removed or replaced to turn one string into the other.",
	Examples: fn.Examples{{"levenshtein('flaw', 'lawn')", "2"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return checked(c, fn.Rows(repeated(types.String, 2), types.Int, func(out column, args []column, i int) (err error) {
			out.Ints[i], err = editDistance(units(args[0].Bytes(i)), units(args[1].Bytes(i)), c.Interrupted)
			return err
		}), aString)
	},
}, {
	Name: "soundex", Doc: "soundex(str) is the four-character code of how an English name sounds. It is NULL for letters beyond A to Z.",
	Examples: fn.Examples{{"soundex('Robert')", "R163"}, {"soundex('Ashcraft')", "A261"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return checked(c, fn.Append1(fn.String, fn.String, soundex), aString)
	},
}, {
	Name: "sentences",
	Doc: "sentences(str[, language[, country]]) cuts text into sentences, each an array of its words. " +
		"The rules are the same in every language.",
	Examples: fn.Examples{{"sentences('It is 3.5 km. Isn\\'t it far?')", `[["It","is","3.5","km"],["Isn't","it","far"]]`}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		impl := fn.Rows(repeated(types.String, len(c.Args)), types.Array(types.Array(types.String)), sentences)
		impl.KernelArgs = 1
		return impl, check(c, 1, 3, aPrimitive)
	},
}}

// editDistance takes time in the product of the lengths, so unlike a library's it can be interrupted.
func editDistance(a, b []rune, interrupted func() error) (int64, error) {
	const quickCells = 1 << 20
	costs := make([]int, len(b)+1) // of turning the part of a so far into each start of b
	for j := range costs {
		costs[j] = j
	}
	for i, x := range a {
		if i*len(b) > quickCells {
			if err := interrupted(); err != nil {
				return 0, err
			}
		}
		diagonal := i
		costs[0] = i + 1
		for j, y := range b {
			diagonal, costs[j+1] = costs[j+1], min(costs[j+1]+1, costs[j]+1, diagonal+int(vector.Bit(x != y)))
		}
	}
	return int64(costs[len(b)]), nil
}

func soundex(dst, s []byte) ([]byte, error) {
	const codes = "0123012#02245501262301#202" // for A to Z; H and W do not even separate equal codes
	start, last := len(dst), byte(0)
	if bytes.ContainsRune(s, 'ß') {
		s = bytes.ReplaceAll(s, []byte("ß"), []byte("SS"))
	}
	for _, c := range string(s) {
		c = unicode.ToUpper(c)
		if !unicode.IsLetter(c) || len(dst) == start+4 {
			continue
		}
		if c > 'Z' {
			return nil, fn.ErrNull
		}
		switch code := codes[c-'A']; {
		case len(dst) == start:
			dst, last = append(dst, byte(c)), code
		case code == '0':
			last = code
		case code != '#' && code != last:
			dst, last = append(dst, code), code
		}
	}
	for len(dst) > start && len(dst) < start+4 {
		dst = append(dst, '0')
	}
	return dst, nil
}

func sentences(out column, args []column, i int) error {
	lists := out.Children[0]
	words, first := lists.Children[0], lists.Len()
	for text := []rune(string(args[0].Bytes(i))); len(text) > 0; {
		sentence, firstWord := text[:sentenceLength(text)], words.Len()
		for text = text[len(sentence):]; len(sentence) > 0; {
			n := wordLength(sentence)
			if n > 0 && !unicode.Is(unicode.Sc, sentence[0]) { // Java takes $5 for one word, which Hive drops
				words.SetString(words.Grow(1), string(sentence[:n]))
			}
			sentence = sentence[max(n, 1):]
		}
		endList(lists, lists.Grow(1), firstWord)
	}
	endList(out, i, first)
	return nil
}

// sentenceLength follows Java's BreakIterator: a full stop ends a sentence only before a space and no small letter or digit.
func sentenceLength(text []rune) int {
	for i := 0; i < len(text); {
		i++
		if !strings.ContainsRune(".!?。！？", text[i-1]) {
			continue
		}
		certain := text[i-1] != '.'
		for ; i < len(text) && (strings.ContainsRune(`.!?。！？"'`, text[i]) || unicode.In(text[i], unicode.Pe, unicode.Pf)); i++ {
			certain = certain || strings.ContainsRune("!?", text[i])
		}
		end := i
		for i < len(text) && unicode.IsSpace(text[i]) {
			i++
		}
		if certain || i == len(text) || i > end+1 || (i > end && !unicode.IsLower(text[i]) && !unicode.IsDigit(text[i])) {
			return i
		}
	}
	return len(text)
}

// wordLength is 0 unless the text starts a word, which may hold a hyphen or apostrophe, or a number's point.
func wordLength(text []rune) int {
	n := 0
	for ; n < len(text); n++ {
		c := text[n]
		between := func(is func(rune) bool) bool { return n > 0 && n+1 < len(text) && is(text[n-1]) && is(text[n+1]) }
		switch {
		case n > 0 && unicode.IsLetter(c) && unicode.Is(unicode.Han, c) != unicode.Is(unicode.Han, text[0]),
			n > 0 && unicode.IsDigit(c) && unicode.Is(unicode.Han, text[0]):
			return n
		case unicode.IsLetter(c), unicode.IsDigit(c), n > 0 && unicode.IsMark(c):
		case n == 0 && len(text) > 1 && unicode.Is(unicode.Sc, c) && unicode.IsDigit(text[1]):
		case between(unicode.IsLetter) && (strings.ContainsRune(`."'`, c) || unicode.In(c, unicode.Pd, unicode.Pc)):
		case between(unicode.IsDigit) && strings.ContainsRune(`.,"'`, c):
		case n > 0 && unicode.IsDigit(text[n-1]) && strings.ContainsRune("%&¢‰", c):
			return n + 1
		default:
			return n
		}
	}
	return n
}
