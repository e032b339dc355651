package warehouse

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// A lock does not say who has it, so its holder posts a note beside it. A note counts while its writer holds the
// lock named after it. Nothing but messages and SHOW LOCKS depends on notes.
const (
	noteLockPrefix = "note "
	// postAfter spares a short statement the cost of a note, which nobody would have the time to read.
	postAfter = 50 * time.Millisecond
	// maxStatementLength is how many characters of a statement a note quotes.
	maxStatementLength = 200
)

// Holder is a statement, or a session that ran LOCK, with its locks.
type Holder struct {
	ID        string    `json:"-"`
	User      string    `json:"user"`
	Host      string    `json:"host"`
	Process   int       `json:"process"`
	Statement string    `json:"statement"`
	Since     time.Time `json:"since"`
	Explicit  bool      `json:"explicit,omitempty"`
	Locks     []Lock    `json:"locks"`
	Turns     []string  `json:"turns,omitempty"` // the locks of a writer of transactional tables
}

// Lock is a lock as users know it: on a database, a table, or a partition of one.
type Lock struct {
	Database  string `json:"database"`
	Table     string `json:"table,omitempty"`
	Partition string `json:"partition,omitempty"`
	Mode      Mode   `json:"mode"`
}

// Object names what is locked as Hive does, such as default@sales@day=1.
func (l Lock) Object() string {
	return strings.TrimRight(l.Database+"@"+l.Table, "@") + strings.TrimSuffix("@"+l.Partition, "@")
}

// names lists what must be held for the lock. A partition has no lock of its own, and takes its table's.
func (l Lock) names() map[string]Mode {
	if l.Table == "" {
		return map[string]Mode{databaseLock(l.Database): l.Mode}
	}
	return map[string]Mode{databaseLock(l.Database): Shared, tableLockPrefix + l.table(): l.Mode}
}

func (l Lock) table() string { return l.Database + "." + l.Table }

// Who names the holder's user and process. Another engine does not tell its process.
func (h Holder) Who() string {
	if h.Process == 0 {
		return fmt.Sprintf("%s (%s on %s)", h.User, cmp.Or(h.Statement, "another engine"), h.Host)
	}
	return fmt.Sprintf("%s (process %d on %s)", h.User, h.Process, h.Host)
}

// Identify gives the statement's text, which others see beside its locks, and a way to tell its user of a wait.
func (tx *Tx) Identify(statement string, notify func(text string)) {
	tx.statement, tx.notify, tx.ctx = statement, notify, context.WithValue(tx.ctx, notifyKey{}, notify)
}

type notifyKey struct{}

// Notify tells of a wait to the user whose statement a context belongs to, if there is one.
func Notify(ctx context.Context, text string) {
	if notify, ok := ctx.Value(notifyKey{}).(func(string)); ok {
		notify(text)
	}
}

func (tx *Tx) holder(locks []Lock) Holder {
	return Holder{User: tx.User(), Process: os.Getpid(), Statement: tx.statement, Since: time.Now(), Locks: locks}
}

// announce tells others of the statement's locks, once it has had them for a while.
func (tx *Tx) announce() {
	var locks []Lock
	for name, mode := range tx.locks.modes {
		if table, ok := strings.CutPrefix(name, tableLockPrefix); ok {
			database, table, _ := strings.Cut(table, ".")
			locks = append(locks, Lock{Database: database, Table: table, Mode: mode})
		} else if database, ok := strings.CutPrefix(name, databaseLockPrefix); ok && mode == Exclusive {
			locks = append(locks, Lock{Database: database, Mode: mode})
		}
	}
	tx.note.postSoon(tx.holder(locks))
}

// note is one holder's place among the notes of a [Locker].
type note struct {
	locker Locker
	id     string

	mu    sync.Mutex
	timer *time.Timer // nil unless a post is due
	next  Holder
	alive io.Closer // nil until it is posted
}

func (n *note) postSoon(holder Holder) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.next = holder
	if n.timer != nil {
		return
	}
	n.timer = time.AfterFunc(postAfter, func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.timer != nil {
			n.timer = nil
			_ = n.post(n.next) // the statement is none the worse for being unnamed
		}
	})
}

func (n *note) post(holder Holder) (err error) {
	holder.Host, _ = os.Hostname()
	holder.Statement = fmt.Sprintf("%.*s", 4*maxStatementLength, strings.TrimSpace(holder.Statement))
	holder.Statement = fmt.Sprintf("%.*s", maxStatementLength, strings.Join(strings.Fields(holder.Statement), " "))
	text, err := json.Marshal(holder)
	if err == nil && n.alive == nil {
		n.alive, err = n.locker.TryLock(noteLockPrefix+n.id, Exclusive)
	}
	if n.alive == nil {
		return err
	}
	return n.locker.Post(n.id, text)
}

func (n *note) withdraw() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.timer != nil {
		n.timer.Stop()
		n.timer = nil
	}
	alive := n.alive
	n.alive = nil
	if alive == nil {
		return nil
	}
	return errors.Join(n.locker.Post(n.id, nil), alive.Close())
}

// Holders lists who has locks, in all processes, oldest first. It removes the notes of the dead.
func (w *Warehouse) Holders() (holders []Holder, err error) {
	locker := w.config.Locks
	notes, err := locker.Notes()
	if err != nil {
		return nil, err
	}
	for id, text := range notes {
		abandoned, err := locker.TryLock(noteLockPrefix+id, Exclusive)
		if abandoned != nil {
			err = errors.Join(locker.Post(id, nil), abandoned.Close())
		} else if holder := (Holder{ID: id}); json.Unmarshal(text, &holder) == nil { // or else it is being written
			holders = append(holders, holder)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(holders, func(a, b Holder) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID)) })
	return holders, nil
}

// holdersOf describes who keeps the statement from a lock.
func holdersOf(tx *Tx, name string, wanted Mode) string {
	holders, _ := tx.w.Holders()
	holders = slices.DeleteFunc(holders, func(h Holder) bool {
		return h.ID == tx.note.id || !slices.Contains(h.Turns, name) && !slices.ContainsFunc(h.Locks, func(l Lock) bool {
			held := l.names()[name]
			if h.Explicit {
				held = l.explicitNames()[name]
			}
			return held != 0 && max(held, wanted) == Exclusive
		})
	})
	if len(holders) == 0 {
		return "another statement"
	}
	first := holders[0]
	text := fmt.Sprintf("%s since %s for %q", first.Who(), first.Since.Local().Format(time.DateTime), first.Statement)
	if len(holders) > 1 {
		text += fmt.Sprintf(" and by %d more", len(holders)-1)
	}
	return text
}
