package graph

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/metastore"
)

// overlay is the catalog as one script sees it: its own changes, above those of the scripts that define what it asks for,
// above the warehouse. It notes whose definitions it has used.
type overlay struct {
	*metastore.Memory // the script's own changes
	sheet             *sheet
	changed           map[object]bool

	needs, precedes []*definition // those whose results it has seen, and those that must wait for it
	asked           map[object]bool
	consulted       []*definition // by the statement in hand
	lacked          *Statement    // which failed to make what that statement did not find
}

// holder returns the store whose record of an object counts, or nil if it must be absent.
func (o *overlay) holder(name object) (_ metastore.Store, seen, unseen *definition) {
	if o.changed[name] {
		return o.Memory, nil, nil
	}
	s, p := o.sheet, o.sheet.project
	if c := p.chains[name]; c != nil && !s.dropping(name.Database) {
		seen, unseen = c.provider(s, name)
	}
	if seen != nil {
		p.advance(seen.sheet, seen.last+1)
		store, _, _ := seen.overlay.holder(name)
		return store, seen, unseen
	}
	switch {
	case p.init != nil && p.init.overlay.changed[name]:
		return p.init.overlay.Memory, nil, unseen
	case s.supersedes(name) || name.isTable() && o.goneWithDatabase(name):
		return nil, nil, unseen
	}
	return p.engine.Catalog(), nil, unseen
}

// goneWithDatabase reports whether another script drops a table of the warehouse with its whole database.
func (o *overlay) goneWithDatabase(name object) bool {
	p := o.sheet.project
	c := p.chains[database(name.Database)]
	return c != nil && slices.ContainsFunc(c.definitions, func(d *definition) bool {
		if !d.drops || d.sheet == o.sheet {
			return false
		}
		p.advance(d.sheet, d.last+1)
		return d.overlay.changed[name]
	})
}

// ask is holder for the script's own statement.
func (o *overlay) ask(name object) metastore.Store {
	store, seen, unseen := o.holder(name)
	if seen != nil {
		o.consulted = append(o.consulted, seen)
	}
	if c := o.sheet.project.chains[name]; c != nil && !o.asked[name] {
		o.asked[name], c.users = true, append(c.users, o.sheet)
		if seen != nil {
			o.needs = append(o.needs, seen)
		}
		if unseen != nil {
			o.precedes = append(o.precedes, unseen)
		}
	}
	if store == nil {
		return o.Memory
	}
	return store
}

// blame remembers why an object was not found, if a statement that failed should have made it.
func (o *overlay) blame(name object, err error) {
	if failed := o.sheet.project.unmade[name]; failed != nil && errors.Is(err, metastore.ErrNotFound) {
		o.lacked = failed
	}
}

// Table implements [metastore.Store].
func (o *overlay) Table(ctx context.Context, name catalog.TableName) (*catalog.Table, error) {
	table, err := o.ask(object{TableName: name}).Table(ctx, name)
	o.blame(object{TableName: name}, err)
	return table, err
}

// Database implements [metastore.Store]. The record has the functions that any other script has made so far.
func (o *overlay) Database(ctx context.Context, name string) (*catalog.Database, error) {
	record, err := o.ask(database(name)).Database(ctx, name)
	o.blame(database(name), err)
	host := o.sheet.project.hosts[name]
	if host == nil || record == nil && name != catalog.DefaultDatabase {
		return record, err
	}
	merged := *host
	merged.Functions = map[string]catalog.Function{}
	if record != nil {
		own := merged.Functions
		maps.Copy(own, record.Functions)
		merged, merged.Functions = *record, own
	}
	for function, defined := range host.Functions {
		if o.sheet.definitions[object{catalog.TableName{Database: name, Table: function}, true}] == nil {
			merged.Functions[function] = defined
		}
	}
	return &merged, nil
}

// Databases implements [metastore.Store].
func (o *overlay) Databases(ctx context.Context) ([]string, error) {
	own, _ := o.Memory.Databases(ctx) // it cannot fail
	names, err := o.sheet.project.engine.Catalog().Databases(ctx)
	names = append(slices.DeleteFunc(names, func(name string) bool { return o.changed[database(name)] }), own...)
	slices.Sort(names)
	return names, err
}

// mostListings bounds how often all tables are listed for a guess at a misspelt name, which takes time by their number.
const mostListings = 50

// Tables implements [metastore.Store]. Only DROP DATABASE needs the list to be exact.
func (o *overlay) Tables(ctx context.Context, name string) ([]metastore.TableEntry, error) {
	p, exact := o.sheet.project, o.sheet.dropping(name)
	entries, _ := o.Memory.Tables(ctx, name) // it cannot fail
	if !exact && (o.lacked != nil || p.listings >= mostListings) {
		return entries, nil
	}
	others, err := p.engine.Catalog().Tables(ctx, name)
	if p.init != nil {
		shared, _ := p.init.overlay.Memory.Tables(ctx, name)
		others = append(others, shared...)
	}
	if !exact {
		p.listings++
		for defined, c := range p.chains {
			if defined.Database == name && defined.isTable() && c.maker() != nil {
				others = append(others, metastore.TableEntry{Name: defined.Table})
			}
		}
	}
	entries = append(entries, slices.DeleteFunc(others, func(entry metastore.TableEntry) bool {
		return o.changed[object{TableName: catalog.TableName{Database: name, Table: entry.Name}}]
	})...)
	metastore.SortTables(entries)
	return entries, err
}

// PartitionNames implements [metastore.Store]. A table has the partitions of its definition, and those that the script adds.
func (o *overlay) PartitionNames(ctx context.Context, table catalog.TableName) ([]string, error) {
	names, err := o.ask(object{TableName: table}).PartitionNames(ctx, table)
	own, _ := o.Memory.PartitionNames(ctx, table) // it cannot fail
	names = append(names, own...)
	slices.Sort(names)
	return slices.Compact(names), err
}

// Partitions implements [metastore.Store].
func (o *overlay) Partitions(ctx context.Context, table catalog.TableName, names []string) ([]*catalog.Partition, error) {
	partitions, err := o.ask(object{TableName: table}).Partitions(ctx, table, names)
	if err != nil {
		return nil, err
	}
	own, _ := o.Memory.Partitions(ctx, table, names) // it cannot fail
	for i, partition := range own {
		if partition != nil {
			partitions[i] = partition
		}
	}
	return partitions, nil
}

// Apply implements [metastore.Store].
func (o *overlay) Apply(ctx context.Context, changes []metastore.Change) error {
	for _, change := range changes {
		switch c := change.(type) {
		case metastore.PutDatabase:
			o.changed[database(c.Database.Name)] = true
			o.sheet.project.shareFunctions(o.sheet, c.Database)
		case metastore.DropDatabase:
			o.changed[database(c.Name)] = true
		case metastore.PutTable:
			o.changed[object{TableName: c.Table.Name}] = true
		case metastore.DropTable:
			o.changed[object{TableName: c.Name}] = true
		}
	}
	return o.Memory.Apply(ctx, changes)
}

// shareFunctions lets other scripts see the functions that a script has just made, and keeps, in a database.
func (p *project) shareFunctions(s *sheet, record *catalog.Database) {
	for _, made := range s.Statements[s.next].defines {
		function, exists := record.Functions[made.Table]
		if !made.isFunction || !exists || s.definitions[made].isScratch() {
			continue
		}
		if p.hosts[record.Name] == nil {
			p.hosts[record.Name] = record.Clone()
		}
		p.hosts[record.Name].Functions[made.Table] = function
	}
}
