package warehouse

import (
	"context"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
)

// Adopt gives a new warehouse a copy of all of another's records. They name the same paths, so w must have a file
// system of its own over the other's.
func (w *Warehouse) Adopt(ctx context.Context, other *Warehouse) error {
	from, to := other.config.Store, w.config.Store
	if made, err := other.hasMetastore(); !made {
		return err
	}
	if err := copyRecords(ctx, from, to); err != nil {
		return err
	}
	databases, err := to.Databases(ctx)
	if err != nil {
		return err
	}
	for _, database := range append(databases, catalog.DefaultDatabase) {
		entries, err := to.Tables(ctx, database)
		for _, entry := range entries {
			if err == nil {
				err = copyPartitions(ctx, from, to, catalog.TableName{Database: database, Table: entry.Name})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// hasMetastore looks without opening the metastore, which would make one.
func (w *Warehouse) hasMetastore() (bool, error) {
	if w.own() != storage.Join(w.Root(), OwnFolder) {
		return true, nil
	}
	return storage.Exists(w.Files(), w.own())
}

func copyPartitions(ctx context.Context, from, to metastore.Store, name catalog.TableName) error {
	table, err := to.Table(ctx, name)
	if err != nil || len(table.PartitionKeys) == 0 {
		return err
	}
	names, err := from.PartitionNames(ctx, name)
	if err != nil {
		return err
	}
	partitions, err := from.Partitions(ctx, name, names)
	if err != nil {
		return err
	}
	partitions = slices.DeleteFunc(partitions, func(p *catalog.Partition) bool { return p == nil })
	return to.Apply(ctx, []metastore.Change{metastore.PutPartitions{Table: table, Partitions: partitions}})
}
