package command

import (
	"cmp"
	"strings"

	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/udf"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions"
)

// PermanentFunction finds a permanent function.
func (e Env) PermanentFunction(database, name string) (f catalog.Function, exists bool, err error) {
	record, err := Found(e.Tx.Database(database))
	if record != nil {
		f, exists = record.Functions[name]
	}
	return f, exists, err
}

// ResolveFunction finds the user's function that a name means, or returns nil.
func (e Env) ResolveFunction(database, name string) functions.Function {
	planName, definition, err := e.Definition(database, name)
	switch {
	case err != nil:
		return &functions.Broken{Info: functions.Info{Name: name}, Err: err}
	case planName != "":
		return e.Code.Define(planName, definition)
	case functions.Find(name) != nil:
		return e.Code.Find(name) // reflect is built in, but needs the session's JVM
	}
	return nil
}

// Definition looks as Hive does: among temporary functions, then built-in ones, and then the database's. The name for
// the plan is empty unless it finds one of the user's.
func (e Env) Definition(database, name string) (planName string, d stage.Definition, err error) {
	if d, ok := e.Temporary[name]; ok {
		d, err = e.Stubbed(d)
		return udf.PlanName(name), d, err
	}
	if functions.Find(name) != nil {
		return "", d, nil
	}
	if qualifier, rest, qualified := strings.Cut(name, "."); qualified {
		database, name = qualifier, rest
	}
	database = cmp.Or(database, e.Database)
	f, exists, err := e.PermanentFunction(database, name)
	if !exists {
		return "", d, err
	}
	d, err = e.Stubbed(stage.Definition{Function: f})
	return database + "." + name, d, err
}
