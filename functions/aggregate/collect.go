package aggregate

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var collectFunctions = []functions.Aggregate{{
	Name: "collect_list", Arity: functions.Takes(1, 1), Bind: bindCollect(false),
	Doc:      "collect_list(x) is an array of the values that are not NULL, in the order of the rows.",
	Examples: functions.Examples{{over("collect_list(x)", "2, 1, null, 2"), "[2,1,2]"}},
}, {
	Name: "collect_set", Arity: functions.Takes(1, 1), Bind: bindCollect(true),
	Doc:      "collect_set(x) is an array of the different values that are not NULL, in the order in which they first come.",
	Examples: functions.Examples{{over("collect_set(x)", "2, 1, null, 2"), "[2,1]"}},
}}

func bindCollect(distinct bool) binder {
	return func(c *functions.Call) (functions.AggregateImpl, error) {
		t := c.Type(0)
		if t.Kind == types.UnionKind {
			return functions.AggregateImpl{}, c.Mismatch(0, "of any type but a union")
		}
		return functions.AggregateImpl{
			Args: c.Types(), Result: types.Array(t), OrderSensitive: true, NeverNull: true,
			New: func() functions.Accumulator { return &collector{lists: lists{set: NewSet(t)}, distinct: distinct} },
		}, nil
	}
}

// lists keeps a list of values for each group, as chains through one vector.
type lists struct {
	slots[chain]
	set  *Set
	next []int32 // for each value, the next of its group
	rows []int32
}

type chain struct{ first, last, length int32 }

// link puts the newest value at the end of a group's list.
func (l *lists) link(group int32) {
	c, number := &l.states[group], int32(len(l.next))
	l.next = append(l.next, 0)
	if c.length == 0 {
		c.first = number
	} else {
		l.next[c.last] = number
	}
	c.last = number
	c.length++
}

// appendNumbers appends the numbers of a group's values.
func (l *lists) appendNumbers(numbers []int32, group int) []int32 {
	c := l.states[group]
	for number := c.first; c.length > 0; c.length-- {
		numbers, number = append(numbers, number), l.next[number]
	}
	return numbers
}

// arrays resets out to the lists of some groups, and leaves the numbers of their values in l.rows.
func (l *lists) arrays(from, to int, out *vector.Vector) {
	out.Reset(to - from)
	l.rows = l.rows[:0]
	for i := range out.Spans {
		out.Spans[i] = vector.Span{Start: uint32(len(l.rows)), Len: uint32(l.states[from+i].length)}
		l.rows = l.appendNumbers(l.rows, from+i)
	}
	out.Children[0].Append(l.set.values, l.rows)
}

func (l *lists) Reset() {
	l.slots.Reset()
	l.set.Reset()
	l.next = l.next[:0]
}

func (l *lists) Size() int {
	const perSetEntry = 4 + 3*8 // its group, and slots that are a third full
	return l.slots.Size() + l.set.values.Size() + 4*len(l.next) + perSetEntry*len(l.set.groups)
}

type collector struct {
	lists
	distinct bool
	owners   []int32 // the group of each of the rows
}

func (a *collector) Update(groups []int32, args []*vector.Vector) error {
	a.rows, a.owners = a.rows[:0], a.owners[:0]
	for i, g := range groups {
		a.note(g, args[0], i)
	}
	return a.commit(args[0])
}

func (a *collector) Merge(groups []int32, states *vector.Vector) error {
	arrays := states.Children[0]
	a.rows, a.owners = a.rows[:0], a.owners[:0]
	for i, g := range groups {
		for j := arrays.Spans[i].Start; j < arrays.Spans[i].End(); j++ {
			a.note(g, arrays.Children[0], int(j))
		}
	}
	return a.commit(arrays.Children[0])
}

func (a *collector) note(group int32, v *vector.Vector, i int) {
	if !v.IsNull(i) {
		a.rows, a.owners = append(a.rows, int32(i)), append(a.owners, group)
	}
}

// commit adds the rows that were noted.
func (a *collector) commit(v *vector.Vector) error {
	owners := a.owners
	if a.distinct {
		owners = a.set.AddAll(owners, a.rows, v)
	} else {
		a.set.values.Append(v, a.rows)
	}
	for _, group := range owners {
		a.link(group)
	}
	if a.set.values.Size() > vector.MaxData {
		return errTooLarge
	}
	return nil
}

func (a *collector) StateType() types.Type { return stateOf(types.Array(a.set.values.Type)) }

func (a *collector) States(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	return a.Results(from, to, out.Children[0])
}

func (a *collector) Results(from, to int, out *vector.Vector) error {
	a.arrays(from, to, out)
	return nil
}
