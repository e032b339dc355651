package maintain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
)

// Repair is MSCK: it compares a table's partitions with its folders, and may make the former agree.
func Repair(e command.Env, s *syntax.Repair) (command.Text, error) {
	if s.Table.Name == "" {
		return command.Text{}, command.Refuse("MSCK needs a table: MSCK [REPAIR] TABLE name")
	}
	if err := e.Dialect(s.Pos).AllowIf(len(s.Filter.Terms) > 0, dialect.RepairFilter); err != nil {
		return command.Text{}, err
	}
	table, err := e.LockedTable(s.Table)
	if err != nil {
		return command.Text{}, err
	}
	if table.Kind == catalog.View {
		return command.Text{}, command.Refuse("MSCK applies to tables, and %s is a view", table.Name)
	}
	if exists, err := storage.Exists(warehouse.Offline(e.Tx), table.Location); !exists {
		return command.List("result", []string{"Tables missing on filesystem:\t" + table.Name.Table}), err
	}
	unlisted, missing, err := comparePartitions(e, table, slices.Concat(s.Partition, s.Filter.Terms))
	if err != nil {
		return command.Text{}, err
	}
	var lines []string
	labels := func(partitions []*catalog.Partition) (labels []string) {
		for _, partition := range partitions {
			labels = append(labels, table.Name.Table+":"+command.PartitionName(table, partition))
		}
		return labels
	}
	if len(unlisted) > 0 {
		lines = append(lines, "Partitions not in metastore:\t"+strings.Join(labels(unlisted), "\t"))
	}
	if len(missing) > 0 {
		lines = append(lines, "Partitions missing from filesystem:\t"+strings.Join(labels(missing), "\t"))
	}
	if s.Repair && !s.Drop {
		e.Tx.PutPartitions(table, unlisted...)
		for _, label := range labels(unlisted) {
			lines = append(lines, "Repair: Added partition to metastore "+label)
		}
	}
	if s.Repair && (s.Drop || s.Sync) {
		e.Tx.DropPartitions(table, missing...)
		for _, label := range labels(missing) {
			lines = append(lines, "Repair: Dropped partition from metastore "+table.Name.Database+"."+label)
		}
	}
	_, err = e.Tx.Commit()
	return command.List("result", lines), err
}

// RecoverPartitions is ALTER TABLE … RECOVER PARTITIONS.
func RecoverPartitions(e command.Env, s *syntax.AlterTable) (command.Text, error) {
	if err := e.Dialect(s.Pos).Allow(dialect.RecoverPartitions); err != nil {
		return command.Text{}, err
	}
	return Repair(e, &syntax.Repair{Stmt: s.Stmt, Repair: true, Table: s.Name, Partition: s.Partition})
}

// comparePartitions finds the folders that are no partition yet, and the partitions that have no folder.
func comparePartitions(e command.Env, table *catalog.Table, clause syntax.PartitionSpec) (unlisted, missing []*catalog.Partition, err error) {
	wanted, err := e.Spec(table, clause)
	if err != nil || len(table.PartitionKeys) == 0 {
		return nil, nil, err
	}
	partitions, err := e.Tx.AllPartitions(table)
	if err != nil {
		return nil, nil, err
	}
	names, locations, parents := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, partition := range partitions {
		names[command.PartitionName(table, partition)], locations[partition.Location] = true, true
		for dir := storage.Dir(partition.Location); !parents[dir]; dir = storage.Dir(dir) {
			parents[dir] = true
		}
		if exists, err := storage.Exists(e.Tx.Files(), partition.Location); cmp.Or(err, e.Context.Err()) != nil {
			return nil, nil, cmp.Or(err, e.Context.Err())
		} else if !exists && wanted.Matches(partition.Values) {
			missing = append(missing, partition)
		}
	}
	err = walkPartitionFolders(e, table.PartitionKeys, table.Location, nil, knownFolders{locations, parents}, func(folder string, values []string) {
		partition := warehouse.NewPartition(table, values)
		partition.Location = folder
		if name := command.PartitionName(table, partition); !names[name] && wanted.Matches(values) {
			names[name] = true
			unlisted = append(unlisted, partition)
		}
	})
	return unlisted, missing, err
}

// knownFolders holds the partitions' folders, and all the folders above those.
type knownFolders struct{ locations, parents map[string]bool }

// walkPartitionFolders visits each key=value folder of the last key, other than those that are known.
func walkPartitionFolders(
	e command.Env, keys []catalog.Column, dir string, values []string, known knownFolders, visit func(string, []string),
) error {
	if len(keys) == 0 {
		visit(dir, values)
		return nil
	}
	entries, err := e.Tx.Files().List(dir)
	for _, entry := range entries {
		key, value, named := strings.Cut(storage.Base(entry.Path), "=")
		isPartition := entry.IsDir && named && value != "" && strings.EqualFold(catalog.UnescapePathName(key), keys[0].Name)
		switch {
		case err != nil || known.locations[entry.Path]:
		case isPartition:
			err = walkPartitionFolders(e, keys[1:], entry.Path, append(slices.Clone(values), catalog.UnescapePathName(value)), known, visit)
		case storage.Hidden(entry.Path) || known.parents[entry.Path]:
		case settings.MsckPathValidation.Get(e.Settings) == "throw":
			err = diag.Executionf("MSCK found %s where it expected a folder named %s=VALUE", entry.Path, keys[0].Name).
				WithHint("To pass over such paths, set hive.msck.path.validation=skip.")
		}
	}
	return err
}
