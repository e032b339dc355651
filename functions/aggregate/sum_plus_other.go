//go:build !amd64

package aggregate

func sumMasked(values []int64, raise, mask int64) int64 {
	return sumMaskedPortable(values, raise, mask)
}
