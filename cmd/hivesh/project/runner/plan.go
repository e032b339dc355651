// Package runner runs a folder's graph.
//
// A [Plan] is tasks: a script, for one value of a range if there is one. It gives the result of running the values one
// after another, and lets tasks overlap wherever that cannot be told. A journal records each statement that succeeds, so
// that a later run can go on from there.
package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/plan/lineage"
)

// mostTasks bounds the scripts times the values of a range.
const mostTasks = 2_000_000

// Plan is what a run is to do.
type Plan struct {
	Range
	tasks []*task // each after those that it waits for
}

// task is a script to run. One that is not selected, or has no script, only passes the waiting on.
type task struct {
	script   *graph.Script
	value    string // of the range's variable, or empty if the script does not use it
	selected bool
	after    []wait
	holds    []hold

	done     int    // how many of its lasting statements an earlier run has done
	finished bool   // that run did all of it
	again    string // why it starts from the top, though an earlier run had begun it
}

type wait struct {
	*task
	forRows bool
}

// hold is a dataset that only one task may have at a time. If its name changes with the range, each value has its own.
type hold struct {
	lineage.Dataset
	value string
}

func (t *task) runs() bool { return t.selected && !t.finished }

func (p *Plan) name(t *task) string {
	if t.value == "" {
		return t.script.Name
	}
	return t.script.Name + " " + p.Name + "=" + t.value
}

// schedule says for which values of a range a script runs.
type schedule uint8

const (
	atFirst schedule = iota // once, with the first value
	forEach
	atLast // once, after the last
)

// planner has the graph for the first value of a range, and each script as it is for the last.
type planner struct {
	*Plan
	graph     *graph.Graph
	last      map[string]*graph.Script // by path
	schedules map[*graph.Script]schedule
}

// NewPlan plans the scripts that are selected. It takes the graphs for the first and the last value, which may be one.
func NewPlan(first, last *graph.Graph, over Range, selected func(*graph.Script) bool) (*Plan, error) {
	if err := refusal(first, selected); err != nil {
		return nil, err
	}
	values := over.Values
	if len(values)*len(first.Scripts) > mostTasks {
		return nil, fmt.Errorf("%d scripts for %d values are more than the limit of %d tasks", len(first.Scripts), len(values), mostTasks)
	} else if values == nil {
		values = []string{""}
	}
	p := planner{Plan: &Plan{Range: over}, graph: first, last: map[string]*graph.Script{}, schedules: map[*graph.Script]schedule{}}
	for _, s := range last.Scripts {
		p.last[s.Path] = s
	}
	p.schedule()
	tasks, groups := map[*graph.Script][]*task{}, p.inStep()
	for i, value := range values {
		gates := p.gates(groups, tasks)
		for _, s := range first.Scripts {
			when := p.schedules[s]
			if when == atFirst && i > 0 || when == atLast && i < len(values)-1 {
				continue
			}
			t := &task{script: s, selected: selected(s), after: gates[s], holds: p.holds(s, value)}
			if when == forEach {
				t.value = value
			}
			for _, link := range s.After {
				earlier := tasks[link.To]
				if when != atLast {
					earlier = earlier[len(earlier)-1:]
				}
				for _, other := range earlier {
					t.after = append(t.after, wait{other, link.Kind == graph.Rows})
				}
			}
			tasks[s], p.tasks = append(tasks[s], t), append(p.tasks, t)
		}
	}
	return p.Plan, nil
}

// refusal says why no order is known for the selected scripts, if none is.
func refusal(g *graph.Graph, selected func(*graph.Script) bool) error {
	var text strings.Builder
	for _, cycle := range g.Cycles {
		if len(slices.DeleteFunc(slices.Clone(cycle.Members), func(s *graph.Script) bool { return !selected(s) })) > 1 {
			fmt.Fprintf(&text, "There is a cycle, in which no script can run first:\n%s", cycle)
			text.WriteString("Split one of them, or run them one at a time with --select.\n")
		}
	}
	for _, s := range g.Scripts {
		if at := slices.IndexFunc(s.Statements, (*graph.Statement).Unread); at >= 0 && selected(s) {
			unread := s.Statements[at]
			fmt.Fprintf(&text, "The statement at %s cannot be read, so its place in the order is unknown: %v\n", unread.Place(), unread.Failure)
			if hint := unread.Failure.Diagnosis.Hint; hint != "" {
				fmt.Fprintln(&text, "Hint:", hint)
			}
		}
	}
	if text.Len() == 0 {
		return nil
	}
	return errors.New(text.String() + "Nothing has run.")
}

// varies reports whether a script's statements change with the range's value. What it only sets does not count.
func (p planner) varies(s *graph.Script) bool {
	digests := func(s *graph.Script) (all []uint64) {
		for _, statement := range s.Statements {
			if command, _ := script.Command(statement.Text); command != "set" && !statement.Inherited {
				all = append(all, statement.Digest)
			}
		}
		return all
	}
	return p.last[s.Path] != nil && !slices.Equal(digests(s), digests(p.last[s.Path]))
}

// Varies reports whether any script uses the range's variable.
func (p *Plan) Varies() bool {
	return slices.ContainsFunc(p.tasks, func(t *task) bool { return t.value != "" })
}

// schedule repeats the scripts that vary. One that does not is repeated only if it lies between two that are, or takes what
// each value replaces.
func (p planner) schedule() {
	leads := map[*graph.Script]bool{} // to one that varies
	for _, s := range slices.Backward(p.graph.Scripts) {
		if p.varies(s) {
			p.schedules[s], leads[s] = forEach, true
		}
		for _, link := range s.After {
			leads[link.To] = leads[link.To] || leads[s]
		}
	}
	replaced := map[string]bool{}
	for _, s := range p.graph.Scripts {
		for _, link := range s.After {
			switch before := p.schedules[link.To]; {
			case before == atFirst || p.schedules[s] == forEach:
			case link.Kind == graph.Rows && leads[s], link.Kind != graph.Definition && replaced[link.Subject]:
				p.schedules[s] = forEach
			case !leads[s]:
				p.schedules[s] = atLast
			}
		}
		if p.schedules[s] != forEach {
			continue
		}
		p.repeatAll(s.After)
		for _, held := range s.Holds {
			replaced[held.String()] = true
		}
	}
}

// repeatAll keeps a script that is repeated from waiting for one that would run only at the end.
func (p planner) repeatAll(links []graph.Link) {
	for _, link := range links {
		if p.schedules[link.To] == atLast {
			p.schedules[link.To] = forEach
			p.repeatAll(link.To.After)
		}
	}
}

func (p planner) holds(s *graph.Script, value string) (holds []hold) {
	for _, dataset := range s.Holds {
		if other := p.last[s.Path]; other == nil || slices.Contains(other.Holds, dataset) {
			holds = append(holds, hold{Dataset: dataset})
		} else {
			holds = append(holds, hold{dataset, value})
		}
	}
	return holds
}
