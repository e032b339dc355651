package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
)

// foldersInFlux returns shared locks on the directories that commits are changing, other than those that are held.
// Any table may lie in such a directory, so any statement waits for that commit, or undoes it.
func foldersInFlux(intents []metastore.Intent, held map[string]Mode) map[string]Mode {
	folders := map[string]Mode{}
	for _, intent := range intents {
		for _, name := range intent.Locks {
			if strings.HasPrefix(name, folderLockPrefix) && held[name] == 0 {
				folders[name] = Shared
			}
		}
	}
	return folders
}

// interrupted keeps the intents on what the caller has locked. A live commit would hold those locks itself.
func interrupted(intents []metastore.Intent, held map[string]Mode) []metastore.Intent {
	return slices.DeleteFunc(intents, func(intent metastore.Intent) bool {
		return !slices.ContainsFunc(intent.Locks, func(name string) bool {
			database := databaseOfLock(name)
			return held[name] != 0 || held[database] == Exclusive
		})
	})
}

// databaseOfLock names the lock on the database of the table that a lock is on, or returns "".
func databaseOfLock(name string) string {
	table, ok := strings.CutPrefix(name, tableLockPrefix)
	if !ok {
		return ""
	}
	database, _, _ := strings.Cut(table, ".")
	return databaseLock(database)
}

// recover undoes an intent under its locks, unless another shell does so first.
func (tx *Tx) recover(intent metastore.Intent) error {
	held, err := tx.acquire(locksOf(intent))
	if err != nil {
		return err
	}
	return tx.w.undoUnder(tx.ctx, held, tx.tenure(held), intent)
}

func locksOf(intent metastore.Intent) map[string]Mode {
	wanted := map[string]Mode{}
	for _, name := range intent.Locks {
		wanted[name] = Exclusive
	}
	return wanted
}

// undoUnder undoes an intent, and releases its locks.
func (w *Warehouse) undoUnder(ctx context.Context, held lockSet, tenure *tenure, intent metastore.Intent) (err error) {
	defer func() { err = errors.Join(err, held.release()) }()
	if _, err := w.undo(ctx, intent.ID, tenure); err != nil {
		return fmt.Errorf("cannot undo an interrupted write to %s: %w", strings.Join(intent.Locks, ", "), err)
	}
	return nil
}

// undo puts back what an intent moved, and drops it. It reports false if there is no such intent.
// It can itself be interrupted and run again.
func (w *Warehouse) undo(ctx context.Context, id string, held *tenure) (found bool, err error) {
	intents, err := w.config.Store.Intents(ctx)
	at := slices.IndexFunc(intents, func(intent metastore.Intent) bool { return intent.ID == id })
	if err != nil || at < 0 {
		return false, err
	}
	intent := intents[at]
	if len(intent.Objects.Purged) > 0 {
		return true, w.finishPurge(ctx, intent, held)
	}
	if len(intent.Calls) > 0 && w.config.Service != nil {
		if happened, err := w.settle(ctx, intent); happened || err != nil {
			return !happened, err
		}
		intent.Calls = nil
	}
	kept, err := w.undoObjects(ctx, intent, held)
	if err == nil {
		err = w.undoRenames(intent, held)
	}
	if err != nil {
		return true, err
	}
	w.removeEmpty(intent.Folders)
	if len(intent.Flagged) > 0 && w.config.Service != nil {
		if err := w.config.Service.Flag(ctx, intent, ""); err != nil {
			return true, err
		}
	}
	return true, w.config.Store.Apply(ctx, append(kept, metastore.DropIntent{ID: id}))
}

// removeEmpty removes those of the folders, listed parents first, that hold nothing. One that stays does no harm.
func (w *Warehouse) removeEmpty(folders []string) {
	for _, folder := range slices.Backward(folders) {
		_ = storage.RemoveEmpty(w.Files(), folder)
	}
}

// sweep clears away what dead shells left: it undoes their commits, and then removes their scratch space.
// What it cannot do now is left for the next shell, and must not fail this one's statement.
func (w *Warehouse) sweep(ctx context.Context) (cleared, stuck []string) {
	entries, _ := w.Files().List(w.own(scratchFolder))
	for _, entry := range entries {
		abandoned := scratch{w: w, id: storage.Base(entry.Path)}
		abandoned.lock, _ = w.config.Locks.TryLock(scratchLockPrefix+abandoned.id, Exclusive)
		if abandoned.lock == nil {
			continue
		}
		intents, err := w.config.Store.Intents(ctx)
		for _, intent := range intents {
			if strings.TrimSuffix(intent.ID, purgeSuffix) == abandoned.id {
				err = w.undoIfFree(ctx, intent)
			}
		}
		abandoned.keep = err != nil
		if errors.Join(err, abandoned.discard()) == nil {
			cleared = append(cleared, entry.Path)
		} else {
			stuck = append(stuck, entry.Path)
		}
	}
	return cleared, stuck
}

func (w *Warehouse) undoIfFree(ctx context.Context, intent metastore.Intent) error {
	held, busy, err := tryAll(w.config.Locks, locksOf(intent))
	if busy == "" {
		busy, err = w.lockAtService(ctx, &held, nil, func(string, string) bool { return false })
	}
	if busy != "" {
		return errors.Join(fmt.Errorf("%s is in use", busy), err)
	}
	return w.undoUnder(ctx, held, newTenure(held), intent)
}
