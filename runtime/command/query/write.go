package query

import (
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/runtime/table"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/runtime/command"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/runtime/exec/operator"
	"github.com/hivesh/hivesh/runtime/table/index"
)

// write is one target of a statement, on its way through a staging folder.
type write struct {
	*logical.Target
	output      int
	staging     *warehouse.Staging
	destination *operator.Destination
}

type writes []write

func stageWrites(e command.Env, bound *bind.Statement, buildsIndex bool) (all writes, err error) {
	for i, output := range bound.Plan.Outputs {
		w := write{Target: output.Target, output: i}
		switch {
		case w.Target == nil:
			continue
		case index.IsTable(w.Table) && !buildsIndex:
			err = fmt.Errorf("cannot write to %s, which holds an index: use ALTER INDEX … REBUILD", w.Table.Name)
		case w.Directory:
			w.staging, err = e.Tx.StageDirectory(w.Table.Location)
		default:
			w.staging, err = e.Tables.Stage(w.Target, warehouse.TableWrite{
				Bucketed: w.Table.Buckets > 0,
				AlsoRead: slices.ContainsFunc(bound.Reads, func(read *catalog.Table) bool { return read.Name == w.Table.Name }),
			})
		}
		if err != nil {
			return nil, err
		}
		w.destination = &operator.Destination{Files: e.Tx.Files(), Dir: w.staging.Dir}
		all = append(all, w)
	}
	return all, nil
}

func (all writes) destinations() map[int]*operator.Destination {
	destinations := map[int]*operator.Destination{}
	for _, w := range all {
		destinations[w.output] = w.destination
	}
	return destinations
}

func (w write) isDynamic() bool { return !w.Directory && len(w.Static) < len(w.Table.PartitionKeys) }

// count passes the job's counts on to the table's statistics, and returns the number of rows written or deleted.
func (w write) count() (rows int64) {
	w.staging.Count("", warehouse.Counts{}) // no rows is a count too
	for folder, written := range w.destination.Written() {
		w.staging.Count(folder, warehouse.Counts{Rows: written.Rows, RawBytes: written.RawBytes})
		rows += written.Rows
	}
	return max(rows, -rows) // the statistics count a deleted row below zero
}

func commit(e command.Env, all writes) error {
	if len(all) == 0 {
		return nil
	}
	var empty writes
	var outputs []table.Output
	for _, w := range all {
		outputs = append(outputs, table.Output{Target: w.Target, Dir: w.staging.Dir, Reports: w.destination.Reports()})
		rows := w.count()
		if !w.Deletes || len(all) == 1 {
			e.Effects.Count(w.Target, rows)
		}
		if w.Deletes || !w.Changes { // an updated row is both deleted and written again
			e.Counts.Written, e.Counts.Writes = e.Counts.Written+rows, true
		}
		if rows > 0 || w.Changes {
			continue
		}
		if w.isDynamic() && settings.ErrorOnEmptyPartition.Get(e.Settings) {
			return fmt.Errorf("This query creates no partitions. To turn off this error, set %s=false.",
				settings.ErrorOnEmptyPartition.Name)
		}
		empty = append(empty, w)
	}
	if err := e.Tables.Publish(outputs); err != nil {
		return err
	}
	loaded, err := e.Tx.Commit()
	if err != nil {
		return err
	}
	for _, w := range all {
		if !w.Deletes || len(all) == 1 {
			e.LogRoutine("%s", w.logLine())
		}
	}
	for _, w := range empty {
		e.Hint(w.emptyOverwrite(loaded))
	}
	return nil
}

func (w write) logLine() string {
	if w.Directory || w.Create {
		return "Moving data to directory " + storage.URI(w.Table.Location)
	}
	return "Loading data to table " + w.name()
}

// name is the table and its partition as Hive logs them, with null for a dynamic key.
func (w write) name() string {
	dynamic := slices.Repeat([]string{"null"}, len(w.Table.PartitionKeys)-len(w.Static))
	return w.Table.Describe(slices.Concat(w.Static, dynamic))
}

// emptyOverwrite says what an OVERWRITE that had no rows has done, if that may be a surprise.
func (w write) emptyOverwrite(loaded []warehouse.Loaded) string {
	if !w.Overwrite || w.Create {
		return ""
	}
	if w.isDynamic() || w.Can.PartitionColumns != nil && w.Table.Kind != catalog.MaterializedView {
		return "INSERT OVERWRITE had no rows, so no partition of " + w.Table.Name.String() + " was replaced."
	}
	for _, l := range loaded {
		switch {
		case l.Replaced == 0 || w.Directory != (l.Table == nil):
		case w.Directory && l.Location == w.Table.Location:
			return "INSERT OVERWRITE replaced the files in " + l.Location + " with no rows."
		case !w.Directory && l.Table.Name == w.Table.Name && (l.Partition == nil || slices.Equal(l.Partition.Values, w.Static)):
			return "INSERT OVERWRITE replaced the rows of " + w.name() + " with no rows. SHOW TRASH lists what can be restored."
		}
	}
	return ""
}

// beginWrites has the kinds of the tables that a plan writes settle how.
func beginWrites(e command.Env, plan *logical.Plan) error {
	var targets []*logical.Target
	for _, output := range plan.Outputs {
		if output.Target != nil && !output.Target.Directory {
			targets = append(targets, output.Target)
		}
	}
	err := e.Tables.BeginWrites(targets...)
	elsewhere := func(t *logical.Target) bool { return !t.Can.Transactional || t.Table.Name != targets[0].Table.Name }
	if len(targets) > 0 && !slices.ContainsFunc(targets, elsewhere) {
		e.Functions.Keys = &functions.Keys{WriteID: targets[0].Write.ID}
	}
	return err
}
