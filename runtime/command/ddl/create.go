package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/table"
	"github.com/hivesh/hivesh/runtime/table/kinds"
)

// ExternalProperty is "TRUE" in an external table.
const ExternalProperty = "EXTERNAL"

// CreateTable is CREATE TABLE.
func CreateTable(e command.Env, s *syntax.CreateTable) error {
	name := e.Qualify(s.Name)
	// IF NOT EXISTS must not wait for the table's readers.
	if existing, err := command.Found(e.Tx.TableOfKind(name, s.Temporary)); err != nil || (existing != nil && s.IfNotExists) {
		warnIfStale(e, s, existing)
		return err
	}
	if err := e.Tx.LockTables(name); err != nil {
		return err
	}
	existing, err := command.Found(e.Tx.TableOfKind(name, s.Temporary))
	if err != nil || (existing != nil && s.IfNotExists) {
		return err
	}
	table, err := define(e, s, declaredColumns(s.Schema.Columns), declaredColumns(s.PartitionedBy.Columns))
	if err != nil {
		return err
	}
	if existing != nil {
		return diag.Executionf("Table %s already exists", name)
	}
	if keeper := kinds.All.Keeper(table); keeper != nil {
		return keeper.Create(e.Tables, table)
	}
	if table.Kind == catalog.Managed && s.Location == nil {
		if err := CheckUnoccupied(e, table); err != nil {
			return err
		}
	}
	if s.Location != nil {
		askMatching(e, table, s.Pos)
	}
	if len(table.PartitionKeys) == 0 {
		if err := gatherFileStatistics(e, table.Location, table.Properties, table.Kind == catalog.Managed); err != nil {
			return err
		}
	}
	e.Tx.PutTable(table)
	e.Tx.MakeFolder(table.Location)
	return nil
}

// CreateAs binds CREATE TABLE … AS. The caller stages the plan's target with [warehouse.TableWrite.Create].
// It returns nil if the table exists and the statement says IF NOT EXISTS. As in Hive, a statement that is only to be
// explained may name a table that exists.
func CreateAs(e command.Env, s *syntax.CreateTable, onlyExplain bool) (*bind.Statement, error) {
	typedKeys := slices.ContainsFunc(s.PartitionedBy.Columns, func(c syntax.ColumnDef) bool { return c.Type.Kind != types.VoidKind })
	switch {
	case s.Like != nil || s.LikeFile != nil:
		return nil, command.Refuse("Create table command does not allow LIKE and AS-SELECT in the same command")
	case len(s.Schema.Columns) > 0:
		return nil, diag.Semanticf(diag.ColumnsWithQuery, diag.Pos{},
			"CREATE TABLE AS SELECT command cannot specify the list of columns for the target table")
	case typedKeys:
		return nil, diag.Semanticf(diag.PartitionsAndQuery, diag.Pos{},
			"CREATE-TABLE-AS-SELECT does not support partitioning in the target table").
			WithHint("Name the query's columns without types: PARTITIONED BY (%s).", s.PartitionedBy.Columns[0].Name.Name)
	}
	existing, err := command.Found(e.Tx.TableOfKind(e.Qualify(s.Name), s.Temporary))
	if err != nil || (existing != nil && s.IfNotExists) {
		warnIfStale(e, s, existing)
		return nil, err
	}
	if existing != nil && !onlyExplain {
		return nil, command.Refuse("Table already exists: %s", existing.Name)
	}
	bound, err := e.Binder().CreateAs(s.As, func(columns []catalog.Column) (*catalog.Table, error) { return defineAs(e, s, columns) })
	if err != nil {
		return nil, err
	}
	target := bound.Plan.Outputs[0].Target
	target.IfNotExists = s.IfNotExists // another shell may make the table while the query runs
	if s.Location == nil && !onlyExplain {
		if err := CheckUnoccupied(e, target.Table); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

// CheckUnoccupied refuses to make a table in a folder that another has, such as an external table that was renamed.
func CheckUnoccupied(e command.Env, table *catalog.Table) error {
	occupant, err := e.Tx.Occupant(table.Location, table.Name)
	if occupant != "" {
		return command.Refuse("Cannot create %s in %s, which %s reads", table.Name, table.Location, occupant).
			WithHint("Give one of the two another LOCATION.")
	}
	return err
}

func defineAs(e command.Env, s *syntax.CreateTable, selected []catalog.Column) (*catalog.Table, error) {
	var columns, keys []catalog.Column
	for _, column := range selected {
		if holdsVoid(column.Type) {
			return nil, diag.Semanticf(diag.VoidColumn, diag.Pos{},
				"CREATE-TABLE-AS-SELECT creates a VOID type, please use CAST to specify the type, near field: %s", column.Name)
		}
		columns = append(columns, catalog.Column{Name: strings.ToLower(column.Name), Type: column.Type})
	}
	for _, key := range s.PartitionedBy.Columns {
		at, err := command.FindColumn(columns, key.Name)
		if err != nil {
			return nil, err
		}
		keys = append(keys, columns[at])
		columns = slices.Delete(columns, at, at+1)
	}
	table, err := define(e, s, columns, keys)
	if err != nil || s.Location == nil {
		return table, err
	}
	files, err := storage.DataFiles(warehouse.Offline(e.Tx), table.Location)
	if len(files) > 0 {
		return nil, diag.Semanticf(diag.LocationNotEmpty, diag.Pos{},
			"CREATE-TABLE-AS-SELECT cannot create table with location to a non-empty directory: %s", table.Location)
	}
	return table, err
}

func holdsVoid(t types.Type) bool {
	return t.Equal(types.Void) || slices.ContainsFunc(t.Fields, func(f types.Field) bool { return holdsVoid(f.Type) })
}

// NewTable is the record of a table with no columns yet.
func NewTable(e command.Env, name catalog.TableName, kind catalog.TableKind) *catalog.Table {
	now := time.Now().Unix()
	return &catalog.Table{
		Name: name, Kind: kind, Owner: e.Tx.User(), Created: now,
		Properties: map[string]string{catalog.BucketingVersion: "2", catalog.LastDDLTime: strconv.FormatInt(now, 10)},
	}
}

// define builds and checks the record of a new table.
func define(e command.Env, s *syntax.CreateTable, columns, keys []catalog.Column) (table *catalog.Table, err error) {
	table = NewTable(e, e.Qualify(s.Name), catalog.Managed)
	if err := cmp.Or(bind.CheckJoined(e.Dialect(s.Name.Pos), s.Name), e.CheckNewName(table.Name, s.Name.Pos)); err != nil {
		return nil, err
	}
	table.Temporary, table.Columns, table.PartitionKeys = s.Temporary, columns, keys
	if table.Format, err = declaredFormat(e, s); err != nil {
		return nil, err
	}
	definition := newDefinition(s, table)
	if definition.Like, err = copyLike(e, s, table); err != nil {
		return nil, err
	}
	setTableProperties(e, s, table)
	if s.StoredBy != nil && kinds.All.Handler(s.StoredBy.Name) == nil {
		table.Properties[catalog.HandlerProperty] = s.StoredBy.Name
	}
	if s.Location != nil {
		table.Location, err = e.Resolve(*s.Location, false)
	} else {
		table.Location, err = e.Tx.TableLocation(table.Name, s.Temporary)
	}
	if err == nil && s.StoredBy == nil {
		err = e.ApplySerDe(&table.Storage, table.Properties)
	}
	if err == nil {
		err = checkDeclared(e, s, table)
	}
	if err == nil && s.Buckets != nil {
		err = setBuckets(&table.Storage, s.Buckets)
	}
	if err == nil && s.Skew != nil {
		err = setSkew(&table.Storage, s.Skew)
	}
	if err == nil {
		err = addConstraints(e, table, slices.Concat(s.Schema.Constraints, s.PartitionedBy.Constraints))
	}
	if err == nil {
		err = e.Tables.Define(definition)
	}
	if err == nil && s.PartitionSpec != nil && kinds.All.Keeper(table) == nil {
		err = command.Refuse("Partition transforms need a table that is STORED BY ICEBERG")
	}
	if err == nil && s.Location == nil && !s.Temporary {
		table.Location, err = managedLocation(e, table, table.Name, table.Location)
	}
	purgeByDefault(e, s, table)
	return table, cmp.Or(err, allowKind(e, s, table))
}

// checkDeclared lets a storage handler's table leave out its columns, which its metadata may have.
func checkDeclared(e command.Env, s *syntax.CreateTable, table *catalog.Table) error {
	if s.StoredBy != nil && len(table.Columns) == 0 && kinds.All.Handler(s.StoredBy.Name) != nil {
		return nil
	}
	return cmp.Or(CheckColumns(table), checkFields(e, s.Schema.Columns))
}

// declaredFormat leaves the format to a kind that STORED BY names.
func declaredFormat(e command.Env, s *syntax.CreateTable) (catalog.Format, error) {
	switch {
	case s.StoredBy == nil:
		return e.FormatOf(s.RowFormat, s.StoredAs, e.DefaultFormat(s.External))
	case kinds.All.Handler(s.StoredBy.Name) == nil:
		return e.HandlerFormat(s.StoredBy, s.RowFormat)
	}
	return catalog.Format{}, nil
}

func allowKind(e command.Env, s *syntax.CreateTable, table *catalog.Table) error {
	if kinds.All.Keeper(table) != nil { // which is Hive 4's in any release
		return nil
	}
	d := e.Dialect(s.Pos)
	return cmp.Or(d.AllowIf(s.Managed || s.Transactional, dialect.ManagedTable),
		bind.AllowTable(d, e.Settings, table),
		d.AllowIf(s.External && s.As != nil, dialect.ExternalAsSelect),
		d.AllowIf(s.Temporary && len(table.PartitionKeys) > 0, dialect.PartitionedTemporary))
}

func newDefinition(s *syntax.CreateTable, t *catalog.Table) table.Definition {
	return table.Definition{Table: t, Statement: s, Transactional: s.Transactional || s.Managed}
}

// managedLocation is where a table of some name lies, if its database keeps such tables apart, and else the usual folder.
func managedLocation(e command.Env, table *catalog.Table, name catalog.TableName, usual string) (string, error) {
	if can := kinds.Capabilities(table); can.ListedIn != "" || !can.Transactional && table.Kind != catalog.MaterializedView {
		return usual, nil
	}
	database, err := e.Tx.Database(name.Database)
	if err != nil || database.ManagedLocation == "" {
		return usual, err
	}
	return storage.Join(database.ManagedLocation, catalog.EscapePathName(name.Table)), nil
}

// purgeByDefault follows the settings that make new tables external ones that own their files.
func purgeByDefault(e command.Env, s *syntax.CreateTable, table *catalog.Table) {
	_, said := table.Properties[catalog.ExternalPurge]
	wanted := s.External && !said && settings.PurgeByDefault.Get(e.Settings) ||
		table.Kind == catalog.Managed && !s.Temporary && !kinds.Capabilities(table).Transactional && settings.CreateAsExternal.Get(e.Settings)
	if wanted && e.Dialect(s.Pos).Has(dialect.PurgesExternalFiles) {
		table.Kind, table.Properties[ExternalProperty], table.Properties[catalog.ExternalPurge] = catalog.External, "TRUE", "TRUE"
	}
}

func setTableProperties(e command.Env, s *syntax.CreateTable, table *catalog.Table) {
	for pair := range strings.SplitSeq(settings.DefaultTableProperties.Get(e.Settings), ",") {
		if key, value, ok := strings.Cut(pair, "="); ok {
			table.Properties[key] = value
		}
	}
	maps.Copy(table.Properties, s.Properties.Map())
	if s.Comment != "" {
		table.Properties[catalog.CommentProperty] = s.Comment
	}
	if s.External {
		table.Properties[ExternalProperty] = "TRUE"
	}
	FollowExternalProperty(table)
}

// FollowExternalProperty makes a table's kind agree with its properties, which in Hive have the last word.
func FollowExternalProperty(table *catalog.Table) {
	switch {
	case table.Kind == catalog.View:
	case table.Enabled(ExternalProperty):
		table.Kind = catalog.External
	default:
		table.Kind = catalog.Managed
	}
}

// copyLike takes the layout of the table after LIKE, and those of its properties that say how to read its files.
func copyLike(e command.Env, s *syntax.CreateTable, table *catalog.Table) (*catalog.Table, error) {
	if s.LikeFile != nil {
		return nil, copyLikeFile(e, s, table)
	}
	if s.Like == nil {
		return nil, nil
	}
	model, err := e.RequireTable(*s.Like)
	if err != nil {
		return nil, err
	}
	model = model.Clone()
	switch {
	case model.Kind == catalog.View || (s.StoredAs != nil && s.RowFormat != nil):
		model.Format = table.Format
	case s.StoredAs != nil: // the delimiters stay
		model.Format.Input, model.Format.Output, model.Format.SerDe = table.Format.Input, table.Format.Output, table.Format.SerDe
	case s.RowFormat != nil:
		model.Format.SerDe, model.Format.Properties = table.Format.SerDe, table.Format.Properties
	}
	table.Storage, table.PartitionKeys = model.Storage, model.PartitionKeys
	table.SkewedLocations = nil
	listed := strings.Split(settings.CreateLikeProperties.Get(e.Settings), ",")
	for key, value := range model.Properties {
		family, _, _ := strings.Cut(key, ".")
		named, ok := e.Formats.StoredAs(family, e.Settings)
		ofFormat := ok && named.SerDe == table.Format.SerDe
		if ofFormat || key == catalog.BucketingVersion || slices.Contains(listed, key) {
			table.Properties[key] = value
		}
	}
	return model, nil
}

// gatherFileStatistics records what lies at a location. With no files there, a managed table has a true row count.
func gatherFileStatistics(e command.Env, location string, properties map[string]string, managed bool) error {
	delete(properties, catalog.StatisticsAreTrue)
	if !settings.StatsAutogather.Get(e.Settings) {
		return nil
	}
	// As in Hive, only the folder itself is listed, which stays quick for the root of a large tree.
	entries, err := warehouse.Offline(e.Tx).List(location)
	if err != nil && !storage.Missing(err) {
		return err
	}
	entries = slices.DeleteFunc(entries, func(entry storage.Info) bool { return storage.Hidden(entry.Path) })
	if len(entries) == 0 && managed {
		warehouse.SetRowStatistics(properties, warehouse.Counts{})
	}
	files := slices.DeleteFunc(entries, func(entry storage.Info) bool { return entry.IsDir })
	warehouse.SetFileStatistics(properties, len(files), storage.TotalSize(files))
	return nil
}

// judgeKind lets the kinds of table judge one that is new or altered.
func judgeKind(e command.Env, before, after *catalog.Table, partitions ...*catalog.Partition) error {
	return e.Tables.Define(table.Definition{Before: before, Table: after, Partitions: partitions})
}

// copyLikeFile takes a file's columns and, unless the statement names another, its format.
func copyLikeFile(e command.Env, s *syntax.CreateTable, table *catalog.Table) error {
	file := &syntax.File{Path: s.LikeFile.Path, Options: s.LikeFile.Options}
	if s.LikeFile.Format != "" {
		file.Options = append(syntax.Properties{{Key: "format", Value: s.LikeFile.Format}}, file.Options...)
	}
	model, _, err := e.FileTable(file)
	if err != nil {
		return err
	}
	if len(table.PartitionKeys) == 0 {
		table.PartitionKeys = model.PartitionKeys
	}
	for _, column := range model.Columns {
		if catalog.ColumnIndex(table.PartitionKeys, column.Name) < 0 {
			table.Columns = append(table.Columns, column)
		}
	}
	if s.StoredAs == nil && s.RowFormat == nil {
		table.Format = model.Format
	}
	return nil
}
