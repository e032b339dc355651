package operator

import (
	"fmt"
	"math"
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/shuffle"
)

// Reducer is a stage's shuffle together with the first operator of its reducers.
type Reducer interface {
	// Sink returns the operator that takes the rows of one tag. Several map trees may each have one.
	Sink(tag int) pipeline.Operator
	// Source returns what the reducers yield, once every sink is finished.
	Source(r *pipeline.Runner) (pipeline.Source, error)
}

// ReducerSpec is what a reducer is made from.
type ReducerSpec struct {
	*stage.Shuffle
	Inputs   [][]types.Type // by tag
	Windowed bool           // a window operator reads the rows
	Store    *shuffle.Store // for all that it holds
	Env      *functions.Env
}

// NewReducer returns the reducer for a shuffle.
func NewReducer(spec ReducerSpec) (Reducer, error) {
	switch work := spec.Work.(type) {
	case *stage.Group:
		if gainsByNumbers(work) {
			return newNumberedGroup(work, spec.placement(), spec.Store, spec.Env)
		}
		return newGroup(work, spec.placement(), spec.Store, spec.Env)
	case *stage.ReduceJoin:
		return newReduceJoin(work.Joins, spec.Inputs, spec.placement(), spec.Store), nil
	case *stage.Sort:
		return newSort(work, spec), nil
	case *stage.Distribute:
		return newDistribute(work, spec), nil
	}
	return nil, fmt.Errorf("internal error: no reducer for %T", spec.Work)
}

// placement picks the reducer of each row as Hive does. Each worker uses its own copy.
type placement struct {
	reducers, version int
	targets           []int32
	dealt             int
}

var oneReducer = placement{reducers: 1}

func (s ReducerSpec) placement() placement {
	if !s.Placed {
		return oneReducer
	}
	return placement{reducers: max(s.Reducers, 1), version: s.HashVersion}
}

// byKeys returns each row's reducer, or nil if that is the first for all.
func (p *placement) byKeys(keys *vector.Batch) []int32 {
	if p.reducers == 1 || len(keys.Columns) == 0 {
		return nil
	}
	p.targets = vector.Sized(p.targets, keys.Len)
	vector.BucketHash(p.version, keys.Columns, p.targets)
	for i, hash := range p.targets {
		p.targets[i] = hash & math.MaxInt32 % int32(p.reducers)
	}
	return p.targets
}

// byKeysOrInTurn is byKeys, except that rows with no keys are dealt out evenly.
func (p *placement) byKeysOrInTurn(keys *vector.Batch, morsel int) []int32 {
	if p.reducers == 1 || len(keys.Columns) > 0 {
		return p.byKeys(keys)
	}
	p.targets = vector.Sized(p.targets, keys.Len)
	for i := range p.targets {
		p.targets[i] = int32((morsel + p.dealt + i) % p.reducers)
	}
	p.dealt += keys.Len
	return p.targets
}

// EndMorsel makes the dealing depend on the morsel alone, and not on which worker took it.
func (p *placement) EndMorsel() error {
	p.dealt = 0
	return nil
}

// widened is an input's columns and then whichever of some expressions are not among them. It lets a key be computed
// once and travel with its row, which a key such as rand() needs.
type widened struct {
	exprs     []*eval.Expr
	known     int // how many of those are numbered
	distinct  eval.Numbering
	positions []int // the first of each distinct expression
}

func widen(schema []types.Type) *widened {
	exprs := make([]*eval.Expr, len(schema))
	for i, t := range schema {
		exprs[i] = eval.Column(eval.ColumnID(i), t)
	}
	return startingWith(exprs)
}

// startingWith has the given columns in place of an input's.
func startingWith(exprs []*eval.Expr) *widened { return &widened{exprs: slices.Clone(exprs)} }

// add returns the positions of the expressions' columns.
func (w *widened) add(exprs ...*eval.Expr) []int {
	return lists.Map(exprs, func(e *eval.Expr) int {
		if at := int(e.Column); e.Kind == eval.ColumnKind && at < len(w.exprs) && w.exprs[at].Equal(e) {
			return at
		}
		for ; w.known < len(w.exprs); w.known++ {
			if w.distinct.Add(w.exprs[w.known]) == len(w.positions) {
				w.positions = append(w.positions, w.known)
			}
		}
		if number := w.distinct.Find(e); number >= 0 && e.Deterministic() {
			return w.positions[number]
		}
		w.exprs = append(w.exprs, e)
		return len(w.exprs) - 1
	})
}

func (w *widened) schema() []types.Type { return typesOf(w.exprs) }

func typesOf(exprs []*eval.Expr) []types.Type {
	schema := make([]types.Type, len(exprs))
	for i, e := range exprs {
		schema[i] = e.Type
	}
	return schema
}

// pick makes view some columns of a batch, with no copy, and returns it.
func pick(view, batch *vector.Batch, columns []int) *vector.Batch {
	view.Len, view.Columns = batch.Len, view.Columns[:0]
	for _, column := range columns {
		view.Columns = append(view.Columns, batch.Columns[column])
	}
	return view
}

// leading is a view of a batch's first n columns.
func leading(batch *vector.Batch, n int) *vector.Batch {
	return &vector.Batch{Len: batch.Len, Columns: batch.Columns[:n]}
}
