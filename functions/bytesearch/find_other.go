//go:build !amd64

package bytesearch

const hasVectors = false

func findInSet(s *Set, text []byte) int { return findInSetPortable(s, text) }

func findPair(text []byte, a, b byte, gap int) int { return findPairPortable(text, a, b, gap) }
