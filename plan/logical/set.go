package logical

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
)

// Set is an immutable set of columns, in ascending order.
type Set []eval.ColumnID

func newSet(ids []eval.ColumnID) Set {
	slices.Sort(ids)
	return slices.Compact(ids)
}

// SetOf returns the set of the columns.
func SetOf(columns ...Column) Set {
	ids := make([]eval.ColumnID, len(columns))
	for i, column := range columns {
		ids[i] = column.ID
	}
	return newSet(ids)
}

// Yields returns the columns that a node yields.
func Yields(n Node) Set {
	var ids []eval.ColumnID
	eachColumn(n, func(c *Column) { ids = append(ids, c.ID) })
	return newSet(ids)
}

// Reads returns the columns that the expressions read.
func Reads(exprs ...*eval.Expr) Set { return newSet(appendReads(nil, exprs)) }

func appendReads(ids []eval.ColumnID, exprs []*eval.Expr) []eval.ColumnID {
	for _, e := range exprs {
		if e.Kind == eval.ColumnKind {
			ids = append(ids, e.Column)
		}
		ids = appendReads(ids, e.Args)
	}
	return ids
}

// Has reports whether a column is in s.
func (s Set) Has(id eval.ColumnID) bool {
	_, found := slices.BinarySearch(s, id)
	return found
}

// Union returns the columns that are in either set.
func (s Set) Union(t Set) Set {
	both := make(Set, 0, len(s)+len(t))
	for len(s) > 0 && len(t) > 0 {
		if t[0] < s[0] {
			s, t = t, s
		} else if t[0] == s[0] {
			t = t[1:]
		}
		both, s = append(both, s[0]), s[1:]
	}
	return append(append(both, s...), t...)
}

// Covers reports whether e reads no column outside s.
func (s Set) Covers(e *eval.Expr) bool {
	if e.Kind == eval.ColumnKind {
		return s.Has(e.Column)
	}
	return !slices.ContainsFunc(e.Args, func(arg *eval.Expr) bool { return !s.Covers(arg) })
}

// Touches reports whether e reads a column of s.
func (s Set) Touches(e *eval.Expr) bool {
	if e.Kind == eval.ColumnKind {
		return s.Has(e.Column)
	}
	return slices.ContainsFunc(e.Args, s.Touches)
}

// Pick returns those of the columns that are in s, in their own order.
func (s Set) Pick(columns []Column) []Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return !s.Has(c.ID) })
}

// Of returns those of a node's columns that are in s, in their own order.
func (s Set) Of(n Node) []Column {
	count := 0
	eachColumn(n, func(*Column) { count++ })
	picked := make([]Column, 0, min(len(s), count))
	eachColumn(n, func(c *Column) {
		if s.Has(c.ID) {
			picked = append(picked, *c)
		}
	})
	return picked
}
