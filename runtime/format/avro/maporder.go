package avro

import (
	"cmp"
	"slices"

	"github.com/hivesh/hivesh/lang/vector"
)

// inHashOrder reorders the entries of each map that read decodes. Hive gathers them in a java.util.HashMap, so it is
// in that order that a map prints, explodes and gives its keys.
func inHashOrder(read decoder) decoder {
	var order []int32
	var buckets []uint32
	var copies [2]*vector.Vector
	return func(c *cursor, v *vector.Vector, row int) {
		read(c, v, row)
		start, n := int(v.Spans[row].Start), int(v.Spans[row].Len)
		if n < 2 {
			return
		}
		buckets = buckets[:0]
		for i := range n {
			buckets = append(buckets, vector.HashMapBucket(vector.StringHash(v.Children[0].Bytes(start+i)), n))
		}
		if slices.IsSorted(buckets) {
			return
		}
		order = vector.Sequence(order[:0], start, start+n)
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(buckets[int(a)-start], buckets[int(b)-start]) })
		for side, entries := range v.Children {
			if copies[side] == nil {
				copies[side] = vector.New(entries.Type)
			}
			copies[side].Reset(0)
			copies[side].Append(entries, order)
			for i := range n {
				entries.Set(start+i, copies[side], i)
			}
		}
	}
}
