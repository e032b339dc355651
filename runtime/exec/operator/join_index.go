package operator

import (
	"cmp"
	"slices"
	"sync"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/keys"
)

// leafRows is how many right rows are sooner tested one by one than searched.
const leafRows = 16

// searchBytes is about what a search's index takes for each row, while it is built.
func searchBytes(s stage.Search) int {
	const perRow, perBound = 16, 16
	return perRow + perBound*len(s.Bounds) + indexBytes*len(s.RightKeys)
}

// searchIndex holds the rows of a table's heavy keys for one of its searches. The first worker to need it builds it.
type searchIndex struct {
	once   sync.Once
	err    error
	groups *keys.Table // numbers each heavy key together with the search's own keys
	ranges *keys.RangeIndex
}

// searchSide computes one side's part of a search, for one worker.
type searchSide struct {
	terms  *eval.Filter
	values *eval.List // the keys, and then the values that are compared
	keys   int

	heavy    *vector.Vector
	gathered *vector.Batch
	rows     []int32
	key      vector.Batch
}

func newSearchSide(w *pipeline.Worker, side joinSide, terms, keys, compared []*eval.Expr) (s *searchSide, err error) {
	schema := side.schema[:side.width]
	s = &searchSide{keys: len(keys), heavy: vector.New(types.Int), gathered: vector.NewBatch(schema)}
	if s.terms, err = eval.CompileFilter(terms, w.Env); err != nil {
		return nil, err
	}
	s.values, err = eval.CompileList(slices.Concat(keys, compared), w.Env)
	return s, err
}

// evaluate returns those of the rows that pass the terms, their keys after their heavy keys' numbers, and the values that
// are compared. All last until the next call.
func (s *searchSide) evaluate(batch *vector.Batch, rows, heavy []int32) (passed []int32, key *vector.Batch, compared []*vector.Vector, err error) {
	s.gathered.Gather(batch, rows)
	if passed, err = s.terms.Select(s.gathered); err != nil || len(passed) == 0 {
		return nil, nil, nil, err
	}
	s.rows = vector.Sized(s.rows, len(passed))
	s.heavy.Reset(len(passed))
	for i, at := range passed {
		s.rows[i], s.heavy.Ints[i] = rows[at], int64(heavy[rows[at]])
	}
	if len(passed) < len(rows) {
		s.gathered.Gather(batch, s.rows)
	}
	values, err := s.values.Eval(s.gathered)
	if err != nil {
		return nil, nil, nil, err
	}
	s.key.Len, s.key.Columns = len(passed), append(append(s.key.Columns[:0], s.heavy), values.Columns[:s.keys]...)
	return s.rows, &s.key, values.Columns[s.keys:], nil
}

// dimensions lists the distinct values of the right rows that a search bounds, and its bounds as limits on those.
func dimensions(s stage.Search) (values []*eval.Expr, limits []keys.Limit) {
	var distinct eval.Numbering
	for _, bound := range s.Bounds {
		limits = append(limits, keys.Limit{Dimension: distinct.Add(bound.Right), Upper: bound.Upper, Strict: bound.Strict})
	}
	return distinct.Exprs, limits
}

// build indexes the rows of heavy keys that the search could find.
func (x *searchIndex) build(w *pipeline.Worker, t *joinTable, search stage.Search) error {
	values, limits := dimensions(search)
	side, err := newSearchSide(w, t.right, search.RightTerms, search.RightKeys, values)
	if err != nil {
		return err
	}
	x.groups = keys.NewTable(append([]types.Type{types.Int}, typesOf(search.RightKeys)...))
	in := keys.RangeRows{Dimensions: make([]keys.Dimension, len(values))}
	for d, value := range values {
		has := func(upper bool) bool {
			return slices.ContainsFunc(limits, func(l keys.Limit) bool { return l.Dimension == d && l.Upper == upper })
		}
		in.Dimensions[d] = keys.Dimension{Values: vector.New(value.Type), Banded: has(false) && has(true)}
	}
	var rows, groups, kept []int32
	for from := 0; from < t.count; from += w.BatchRows {
		rows = slices.DeleteFunc(vector.Sequence(rows, from, min(from+w.BatchRows, t.count)), func(row int32) bool { return t.heavy[row] == keys.Missing })
		passed, key, compared, err := side.evaluate(t.rows, rows, t.heavy)
		if err = cmp.Or(err, w.Err()); err != nil {
			return err
		}
		if len(passed) == 0 {
			continue
		}
		groups, kept = x.groups.Insert(groups, key), kept[:0]
		keys.DropNulls(groups, compared, nil)
		keys.DropNulls(groups, key.Columns[1:], search.NullSafe)
		for i, group := range groups {
			if group != keys.Missing {
				kept, in.Rows, in.Groups = append(kept, int32(i)), append(in.Rows, passed[i]), append(in.Groups, group)
			}
		}
		for d, v := range compared {
			in.Dimensions[d].Values.Append(v, kept)
		}
	}
	in.GroupCount = x.groups.Len()
	x.ranges, err = keys.NewRangeIndex(in, min(leafRows, w.BatchRows), w.Err)
	return err
}
