package show

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/command/ddl"
)

// Locks is SHOW LOCKS.
func Locks(e command.Env, s *syntax.ShowLocks) (_ command.Text, err error) {
	if err := ddl.AllowLocks(e, s.Pos); err != nil {
		return command.Text{}, err
	}
	only := ddl.LockOn(e, s.Database, s.Table)
	if only.Partition, err = ddl.LockedPartition(e, s.Table, s.Partition); err != nil {
		return command.Text{}, err
	}
	holders, err := e.Tx.Locks().Holders()
	type entry struct {
		warehouse.Lock
		warehouse.Holder
	}
	var entries []entry
	for _, holder := range holders {
		for _, lock := range holder.Locks {
			if cmp.Or(only.Database, lock.Database) == lock.Database && cmp.Or(only.Table, lock.Table) == lock.Table &&
				cmp.Or(only.Partition, lock.Partition) == lock.Partition {
				entries = append(entries, entry{lock, holder})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.Object(), b.Object()), cmp.Compare(b.Mode, a.Mode)) })
	result := command.Text{Columns: []string{"tab_name", "mode"}}
	for _, entry := range entries {
		result.Rows = append(result.Rows, []string{entry.Object(), entry.Mode.String()})
		if s.Extended {
			result.Rows = append(result.Rows, holderDetails(entry.Holder)...)
		}
	}
	return result, err
}

func holderDetails(holder warehouse.Holder) [][]string {
	kind := "IMPLICIT"
	if holder.Explicit {
		kind = "EXPLICIT"
	}
	return [][]string{
		{"LOCK_QUERYID:" + holder.ID, command.Null},
		{fmt.Sprint("LOCK_TIME:", holder.Since.UnixMilli()), command.Null},
		{"LOCK_MODE:" + kind, command.Null},
		{"LOCK_QUERYSTRING:" + holder.Statement, command.Null},
		{"LOCK_HOLDER:" + holder.Who(), command.Null},
	}
}
