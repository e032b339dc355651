package session

import (
	"context"
	"errors"

	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/command/ddl"
)

// What a front end needs to offer the catalog to other engines.
type (
	Records    = ddl.Records
	Alteration = ddl.Alteration
	Disposal   = ddl.Disposal
	Loans      = warehouse.Loans
	Lock       = warehouse.Lock
)

// The modes of a [Lock].
const Shared, Exclusive = warehouse.Shared, warehouse.Exclusive

// ErrExists is the error of [Records] for a name that is taken.
var ErrExists = ddl.ErrExists

// Records gives one call of another engine a transaction, which passes through the loans unless they are nil.
// Others see what beside its locks. Its error is a *[Failure].
func (s *Session) Records(ctx context.Context, what string, loans *Loans, use func(*Records) error) (err error) {
	s.servers.running.Store(&ctx)
	defer func() {
		if err = errors.Join(recovered(recover()), err); err != nil {
			err = Fail(script.Statement{}, err)
		}
	}()
	return s.within(ctx, func(tx *warehouse.Tx) error {
		if tx.Identify(what, func(string) {}); loans != nil {
			tx.Borrow(loans)
		}
		return statement{Session: s, ctx: ctx, client: silent{}}.run(tx, func(e command.Env) error { return use(ddl.NewRecords(e)) })
	})
}

// Shown is the value of a setting, unless it has none or the session may not see it.
func (s *Session) Shown(name string) (string, bool) {
	value, ok := s.lookup(hiveconfPrefix + name)
	return s.Redact(value), ok
}
