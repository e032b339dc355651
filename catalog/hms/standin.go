package hms

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/warehouse"
)

// standIn makes hivesh's writers take turns at a service that has no locks, and whose other users therefore take none.
// Every release keeps a list of named types that nothing uses or shows, and adds a name to it only once. So whoever adds
// a table's name has its lock. A type cannot be changed, so the holder shows that it lives by making two more in turn.
type standIn struct{ *locker }

// The fields of a type, which here say who made it and when.
const typeName, typeAgent, typeTime, typeFields = 1, 2, 3, 4

// nothingHeld is the lease of a reader, for whom the service has nothing.
type nothingHeld struct{}

func (nothingHeld) Held() error  { return nil }
func (nothingHeld) Close() error { return nil }

func (s standIn) lock(ctx context.Context, lock warehouse.Lock, stay func(holder string) bool) (warehouse.Lease, error) {
	if lock.Mode == warehouse.Shared {
		return nothingHeld{}, nil
	}
	name, me := fmt.Sprintf("hivesh_lock_%.12x", sha256.Sum256([]byte(lock.Object()))), newAgent()
	for start := time.Now(); ; {
		holder, err := s.take(ctx, name, me)
		switch {
		case isUnknownMethod(err): // it only imitates Hive's service
			return nothingHeld{}, nil
		case err != nil:
			return nil, fmt.Errorf("cannot lock %s: %w", lock.Object(), err)
		case holder == "":
			return s.leaseOn(lock.Object(), name, me), nil
		case !stay(holder):
			return nil, nil
		}
		time.Sleep(rand.N(min(40*time.Millisecond+time.Since(start)/8, 250*time.Millisecond)))
	}
}

// AwaitWriter implements [warehouse.Service].
func (s *Store) AwaitWriter(ctx context.Context, lock warehouse.Lock, stay func(holder string) bool) error {
	if !s.locks.missing.Load() {
		return nil
	}
	held, err := standIn{&s.locks}.lock(ctx, lock, stay)
	if held == nil {
		return err
	}
	return held.Close()
}

func (s standIn) create(ctx context.Context, client *Client, name string, me agent) error {
	host, _ := os.Hostname() // it is only shown
	_, err := client.read(ctx, "create_type", wire.Structure(wire.Record{
		typeName: wire.Text(name), typeAgent: wire.Text(fmt.Sprintf("%s of %s on %s", me, client.user(), host)),
		typeTime: wire.Text(strconv.FormatInt(time.Now().Unix(), 10)), typeFields: wire.Records(nil),
	}))
	return err
}

// get returns nil for a type that does not exist.
func (standIn) get(ctx context.Context, client *Client, name string) (wire.Record, error) {
	found, err := client.find(ctx, 2, "get_type", wire.Text(name))
	return found.Fields, ignoreAbsent(err)
}

func (standIn) drop(ctx context.Context, client *Client, name string) error {
	_, err := client.find(ctx, 2, "drop_type", wire.Text(name))
	return ignoreAbsent(err)
}

func beatName(name string, beat int) string { return name + "_" + strconv.Itoa(beat%2) }

// take names the holder, or returns "" if it has got the lock.
func (s standIn) take(ctx context.Context, name string, me agent) (holder string, _ error) {
	err := s.create(ctx, s.client, name, me)
	if err == nil || unanswered(err) || isUnknownMethod(err) {
		return "", err
	}
	const alreadyExists = 1
	found, getErr := s.get(ctx, s.client, name)
	if refused, _ := errors.AsType[refusal](err); getErr != nil || found == nil && refused.field != alreadyExists {
		return "", err
	}
	who, _ := parseAgent(found[typeAgent].Text)
	switch {
	case who == me: // the first answer was lost
		return "", nil
	case found == nil:
		return "another shell", nil
	}
	if err := s.clearIfDead(ctx, name, who, found, me); err != nil {
		return "", err
	}
	return found[typeAgent].Text, nil
}

// clearIfDead drops a dead shell's lock, under another lock, lest a second waiter then drop the first one's.
func (s standIn) clearIfDead(ctx context.Context, name string, who agent, found wire.Record, me agent) error {
	heard, _ := strconv.ParseInt(found[typeTime].Text, 10, 64)
	for beat := 0; beat < 2 && time.Since(time.Unix(heard, 0)) > silenceLimit; beat++ {
		r, err := s.get(ctx, s.client, beatName(name, beat))
		if err != nil {
			return err
		}
		later, _ := strconv.ParseInt(r[typeTime].Text, 10, 64)
		heard = max(heard, later)
	}
	if !who.isDead(time.Since(time.Unix(heard, 0))) {
		return nil
	}
	if holder, err := s.take(ctx, name+"_x", me); holder != "" || err != nil {
		return err
	}
	return errors.Join(s.release(ctx, name, who), s.drop(ctx, s.client, name+"_x"))
}

// release drops a lock if an agent still has it.
func (s standIn) release(ctx context.Context, name string, who agent) error {
	if err := s.check(ctx, s.client, name, who); errors.Is(err, errTakenOver) {
		return nil
	} else if err != nil {
		return err
	}
	return s.drop(ctx, s.client, name)
}

var errTakenOver = errors.New("another shell has taken this one for dead")

func (s standIn) check(ctx context.Context, client *Client, name string, who agent) error {
	found, err := s.get(ctx, client, name)
	if now, _ := parseAgent(found[typeAgent].Text); err == nil && now != who {
		return errTakenOver
	}
	return err
}

func (s standIn) leaseOn(what, name string, me agent) *lease {
	ctx, beats := context.Background(), 0
	return newLease("the lock on "+what, func() error {
		err := s.check(ctx, s.beats, name, me)
		if err == nil {
			err = s.drop(ctx, s.beats, beatName(name, beats))
		}
		if err == nil {
			err = s.create(ctx, s.beats, beatName(name, beats), me)
			beats++
		}
		return err
	}, func(ctx context.Context) (err error) {
		for beat := range min(beats, 2) {
			err = errors.Join(err, s.drop(ctx, s.client, beatName(name, beat)))
		}
		return errors.Join(err, s.release(ctx, name, me))
	})
}
