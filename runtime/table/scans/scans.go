// Package scans is the step of planning that looks at the warehouse. It comes between the optimizer's rules, which
// bring filters to the scans, and its choices, which need sizes. [Plan] gives each scan its partitions and files, and
// [Measure] takes the statistics that the optimizer has asked for.
package scans

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/optimize"
	"github.com/hivesh/hivesh/runtime/table"
	"github.com/hivesh/hivesh/runtime/table/scans/sample"
)

// ChooseBlocks finds the ranges of a scan's files that its filter needs, or returns nil for all of them.
type ChooseBlocks func(scan *logical.Scan, filter []*eval.Expr) *logical.Blocks

// Options lets scans read less. Each may be nil.
type Options struct {
	Blocks ChooseBlocks
	// Filled runs a limit whose scan has its parts, and reports whether it gets all the rows that it wants.
	Filled func(limit *logical.Limit) bool
}

type planner struct {
	Options
	env *table.Env
	err error
}

// Plan returns a copy of a plan whose scans have their parts.
func Plan(env *table.Env, plan *logical.Plan, options Options) (*logical.Plan, error) {
	p := &planner{Options: options, env: env}
	planned := &logical.Plan{IDs: plan.IDs, Outputs: slices.Clone(plan.Outputs), Shares: slices.Clone(plan.Shares)}
	for i, share := range planned.Shares {
		planned.Shares[i] = p.visit(share, nil, 0)
	}
	for i, output := range planned.Outputs {
		planned.Outputs[i].Input = p.visit(output.Input, nil, 0)
	}
	return planned, p.err
}

// visit plans the scans below a node, which has the given filter just above it. first is for [logical.Scan.First].
func (p *planner) visit(n logical.Node, filter []*eval.Expr, first int) logical.Node {
	var terms []*eval.Expr
	switch n := n.(type) {
	case *logical.Scan:
		if p.err != nil {
			return n
		}
		if n, p.err = planScan(p.env, n, filter, first); p.err == nil && p.Blocks != nil && !p.env.Target(n.Table).Can.Transactional {
			n.Blocks = p.Blocks(n, filter)
		}
		return n
	case *logical.Limit:
		if first == 0 && p.Filled != nil && streamedScan(n.Input) != nil {
			return p.planLimit(n)
		}
	case *logical.Filter:
		terms = n.Terms
	}
	inputs := slices.Clone(n.Inputs())
	for i, input := range inputs {
		inputs[i] = p.visit(input, terms, first)
	}
	return n.WithInputs(inputs)
}

// listingsAtOnce is for folders on servers, where a listing is mostly a wait.
const listingsAtOnce = 16

// overColumns gives those terms that read only a scan's own columns, with their positions in place of their IDs.
func overColumns(scan *logical.Scan, terms []*eval.Expr) (filter []*eval.Expr) {
	positions := map[eval.ColumnID]eval.ColumnID{}
	for _, output := range scan.Outputs {
		if output.Origin == logical.FromFile {
			positions[output.ID] = eval.ColumnID(output.Index)
		}
	}
	for _, term := range terms {
		if scan.Sample != nil || slices.ContainsFunc(term.Columns(), func(id eval.ColumnID) bool { _, ok := positions[id]; return !ok }) {
			continue
		}
		filter = append(filter, term.Rewrite(func(e *eval.Expr) *eval.Expr {
			if e.Kind == eval.ColumnKind {
				return eval.Column(positions[e.Column], e.Type)
			}
			return e
		}))
	}
	return filter
}

func planScan(env *table.Env, asked *logical.Scan, filter []*eval.Expr, first int) (_ *logical.Scan, err error) {
	scan := *asked
	scan.First = first
	if env.Kinds.Keeper(scan.Table) != nil {
		scan.Filter = overColumns(asked, filter)
	}
	if scan.Parts, scan.Pruned, err = env.Kinds.Of(scan.Table).Parts(env, &scan); err != nil {
		return asked, err
	}
	remote, failed := errgroup.WithContext(env.Context)
	remote.SetLimit(listingsAtOnce)
	laidOut := *scan.Table
	for i := 0; i < len(scan.Parts) && err == nil && failed.Err() == nil; i++ {
		part := &scan.Parts[i]
		laidOut.Storage = part.Storage
		kind := env.Kinds.Of(&laidOut)
		list := func() (err error) {
			*part, err = kind.Files(env, asked, *part)
			markWhole(part, env.Formats.Traits(part.Format))
			return err
		}
		if storage.Scheme(part.Location) == "" {
			err = list()
		} else {
			remote.Go(list)
		}
	}
	return &scan, cmp.Or(err, remote.Wait(), env.Context.Err())
}

// markWhole tells the planner which of a part's files it must not split.
func markWhole(part *logical.Part, traits catalog.Traits) {
	if slices.ContainsFunc(part.Files, func(file logical.File) bool { return !traits.Splits(file.Path) }) {
		part.Files = lists.Map(part.Files, func(file logical.File) logical.File { // another part may share the listing
			file.Whole = !traits.Splits(file.Path)
			return file
		})
	}
}

// Measure looks into the files of several tables at once. A file that cannot be read only makes an estimate rougher:
// the scan will report it.
func Measure(env *table.Env, wanted []optimize.Measurement) {
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, m := range wanted {
		group.Go(func() (err error) {
			defer func() { // nothing else in this goroutine would
				if cause := recover(); cause != nil {
					err = fmt.Errorf("internal error: %v", cause)
				}
			}()
			found, err := sample.Table(env.Tx.Files(), env.Formats, env.Functions.Settings, m.Scan.Table, m.Scan.Parts, m.Columns)
			if err == nil {
				wanted[i].Found = &found
			}
			return err
		})
	}
	_ = group.Wait()
}
