//go:build !amd64

package codec

func (*inflater) inflateFast(_ []byte, d int) int { return d }
