package dialect

// The defaults of settings.
var (
	AllPartitionKeysDynamic = &Behaviour{
		"An INSERT may take every partition key from its rows, unless hive.exec.dynamic.partition.mode is strict.",
		"Set hive.exec.dynamic.partition.mode in the script.", onlyHive4,
	}
	ORCColumnsByPosition = &Behaviour{
		"An ORC file's columns are matched by position, unless orc.force.positional.evolution is false.",
		"Give the table the property 'orc.force.positional.evolution'='false'.", onlyHive4,
	}
	UnmarkedORCIsJulian = &Behaviour{
		"An ORC file that names no calendar has the Julian before 1582, even if Hive 3.1 wrote it.",
		"Set orc.proleptic.gregorian.default=true.", onlyHive4,
	}
	RetunedPlans = &Behaviour{
		"Some settings that shape a plan, and change no row, have other defaults.",
		"Set them in the script.", onlyHive4,
	}
)

// Definitions.
var (
	PurgesExternalFiles = &Behaviour{
		"Dropping an external table or partition removes its files if external.table.purge is true.",
		"To keep the files, unset the property.", onlyHive4,
	}
	PunctuationInNames = &Behaviour{
		"The name of a table or a database may hold spaces and punctuation.",
		"Nothing needs to change.", onlyHive4,
	}
	SplitsQuotedName = &Behaviour{
		"`db.t` in one pair of backticks is the table t of db.",
		"Write `db`.`t`.", onlyHive3,
	}
	RefusesRepeatedFields = &Behaviour{
		"A column's STRUCT may not have two fields of one name.",
		"Rename one of them.", onlyHive4,
	}
	DefaultCallsAnything = &Behaviour{
		"A column's DEFAULT may call any function.",
		"Nothing needs to change.", onlyHive4,
	}
)

// Columns that are read as another type than they were written with.
var (
	ORCConvertsThroughText = &Behaviour{
		"A FLOAT in an ORC file keeps its digits as a DOUBLE, a DECIMAL or text, and BINARY keeps its bytes as text.",
		"Rewrite the table with a CAST.", onlyHive3,
	}
	ORCConvertsInLocalZone = &Behaviour{
		"An ORC column that changes to or from TIMESTAMP is shifted by the local zone, and an integer counts milliseconds.",
		"Rewrite the table with a CAST.", onlyHive3,
	}
	ConvertedDecimalPadded = &Behaviour{
		"A partition's DECIMAL that is read as text has all of its places.",
		"Rewrite the partitions with a CAST.", onlyHive4,
	}
	ParquetNeedsWhole = &Behaviour{
		"A Parquet DECIMAL that has a fraction is NULL in a column of integers.",
		"Keep the column a DECIMAL, and CAST it in queries.", onlyHive4,
	}
	CopiesValuesAsPrinted = &Behaviour{
		"CREATE TABLE … AS, with a serde that has only text, spells a BOOLEAN in small letters, and a DECIMAL with no trailing zeros.",
		"CAST it to STRING.", onlyHive4,
	}
)

// What SHOW and DESCRIBE print.
var (
	ShowTakesLikePatterns = &Behaviour{
		"In a pattern of SHOW, the wildcards are % and _, and no longer * and |.",
		"Write % for *, and one statement for each choice.", onlyHive4,
	}
	ShowDescribesMaterialized = &Behaviour{
		"SHOW MATERIALIZED VIEWS has a heading and three more columns.",
		"Skip the first row, and read the first column.", onlyHive4,
	}
	ShowQuotesNamesApart = &Behaviour{
		"SHOW CREATE TABLE writes `db`.`t`, and not `db.t`.",
		"Let what reads it take both.", onlyHive4,
	}
	ShowSortsColumns = &Behaviour{
		"SHOW COLUMNS sorts the names, as SHOW SORTED COLUMNS does.",
		"Write SHOW SORTED COLUMNS.", onlyHive3,
	}
	ShowNamesProperty = &Behaviour{
		"SHOW TBLPROPERTIES of one property prints its name before its value.",
		"Read the second column.", onlyHive4,
	}
	DescribesManagedPlace = &Behaviour{
		"DESCRIBE DATABASE has a column for the managed location, before the owner.",
		"Read the owner one column later.", onlyHive4,
	}
)

// Refusals of Hive 4 that its dialect follows even if it is not portable. Each is also an [Extension], which reports it.
var (
	RefusesRewriteOfPlainTable = &Behaviour{"Only a materialized view of transactional tables may enable rewriting.", RewriteOfPlainTable.Instead, onlyHive4}
	HidesFarQueries            = &Behaviour{"A subquery does not see the columns of a query two levels out.", DeepCorrelation.Instead, onlyHive4}
)

// Statements that a release lacks.
var (
	PartitionedTemporary  = &Extension{"partitioned temporary tables", "Make the keys ordinary columns, or the table a lasting one.", onlyHive4}
	ExternalAsSelect      = &Extension{"CREATE EXTERNAL TABLE … AS", "Create the table, and then INSERT into it.", onlyHive4}
	ManagedTable          = &Extension{"CREATE MANAGED or TRANSACTIONAL TABLE", "Add TBLPROPERTIES ('transactional'='true').", onlyHive4}
	ManagedLocation       = &Extension{"MANAGEDLOCATION", "Use LOCATION.", onlyHive4}
	TruncateExternal      = &Extension{"TRUNCATE of an external table", "Use INSERT OVERWRITE with no rows.", onlyHive4}
	ArrangedMaterialized  = &Extension{"partitioned, clustered or sorted materialized views", "Leave the clause out.", onlyHive4}
	ShowPartitionsClauses = &Extension{"WHERE, ORDER BY or LIMIT in SHOW PARTITIONS", "Use a PARTITION clause, or SELECT DISTINCT of the keys.", onlyHive4}
	ShowTableTypes        = &Extension{"EXTENDED or WHERE in SHOW TABLES", "Use SHOW VIEWS or DESCRIBE FORMATTED.", onlyHive4}
	ShowSortedColumns     = &Extension{"SHOW SORTED COLUMNS", "Leave SORTED out.", onlyHive4}
	PartitionPatterns     = &Extension{"LIKE in a PARTITION clause", "Compare the key with < and >.", onlyHive4}
	RepairFilter          = &Extension{"a filter after PARTITIONS in MSCK", "Repair the whole table.", onlyHive4}
	ConvertToAcid         = &Extension{"CONVERT TO ACID", "Set the properties 'EXTERNAL'='FALSE' and 'transactional'='true'.", onlyHive4}
	CompactionOptions     = &Extension{"'rebalance' or POOL in COMPACT", "Write COMPACT 'major'.", onlyHive4}
	CompactionsFilter     = &Extension{"filters in SHOW COMPACTIONS", "Leave them out.", onlyHive4}
	RecoverPartitions     = &Extension{"RECOVER PARTITIONS", "Use MSCK REPAIR TABLE.", releases{}}
	UnknownRole           = &Extension{"roles that were never created", "First run CREATE ROLE.", releases{}}
	RepeatedGrant         = &Extension{"GRANT of what is held, or REVOKE of what is not", "Look at SHOW GRANT first.", releases{}}
)
