package graph

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/plan/lineage"
)

// Select picks the scripts that write a table, or the one of a file's name. A + after the name adds the scripts that take
// rows from those, however indirectly, and a + before it adds all that they need. A bare table is one of the database given.
func (g *Graph) Select(selector, database string) (map[*Script]bool, error) {
	name, up := strings.CutPrefix(strings.TrimSpace(selector), "+")
	name, down := strings.CutSuffix(name, "+")
	pattern := strings.ToLower(strings.ReplaceAll(name, "`", ""))
	if !strings.Contains(pattern, ".") {
		pattern = database + "." + pattern
	}
	matches := func(dataset lineage.Dataset) bool {
		matched, _ := path.Match(pattern, dataset.Table.String()) // a bad pattern matches nothing
		return matched && dataset.Path == "" && !dataset.Temporary
	}
	var writers, definers, readers []*Script
	for _, s := range g.Scripts {
		if filepath.Clean(name) == filepath.Clean(s.Name) || slices.ContainsFunc(s.Writes, func(w Write) bool { return matches(w.Dataset) }) {
			writers = append(writers, s)
		} else if s.creates(matches) {
			definers = append(definers, s)
		}
		if slices.ContainsFunc(s.Reads, func(r Read) bool { return matches(r.Dataset) }) {
			readers = append(readers, s)
		}
	}
	if len(writers)+len(definers)+len(readers) == 0 {
		return nil, g.Unknown(name, pattern)
	}
	if len(writers) == 0 && (up || !down) { // running DDL again could empty the table that others are to read
		writers = definers
	}
	picked := reach(writers, func(*Script) []*Script { return nil })
	if up {
		picked = g.upstream(writers, matches)
	}
	if down {
		for s := range g.Downstream(slices.Concat(writers, readers)) {
			picked[s] = true
		}
	}
	return picked, nil
}

func (s *Script) creates(matches func(lineage.Dataset) bool) bool {
	return slices.ContainsFunc(s.Statements, func(statement *Statement) bool {
		return slices.ContainsFunc(statement.defines, func(o object) bool { return o.isTable() && matches(lineage.Dataset{Table: o.TableName}) })
	})
}

// Unknown is the error for a name that no script touches.
func (g *Graph) Unknown(typed, qualified string) error {
	var names []string
	for name := range g.Tables {
		names = append(names, name.String())
	}
	slices.Sort(names)
	guess := diag.Executionf("No script reads, writes or defines %s.", typed).Suggest(qualified, names)
	return errors.New(strings.TrimSpace(guess.Message + " " + guess.Hint))
}

// upstream adds to some scripts all that they need, and the writers of the tables below the views that match.
func (g *Graph) upstream(scripts []*Script, matches func(lineage.Dataset) bool) map[*Script]bool {
	below, flow := map[catalog.TableName]bool{}, g.Lineage()
	for name := range g.Tables {
		if view := (lineage.Dataset{Table: name}); g.IsView(name) && matches(view) {
			for _, edge := range flow.Follow([]Field{{Node: Node{Dataset: view}}}, Up) {
				below[edge.From.Table] = true
			}
		}
	}
	for _, s := range g.Scripts {
		if slices.ContainsFunc(s.Writes, func(w Write) bool { return w.Path == "" && below[w.Table] }) {
			scripts = append(scripts, s)
		}
	}
	return reach(scripts, func(s *Script) (needed []*Script) {
		for _, link := range s.After {
			if link.Kind != Turn {
				needed = append(needed, link.To)
			}
		}
		return needed
	})
}

// Downstream adds to some scripts all that take rows from them, however indirectly.
func (g *Graph) Downstream(scripts []*Script) map[*Script]bool {
	readers := map[*Script][]*Script{}
	for _, s := range g.Scripts {
		for _, link := range s.After {
			if link.Kind == Rows {
				readers[link.To] = append(readers[link.To], s)
			}
		}
	}
	return reach(scripts, func(s *Script) []*Script { return readers[s] })
}

// reach returns all that can be reached from some starts, with them.
func reach[T comparable](starts []T, next func(T) []T) map[T]bool {
	reached := map[T]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if at := queue[0]; !reached[at] {
			reached[at], queue = true, append(queue, next(at)...)
		}
	}
	return reached
}
