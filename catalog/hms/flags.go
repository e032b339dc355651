package hms

import (
	"context"
	"fmt"
	"strings"

	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/warehouse"
)

// Flag implements [warehouse.Service]. A table that points to its metadata needs no flag, as it never reads short.
func (s *Store) Flag(ctx context.Context, intent metastore.Intent, text string) error {
	w := &writer{Store: s, ctx: ctx, intent: intent}
	if text == "" {
		return w.unflag()
	}
	return w.eachFlagged(func(table wire.Record) wire.Record {
		if aTable.pointer(table) != "" || aTable.location(table) == "" {
			return table
		}
		return withFlag(table, w.flagStart()+fmt.Sprintf("%.900s", text))
	})
}

// unflag comes last before the intent is dropped.
func (w *writer) unflag() error {
	return w.eachFlagged(func(table wire.Record) wire.Record {
		if w.ownFlag(table) == "" {
			return table
		}
		return withFlag(table, "")
	})
}

func (w *writer) eachFlagged(change func(table wire.Record) wire.Record) error {
	for _, name := range w.intent.Flagged {
		if err := w.converge([]key{tableKey(name)}, func(_ int, now wire.Record) (nothing edit, _ error) {
			if now == nil {
				return nothing, nil
			}
			return edit{key: tableKey(name), before: now, after: change(now)}, nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// keepFlags leaves a partitioned table flagged until the calls for its partitions, which come after its own, are made.
func (w *writer) keepFlags(edits []edit) {
	for i, e := range edits {
		if e.object == aTable && e.verb() == alters && len(e.after[wire.TablePartitionKeys].Items) > 0 && w.ownFlag(e.before) != "" {
			edits[i].after = withFlag(e.after, w.ownFlag(e.before))
		}
	}
}

func (w *writer) flagStart() string { return "commit " + w.intent.ID + ", " }

func (w *writer) ownFlag(table wire.Record) string {
	if flag := aTable.properties(table)[warehouse.UnfinishedWrite]; strings.HasPrefix(flag, w.flagStart()) {
		return flag
	}
	return ""
}

func withFlag(table wire.Record, flag string) wire.Record {
	properties := aTable.properties(table)
	if properties[warehouse.UnfinishedWrite] = flag; flag == "" {
		delete(properties, warehouse.UnfinishedWrite)
	}
	return table.With(wire.Record{wire.TableProperties: wire.TextMap(properties)})
}
