package scalar

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func precise(x float64) *big.Float { return big.NewFloat(x).SetPrec(200) }

// preciseExp halves x until its series is short, and squares the sum back.
func preciseExp(x *big.Float) *big.Float {
	const halvings = 30
	small, sum := precise(0).SetMantExp(x, -halvings), precise(1)
	for n := 8.0; n > 0; n-- {
		sum.Add(sum.Quo(sum.Mul(sum, small), precise(n)), precise(1))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// preciseLog takes Newton's steps from the library's logarithm.
func preciseLog(x float64) *big.Float {
	fraction, twos := math.Frexp(x)
	y := precise(math.Log(fraction) + float64(twos)*math.Ln2)
	for range 2 {
		y.Add(y, precise(0).Sub(precise(0).Quo(precise(x), preciseExp(y)), precise(1)))
	}
	return y
}

func TestPowersAndLogarithmsRoundToTheNearest(t *testing.T) {
	check := func(name string, x, got float64, exact *big.Float) {
		const nearTie = 0.502 // of a unit in the last place
		miss, _ := precise(0).Sub(precise(got), exact).Float64()
		if unit := math.Nextafter(math.Abs(got), math.Inf(1)) - math.Abs(got); math.Abs(miss) > nearTie*unit {
			t.Fatalf("%s(%v) = %v; want %v", name, x, got, exact)
		}
	}
	random, ln10 := rand.New(rand.NewPCG(1, 1)), preciseLog(10)
	for i := range 3000 {
		x := (random.Float64() - 0.5) * math.Ldexp(1, 10-random.IntN(20))
		check("exp", x, exponential(x), preciseExp(precise(x)))
		positive := [...]float64{math.Exp(x), math.Ldexp(1+random.Float64(), random.IntN(2090)-1070)}[i%2]
		log := preciseLog(positive)
		check("ln", positive, naturalLog(positive), log)
		check("log10", positive, log10(positive), precise(0).Quo(log, ln10))
		y := x / math.Log(max(positive, 0x1p-1022)) / 2
		check("pow", positive, power(positive, y), preciseExp(log.Mul(log, precise(y))))
	}
}
