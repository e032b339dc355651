package warehouse

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
)

// An object store cannot rename, so there the files do not tell how far a commit got. The intent does. Its moves are
// made in three steps, each recorded before it starts:
//
//	step       does                                        is undone by
//	Saving     copy the old files aside                    deleting those copies
//	Replacing  delete the old files, copy the new ones in  deleting the new files, copying the old ones back
//	Releasing  delete the sources of renamed files         copying them back
//
// No step deletes the only copy of anything, and each can be undone from any point within it, any number of times.
// So the moves of a step need no order, and are made in parallel.

// separateObjects takes the moves within object stores out of the intent's renames.
func (p *plan) separateObjects() {
	intent, objects := &p.intent, &p.intent.Objects
	inStore := func(move metastore.Move) bool { // a store that shares a volume with a local folder can rename
		own := p.tx.w.own()
		return storage.InObjectStore(move.To) && (storage.Scheme(own) != "" || !p.tx.w.Files().SameVolume(own, move.To))
	}
	for _, move := range intent.Removed {
		if inStore(move) {
			objects.Removed = append(objects.Removed, move)
		}
	}
	for _, move := range intent.Added {
		if inStore(move) && p.tx.scratch.holds(move.From) {
			objects.Staged = append(objects.Staged, move)
		} else if inStore(move) {
			objects.Renamed = append(objects.Renamed, move)
		}
	}
	intent.Removed, intent.Added = slices.DeleteFunc(intent.Removed, inStore), slices.DeleteFunc(intent.Added, inStore)
	if len(objects.Removed) == 0 && !objects.IsZero() {
		objects.Step = metastore.Replacing
	}
}

// holds reports whether a path goes when the scratch space does.
func (s *scratch) holds(path string) bool {
	for area := range s.noted {
		if storage.Within(area, path) {
			return true
		}
	}
	return storage.Within(s.path(), path)
}

// moveObjects makes the moves of an intent that has been recorded.
func (w *Warehouse) moveObjects(ctx context.Context, intent metastore.Intent) error {
	m := objectMover{w, ctx, intent, nil}
	objects := intent.Objects
	if len(objects.Removed) > 0 {
		m.each(objects.Removed, m.copy)
		m.record(metastore.Replacing)
	}
	m.each(objects.Removed, m.deleteSource)
	added := slices.Concat(objects.Staged, objects.Renamed)
	for _, hidden := range []bool{false, true} { // a file such as _metadata comes after those that it describes
		m.each(slices.DeleteFunc(slices.Clone(added), func(move metastore.Move) bool { return storage.Hidden(move.To) != hidden }), m.copy)
	}
	if len(objects.Renamed) > 0 {
		m.record(metastore.Releasing)
		m.each(objects.Renamed, m.deleteSource)
	}
	return m.err
}

// undoObjects takes back the steps that an intent has started.
func (w *Warehouse) undoObjects(ctx context.Context, intent metastore.Intent) error {
	m := objectMover{w, ctx, intent, nil}
	objects := intent.Objects
	if objects.Step >= metastore.Releasing {
		m.each(objects.Renamed, m.copyBack)
		m.record(metastore.Replacing)
	}
	if objects.Step >= metastore.Replacing {
		m.each(objects.Staged, m.deleteCopy)
		m.each(objects.Renamed, m.deleteTarget)
		m.each(objects.Removed, m.copyBack)
		m.record(metastore.Saving)
	}
	m.each(objects.Removed, m.deleteTarget)
	return m.err
}

// objectMover does nothing once something has failed.
type objectMover struct {
	w      *Warehouse
	ctx    context.Context
	intent metastore.Intent
	err    error
}

func (m *objectMover) record(step metastore.Step) {
	m.intent.Objects.Step = step
	if m.err == nil {
		m.err = m.w.config.Store.Apply(m.ctx, []metastore.Change{
			metastore.DropIntent{ID: m.intent.ID}, metastore.PutIntent{Intent: m.intent},
		})
	}
}

func (m *objectMover) each(moves []metastore.Move, do func(metastore.Move) error) {
	if m.err != nil {
		return
	}
	const movesAtOnce = 16
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(movesAtOnce)
	for _, move := range moves {
		if failed.Err() == nil {
			group.Go(func() error { return do(move) })
		}
	}
	m.err = group.Wait()
}

func (m *objectMover) copy(move metastore.Move) error { return m.w.Files().Link(move.From, move.To) }
func (m *objectMover) copyBack(move metastore.Move) error {
	return m.w.Files().Link(move.To, move.From)
}

func (m *objectMover) deleteSource(move metastore.Move) error {
	return m.w.Files().RemoveAll(move.From)
}
func (m *objectMover) deleteTarget(move metastore.Move) error { return m.w.Files().RemoveAll(move.To) }

// deleteCopy spares a file of another size, which another tool may have written under that name since.
func (m *objectMover) deleteCopy(move metastore.Move) error {
	target, err := m.w.Files().Stat(move.To)
	if storage.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	if source, err := m.w.Files().Stat(move.From); err == nil && source.Size != target.Size {
		return nil
	}
	return m.deleteTarget(move)
}
