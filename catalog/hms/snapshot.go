package hms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/lists"
)

// snapshot is a [warehouse.Snapshot]. After a compaction, the cleaner of Hive 4 waits for the transactions that are open,
// and that of Hive 2 and 3 for the locks on the very table or partition. So a reader has both.
type snapshot struct {
	*locker
	id           int64
	transactions warehouse.Committed

	mu     sync.Mutex
	leases []*lease
}

// Snapshot implements [warehouse.Service].
func (s *Store) Snapshot(ctx context.Context) (warehouse.Snapshot, error) {
	const count, user, host, agent, kind, readOnly = 1, 2, 3, 4, 7, 2
	name, _ := os.Hostname() // it is only shown
	opened, err := s.client.read(ctx, "open_txns", wire.Structure(wire.Record{
		count: wire.Integer(1), user: lockText(cmp.Or(s.client.user(), "?")), host: lockText(cmp.Or(name, "?")),
		agent: wire.Text(newAgent().String()), kind: wire.Integer(readOnly),
	}))
	switch ids := opened.Fields[1].Items; {
	case isUnknownMethod(err):
		return nil, nil
	case err != nil || len(ids) == 0:
		return nil, fmt.Errorf("cannot open a transaction in the Hive metastore: %w", cmp.Or(err, errors.New("it gives no id")))
	}
	m := &snapshot{locker: &s.locks, id: opened.Fields[1].Items[0].Number}
	m.leases = []*lease{newLease("the transaction in the Hive metastore", func() error {
		_, err := m.beats.read(context.Background(), "heartbeat", wire.Structure(wire.Record{2: wire.Long(m.id)}))
		return err
	}, func(ctx context.Context) error {
		_, err := m.client.read(ctx, "commit_txn", wire.Structure(wire.Record{1: wire.Long(m.id)}))
		return err
	})}
	const last, unfinished, aborted = 1, 2, 4
	open, err := s.client.read(ctx, "get_open_txns")
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	m.transactions = decodeCommitted(open.Fields[last], open.Fields[unfinished], open.Fields[aborted])
	return m, nil
}

// decodeCommitted takes the ids that are not committed, with a bit for each that says whether it is aborted.
func decodeCommitted(last, ids, bits wire.Value) warehouse.Committed {
	c := warehouse.Committed{Last: last.Number}
	for i, id := range ids.Items {
		if i/8 < len(bits.Text) && bits.Text[i/8]>>(i%8)&1 == 1 {
			c.Aborted = append(c.Aborted, id.Number)
		} else {
			c.Open = append(c.Open, id.Number)
		}
	}
	slices.Sort(c.Open)
	slices.Sort(c.Aborted)
	return c
}

func firstOpen(c warehouse.Committed, otherwise int64) int64 {
	if len(c.Open) == 0 {
		return otherwise
	}
	return c.Open[0]
}

// validList spells the transactions as Hive's ValidReadTxnList does.
func validList(c warehouse.Committed) string {
	join := func(ids []int64) string {
		return strings.Join(lists.Map(ids, func(id int64) string { return strconv.FormatInt(id, 10) }), ",")
	}
	return fmt.Sprintf("%d:%d:%s:%s", c.Last, firstOpen(c, math.MaxInt64), join(c.Open), join(c.Aborted))
}

// Visible implements [warehouse.Snapshot].
func (m *snapshot) Visible(ctx context.Context, table catalog.TableName) (*warehouse.Visible, error) {
	const last, invalid, aborted = 2, 3, 5
	found, err := m.client.read(ctx, "get_valid_write_ids", wire.Structure(wire.Record{
		1: wire.Texts([]string{table.String()}), 2: wire.Text(validList(m.transactions)),
	}))
	switch {
	case isUnknownMethod(err): // Hive 2 names a write by its transaction
		return &warehouse.Visible{Writes: m.transactions, Transactions: m.transactions, OnlyCompactedBases: true}, nil
	case err != nil || len(found.Fields[1].Items) != 1:
		return nil, fmt.Errorf("cannot tell which writes to %s are committed: %w", table, cmp.Or(err, errors.New("the Hive metastore leaves it out")))
	}
	ids := found.Fields[1].Items[0].Fields
	writes := decodeCommitted(ids[last], ids[invalid], ids[aborted])
	// Hive 4 can be told to have its cleaner go by this in place of the transaction.
	oldest := wire.Value{Kind: thrift.MAP, Key: thrift.STRING, Item: thrift.I64, Items: []wire.Value{
		wire.Text(table.String()), wire.Long(firstOpen(writes, writes.Last+1)),
	}}
	if _, err := m.client.call(ctx, "add_write_ids_to_min_history", wire.Long(m.id), oldest); err != nil && !isUnknownMethod(err) {
		return nil, err
	}
	return &warehouse.Visible{Writes: writes, Transactions: m.transactions}, nil
}

// Keep implements [warehouse.Snapshot]. The table's lock keeps writers out already, and the cleaner heeds a request
// that still waits, so this does not wait.
func (m *snapshot) Keep(ctx context.Context, table catalog.TableName, partitions []string) error {
	const partitionsPerLock = 1000
	for chunk := range slices.Chunk(partitions, partitionsPerLock) {
		answer, err := m.request(ctx, newAgent(), lists.Map(chunk, func(name string) warehouse.Lock {
			return warehouse.Lock{Database: table.Database, Table: table.Table, Partition: name, Mode: warehouse.Shared}
		})...)
		if err != nil {
			return fmt.Errorf("cannot lock the partitions of %s: %w", table, err)
		}
		m.mu.Lock()
		m.leases = append(m.leases, m.leaseOn("partitions of "+table.String(), answer[answerID].Number))
		m.mu.Unlock()
	}
	return nil
}

// Close implements [warehouse.Snapshot].
func (m *snapshot) Close() (err error) {
	for _, l := range m.leases {
		err = cmp.Or(err, l.Held(), l.Close())
	}
	return err
}
