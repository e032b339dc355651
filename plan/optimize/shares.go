package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/logical"
)

// share makes a tree a share, and returns a reader of it with the tree's own columns.
func (o *Optimizer) share(n logical.Node) *logical.ShareScan {
	body, copies := logical.Clone(n, o.plan.IDs)
	o.plan.Shares = append(o.plan.Shares, body)
	columns := n.Columns()
	sources := lists.Map(columns, func(c logical.Column) eval.ColumnID { return copies[c.ID].Column })
	return &logical.ShareScan{ID: len(o.plan.Shares) - 1, Sources: sources, Outputs: columns}
}

// twice returns two nodes with n's rows: one with n's columns, and one with the copies of them.
func (o *Optimizer) twice(n logical.Node) (first, second logical.Node, copies logical.Substitution) {
	if len(freeColumns(n)) == 0 {
		n = o.share(n)
	}
	second, copies = o.copyOf(n)
	return n, second, copies
}

// maxCopied bounds the copies that subqueries need, which can double with each level of them.
const maxCopied = 20_000

// copyOf is [logical.Clone] that counts towards maxCopied.
func (o *Optimizer) copyOf(n logical.Node) (logical.Node, logical.Substitution) {
	logical.Walk(n, func(logical.Node) { o.copied++ })
	return logical.Clone(n, o.plan.IDs)
}

// tidyShares drops the shares that nothing reads, puts one that has a single reader in that reader's place, and numbers
// the rest so that each comes after those that it reads.
func (o *Optimizer) tidyShares() error {
	old := o.plan.Shares
	if len(old) == 0 {
		return nil
	}
	readers := make([]int, len(old))
	var count func(logical.Node)
	count = func(n logical.Node) {
		if s, ok := n.(*logical.ShareScan); ok {
			readers[s.ID]++
			if readers[s.ID] == 1 {
				logical.Walk(old[s.ID], count)
			}
		}
	}
	for _, output := range o.plan.Outputs {
		logical.Walk(output.Input, count)
	}

	o.plan.Shares = nil
	ids := slices.Repeat([]int{-1}, len(old))
	var place func(logical.Node) logical.Node
	place = func(n logical.Node) logical.Node {
		s, ok := n.(*logical.ShareScan)
		if !ok {
			return n
		}
		if readers[s.ID] == 1 {
			return &logical.Project{
				Input: logical.Rewrite(old[s.ID], place), Outputs: s.Outputs, Exprs: logical.SourceRefs(s.Sources, s.Outputs),
			}
		}
		if ids[s.ID] < 0 {
			body := logical.Rewrite(old[s.ID], place)
			ids[s.ID] = len(o.plan.Shares)
			o.plan.Shares = append(o.plan.Shares, body)
		}
		return &logical.ShareScan{ID: ids[s.ID], Sources: s.Sources, Outputs: s.Outputs}
	}
	for i := range o.plan.Outputs {
		o.plan.Outputs[i].Input = logical.Rewrite(o.plan.Outputs[i].Input, place)
	}
	return nil
}
