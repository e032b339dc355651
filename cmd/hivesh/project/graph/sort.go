package graph

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Cycle is scripts that all wait for each other.
type Cycle struct {
	Members []*Script
	Links   []Link // a shortest way round, from the first member
}

// String has a line for each link.
func (c Cycle) String() string {
	var text strings.Builder
	from := c.Members[0]
	for _, link := range c.Links {
		place, verbs := from.Name, "reads %s, which %s writes"
		if link.At != nil {
			place = link.At.Place().String()
		}
		if link.Kind == Definition {
			verbs = "needs %s, which %s creates"
		}
		fmt.Fprintf(&text, "  %s "+verbs+"\n", place, link.Subject, link.To.Name)
		from = link.To
	}
	return text.String()
}

// sort puts each script after those that it waits for. It takes in the links rank by rank, and drops those that would
// close a cycle. An essential one is dropped too, once its cycle is noted.
func (g *Graph) sort() {
	for most := essential; most <= courteous; most++ {
		before := make(map[*Script]int, len(g.Scripts))
		for i, s := range g.Scripts {
			before[s] = i
		}
		groups := components(g.Scripts, most)
		for _, group := range groups {
			if len(group) > 1 {
				slices.SortFunc(group, func(a, b *Script) int { return before[a] - before[b] })
				g.untangle(group, most)
			}
		}
		g.Scripts = slices.Concat(groups...)
	}
	for _, s := range g.Scripts {
		seen := map[Link]bool{}
		s.After = slices.DeleteFunc(s.After, func(link Link) bool {
			key := Link{To: link.To, Kind: link.Kind, Subject: link.Subject}
			repeated := seen[key]
			seen[key] = true
			return repeated
		})
	}
}

// untangle drops the links of one rank that point forward within a group.
func (g *Graph) untangle(group []*Script, dropped rank) {
	at := make(map[*Script]int, len(group))
	for i, s := range group {
		at[s] = i + 1
	}
	if dropped == essential {
		g.Cycles = append(g.Cycles, Cycle{group, shortestRound(group[0], at)})
	}
	for _, s := range group {
		s.After = slices.DeleteFunc(s.After, func(link Link) bool { return link.rank == dropped && at[link.To] > at[s] })
	}
}

// shortestRound searches breadth first for the way back to a script, among the members of its cycle.
func shortestRound(start *Script, members map[*Script]int) (round []Link) {
	type arrival struct {
		from *Script
		by   Link
	}
	arrivals := map[*Script]arrival{}
	for queue := []*Script{start}; arrivals[start].from == nil; queue = queue[1:] {
		for _, link := range queue[0].After {
			if link.rank == essential && members[link.To] > 0 && arrivals[link.To].from == nil {
				arrivals[link.To], queue = arrival{queue[0], link}, append(queue, link.To)
			}
		}
	}
	for s := start; s != start || round == nil; s = arrivals[s].from {
		round = append(round, arrivals[s].by)
	}
	slices.Reverse(round)
	return round
}

// components is Tarjan's algorithm over the links up to a rank. Each group comes after those that it waits for.
func components(scripts []*Script, most rank) (groups [][]*Script) {
	low := make(map[*Script]int, len(scripts))
	var stack []*Script
	var visit func(s *Script)
	visit = func(s *Script) {
		number, depth := len(low)+1, len(stack)
		low[s], stack = number, append(stack, s)
		for _, link := range s.After {
			if link.rank > most {
				continue
			}
			if low[link.To] == 0 {
				visit(link.To)
			}
			low[s] = min(low[s], low[link.To])
		}
		if low[s] == number {
			groups, stack = append(groups, slices.Clone(stack[depth:])), stack[:depth]
			for _, member := range groups[len(groups)-1] {
				low[member] = math.MaxInt
			}
		}
	}
	for _, s := range scripts {
		if low[s] == 0 {
			visit(s)
		}
	}
	return groups
}
