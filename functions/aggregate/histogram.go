package aggregate

import (
	"cmp"
	"math"
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var histogramFunctions = []functions.Aggregate{{
	Name: "histogram_numeric", Arity: functions.Takes(2, 2), Bind: bindHistogram,
	Doc:      "histogram_numeric(x, bins) sums the numbers up as an array of at most so many bins, each with its centre x and height y.",
	Examples: functions.Examples{{over("histogram_numeric(x, 2)", "1, 2, 10"), `[{"x":1.5,"y":2.0},{"x":10.0,"y":1.0}]`}},
}, {
	Name: "percentile_approx", Arity: functions.Takes(2, 3), Bind: bindApproximatePercentile,
	Doc:      "percentile_approx(x, p[, bins]) estimates a percentile, or an array of them, from a histogram of 10,000 bins by default.",
	Examples: functions.Examples{{over("percentile_approx(x, 0.5)", "1.5, 2.5, 3.5, 4.5"), "2.5"}},
}}

const (
	defaultBins = 10000
	// maxEagerBins is the most bins for which each value is placed at once, at a cost of one pass over the bins. That
	// is how Hive does it. Larger histograms do the same until they have passed over maxEagerSteps bins in all. Then
	// they gather as many values again, and join many bins in one pass.
	maxEagerBins  = 500
	maxEagerSteps = 1 << 25
	tieSeed       = 31183 // of Hive's choice among equally close bins
)

var binsType = types.Array(types.Struct(types.Field{Name: "x", Type: types.Double}, types.Field{Name: "y", Type: types.Double}))

// positiveConstant reads argument i, a constant integer of at least the given value.
func positiveConstant(c *functions.Call, i, least int) (int, error) {
	value, ok := c.Constant(i, types.Int)
	if !ok || !c.Type(i).IsInteger() {
		return 0, c.Mismatch(i, "a constant integer")
	}
	if value.Null || value.Int < int64(least) {
		return 0, c.Errorf("argument %d must be at least %d, not %s", i+1, least, value)
	}
	return int(value.Int), nil
}

func histogramImpl(
	c *functions.Call, limit int, result types.Type, store func(out *vector.Vector, i int, bins []bin),
) (functions.AggregateImpl, error) {
	params := c.Types()
	params[0] = types.Double
	return functions.AggregateImpl{Args: params, Result: result, OrderSensitive: true, New: func() functions.Accumulator {
		return &histograms{limit: limit, store: store}
	}}, c.Require(0, "a number", func(t types.Type) bool { return t.IsNumeric() || t.Kind == types.TimestampKind })
}

func bindHistogram(c *functions.Call) (functions.AggregateImpl, error) {
	limit, err := positiveConstant(c, 1, 2)
	if err != nil {
		return functions.AggregateImpl{}, err
	}
	return histogramImpl(c, limit, binsType, storeBins)
}

func bindApproximatePercentile(c *functions.Call) (functions.AggregateImpl, error) {
	s, err := sharesOf(c, func(p float64) bool { return p > 0 && p < 1 }, "between 0 and 1, and neither of them")
	limit := defaultBins
	if err == nil && len(c.Args) == 3 {
		limit, err = positiveConstant(c, 2, 1)
	}
	if err != nil {
		return functions.AggregateImpl{}, err
	}
	return histogramImpl(c, limit, s.of, func(out *vector.Vector, i int, bins []bin) {
		s.store(out, i, func(p float64) float64 { return quantile(bins, p) })
	})
}

type bin struct{ x, y float64 }

func compareBins(a, b bin) int { return vector.CompareFloats(a.x, b.x) }

func (a bin) joined(b bin) bin {
	y := a.y + b.y
	return bin{float64(a.x*(a.y/y)) + float64(b.x/y*b.y), y}
}

func quantile(bins []bin, p float64) float64 {
	var total, below float64
	for _, b := range bins {
		total += b.y
	}
	i := 0
	for ; i < len(bins)-1 && (below+bins[i].y)/total < p; i++ {
		below += bins[i].y
	}
	if i == 0 {
		return bins[0].x
	}
	return bins[i-1].x + (p*total-below)*(bins[i].x-bins[i-1].x)/bins[i].y
}

func storeBins(out *vector.Vector, i int, bins []bin) {
	first := out.Children[0].Grow(len(bins))
	out.Spans[i] = vector.Span{Start: uint32(first), Len: uint32(len(bins))}
	xs, ys := out.Children[0].Children[0].Floats[first:], out.Children[0].Children[1].Floats[first:]
	for j, b := range bins {
		xs[j], ys[j] = b.x, b.y
	}
}

// histogram is the streaming histogram of Ben-Haim and Tom-Tov, which joins the closest bins when it has too many.
type histogram struct {
	bins   []bin
	sorted int // how many of the bins are in order
	ties   functions.Random
}

// add reports how many bins it passed over.
func (h *histogram) add(b bin, limit int, eager bool) (steps int) {
	if len(h.bins) == 0 {
		h.ties = functions.NewRandom(tieSeed)
	}
	at, found := search(h.bins[:h.sorted], b)
	switch {
	case found:
		h.bins[at].y += b.y
	case eager:
		const movesPerStep = 8
		h.bins, steps = slices.Insert(h.bins, at, b), (len(h.bins)-at)/movesPerStep
		if len(h.bins) > limit {
			h.joinClosest()
			steps += limit
		}
		h.sorted = len(h.bins)
	default:
		h.bins = append(h.bins, b)
		if len(h.bins) > 2*h.sorted+maxEagerBins {
			h.settle(limit)
		}
	}
	return steps
}

// search is [slices.BinarySearchFunc] by compareBins, with no call for each step.
func search(bins []bin, b bin) (at int, found bool) {
	if math.IsNaN(b.x) {
		return slices.BinarySearchFunc(bins, b, compareBins)
	}
	for n := len(bins); n > 0; n /= 2 {
		at += (n + 1) / 2 & -int(vector.Bit(bins[at+(n-1)/2].x < b.x))
	}
	return at, at < len(bins) && bins[at].x == b.x
}

func (h *histogram) joinClosest() {
	bins := h.bins
	best, least, equals := 0, bins[1].x-bins[0].x, 1.0
	for i := 1; i+1 < len(bins); i++ {
		if gap := bins[i+1].x - bins[i].x; gap < least {
			best, least, equals = i, gap, 1
		} else if gap == least {
			equals++
			if h.ties.Float64() <= 1/equals {
				best = i
			}
		}
	}
	h.bins = slices.Replace(h.bins, best, best+2, h.bins[best].joined(h.bins[best+1]))
}

// settle sorts the bins, and joins the closest pairs until at most limit are left.
func (h *histogram) settle(limit int) {
	if h.sorted == len(h.bins) {
		return
	}
	slices.SortFunc(h.bins, compareBins)
	kept := h.bins[:1]
	for _, b := range h.bins[1:] {
		if last := &kept[len(kept)-1]; compareBins(*last, b) == 0 {
			last.y += b.y
		} else {
			kept = append(kept, b)
		}
	}
	for h.bins = kept; len(h.bins) > limit; {
		h.joinPairs(len(h.bins) - limit)
	}
	h.sorted = len(h.bins)
}

// joinPairs joins at most n pairs, among those with the n least gaps.
func (h *histogram) joinPairs(n int) {
	gaps := make([]float64, len(h.bins)-1)
	for i := range gaps {
		gaps[i] = h.bins[i+1].x - h.bins[i].x
	}
	widest := slices.Sorted(slices.Values(gaps))[n-1]
	kept := h.bins[:0]
	for i := 0; i < len(h.bins); i++ {
		b := h.bins[i]
		if n > 0 && i < len(gaps) && cmp.Compare(gaps[i], widest) <= 0 {
			b, i, n = b.joined(h.bins[i+1]), i+1, n-1
		}
		kept = append(kept, b)
	}
	h.bins = kept
}

type histograms struct {
	slots[histogram]
	limit int
	store func(out *vector.Vector, i int, bins []bin)
	steps int
	held  int // the capacity of all bins
}

func (a *histograms) add(group int32, b bin) {
	h := &a.states[group]
	before := cap(h.bins)
	a.steps += h.add(b, a.limit, a.limit <= maxEagerBins || a.steps < maxEagerSteps)
	a.held += cap(h.bins) - before
}

func (a *histograms) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		if !args[0].IsNull(i) {
			a.add(g, bin{args[0].Floats[i], 1})
		}
	}
	return nil
}

func (a *histograms) Merge(groups []int32, states *vector.Vector) error {
	arrays := states.Children[0]
	xs, ys := arrays.Children[0].Children[0].Floats, arrays.Children[0].Children[1].Floats
	for i, g := range groups {
		for j := arrays.Spans[i].Start; j < arrays.Spans[i].End(); j++ {
			a.add(g, bin{xs[j], ys[j]})
		}
	}
	return nil
}

func (a *histograms) StateType() types.Type { return stateOf(binsType) }

func (a *histograms) States(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	for i, h := range a.states[from:to] {
		storeBins(out.Children[0], i, h.bins)
	}
	return nil
}

func (a *histograms) Results(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	for i := range to - from {
		h := &a.states[from+i]
		h.settle(a.limit)
		if len(h.bins) == 0 {
			out.SetNull(i)
		} else {
			a.store(out, i, h.bins)
		}
	}
	return nil
}

func (a *histograms) Reset() {
	clear(a.states)
	a.slots.Reset()
	a.held = 0
}

func (a *histograms) Size() int { return a.slots.Size() + 16*a.held }
