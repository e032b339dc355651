package physical

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
)

// step is the join between two layouts, whose keys are already by position. It yields the wanted columns.
func (j *join) step(left, right layout, leftKeys, rightKeys []*eval.Expr, wanted logical.Set) (stage.Join, layout) {
	outputs := wanted.Of(j.Join)
	both := left.beside(right)
	step := stage.Join{Kind: j.Kind, LeftKeys: leftKeys, RightKeys: rightKeys, NullSafe: j.nullSafe, Residual: both.exprs(j.residual)}
	step.Searches = lists.Map(j.searches, func(s stage.Search) stage.Search { return byPosition(s, left, right) })
	if j.Kind == logical.MarkJoin {
		both = left.beside(named([]logical.Column{j.Mark}))
	}
	step.Outputs = both.positions(outputs)
	return step, numbered(outputs)
}

func (c *cutter) join(joins []*join, inputs []*node, w want) *flow {
	switch joins[0].method {
	case inMappers:
		return c.mapJoin(joins[0], inputs, w)
	case byBuckets:
		return c.bucketJoin(joins[0], inputs, w)
	}
	return c.reduceJoin(joins, inputs, w)
}

// side cuts one side of a join down to the columns that it must carry, and returns its keys over those.
func (c *cutter) side(n *node, keys []*eval.Expr, w want) (*flow, []*eval.Expr) {
	f := c.cut(n, w)
	return f, c.carry(f, w.columns.Of(n.Node), keys)
}

func (c *cutter) mapJoin(j *join, inputs []*node, w want) *flow {
	build := &stage.Build{ID: c.newID()}
	columns := w.reading(j.On...).columns
	leftFilters, rightFilters := j.sideKeys(w.keys)
	f, leftKeys := c.side(inputs[0], j.leftKeys, want{
		columns: columns, order: w.order, keys: append(j.ownKeys(build.ID), leftFilters...),
	})
	small, rightKeys := c.side(inputs[1], j.rightKeys, want{columns: columns, keys: rightFilters})
	bytes := c.diskBytes(j.Right)
	conditional := !j.hinted && !c.shareStage(bytes)
	if len(f.builds) > 0 && !c.shareStage(f.smallBytes+bytes) || conditional && !f.readsOneSource() {
		f = c.handOn(f)
	}
	f, small = c.loose(f), c.loose(small)
	build.Input = small.input
	// A build comes before those whose scans its keys may filter.
	f.builds, f.smallBytes = slices.Concat(small.builds, []*stage.Build{build}, f.builds), f.smallBytes+bytes
	step, yields := j.step(f.layout, small.layout, leftKeys, rightKeys, w.columns)
	op := &stage.MapJoin{Build: build.ID, Join: step, Hinted: j.hinted, Conditional: conditional}
	c.add(f, op, yields)
	if conditional {
		if len(small.earlier) > 0 { // only the run can tell the size of an earlier stage's rows
			op.MaxBytes = settings.SmallTableFileSize.Get(c.Settings)
		}
		c.newStage(f).Conditional = true
	}
	return f
}

// readsOneSource reports whether the flow is neither a union nor a join of buckets.
func (f *flow) readsOneSource() bool {
	inputs := 0
	if f.input != nil {
		f.input.Walk(func(*stage.Input) { inputs++ })
	}
	return inputs <= 1
}

// shareStage reports whether map joins whose small sides add up to so many bytes may run in one stage.
func (c *cutter) shareStage(bytes int64) bool {
	limit := settings.NoConditionalTaskSize
	return settings.NoConditionalTask.Get(c.Settings) && (!limit.IsSet(c.Settings) || bytes <= limit.Get(c.Settings))
}

// reduceJoin runs a chain of joins in the reducers of one stage.
func (c *cutter) reduceJoin(chain []*join, inputs []*node, w want) *flow {
	top := chain[len(chain)-1]
	// wanted[i] is what join i must be given, and wanted[i+1] what it must yield.
	wanted := make([]logical.Set, len(chain)+1)
	rightFilters := make([][]runtimeFilter, len(chain))
	wanted[len(chain)] = w.columns
	filters := w.keys
	for i, j := range slices.Backward(chain) {
		wanted[i] = wanted[i+1].Union(logical.Reads(j.On...))
		filters, rightFilters[i] = j.sideKeys(filters)
	}
	first, leftKeys := c.side(inputs[0], chain[0].leftKeys, want{columns: wanted[0], keys: filters})
	work, flows, left := &stage.ReduceJoin{Skew: top.split}, []*flow{first}, first.layout
	for i, j := range chain {
		right, rightKeys := c.side(inputs[i+1], j.rightKeys, want{columns: wanted[i], keys: rightFilters[i]})
		if i > 0 {
			leftKeys = left.exprs(j.leftKeys)
		}
		var step stage.Join
		step, left = j.step(left, right.layout, leftKeys, rightKeys, wanted[i+1])
		work.Joins, flows = append(work.Joins, step), append(flows, right)
	}
	return c.shuffle(work, left, reducersFor(top.leftKeys), flows...)
}

func (c *cutter) bucketJoin(j *join, inputs []*node, w want) *flow {
	if order := j.buckets.order; order != nil {
		j = j.withKeysIn(order)
		j.buckets = lineUp(j)
	}
	columns := w.reading(j.On...).columns
	leftFilters, rightFilters := j.sideKeys(w.keys)
	left, leftKeys := c.side(inputs[0], j.leftKeys, want{columns: columns, keys: leftFilters, wholeFiles: true})
	right, rightKeys := c.side(inputs[1], j.rightKeys, want{columns: columns, keys: rightFilters, wholeFiles: true})
	step, yields := j.step(left.layout, right.layout, leftKeys, rightKeys, w.columns)
	source := &stage.BucketJoin{Join: step, Descending: j.buckets.descending}
	var leftFiles, rightFiles []bucketFile
	source.Left, leftFiles = j.buckets.left.planned(left.input)
	source.Right, rightFiles = j.buckets.right.planned(right.input)
	source.Tasks, _ = pair(j.Kind, leftFiles, rightFiles)
	f := c.startAt(source, yields)
	f.tasks, f.hashVersion = max(1, len(source.Tasks)), left.hashVersion
	return f
}

// planned describes the side once it is cut, and lists the files that pruning has left to its mappers.
func (s bucketedSide) planned(input *stage.Input) (stage.BucketSide, []bucketFile) {
	all, _ := s.files()
	byPath := map[string]bucketFile{}
	for _, file := range all {
		byPath[file.Path] = file
	}
	files := lists.Map(input.Source.(*stage.Scan).Mappers, func(splits []stage.Split) bucketFile { return byPath[splits[0].Path] })
	buckets := lists.Map(files, func(file bucketFile) int { return file.bucket })
	return stage.BucketSide{Input: input, Keys: s.keys, Hashed: s.hashed, Buckets: buckets}, files
}
