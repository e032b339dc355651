package bytesearch

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

//go:noescape
func findInSet(s *Set, text []byte) int

// findPair may be called only if hasVectors.
//
//go:noescape
func findPair(text []byte, a, b byte, gap int) int
