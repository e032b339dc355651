package codec

import "golang.org/x/sys/cpu"

// The room that one turn of the loop in assembly needs: for two refills, and for literals and then the longest copy.
const (
	inflateInputSlack  = 16
	inflateOutputSlack = 2 + 258 + 32
)

// inflateBMI2 decodes symbols to dst[d:], and returns the new d. It stops before the end of the block, before a symbol
// that is wrong, and within the slack of either end, and so touches nothing outside the two.
//
//go:noescape
func inflateBMI2(f *inflater, dst []byte, d int) int

func (f *inflater) inflateFast(dst []byte, d int) int {
	if !cpu.X86.HasBMI2 || !cpu.X86.HasAVX2 || len(f.src)-f.at < inflateInputSlack || len(dst)-d < inflateOutputSlack {
		return d
	}
	return inflateBMI2(f, dst, d)
}
