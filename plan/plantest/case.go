package plantest

import (
	"strings"
	"testing"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/optimize"
	"github.com/hivesh/hivesh/plan/physical"
	"github.com/hivesh/hivesh/plan/stage"
)

// Case is a bound statement, with what it is planned under.
type Case struct {
	Warehouse *Warehouse
	Settings  settings.Values
	Plan      *logical.Plan
	Explain   *syntax.Explain // if the statement stands in one
}

// Parse binds a query, INSERT or CREATE TABLE AS SELECT, which may follow comments and lines of "set name=value".
func Parse(t testing.TB, script string) Case {
	t.Helper()
	c := Case{Warehouse: NewWarehouse(), Settings: settings.Values{settings.PlanValidate.Name: "true"}}
	var text string
	for line := range strings.Lines(script) {
		if assignment, ok := strings.CutPrefix(line, "set "); ok {
			name, value, _ := strings.Cut(strings.TrimSpace(assignment), "=")
			c.Settings[name] = value
		} else {
			text += line
		}
	}
	tree, err := syntax.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	if explain, ok := tree.(*syntax.Explain); ok {
		c.Explain, tree = explain, explain.Statement
	}
	statement, err := c.bind(tree)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	c.Plan = statement.Plan
	return c
}

func (c Case) bind(tree syntax.Statement) (*bind.Statement, error) {
	env := bind.Env{Catalog: c.Warehouse, Database: catalog.DefaultDatabase, Settings: c.Settings}
	switch tree := tree.(type) {
	case *syntax.Insert:
		return env.Insert(tree)
	case *syntax.CreateTable:
		return env.CreateAs(tree.As, func(columns []catalog.Column) (*catalog.Table, error) { return newTable("created", columns), nil })
	}
	return env.Query(tree.(*syntax.Query))
}

// Optimize does between the optimizer's phases what the runtime would.
func (c Case) Optimize() (*logical.Plan, *optimize.Optimizer, error) {
	env := &functions.Env{Query: functions.Query{Settings: c.Settings}}
	optimizer := optimize.New(env)
	plan, err := optimizer.Normalize(c.Plan)
	if err != nil {
		return nil, nil, err
	}
	plan.Walk(func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok && err == nil {
			scan.Parts, err = c.Warehouse.parts(scan, env)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	measurements := optimize.Measurements(plan, c.Settings, c.Explain != nil)
	for i, m := range measurements {
		measurements[i].Found = c.Warehouse.statistics(m.Scan.Table, m.Columns)
	}
	plan, err = optimizer.Choose(plan, measurements)
	return plan, optimizer, err
}

// Stages returns the physical plan, for 128 MiB of memory.
func (c Case) Stages() (*stage.Plan, error) {
	plan, optimizer, err := c.Optimize()
	if err != nil {
		return nil, err
	}
	return physical.Stages(plan, physical.Options{
		Interrupted: func() error { return nil },
		Settings:    c.Settings, Estimate: optimizer.Estimate, Unique: optimizer.Unique,
		MemoryLimit: 128 << 20, Explain: c.Explain != nil,
	})
}
