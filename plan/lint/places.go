package lint

import (
	"reflect"
	"slices"

	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/logical"
)

// Place is a text that decides which folder a statement uses.
type Place struct{ What, Text string }

const aPartitionValue = "a partition's value"

// Places lists the paths and the values of PARTITION clauses in a statement.
func Places(statement syntax.Statement) (places []Place) {
	eachNode(reflect.ValueOf(statement), func(node any) {
		if value, ok := node.(*syntax.PartitionValue); ok {
			syntax.Walk(value.Value, func(e syntax.Expr) bool {
				if literal, ok := e.(*syntax.Literal); ok {
					places = append(places, Place{aPartitionValue, literal.Text})
				}
				return true
			})
		}
		if _, isCode := node.(*syntax.Resource); isCode { // a jar that is missing says so, and a stub needs none
			return
		}
		for _, name := range []string{"Path", "Location", "Managed"} { // what the tree calls a path
			if field := reflect.Indirect(reflect.ValueOf(node).Elem().FieldByName(name)); field.Kind() == reflect.String {
				places = append(places, Place{"a path", field.String()})
			}
		}
	})
	return places
}

// WrittenPlaces lists the constants that choose the partitions which a plan writes, or those that it reads to write them.
func WrittenPlaces(plan *logical.Plan) (places []Place) {
	if !slices.ContainsFunc(plan.Outputs, func(output logical.Output) bool { return output.Target != nil }) {
		return nil
	}
	for _, comparison := range keyComparisons(plan) {
		for _, value := range comparison.values {
			places = append(places, Place{aPartitionValue, value.Text})
		}
	}
	from := originsOf(plan)
	for _, output := range plan.Outputs {
		if output.Given == nil {
			continue
		}
		for _, key := range output.Given[len(output.Target.Table.Columns):] {
			for _, leaf := range from.leaves(key.Value, arguments) {
				places = append(places, Place{aPartitionValue, leaf.Value.Text})
			}
		}
	}
	return places
}
