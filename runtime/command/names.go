package command

import (
	"cmp"
	"errors"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/runtime/command/infoschema"
	"github.com/hivesh/hivesh/runtime/table/index"
	"github.com/hivesh/hivesh/runtime/table/kinds"
)

// CheckNoIndexTable refuses a change to the table in which an index is kept.
func CheckNoIndexTable(table *catalog.Table) error {
	if index.IsTable(table) {
		return Refuse("Cannot change %s, which holds an index", table.Name).WithHint("Use ALTER INDEX … REBUILD or DROP INDEX.")
	}
	return nil
}

// maxNameLength is the width of the columns in which Hive's metastore keeps names.
const maxNameLength = 255

// Binder binds queries against the statement's Tx.
func (e Env) Binder() bind.Env {
	return bind.Env{
		Catalog: binderCatalog{e}, Files: e.FileTable, Aspects: e.Tables.Aspect, Traits: e.Traits, Database: e.Database, Settings: e.Settings, Functions: e.Functions,
		List:     func(view catalog.TableName) (int, [][]vector.Value, error) { return infoschema.Values(e.Tx, view) },
		Prepared: e.Prepared,
	}
}

type binderCatalog struct{ Env }

func (c binderCatalog) Table(name catalog.TableName) (*catalog.Table, error) {
	table, err := c.Find(name)
	if err != nil {
		return nil, err
	} else if table == nil {
		return infoschema.View(name), nil
	}
	if err := warehouse.CheckSparkFormat(table); err != nil {
		return nil, Refuse("%s", err).WithHint("Have Spark make it USING PARQUET or USING ORC.")
	}
	return table, nil
}

// RequireReadable is [Env.RequireTable], but also finds the views of information_schema, and db.t.aspect.
func (e Env) RequireReadable(name syntax.Name) (*catalog.Table, error) {
	if view := infoschema.View(e.Qualify(name)); view != nil {
		return e.Binder().Catalog.Table(view.Name)
	}
	name, aspect := name.Aspect()
	table, err := e.RequireTable(name)
	if err != nil || aspect == "" {
		return table, err
	}
	return e.Tables.Aspect(catalog.Aspect{Of: table, Name: aspect})
}

func (binderCatalog) Capabilities(table *catalog.Table) logical.Capabilities {
	return kinds.Capabilities(table)
}

func (c binderCatalog) DatabaseNames() ([]string, error) { return c.Tx.Databases() }

func (c binderCatalog) TableNames(database string) ([]string, error) {
	entries, err := c.Tx.Tables(database)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name
	}
	return names, err
}

func (c binderCatalog) Directory(directory *syntax.Directory) (target catalog.Storage, err error) {
	if target.Location, err = c.Resolve(directory.Path, directory.Local); err != nil {
		return target, err
	}
	target.Format, err = c.FormatOf(directory.RowFormat, directory.StoredAs, "textfile")
	return target, err
}

// Resolve makes a path that the user typed absolute, and refuses one that the session may not use.
func (e Env) Resolve(path string, local bool) (resolved string, err error) {
	if local {
		resolved, err = e.Tx.Resolver().Local(path)
	} else {
		resolved, err = e.Tx.Resolver().Resolve(path)
	}
	if err != nil {
		return "", Refuse("Invalid path '%s': %v", path, err)
	}
	return resolved, nil
}

// Qualify gives a name its database. As in Hive, `db.t` in one pair of backticks is a qualified name.
func (e Env) Qualify(name syntax.Name) catalog.TableName {
	database, table := name.Database, name.Name
	if before, after, dotted := strings.Cut(table, "."); dotted && database == "" {
		database, table = before, after
	}
	if database == "" {
		database = e.Database
	}
	return catalog.TableName{Database: strings.ToLower(database), Table: strings.ToLower(table)}
}

// ValidName reports whether a name is made of what every release allows in that of a table or database.
func ValidName(name string) bool { return madeOf(name, "_/") }

func madeOf(name, punctuation string) bool {
	return name != "" && len(name) <= maxNameLength && !strings.ContainsFunc(name, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < '0' || c > '9') && !strings.ContainsRune(punctuation, c)
	})
}

// AllowsName reports whether a new table or database may have a name. None has a dot, so none can name another folder.
func (e Env) AllowsName(name string, pos diag.Pos) bool {
	if !settings.SlashInTableNames.Get(e.Settings) {
		return madeOf(name, "_")
	}
	return ValidName(name) || madeOf(name, "_/ \"%&'()*+,-:;<=>?[]|{}$^!~#@`") && e.Dialect(pos).Has(dialect.PunctuationInNames)
}

// CheckNewName checks that a table could have a name.
func (e Env) CheckNewName(name catalog.TableName, pos diag.Pos) error {
	if _, err := e.FindDatabase(syntax.Ident{Name: name.Database, Pos: pos}); err != nil {
		return err
	}
	if !e.AllowsName(name.Table, pos) {
		return diag.Semanticf(0, pos, "[%s]: is not a valid table name", name.Table).
			WithHint("Use up to %d ASCII letters, digits and underscores.", maxNameLength)
	}
	return nil
}

// FindDatabase fails if there is no such database.
func (e Env) FindDatabase(name syntax.Ident) (*catalog.Database, error) {
	database, err := e.Tx.Database(name.Lower())
	if errors.Is(err, warehouse.ErrNotFound) {
		return nil, diag.Semanticf(diag.DatabaseNotFound, diag.Pos{}, "Database does not exist: %s", name.Name)
	}
	return database, err
}

// LockedDatabase locks a database exclusively, and returns a copy of it to change.
func (e Env) LockedDatabase(name syntax.Ident) (*catalog.Database, error) {
	if err := e.Tx.LockDatabases(name.Lower()); err != nil {
		return nil, err
	}
	database, err := e.FindDatabase(name)
	if err != nil {
		return nil, err
	}
	return database.Clone(), nil
}

// DatabaseOrCurrent checks the name in an optional FROM clause.
func (e Env) DatabaseOrCurrent(name syntax.Ident) (string, error) {
	if name.Name == "" {
		name.Name = e.Database
	}
	if name.Lower() == infoschema.Database {
		return infoschema.Database, nil
	}
	_, err := e.FindDatabase(name)
	return name.Lower(), err
}

// Found turns the absence of a record into nil.
func Found[T any](record *T, err error) (*T, error) {
	if errors.Is(err, warehouse.ErrNotFound) {
		return nil, nil
	}
	return record, err
}

// Find returns nil if there is no such table.
func (e Env) Find(name catalog.TableName) (*catalog.Table, error) {
	table, err := Found(e.Tx.Table(name))
	if table == nil || err != nil {
		return nil, err
	}
	// A table whose schema cannot be read keeps its last columns, so that it can be mended or dropped. A scan says why.
	if keeper := kinds.All.Keeper(table); keeper != nil {
		current, _ := keeper.Refresh(e.Tables, table)
		return cmp.Or(current, table), nil
	} else if !warehouse.HasSchemaFile(table) {
		return table, nil
	}
	if current := table.Clone(); e.ApplySerDe(&current.Storage, current.Properties) == nil {
		table = current
	}
	return table, nil
}

// RequireTable fails if there is no such table.
func (e Env) RequireTable(name syntax.Name) (*catalog.Table, error) {
	if err := bind.CheckJoined(e.Dialect(name.Pos), name); err != nil {
		return nil, err
	}
	table, err := e.Find(e.Qualify(name))
	if table == nil && err == nil {
		return nil, bind.SuggestTable(NoTable(name), e.Binder().Catalog, e.Qualify(name))
	}
	return table, err
}

// NoTable is Hive's error for a table that does not exist.
func NoTable(name syntax.Name) *diag.Error {
	return diag.Semanticf(diag.TableNotFound, diag.Pos{}, "Table not found %s", name)
}

// LockedTable locks a table exclusively, with any others, and returns a copy of it to change.
func (e Env) LockedTable(name syntax.Name, others ...catalog.TableName) (*catalog.Table, error) {
	if err := e.Tx.LockTables(append(others, e.Qualify(name))...); err != nil {
		return nil, err
	}
	table, err := e.RequireTable(name)
	if err != nil {
		return nil, err
	}
	return table.Clone(), CheckNoIndexTable(table)
}

// MayBeAbsent reports whether a DROP of something that does not exist succeeds.
func (e Env) MayBeAbsent(ifExists bool) bool {
	return ifExists || settings.DropIgnoreNonexistent.Get(e.Settings)
}

// ColumnNames lists the names of columns.
func ColumnNames(columns []catalog.Column) []string {
	return lists.Map(columns, func(column catalog.Column) string { return column.Name })
}

// SelectAll is the query that reads a table or a view. where may be nil.
func SelectAll(name catalog.TableName, where syntax.Expr) *syntax.Query {
	from := &syntax.Table{Name: syntax.Name{Database: name.Database, Name: name.Table}}
	return &syntax.Query{Body: &syntax.Select{Items: []syntax.SelectItem{{Expr: &syntax.Star{}}}, From: from, Where: where}}
}
