package dfs

import (
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
)

// changeAccess changes what the operands after the first match and, with -R, all below that.
func (c *call) changeAccess(change func(e entry, access *storage.Access)) error {
	c.operands = c.operands[1:]
	visit := func(e entry) error {
		access, err := storage.AccessOf(c.Files, e.Path)
		if err != nil {
			return err
		}
		change(e, &access)
		return about(e.name, storage.SetAccess(c.Files, e.Path, access))
	}
	return c.each(func(e entry) error {
		if !c.options["-R"] {
			return visit(e)
		}
		if storage.Scheme(e.Path) == "" { // a cluster's permissions are its own guard
			if err := c.Guard(e.Path); err != nil {
				return err
			}
		}
		return c.walk(e, visit)
	})
}

func (c *call) changeOwner() error {
	owner, group, _ := strings.Cut(c.operands[0], ":")
	if !isName(owner + group) {
		return UsageError{fmt.Errorf("'%s' does not match expected pattern for [owner][:group].", c.operands[0])}
	}
	return c.changeAccess(func(_ entry, a *storage.Access) { a.Owner, a.Group = cmp.Or(owner, a.Owner), cmp.Or(group, a.Group) })
}

func (c *call) changeGroup() error {
	group := c.operands[0]
	if !isName(group) {
		return UsageError{fmt.Errorf("'%s' does not match expected pattern for group", group)}
	}
	return c.changeAccess(func(_ entry, a *storage.Access) { a.Group = group })
}

func isName(name string) bool { return regexp.MustCompile(`^[-_./@a-zA-Z0-9]+$`).MatchString(name) }

func (c *call) setReplicas() error {
	replicas, err := strconv.ParseInt(c.operands[0], 10, 16)
	if err != nil || replicas < 1 {
		return UsageError{fmt.Errorf("replication must be >= 1, and %s is not", c.operands[0])}
	}
	c.options["-R"] = true
	return c.changeAccess(func(e entry, a *storage.Access) {
		if !e.IsDir {
			a.Replicas = int(replicas)
			fmt.Fprintf(c.Out, "Replication %d set: %s\n", replicas, e.name)
		}
	})
}

// bits is a mode as chmod numbers it.
type bits uint32

const (
	stickyBit   bits = 0o1000
	executeBits bits = 0o111
)

func bitsOf(mode fs.FileMode) bits {
	if mode&fs.ModeSticky != 0 {
		return bits(mode.Perm()) | stickyBit
	}
	return bits(mode.Perm())
}

func (b bits) mode() fs.FileMode {
	if b&stickyBit != 0 {
		return fs.FileMode(b).Perm() | fs.ModeSticky
	}
	return fs.FileMode(b)
}

// String is as ls has it, without the kind of file.
func (b bits) String() string {
	text := fs.FileMode(b).Perm().String()[1:]
	if b&stickyBit == 0 {
		return text
	}
	return text[:len(text)-1] + string("Tt"[b&1])
}

func (c *call) changeMode() error {
	change, ok := parseMode(c.operands[0])
	if !ok {
		return UsageError{fmt.Errorf("mode '%s' does not match the expected pattern, such as 755 or u+x,go-w.", c.operands[0])}
	}
	return c.changeAccess(func(e entry, a *storage.Access) { a.Mode = change(bitsOf(a.Mode), e.IsDir).mode() })
}

// parseMode reads an octal mode, or clauses such as u+x,go=r. As in Hadoop, one that names nobody is for all.
func parseMode(text string) (change func(mode bits, isFolder bool) bits, ok bool) {
	if octal := regexp.MustCompile(`^\+?0?([01]?[0-7]{3})$`).FindStringSubmatch(text); octal != nil {
		mode, err := strconv.ParseUint(octal[1], 8, 32)
		return func(bits, bool) bits { return bits(mode) }, err == nil
	}
	var clauses [][]string
	pattern := regexp.MustCompile(`^\s*([ugoa]*)([-+=])([rwxXt]*)\s*$`)
	for clause := range strings.SplitSeq(text, ",") {
		parts := pattern.FindStringSubmatch(clause)
		if parts == nil {
			return nil, false
		}
		clauses = append(clauses, parts[1:])
	}
	return func(mode bits, isFolder bool) bits {
		searchable := isFolder || mode&executeBits != 0
		for _, clause := range clauses {
			mode = mode.changed(clause[0], clause[1], clause[2], searchable)
		}
		return mode
	}, true
}

func (b bits) changed(who, operator, what string, searchable bool) bits {
	meaning := map[rune]bits{'u': 0o700, 'g': 0o070, 'o': 0o007, 'a': 0o777, 'r': 0o444, 'w': 0o222, 'x': executeBits, 't': stickyBit}
	if searchable {
		meaning['X'] = executeBits
	}
	sum := func(letters string) (all bits) {
		for _, letter := range letters {
			all |= meaning[letter]
		}
		return all
	}
	whose := sum(cmp.Or(who, "a"))
	named := sum(what) & (whose | stickyBit)
	switch operator {
	case "+":
		return b | named
	case "-":
		return b &^ named
	}
	return b&^whose | named
}
