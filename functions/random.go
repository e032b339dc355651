package functions

// Random yields the numbers that java.util.Random does.
type Random struct{ state uint64 }

const (
	randomMultiplier = 0x5DEECE66D
	randomMask       = 1<<48 - 1
)

// NewRandom starts the sequence of a seed.
func NewRandom(seed int64) Random { return Random{(uint64(seed) ^ randomMultiplier) & randomMask} }

func (r *Random) next(bits int) uint64 {
	r.state = (r.state*randomMultiplier + 11) & randomMask
	return r.state >> (48 - bits)
}

// Int32 is the next integer.
func (r *Random) Int32() int32 { return int32(r.next(32)) }

// Float64 is the next number from 0 up to, but not including, 1.
func (r *Random) Float64() float64 {
	high := r.next(26)
	return float64(high<<27+r.next(27)) / (1 << 53)
}
