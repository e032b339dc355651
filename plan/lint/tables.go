package lint

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/syntax"
)

// Tables lists the tables after FROM and the targets of INSERT, going by a statement's text. It serves where that
// cannot be bound.
func Tables(statement syntax.Statement) (read []syntax.Name, written []*syntax.Target) {
	ctes := map[string]bool{}
	eachNode(reflect.ValueOf(statement), func(node any) {
		switch n := node.(type) {
		case *syntax.CTE:
			ctes[n.Name.Lower()] = true
		case *syntax.Table:
			read = append(read, n.Name)
		case *syntax.Target:
			written = append(written, n)
		}
	})
	return slices.DeleteFunc(read, func(name syntax.Name) bool { return name.Database == "" && ctes[strings.ToLower(name.Name)] }), written
}
