package operator

import (
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/keys"
)

// Expand yields each batch once for each grouping set. It first gives dictionaries to the strings that have few
// values, so that those are hashed once and not for each set.
func Expand(step *stage.Expand) pipeline.Operator {
	return pipeline.OperatorFunc(func(w *pipeline.Worker, next pipeline.Consumer) (pipeline.Consumer, error) {
		sets, err := Select(step.Lists...).Open(w, next)
		dictionaries := map[eval.ColumnID]*keys.Dictionary{}
		for _, list := range step.Lists {
			for _, expr := range list {
				if expr.Kind == eval.ColumnKind && vector.LayoutOf(expr.Type) == vector.BytesLayout && dictionaries[expr.Column] == nil {
					dictionaries[expr.Column] = keys.NewDictionary(expr.Type)
				}
			}
		}
		var coded vector.Batch
		return pipeline.ConsumerFunc(func(batch *vector.Batch) error {
			coded = vector.Batch{Len: batch.Len, Columns: append(coded.Columns[:0], batch.Columns...)}
			for column, dictionary := range dictionaries {
				coded.Columns[column] = dictionary.Code(batch.Columns[column])
			}
			return sets.Push(&coded)
		}), err
	})
}
