package hms

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/lang/lists"
)

// writer makes the calls of one commit. Where it cannot know whether one was made, the records tell. It never replaces
// a record that someone else has changed since.
type writer struct {
	*Store
	ctx    context.Context
	intent metastore.Intent
	// refilled is that of [Store.Settle]. It is nil in the process that began the commit.
	refilled func(location string) (bool, error)

	mayHaveMade bool // a call for the present batch got no refusal
	swapped     bool // a pointer may have moved, and other engines may have seen it
	settled     bool // the journal no longer holds the commit
}

// changedMessage is in the service's refusal of a pointer that has moved.
const changedMessage = "The table has been modified"

// uncheckableMessage is Derby's refusal to compare long texts, which Hive 4.0 has it do to check a pointer.
const uncheckableMessage = "ERROR 42818"

// make makes one call.
func (w *writer) make(batch []edit) error {
	e := batch[0]
	if e.implied {
		return nil
	}
	method, args := callFor(batch, !w.uncheckable.Load())
	_, err := w.client.call(w.ctx, method, args...)
	if isFailure(err) && strings.Contains(err.Error(), uncheckableMessage) && !w.uncheckable.Swap(true) {
		return w.make(batch)
	}
	if err == nil || errors.Is(err, errSilent) {
		w.mayHaveMade, w.swapped = true, w.swapped || e.swapsPointer()
	}
	if err != nil && strings.Contains(err.Error(), changedMessage) {
		return fmt.Errorf("%s: %w", e.TableName, metastore.ErrChanged)
	}
	if err != nil || e.object != aDatabase || e.verb() != alters {
		return err
	}
	// Before Hive 2.4, the service takes a new location and does nothing with it.
	now, err := w.database(w.ctx, e.Database)
	if err == nil && wire.DecodeDatabase(now).Location != wire.DecodeDatabase(e.after).Location {
		err = errors.New("this version of the Hive metastore cannot change a database's location")
	}
	return err
}

func (w *writer) makeAll(edits []edit) error {
	for _, batch := range batches(edits) {
		if err := w.make(batch); err != nil {
			return err
		}
	}
	return nil
}

// begin makes a batch whose records have just been read. An engine that takes no lock may have added one of its
// partitions since, and the two then share it.
func (w *writer) begin(batch []edit) error {
	err := w.make(batch)
	if errors.Is(err, errSilent) {
		return w.resume(batch)
	}
	if err != nil && batch[0].object == aPartition && batch[0].verb() == creates && w.resume(batch) == nil {
		return nil
	}
	return err
}

// resume makes what is left to make of a batch.
func (w *writer) resume(batch []edit) error {
	if batch[0].implied {
		return nil
	}
	return w.converge(lists.Map(batch, func(e edit) key { return e.key }), func(i int, now wire.Record) (edit, error) {
		return w.remainder(batch[i], now)
	})
}

// undo takes back what was made of a batch.
func (w *writer) undo(batch []edit) error {
	return w.converge(lists.Map(batch, edit.target), func(i int, now wire.Record) (edit, error) {
		if batch[i].swapsPointer() {
			return batch[i].swapBack(now)
		}
		return batch[i].inverse(now), nil
	})
}

// converge reads some records, and makes the edits that they call for. A call that was thought lost may arrive in
// between, so it looks again after a refusal too.
func (w *writer) converge(keys []key, next func(i int, now wire.Record) (edit, error)) error {
	attempt := func() error {
		records, err := w.fetch(w.ctx, keys)
		var edits []edit
		for i, now := range records {
			e, err := next(i, now)
			if err != nil {
				return err
			}
			if !sameRecord(e.before, e.after) {
				edits = append(edits, e)
			}
		}
		if err != nil {
			return err
		}
		return w.makeAll(edits)
	}
	const attempts = 3
	err := attempt()
	for n := 1; n < attempts && err != nil; n++ {
		err = attempt()
	}
	return err
}

// remainder is what is left to do of an edit whose record is now as given. It fails if someone else has got in its way.
func (w *writer) remainder(e edit, now wire.Record) (nothing edit, _ error) {
	switch {
	case e.swapsPointer():
		return e.remainingSwap(now)
	case now != nil && e.verb() == drops && !e.isSuccessor(now, e.before):
		return w.remainingDrop(e, now)
	case sameRecord(now, e.before):
		return e, nil
	case now == nil || !e.hasFiles():
		return nothing, nil
	case e.verb() == drops || e.renames() && e.isSuccessor(now, e.before):
		return nothing, nil
	case e.renames():
		return edit{key: e.key, before: now, after: withName(now, e.after)}, nil
	case e.isUnwritten(now, e.after):
		return nothing, nil
	case e.verb() == creates && e.location(now) != e.location(e.after):
		return nothing, fmt.Errorf("%s already exists", e.key)
	}
	return distrusting(e.key, now), nil // their count may lack our files
}

// remainingDrop spares what others have written to since its files went. It is as if they had made it anew.
func (w *writer) remainingDrop(e edit, now wire.Record) (edit, error) {
	if w.refilled != nil {
		if written, err := w.refilled(e.location(now)); written || err != nil {
			return distrusting(e.key, now), err
		}
	}
	return edit{key: e.key, before: now}, nil
}

// withName keeps a table's location, so that the service moves its folder.
func withName(table, named wire.Record) wire.Record {
	return table.With(wire.Record{wire.TableDatabase: named[wire.TableDatabase], wire.TableName: named[wire.TableName]})
}

func (e edit) remainingSwap(now wire.Record) (nothing edit, _ error) {
	from, to := e.pointer(e.before), e.pointer(e.after)
	switch pointer, previous := e.pointer(now), e.properties(now)[catalog.PreviousPointerProperty]; {
	case pointer == from:
		return e, nil
	case pointer == to || previous == to:
		return nothing, nil
	case previous == from:
		return nothing, fmt.Errorf("%s: %w", e.TableName, metastore.ErrChanged)
	}
	return nothing, fmt.Errorf("other engines have committed to %s since, so %w", e.TableName, errUntold)
}

var errUntold = errors.New("its history must tell whether this statement did")

// findSwaps notes whether the process that is gone may have moved a pointer.
func (w *writer) findSwaps(edits []edit) error {
	for _, e := range slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return !e.swapsPointer() }) {
		now, err := w.fetch(w.ctx, []key{e.key})
		if err != nil {
			return err
		}
		left, err := e.remainingSwap(now[0])
		w.swapped = w.swapped || left.after == nil && !errors.Is(err, metastore.ErrChanged)
	}
	return nil
}

// swapBack is [edit.inverse] for a pointer. Other engines commit under the lock that we hold, or else only if the pointer is
// the one that they read, so none builds on a commit that has been taken back.
func (e edit) swapBack(now wire.Record) (nothing edit, _ error) {
	if e.pointer(now) == e.pointer(e.after) {
		return edit{key: e.key, before: now, after: e.before}, nil
	}
	if left, err := e.remainingSwap(now); now == nil || left.after != nil || errors.Is(err, metastore.ErrChanged) {
		return nothing, nil
	}
	return nothing, fmt.Errorf("another engine has committed to %s since, so this statement's commit to it cannot be taken back", e.TableName)
}

// inverse takes an edit back, given the record that is now under its target. One that others have written to stays, but
// is about to lose our files.
func (e edit) inverse(now wire.Record) (nothing edit) {
	back := edit{key: e.target(), before: now, after: e.before}
	switch {
	case e.verb() == drops:
		if now == nil {
			return back
		}
	case now == nil || sameRecord(now, e.before):
	case e.renames():
		if !e.isSuccessor(now, e.before) {
			back.after = withName(now, e.before)
			return back
		}
	case !e.hasFiles() || e.isUnwritten(now, e.after):
		return back
	case e.verb() == alters || e.location(now) == e.location(e.after):
		return distrusting(e.key, now)
	}
	return nothing
}
