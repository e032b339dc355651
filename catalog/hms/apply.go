package hms

import (
	"context"
	"errors"
	"slices"

	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/lists"
)

// commit is a statement's edits, as the journal holds them from before the first call until after the last. Its files
// are in place by then. So after a crash the commit is finished, which is right even if a call is still on its way, and
// keeps what others have built on it meanwhile. It is taken back if the service refuses, or the user was told of a failure.
type commit struct {
	edits  []edit
	ending ending
	back   bool // it is to be taken back, and edits are those that may have been made
}

// ending is what changes in the journal once a commit has happened.
type ending struct {
	Intents  []metastore.PutIntent
	Trashed  []metastore.PutTrash
	Restored []metastore.DropTrash
}

func (e ending) changes(intent string) []metastore.Change {
	return slices.Concat([]metastore.Change{metastore.DropIntent{ID: intent}}, asChanges(e.Intents), asChanges(e.Trashed), asChanges(e.Restored))
}

func asChanges[C metastore.Change](all []C) []metastore.Change {
	return lists.Map(all, func(change C) metastore.Change { return change })
}

// Apply implements [metastore.Store] as far as the service allows: others can see it half done. Changes that end an
// intent outlive a crash, in that intent. If they fail and it still has its Calls, [Store.Settle] ends them.
func (s *Store) Apply(ctx context.Context, changes []metastore.Change) error {
	var records []metastore.Change
	var c commit
	var id string
	for _, change := range changes {
		switch change := change.(type) {
		case metastore.DropIntent:
			id = change.ID
		case metastore.PutIntent:
			c.ending.Intents = append(c.ending.Intents, change)
		case metastore.PutTrash:
			c.ending.Trashed = append(c.ending.Trashed, change)
		case metastore.DropTrash:
			c.ending.Restored = append(c.ending.Restored, change)
		default:
			records = append(records, change)
		}
	}
	w := &writer{Store: s, ctx: context.WithoutCancel(ctx)}
	if id != "" && !slices.ContainsFunc(c.ending.Intents, func(put metastore.PutIntent) bool { return put.Intent.ID == id }) {
		if err := w.findIntent(id); err != nil {
			return err
		}
	}
	if len(records)+len(w.intent.Flagged) == 0 {
		return s.journal.Apply(ctx, changes)
	}
	p, err := s.plan(w.ctx, records)
	if err == nil {
		c.edits, err = p.ordered()
	}
	if err != nil {
		return err
	}
	s.distrustOvertaken(c.edits)
	w.keepFlags(c.edits)
	if err := w.note(&c); err != nil {
		return err
	}
	_, err = w.run(c, w.begin)
	return err
}

// Settle implements [warehouse.Service].
func (s *Store) Settle(ctx context.Context, intent metastore.Intent, refilled func(location string) (bool, error)) (happened bool, _ error) {
	c, err := decodeCommit(intent.Calls)
	if err != nil {
		return false, err
	}
	w := &writer{Store: s, ctx: context.WithoutCancel(ctx), intent: intent, refilled: refilled}
	if c.back {
		happened, err = w.takeBack(c)
	} else if err = w.findSwaps(c.edits); err == nil {
		happened, err = w.run(c, w.resume)
	}
	if w.settled { // what went wrong was the interrupted statement's trouble, and not this one's
		return happened, nil
	}
	return false, err
}

func (w *writer) findIntent(id string) error {
	intents, err := w.Intents(w.ctx)
	if at := slices.IndexFunc(intents, func(intent metastore.Intent) bool { return intent.ID == id }); at >= 0 {
		w.intent = intents[at]
	}
	return err
}

// note puts a commit in its intent, or with nil takes it out.
func (w *writer) note(c *commit) (err error) {
	if w.intent.ID == "" {
		return nil
	}
	if w.intent.Calls = nil; c != nil {
		if w.intent.Calls, err = c.encode(); err != nil {
			return err
		}
	}
	return w.journal.Apply(w.ctx, []metastore.Change{metastore.DropIntent{ID: w.intent.ID}, metastore.PutIntent{Intent: w.intent}})
}

// run makes a commit's calls and drops its intent, or takes them back.
func (w *writer) run(c commit, step func([]edit) error) (happened bool, _ error) {
	defer w.survey.forget(c.edits)
	var failures error
	tried, recovering := 0, w.refilled != nil
	for _, batch := range batches(c.edits) {
		w.mayHaveMade = false
		err := step(batch)
		if tried += len(batch); err == nil {
			continue
		}
		switch silent := errors.Is(err, errSilent); {
		case silent && w.swapped:
			return false, errors.Join(warehouse.ErrUnsettled, err)
		case silent && recovering:
			return false, err
		case w.swapped && (failures != nil || errors.Is(err, errUntold) || w.mayHaveMade && !errors.Is(err, metastore.ErrChanged)):
			// A swap that may have been made, or may yet arrive, needs its files.
			failures = errors.Join(failures, err)
			continue
		case !recovering && !w.mayHaveMade:
			c.edits = c.edits[:tried-len(batch)]
		case !recovering:
			c.edits = c.edits[:tried]
		}
		happened, backErr := w.turnBack(c)
		if happened {
			return true, errors.Join(backErr, errors.New(err.Error())) // as in finish
		}
		return false, errors.Join(err, backErr)
	}
	return w.finish(c, failures)
}

// finish drops the intent of a commit that has happened, but for the calls that failed.
func (w *writer) finish(c commit, failures error) (happened bool, _ error) {
	if err := w.unflag(); err != nil {
		return false, errors.Join(warehouse.ErrUnsettled, err)
	}
	if err := w.journal.Apply(w.ctx, c.ending.changes(w.intent.ID)); err != nil {
		return false, err
	}
	if w.settled = true; failures != nil {
		// The cause is not wrapped, so that nobody runs the statement again.
		return true, errors.Join(metastore.ErrPartial, errors.New(failures.Error()))
	}
	return true, nil
}

func (w *writer) turnBack(c commit) (happened bool, _ error) {
	c.back = true
	if err := w.note(&c); err != nil {
		return false, err
	}
	return w.takeBack(c)
}

// takeBack leaves the intent with only its files to undo. A call that the service refuses cannot be helped, and must not
// keep the table from all use. But a pointer that stays needs its files, so the rest of the commit then stays too.
func (w *writer) takeBack(c commit) (happened bool, _ error) {
	defer w.survey.forget(c.edits)
	var refused error
	for _, batch := range slices.Backward(batches(c.edits)) {
		if err := w.undo(batch); errors.Is(err, errSilent) {
			return false, err
		} else if err != nil && batch[0].swapsPointer() {
			return w.finish(c, err)
		} else if err != nil && refused == nil {
			refused = errors.Join(errors.New("some of the statement's changes remain in the Hive metastore"), err)
		}
	}
	if err := w.note(nil); err != nil {
		return false, err
	}
	w.settled = true
	return false, refused
}
