package jsondoc

import (
	"strconv"
	"strings"
)

// Path is a compiled path of get_json_object with its buffers, for one goroutine.
type Path struct {
	steps        []step
	found, spare []Node
}

// step is a key and the subscripts after it.
type step struct {
	key     []byte // nil for the subscripts of the root
	indexes []int
}

const everyIndex = -1

// Compile reads a path such as $.a.b[0] or $[*].c, or returns nil if it can match nothing. As in Hive, a key
// ends at its first character that is not an ASCII letter, a digit, a space or one of _ - and :.
func Compile(path string) *Path {
	if rest, ok := strings.CutPrefix(path, "$.["); ok {
		path = "$[" + rest
	}
	parts := strings.Split(path, ".")
	if parts[0] != "$" && !strings.HasPrefix(parts[0], "$[") {
		return nil
	}
	p := &Path{}
	if parts[0] != "$" {
		p.steps = append(p.steps, step{indexes: subscripts(parts[0])})
	}
	for _, part := range parts[1:] {
		key := part[:len(part)-len(strings.TrimLeftFunc(part, isKeyCharacter))]
		if key == "" {
			return nil
		}
		p.steps = append(p.steps, step{key: []byte(key), indexes: subscripts(part)})
	}
	return p
}

func isKeyCharacter(c rune) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || strings.ContainsRune("_-: \t\n\v\f\r", c)
}

func subscripts(part string) (indexes []int) {
	for _, rest := range strings.Split(part, "[")[1:] {
		inside, _, closed := strings.Cut(rest, "]")
		if n, err := strconv.ParseUint(inside, 10, 31); closed && err == nil {
			indexes = append(indexes, int(n))
		} else if closed && inside == "*" {
			indexes = append(indexes, everyIndex)
		}
	}
	return indexes
}

// Append appends what the path selects in a document, and reports whether that is anything but null.
// Several values make an array.
func (p *Path) Append(dst []byte, d *Document) ([]byte, bool) {
	if !p.fitsRoot(d) {
		return dst, false
	}
	n, found, single := p.walk(d)
	switch {
	case !single:
		return p.appendSelection(dst, d)
	case !found:
		return dst, false
	}
	return d.AppendText(dst, n), d.tape[n].kind != nullKind
}

// walk follows the path for as long as it selects at most one node, as it does until it meets [*] or a key meets an array.
func (p *Path) walk(d *Document) (n Node, found, single bool) {
	for i := range p.steps {
		s := &p.steps[i]
		if s.key != nil {
			if d.tape[n].kind == arrayKind {
				return n, false, false
			}
			if n, found = d.Member(n, s.key); !found {
				return n, false, true
			}
		}
		for _, index := range s.indexes {
			if p.spare = d.appendItems(p.spare[:0], n, index); index == everyIndex || len(p.spare) == 0 {
				return n, false, index != everyIndex
			}
			n = p.spare[0]
		}
	}
	return n, true, true
}

func (p *Path) appendSelection(dst []byte, d *Document) ([]byte, bool) {
	// The selection is one node or, if gathered, an array that the path has put together.
	p.found = append(p.found[:0], Root)
	gathered := false
	for i := range p.steps {
		s := &p.steps[i]
		if s.key != nil {
			gathered = p.member(d, s.key, gathered)
		}
		for _, index := range s.indexes {
			p.subscript(d, index, gathered)
			gathered = false
		}
		if len(p.found) == 0 {
			return dst, false
		}
		gathered = gathered || len(p.found) > 1
	}
	if !gathered {
		return d.AppendText(dst, p.found[0]), d.tape[p.found[0]].kind != nullKind
	}
	separator := byte('[')
	for _, n := range p.found {
		dst, separator = d.appendJSON(append(dst, separator), n), ','
	}
	return append(dst, ']'), true
}

func (p *Path) fitsRoot(d *Document) bool {
	switch root := d.tape[Root].kind; {
	case len(p.steps) == 0:
		return root == objectKind || root == arrayKind
	case p.steps[0].key == nil:
		return root == arrayKind
	default:
		return root == objectKind
	}
}

// member looks a key up in an object, or in each object of an array, whose arrays it then joins.
func (p *Path) member(d *Document, key []byte, gathered bool) bool {
	if !gathered && d.tape[p.found[0]].kind != arrayKind {
		n, ok := d.Member(p.found[0], key)
		p.found[0] = n
		if !ok {
			p.found = p.found[:0]
		}
		return false
	}
	p.subscript(d, everyIndex, gathered)
	next := p.spare[:0]
	for _, item := range p.found {
		if n, ok := d.Member(item, key); ok && d.tape[n].kind == arrayKind {
			next = d.appendItems(next, n, everyIndex)
		} else if ok {
			next = append(next, n)
		}
	}
	p.found, p.spare = next, p.found
	return true
}

func (p *Path) subscript(d *Document, index int, gathered bool) {
	switch {
	case !gathered:
		next := p.spare[:0]
		for _, n := range p.found {
			next = d.appendItems(next, n, index)
		}
		p.found, p.spare = next, p.found
	case index >= len(p.found):
		p.found = p.found[:0]
	case index != everyIndex:
		p.found = append(p.found[:0], p.found[index])
	}
}

func (d *Document) appendItems(dst []Node, array Node, index int) []Node {
	if d.tape[array].kind != arrayKind {
		return dst
	}
	for i, item := 0, array+1; item < d.tape[array].next; i, item = i+1, d.tape[item].next {
		if index == everyIndex || index == i {
			dst = append(dst, item)
		}
	}
	return dst
}
