package javaregex

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/lang/lists"
)

// node is an item of a pattern: one character of a set, a place, or a group of alternatives, perhaps repeated.
type node struct {
	kind     nodeKind
	set      set
	place    place
	branches [][]*node
	number   int // of a capturing group, or 0

	least, most int
	repeated    bool
	greed       greed
}

type nodeKind uint8

const (
	setNode nodeKind = iota
	placeNode
	groupNode
)

type greed uint8

const (
	greedy greed = iota
	lazy
	possessive
)

const unbounded = math.MaxInt32

// nullable reports whether one repetition of n can match no text.
func (n *node) nullable() bool {
	for _, branch := range n.branches {
		empty := true
		for _, item := range branch {
			empty = empty && (item.least == 0 || item.nullable())
		}
		if empty {
			return true
		}
	}
	return n.kind == placeNode
}

// optional reports whether n can be passed over at any place. A possessive item takes what it finds, and so cannot.
func (n *node) optional() bool {
	return n.least == 0 && n.greed != possessive ||
		slices.ContainsFunc(n.branches, func(branch []*node) bool { return lists.All(branch, (*node).optional) })
}

// tree collects a pattern's nodes as the translator reads it.
type tree struct {
	open    []*node // the whole pattern, and then each group that is not yet closed
	general bool    // it has something that only the general engine can do
}

func newTree() tree {
	return tree{open: []*node{{kind: groupNode, branches: [][]*node{nil}, least: 1, most: 1}}}
}

// literal is the pattern's text, or nil if it is empty or more than text.
func (t *tree) literal() []byte {
	branches := t.open[0].branches
	if text, count := leadingText(branches[0]); !t.general && len(branches) == 1 && count == len(branches[0]) {
		return text
	}
	return nil
}

// trim drops the optional items at the ends of the pattern, such as the .* of .*x.*, and reports whether there were any.
// They decide where a match starts and ends, but not whether there is one.
func (t *tree) trim() (trimmed bool) {
	branches := t.open[0].branches
	for i, items := range branches {
		for len(items) > 0 && items[0].optional() {
			items = items[1:]
		}
		for len(items) > 0 && items[len(items)-1].optional() {
			items = items[:len(items)-1]
		}
		trimmed, branches[i] = trimmed || len(items) < len(branches[i]), items
	}
	return trimmed
}

func (t *tree) branch() *[]*node {
	group := t.open[len(t.open)-1]
	return &group.branches[len(group.branches)-1]
}

func (t *tree) add(n *node) {
	n.least, n.most = 1, 1
	*t.branch() = append(*t.branch(), n)
}

func (t *tree) openGroup(number int) {
	group := &node{kind: groupNode, branches: [][]*node{nil}, number: number}
	t.add(group)
	t.open = append(t.open, group)
}

func (t *tree) closeGroup() { t.open = t.open[:len(t.open)-1] }

func (t *tree) alternate() {
	group := t.open[len(t.open)-1]
	group.branches = append(group.branches, nil)
}

// quantify applies *, +, ? or bounds in braces to the last item.
func (t *tree) quantify(quantifier string) {
	items := *t.branch()
	if len(items) == 0 {
		t.general = true
		return
	}
	switch n := items[len(items)-1]; {
	case !n.repeated:
		n.repeated = true
		n.least, n.most = boundsOf(quantifier)
		// Engines differ in how a repetition that takes no text ends its loop.
		t.general = t.general || n.kind == placeNode || n.least > n.most || n.most > 1 && n.nullable()
	case n.greed == greedy && quantifier == "?":
		n.greed = lazy
	case n.greed == greedy && quantifier == "+" && n.kind == setNode:
		n.greed = possessive
	default:
		t.general = true
	}
}

// boundsOf gives a least above the most for bounds that it cannot read.
func boundsOf(quantifier string) (least, most int) {
	switch quantifier {
	case "*":
		return 0, unbounded
	case "+":
		return 1, unbounded
	case "?":
		return 0, 1
	}
	from, to, isRange := strings.Cut(strings.Trim(quantifier, "{}"), ",")
	least, err := strconv.Atoi(from)
	switch {
	case err != nil:
		return 1, 0
	case !isRange:
		return least, least
	case to == "":
		return least, unbounded
	}
	if most, err = strconv.Atoi(to); err != nil {
		return 1, 0
	}
	return least, most
}
