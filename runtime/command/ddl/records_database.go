package ddl

import (
	"cmp"
	"fmt"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
)

func (r *Records) lockedDatabase(name string) (*catalog.Database, error) {
	if err := r.e.Tx.LockDatabases(name); err != nil {
		return nil, err
	}
	database, err := r.e.Tx.Database(name)
	return database, about("database", name, err)
}

// CreateDatabase records a database, and makes its folder.
func (r *Records) CreateDatabase(d *catalog.Database) error {
	if !r.e.AllowsName(d.Name, diag.Pos{}) {
		return command.Refuse("%s is not a valid database name", d.Name)
	}
	// Engines send this for IF NOT EXISTS, which must not wait for the database's readers.
	existing, err := command.Found(r.e.Tx.Database(d.Name))
	if existing == nil && err == nil {
		existing, err = command.Found(r.lockedDatabase(d.Name))
	}
	if existing != nil || err != nil {
		return cmp.Or(err, fmt.Errorf("Database %s %w", d.Name, ErrExists))
	}
	usual, err := r.e.Tx.DatabaseLocation(d.Name)
	if err != nil {
		return err
	}
	err = r.putDatabase(d, &catalog.Database{Location: usual, Owner: r.e.Tx.User(), OwnerType: "USER"})
	r.e.Tx.MakeFolder(d.Location)
	return r.commit(err)
}

// AlterDatabase replaces all of a database's record but its name and functions.
func (r *Records) AlterDatabase(name string, d *catalog.Database) error {
	old, err := r.lockedDatabase(name)
	if err != nil {
		return err
	}
	d.Name, d.Functions = name, old.Functions
	r.masks.restore(d.Properties, old.Properties)
	r.masks.restoreComment(&d.Comment, old.Comment)
	return r.commit(r.putDatabase(d, old))
}

func (r *Records) putDatabase(d, old *catalog.Database) error {
	d.Owner, d.OwnerType = cmp.Or(d.Owner, old.Owner), cmp.Or(d.OwnerType, old.OwnerType)
	r.e.Tx.PutDatabase(d)
	return cmp.Or(r.place(&d.Location, old.Location), r.place(&d.ManagedLocation, old.ManagedLocation))
}

// DropDatabase is DROP DATABASE.
func (r *Records) DropDatabase(name string, cascade bool, how Disposal) error {
	if _, err := r.lockedDatabase(name); err != nil {
		return err
	}
	return r.commit(dropDatabase(r.e, &syntax.DropDatabase{Name: syntax.Ident{Name: name}, Cascade: cascade}, how.WithFiles))
}

// ChangeFunction drops the function old and adds f as name, if those names are not empty. Its class is not loaded.
func (r *Records) ChangeFunction(database, old, name string, f catalog.Function) (err error) {
	if name != "" {
		if !command.ValidName(name) || f.Class == "" {
			return command.Refuse("A function needs a valid name and a class, and %s has not both", name)
		}
		err = r.e.Session.RefuseCode("define Java functions")
	}
	for i := range f.Resources {
		if err == nil {
			f.Resources[i].Path, err = r.e.Session.ResourcePath(storage.URI(f.Resources[i].Path))
		}
	}
	if err == nil {
		_, err = r.lockedDatabase(database)
	}
	if err != nil {
		return err
	}
	return changeFunctions(r.e, database, func(all map[string]catalog.Function) error {
		if old != "" && all[old].Class == "" {
			return about("function", database+"."+old, warehouse.ErrNotFound)
		}
		delete(all, old)
		if _, taken := all[name]; taken {
			return fmt.Errorf("Function %s.%s %w", database, name, ErrExists)
		}
		if name != "" {
			all[name] = f
		}
		return nil
	})
}
