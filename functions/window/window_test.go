package window_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/functions/window"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

type row struct {
	partition, key int64
	value          vector.Value
}

func drawRows(t *rapid.T, of types.Type, direction int64) []row {
	rows := make([]row, rapid.IntRange(1, 20).Draw(t, "rows"))
	var at row
	for i := range rows {
		at.partition += vector.Bit(rapid.IntRange(0, 5).Draw(t, "partition") == 5)
		at.key += direction * rapid.Int64Range(0, 2).Draw(t, "step")
		at.value = vector.ParseValue(types.Int, rapid.SampledFrom([]string{"1", "2", "5", "9", ""}).Draw(t, "value")).Cast(of,
			vector.CastRules{})
		rows[i] = at
	}
	return rows
}

func drawBound(t *rapid.T) window.Bound {
	if offset := rapid.Int64Range(-3, 5).Draw(t, "offset"); offset <= 3 {
		return window.Bound{Offset: offset}
	}
	return window.Bound{Unbounded: true}
}

// fill cuts rows into pages of a key, a value and TRUE.
func fill(run *window.Run, rows []row, pageRows int) (pages []*vector.Batch) {
	run.Reset()
	for i, r := range rows {
		if i%pageRows == 0 {
			pages = append(pages, vector.NewBatch([]types.Type{types.Int, r.value.Type, types.Boolean}))
			run.PageEnds = append(run.PageEnds, min(i+pageRows, len(rows)))
		}
		pages[len(pages)-1].AppendValues([]vector.Value{vector.IntValue(types.Int, r.key), r.value, vector.BoolValue(true)})
		if i == 0 || r.partition != rows[i-1].partition {
			run.Partitions.Set(i)
		}
		if run.Partitions.Has(i) || r.key != rows[i-1].key {
			run.Peers.Set(i)
		}
	}
	run.Load = func(page int, _ **vector.Batch) (*vector.Batch, error) { return pages[page], nil }
	return pages
}

// frameValues lists the values that are not NULL in a row's frame, by the definition.
func frameValues(call window.Call, rows []row, i int, direction int64) (values []vector.Value) {
	if call.Range { // as in Hive, these two ends are open
		call.Start.Offset += vector.Bit(call.Start.Offset > 0)
		call.End.Offset -= vector.Bit(call.End.Offset < 0)
	}
	for j, r := range rows {
		distance := int64(j - i)
		if call.Range {
			distance = (r.key - rows[i].key) * direction
		}
		repeated := call.Distinct && slices.ContainsFunc(values, func(v vector.Value) bool { return v.String() == r.value.String() })
		if r.partition == rows[i].partition && !r.value.Null && !repeated &&
			(call.Start.Unbounded || distance >= call.Start.Offset) && (call.End.Unbounded || distance <= call.End.Offset) {
			values = append(values, r.value)
		}
	}
	return values
}

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func expected(t *rapid.T, bound eval.Aggregate, values []vector.Value) vector.Value {
	if bound.Name == "first_value" || bound.Name == "last_value" {
		if bound.Name == "last_value" {
			slices.Reverse(values)
		}
		return append(values, vector.Null(bound.Type))[0]
	}
	accumulator, in, out := must(eval.NewAccumulator(bound, nil)), vector.New(bound.Args[0].Type), vector.New(bound.Type)
	for _, value := range values {
		in.AppendValue(value)
	}
	accumulator.Grow(1)
	if accumulator.Update(make([]int32, len(values)), []*vector.Vector{in}) != nil || accumulator.Results(0, 1, out) != nil {
		t.Fatal("the aggregate failed")
	}
	return out.Value(0)
}

func TestFramesFollowTheirDefinition(t *testing.T) {
	names := []string{"count", "sum", "avg", "min", "max", "collect_list", "collect_set", "first_value", "last_value", "percentile"}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(names).Draw(t, "name")
		of := rapid.SampledFrom([]types.Type{types.Int, types.Double, types.Decimal(9, 2), types.String}).Draw(t, "type")
		args := []*eval.Expr{eval.Column(1, of)}
		if name == "percentile" {
			args = []*eval.Expr{eval.Column(1, types.BigInt), eval.Constant(vector.ParseValue(types.Double, "0.4"))}
		}
		bound := must(eval.Binder{}.Window(name, args, false))
		call := window.Call{
			Name: name, Args: []int{1, 2}, Type: bound.Type, Range: rapid.Bool().Draw(t, "range"), Start: drawBound(t), End: drawBound(t),
			CheckHeld: func(int) error { return nil },
		}
		if name != "first_value" && name != "last_value" {
			call.Args, call.Accumulator, call.Distinct = []int{1}, must(eval.NewAccumulator(bound, nil)), rapid.Bool().Draw(t, "distinct")
		}
		call.Order.Descending = rapid.Bool().Draw(t, "descending")
		direction := 1 - 2*vector.Bit(call.Order.Descending)
		var run window.Run
		evaluator := window.NewEvaluator(&run, []window.Call{call})
		for range 2 {
			rows, first := drawRows(t, bound.Args[0].Type, direction), 0
			for _, page := range fill(&run, rows, rapid.IntRange(1, 7).Draw(t, "page rows")) {
				results := vector.New(call.Type)
				must(0, evaluator.Eval(page, first, 0, func(out *vector.Batch) error {
					results.AppendRange(out.Columns[0], 0, out.Len)
					return nil
				}))
				for i := range page.Len {
					if got, want := results.Value(i), expected(t, bound, frameValues(call, rows, first+i, direction)); got.String() != want.String() {
						t.Fatalf("row %d of %v: got %s, want %s", first+i, rows, got, want)
					}
				}
				first += page.Len
			}
		}
	})
}
