// Package commands lists the statements. It is the one place that asks which statement a tree is.
package commands

import (
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/bind"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/command/access"
	"github.com/hivesh/hivesh/runtime/command/ddl"
	"github.com/hivesh/hivesh/runtime/command/maintain"
	"github.com/hivesh/hivesh/runtime/command/query"
	"github.com/hivesh/hivesh/runtime/command/show"
	"github.com/hivesh/hivesh/runtime/command/transfer"
)

// For returns the command of a statement.
func For(tree syntax.Statement) command.Command {
	switch s := tree.(type) {
	case *syntax.Query:
		return query.Of(s, bind.Env.Query)
	case *syntax.Insert:
		return query.Of(s, bind.Env.Insert)
	case *syntax.Update:
		return query.Of(s, bind.Env.Update)
	case *syntax.Delete:
		return query.Of(s, bind.Env.Delete)
	case *syntax.Merge:
		return query.Of(s, bind.Env.Merge)
	case *syntax.Summarize:
		return query.Of(s, bind.Env.Summarize)
	case *syntax.Prepare:
		return command.Act(s, func(e command.Env, s *syntax.Prepare) error { return e.Binder().Prepare(s) })
	case *syntax.Execute:
		return query.Of(s, bind.Env.Execute)
	case *syntax.Explain:
		return query.Explain(s, For(s.Statement))

	case *syntax.Use:
		return command.Act(s, ddl.Use)
	case *syntax.CreateDatabase:
		return command.Change(s, ddl.CreateDatabase)
	case *syntax.AlterDatabase:
		return command.Change(s, ddl.AlterDatabase)
	case *syntax.DropDatabase:
		return command.Change(s, ddl.DropDatabase)
	case *syntax.CreateTable:
		return createTable(s)
	case *syntax.AlterTable:
		return alterTable(s)
	case *syntax.CreateMaterializedView:
		return query.Defining(s, ddl.CreateMaterialized)
	case *syntax.DropTable:
		return command.Change(s, ddl.DropTable)
	case *syntax.Truncate:
		return command.Change(s, ddl.Truncate)
	case *syntax.CreateView:
		return command.Change(s, ddl.CreateView)
	case *syntax.DropView:
		return command.Change(s, ddl.DropView)
	case *syntax.CreateIndex:
		return command.Change(s, ddl.CreateIndex)
	case *syntax.DropIndex:
		return command.Change(s, ddl.DropIndex)
	case *syntax.AlterIndex:
		return alterIndex(s)
	case *syntax.CreateFunction:
		return command.Act(s, ddl.CreateFunction)
	case *syntax.DropFunction:
		return command.Act(s, ddl.DropFunction)
	case *syntax.CreateMacro:
		return command.Act(s, ddl.CreateMacro)
	case *syntax.DropMacro:
		return command.Act(s, ddl.DropMacro)
	case *syntax.Lock:
		return command.Act(s, ddl.Lock)
	case *syntax.Unlock:
		return command.Act(s, ddl.Unlock)
	case *syntax.ReloadFunctions:
		return command.Act(s, func(command.Env, *syntax.ReloadFunctions) error { return nil }) // each statement reads the metastore
	case *syntax.AbortTransactions:
		return command.Act(s, show.AbortTransactions)

	case *syntax.ShowDatabases:
		return command.Show(s, command.Padded, show.Databases)
	case *syntax.ShowTables:
		return command.Show(s, command.Padded, show.Tables)
	case *syntax.ShowColumns:
		return command.Show(s, command.Padded, show.Columns)
	case *syntax.ShowPartitions:
		return command.Show(s, command.Padded, show.Partitions)
	case *syntax.ShowProperties:
		return command.Show(s, command.Padded, show.Properties)
	case *syntax.ShowIndexes:
		return command.Show(s, command.Padded, show.Indexes)
	case *syntax.ShowFunctions:
		return command.Show(s, command.Padded, show.Functions)
	case *syntax.ShowLocks:
		return command.Show(s, command.Padded, show.Locks)
	case *syntax.ShowTransactions:
		return command.Show(s, command.Padded, show.Transactions)
	case *syntax.ShowCompactions:
		return command.Show(s, command.Padded, show.Compactions)
	case *syntax.ShowTrash:
		return command.Show(s, command.Padded, show.Trash)
	case *syntax.ShowCreateTable:
		return command.Show(s, command.Report, show.CreateTable)
	case *syntax.ShowCreateDatabase:
		return command.Show(s, command.Report, show.CreateDatabase)
	case *syntax.ShowTableExtended:
		return command.Show(s, command.Report, show.TableExtended)
	case *syntax.ShowConf:
		return command.Show(s, command.Table, show.Conf)
	case *syntax.Describe:
		return describe(s)
	case *syntax.DescribeDatabase:
		return command.Show(s, command.Padded, show.DescribeDatabase)
	case *syntax.DescribeFunction:
		return command.Show(s, command.Report, show.DescribeFunction)

	case *syntax.Grant:
		return command.Change(s, access.Grant)
	case *syntax.GrantRoles:
		return command.Change(s, access.GrantRoles)
	case *syntax.CreateRole:
		return command.Change(s, access.CreateRole)
	case *syntax.DropRole:
		return command.Change(s, access.DropRole)
	case *syntax.SetRole:
		return command.Act(s, access.SetRole)
	case *syntax.ShowGrant:
		return command.Show(s, command.Table, access.ShowGrant)
	case *syntax.ShowRoles:
		return command.Show(s, command.Table, access.ShowRoles)
	case *syntax.ShowRoleGrant:
		return command.Show(s, command.Table, access.ShowRoleGrant)
	case *syntax.ShowPrincipals:
		return command.Show(s, command.Table, access.ShowPrincipals)

	case *syntax.Load:
		return command.Change(s, transfer.Load)
	case *syntax.Export:
		return command.Change(s, transfer.Export)
	case *syntax.Import:
		return command.Change(s, transfer.Import)
	case *syntax.Restore:
		return command.Change(s, transfer.Restore)

	case *syntax.Analyze:
		return command.Change(s, maintain.Analyze)
	case *syntax.Repair:
		return command.Show(s, command.Padded, maintain.Repair)

	case *syntax.Unsupported:
		return unsupported{diag.Semanticf(0, s.Position(), "%s is not supported", s.Feature)}
	}
	return unsupported{diag.Semanticf(0, tree.Position(), "this statement is not supported")}
}

func createTable(s *syntax.CreateTable) command.Command {
	if s.As != nil {
		return query.Defining(s, ddl.CreateAs)
	}
	return command.Change(s, ddl.CreateTable)
}

func alterTable(s *syntax.AlterTable) command.Command {
	switch s.Action.(type) {
	case *syntax.Rebuild:
		return query.Defining(s, ddl.RebuildMaterialized)
	case *syntax.RecoverPartitions:
		return command.Show(s, command.Padded, maintain.RecoverPartitions)
	case *syntax.Compact, *syntax.Concatenate:
		return command.Act(s, maintain.Compact)
	}
	return command.Change(s, ddl.AlterTable)
}

func alterIndex(s *syntax.AlterIndex) command.Command {
	if s.Rebuild {
		return command.Act(s, maintain.RebuildIndex)
	}
	return command.Change(s, ddl.SetIndexProperties)
}

func describe(s *syntax.Describe) command.Command {
	if s.Formatted || s.Extended {
		return command.Show(s, command.Report, show.Describe)
	}
	return command.Show(s, command.Padded, show.Describe)
}

// unsupported is a command that fails whatever is asked of it.
type unsupported struct{ err error }

func (u unsupported) Run(command.Env) error                                  { return u.err }
func (u unsupported) Rehearse(command.Env) error                             { return u.err }
func (u unsupported) Explain(command.Env, *syntax.Explain) ([]string, error) { return nil, u.err }
