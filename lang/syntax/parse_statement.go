package syntax

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/diag"
)

// rule chooses a parser by the words that come first. In words, A|B is a choice and A? is optional.
type rule[T any] struct {
	words string
	parse func(*parser) T
}

// choose runs the first rule whose words come next, or fails where the best of them stopped matching.
func choose[T any](p *parser, what string, rules []rule[T]) T {
	furthest, expected := 0, []string(nil)
	for _, r := range rules {
		n, matched := 0, true
		for word := range strings.SplitSeq(r.words, " ") {
			word, optional := strings.CutSuffix(word, "?")
			choices := strings.Split(word, "|")
			if isAny(p.ahead(n), choices...) {
				n++
				continue
			}
			if n > furthest {
				furthest, expected = n, nil
			}
			if n == furthest {
				expected = append(expected, choices...)
			}
			matched = optional
			if !matched {
				break
			}
		}
		if matched {
			return r.parse(p)
		}
	}
	for range furthest {
		p.Next()
	}
	slices.Sort(expected)
	expected = slices.Compact(expected)
	if furthest > 0 {
		what = oneOf(expected)
	}
	p.unexpected(what, expected...)
	panic("unreachable")
}

// tagged parses a statement by its struct tags.
func tagged[T any, S interface {
	*T
	Statement
}](p *parser) Statement {
	return S(production[T](p))
}

func parseStatement(p *parser) Statement {
	pos := p.pos()
	statement := choose(p, "a statement", []rule[Statement]{
		{"SELECT|FROM|WITH|INSERT|VALUES|(", (*parser).queryOrInsert},
		{"CREATE", parseCreate},
		{"DROP", parseDrop},
		{"SHOW", parseShow},
		{"ALTER TABLE", tagged[AlterTable]},
		{"ALTER MATERIALIZED? VIEW", tagged[AlterTable]},
		{"ALTER DATABASE|SCHEMA", tagged[AlterDatabase]},
		{"ALTER INDEX", tagged[AlterIndex]},
		{"DESCRIBE|DESC DATABASE|SCHEMA", tagged[DescribeDatabase]},
		{"DESCRIBE|DESC FUNCTION", tagged[DescribeFunction]},
		{"DESCRIBE|DESC", tagged[Describe]},
		{"SUMMARIZE", parseSummarize},
		{"USE", tagged[Use]},
		{"LOAD", tagged[Load]},
		{"EXPLAIN", parseExplain},
		{"PREPARE", parsePrepare},
		{"EXECUTE", tagged[Execute]},
		{"UPDATE", tagged[Update]},
		{"DELETE", tagged[Delete]},
		{"MERGE", parseMerge},
		{"TRUNCATE", tagged[Truncate]},
		{"OPTIMIZE TABLE", (*parser).optimize},
		{"ANALYZE", tagged[Analyze]},
		{"MSCK", tagged[Repair]},
		{"EXPORT", tagged[Export]},
		{"IMPORT", tagged[Import]},
		{"RESTORE", tagged[Restore]},
		{"LOCK", tagged[Lock]},
		{"UNLOCK", tagged[Unlock]},
		{"RELOAD", tagged[ReloadFunctions]},
		{"ABORT", tagged[AbortTransactions]},
		{"GRANT|REVOKE GRANT|ALL|ALTER|CREATE|DELETE|DROP|INSERT|LOCK|SELECT|SHOW_DATABASE|UPDATE", tagged[Grant]},
		{"GRANT|REVOKE", tagged[GrantRoles]},
		{"SET ROLE", tagged[SetRole]},
		{"COMMIT|ROLLBACK|REPL", unsupported(1)},
		{"START TRANSACTION", unsupported(2)},
		{"SET AUTOCOMMIT", unsupported(2)},
		{"KILL QUERY", unsupported(2)},
		{"ALTER RESOURCE|TRIGGER|POOL", unsupported(2)},
	})
	statement.place(pos)
	return statement
}

func parseCreate(p *parser) Statement {
	return choose(p, "", []rule[Statement]{
		{"CREATE TEMPORARY? TRANSACTIONAL? EXTERNAL|MANAGED? TABLE", tagged[CreateTable]},
		{"CREATE DATABASE|SCHEMA", tagged[CreateDatabase]},
		{"CREATE OR? REPLACE? VIEW", tagged[CreateView]},
		{"CREATE MATERIALIZED VIEW", tagged[CreateMaterializedView]},
		{"CREATE OR? REPLACE? TEMPORARY? AGGREGATE? FUNCTION", tagged[CreateFunction]},
		{"CREATE TEMPORARY MACRO", tagged[CreateMacro]},
		{"CREATE INDEX", tagged[CreateIndex]},
		{"CREATE ROLE", tagged[CreateRole]},
		{"CREATE RESOURCE|TRIGGER|POOL", unsupported(2)},
	})
}

func parseDrop(p *parser) Statement {
	return choose(p, "", []rule[Statement]{
		{"DROP TABLE", tagged[DropTable]},
		{"DROP DATABASE|SCHEMA", tagged[DropDatabase]},
		{"DROP MATERIALIZED? VIEW", tagged[DropView]},
		{"DROP TEMPORARY? FUNCTION", tagged[DropFunction]},
		{"DROP TEMPORARY MACRO", tagged[DropMacro]},
		{"DROP INDEX", tagged[DropIndex]},
		{"DROP ROLE", tagged[DropRole]},
		{"DROP RESOURCE|TRIGGER|POOL", unsupported(2)},
	})
}

func parseShow(p *parser) Statement {
	return choose(p, "", []rule[Statement]{
		{"SHOW EXTENDED? TABLES", tagged[ShowTables]},
		{"SHOW MATERIALIZED? VIEWS", tagged[ShowTables]},
		{"SHOW DATABASES|SCHEMAS", tagged[ShowDatabases]},
		{"SHOW TABLE EXTENDED", tagged[ShowTableExtended]},
		{"SHOW SORTED? COLUMNS", tagged[ShowColumns]},
		{"SHOW PARTITIONS", tagged[ShowPartitions]},
		{"SHOW TBLPROPERTIES", tagged[ShowProperties]},
		{"SHOW CREATE TABLE|VIEW", tagged[ShowCreateTable]},
		{"SHOW CREATE DATABASE|SCHEMA", tagged[ShowCreateDatabase]},
		{"SHOW FUNCTIONS", tagged[ShowFunctions]},
		{"SHOW FORMATTED? INDEX|INDEXES", tagged[ShowIndexes]},
		{"SHOW LOCKS", tagged[ShowLocks]},
		{"SHOW TRANSACTIONS", tagged[ShowTransactions]},
		{"SHOW COMPACTIONS", tagged[ShowCompactions]},
		{"SHOW TRASH", tagged[ShowTrash]},
		{"SHOW CONF", tagged[ShowConf]},
		{"SHOW GRANT", tagged[ShowGrant]},
		{"SHOW ROLE GRANT", tagged[ShowRoleGrant]},
		{"SHOW CURRENT? ROLES", tagged[ShowRoles]},
		{"SHOW PRINCIPALS", tagged[ShowPrincipals]},
		{"SHOW RESOURCE", unsupported(2)},
	})
}

// unsupported names a statement by its first words and skips the rest.
func unsupported(words int) func(*parser) Statement {
	return func(p *parser) Statement {
		var feature []string
		for t := p.Next(); !t.EOF(); t = p.Next() {
			if len(feature) < words {
				feature = append(feature, strings.ToUpper(t.Value))
			}
		}
		return &Unsupported{Feature: strings.Join(feature, " ")}
	}
}

func parseExplain(p *parser) Statement {
	if p.Cursor() > 0 {
		fail(diag.Parsef(p.pos(), "EXPLAIN cannot explain another EXPLAIN"))
	}
	return production[Explain](p)
}

func parseMerge(p *parser) Statement {
	merge := production[Merge](p)
	for _, clause := range merge.Clauses {
		if clause.NotMatched != (clause.Values != nil) {
			fail(diag.Parsef(merge.Table.Pos, "in a MERGE, WHEN MATCHED takes UPDATE or DELETE, and WHEN NOT MATCHED takes INSERT"))
		}
		for i, value := range clause.Values {
			clause.Values[i] = orDefault(value)
		}
	}
	return merge
}

// taggedAction parses an alteration by its struct tags.
func taggedAction[T any, A interface {
	*T
	Alteration
}](p *parser) Alteration {
	return A(production[T](p))
}

func parseAlteration(p *parser) Alteration {
	return choose(p, "a change such as ADD, DROP, CHANGE, RENAME or SET", []rule[Alteration]{
		{"ADD|REPLACE COLUMNS", taggedAction[AddColumns]},
		{"ADD IF|PARTITION", taggedAction[AddPartitions]},
		{"ADD CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK", taggedAction[AddConstraint]},
		{"DROP IF|PARTITION", parseDropPartitions},
		{"DROP CONSTRAINT", taggedAction[DropConstraint]},
		{"SET PARTITION SPEC", taggedAction[SetPartitionSpec]},
		{"CREATE OR? REPLACE? BRANCH|TAG", taggedAction[CreateRef]},
		{"DROP BRANCH|TAG", taggedAction[DropRef]},
		{"EXECUTE", (*parser).procedure},
		{"CONVERT TO", taggedAction[Convert]},
		{"CHANGE", parseChangeColumn},
		{"RENAME TO PARTITION", taggedAction[RenamePartition]},
		{"RENAME TO", taggedAction[Rename]},
		{"SET TBLPROPERTIES", taggedAction[SetProperties]},
		{"UNSET TBLPROPERTIES|SERDEPROPERTIES", taggedAction[UnsetProperties]},
		{"SET SERDE|SERDEPROPERTIES", taggedAction[SetSerDe]},
		{"SET FILEFORMAT", taggedAction[SetFileFormat]},
		{"SET LOCATION", taggedAction[SetLocation]},
		{"SET OWNER", taggedAction[SetOwner]},
		{"SET SKEWED", taggedAction[SetSkewedLocations]},
		{"UPDATE COLUMNS", taggedAction[UpdateColumns]},
		{"UPDATE STATISTICS", taggedAction[UpdateStatistics]},
		{"PARTITION COLUMN", taggedAction[ChangePartitionColumn]},
		{"EXCHANGE", taggedAction[ExchangePartition]},
		{"RECOVER", taggedAction[RecoverPartitions]},
		{"TOUCH", parseTouch},
		{"ARCHIVE|UNARCHIVE", parseArchive},
		{"CLUSTERED|INTO", taggedAction[SetBuckets]},
		{"NOT CLUSTERED|SORTED", taggedAction[SetBuckets]},
		{"SKEWED", taggedAction[SetSkew]},
		{"NOT SKEWED|STORED", taggedAction[SetSkew]},
		{"CONCATENATE", taggedAction[Concatenate]},
		{"COMPACT", taggedAction[Compact]},
		{"AS|SELECT|WITH", taggedAction[ReplaceQuery]},
		{"REBUILD", taggedAction[Rebuild]},
		{"ENABLE|DISABLE REWRITE", taggedAction[SetRewrite]},
	})
}
