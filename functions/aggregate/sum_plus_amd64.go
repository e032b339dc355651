package aggregate

import "golang.org/x/sys/cpu"

// sumMaskedAVX2 is sumMaskedPortable for a multiple of eight values, and not for none.
//
//go:noescape
func sumMaskedAVX2(values []int64, raise, mask int64) int64

func sumMasked(values []int64, raise, mask int64) int64 {
	whole := len(values) &^ 7
	if whole == 0 || !cpu.X86.HasAVX2 {
		return sumMaskedPortable(values, raise, mask)
	}
	return sumMaskedAVX2(values[:whole], raise, mask) + sumMaskedPortable(values[whole:], raise, mask)
}
