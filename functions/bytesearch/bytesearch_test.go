package bytesearch

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachText passes texts of every short length from all over three pages, so that some end at a page's edge.
func eachText(random *rand.Rand, alphabet string, check func(text []byte)) {
	pages := make([]byte, 3<<12)
	for i := range pages {
		pages[i] = alphabet[random.IntN(len(alphabet))]
	}
	for start := range pages {
		check(pages[start:min(start+random.IntN(100), len(pages))])
	}
}

func TestFindAgreesWithALoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var alphabet []byte
	for b := range 256 {
		alphabet = append(alphabet, byte(b))
	}
	eachText(random, string(alphabet), func(text []byte) {
		members := make([]byte, random.IntN(10))
		for i := range members {
			members[i] = byte(random.Uint32())
		}
		want := slices.IndexFunc(text, func(b byte) bool { return slices.Contains(members, b) })
		if want < 0 {
			want = len(text)
		}
		if set := SetOf(string(members)); set.Find(text) != want || findInSetPortable(&set, text) != want {
			t.Fatalf("%q in %q: got %d, want %d", members, text, set.Find(text), want)
		}
	})
}

func TestIndexAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{"ab", "aaaaaaab", "abcdéя"} {
		eachText(random, alphabet, func(text []byte) {
			part := make([]byte, random.IntN(1+random.IntN(40)))
			for i := range part {
				part[i] = alphabet[random.IntN(len(alphabet))]
			}
			if got, want := Index(text, part), bytes.Index(text, part); got != want {
				t.Fatalf("%q in %q: got %d, want %d", part, text, got, want)
			}
		})
	}
}
