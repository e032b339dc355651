package cluster

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/plan/stage"
)

const (
	// nearHosts is how many hosts a task names: the copies that a block usually has.
	nearHosts = 3
	// locatedSplits bounds the calls for a task of many small files, which lie all over the cluster anyway.
	locatedSplits = 8
)

// place says how much each task reads, and where most of that lies.
func (r *run) place(all []Task, sources []stage.Source) {
	located := map[string][]storage.Block{}
	for i, source := range sources {
		splits := splitsOf(source)
		for _, split := range splits {
			all[i].Bytes += split.End - split.Start
		}
		slices.SortFunc(splits, func(a, b stage.Split) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
		held := map[string]int64{}
		for _, split := range splits[:min(len(splits), locatedSplits)] {
			if _, known := located[split.Path]; !known && r.ctx.Err() == nil {
				located[split.Path], _ = storage.Blocks(r.Files, split.Path) // the task meets the same fault, and tells it
			}
			addHeld(held, split, located[split.Path])
		}
		hosts := slices.SortedFunc(maps.Keys(held), func(a, b string) int { return cmp.Or(cmp.Compare(held[b], held[a]), cmp.Compare(a, b)) })
		all[i].Hosts = hosts[:min(len(hosts), nearHosts)]
	}
}

// addHeld counts the bytes of a split that each host has. The blocks are in order.
func addHeld(held map[string]int64, split stage.Split, blocks []storage.Block) {
	first, _ := slices.BinarySearchFunc(blocks, split.Start+1, func(b storage.Block, end int64) int { return cmp.Compare(b.End, end) })
	for _, block := range blocks[first:] {
		if block.Start >= split.End {
			break
		}
		for _, host := range block.Hosts {
			held[host] += min(block.End, split.End) - max(block.Start, split.Start)
		}
	}
}
