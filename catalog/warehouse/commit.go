package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
)

// Commit makes all that the statement staged and asked for happen, or none of it. Its scans must have ended,
// because it lets go of their locks. It returns the destinations of staged files, in the order of their paths.
func (tx *Tx) Commit() ([]Loaded, error) { return committer{tx}.commit() }

// committer is a Tx while it commits.
type committer struct{ *Tx }

func (tx committer) commit() ([]Loaded, error) {
	if err := tx.lockDestinations(); err != nil {
		return nil, err
	}
	return tx.retrying(tx.attempt)
}

func (tx committer) attempt() ([]Loaded, error) {
	published, err := tx.preparePublications()
	if err != nil {
		return nil, err
	}
	deliveries, err := tx.deliveries()
	if err != nil {
		return nil, err
	}
	p, err := tx.newPlan(tx.pathsAtRisk(deliveries))
	if err != nil {
		return nil, err
	}
	if err := p.deliverListed(published); err != nil {
		return nil, err
	}
	loaded, err := tx.plan(p, deliveries)
	loaded = append(loaded, published.loaded...)
	if err == nil {
		err = tx.w.noteLinks(p.readers.tracer, locationsIn(tx.edits.lasting))
	}
	if err == nil {
		err = tx.ctx.Err()
	}
	if err == nil && p.intent.Objects.IsZero() {
		err = tx.withRoom(func() error { return tx.execute(p) })
	} else if err == nil {
		err = tx.execute(p) // once, since its undoing leaves the plan's copies in the trash
	}
	if err == nil {
		err = tx.session.temporary.Apply(tx.ctx, tx.edits.temporary)
	}
	if err == nil {
		err = tx.followRenames()
	}
	pruned := tx.edits.pruned
	tx.stagings, tx.edits = nil, edits{}
	if err != nil {
		return nil, err
	}
	tx.committed, tx.loaded = true, append(tx.loaded, loaded...)
	tx.w.crowded.remember(p)
	tx.w.removeEmpty(pruned)
	p.trimTrash()
	if p.usesLastingTrash {
		p.trimLastingTrash()
	}
	for _, hint := range p.hints {
		tx.notify(hint)
	}
	return loaded, nil
}

// pathsAtRisk lists the paths from which the statement may take files.
func (tx committer) pathsAtRisk(deliveries []delivery) (paths []string) {
	for _, removal := range tx.edits.removals {
		paths = append(paths, removal.Paths...)
	}
	for _, move := range tx.edits.moves {
		paths = append(paths, move.From)
	}
	for _, staging := range tx.stagings {
		paths = append(paths, staging.taken...)
		for _, source := range staging.direct {
			paths = append(paths, source.Path)
		}
	}
	for _, d := range deliveries {
		if d.replaces() {
			paths = append(paths, d.Location)
		}
	}
	return paths
}

func (tx committer) plan(p *plan, deliveries []delivery) ([]Loaded, error) {
	p.intent.ID = tx.scratch.id
	for name, mode := range tx.locks.modes {
		if mode == Exclusive {
			p.intent.Locks = append(p.intent.Locks, name)
		}
	}
	for _, removal := range tx.edits.removals {
		if _, err := p.remove(removal); err != nil {
			return nil, err
		}
	}
	for _, move := range tx.edits.moves {
		if err := p.move(move); err != nil {
			return nil, err
		}
	}
	for _, move := range tx.edits.recovered {
		if err := p.recover(move); err != nil {
			return nil, err
		}
	}
	p.noteContested(deliveries)
	loaded, err := tx.planDeliveries(p, deliveries)
	for _, folder := range tx.edits.folders {
		if err == nil {
			err = p.makeFolder(folder)
		}
	}
	p.intent.Flagged = tx.tablesToFlag(p)
	p.separateObjects()
	return loaded, err
}

// execute carries out a plan, and on failure leaves everything as it was.
func (tx committer) execute(p *plan) error {
	w, ctx := tx.w, context.WithoutCancel(tx.ctx)
	changes := slices.Clone(tx.edits.lasting)
	for _, entry := range p.trash {
		changes = append(changes, *entry)
	}
	moves := len(p.intent.Removed)+len(p.intent.Added) > 0 || !p.intent.Objects.IsZero()
	if service := w.config.Service; service != nil && moves {
		if err := service.Expect(ctx, changes); err != nil {
			return err
		}
	}
	if !moves && (w.config.Service == nil || len(changes) == 0) {
		// New folders need no intent: one that a crash leaves behind is empty.
		err := w.makeFolders(p.intent.Folders)
		if err == nil {
			err = w.sync(parentsOfFolders(p.intent.Folders))
		}
		if err == nil && len(changes) > 0 {
			err = w.config.Store.Apply(ctx, changes)
		}
		if err != nil {
			w.removeEmpty(p.intent.Folders)
		}
		return err
	}
	if p.isOneRename() {
		return w.appendFile(ctx, p, changes)
	}
	if err := tx.scratch.claim(ctx); err != nil {
		return err
	}
	tx.scratch.keep = true
	held := tx.tenure(tx.locks)
	purge, err := w.makeMoves(ctx, p, held)
	if err == nil && w.config.Service != nil { // whose calls are not tied to its locks
		err = held.check()
	}
	recording := err == nil
	if purge != nil {
		changes = append(changes, metastore.PutIntent{Intent: *purge})
	}
	if recording {
		err = tx.record(p, changes, func(some []metastore.Change) error { return w.config.Store.Apply(ctx, some) })
	}
	if err != nil && !errors.Is(err, metastore.ErrPartial) {
		found, undoErr := w.undo(ctx, p.intent.ID, held)
		if undoErr != nil && errors.Is(err, ErrUnsettled) {
			return err
		} else if undoErr != nil && recording && held.check() != nil {
			return fmt.Errorf("%w; the statement has had all of its effect or will have none: look before you run it again", err)
		} else if undoErr != nil {
			return fmt.Errorf("%w; the next statement to use the table will undo this one, as that failed too: %v", err, undoErr.Error())
		}
		if recording && !found {
			err = nil // the metastore made the changes, and only its answer was lost
		} else if errors.Is(err, errUnnoted) && len(changes) == 1 {
			err = nil // the record of a table that is in no catalog only repeats its metadata
		}
	}
	tx.scratch.keep = false
	if err == nil && purge != nil {
		if _, err := w.undo(ctx, purge.ID, held); err != nil {
			tx.scratch.keep = true // by which a sweep finds the intent
			p.hint("Some archived files are left for a later statement to delete: " + err.Error())
		}
	}
	return err
}

// makeMoves also returns the intent of what can be deleted only once the commit has happened, if there is any.
func (w *Warehouse) makeMoves(ctx context.Context, p *plan, held *tenure) (purge *metastore.Intent, err error) {
	if len(p.intent.Stamps) > 0 {
		scratch, err := w.Files().Stat(p.tx.scratch.path())
		if err != nil && !storage.Missing(err) { // a rehearsal has none
			return nil, err
		}
		p.intent.Scratch = scratch.Inode
	}
	// Both must be on disk before the first rename, and the disk can flush them together.
	var both errgroup.Group
	both.Go(func() error { return w.sync(p.staged) })
	err = w.config.Store.Apply(ctx, []metastore.Change{metastore.PutIntent{Intent: p.intent}})
	if err = errors.Join(err, both.Wait()); err != nil {
		return nil, err
	}
	if err := p.flag(ctx, held); err != nil {
		return nil, err
	}
	if purge, err = w.moveObjects(ctx, p, held); err == nil {
		err = w.makeRenames(ctx, p, held)
	}
	if err != nil {
		return nil, err
	}
	changed := append(parentsOf(slices.Concat(p.intent.Removed, p.intent.Added)), parentsOfFolders(p.intent.Folders)...)
	slices.Sort(changed)
	return purge, w.sync(slices.DeleteFunc(slices.Compact(changed), func(folder string) bool {
		return storage.Within(p.tx.scratch.path(), folder)
	}))
}

// revise replaces the record of an intent.
func (w *Warehouse) revise(ctx context.Context, intent metastore.Intent) error {
	return w.config.Store.Apply(ctx, []metastore.Change{metastore.DropIntent{ID: intent.ID}, metastore.PutIntent{Intent: intent}})
}

func (w *Warehouse) makeFolders(folders []string) error {
	var inStores []string
	for _, folder := range folders {
		if w.copiesIn(folder) {
			inStores = append(inStores, folder)
		} else if err := w.Files().MkdirAll(folder); err != nil {
			return err
		}
	}
	m := &objectMover{w: w, held: &tenure{}}
	m.makeFolders(inStores)
	return m.err
}

// sync syncs many paths at once, which lets the file system share one flush among them.
func (w *Warehouse) sync(paths []string) error {
	if w.config.Throwaway {
		return nil
	}
	var group errgroup.Group
	group.SetLimit(64)
	for _, path := range paths {
		group.Go(func() error {
			if err := w.Files().Sync(path); !storage.Missing(err) {
				return err
			}
			return nil
		})
	}
	return group.Wait()
}

// withRoom runs a step that has no effect if it fails. If the disk is full, it deletes the trash there and runs it again.
func (tx *Tx) withRoom(step func() error) error {
	err := step()
	if err == nil || tx.scratch.keep || !tx.w.MakeRoom(tx.ctx, err) {
		return err
	}
	return step()
}
