package graph

import (
	"cmp"
	"slices"

	"github.com/hivesh/hivesh/plan/lineage"
)

// Link is a reason for one script to wait for another.
type Link struct {
	To      *Script
	Kind    LinkKind
	Subject string     // such as a table's name
	At      *Statement // of the script that waits, if it is known
	rank    rank
}

// LinkKind says what a script waits for.
type LinkKind uint8

// The kinds of link.
const (
	Rows       LinkKind = iota // that the other writes
	Definition                 // that the other gives
	Turn                       // it takes nothing from the other, but would undo or disturb its work
)

// rank says which links give way where they would close a cycle. The greatest does so first.
type rank uint8

const (
	essential rank = iota // never
	defining
	likely
	courteous
)

func (s *Script) waitFor(link Link) {
	if link.To != s {
		s.After = append(s.After, link)
	}
}

// order links the scripts, and sorts them.
func (p *project) order() {
	g := p.graph
	for _, s := range p.all() {
		s.Access = s.access()
		g.Scripts = append(g.Scripts, s.Script)
	}
	read := g.linkRows()
	g.Shared = sharedFiles(g.Scripts)
	for _, files := range g.Shared {
		files.Reader.waitFor(Link{files.Writer, Rows, files.Write.String(), files.Read.By, likely})
	}
	for _, s := range p.sheets {
		if p.init != nil {
			s.waitFor(Link{To: p.init.Script, Kind: Definition, Subject: "-i"})
		}
		s.linkDefinitions()
		s.linkRemovals(read)
	}
	g.sort()
}

func (s *sheet) linkDefinitions() {
	for _, d := range s.overlay.needs {
		own, maker := s.definitions[d.object], s.project.chains[d.object].maker()
		if own != nil && own.onlyEnsures() && d.onlyEnsures() && d.fills {
			continue // either job can make it
		}
		link := Link{To: d.Script, Kind: Definition, Subject: d.object.String(), rank: defining}
		s.waitFor(link)
		if maker != nil && d.object.isTable() && (own == nil || own.opening != ensure) && !s.project.inWarehouse(d.object) {
			link.To, link.rank = maker.Script, essential
			s.waitFor(link)
		}
	}
	for _, d := range s.overlay.precedes {
		d.waitFor(Link{To: s.Script, Kind: Turn, Subject: d.object.String(), rank: defining})
	}
	for _, d := range s.defined {
		if d.position > 1 {
			before := s.project.chains[d.object].definitions[d.position-2]
			if d.opening == create && before.creates && !before.removes() {
				s.project.graph.Repeated[s.Statements[d.first]] = before.Statements[before.first]
			}
			if before.fills && s.fills && d.startsAnew() {
				continue // jobs that use one name for themselves take turns by holding it
			}
			s.waitFor(Link{To: before.Script, Kind: Turn, Subject: d.object.String(), At: s.Statements[d.first], rank: defining})
		}
	}
}

// linkRemovals places a script that removes what others make. It cleans up after their last user, unless it would remove
// the folder's results: then it is meant to start afresh.
func (s *sheet) linkRemovals(read map[lineage.Dataset]bool) {
	removals := slices.DeleteFunc(slices.Clone(s.defined), func(d *definition) bool {
		return d.position > 0 || d.isScratch() || d.onlyEnsures()
	})
	removesResults := !s.fills && slices.ContainsFunc(removals, func(d *definition) bool {
		return !d.object.isFunction && !read[lineage.Dataset{Table: d.object.TableName}]
	})
	for _, d := range removals {
		c, first := s.project.chains[d.object], removesResults
		maker := c.maker()
		if maker != nil && numbered(s.Script, maker.Script) {
			first = compareNames(s.Name, maker.Name) < 0
		}
		link := Link{Kind: Turn, Subject: d.object.String(), rank: likely}
		if first && !d.swapsIn() {
			link.To = s.Script
			maker.waitFor(link)
			continue
		}
		for _, user := range c.users {
			link.To = user.Script
			s.waitFor(link)
		}
	}
}

// writer is a script's first write to one partition of a dataset.
type writer struct {
	*Script
	Write
	readsToo bool
}

// linkRows puts readers after writers, and the writers of one dataset in order. It returns the datasets that are read.
func (g *Graph) linkRows() map[lineage.Dataset]bool {
	writers, read := map[lineage.Dataset][]*writer{}, map[lineage.Dataset]bool{}
	var written []lineage.Dataset
	for _, s := range g.Scripts {
		reads := map[lineage.Dataset]bool{}
		for _, r := range s.Reads {
			reads[r.Dataset], read[r.Dataset] = true, true
		}
		for _, w := range s.Writes {
			others := writers[w.Dataset]
			if len(others) == 0 {
				written = append(written, w.Dataset)
			}
			if last := len(others) - 1; last < 0 || others[last].Script != s || !slices.Equal(others[last].Partition, w.Partition) {
				writers[w.Dataset] = append(others, &writer{s, w, reads[w.Dataset]})
			}
		}
	}
	for _, dataset := range written {
		linkWriters(writers[dataset])
	}
	for _, s := range g.Scripts {
		s.linkReads(writers)
	}
	return read
}

func (s *Script) linkReads(writers map[lineage.Dataset][]*writer) {
	writes := map[lineage.Dataset]bool{}
	for _, w := range s.Writes {
		writes[w.Dataset] = true
	}
	for _, r := range s.Reads {
		for _, w := range relevant(writers[r.Dataset], r) {
			if writes[r.Dataset] && w.readsToo {
				break // these come last, and are in order already
			}
			link := Link{To: w.Script, Kind: Rows, Subject: r.String(), At: r.By}
			// It may well want the rows of an earlier run: of other days, of its own table, or from before a swap.
			if writes[r.Dataset] || w.Verb == lineage.Rename || r.Excludes(w.Partition) {
				link.rank = likely
			}
			s.waitFor(link)
		}
	}
}

// relevant leaves out the writers of other partitions than a read's, unless there are only those.
func relevant(writers []*writer, r Read) (some []*writer) {
	if !slices.ContainsFunc(r.Scans, func(p lineage.Partitions) bool { return p != nil }) {
		return writers
	}
	for _, w := range writers {
		if !r.Excludes(w.Partition) {
			some = append(some, w)
		}
	}
	if some == nil {
		return writers
	}
	return some
}

// linkWriters sorts the writers of a dataset so that none undoes another's work if that can be helped: first those that
// replace rows, then those that add some, and last those that read what is there.
func linkWriters(writers []*writer) {
	slices.SortStableFunc(writers, func(a, b *writer) int {
		return cmp.Or(falseFirst(a.readsToo, b.readsToo), falseFirst(!a.Verb.Replaces() || a.readsToo, !b.Verb.Replaces() || b.readsToo))
	})
	var replacing []*writer // the last for each partition
	for i, w := range writers {
		link := Link{Kind: Turn, Subject: w.String(), At: w.By, rank: courteous}
		if w.readsToo {
			if i > 0 && writers[i-1].readsToo {
				link.To, link.Kind = writers[i-1].Script, Rows
				w.waitFor(link)
			}
			continue
		}
		for _, earlier := range replacing {
			if !earlier.Partition.Excludes(w.Partition) {
				link.To = earlier.Script
				w.waitFor(link)
			}
		}
		if w.Verb.Replaces() {
			replacing = append(slices.DeleteFunc(replacing, func(earlier *writer) bool { return slices.Equal(earlier.Partition, w.Partition) }), w)
		}
	}
}
