package metaserver

import (
	"fmt"
	"strings"
)

// Hive chooses partitions by a tree of Java objects, which Kryo has written field by field, in the order of their
// names. What DROP PARTITION sends is read here: AND, OR, IS [NOT] NULL, and comparisons of a key with a constant of its
// own type. For anything else a query fetches the partitions' names and chooses among them itself.

// node is a call, a column or a constant.
type node struct {
	function string // its class, without GenericUDF
	operands []*node
	column   string
	constant string
	of       string // the name of its type, without a length
}

func (k partitionKeys) readExpression(data string) (test, error) {
	if len(data) > maxFilterBytes {
		return nil, errUnknown
	}
	r, class := &kryo{data: data, newer: strings.HasPrefix(data, "\x01\x00")}, planPackage+"ExprNodeGenericFuncDesc"
	if r.newer {
		class = r.class()
	}
	root := r.node(class, 0)
	var passes test
	if !r.failed && r.data == "" {
		passes = k.testOf(root)
	}
	if passes == nil {
		return nil, errUnknown
	}
	return passes, nil
}

var comparisons = map[string]string{
	"OPEqual": "=", "OPNotEqual": "!=", "OPLessThan": "<", "OPEqualOrLessThan": "<=", "OPGreaterThan": ">", "OPEqualOrGreaterThan": ">=",
}

// testOf is nil for a tree that it does not know.
func (k partitionKeys) testOf(n *node) (passes test) {
	operator, operands := comparisons[n.function], n.operands
	switch {
	case n.function == "OPAnd" || n.function == "OPOr":
		tests := make([]test, len(operands))
		for i, operand := range operands {
			if tests[i] = k.testOf(operand); tests[i] == nil {
				return nil
			}
		}
		if n.function == "OPOr" {
			return anyOf(tests)
		}
		return allOf(tests)
	case n.function == "OPNull" && len(operands) == 1:
		passes, _ = k.compare(operands[0].column, "=", k.null)
	case n.function == "OPNotNull" && len(operands) == 1:
		passes, _ = k.compare(operands[0].column, "!=", k.null)
	case operator != "" && len(operands) == 2 && operands[1].isConstant() && operands[0].of == operands[1].of:
		passes, _ = k.compare(operands[0].column, operator, operands[1].constant)
	}
	return passes
}

func (n *node) isConstant() bool { return n.function == "" && n.column == "" }

const (
	planPackage    = "org.apache.hadoop.hive.ql.plan."
	typePackage    = "org.apache.hadoop.hive.serde2.typeinfo."
	valuePackage   = "org.apache.hadoop.hive.common.type."
	functionPrefix = "org.apache.hadoop.hive.ql.udf.generic.GenericUDF"
)

func (r *kryo) node(class string, depth int) *node {
	n := &node{}
	r.require(depth < maxFilterDepth)
	switch r.fresh(); class {
	case planPackage + "ExprNodeGenericFuncDesc":
		n.operands, n.function = r.nodes(depth+1), r.function()
		r.bytes(1) // isSortedExpr
		n.of = r.typeName()
	case planPackage + "ExprNodeColumnDesc":
		n.column = r.shared(r.text)
		r.require(n.column != "")
		r.bytes(2)       // two flags
		r.shared(r.text) // its table's alias
		n.of = r.typeName()
	case planPackage + "ExprNodeConstantDesc":
		n.of, n.constant = r.typeName(), r.constant()
	default:
		r.require(false)
	}
	return n
}

func (r *kryo) nodes(depth int) (all []*node) {
	r.require(r.class() == "java.util.ArrayList")
	r.fresh()
	var count uint64
	class := r.class
	if !r.newer {
		count = r.unsigned()
	} else if countAndOne, alike := r.flagged(); alike {
		common := r.class()
		r.require(r.bytes(1)[0] == 0) // none is null
		count, class = countAndOne-1, func() string { return common }
	} else {
		count = countAndOne - 1
	}
	for ; count > 0 && !r.failed; count-- {
		all = append(all, r.node(class(), depth))
	}
	return all
}

func (r *kryo) function() string {
	name, isFunction := strings.CutPrefix(r.class(), functionPrefix)
	r.require(isFunction && name != "")
	if r.fresh(); comparisons[name] != "" {
		r.require(string(r.bytes(2)) == "\x00\x00") // what it has once it is initialized
		r.shared(r.text)                            // its sign
		r.shared(r.text)                            // and its name
	}
	r.require(r.class() == "org.apache.hadoop.io.BooleanWritable") // the holder of its result
	r.fresh()
	r.bytes(1)
	return name
}

func (r *kryo) typeName() string {
	class := r.class()
	return r.shared(func() string {
		var digits string
		switch class {
		case typePackage + "VarcharTypeInfo", typePackage + "CharTypeInfo":
			r.signed() // its length
		case typePackage + "DecimalTypeInfo": // a constant of another scale would be rounded to its key's
			digits = fmt.Sprintf("(%d,%d)", r.signed(), r.signed())
		default:
			r.require(class == typePackage+"PrimitiveTypeInfo")
		}
		return r.shared(r.text) + digits
	})
}
