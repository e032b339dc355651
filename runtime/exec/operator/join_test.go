package operator

import (
	"strings"
	"testing"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/memory"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
)

func TestJoinBoundsTheBytesOfABatch(t *testing.T) {
	const documentBytes, copies = 1 << 20, 100
	schema := []types.Type{types.String}
	document, words := vector.NewBatch(schema), vector.NewBatch(schema)
	document.AppendValues([]vector.Value{{Type: types.String, Text: strings.Repeat("x", documentBytes)}})
	for range copies {
		words.AppendValues([]vector.Value{{Type: types.String, Text: "word"}})
	}
	for name, sides := range map[string][2]*vector.Batch{"left": {document, words}, "right": {words, document}} {
		r := pipeline.NewRunner(t.Context(),
			pipeline.Config{Workers: 1, BatchRows: 2048, Memory: memory.NewBudget(1 << 30).Open(1)}, functions.Env{})
		t.Cleanup(r.Close)
		join := NewMapJoin(r, &pipeline.Stats{}, stage.Join{Kind: logical.InnerJoin, Outputs: []int{0, 1}}, schema, schema)
		if err := r.Drain(inMorsels(sides[1]), join.BuildSink()); err != nil {
			t.Fatal(err)
		}
		rows, most := 0, 0
		count := pipeline.OperatorFunc(func(*pipeline.Worker, pipeline.Consumer) (pipeline.Consumer, error) {
			return pipeline.ConsumerFunc(func(batch *vector.Batch) error {
				rows, most = rows+batch.Len, max(most, batch.Len)
				return nil
			}), nil
		})
		err := r.Run(pipeline.Feed{Source: inMorsels(sides[0]), Into: []*pipeline.Node{{Operator: join, Next: pipeline.Sink(count)}}})
		if err != nil || rows != copies || most*documentBytes > vector.BatchBytes {
			t.Errorf("a document on the %s gave %d rows, up to %d at once: %v", name, rows, most, err)
		}
	}
}
