package hiveserver

import (
	"context"
	"slices"
	"strings"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// The columns of each answer are those of java.sql.DatabaseMetaData, with Hive's spellings: KEQ_SEQ and IS_AUTO_INCREMENT.
const (
	tablesHeader  = "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION"
	columnsHeader = `TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int BUFFER_LENGTH:tinyint
		DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int
		ORDINAL_POSITION:int IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:smallint IS_AUTO_INCREMENT`
	typesHeader = `TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:smallint CASE_SENSITIVE:boolean
		SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean LOCAL_TYPE_NAME
		MINIMUM_SCALE:smallint MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int`
	functionsHeader   = "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME"
	primaryKeysHeader = "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEQ_SEQ:int PK_NAME"
	foreignKeysHeader = `PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME
		KEQ_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int`
)

// Constants of java.sql.DatabaseMetaData.
const (
	noNulls, nullable        = 0, 1
	unsearchable, searchable = 0, 3
	noTable, returnsTable    = 1, 2
	noAction, notDeferrable  = 3, 7
)

func (h handler) GetCatalogs(ctx context.Context, req *hs2.TGetCatalogsReq) (*hs2.TGetCatalogsResp, error) {
	status, handle := h.list(ctx, req.SessionHandle, hs2.TOperationType_GET_CATALOGS, "TABLE_CAT", func(*listing) error {
		return nil // Hive has none
	})
	return &hs2.TGetCatalogsResp{Status: status, OperationHandle: handle}, nil
}

func (h handler) GetSchemas(ctx context.Context, req *hs2.TGetSchemasReq) (*hs2.TGetSchemasResp, error) {
	status, handle := h.list(ctx, req.SessionHandle, hs2.TOperationType_GET_SCHEMAS, "TABLE_SCHEM TABLE_CATALOG", func(l *listing) error {
		return l.eachDatabase(like(req.GetSchemaName()), func(name string) error {
			l.add(row{"TABLE_SCHEM": text(name), "TABLE_CATALOG": vector.StringValue("")})
			return nil
		})
	})
	return &hs2.TGetSchemasResp{Status: status, OperationHandle: handle}, nil
}

var tableTypes = []string{"TABLE", "VIEW", "MATERIALIZED_VIEW"}

func tableType(kind catalog.TableKind) string {
	if kind == catalog.View {
		return "VIEW"
	} else if slices.Contains(tableTypes, string(kind)) {
		return string(kind)
	}
	return "TABLE"
}

func (h handler) GetTableTypes(ctx context.Context, req *hs2.TGetTableTypesReq) (*hs2.TGetTableTypesResp, error) {
	status, handle := h.list(ctx, req.SessionHandle, hs2.TOperationType_GET_TABLE_TYPES, "TABLE_TYPE", func(l *listing) error {
		for _, name := range tableTypes {
			l.add(row{"TABLE_TYPE": text(name)})
		}
		return nil
	})
	return &hs2.TGetTableTypesResp{Status: status, OperationHandle: handle}, nil
}

func (h handler) GetTables(ctx context.Context, req *hs2.TGetTablesReq) (*hs2.TGetTablesResp, error) {
	status, handle := h.list(ctx, req.SessionHandle, hs2.TOperationType_GET_TABLES, tablesHeader, func(l *listing) error {
		return l.eachTable(like(req.GetSchemaName()), like(req.GetTableName()), func(t *catalog.Table) {
			isWanted := func(wanted string) bool {
				return strings.EqualFold(wanted, tableType(t.Kind)) || strings.EqualFold(wanted, string(t.Kind))
			}
			if len(req.TableTypes) == 0 || slices.ContainsFunc(req.TableTypes, isWanted) {
				l.add(row{
					"TABLE_CAT": vector.StringValue(""), "TABLE_SCHEM": text(t.Name.Database), "TABLE_NAME": text(t.Name.Table),
					"TABLE_TYPE": text(tableType(t.Kind)), "REMARKS": text(settings.Redact(t.Properties[catalog.CommentProperty])),
				})
			}
		})
	})
	return &hs2.TGetTablesResp{Status: status, OperationHandle: handle}, nil
}

func (h handler) GetColumns(ctx context.Context, req *hs2.TGetColumnsReq) (*hs2.TGetColumnsResp, error) {
	status, handle := h.list(ctx, req.SessionHandle, hs2.TOperationType_GET_COLUMNS, columnsHeader, func(l *listing) error {
		wanted := like(req.GetColumnName())
		return l.eachTable(like(req.GetSchemaName()), like(req.GetTableName()), func(t *catalog.Table) {
			for i, column := range t.AllColumns() {
				if wanted(column.Name) {
					l.add(columnRow(t, column, i+1))
				}
			}
		})
	})
	return &hs2.TGetColumnsResp{Status: status, OperationHandle: handle}, nil
}

func columnRow(t *catalog.Table, column catalog.Column, position int) row {
	wire := wireTypeOf(column.Type)
	r := row{
		"TABLE_SCHEM": text(t.Name.Database), "TABLE_NAME": text(t.Name.Table), "COLUMN_NAME": text(column.Name),
		"DATA_TYPE": number(wire.jdbc), "TYPE_NAME": text(typeName(column.Type)), "COLUMN_SIZE": number(wire.size),
		"DECIMAL_DIGITS": number(wire.decimal), "NUM_PREC_RADIX": number(radix(column.Type)), "REMARKS": text(settings.Redact(column.Comment)),
		"NULLABLE": number(nullable), "IS_NULLABLE": text("YES"), "ORDINAL_POSITION": number(position), "IS_AUTO_INCREMENT": text("NO"),
	}
	for _, constraint := range t.Constraints {
		switch {
		case !slices.Contains(constraint.Columns, column.Name):
		case constraint.Kind == catalog.PrimaryKey || constraint.Kind == catalog.NotNull:
			r["NULLABLE"], r["IS_NULLABLE"] = number(noNulls), text("NO")
		case constraint.Kind == catalog.Default:
			r["COLUMN_DEF"] = text(constraint.Expression)
		}
	}
	return r
}

func (h handler) GetTypeInfo(ctx context.Context, req *hs2.TGetTypeInfoReq) (*hs2.TGetTypeInfoResp, error) {
	status, handle := h.list(ctx, req.SessionHandle, hs2.TOperationType_GET_TYPE_INFO, typesHeader, func(l *listing) error {
		for kind, wire := range wireTypes {
			t, search := types.Type{Kind: types.Kind(kind)}, searchable
			if t.IsComplex() {
				search = unsearchable
			}
			l.add(row{
				"TYPE_NAME": text(strings.ToUpper(t.Kind.String())), "DATA_TYPE": number(wire.jdbc), "PRECISION": number(wire.size),
				"NULLABLE": number(nullable), "CASE_SENSITIVE": vector.BoolValue(t.IsText()), "SEARCHABLE": number(search),
				"UNSIGNED_ATTRIBUTE": vector.BoolValue(!t.IsNumeric()), "FIXED_PREC_SCALE": vector.BoolValue(false),
				"AUTO_INCREMENT": vector.BoolValue(false), "MINIMUM_SCALE": number(0),
				"MAXIMUM_SCALE": number(0), "NUM_PREC_RADIX": number(radix(t)),
			})
		}
		return nil
	})
	return &hs2.TGetTypeInfoResp{Status: status, OperationHandle: handle}, nil
}

func (h handler) GetFunctions(ctx context.Context, req *hs2.TGetFunctionsReq) (*hs2.TGetFunctionsResp, error) {
	status, handle := h.list(ctx, req.SessionHandle, hs2.TOperationType_GET_FUNCTIONS, functionsHeader, func(l *listing) error {
		wanted := like(req.FunctionName)
		all, err := l.session.Functions(l.ctx)
		for _, f := range all {
			kind := noTable
			if f.GivesRows {
				kind = returnsTable
			}
			if wanted(f.Name) {
				l.add(row{
					"FUNCTION_NAME": text(f.Name), "REMARKS": vector.StringValue(f.Doc),
					"FUNCTION_TYPE": number(kind), "SPECIFIC_NAME": text(f.Name),
				})
			}
		}
		return err
	})
	return &hs2.TGetFunctionsResp{Status: status, OperationHandle: handle}, nil
}

// eachKeyColumn visits each column of the constraints of a kind.
func eachKeyColumn(t *catalog.Table, kind catalog.ConstraintKind, visit func(key catalog.Constraint, i int)) {
	for _, constraint := range t.Constraints {
		for i := range constraint.Columns {
			if constraint.Kind == kind {
				visit(constraint, i)
			}
		}
	}
}

// Hive gives the two questions about keys the type of the one about functions.

func (h handler) GetPrimaryKeys(ctx context.Context, req *hs2.TGetPrimaryKeysReq) (*hs2.TGetPrimaryKeysResp, error) {
	status, handle := h.list(ctx, req.SessionHandle, hs2.TOperationType_GET_FUNCTIONS, primaryKeysHeader, func(l *listing) error {
		return l.eachTable(named(req.GetSchemaName()), named(req.GetTableName()), func(t *catalog.Table) {
			eachKeyColumn(t, catalog.PrimaryKey, func(key catalog.Constraint, i int) {
				l.add(row{
					"TABLE_SCHEM": text(t.Name.Database), "TABLE_NAME": text(t.Name.Table),
					"COLUMN_NAME": text(key.Columns[i]), "KEQ_SEQ": number(i + 1), "PK_NAME": text(key.Name),
				})
			})
		})
	})
	return &hs2.TGetPrimaryKeysResp{Status: status, OperationHandle: handle}, nil
}

func (h handler) GetCrossReference(ctx context.Context, req *hs2.TGetCrossReferenceReq) (*hs2.TGetCrossReferenceResp, error) {
	status, handle := h.list(ctx, req.SessionHandle, hs2.TOperationType_GET_FUNCTIONS, foreignKeysHeader, func(l *listing) error {
		return l.eachTable(named(req.GetForeignSchemaName()), named(req.GetForeignTableName()), func(t *catalog.Table) {
			eachKeyColumn(t, catalog.ForeignKey, func(key catalog.Constraint, i int) {
				if named(req.GetParentSchemaName())(key.Parent.Database) && named(req.GetParentTableName())(key.Parent.Table) {
					l.add(row{
						"PKTABLE_SCHEM": text(key.Parent.Database), "PKTABLE_NAME": text(key.Parent.Table),
						"PKCOLUMN_NAME": text(key.ParentColumns[i]),
						"FKTABLE_SCHEM": text(t.Name.Database), "FKTABLE_NAME": text(t.Name.Table), "FKCOLUMN_NAME": text(key.Columns[i]),
						"KEQ_SEQ": number(i + 1), "UPDATE_RULE": number(noAction), "DELETE_RULE": number(noAction),
						"FK_NAME": text(key.Name), "PK_NAME": text(l.primaryKeyName(key.Parent)), "DEFERRABILITY": number(notDeferrable),
					})
				}
			})
		})
	})
	return &hs2.TGetCrossReferenceResp{Status: status, OperationHandle: handle}, nil
}

// primaryKeyName is empty if the table has gone, or has no such key.
func (l *listing) primaryKeyName(table catalog.TableName) (name string) {
	if t, err := l.session.Table(l.ctx, table); err == nil {
		eachKeyColumn(t, catalog.PrimaryKey, func(key catalog.Constraint, _ int) { name = key.Name })
	}
	return name
}
