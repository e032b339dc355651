package lint

import (
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/plan/logical"
)

// undoneJoinTraps finds the outer joins whose unmatched rows the terms of a WHERE all drop. It stays within the FROM of
// that WHERE, since a filter on a view or a subquery says nothing of what its author meant.
func undoneJoinTraps(from logical.Node, terms []*eval.Expr) (traps []Trap) {
	switch n := from.(type) {
	case *logical.Generate:
		return undoneJoinTraps(n.Input, terms)
	case *logical.Join:
		traps = undoneJoinTraps(n.Left, terms)
		if n.Subquery {
			return traps
		}
		if n.Kind == logical.LeftJoin || n.Kind == logical.FullJoin {
			traps = append(traps, undone(n, n.Right, terms)...)
		}
		if n.Kind == logical.RightJoin || n.Kind == logical.FullJoin {
			traps = append(traps, undone(n, n.Left, terms)...)
		}
		return append(traps, undoneJoinTraps(n.Right, terms)...)
	}
	return nil
}

func undone(join *logical.Join, optional logical.Node, terms []*eval.Expr) []Trap {
	columns := logical.Yields(optional)
	rejects := func(term *eval.Expr) bool { return logical.RejectsNulls(term, columns) }
	at := slices.IndexFunc(terms, rejects)
	// IS NOT NULL asks for the rows with a match in so many words.
	if at < 0 || slices.ContainsFunc(terms, func(term *eval.Expr) bool { return term.IsCall(eval.IsNotNull) && rejects(term) }) {
		return nil
	}
	kind := map[logical.JoinKind]string{logical.LeftJoin: "LEFT", logical.RightJoin: "RIGHT", logical.FullJoin: "FULL"}[join.Kind]
	advice := "Move the condition to ON, or write an inner join."
	if join.Kind == logical.FullJoin {
		advice = "Filter that table in a subquery, or write a LEFT or RIGHT JOIN."
	}
	return []Trap{{Name: "undone-outer-join", Pos: join.Pos, Message: fmt.Sprintf(
		"The WHERE undoes this %s JOIN: its condition on %s drops the rows that have no match, where that is NULL. %s",
		kind, logical.Reads(terms[at]).Pick(optional.Columns())[0].Name, advice)}}
}
