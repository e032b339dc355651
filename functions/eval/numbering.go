package eval

import (
	"hash/maphash"
	"math"

	"github.com/hivesh/hivesh/lang/vector"
)

// Numbering gives each distinct expression a number, from 0, in time linear in its size. The zero value is empty.
type Numbering struct {
	Exprs   []*Expr
	numbers map[uint64]int // by hash or, where that is taken, by the next free one
}

// Add returns the number of e, which is new unless an Equal one came before.
func (n *Numbering) Add(e *Expr) int {
	number, slot := n.find(e, e.Hash())
	if number < 0 {
		if n.numbers == nil {
			n.numbers = map[uint64]int{}
		}
		number, n.numbers[slot], n.Exprs = len(n.Exprs), len(n.Exprs), append(n.Exprs, e)
	}
	return number
}

// Find returns the number of e, or -1.
func (n *Numbering) Find(e *Expr) int { return n.FindHashed(e, e.Hash()) }

// FindHashed is Find for a caller that has e's Hash.
func (n *Numbering) FindHashed(e *Expr, hash uint64) int {
	number, _ := n.find(e, hash)
	return number
}

func (n *Numbering) find(e *Expr, hash uint64) (number int, slot uint64) {
	for slot = hash; ; slot++ {
		if number, taken := n.numbers[slot]; !taken {
			return -1, slot
		} else if n.Exprs[number].Equal(e) {
			return number, slot
		}
	}
}

var hashSeed = maphash.MakeSeed()

// Hash is the same, within one process, for expressions that are Equal.
func (e *Expr) Hash() uint64 {
	hash := e.OwnHash()
	for _, arg := range e.Args {
		hash = MixHash(hash, arg.Hash())
	}
	return hash
}

// OwnHash covers e without its arguments. [MixHash] adds those.
func (e *Expr) OwnHash() uint64 {
	switch e.Kind {
	case ColumnKind:
		return MixHash(0, uint64(e.Column))
	case ConstantKind:
		return hashValue(&e.Value)
	}
	return maphash.String(hashSeed, e.Name)
}

func hashValue(v *vector.Value) uint64 {
	if v.Null {
		return 0
	}
	hash := maphash.String(hashSeed, v.Text)
	for _, word := range [...]uint64{uint64(v.Int), math.Float64bits(v.Float), uint64(v.Wide.Hi), v.Wide.Lo} {
		hash = MixHash(hash, word)
	}
	for i := range v.Items {
		hash = MixHash(hash, hashValue(&v.Items[i]))
	}
	return hash
}

// MixHash adds a word to a hash.
func MixHash(hash, word uint64) uint64 { return maphash.Comparable(hashSeed, [2]uint64{hash, word}) }
