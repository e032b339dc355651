package session

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/hivesh/hivesh/catalog/backend"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/settings"
)

// servers is a session's use of remote metastores and file systems.
type servers struct {
	running   atomic.Pointer[context.Context] // of the statement, whose end stops the retries of its file systems
	metastore backend.Metastore               // the one in use
	opened    []*warehouse.Warehouse          // for the metastores that SET has named
}

func (s *servers) close() (err error) {
	for _, w := range s.opened {
		err = errors.Join(err, w.Close())
	}
	return err
}

// metastoreOf keeps a sandbox from any shared metastore. So it does a throw-away warehouse, whose tables would outlive their files.
func (e *Engine) metastoreOf(values settings.Values) backend.Metastore {
	if e.throwaway || e.sandbox != nil {
		return backend.Metastore{}
	}
	return backend.MetastoreOf(values)
}

func (e *Engine) openWarehouse(metastore backend.Metastore) (*warehouse.Warehouse, error) {
	if e.sandbox != nil {
		return warehouse.Open(e.config), nil
	}
	config, err := metastore.Configure(e.config)
	if err != nil {
		return nil, err
	}
	return warehouse.Open(config), nil
}

func (s *Session) openWarehouse() {
	s.servers.running.Store(new(context.Background()))
	s.servers.metastore = s.engine.metastoreOf(s.settings)
	s.warehouse = s.view(s.engine.warehouse).NewSession()
}

// view reaches remote files with the settings that the session has at the time.
func (s *Session) view(w *warehouse.Warehouse) *warehouse.Warehouse {
	if s.engine.rehearsal || s.engine.sandbox != nil {
		return w
	}
	return w.WithFiles(storage.Router{Local: w.Files(), Remote: func(root string) (storage.FileSystem, error) {
		return s.engine.remote.At(*s.servers.running.Load(), s.settings, root)
	}})
}

// setMetastore changes a setting that names the metastore, or changes nothing.
func (s *Session) setMetastore(name, value string, client Client) error {
	before, password := s.settings.Clone(), settings.MetastorePassword.Name
	if _, err := s.settings.Set(name, value); err != nil {
		return err
	}
	// The password of the site's database must not go to another.
	isURL := name == settings.MetastoreURL.Name || name == settings.MetastoreJournal.Name
	if site := s.engine.settings; isURL && site[name] != "" && value != site[name] && s.settings[password] == site[password] {
		delete(s.settings, password)
	}
	err := s.followMetastore(client)
	if err != nil {
		s.settings = before
	}
	return err
}

// followMetastore turns to the metastore that the settings name, as Hive does. It does not connect.
func (s *Session) followMetastore(client Client) error {
	if s.engine.sandbox != nil {
		return nil
	}
	wanted := backend.MetastoreOf(s.settings)
	if s.engine.throwaway && wanted != backend.MetastoreOf(s.engine.settings) {
		s.hint(client, "The metastore does not change, so that no table outlives this throw-away warehouse.")
	}
	if s.engine.throwaway || s.engine.rehearsal || wanted == s.servers.metastore {
		return nil
	}
	w := s.engine.warehouse
	if wanted != backend.MetastoreOf(s.engine.settings) {
		var err error
		if w, err = s.engine.openWarehouse(wanted); err != nil {
			return err
		}
		s.servers.opened = append(s.servers.opened, w)
	}
	s.servers.metastore, s.warehouse.Warehouse = wanted, s.view(w)
	return nil
}
