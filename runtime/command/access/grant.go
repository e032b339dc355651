// Package access records and shows privileges and roles, so that a deployment script runs to its end.
//
// Nothing enforces them. A grant lies in the record of its table or database, and so is renamed, dropped and restored
// with that. Roles, and privileges on no object, lie in the default database's.
package access

import (
	"slices"
	"strconv"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
)

const roleKind = "ROLE"

func principalOf(p syntax.Principal) catalog.Principal {
	if p.Kind == roleKind {
		return catalog.Principal{Kind: roleKind, Name: p.Name.Lower()}
	}
	return catalog.Principal{Kind: string(p.Kind), Name: p.Name.Name}
}

// edit is a GRANT or a REVOKE, of privileges or of roles.
type edit struct {
	roles, revoke, onlyOption, withOption bool
	principals                            []syntax.Principal
	pos                                   diag.Pos
}

// apply returns the grants that are held once each principal has been given, or has lost, each of some things.
func (d edit) apply(e command.Env, held, things []catalog.Grant) ([]catalog.Grant, error) {
	if d.revoke && d.withOption {
		return nil, diag.Parsef(d.pos, "REVOKE takes no WITH … OPTION")
	}
	held = slices.Clone(held)
	for _, principal := range d.principals {
		if principal.Kind == roleKind {
			if err := allowRole(e, principal.Name); err != nil {
				return nil, err
			}
		}
		for _, grant := range things {
			grant.To, grant.Option, grant.Grantor, grant.Time = principalOf(principal), d.withOption, e.Tx.User(), time.Now().Unix()
			at := slices.IndexFunc(held, grant.Same)
			idle := at >= 0 && !d.revoke || at < 0 && d.revoke && !d.roles
			if err := e.Dialect(d.pos).AllowIf(idle, dialect.RepeatedGrant); err != nil {
				return nil, err
			}
			switch {
			case at < 0 && !d.revoke:
				held = append(held, grant)
			case at < 0:
			case !d.revoke:
				held[at].Option = held[at].Option || d.withOption
			case d.onlyOption:
				held[at].Option = false
			default:
				held = slices.Delete(held, at, at+1)
			}
		}
	}
	tellUnenforced(e)
	return held, nil
}

func tellUnenforced(e command.Env) {
	if state := e.Session.Access(); !state.Told && !e.Rehearsing {
		state.Told = true
		e.Hint("Privileges and roles are recorded for SHOW GRANT, and are not enforced.")
	}
}

// Grant is GRANT or REVOKE of privileges.
func Grant(e command.Env, s *syntax.Grant) error {
	d := edit{revoke: s.Revoke, onlyOption: s.OnlyOption, withOption: s.WithOption, principals: s.Principals, pos: s.Pos}
	if err := checkSecurable(s.On); err != nil {
		return err
	}
	if s.On != nil && s.On.Table.Name != "" {
		return grantOnTable(e, s, d)
	}
	things, err := privileges(s, nil, "")
	if err != nil {
		return err
	}
	name := syntax.Ident{Name: catalog.DefaultDatabase}
	if s.On != nil {
		name = s.On.Database
	}
	database, err := e.LockedDatabase(name)
	if err != nil {
		return err
	}
	held := &database.Grants
	if s.On == nil {
		held = &database.Access.Privileges
	}
	*held, err = d.apply(e, *held, things)
	e.Tx.PutDatabase(database)
	return err
}

func checkSecurable(on *syntax.Securable) error {
	if on != nil && on.Other != "" {
		return command.Refuse("Hive authorization does not support the URI or SERVER objects")
	}
	return nil
}

func grantOnTable(e command.Env, s *syntax.Grant, d edit) error {
	if len(s.On.Columns) > 0 {
		return diag.Parsef(s.On.Columns[0].Pos, "the columns of a privilege come before ON, as in GRANT SELECT (a, b) ON t")
	}
	table, err := e.LockedTable(s.On.Table)
	if err != nil {
		return err
	}
	partition, err := partitionName(e, table, s.On.Partition)
	if err != nil {
		return err
	}
	things, err := privileges(s, table, partition)
	if err == nil {
		table.Grants, err = d.apply(e, table.Grants, things)
	}
	e.Tx.PutTable(table)
	return err
}

// partitionName is empty if there is no clause.
func partitionName(e command.Env, table *catalog.Table, clause syntax.PartitionSpec) (string, error) {
	if len(clause) == 0 {
		return "", nil
	}
	values, err := e.FullValues(table, clause)
	if err != nil {
		return "", err
	}
	return catalog.PartitionName(table.PartitionKeys, values), nil
}

// privileges lists what a statement grants, with one entry for each column. The table is nil if it names none.
func privileges(s *syntax.Grant, table *catalog.Table, partition string) (all []catalog.Grant, _ error) {
	for _, privilege := range s.Privileges {
		columns := syntax.Lowered(privilege.Columns)
		switch {
		case len(columns) == 0:
			columns = []string{""}
		case table == nil:
			return nil, diag.Semanticf(0, privilege.Columns[0].Pos, "A privilege on columns needs ON TABLE")
		case !s.Revoke: // a column may have been dropped since
			if err := command.RequireColumns(table.AllColumns(), privilege.Columns); err != nil {
				return nil, err
			}
		}
		names := []string{string(privilege.Name)}
		if privilege.Name == "ALL" {
			names = []string{"DELETE", "INSERT", "SELECT", "UPDATE"}
		}
		for _, name := range names {
			all = append(all, lists.Map(columns, func(c string) catalog.Grant { return catalog.Grant{Of: name, Partition: partition, Column: c} })...)
		}
	}
	return all, nil
}

// milliseconds is Hive's spelling of a grant's time.
func milliseconds(g catalog.Grant) string { return strconv.FormatInt(g.Time*1000, 10) }
