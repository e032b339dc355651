package decimal

import (
	"math/big"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func drawNumber(t *rapid.T) (Number, *big.Rat) {
	digits := rapid.StringMatching(`-?([0-9]{1,38}|9{1,38}|[15]0{0,37})`).Draw(t, "digits")
	unscaled, ok := Parse([]byte(digits), 0)
	if !ok {
		t.Fatalf("cannot parse %s", digits)
	}
	scale := rapid.IntRange(0, MaxPrecision).Draw(t, "scale")
	exact, _ := new(big.Rat).SetString(digits + "e-" + strconv.Itoa(scale))
	return Number{unscaled, scale}, exact
}

// check compares a result with the exact one, which FloatString rounds half up.
func check(t *rapid.T, got Int128, ok bool, exact *big.Rat, scale int) {
	want := exact.FloatString(scale)
	digits := strings.TrimLeft(strings.Replace(want, ".", "", 1), "-0")
	if digits == "" {
		want = strings.TrimPrefix(want, "-")
	}
	if fits := len(digits) <= MaxPrecision; ok != fits || (ok && string(Append(nil, got, scale)) != want) {
		t.Fatalf("got %s, %v; want %s", Append(nil, got, scale), ok, want)
	}
}

func TestArithmeticIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, x := drawNumber(t)
		b, y := drawNumber(t)
		scale := rapid.IntRange(0, max(a.Scale, b.Scale)).Draw(t, "result scale")
		sum, ok := Sum(a, b, scale)
		check(t, sum, ok, new(big.Rat).Add(x, y), scale)
		product, ok := Product(a, b, scale)
		check(t, product, ok, new(big.Rat).Mul(x, y), scale)
		shifted, ok := a.Unscaled.Shift(scale-a.Scale, HalfUp)
		check(t, shifted, ok, x, scale)
		parsed, ok := Parse(Append(nil, a.Unscaled, a.Scale), scale)
		check(t, parsed, ok, x, scale)
		if y.Sign() == 0 {
			return
		}
		exact := new(big.Rat).Quo(x, y)
		quotient, ok := Quotient(a, b, max(scale, a.Scale-b.Scale))
		check(t, quotient, ok, exact, max(scale, a.Scale-b.Scale))
		whole := new(big.Rat).SetInt(new(big.Int).Quo(exact.Num(), exact.Denom()))
		rest, ok := Remainder(a, b, scale)
		check(t, rest, ok, new(big.Rat).Sub(x, whole.Mul(whole, y)), scale)
	})
}

func TestRounding(t *testing.T) {
	for rounding, want := range map[Rounding][4]int64{
		HalfUp: {3, -3, 4, -2}, HalfEven: {2, -2, 4, -2}, Down: {2, -2, 3, -2}, Floor: {2, -3, 3, -3}, Ceiling: {3, -2, 4, -2},
	} {
		for i, x := range []int64{25, -25, 35, -21} {
			if got, _ := FromInt64(x).Shift(-1, rounding); got != FromInt64(want[i]) {
				t.Errorf("rounding %d of %d: got %v, want %d", rounding, x, got, want[i])
			}
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"1.005": "1.01", " -.5 ": "-0.5", "1.": "1", "+1e2": "100", "5E-3": "0.01", "1e-99": "0", "0e99": "0", "0007": "7",
		"": "", ".": "", "1e": "", "1e40": "", "1,5": "", "1.2.3": "", "--1": "", "NaN": "",
	} {
		got := ""
		if x, ok := Parse([]byte(text), 2); ok {
			got = string(AppendTrimmed(nil, x, 2))
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
