package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/logical"
)

const (
	// maxFacts bounds the terms that are copied among equal columns. Each of n tables could otherwise get n filters.
	maxFacts = 16
	// maxFactDepth is how far below a join its sides' terms are looked for.
	maxFactDepth = 48
	// fewEquals is how many equal columns all get their copies at once. Among more, each gets them at the join that compares it.
	fewEquals = 8
)

// transitiveTerms returns what else is true of a join's matching rows, since a term on a column holds for any column
// that equals it. It looks among the known terms and those that the sides have tested already.
//
//	a.day = b.day AND a.day > 5 => b.day > 5
func transitiveTerms(j *logical.Join, left, right logical.Set, on, known []*eval.Expr) (derived []*eval.Expr) {
	classes := equalClasses(on, func(e *eval.Expr) bool { return isColumn(e) && equalMeansSame(e.Type) })
	members := logical.Substitution{}
	for _, column := range slices.Concat(classes...) {
		members[column.Column] = column
	}
	facts := termsByColumn(known)
	collectFacts(j.Left, members, facts, maxFactDepth)
	collectFacts(j.Right, members, facts, maxFactDepth)
	across, _ := lists.Partition(on, func(term *eval.Expr) bool { return left.Touches(term) && right.Touches(term) })
	compared := logical.Reads(across...)
	for _, class := range classes {
		// The facts are gathered as terms on the first member.
		first := class[0]
		factsOf := func(column *eval.Expr) []*eval.Expr {
			own := facts[column.Column]
			return merge(logical.Substitution{column.Column: first}.Exprs(own[:min(len(own), 2*maxFacts)]))
		}
		var shared []*eval.Expr
		for _, column := range class {
			if len(shared) < maxFacts && len(facts[column.Column]) > 0 {
				shared = merge(shared, factsOf(column))
			}
		}
		for _, column := range class {
			if len(shared) > 0 && (len(class) <= fewEquals || compared.Has(column.Column)) {
				own := factsOf(column)
				derived = append(derived, logical.Substitution{first.Column: column}.Exprs(merge(own, shared)[len(own):])...)
			}
		}
	}
	return derived
}

// equates reports whether a term says that two members, of one type, are equal.
func equates(term *eval.Expr, member func(*eval.Expr) bool) bool {
	return term.IsCall(eval.Equal) && term.Args[0].Type.Equal(term.Args[1].Type) && lists.All(term.Args, member)
}

// equalClasses groups the members that the terms say are equal, in the order in which they first come.
func equalClasses(terms []*eval.Expr, member func(*eval.Expr) bool) (classes [][]*eval.Expr) {
	var members eval.Numbering
	var leaders []int // for each member, an earlier one of its class, or itself
	leader := func(i int) int {
		if i == len(leaders) {
			leaders = append(leaders, i)
		}
		for ; leaders[i] != i; i = leaders[i] {
			leaders[i] = leaders[leaders[i]]
		}
		return i
	}
	for _, term := range terms {
		if equates(term, member) {
			a, b := leader(members.Add(term.Args[0])), leader(members.Add(term.Args[1]))
			leaders[max(a, b)] = min(a, b)
		}
	}
	classes = make([][]*eval.Expr, len(leaders))
	for i, e := range members.Exprs {
		classes[leader(i)] = append(classes[leader(i)], e)
	}
	return slices.DeleteFunc(classes, func(class []*eval.Expr) bool { return class == nil })
}

// termsByColumn files the movable terms that read just one column.
func termsByColumn(terms []*eval.Expr) map[eval.ColumnID][]*eval.Expr {
	filed := map[eval.ColumnID][]*eval.Expr{}
	for _, term := range terms {
		if reads := logical.Reads(term); len(reads) == 1 && movable(term) {
			filed[reads[0]] = append(filed[reads[0]], term)
		}
	}
	return filed
}

// collectFacts adds terms that all of a node's rows pass to facts. Each of the wanted columns is known there by the
// column that it maps to.
func collectFacts(n logical.Node, wanted logical.Substitution, facts map[eval.ColumnID][]*eval.Expr, depth int) {
	if len(wanted) == 0 || depth == 0 {
		return
	}
	note := func(terms []*eval.Expr, columns logical.Substitution) {
		for _, term := range terms {
			if reads := logical.Reads(term); len(reads) == 1 && columns[reads[0]] != nil && movable(term) {
				if id := columns[reads[0]].Column; len(facts[id]) < 2*maxFacts {
					facts[id] = append(facts[id], columns.Expr(term))
				}
			}
		}
	}
	switch n := n.(type) {
	case *logical.Scan:
		for _, output := range n.Outputs {
			if output.Origin == logical.FromPartition && wanted[output.ID] != nil {
				note(n.PartitionFilter, logical.Substitution{keyAt(output).Column: wanted[output.ID]})
			}
		}
	case *logical.Filter:
		note(n.Terms, wanted)
		collectFacts(n.Input, wanted, facts, depth-1)
	case *logical.Project:
		collectFacts(n.Input, copiedFrom(wanted, n.Outputs, n.Exprs), facts, depth-1)
	case *logical.Aggregate:
		if n.Sets == nil {
			collectFacts(n.Input, copiedFrom(wanted, n.KeyOutputs, n.Keys), facts, depth-1)
		}
	case *logical.Sort, *logical.Limit, *logical.Window, *logical.Generate:
		collectFacts(n.Inputs()[0], wanted, facts, depth-1)
	case *logical.Join:
		if preservesLeft(n.Kind) {
			collectFacts(n.Left, wanted, facts, depth-1)
		}
		if preservesRight(n.Kind) {
			collectFacts(n.Right, wanted, facts, depth-1)
		}
	}
}

// copiedFrom follows the wanted outputs to the columns that they only copy.
func copiedFrom(wanted logical.Substitution, outputs []logical.Column, exprs []*eval.Expr) logical.Substitution {
	sources := logical.Substitution{}
	for i, e := range exprs {
		if known := wanted[outputs[i].ID]; known != nil && isColumn(e) {
			sources[e.Column] = known
		}
	}
	return sources
}
