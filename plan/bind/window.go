package bind

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

// windowSet is a block's Window operators while they are being built.
type windowSet struct {
	named  map[string]*syntax.Window
	nodes  []*logical.Window     // from the bottom up
	layers exprMap[*int]         // from a partitioning and order to the highest node that has them
	layer  map[eval.ColumnID]int // from an output to its node
	calls  exprMap[*eval.Expr]
}

func (w *windowSet) define(windows []syntax.NamedWindow) error {
	w.named = make(map[string]*syntax.Window, len(windows))
	for _, window := range windows {
		if w.named[window.Name.Lower()] != nil {
			return diag.Semanticf(0, window.Name.Pos, "Duplicate definition of window %s is not allowed", window.Name.Name)
		}
		w.named[window.Name.Lower()] = window.Window
	}
	return nil
}

// resolve fills in what a window leaves to the named windows that it extends.
func (w *windowSet) resolve(window *syntax.Window) (*syntax.Window, error) {
	whole := *window
	for steps := 0; whole.Base.Name != ""; steps++ {
		base := w.named[whole.Base.Lower()]
		if base == nil {
			return nil, diag.Semanticf(0, whole.Base.Pos, "Window Spec %s refers to an unknown source", whole.Base.Name).
				WithHint("Define it with WINDOW %s AS (…).", whole.Base.Name)
		}
		if steps > len(w.named) {
			return nil, diag.Semanticf(0, whole.Base.Pos, "Cycle in Window references: %s", whole.Base.Name)
		}
		if whole.PartitionBy == nil {
			whole.PartitionBy = base.PartitionBy
		}
		if whole.OrderBy == nil {
			whole.OrderBy = base.OrderBy
		}
		if whole.Frame == nil {
			whole.Frame = base.Frame
		}
		whole.Base = base.Base
	}
	return &whole, nil
}

func (w *windowSet) apply(input logical.Node) logical.Node {
	for _, node := range w.nodes {
		node.Input, input = input, node
	}
	return input
}

// windowCall binds f(…) OVER (…) to an output of one of the block's Window operators.
func (c clause) windowCall(call *syntax.Call, over *syntax.Window) (*eval.Expr, error) {
	if !c.allowsWindows {
		return nil, diag.Semanticf(diag.InvalidTableOrColumn, call.Pos,
			"Invalid table alias or column reference '%s': a window function cannot stand in %s", call.Name, c.name).
			WithHint("Filter on a window with QUALIFY, or compute it in a subquery.")
	}
	over, err := c.windows.resolve(over)
	if err != nil {
		return nil, err
	}
	c.aliasRule = aliasesUnlessKey
	keys := c
	keys.name, keys.allowsWindows = "a window's PARTITION BY or ORDER BY", false
	spec, err := keys.windowKeys(over)
	if err != nil {
		return nil, err
	}
	c.window = over
	var args []*eval.Expr
	if f, ok := c.function(call).(*functions.Window); !ok || !f.IgnoresArgs {
		if args, err = c.aggregateArguments(call); err != nil {
			return nil, err
		}
	}
	for i, arg := range args {
		if args[i], err = c.regroup(arg); err != nil {
			return nil, err
		}
	}
	if call.Name == "ntile" && len(call.Args) == 1 && len(args) == 1 && args[0].Kind != eval.ConstantKind { // Hive reads the partition's first row
		first := &syntax.Call{At: call.At, Name: "first_value", Args: call.Args}
		if args[0], err = c.windowCall(first, &syntax.Window{At: over.At, PartitionBy: over.PartitionBy, OrderBy: over.OrderBy}); err != nil {
			return nil, err
		}
	}
	function, err := c.binderOf(call).Window(call.Name, args, call.Distinct)
	if err != nil {
		return nil, at(call.Pos, err)
	}
	bound := eval.WindowCall{Aggregate: function}
	if err := cmp.Or(c.setFrame(&bound, over, spec), c.allowWindow(call, over, spec), c.allowCall(call, args)); err != nil {
		return nil, err
	}
	return c.windows.add(c.ids, spec, bound), nil
}

// windowKeys binds a partitioning and an order. Constants change neither, and are dropped.
func (c clause) windowKeys(over *syntax.Window) (*logical.Window, error) {
	spec := &logical.Window{}
	for _, written := range over.PartitionBy {
		e, err := c.grouped(written)
		if err != nil {
			return nil, err
		}
		if e.Kind != eval.ConstantKind {
			spec.PartitionBy = append(spec.PartitionBy, e)
		}
	}
	for _, entry := range over.OrderBy {
		key := c.direction(entry)
		var err error
		if key.Expr, err = c.grouped(entry.Expr); err != nil {
			return nil, err
		}
		if key.Expr.Kind != eval.ConstantKind {
			spec.OrderBy = append(spec.OrderBy, key)
			c.noteNullOrder(entry, key.Expr)
		}
	}
	return spec, nil
}

// setFrame gives a call its frame. The default ends at the current row's last peer.
func (b *binder) setFrame(call *eval.WindowCall, over *syntax.Window, spec *logical.Window) error {
	frame := syntax.Frame{Range: true, Start: syntax.Bound{Kind: syntax.UnboundedPreceding}, End: syntax.Bound{Kind: syntax.CurrentRow}}
	if over.Frame != nil {
		frame = *over.Frame
	}
	call.Range, call.Start, call.End = frame.Range, frameBound(frame.Start), frameBound(frame.End)
	switch {
	case frame.Start.Kind == syntax.UnboundedFollowing:
		return diag.Semanticf(0, over.Pos, "Start of a WindowFrame cannot be UNBOUNDED FOLLOWING")
	case frame.End.Kind == syntax.UnboundedPreceding:
		return diag.Semanticf(0, over.Pos, "End of a WindowFrame cannot be UNBOUNDED PRECEDING")
	case !call.Start.Unbounded && !call.End.Unbounded && call.Start.Offset > call.End.Offset:
		return diag.Semanticf(0, over.Pos, "Window range invalid, start boundary is greater than end boundary")
	case !frame.Range:
		return nil
	case len(over.OrderBy) == 0 && (call.Start.Offset != 0 || call.End.Offset != 0) && b.dialect(over.Pos).Has(dialect.RefusesRangeWithoutOrder):
		return diag.Semanticf(0, over.Pos, "Range value based Window Frame needs an ORDER BY")
	case len(spec.OrderBy) == 0: // all rows are peers
		call.Range, call.Start, call.End = false, eval.Bound{Unbounded: true}, eval.Bound{Unbounded: true}
		return nil
	case call.Start.Offset == 0 && call.End.Offset == 0:
		return nil
	case len(spec.OrderBy) > 1:
		return diag.Semanticf(0, over.Pos, "Range value based Window Frame can have only 1 Sort Key")
	}
	if t := spec.OrderBy[0].Expr.Type; t.IsComplex() || t.Kind == types.BinaryKind {
		return diag.Semanticf(0, over.Pos, "Value Boundary expression must be of primitive type. Found: %s", t)
	}
	return nil
}

func frameBound(bound syntax.Bound) eval.Bound {
	switch bound.Kind {
	case syntax.Preceding:
		return eval.Bound{Offset: -bound.Offset}
	case syntax.Following:
		return eval.Bound{Offset: bound.Offset}
	}
	return eval.Bound{Unbounded: bound.Kind != syntax.CurrentRow}
}

// add puts a call in the node that has its partitioning and order, above any node whose output it reads.
func (w *windowSet) add(ids *logical.IDs, spec *logical.Window, call eval.WindowCall) *eval.Expr {
	parts := slices.Clone(spec.PartitionBy)
	for _, key := range spec.OrderBy {
		parts = append(parts, signature(fmt.Sprint(key.Descending, key.NullsLast), key.Expr))
	}
	specKey := signature("over", parts...)
	callKey := signature(fmt.Sprint(call.Name, call.Distinct, call.Range, call.Start, call.End), append(slices.Clone(call.Args), specKey)...)
	if output, found := w.calls.get(callKey); found {
		return output
	}
	lowest := 0
	eachColumn(callKey, func(column *eval.Expr) {
		if layer, found := w.layer[column.Column]; found {
			lowest = max(lowest, layer+1)
		}
	})
	layer, found := w.layers.get(specKey)
	if !found {
		layer = new(int)
		w.layers.add(specKey, layer)
	}
	if !found || *layer < lowest {
		*layer, w.nodes = len(w.nodes), append(w.nodes, spec)
	}
	output, node := ids.New(call.Name, call.Type), w.nodes[*layer]
	node.Calls, node.Outputs = append(node.Calls, call), append(node.Outputs, output)
	if w.layer == nil {
		w.layer = map[eval.ColumnID]int{}
	}
	w.layer[output.ID] = *layer
	w.calls.add(callKey, output.Ref())
	return output.Ref()
}

// readsWindow reports whether e reads the result of a window call.
func (w *windowSet) readsWindow(e *eval.Expr) (reads bool) {
	eachColumn(e, func(column *eval.Expr) {
		_, found := w.layer[column.Column]
		reads = reads || found
	})
	return reads
}
