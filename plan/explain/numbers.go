package explain

import (
	"slices"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
)

// NumberStages gives each stage the ID that EXPLAIN shows, so that the log of its run agrees with that.
func NumberStages(plan *stage.Plan, values settings.Values) {
	for s, numbers := range number(plan, values).stages {
		s.ID = numbers.job
	}
}

// numbering holds the numbers of all that Hive counts as a stage. What is left out has 0.
type numbering struct {
	stages map[*stage.Stage]stageNumbers
	moves  map[*stage.FileSink]moveNumbers
}

type stageNumbers struct {
	job   int
	local int // loads the stage's builds
	// conditional chooses between the stage's map join and the same join in reducers, which is backup.
	conditional, backup int
}

// moveNumbers are those of the steps around a move, whose own number is its output's position.
type moveNumbers struct{ merge, create, statistics int }

// number counts as Hive does. The moves, or the fetch, come first; then the jobs, from each table on to the outputs;
// then what Hive's later passes add. The common joins that map joins replace use up numbers too.
func number(plan *stage.Plan, values settings.Values) numbering {
	n := numbering{map[*stage.Stage]stageNumbers{}, map[*stage.FileSink]moveNumbers{}}
	if plan.Fetch() {
		return n
	}
	last := max(1, len(plan.Writes())) - 1
	nextIf := func(wanted bool) int {
		if !wanted {
			return 0
		}
		last++
		return last
	}
	for _, s := range jobOrder(plan) {
		joins := convertedJoins(s)
		last += max(0, joins-1)
		nextIf(s.Shuffle != nil && joins > 0)
		n.stages[s] = stageNumbers{job: nextIf(true)}
		s.WalkOps(func(op *stage.Op) {
			if sink, ok := op.Step.(*stage.FileSink); ok {
				n.moves[sink] = moveNumbers{
					statistics: nextIf(!sink.Into.Directory && settings.StatsAutogather.Get(values)),
					merge:      nextIf(sink.Merges > 0), create: nextIf(sink.Into.Create),
				}
			}
		})
	}
	for _, s := range plan.Stages {
		switch joins := convertedJoins(s); {
		case s.Conditional:
			n.stages[s] = stageNumbers{backup: n.stages[s].job, job: last + 2, conditional: last + 3}
			last += 3
		case joins > 0:
			last += 2 * joins
			if s.Shuffle == nil {
				n.stages[s] = stageNumbers{job: last}
			}
		case len(s.Builds) > 0:
			last++
		}
	}
	for _, s := range plan.Stages {
		numbers := n.stages[s]
		numbers.local = nextIf(len(s.Builds) > 0)
		n.stages[s] = numbers
	}
	return n
}

// jobOrder follows each stage with those that read it, unless they have come already.
func jobOrder(plan *stage.Plan) (order []*stage.Stage) {
	readers, writers, seen := map[*stage.Stage][]*stage.Stage{}, plan.Writers(), map[*stage.Stage]bool{}
	for _, s := range plan.Stages {
		for _, writer := range writers.Of(slices.Concat(s.Inputs, s.BuildInputs())...) {
			readers[writer] = append(readers[writer], s)
		}
	}
	var visit func(stages []*stage.Stage)
	visit = func(stages []*stage.Stage) {
		for _, s := range stages {
			if !seen[s] {
				seen[s], order = true, append(order, s)
				visit(readers[s])
			}
		}
	}
	visit(plan.Stages)
	return order
}

// convertedJoins counts the map joins that no hint asked for.
func convertedJoins(s *stage.Stage) (count int) {
	s.WalkOps(func(op *stage.Op) {
		if join, ok := op.Step.(*stage.MapJoin); ok && !join.Hinted {
			count++
		}
	})
	return count
}
