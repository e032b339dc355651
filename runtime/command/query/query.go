// Package query runs the statements that read rows. It is the one place that knows the order of their steps:
//
//	bind → begin writes → normalize → plan scans → choose → stages → job → commit or fetch
package query

import (
	"slices"

	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/plan/lint"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/optimize"
	"github.com/hivesh/hivesh/runtime/command"
)

// planned is a command that has a plan.
type planned struct {
	tree syntax.Statement
	// bind returns nil if IF NOT EXISTS leaves nothing to do.
	bind func(e command.Env, onlyExplain bool) (*bind.Statement, error)
}

// Of is the command of a statement that the binder takes as it is.
func Of[S syntax.Statement](s S, method func(bind.Env, S) (*bind.Statement, error)) command.Command {
	return planned{s, func(e command.Env, _ bool) (*bind.Statement, error) { return method(e.Binder(), s) }}
}

// Defining is the command of a statement that defines the table which it fills.
func Defining[S syntax.Statement](s S, define func(e command.Env, s S, onlyExplain bool) (*bind.Statement, error)) command.Command {
	return planned{s, func(e command.Env, onlyExplain bool) (*bind.Statement, error) { return define(e, s, onlyExplain) }}
}

// bound binds the statement, and gates what only its views reveal.
func (p planned) bound(e command.Env, onlyExplain bool) (*bind.Statement, error) {
	bound, err := p.bind(e, onlyExplain)
	if bound == nil {
		return nil, err
	}
	if err := lint.ViewExtensions(e.Functions.Dialect, p.tree, bound.Views); err != nil {
		return nil, err
	}
	return bound, err
}

func (p planned) Run(e command.Env) error {
	bound, err := p.bound(e, false)
	if bound == nil {
		return err
	}
	if err := command.RefuseUnset(e, bound.Plan, lint.WrittenPlaces); err != nil {
		return err
	}
	e.Effects.Add(bound)
	return Run(e, bound, Options{})
}

func (p planned) Rehearse(e command.Env) error {
	bound, err := p.bound(e, false)
	if bound == nil {
		return err
	}
	e.Effects.Add(bound)
	if err := p.judge(e, bound.Plan); err != nil {
		return err
	}
	for _, output := range bound.Plan.Outputs {
		switch target := output.Target; {
		case target == nil:
		case target.Create:
			e.Tx.PutTable(target.Table)
		default:
			if err := e.RehearsePartition(target.Table, target.Static); err != nil {
				return err
			}
		}
	}
	_, err = e.Tx.Commit()
	return err
}

func (p planned) Explain(e command.Env, how *syntax.Explain) ([]string, error) {
	switch bound, err := p.bound(e, !how.Analyze); {
	case err != nil:
		return nil, err
	case bound == nil:
		return command.Outline(how, p.tree), nil
	case e.Rehearsing:
		return nil, p.judge(e, bound.Plan)
	default:
		return explainQuery(e, how, bound)
	}
}

// judge takes a plan as far as it can go without files, which is past the checks of strict mode.
func (p planned) judge(e command.Env, plan *logical.Plan) error {
	e.WarnOf(slices.Concat(lint.Plan(plan), lint.Writes(p.tree, plan), e.KnownPartitions().Filters(p.tree, plan)))
	if err := command.RefuseUnset(e, plan, lint.WrittenPlaces); err != nil {
		return err
	}
	normalized, err := optimize.New(e.Functions).Normalize(plan)
	if err == nil {
		e.Effects.Narrow(normalized)
	}
	return err
}
