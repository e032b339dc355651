package operator

import (
	"errors"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/keys"
)

var errSecondRow = errors.New("Scalar subquery expression returns more than one row")

// prober matches one worker's left rows with a table.
type prober struct {
	*joinTable
	w        *pipeline.Worker
	next     pipeline.Consumer
	residual *eval.Filter
	tested   []int // the columns that residual reads
	searcher *searcher

	batch                 *vector.Batch // the left rows in hand
	found                 []bool        // for each, whether it has a match
	ownFound              []bool
	waiting               []int32
	scratch               keys.Scratch
	keyView, out          vector.Batch
	firsts, lefts, rights []int32
	pairs, gathered       *vector.Batch
	mark                  *vector.Vector
}

func newProber(w *pipeline.Worker, table *joinTable, next pipeline.Consumer) (p *prober, err error) {
	p = &prober{joinTable: table, w: w, next: next, gathered: vector.NewBatch(table.output), mark: vector.New(types.Boolean)}
	p.out.Columns = make([]*vector.Vector, len(table.output))
	if len(table.Residual) > 0 {
		p.pairs = vector.NewBatch(slices.Concat(p.left.schema[:p.left.width], p.right.schema[:p.right.width]))
		for _, id := range eval.AndOf(table.Residual...).Columns() {
			p.tested = append(p.tested, int(id))
		}
		if p.residual, err = eval.CompileFilter(table.Residual, w.Env); err != nil {
			return nil, err
		}
		p.searcher, err = newSearcher(p)
	}
	return p, err
}

// Push joins widened left rows with a table that holds all the right rows that they can match.
func (p *prober) Push(batch *vector.Batch) error {
	p.ownFound = vector.Sized(p.ownFound, batch.Len)
	clear(p.ownFound)
	// With nothing else to test, a row with no match can be padded where it stands, which keeps the left order.
	padded := p.padsLeft() && p.residual == nil
	if err := p.match(batch, p.ownFound, padded); err != nil || padded {
		return err
	}
	return p.yieldLeft()
}

// match yields the pairs of a batch, and notes in found which of its rows have one.
func (p *prober) match(batch *vector.Batch, found []bool, pad bool) error {
	p.batch, p.found = batch, found
	p.firsts = p.index.Find(&p.scratch, p.firsts, pick(&p.keyView, batch, p.left.keys))
	if p.residual == nil && !p.yieldsPairs() && !p.tracksRight() {
		for i, first := range p.firsts {
			found[i] = found[i] || first != keys.Missing
		}
		return nil
	}
	if pad {
		for i, first := range p.firsts {
			if first == keys.Missing {
				p.firsts[i] = int32(p.count)
			}
		}
	}
	if len(p.index.Next) > 0 {
		if p.heavy != nil {
			if err := p.searcher.matchHeavy(); err != nil {
				return err
			}
		}
		if !p.yieldsPairs() && !p.tracksRight() {
			return p.findOneEach()
		}
		return p.followChains()
	}
	p.lefts = vector.Sized(p.lefts, batch.Len)
	lefts, rights, n := p.lefts, p.firsts, 0
	for i, first := range p.firsts {
		lefts[n], rights[n] = int32(i), first
		n += int(uint32(^first) >> 31) // counts a match with no branch to mispredict
	}
	return p.takePairs(lefts[:n], rights[:n], true)
}

func (p *prober) followChains() error {
	size, chain := p.w.BatchRows, p.index.Next
	p.lefts, p.rights = vector.Sized(p.lefts, size), vector.Sized(p.rights, size)
	lefts, rights, n := p.lefts, p.rights, 0
	marksOnly := !p.yieldsPairs() && p.tracksRight() && p.residual == nil
	for i, right := range p.firsts {
		if right == keys.Missing || marksOnly && p.isMatched(right) {
			continue
		}
		for right != keys.Missing {
			lefts[n], rights[n] = int32(i), right
			n++
			if n == size {
				if err := p.takePairs(lefts, rights, false); err != nil {
					return err
				}
				n = 0
			}
			if int(right) >= len(chain) { // the row of NULLs
				break
			}
			right = chain[right]
		}
	}
	return p.takePairs(lefts[:n], rights[:n], false)
}

// findOneEach is followChains where a left row needs only one match. All rows try a few of their candidates in each
// round, so a row that soon has its match costs little however heavy its key is.
func (p *prober) findOneEach() error {
	p.waiting = vector.Sequence(p.waiting, 0, p.batch.Len)
	settled := func(left int32) bool { return p.found[left] || p.firsts[left] == keys.Missing }
	for waiting := slices.DeleteFunc(p.waiting, settled); len(waiting) > 0; waiting = slices.DeleteFunc(waiting, settled) {
		each, chain := max(p.w.BatchRows/len(waiting), 1), p.index.Next
		p.lefts, p.rights = vector.Sized(p.lefts, each*len(waiting)), vector.Sized(p.rights, each*len(waiting))
		lefts, rights, n := p.lefts, p.rights, 0
		for _, left := range waiting {
			right := p.firsts[left]
			for end := n + each; n < end && right != keys.Missing; n++ {
				lefts[n], rights[n], right = left, right, chain[right]
			}
			p.firsts[left] = right
		}
		if err := p.takePairs(lefts[:n], rights[:n], false); err != nil {
			return err
		}
	}
	return nil
}

// takePairs tests, notes and yields pairs whose keys match. If once is set, no left row is in two of them.
func (p *prober) takePairs(lefts, rights []int32, once bool) error {
	if p.residual != nil && len(lefts) > 0 {
		p.pairs.Len = len(lefts)
		for _, column := range p.tested {
			p.gather(p.pairs.Columns[column], column, lefts, rights)
		}
		passed, err := p.residual.Select(p.pairs)
		if err != nil {
			return err
		}
		for i, pair := range passed {
			lefts[i], rights[i] = lefts[pair], rights[pair]
		}
		lefts, rights = lefts[:len(passed)], rights[:len(passed)]
	}
	if p.Kind != logical.InnerJoin {
		for _, left := range lefts {
			if p.found[left] && p.Kind == logical.SingleJoin {
				return errSecondRow
			}
			p.found[left] = true
		}
	}
	if p.tracksRight() {
		p.markMatched(rights)
	}
	if !p.yieldsPairs() || len(lefts) == 0 {
		return p.w.Err()
	}
	return p.yield(lefts, rights, once)
}

func (p *prober) gather(out *vector.Vector, column int, lefts, rights []int32) {
	if column < p.left.width {
		out.Gather(p.batch.Columns[column], lefts)
	} else {
		out.Gather(p.rows.Columns[column-p.left.width], rights)
	}
}

func (p *prober) yield(lefts, rights []int32, once bool) error {
	allLeft := once && len(lefts) == p.batch.Len
	p.out.Len = len(lefts)
	for i, column := range p.Outputs {
		switch {
		case column < p.left.width && allLeft:
			p.out.Columns[i] = p.batch.Columns[column]
		case column >= p.left.width && p.Kind == logical.MarkJoin:
			p.out.Columns[i] = p.mark
		default:
			p.out.Columns[i] = p.gathered.Columns[i]
			p.gather(p.out.Columns[i], column, lefts, rights)
		}
	}
	return p.next.Push(&p.out)
}

// yieldLeft pushes the rows in hand that come out by whether they have a match, once that is known.
func (p *prober) yieldLeft() error {
	if !p.keepsLeft() && p.Kind != logical.SemiJoin {
		return nil
	}
	p.lefts, p.rights = p.lefts[:0], p.rights[:0]
	p.mark.Reset(p.batch.Len)
	for i, found := range p.found {
		if p.Kind == logical.MarkJoin || found == (p.Kind == logical.SemiJoin) {
			p.lefts, p.rights = append(p.lefts, int32(i)), append(p.rights, int32(p.count))
		}
		p.mark.Ints[i] = 0
		if found {
			p.mark.Ints[i] = 1
		}
	}
	return p.yield(p.lefts, p.rights, true)
}
