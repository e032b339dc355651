package scalar

import (
	"bytes"
	"errors"
	"fmt"
	"os/user"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// siteFunctions tell of the installation, or of the statement itself.
var siteFunctions = []fn.Scalar{{
	Name: "typeof", Doc: "typeof(x) is the name of the type of x, even if x is NULL.", Arity: fn.Takes(1, 1),
	Extension: dialect.Hive4Function("typeof", "DESCRIBE a view that selects the expression."),
	Examples:  fn.Examples{{"typeof(array(1.5))", "array<decimal(2,1)>"}},
}, {
	Name: "current_schema", Doc: "current_schema() is current_database().",
	Extension: dialect.Hive4Function("current_schema", "Use current_database."),
	Examples:  fn.Examples{{"current_schema()", "default"}},
	Bind:      func(c *fn.Call) (fn.Impl, error) { return fn.Fixed(vector.StringValue(c.Env().Database)), nil },
}, {
	Name: "current_catalog", Doc: "current_catalog() is the name of the metastore's catalog.",
	Extension: dialect.Hive4Function("current_catalog", "Write 'hive'."),
	Examples:  fn.Examples{{"current_catalog()", "hive"}},
	Bind:      func(*fn.Call) (fn.Impl, error) { return fn.Fixed(vector.StringValue("hive")), nil },
}, {
	Name: "buildversion", Doc: "buildversion() is the release of Hive whose answers hivesh gives, and the words from hivesh.",
	Extension: dialect.Hive4Function("buildversion", "Use version."),
	Examples:  fn.Examples{{"buildversion()", "3.1.3 from hivesh"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return fn.Fixed(vector.StringValue(c.Dialect.Release.Version() + " from hivesh")), nil
	},
}, {
	Name: "current_groups", Doc: "current_groups() is an array of the operating system's groups of the user who runs the statement.",
	Examples: fn.Examples{{"size(current_groups()) >= 0", "true"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return fn.Fixed(groupsOf(c.Env().User)), nil },
}, {
	Name: "current_authorizer", Doc: "current_authorizer() names the class that enforces privileges. It is NULL, as nothing does.",
	Examples: fn.Examples{{"current_authorizer()", "NULL"}},
	Bind:     func(*fn.Call) (fn.Impl, error) { return fn.Fixed(vector.Null(types.String)), nil },
}, {
	Name: "restrict_information_schema", Doc: "restrict_information_schema() is false, as information_schema hides nothing from any user.",
	Examples: fn.Examples{{"restrict_information_schema()", "false"}},
	Bind:     func(*fn.Call) (fn.Impl, error) { return fn.Fixed(vector.BoolValue(false)), nil },
}, {
	Name: "split_map_privs", Doc: "split_map_privs(str) names the privileges that a list of 0s and 1s has, in Ranger's order.",
	Extension: dialect.Hive4Function("split_map_privs", "Use split and CASE."),
	Examples:  fn.Examples{{"split_map_privs('1 0 1')", `["SELECT","CREATE"]`}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return lenient(c, fn.Rows([]types.Type{types.String}, types.Array(types.String), splitPrivileges))
	},
}, {
	Name: "grouping", Doc: "grouping(key, …) has a bit for each of those keys of GROUP BY, which is 1 where the row's grouping set leaves it out.",
	Examples: fn.Examples{{"SELECT x, grouping(x) FROM (SELECT 7 AS x) t GROUP BY ROLLUP(x) ORDER BY 2", "7\t0\nNULL\t1"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return fn.Impl{}, c.Errorf("it needs a GROUP BY") }, // the binder spells it out
}, {
	Name: "noop", Aliases: []string{"noopstreaming", "noopwithmap", "noopwithmapstreaming"},
	Doc:      "noop(ON source PARTITION BY … ORDER BY …) stands in FROM, and gives the source's rows in that order.",
	Examples: fn.Examples{{"SELECT x FROM noop(ON (SELECT explode(array(2, 1)) AS x) t PARTITION BY x > 0 ORDER BY x)", "1\n2"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return fn.Impl{}, c.Errorf("it can stand only in FROM") },
}, {
	Name: "bucket_number", Doc: "bucket_number() is NULL. It holds a place in Hive's own plans.",
	Extension: dialect.Hive4Function("bucket_number", "Write NULL."),
	Examples:  fn.Examples{{"bucket_number()", "NULL"}},
	Bind:      func(*fn.Call) (fn.Impl, error) { return fn.Fixed(vector.Null(types.String)), nil },
}, {
	Name: "surrogate_key", Volatile: true, Bind: bindSurrogateKey,
	Doc: "surrogate_key([write_bits, task_bits]) gives each row that is written to a transactional table a number that no other " +
		"write gives. The write's id is in its first bits, by default 24. It is usually a column's DEFAULT.",
	Extension: dialect.Hive4Function("surrogate_key", "Add row_number() to the greatest key, or use uuid."),
	Examples:  fn.Examples{{"typeof(surrogate_key())", "bigint"}},
}}

// groupsOf has no group for a user whom this machine does not know.
func groupsOf(name string) vector.Value {
	groups := vector.Value{Type: types.Array(types.String)}
	account, err := user.Lookup(name)
	if err != nil {
		return groups
	}
	ids, _ := account.GroupIds()
	for _, id := range ids {
		if group, err := user.LookupGroupId(id); err == nil {
			groups.Items = append(groups.Items, vector.StringValue(group.Name))
		}
	}
	return groups
}

func splitPrivileges(out column, args []column, i int) error {
	names, rest := out.Children[0], args[0].Bytes(i)
	first := names.Len()
	for _, name := range [...]string{"SELECT", "UPDATE", "CREATE", "DROP", "ALTER", "INDEX", "LOCK", "READ", "WRITE", "ALL"} {
		var flag []byte
		if flag, rest, _ = bytes.Cut(rest, []byte(" ")); string(flag) == "1" {
			names.AppendValue(vector.StringValue(name))
		}
	}
	out.Spans[i] = vector.Span{Start: uint32(first), Len: uint32(names.Len() - first)}
	return nil
}

// bindSurrogateKey counts all rows in the bits that Hive divides between a task and its rows.
func bindSurrogateKey(c *fn.Call) (fn.Impl, error) {
	writeBits := int64(24)
	if len(c.Args) > 0 {
		write, _ := c.Constant(0, types.Int)
		task, _ := c.Constant(1, types.Int)
		if writeBits = write.Int; len(c.Args) != 2 || min(writeBits, task.Int) < 1 || writeBits+task.Int > 63 {
			return fn.Impl{}, c.Errorf("it takes no arguments, or two constant numbers of bits that add up to 63 at most")
		}
	}
	keys, rowBits := c.Env().Keys, 64-writeBits
	return fn.Rows(c.Types(), types.BigInt, func(out column, _ []column, i int) error {
		if keys == nil {
			return errors.New("it needs a statement that writes one transactional table, and not on a cluster")
		}
		row := keys.Given.Add(1) - 1
		if keys.WriteID>>writeBits > 0 || row>>rowBits > 0 {
			return fmt.Errorf("the write's id or its rows are out of range for %d and %d bits", writeBits, rowBits)
		}
		out.Ints[i] = keys.WriteID<<rowBits | row
		return nil
	}), nil
}
