package lineage

import (
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

// Partitions is those whose keys are within all of some bounds. With no bounds it is all of them.
type Partitions []Bound

// Bound compares a partition key with a value.
type Bound struct {
	Key, Op, Value string // Op is =, < or <=
}

// Excludes reports whether it surely holds none of the partitions that a write names. It compares only values of one
// length, since those sort alike as text, numbers and dates.
func (p Partitions) Excludes(written Partitions) bool {
	return slices.ContainsFunc(p, func(bound Bound) bool {
		return slices.ContainsFunc(written, func(w Bound) bool {
			if w.Key != bound.Key || len(w.Value) != len(bound.Value) {
				return false
			}
			if w.Value == bound.Value {
				return bound.Op == eval.Less
			}
			return bound.Op == eval.Equal || w.Value > bound.Value
		})
	})
}

// Narrow notes which partitions are read, from a plan whose filters have reached its scans.
func (e *Effects) Narrow(plan *logical.Plan) {
	if e == nil {
		return
	}
	plan.Walk(func(n logical.Node) {
		scan, ok := n.(*logical.Scan)
		if !ok {
			return
		}
		var bounds Partitions
		for _, term := range scan.PartitionFilter {
			if bound, ok := boundOf(term, scan.Table.PartitionKeys); ok {
				bounds = append(bounds, bound)
			}
		}
		dataset := DatasetOf(scan.Table)
		if at := slices.IndexFunc(e.Reads, func(read Read) bool { return read.Dataset == dataset }); at >= 0 {
			e.Reads[at].Scans = append(e.Reads[at].Scans, bounds)
		}
	})
}

func boundOf(term *eval.Expr, keys []catalog.Column) (_ Bound, ok bool) {
	if !term.IsCall(eval.Equal) && !term.IsCall(eval.Less) && !term.IsCall(eval.LessEqual) {
		return Bound{}, false
	}
	key, value := term.Args[0], term.Args[1]
	if key.IsCall(eval.Cast) && key.Type.Kind == types.DateKind { // as in dt = date_sub(…)
		key = key.Args[0]
	}
	if key.Kind != eval.ColumnKind || value.Kind != eval.ConstantKind || value.Value.Null {
		return Bound{}, false
	}
	return Bound{keys[key.Column].Name, term.Name, value.Value.String()}, true
}

// Excludes reports whether no scan reads any of the partitions that a write names.
func (r Read) Excludes(written Partitions) bool {
	return len(r.Scans) > 0 && !slices.ContainsFunc(r.Scans, func(p Partitions) bool { return !p.Excludes(written) })
}
