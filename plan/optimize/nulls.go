package optimize

import (
	"github.com/hivesh/hivesh/functions/eval"
)

// RejectsNulls reports whether a condition cannot be true where some columns, given in ascending order, are all NULL.
func RejectsNulls(condition *eval.Expr, columns ...eval.ColumnID) bool {
	return rejectsNulls(condition, columns)
}
