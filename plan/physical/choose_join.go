package physical

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

// join is a logical join with its sides in the order that runs, its terms sorted out and its method chosen.
type join struct {
	*logical.Join
	leftKeys, rightKeys []*eval.Expr
	nullSafe            []bool
	residual            []*eval.Expr
	searches            []stage.Search

	method  method
	hinted  bool
	buckets *bucketing // of a join by buckets
	split   bool       // it is a half of a skewed join
}

// analyze tells a join's keys from its other terms.
func analyze(n *logical.Join) *join {
	keys, residual := n.Keys()
	j := &join{Join: n, residual: residual}
	for _, key := range keys {
		j.leftKeys, j.rightKeys, j.nullSafe = append(j.leftKeys, key.Left), append(j.rightKeys, key.Right), append(j.nullSafe, key.NullSafe)
	}
	return j
}

// method is a way to run a join.
type method uint8

const (
	inReducers method = iota
	inMappers
	byBuckets
)

const (
	// tinyBytes is a size of files below which either side of a join is as good to hold as the other.
	tinyBytes = 1 << 20
	// bytesPerBuildRow is what a hash table adds to each row that it holds.
	bytesPerBuildRow = 32
)

// joinMethod decides how a join runs and which side is held.
func (c *chooser) joinMethod(n *logical.Join) (*join, error) {
	if j := c.byHint(n); j != nil {
		return j, c.hintedBuckets(j)
	}
	if j := c.autoBuckets(n); j != nil {
		return j, nil
	}
	return c.bySize(n), nil
}

// byHint follows /*+ MAPJOIN(t) */, if it counts and names a side.
func (c *chooser) byHint(n *logical.Join) *join {
	if len(n.MapJoinHint) == 0 || settings.IgnoreMapJoinHint.Get(c.Settings) {
		return nil
	}
	switch {
	case namesAll(n.MapJoinHint, n.Right):
	case namesAll(n.MapJoinHint, n.Left):
		n, _ = n.Flipped()
	case !slices.ContainsFunc(n.MapJoinHint, c.isTableAlias):
		n = c.smallerOnRight(n) // the hint names subqueries, whose names are gone
	default:
		return nil
	}
	j := analyze(n)
	j.method, j.hinted = inMappers, true
	return j
}

// namesAll reports whether n reads tables, and only those with the given aliases.
func namesAll(aliases []string, n logical.Node) bool {
	return !logical.Any(n, func(n logical.Node) bool {
		scan, ok := n.(*logical.Scan)
		return len(n.Inputs()) == 0 &&
			(!ok || !slices.ContainsFunc(aliases, func(a string) bool { return strings.EqualFold(a, scan.Alias) }))
	})
}

func (c *chooser) isTableAlias(alias string) (found bool) {
	c.plan.Walk(func(n logical.Node) {
		scan, ok := n.(*logical.Scan)
		found = found || ok && strings.EqualFold(scan.Alias, alias)
	})
	return found
}

// bySize makes a map join if a side is small enough to hold.
func (c *chooser) bySize(n *logical.Join) *join {
	if settings.AutoConvertJoin.Get(c.Settings) {
		first := c.smallerOnRight(n)
		second, _ := first.Flipped()
		for _, candidate := range []*logical.Join{first, second} {
			// On a cluster each task has its own copy of the held side, and none sees all the left rows.
			needsAllRows := settings.OnCluster(c.Settings) && candidate.Kind.TracksRight()
			if !needsAllRows && c.reserve(candidate.Right) {
				j := analyze(candidate)
				j.method = inMappers
				return j
			}
		}
	}
	// Reducers hold the right side and stream the left.
	if _, chained := belowPicks(n.Left).(*logical.Join); !chained && len(n.StreamHint) > 0 && namesAll(n.StreamHint, n.Right) {
		n, _ = n.Flipped()
	}
	return analyze(n)
}

// smallerOnRight flips a join if that holds less. Between tiny sides it does as Hive does, which streams an outer
// join's preserved side and else the larger files, so that rows come in the order that users know.
func (c *chooser) smallerOnRight(n *logical.Join) *logical.Join {
	var flip bool
	tinyFiles := max(c.fileBytes(n.Left), c.fileBytes(n.Right)) < tinyBytes
	if tinyFiles && c.memoryBytes(n.Right) < tinyBytes && c.memoryBytes(n.Left) < tinyBytes {
		flip = n.Kind == logical.RightJoin || n.Kind == logical.InnerJoin && c.diskBytes(n.Left) < c.diskBytes(n.Right)
	} else if !settings.CBO.Get(c.Settings) || n.StreamHint != nil || n.MapJoinHint != nil || tinyFiles {
		flip = c.memoryBytes(n.Left) < c.memoryBytes(n.Right) // the optimizer has left the sides as written
	}
	if flip {
		n, _ = n.Flipped()
	}
	return n
}

// reserve reports whether a side may be held: by Hive's thresholds if the user has set one, and else if it should fit
// in the half of the memory that the statement's map joins share.
func (c *chooser) reserve(side logical.Node) bool {
	each, all := settings.SmallTableFileSize, settings.NoConditionalTaskSize
	if each.IsSet(c.Settings) || all.IsSet(c.Settings) {
		limit := each.Get(c.Settings)
		if all.IsSet(c.Settings) && settings.NoConditionalTask.Get(c.Settings) {
			limit = max(limit, all.Get(c.Settings))
		}
		return c.diskBytes(side) <= limit
	}
	if settings.OnCluster(c.Settings) { // it is broadcast, and only the columns and rows that the join reads count
		return min(c.diskBytes(side), whole(c.Estimate(side).Bytes)) <= each.Get(c.Settings)
	}
	bytes := c.memoryBytes(side)
	if bytes > tinyBytes && c.held+bytes > float64(c.MemoryLimit)/2 {
		return false
	}
	c.held += bytes
	return true
}

func (o Options) memoryBytes(n logical.Node) float64 {
	size := o.Estimate(n)
	return size.Bytes + size.Rows*bytesPerBuildRow
}

// diskBytes is the size that Hive would go by: that of a table's files, or of what an earlier stage writes.
func (o Options) diskBytes(n logical.Node) int64 {
	if logical.Any(n, func(n logical.Node) bool {
		switch n.(type) {
		case *logical.Scan, *logical.Filter, *logical.Project, *logical.Union:
			return false
		}
		return true
	}) {
		return whole(o.Estimate(n).Bytes)
	}
	return o.fileBytes(n)
}

// fileBytes adds up the files of the scans below n, where a share counts as its estimated size.
func (o Options) fileBytes(n logical.Node) (bytes int64) {
	logical.Walk(n, func(n logical.Node) {
		switch n := n.(type) {
		case *logical.ShareScan:
			bytes += whole(o.Estimate(n).Bytes)
		case *logical.Scan:
			for _, part := range n.Parts {
				for _, file := range part.Files {
					bytes += file.Size
				}
			}
		}
	})
	return bytes
}

// belowPicks skips the projections that only drop columns.
func belowPicks(n logical.Node) logical.Node {
	for onlyPicks(n) {
		n = n.Inputs()[0]
	}
	return n
}

func onlyPicks(n logical.Node) bool {
	project, ok := n.(*logical.Project)
	return ok && project.OnlyPicks()
}
