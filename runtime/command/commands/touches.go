package commands

import (
	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/lineage"
	"github.com/hivesh/hivesh/plan/lint"
	"github.com/hivesh/hivesh/runtime/command"
)

// Track runs or rehearses a statement, and leaves what it touches in e.Effects, unless that is nil. A statement that has
// a plan tells that itself. One that fails touches what it names, so that it keeps its place among a folder's jobs.
func Track(e command.Env, tree syntax.Statement, step func(command.Env) error) error {
	if e.Effects == nil {
		return step(e)
	}
	*e.Effects = lineage.Effects{}
	t := touches{e}
	t.direct(tree)
	err := step(e)
	if _, explains := tree.(*syntax.Explain); err != nil && len(e.Effects.Writes) == 0 && !explains {
		t.unbound(tree)
	}
	return err
}

// touches finds what a statement names. It leaves errors to the statement.
type touches struct{ command.Env }

// table finds a table, or makes up a record with its name alone.
func (t touches) table(name syntax.Name) (_ *catalog.Table, exists bool) {
	name, _ = name.Aspect()
	if table, _ := t.Find(t.Qualify(name)); table != nil {
		return table, true
	}
	return &catalog.Table{Name: t.Qualify(name)}, false
}

func (t touches) read(name syntax.Name) lineage.Dataset {
	table, _ := t.table(name)
	t.Effects.Read(table)
	return lineage.DatasetOf(table)
}

func (t touches) path(typed string, local bool) lineage.Dataset {
	if resolved, err := t.Resolve(typed, local); err == nil {
		typed = resolved
	}
	return lineage.Dataset{Path: typed}
}

func (t touches) readPath(typed string, local bool) lineage.Dataset {
	path := t.path(typed, local)
	t.Effects.ReadDataset(path, path.Path)
	return path
}

func (t touches) add(w lineage.Write) { t.Effects.Writes = append(t.Effects.Writes, w) }

func (t touches) write(verb lineage.Verb, name syntax.Name, spec syntax.PartitionSpec, from ...lineage.Dataset) {
	table, _ := t.table(name)
	w := lineage.Write{Dataset: lineage.DatasetOf(table), Verb: verb, Location: table.Location, From: from}
	for _, entry := range spec {
		if literal, ok := entry.Value.(*syntax.Literal); ok {
			w.Partition = append(w.Partition, lineage.Bound{Key: entry.Column.Lower(), Op: eval.Equal, Value: literal.Text})
		}
	}
	t.add(w)
}

func (t touches) writePath(typed string, local bool, from ...lineage.Dataset) {
	path := t.path(typed, local)
	t.add(lineage.Write{Dataset: path, Verb: lineage.Overwrite, Location: path.Path, From: from})
}

func insertVerb(overwrite bool) lineage.Verb {
	if overwrite {
		return lineage.Overwrite
	}
	return lineage.Append
}

// direct is for the statements that have no plan. It comes before them, while what they drop or rename is still there.
func (t touches) direct(tree syntax.Statement) {
	switch s := tree.(type) {
	case *syntax.CreateTable:
		if old, exists := t.table(s.Name); s.As == nil && (!exists || old.Temporary != s.Temporary) {
			t.add(lineage.Write{Dataset: lineage.Dataset{Table: old.Name, Temporary: s.Temporary}, Verb: lineage.Create})
		}
	case *syntax.DropTable:
		t.write(lineage.Drop, s.Name, nil)
	case *syntax.DropView:
		t.write(lineage.Drop, s.Name, nil)
	case *syntax.Truncate:
		t.write(insertVerb(len(s.Columns) == 0), s.Table, s.Partition)
	case *syntax.AlterTable:
		t.alter(s)
	case *syntax.Load:
		t.write(insertVerb(s.Overwrite), s.Table, s.Partition, t.readPath(s.Path, s.Local))
	case *syntax.Export:
		t.writePath(s.Path, false, t.read(s.Table))
	case *syntax.Import:
		if from := t.readPath(s.Path, false); s.Table.Name != "" {
			t.write(lineage.Append, s.Table, s.Partition, from)
		}
	case *syntax.Restore:
		if s.As.Name != "" {
			t.write(lineage.CreateAs, s.As, nil)
		} else {
			t.write(lineage.Overwrite, s.Table, s.Partition)
		}
	case *syntax.Repair:
		if s.Repair {
			t.addPartitions(s.Table, nil)
		}
	case *syntax.Analyze:
		t.read(s.Table)
	case *syntax.ShowPartitions:
		t.read(s.Table)
	case *syntax.AlterIndex:
		t.read(s.Table)
	}
}

func (t touches) alter(s *syntax.AlterTable) {
	switch a := s.Action.(type) {
	case *syntax.Rename:
		from, _ := t.table(s.Name)
		t.Effects.Read(from)
		t.add(lineage.Copy(lineage.Rename, from, &catalog.Table{Name: t.Qualify(a.To), Temporary: from.Temporary}))
	case *syntax.ExchangePartition:
		from, _ := t.table(a.Source)
		to, _ := t.table(s.Name)
		t.Effects.Read(from)
		t.add(lineage.Copy(lineage.Append, from, to))
	case *syntax.AddPartitions:
		for _, added := range a.Partitions {
			if added.Location == nil {
				t.addPartitions(s.Name, added.Spec)
			} else {
				t.write(lineage.Append, s.Name, added.Spec, t.readPath(*added.Location, false))
			}
		}
	case *syntax.RecoverPartitions:
		t.addPartitions(s.Name, nil)
	case *syntax.SetLocation:
		t.write(lineage.Overwrite, s.Name, s.Partition, t.readPath(a.Location, false))
	case *syntax.DropPartitions, *syntax.RenamePartition:
		t.write(lineage.Change, s.Name, nil)
	case *syntax.Compact, *syntax.Concatenate:
		t.read(s.Name)
	}
}

// addPartitions is for a statement that takes up files which are already in a table's folder.
func (t touches) addPartitions(name syntax.Name, spec syntax.PartitionSpec) {
	t.write(lineage.Append, name, spec)
	w := &t.Effects.Writes[len(t.Effects.Writes)-1]
	if w.Location != "" {
		t.Effects.ReadDataset(lineage.Dataset{Path: w.Location}, w.Location)
		w.Location = "" // it writes no file
	}
}

func (t touches) unbound(tree syntax.Statement) {
	names, targets := lint.Tables(tree)
	var from []lineage.Dataset
	for _, name := range names {
		from = append(from, t.read(name))
	}
	for _, target := range targets {
		if dir := target.Directory; dir != nil {
			t.writePath(dir.Path, dir.Local, from...)
		} else {
			t.write(insertVerb(target.Overwrite), target.Table, target.Partition, from...)
		}
	}
	switch s := tree.(type) {
	case *syntax.Query:
		t.add(lineage.Write{Verb: lineage.Print, From: from})
	case *syntax.CreateTable:
		if s.As != nil {
			t.add(lineage.Write{Dataset: lineage.Dataset{Table: t.Qualify(s.Name), Temporary: s.Temporary}, Verb: lineage.CreateAs, From: from})
		}
	case *syntax.CreateMaterializedView:
		t.write(lineage.CreateAs, s.Name, nil, from...)
	case *syntax.CreateView:
		t.write(lineage.Define, s.Name, nil, from...)
		t.Effects.Reads = nil
	case *syntax.Update:
		t.write(lineage.Change, s.Table, nil, append(from, t.read(s.Table))...)
	case *syntax.Delete:
		t.write(lineage.Change, s.Table, nil, append(from, t.read(s.Table))...)
	case *syntax.Merge:
		t.write(lineage.Change, s.Table, nil, append(from, t.read(s.Table))...)
	}
}
