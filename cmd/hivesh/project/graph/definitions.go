package graph

import (
	"cmp"
	"slices"

	"github.com/hivesh/hivesh/catalog"
)

// object is what a statement can define: a table or view, a permanent function or, with no Table, a database.
type object struct {
	catalog.TableName
	isFunction bool
}

func database(name string) object { return object{TableName: catalog.TableName{Database: name}} }

func (o object) isTable() bool { return o.Table != "" && !o.isFunction }

func (o object) String() string {
	switch {
	case o.isFunction:
		return "the function " + o.TableName.String()
	case o.Table == "":
		return "the database " + o.Database
	}
	return o.TableName.String()
}

// action is what one statement does to an object.
type action uint8

const (
	create action = iota + 1
	ensure        // CREATE IF NOT EXISTS
	alter
	drop
	moveAway // RENAME to another name
)

// definition is all that one script does to one object.
type definition struct {
	*sheet
	object           object
	first, last      int // among the script's statements
	opening, closing action
	creates, drops   bool
	derived          bool   // its columns come from other tables
	replaced         action // how the script had freed the name that it first renames the object to
	position         int    // in its chain, from 1; 0 if it is in none
}

func (d *definition) derive(derived bool) { d.derived = d.derived || derived }

func (d *definition) removes() bool { return d.closing == drop || d.closing == moveAway }

// startsAnew reports whether it does not matter to the script what others have defined.
func (d *definition) startsAnew() bool { return d.opening == create || d.opening == drop }

func (d *definition) onlyEnsures() bool {
	return d.opening == ensure && d.closing == ensure && !d.drops
}

// makes reports whether the script needs no other to have made the object.
func (d *definition) makes() bool { return d.creates && (d.startsAnew() || d.opening == ensure) }

// isScratch reports whether the script makes the object for itself, and removes it again.
func (d *definition) isScratch() bool { return d.makes() && d.removes() }

// swapsIn reports whether the script takes a table that others have filled, and puts it in the place of another.
func (d *definition) swapsIn() bool {
	return d.replaced == moveAway || d.replaced == drop && d.removes()
}

// chain is the scripts that define an object.
type chain struct {
	definitions []*definition // the one that makes it comes first. Each sees what the one before it leaves
	removers    []*definition // which come after its users, or before its maker, so that no script sees what they leave
	users       []*sheet
}

func (c *chain) maker() *definition {
	if len(c.definitions) > 0 && c.definitions[0].makes() {
		return c.definitions[0]
	}
	return nil
}

func (p *project) chainDefinitions() {
	for _, s := range p.sheets {
		for _, d := range s.defined {
			if d.isScratch() {
				continue
			}
			if p.chains[d.object] == nil {
				p.chains[d.object] = &chain{}
				if d.object.isFunction {
					p.functions[d.object.Table] = append(p.functions[d.object.Table], d.object)
				}
			}
			p.chains[d.object].definitions = append(p.chains[d.object].definitions, d)
		}
	}
	for _, c := range p.chains {
		c.arrange()
	}
}

// arrange puts the best maker first. The others stay in the order of their names, as migrations must.
func (c *chain) arrange() {
	makers := slices.DeleteFunc(slices.Clone(c.definitions), func(d *definition) bool { return !d.makes() })
	var maker *definition
	var arranged []*definition
	if len(makers) > 0 {
		maker = slices.MinFunc(makers, func(a, b *definition) int {
			return cmp.Or(falseFirst(a.opening != create, b.opening != create), falseFirst(a.derived, b.derived), falseFirst(a.fills, b.fills))
		})
		arranged = append(arranged, maker)
	}
	for _, d := range c.definitions {
		switch {
		case d == maker || d.onlyEnsures():
		case d.swapsIn() || maker != nil && d.closing == drop:
			c.removers = append(c.removers, d)
		default:
			arranged = append(arranged, d)
		}
	}
	c.definitions = arranged
	for i, d := range arranged {
		d.position = i + 1
	}
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// provider finds the definition whose result a script sees now, if there is one, and the next, which it does not see.
func (c *chain) provider(s *sheet, o object) (seen, unseen *definition) {
	before := c.definitions
	if own := s.definitions[o]; own != nil {
		if own.startsAnew() && s.next >= own.first {
			return nil, nil
		}
		if own.position > 0 {
			before = before[:own.position-1]
		}
	}
	for _, d := range slices.Backward(before) {
		if d == c.maker() || !numbered(s.Script, d.Script) || compareNames(d.Name, s.Name) < 0 {
			return d, unseen
		}
		unseen = d
	}
	return nil, unseen
}
