package graph

import (
	"slices"

	"github.com/hivesh/hivesh/plan/lineage"
)

// Access is what a script takes from other scripts and leaves for them. Its temporary and scratch tables are not in it.
type Access struct {
	Reads  []Read  // without what it has replaced by then
	Writes []Write // of rows
	// Holds lists what it replaces or removes whole. No two scripts that hold one dataset may run at once.
	Holds []lineage.Dataset
}

// Read is a read and its statement.
type Read struct {
	lineage.Read
	By *Statement
}

// takesUp reports whether it is a table's reading of its own folder, as by MSCK.
func (r Read) takesUp(table lineage.Dataset) bool {
	return r.By != nil && slices.ContainsFunc(r.By.Effects.Writes, func(w lineage.Write) bool { return w.Dataset == table && w.From == nil })
}

// Write is a write and its statement.
type Write struct {
	lineage.Write
	By *Statement
}

// Whole reports whether it replaces all rows of its dataset. One with dynamic partitions does not.
func (w Write) Whole(g *Graph) bool {
	if w.Verb != lineage.Overwrite {
		return w.Verb.Replaces()
	}
	table := g.Tables[w.Table]
	return table == nil || len(table.PartitionKeys) == 0
}

// access sums up a script's effects.
func (s *sheet) access() (a Access) {
	replaced := map[lineage.Dataset]bool{}
	for _, statement := range s.Statements {
		for _, read := range statement.Effects.Reads {
			if !read.Temporary && !replaced[read.Dataset] {
				a.Reads = append(a.Reads, Read{read, statement})
			}
		}
		for _, effect := range statement.Effects.Writes {
			w := Write{effect, statement}
			if w.Temporary || w.Verb == lineage.Print {
				continue
			}
			d := s.definitions[object{TableName: w.Table}]
			anew := w.Verb == lineage.Create && d != nil && !d.onlyEnsures() || w.Verb == lineage.Drop
			if (anew || w.Whole(s.project.graph)) && !replaced[w.Dataset] {
				replaced[w.Dataset], a.Holds = true, append(a.Holds, w.Dataset)
			}
			if w.Verb.Fills() && (d == nil || !d.isScratch()) {
				a.Writes = append(a.Writes, w)
			}
		}
	}
	return a
}
