package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

// UnfinishedWrite is a property that a table of a [Service] has while a commit takes files from it. A user with another
// journal cannot mend that commit if it is interrupted, and would find rows missing. So the table is refused.
//
// The moves themselves are not shared this way: anyone who may alter a table could then have others' shells move any file.
const UnfinishedWrite = "hivesh.unfinished.write"

// tablesToFlag lists the tables that a plan changes, if it takes files from any.
func (tx committer) tablesToFlag(p *plan) (tables []catalog.TableName) {
	ownMove := func(move relocation) bool { return move.renamed == nil }
	if tx.w.config.Service == nil || len(p.intent.Removed) == 0 && !slices.ContainsFunc(tx.edits.moves, ownMove) {
		return nil
	}
	for _, name := range p.intent.Locks {
		if table, ok := strings.CutPrefix(name, tableLockPrefix); ok {
			database, table, _ := strings.Cut(table, ".")
			tables = append(tables, catalog.TableName{Database: database, Table: table})
		}
	}
	for _, change := range tx.edits.lasting {
		if drop, ok := change.(metastore.DropTable); ok && tx.locks.modes[tableLock(drop.Name)] != Exclusive { // with its database
			tables = append(tables, drop.Name)
		}
	}
	return tables
}

// flag says in those tables' records whom to ask about the commit, and where to look if its journal is lost.
func (p *plan) flag(ctx context.Context, held *tenure) error {
	if len(p.intent.Flagged) == 0 {
		return nil
	}
	if err := held.check(); err != nil {
		return err
	}
	host, _ := os.Hostname() // it is only shown
	text := fmt.Sprintf("begun by %s on %s at %s", p.tx.User(), host, p.time.UTC().Format(time.RFC3339))
	if removed := slices.Concat(p.intent.Removed, p.intent.Objects.Removed); len(removed) > 0 {
		text += ", with old files set aside in " + storage.Dir(removed[0].To)
	}
	return p.tx.w.config.Service.Flag(ctx, p.intent, text)
}

// OverlookUnfinished lets the statement have a table with the property [UnfinishedWrite], which it is about to unset.
func (tx *Tx) OverlookUnfinished() { tx.overlooks = true }

// finished returns a locked table's record once no commit is under way, or refuses the table.
func (tx *Tx) finished(table *catalog.Table) (_ *catalog.Table, err error) {
	if tx.w.config.Service == nil || tx.overlooks {
		return table, nil
	}
	name, waiting := table.Name, &wait{tx: tx, start: time.Now(), timeout: settings.LockTimeout.Get(tx.values)}
	for seen := ""; err == nil && table.Properties[UnfinishedWrite] != ""; {
		if seen == table.Properties[UnfinishedWrite] {
			return nil, fmt.Errorf("%s may lack rows, because a write to it was interrupted (%s). That user's next statement on the table mends it. "+
				"To take the table as it is, run ALTER TABLE %[1]s UNSET TBLPROPERTIES ('%[3]s')", name, seen, UnfinishedWrite)
		}
		seen = table.Properties[UnfinishedWrite]
		if err = cmp.Or(
			waiting.forWriter(databaseLock(name.Database), Lock{Database: name.Database, Mode: Exclusive}),
			waiting.forWriter(tableLock(name), Lock{Database: name.Database, Table: name.Table, Mode: Exclusive}),
		); err == nil {
			table, err = tx.w.config.Store.Table(tx.ctx, name)
		}
	}
	return table, err
}

// forWriter waits for another user who has a lock, at a service whose readers take none.
func (w *wait) forWriter(name string, lock Lock) (ended error) {
	if w.tx.locks.modes[name] == Exclusive || w.tx.session.explicit.held[name].mode == Exclusive {
		return nil
	}
	err := w.tx.w.config.Service.AwaitWriter(w.tx.ctx, lock, func(holder string) bool {
		ended = w.check(name, func() string { return holder })
		return ended == nil
	})
	return cmp.Or(err, ended)
}
