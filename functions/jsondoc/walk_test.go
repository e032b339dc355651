package jsondoc

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func randomValue(random *rand.Rand, depth int) string {
	kind, items := random.IntN(5), make([]string, random.IntN(4))
	if kind == 0 || depth == 0 {
		return [...]string{"1", `"x"`, "null"}[random.IntN(3)]
	}
	for i := range items {
		if items[i] = randomValue(random, depth-1); kind > 2 {
			items[i] = [...]string{`"a":`, `"b":`, `"\u0061":`}[random.IntN(3)] + items[i]
		}
	}
	if kind > 2 {
		return "{" + strings.Join(items, ",") + "}"
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestWalkAgreesWithSelection(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var d Document
	for range 20000 {
		text, spelt := randomValue(random, 4), "$"
		for range random.IntN(5) {
			spelt += [...]string{".a", ".a", ".b", "[0]", "[1]", "[*]"}[random.IntN(6)]
		}
		path := Compile(spelt)
		if !d.Parse([]byte(text)) || !path.fitsRoot(&d) {
			continue
		}
		got, found := path.Append(nil, &d)
		if want, ok := path.appendSelection(nil, &d); found != ok || string(got) != string(want) {
			t.Fatalf("%s of %s is %s, %v; want %s, %v", spelt, text, got, found, want, ok)
		}
	}
}
