package hms

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/warehouse"
)

// Hive answers count(*), min and max from a record alone if its COLUMN_STATS_ACCURATE allows that. So the flag is gone
// before a file moves, and comes back only with a count that nobody else can have outdated. hivesh does not compute
// Hive's column statistics, so it never vouches for one that the record did not vouch for already.

// Expect implements [warehouse.Service].
func (s *Store) Expect(ctx context.Context, changes []metastore.Change) error {
	p, err := s.plan(ctx, changes)
	if err != nil {
		return err
	}
	var withdrawals []edit
	for _, e := range p.edits {
		if e.hasFiles() && e.verb() == alters && !e.renames() {
			withdrawal := distrusting(e.key, e.before)
			s.expected.Store(e.key, e.properties(withdrawal.after))
			if !sameRecord(withdrawal.before, withdrawal.after) {
				withdrawals = append(withdrawals, withdrawal)
			}
		}
	}
	return (&writer{Store: s, ctx: ctx}).makeAll(withdrawals)
}

// distrustOvertaken drops the flag from the records that an engine which takes no lock has changed while the files moved.
func (s *Store) distrustOvertaken(edits []edit) {
	for i, e := range edits {
		found := e.properties(e.before)
		delete(found, warehouse.UnfinishedWrite)
		if expected, ok := s.expected.LoadAndDelete(e.key); ok && e.verb() == alters && !maps.Equal(expected.(map[string]string), found) {
			edits[i].after = distrusting(e.key, e.after).after
		}
	}
}

// distrusting is the edit that takes the flag out of a record. A table that points to its metadata has its counts there.
func distrusting(k key, r wire.Record) edit {
	e := edit{key: k, before: r, after: r}
	if properties := k.properties(r); properties[catalog.StatisticsAreTrue] != "" && k.pointer(r) == "" {
		delete(properties, catalog.StatisticsAreTrue)
		e.after = r.With(wire.Record{propertiesField[k.object]: wire.TextMap(properties)})
	}
	return e
}

// honest takes out of a new record's flag what the old one, which may be nil, does not bear out.
func honest(o object, old, r wire.Record) wire.Record {
	was, is := o.properties(old), o.properties(r)
	flag := is[catalog.StatisticsAreTrue]
	before, after := old[storageField[o]].Fields, r[storageField[o]].Fields
	kept, columns := before[wire.StorageColumns].Items, after[wire.StorageColumns].Items
	sameColumn := func(a, b wire.Value) bool {
		return strings.EqualFold(a.Fields[wire.ColumnName].Text, b.Fields[wire.ColumnName].Text) &&
			strings.EqualFold(a.Fields[wire.ColumnType].Text, b.Fields[wire.ColumnType].Text)
	}
	switch {
	case flag != was[catalog.StatisticsAreTrue]:
		catalog.DistrustColumns(is)
	case !maps.Equal(readingOf(before, was), readingOf(after, is)):
		delete(is, catalog.StatisticsAreTrue)
	case len(columns) < len(kept) || !slices.EqualFunc(kept, columns[:len(kept)], sameColumn):
		catalog.DistrustColumns(is)
	}
	if is[catalog.StatisticsAreTrue] == flag {
		return r
	}
	return r.With(wire.Record{propertiesField[o]: wire.TextMap(is)})
}

// readingOf is what decides which rows are found in a record's files.
func readingOf(layout wire.Record, properties map[string]string) map[string]string {
	serDe := layout[wire.StorageSerDe].Fields
	reading := serDe[wire.SerDeProperties].TextMap()
	reading[" classes"] = layout[wire.StorageInput].Text + " " + serDe[wire.SerDeClass].Text
	reading[" location"] = wire.PathOf(layout[wire.StorageLocation].Text)
	for name, value := range properties {
		if strings.HasPrefix(name, "skip.") || strings.HasPrefix(name, "serialization.") || strings.HasSuffix(name, ".delim") {
			reading[name] = value
		}
	}
	return reading
}
