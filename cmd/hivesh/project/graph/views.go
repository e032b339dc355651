package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/lineage"
)

// finish looks at the catalog as the scripts leave it: it takes the records of the tables, and reads each view.
func (p *project) finish() {
	last := p.newSheet(&Script{File: &File{}})
	touched := map[catalog.TableName]bool{}
	for o := range p.chains {
		touched[o.TableName] = o.isTable() || touched[o.TableName]
	}
	for _, s := range p.all() {
		for _, statement := range s.Statements {
			for _, read := range statement.Effects.Reads {
				touched[read.Table] = true
			}
			for _, w := range slices.Concat(statement.Effects.Writes, statement.Effects.Views) {
				touched[w.Table] = true
			}
		}
	}
	delete(touched, catalog.TableName{})
	for name, isTable := range touched {
		if store, _, _ := last.overlay.holder(object{TableName: name}); store != nil && isTable {
			if table, err := store.Table(p.ctx, name); err == nil {
				p.graph.Tables[name] = table
			}
		}
	}
	for _, name := range p.views() {
		p.readView(last, name, touched)
	}
	last.end()
}

func (p *project) all() []*sheet {
	if p.init == nil {
		return p.sheets
	}
	return append([]*sheet{p.init}, p.sheets...)
}

// views lists those that have not yet been read above the tables as the scripts leave them.
func (p *project) views() []catalog.TableName {
	names := map[catalog.TableName]bool{}
	records := p.engine.Catalog()
	databases, _ := records.Databases(p.ctx) // a copy in memory cannot fail
	for _, name := range append(databases, catalog.DefaultDatabase) {
		entries, _ := records.Tables(p.ctx, name)
		for _, entry := range entries {
			view := catalog.TableName{Database: name, Table: entry.Name}
			if entry.Kind == catalog.View && p.chains[object{TableName: view}] == nil {
				names[view] = true
			}
		}
	}
	for _, s := range p.all() {
		for _, d := range s.defined {
			if (s.IsInit || s.overlay.precedes != nil) && p.graph.IsView(d.object.TableName) && p.unmade[d.object] == nil {
				names[d.object.TableName] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(names), func(a, b catalog.TableName) int { return strings.Compare(a.String(), b.String()) })
}

func (p *project) readView(last *sheet, name catalog.TableName, touched map[catalog.TableName]bool) {
	text := "select * from " + syntax.QuoteName(name.Database) + "." + syntax.QuoteName(name.Table)
	read := &Statement{Statement: script.Statement{Text: text}}
	last.rehearse(read)
	own := p.chains[object{TableName: name}]
	if read.Failure == nil {
		if own == nil && slices.ContainsFunc(read.Effects.Reads, func(r lineage.Read) bool { return touched[r.Table] }) {
			p.graph.Views = append(p.graph.Views, read.Effects.Views...)
			p.graph.Tables[name], _ = last.overlay.Table(p.ctx, name)
		}
		return
	}
	for _, d := range slices.Backward(last.overlay.consulted) {
		by := d.Statements[d.last]
		if d.definitions[object{TableName: name}] != nil || !p.changes(d) {
			continue
		}
		if own != nil || !p.inWarehouse(object{TableName: name}) || p.reads(read) {
			p.graph.Broken = append(p.graph.Broken, BrokenView{name, by, read.Failure})
		}
		return
	}
}

// changes reports whether a definition is of a table that was there before it.
func (p *project) changes(d *definition) bool {
	return d.object.isTable() && !d.onlyEnsures() && (d != p.chains[d.object].maker() || p.inWarehouse(d.object))
}

func (p *project) inWarehouse(o object) bool {
	_, err := p.engine.Catalog().Table(p.ctx, o.TableName)
	return err == nil
}

// reads reports whether a query works in the warehouse as it is.
func (p *project) reads(query *Statement) bool {
	s := p.engine.NewSession(p.Session)
	defer discard(s)
	_, err := s.Execute(p.ctx, query.Statement, &listener{})
	return err == nil
}
