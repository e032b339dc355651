package access

import (
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/command/infoschema"
)

// publicRole is everyone's.
const publicRole = "public"

// builtInRoles exist in every metastore.
var builtInRoles = []string{"admin", publicRole}

// recorded returns what is granted apart from any object, with the built-in roles.
func recorded(e command.Env) (catalog.Access, error) {
	database, err := e.Tx.Database(catalog.DefaultDatabase)
	if err != nil {
		return catalog.Access{}, err
	}
	access := database.Access
	access.Roles = slices.Sorted(slices.Values(slices.Concat(access.Roles, builtInRoles)))
	return access, nil
}

// allowRole passes a role that was not created here, since a script takes the cluster's for granted.
func allowRole(e command.Env, name syntax.Ident) error {
	access, err := recorded(e)
	if err != nil || slices.Contains(access.Roles, name.Lower()) {
		return err
	}
	return e.Dialect(name.Pos).Allow(dialect.UnknownRole)
}

func lockedHolder(e command.Env) (*catalog.Database, error) {
	return e.LockedDatabase(syntax.Ident{Name: catalog.DefaultDatabase})
}

// CreateRole is CREATE ROLE.
func CreateRole(e command.Env, s *syntax.CreateRole) error {
	name := s.Name.Lower()
	if slices.Contains([]string{"all", "default", "none"}, name) {
		return diag.Executionf("Role name cannot be one of the reserved roles: [ALL, DEFAULT, NONE]")
	}
	holder, err := lockedHolder(e)
	if err != nil {
		return err
	}
	at, exists := slices.BinarySearch(holder.Access.Roles, name)
	if exists || slices.Contains(builtInRoles, name) {
		return diag.Executionf("Role %s already exists.", name)
	}
	holder.Access.Roles = slices.Insert(slices.Clone(holder.Access.Roles), at, name)
	e.Tx.PutDatabase(holder)
	tellUnenforced(e)
	return nil
}

// DropRole is DROP ROLE. It also revokes all that the role holds.
func DropRole(e command.Env, s *syntax.DropRole) error {
	role := catalog.Principal{Kind: roleKind, Name: s.Name.Lower()}
	if slices.Contains(builtInRoles, role.Name) {
		return diag.Executionf("public,admin roles can't be dropped.")
	}
	names, err := e.Tx.Databases()
	if err == nil {
		err = e.Tx.LockDatabases(names...)
	}
	if err != nil {
		return err
	}
	held := func(g catalog.Grant) bool { return g.To == role }
	without := func(grants []catalog.Grant) []catalog.Grant { return slices.DeleteFunc(slices.Clone(grants), held) }
	for _, name := range names {
		database, err := e.FindDatabase(syntax.Ident{Name: name})
		if err != nil {
			return err
		}
		if name == catalog.DefaultDatabase || slices.ContainsFunc(database.Grants, held) {
			database = database.Clone()
			database.Grants = without(database.Grants)
			database.Access = catalog.Access{
				Roles:       slices.DeleteFunc(slices.Clone(database.Access.Roles), func(name string) bool { return name == role.Name }),
				Memberships: slices.DeleteFunc(without(database.Access.Memberships), func(g catalog.Grant) bool { return g.Of == role.Name }),
				Privileges:  without(database.Access.Privileges),
			}
			e.Tx.PutDatabase(database)
		}
	}
	return infoschema.EachTable(e.Tx, names, func(table *catalog.Table) {
		if slices.ContainsFunc(table.Grants, held) {
			table = table.Clone()
			table.Grants = without(table.Grants)
			e.Tx.PutTable(table)
		}
	})
}

// GrantRoles is GRANT or REVOKE of roles.
func GrantRoles(e command.Env, s *syntax.GrantRoles) error {
	holder, err := lockedHolder(e)
	if err != nil {
		return err
	}
	for _, role := range s.Roles {
		if role.Lower() == publicRole {
			return diag.Executionf("All users belong to the role public, which cannot be granted or revoked")
		}
		if err := allowRole(e, role); err != nil {
			return err
		}
		for _, principal := range s.Principals {
			above := rolesOf(holder.Access, catalog.Principal{Kind: roleKind, Name: role.Lower()})
			if to := principal.Name.Lower(); !s.Revoke && principal.Kind == roleKind && (to == role.Lower() || slices.Contains(above, to)) {
				return diag.Executionf("Cannot grant role %s to %s as %[1]s already belongs to the role %[2]s. (no cycles allowed)", role.Lower(), to)
			}
		}
	}
	things := lists.Map(s.Roles, func(role syntax.Ident) catalog.Grant { return catalog.Grant{Of: role.Lower()} })
	d := edit{roles: true, revoke: s.Revoke, onlyOption: s.OnlyOption, withOption: s.WithOption, principals: s.Principals, pos: s.Pos}
	holder.Access.Memberships, err = d.apply(e, holder.Access.Memberships, things)
	e.Tx.PutDatabase(holder)
	return err
}

// rolesOf lists in order the roles that a principal holds, also through other roles.
func rolesOf(access catalog.Access, principal catalog.Principal) (roles []string) {
	for pending := []catalog.Principal{principal}; len(pending) > 0; pending = pending[1:] {
		for _, grant := range access.Memberships {
			if at, found := slices.BinarySearch(roles, grant.Of); !found && grant.To == pending[0] {
				roles, pending = slices.Insert(roles, at, grant.Of), append(pending, catalog.Principal{Kind: roleKind, Name: grant.Of})
			}
		}
	}
	return roles
}

// SetRole is SET ROLE, which changes only what SHOW CURRENT ROLES prints.
func SetRole(e command.Env, s *syntax.SetRole) error {
	if s.Name.Name != "" && s.Name.Lower() != noRole {
		if err := allowRole(e, s.Name); err != nil {
			return err
		}
	}
	e.Session.Access().Role = s.Name.Lower()
	tellUnenforced(e)
	return nil
}

const noRole = "none"
