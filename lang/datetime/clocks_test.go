package datetime

import (
	"math/rand/v2"
	"testing"
)

func TestClocksAgreeWithTheirZone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"America/Los_Angeles", "Australia/Lord_Howe", "Pacific/Apia", "Africa/Casablanca", "GMT+8"} {
		zone, _ := Zone(name)
		clocks := NewClocks(zone)
		for at := (Time{Hi: -1e8}); at.Hi < 2e9; at.Hi += random.Int64N(3 * SecondsPerDay) {
			if clocks.ToLocal(at) != ToLocal(at, zone) || clocks.FromLocal(at) != FromLocal(at, zone) {
				t.Fatalf("%s differs at %d", name, at.Hi)
			}
		}
	}
}
