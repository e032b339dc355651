//go:build !amd64

package codec

import "github.com/klauspost/compress/s2"

// decodeSnappy fills dst, which has the size that src states.
func decodeSnappy(dst, src []byte) error {
	_, err := s2.Decode(dst, src)
	return err
}
