package bind

import (
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// Summarize binds SUMMARIZE. One aggregate measures all the columns, and stack lays its one row out as a row for each.
func (env Env) Summarize(s *syntax.Summarize) (*Statement, error) {
	b, f := env.start()
	if err := b.dialect(s.Pos).Allow(dialect.Summarize); err != nil {
		return nil, err
	}
	rows, err := b.query(summarized(s), f)
	if err != nil {
		return nil, err
	}
	p := &profile{ids: b.ids, totals: &logical.Aggregate{Input: rows.node}}
	p.rows = p.measure("count")
	cells := []*eval.Expr{integer(len(rows.columns))}
	for _, column := range rows.columns {
		cells = append(cells, p.cells(column.Column)...)
	}
	if p.err != nil {
		return nil, at(s.Pos, p.err)
	}
	stack := &logical.Generate{Input: p.totals, Name: "stack"}
	var fields []types.Field
	if stack.Args, fields, err = (eval.Binder{}).Table(stack.Name, cells); err != nil {
		return nil, at(s.Pos, err)
	}
	for i, name := range []string{"col_name", "data_type", "count", "nulls", "approx_distinct", "min", "max", "avg", "std", "q25", "q50", "q75"} {
		stack.Outputs = append(stack.Outputs, b.ids.New(name, fields[i].Type))
	}
	return b.finish(logical.Output{Input: stack, Columns: stack.Outputs}), nil
}

func summarized(s *syntax.Summarize) *syntax.Query {
	if s.Query != nil {
		return s.Query
	}
	all := &syntax.Select{At: s.At, Items: []syntax.SelectItem{{Expr: &syntax.Star{At: s.At}}}, From: s.From}
	for _, key := range s.Partition {
		if key.Value == nil {
			continue
		}
		here := syntax.At{Pos: key.Column.Pos}
		var term syntax.Expr = &syntax.Binary{At: here, Op: key.Op, Left: &syntax.Column{At: here, Name: key.Column.Name}, Right: key.Value}
		if all.Where != nil {
			term = &syntax.Logical{At: here, Op: syntax.And, Terms: []syntax.Expr{all.Where, term}}
		}
		all.Where = term
	}
	return &syntax.Query{Body: all}
}

// profile collects the aggregates of a SUMMARIZE.
type profile struct {
	composer
	ids    *logical.IDs
	totals *logical.Aggregate
	rows   *eval.Expr
}

func (p *profile) measure(name string, args ...*eval.Expr) *eval.Expr {
	var call eval.Aggregate
	if p.err == nil {
		call, p.err = eval.Binder{}.Aggregate(name, args, false)
	}
	return p.totals.AddCall(p.ids, call)
}

func (p *profile) cells(column logical.Column) []*eval.Expr {
	value, t := column.Ref(), column.Type
	if t.Kind == types.VoidKind {
		value = p.call("string", value)
	}
	identity := value
	if t.Contains(types.MapKind) {
		identity = p.call("to_sorted_json", value)
	}
	known := p.measure("count", value)
	cells := []*eval.Expr{
		eval.Constant(vector.StringValue(column.Name)), eval.Constant(vector.StringValue(t.String())),
		p.rows, p.call("-", p.rows, known), p.call("least", known, p.measure("approx_count_distinct", identity)),
	}
	for _, extreme := range []string{"min", "max"} {
		switch {
		case t.IsComplex() || t.Kind == types.BinaryKind:
			cells = append(cells, eval.Constant(vector.Null(types.String)))
		case t.Kind == types.BooleanKind:
			cells = append(cells, p.call("lower", p.call("string", p.measure(extreme, value))))
		default:
			cells = append(cells, p.call("string", p.measure(extreme, value)))
		}
	}
	if !t.IsNumeric() {
		none := eval.Constant(vector.Null(types.Double))
		return append(cells, none, none, none, none, none)
	}
	number := p.call("double", value)
	quartiles := p.measure("approx_quartiles", number)
	return append(cells, p.measure("avg", number), p.measure("stddev_samp", number),
		p.call(eval.Index, quartiles, integer(0)), p.call(eval.Index, quartiles, integer(1)), p.call(eval.Index, quartiles, integer(2)))
}
