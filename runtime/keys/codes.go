package keys

import (
	"math"

	"github.com/hivesh/hivesh/lang/vector"
)

const (
	// maxDirect bounds the combinations that are their own address, so that the array stays in the processor's cache.
	maxDirect = 1 << 17
	// maxSparse bounds the combinations that are hashed, and so a column's range, to what no product can overflow.
	maxSparse = 1 << 62
	// sparseBits of a combination's hash pick its entry.
	sparseBits = 16
	// trialRows is how many rows a table hashes before the sparse cache is worth its memory, and over how many it is judged.
	trialRows = 1 << 16
)

// codeCache spares a table its hashing where every key column is dictionary-coded or a range of integers. The
// columns' codes then combine into a number that stands for one key, so the table's answer for it can be remembered:
// in an array if there are few combinations, and otherwise in a hashed entry that a later combination may take over.
type codeCache struct {
	domains []domain
	direct  []int32 // by combined code: the key's number plus one, or 0
	sparse  []sparseEntry
	hashed  bool // sparse is in use, and not direct

	rows, misses int // in this trial
	// pause counts the rows for which the cache is not tried, after keys that it could not cover or mostly missed.
	pause int
	tried bool // a trial has ended

	codes             []int64
	missed, missedIDs []int32
	missedKeys        *vector.Batch
}

type sparseEntry struct {
	code int64
	id   int32 // plus one
}

func sparseSlot(code int64) uint64 { return uint64(code) * multiplier >> (64 - sparseBits) }

// domain maps a column's values to the codes from 1 to size-1. NULL is 0.
type domain struct {
	dict        *vector.Vector
	least, size int64
}

func (c *codeCache) reset() { c.domains = c.domains[:0] }

// insert is Table.Insert, unless it reports that the cache is of no use for these keys.
func (c *codeCache) insert(t *Table, ids []int32, keys *vector.Batch) bool {
	c.judge(keys.Len)
	if c.pause > 0 {
		c.pause -= keys.Len
		return false
	}
	if !c.encode(keys) && (!c.cover(keys) || !c.encode(keys)) {
		c.reset()
		c.pause = 32 * keys.Len
		return false
	}
	c.recall(ids)
	if len(c.missed) == 0 {
		return true
	}
	if c.missedKeys == nil {
		c.missedKeys = vector.NewBatch(keys.Types())
	}
	c.missedKeys.Gather(keys, c.missed)
	c.missedIDs = vector.Sized(c.missedIDs, len(c.missed))
	t.insertByHash(c.missedIDs, c.missedKeys)
	c.misses += len(c.missed)
	for i, row := range c.missed {
		id, code := c.missedIDs[i], c.codes[row]
		ids[row] = id
		if c.hashed {
			c.sparse[sparseSlot(code)] = sparseEntry{code, id + 1}
		} else {
			c.direct[code] = id + 1
		}
	}
	return true
}

// judge counts rows, and rests a sparse cache that has missed most of a trial's.
func (c *codeCache) judge(rows int) {
	c.rows += rows
	if c.rows < trialRows {
		return
	}
	if c.hashed && 3*c.misses > 2*c.rows {
		c.pause = 16 * trialRows
	}
	c.rows, c.misses, c.tried = 0, 0, true
}

// recall fills ids from the cache, and lists the rows that it lacks.
func (c *codeCache) recall(ids []int32) {
	missed := c.missed[:0]
	if c.hashed {
		for i, code := range c.codes {
			entry := c.sparse[sparseSlot(code)]
			ids[i] = entry.id - 1
			if entry.code != code || entry.id == 0 {
				missed = append(missed, int32(i))
			}
		}
	} else {
		for i, code := range c.codes {
			ids[i] = c.direct[code] - 1
			if ids[i] == Missing {
				missed = append(missed, int32(i))
			}
		}
	}
	c.missed = missed
}

// encode fills c.codes, or reports that a value lies outside the domains.
func (c *codeCache) encode(keys *vector.Batch) bool {
	if len(c.domains) == 0 {
		return false
	}
	c.codes = vector.Sized(c.codes, keys.Len)
	clear(c.codes)
	stride := int64(1)
	for k, v := range keys.Columns {
		if !c.domains[k].add(c.codes, v, stride) {
			return false
		}
		stride *= c.domains[k].size
	}
	return true
}

// add adds each row's code, times stride, to codes.
func (d domain) add(codes []int64, v *vector.Vector, stride int64) bool {
	if isAllNull(v) {
		return true
	}
	if v.Layout != vector.IntLayout {
		if v.Dict == nil || v.Dict != d.dict {
			return false
		}
		for i, code := range v.Codes[:len(codes)] {
			codes[i] += int64(code+1) * stride
		}
		for i := range v.Nulls.All() {
			codes[i] -= int64(v.Codes[i]+1) * stride
		}
		return true
	}
	nulls := v.HasNulls()
	for i, x := range v.Ints[:len(codes)] {
		if nulls && v.IsNull(i) {
			continue
		}
		code := uint64(x - d.least)
		if code >= uint64(d.size-1) {
			return false
		}
		codes[i] += int64(code+1) * stride
	}
	return true
}

// isAllNull is true of a key that a grouping set leaves out.
func isAllNull(v *vector.Vector) bool { return v.Const && v.IsNull(0) }

// cover empties the cache and gives it domains that hold the keys, or reports that those would be too large.
func (c *codeCache) cover(keys *vector.Batch) bool {
	domains, total, text := make([]domain, len(keys.Columns)), int64(1), false
	for k, v := range keys.Columns {
		switch {
		case v.Layout == vector.IntLayout:
			domains[k] = c.widened(k, v)
		case v.Dict != nil:
			domains[k], text = domain{dict: v.Dict, size: int64(v.Dict.Len()) + 1}, true
		case isAllNull(v) && len(c.domains) > 0:
			domains[k], text = c.domains[k], true
		case isAllNull(v):
			domains[k].size = 1
		}
		if domains[k].size == 0 || domains[k].size > maxSparse/total {
			return false
		}
		total *= domains[k].size
	}
	// Emptying an array much larger than the batch would cost more than the hashing that it saves.
	c.hashed = total > int64(min(maxDirect, 64*keys.Len))
	if !c.hashed {
		c.direct = vector.Sized(c.direct, int(total))
		clear(c.direct)
	} else if text && c.tried { // integers alone hash about as fast as their combination
		c.sparse = vector.Sized(c.sparse, 1<<sparseBits)
		clear(c.sparse)
	} else {
		return false
	}
	c.domains = domains
	return true
}

// widened is the domain of key k, grown to hold v, or one of size 0 if that is too wide. It never narrows, so that a
// cache is not emptied again and again.
func (c *codeCache) widened(k int, v *vector.Vector) domain {
	least, most := Bounds(v)
	if len(c.domains) > 0 {
		old := c.domains[k]
		least, most = min(least, old.least), max(most, old.least+old.size-2)
	}
	if least > most {
		least, most = 0, 0
	}
	if uint64(most-least) >= maxSparse {
		return domain{}
	}
	return domain{least: least, size: most - least + 2}
}

// Bounds returns the least and the greatest value of a vector of integers. If it has none, least is above most.
func Bounds(v *vector.Vector) (least, most int64) {
	least, most = math.MaxInt64, math.MinInt64
	nulls := v.HasNulls()
	for i, x := range v.Ints {
		if !nulls || !v.IsNull(i) {
			least, most = min(least, x), max(most, x)
		}
	}
	return least, most
}
