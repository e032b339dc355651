package runner

import (
	"slices"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/plan/lineage"
)

// usage is how the repeated scripts use one dataset.
type usage struct {
	scripts       []*graph.Script
	written, read bool
	onlyAdds      bool
	// keys holds the partition keys that every use confines to the range's value.
	keys []string
}

// apart reports whether the values of a range cannot disturb each other through the dataset.
func (u *usage) apart() bool { return !u.written || len(u.keys) > 0 || u.onlyAdds && !u.read }

// inStep lists the groups of scripts that must all end one value before any starts the next.
func (p planner) inStep() (groups [][]*graph.Script) {
	var datasets []lineage.Dataset
	usages, lastUsages := map[lineage.Dataset]*usage{}, map[lineage.Dataset]*usage{}
	for _, s := range p.graph.Scripts {
		if p.schedules[s] != forEach || p.last[s.Path] == nil {
			continue
		}
		datasets = append(datasets, noteUses(usages, s, p.Values[0])...)
		noteUses(lastUsages, p.last[s.Path], p.Other())
		if slices.ContainsFunc(s.Statements, touchesUnknownFiles) {
			groups = append(groups, []*graph.Script{s})
		}
	}
	var named []*graph.Script
	var namedRead, namedWritten bool
	for _, dataset := range datasets {
		u, last := usages[dataset], lastUsages[dataset]
		if last != nil && (!u.apart() || !last.apart()) {
			groups = append(groups, u.scripts)
		}
		if last == nil { // its name changes with the value, and may be that of what an earlier value wrote
			named = append(named, u.scripts...)
			namedRead, namedWritten = namedRead || u.read && !u.written, namedWritten || u.written
		}
	}
	if namedRead && namedWritten {
		groups = append(groups, named)
	}
	for _, files := range p.graph.Shared {
		if p.schedules[files.Writer] == forEach && p.schedules[files.Reader] == forEach {
			groups = append(groups, []*graph.Script{files.Writer, files.Reader})
		}
	}
	return groups
}

func touchesUnknownFiles(statement *graph.Statement) bool {
	command, _ := script.Command(statement.Text)
	return command == "!" || command == "dfs"
}

// noteUses adds a script's reads and writes for one value. It returns the datasets that are new.
func noteUses(usages map[lineage.Dataset]*usage, s *graph.Script, value string) (fresh []lineage.Dataset) {
	note := func(dataset lineage.Dataset, partitions lineage.Partitions) *usage {
		var keys []string
		for _, bound := range partitions {
			if bound.Op == eval.Equal && bound.Value == value {
				keys = append(keys, bound.Key)
			}
		}
		u := usages[dataset]
		if u == nil {
			u = &usage{keys: keys, onlyAdds: true}
			usages[dataset], fresh = u, append(fresh, dataset)
		}
		u.keys = slices.DeleteFunc(u.keys, func(key string) bool { return !slices.Contains(keys, key) })
		if len(u.scripts) == 0 || u.scripts[len(u.scripts)-1] != s {
			u.scripts = append(u.scripts, s)
		}
		return u
	}
	for _, r := range s.Reads {
		if len(r.Scans) == 0 {
			note(r.Dataset, nil).read = true
		}
		for _, partitions := range r.Scans {
			note(r.Dataset, partitions).read = true
		}
	}
	for _, w := range s.Writes {
		u := note(w.Dataset, w.Partition)
		u.written, u.onlyAdds = true, u.onlyAdds && w.Verb == lineage.Append
	}
	return fresh
}

// gates adds a task for each group that waits for all of its last value, and says at which each script must wait.
func (p planner) gates(groups [][]*graph.Script, tasks map[*graph.Script][]*task) map[*graph.Script][]wait {
	gates := map[*graph.Script][]wait{}
	for _, group := range groups {
		gate := &task{}
		for _, s := range group {
			if earlier := tasks[s]; len(earlier) > 0 {
				gate.after, gates[s] = append(gate.after, wait{earlier[len(earlier)-1], true}), append(gates[s], wait{gate, true})
			}
		}
		p.tasks = append(p.tasks, gate)
	}
	return gates
}
